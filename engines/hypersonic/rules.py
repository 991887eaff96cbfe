"""The state of a match, and how one turn changes it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from engines.contract import Fault
from engines.hypersonic.blasts import FUSE, Blast, Bomb, trace_blasts
from engines.hypersonic.grid import BOXES, FLOOR, RANGE_ITEM, START_CELLS, cells_showing, position
from engines.hypersonic.paths import step_towards

LAST_TURN = 200
IDLE_TURNS = 20
#: League 4 ends once this many turns have ended with no box left.
COUNTDOWN_TURNS = 20
SURVIVAL_BONUS = 1_000_000
TURN_BONUS = 100

#: Whether to lay a bomb, then the target's x and y.
Command = tuple[bool, int, int]


@dataclass(slots=True)
class Player:
    seat: int
    cell: int
    stock: int = 1
    range: int = 3
    boxes_broken: int = 0
    bombs_laid: int = 0
    items_taken: int = 0
    #: The turn of its elimination, by a fault or by the bombs of `killers`.
    out_in: int | None = None
    fault: Fault | None = None
    killers: tuple[int, ...] = ()

    def score(self) -> int:
        if self.out_in is None:
            return self.boxes_broken + SURVIVAL_BONUS
        return self.boxes_broken + TURN_BONUS * (self.out_in - 1 if self.fault else self.out_in)


class State:
    """The board as `turn` begins."""

    def __init__(self, grid: str, seats: int, league: int) -> None:
        self.league = league
        self.turn = 1
        self.grid = grid
        self.players = [Player(seat, START_CELLS[seat]) for seat in range(seats)]
        self.in_play = list(self.players)
        #: Oldest first.
        self.bombs: list[Bomb] = []
        #: Each loose item's kind by its cell, oldest first.
        self.items: dict[int, int] = {}
        self.boxes_at_start = self.boxes_left = sum(map(grid.count, BOXES))
        self.last_box_turn: int | None = None
        #: Why the match is over, once it is.
        self.ending: str | None = None
        #: Floor that holds no bomb, as a bit board.
        self._open_cells = cells_showing(grid, FLOOR)
        self._idle_turns = 0
        self._drop_table_size = 16

    def coming_blasts(self) -> list[Blast]:
        """This turn's blasts, which no command can change."""
        if not self.bombs or self.bombs[0].due > self.turn:
            return []
        return trace_blasts(self.turn, self.grid, self.bombs, self.items)

    def forfeit(self, seat: int, fault: Fault) -> None:
        self.players[seat].fault = fault
        self._eliminate(self.players[seat])

    def play_turn(self, commands: Mapping[int, Command]) -> None:
        """Resolve the turn, given a command for each seat in play."""
        blasts = self.coming_blasts()
        if blasts:
            self._burn_players(blasts)
        moved = self._move_players(commands)
        self._idle_turns = 0 if moved or self.bombs else self._idle_turns + 1
        if blasts:
            self._clear_blasts(blasts)
        if self.items:
            self._pick_up_items()
        if blasts:
            self._break_boxes(blasts)
        self.ending = self._find_ending()
        self.turn += 1

    def _eliminate(self, player: Player) -> None:
        player.out_in = self.turn
        self.in_play = [other for other in self.in_play if other is not player]

    def _burn_players(self, blasts: list[Blast]) -> None:
        if self.league < 3:
            return
        for player in self.in_play:
            owners = {bomb.owner for bomb, cells in blasts if player.cell in cells}
            if self.league == 3:
                owners.discard(player.seat)
            if owners:
                player.killers = tuple(sorted(owners))
                self._eliminate(player)

    def _move_players(self, commands: Mapping[int, Command]) -> bool:
        """Lay bombs and take steps. Tells whether anybody changed cell."""
        # All decide on the board as the turn began, without each other's new bombs.
        open_cells = self._open_cells
        moved = False
        for player in self.in_play:
            lays, x, y = commands[player.seat]
            cell = player.cell
            if lays and player.stock and open_cells >> cell & 1:
                self.bombs.append(Bomb(player.seat, cell, self.turn + FUSE, player.range))
                self._open_cells &= ~(1 << cell)
                player.stock -= 1
                player.bombs_laid += 1
            player.cell = step_towards(cell, x, y, open_cells)
            moved |= player.cell != cell
        return moved

    def _clear_blasts(self, blasts: list[Blast]) -> None:
        for bomb, cells in blasts:
            self.bombs.remove(bomb)
            self._open_cells |= 1 << bomb.cell
            self.players[bomb.owner].stock += 1
            for cell in self.items.keys() & cells:
                del self.items[cell]

    def _pick_up_items(self) -> None:
        taken = []
        for player in self.in_play:
            if kind := self.items.get(player.cell):
                if kind == RANGE_ITEM:
                    player.range += 1
                else:
                    player.stock += 1
                player.items_taken += 1
                taken.append(player.cell)
        for cell in taken:
            self.items.pop(cell, None)

    def _break_boxes(self, blasts: list[Blast]) -> None:
        breakers: dict[int, set[int]] = {}
        for bomb, cells in blasts:
            for cell in cells:
                if self.grid[cell] != FLOOR:
                    breakers.setdefault(cell, set()).add(bomb.owner)
        if not breakers:
            return
        while 4 * len(breakers) > 3 * self._drop_table_size:
            self._drop_table_size *= 2
        for cell in sorted(breakers, key=self._drop_order):
            for seat in breakers[cell]:
                self.players[seat].boxes_broken += 1
            if kind := int(self.grid[cell]):
                self.items[cell] = kind
            self.grid = self.grid[:cell] + FLOOR + self.grid[cell + 1 :]
            self._open_cells |= 1 << cell
        self.boxes_left -= len(breakers)
        if not self.boxes_left:
            self.last_box_turn = self.turn

    def _drop_order(self, cell: int) -> int:
        """The organiser keeps falling boxes in a Java hash table; this is a box's bucket."""
        x, y = position(cell)
        return (961 + 31 * x + y) % self._drop_table_size

    def _find_ending(self) -> str | None:
        if len(self.in_play) < 2:
            return "one seat left" if self.in_play else "no seat left"
        if self.last_box_turn is not None:
            if self.league < 3:
                return "no box left"
            if self.league == 4 and self.turn - self.last_box_turn + 1 == COUNTDOWN_TURNS:
                return "countdown"
        if self._idle_turns == IDLE_TURNS:
            return "idle"
        return "turn limit" if self.turn == LAST_TURN else None
