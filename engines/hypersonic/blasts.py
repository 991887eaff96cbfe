"""Bombs, and what their blasts cover."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from engines.hypersonic.grid import DIRECTIONS, FLOOR, WALL

#: A bomb explodes this many turns after the one in which it is laid.
FUSE = 8


class Bomb(NamedTuple):
    owner: int
    cell: int
    #: The turn in which it explodes, unless a blast comes first.
    due: int
    #: Counts the bomb's own cell.
    range: int


class Blast(NamedTuple):
    bomb: Bomb
    #: In the order traced, which settles the order of dropped items.
    cells: list[int]


def trace_blasts(turn: int, grid: str, bombs: Sequence[Bomb], items: Container[int]) -> list[Blast]:
    """Every blast of that turn, chain reactions included, all on the same board."""
    exploding = [bomb for bomb in bombs if bomb.due == turn]
    mined = {bomb.cell for bomb in bombs}
    blasts = []
    # The list grows as bombs are hit, so it yields one wave after another.
    for bomb in exploding:
        cells = _covered(bomb, grid, mined, items)
        blasts.append(Blast(bomb, cells))
        for cell in cells:
            if cell in mined:
                exploding += [hit for hit in bombs if hit.cell == cell and hit not in exploding]
    return blasts


def _covered(bomb: Bomb, grid: str, mined: Container[int], items: Container[int]) -> list[int]:
    cells = [bomb.cell]
    size = len(grid)
    for step in DIRECTIONS:
        for cell in range(bomb.cell + step, bomb.cell + step * bomb.range, step):
            if not 0 <= cell < size or (sign := grid[cell]) == WALL or sign == "\n":
                break
            cells.append(cell)
            if sign != FLOOR or cell in mined or cell in items:
                break
    return cells
