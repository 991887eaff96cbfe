"""A bot's side of the protocol: the input as bit boards, and the reply."""

from collections.abc import Iterator
from typing import NamedTuple, TextIO

from engines.hypersonic.grid import (
    BOXES,
    EVERY_CELL,
    HEIGHT,
    RANGE_ITEM,
    WALL,
    cell_at,
    cells_showing,
    position,
)

_PLAYER, _BOMB = 0, 1


class Player(NamedTuple):
    cell: int
    stock: int
    range: int


class Bomb(NamedTuple):
    cell: int
    range: int
    is_mine: bool


class Action(NamedTuple):
    lays: bool
    #: The player's own cell or an open neighbour.
    cell: int

    def reply(self) -> str:
        x, y = position(self.cell)
        return f"{'BOMB' if self.lays else 'MOVE'} {x} {y}"


class Sight(NamedTuple):
    """One turn's input. Sets of cells are bit boards."""

    me: Player
    enemies: list[Player]
    #: Each with its timer.
    bombs: list[tuple[int, Bomb]]
    #: Every cell but the walls.
    ground: int
    boxes: int
    loose_items: int
    #: Boxes that hide an item.
    full_boxes: int
    #: The items, loose or hidden, that add range. The others add a bomb.
    range_items: int


def read_turns(stream: TextIO) -> Iterator[Sight]:
    """Every turn's input, until it ends."""
    opening = stream.readline().split()
    while first_row := stream.readline():
        grid = first_row + "".join(stream.readline() for _ in range(HEIGHT - 1))
        entities = [stream.readline() for _ in range(int(stream.readline()))]
        yield _parse(int(opening[2]), grid, entities)


def _parse(seat: int, grid: str, entities: list[str]) -> Sight:
    players = {}
    bombs = []
    loose_items = 0
    range_items = cells_showing(grid, "1")
    for line in entities:
        kind, owner, x, y, first, second = map(int, line.split())
        cell = cell_at(x, y)
        if kind == _PLAYER:
            players[owner] = Player(cell, stock=first, range=second)
        elif kind == _BOMB:
            bombs.append((first, Bomb(cell, range=second, is_mine=owner == seat)))
        else:
            loose_items |= 1 << cell
            range_items |= (first == RANGE_ITEM) << cell
    return Sight(
        me=players.pop(seat),
        enemies=list(players.values()),
        bombs=bombs,
        ground=EVERY_CELL & ~cells_showing(grid, WALL),
        boxes=cells_showing(grid, BOXES),
        loose_items=loose_items,
        full_boxes=cells_showing(grid, "12"),
        range_items=range_items,
    )
