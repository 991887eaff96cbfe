"""A beam search over one player's deeds: the bombs that it lays and the items that it takes.

Walking is not searched. Between two deeds, all the cells that the player could be in are spread
at once as a bit board, so a line of twenty turns has only a handful of nodes. Lines compete with
those whose last deed is of the same kind and in the same turn.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from operator import itemgetter
from typing import NamedTuple

from bots.hypersonic.protocol import Action
from bots.hypersonic.search.clock import Deadline
from bots.hypersonic.search.scoring import Scoring
from bots.hypersonic.search.timeline import Blast, Timeline
from engines.hypersonic.blasts import FUSE
from engines.hypersonic.grid import each_cell, spread

#: Its turn, its cell, and whether it lays a bomb. An item is taken as that turn begins.
Deed = tuple[int, int, bool]


class Line(NamedTuple):
    """A line of play, up to its last deed."""

    score: float
    timeline: Timeline
    #: Where the player may be as the timeline's turn begins.
    cells: int
    stock: int
    range: int
    #: The stock, and the bombs that will come back.
    owned: int
    first: Action
    deeds: tuple[Deed, ...]


#: A deed not yet played out: its rank in the beam, its cell, and the line before.
Candidate = tuple[float, int, Line]

_NO_DEED: Deed = -1, -1, False
#: Added to the rank of the last turn's plan, which puts it first.
_FAVOUR = 1000.0


class Beam:
    def __init__(
        self, scoring: Scoring, parameters: Mapping[str, float], depth: float, width: float
    ) -> None:
        self._scoring = scoring
        self._side = scoring.side
        self._depth = int(depth)
        self._width = int(width)
        self._patience = int(parameters["patience"])
        self._per_cell = int(parameters["lines_per_cell"])
        #: Two for each turn: the items taken as it begins, and then the bombs laid.
        self._stages: list[list[Candidate]] = [[] for _ in range(2 * self._depth + 2)]
        self._best_by_outcome: dict[tuple[int, int, int, int], float] = {}
        #: By whether a line lays at once, and its deeds so far.
        self._favoured: dict[tuple[bool, tuple[Deed, ...]], Deed] = {}
        self._lines: list[tuple[float, Line]] = []

    def search(
        self, openings: list[Line], deadline: Deadline, favourite: tuple[Deed, ...] = ()
    ) -> list[tuple[float, Line]]:
        """Every line that was tried, with its worth, best first. The favourite is never cut."""
        lays_now = any(turn == 0 and lays for turn, _, lays in favourite)
        later = tuple(deed for deed in favourite if deed[0] > 0)
        self._favoured = {(lays_now, later[:count]): deed for count, deed in enumerate(later)}
        for line in openings:
            self._keep(line, line.first.cell)
        for stage, candidates in enumerate(self._stages):
            if candidates:
                if deadline.has_passed():
                    break
                turn, lays = divmod(stage, 2)
                share = 1 / (len(self._stages) - stage)
                self._play_stage(candidates, turn, bool(lays), deadline.share(share))
        self._lines.sort(key=itemgetter(0), reverse=True)
        return self._lines

    def _play_stage(
        self, candidates: list[Candidate], turn: int, lays: bool, deadline: Deadline
    ) -> None:
        candidates.sort(key=itemgetter(0), reverse=True)
        crowds: dict[int, int] = {}
        room = self._width
        for rank, cell, parent in candidates:
            crowd = crowds.get(cell, 0)
            if crowd == self._per_cell:
                continue
            line = self._lay(parent, turn, cell) if lays else self._take(parent, turn, cell)
            if self._admits(line, cell, is_favoured=not crowds and rank > _FAVOUR / 2):
                self._keep(line, cell)
                crowds[cell] = crowd + 1
                room -= 1
            if not room or (crowds and deadline.has_passed()):
                break
        candidates.clear()

    def _keep(self, line: Line, cell: int) -> None:
        self._lines.append((self._scoring.leaf(line.score, line.timeline, cell), line))
        self._branch(line)

    def _admits(self, line: Line, cell: int, *, is_favoured: bool) -> bool:
        """Whether it survives, and no line so far has come to the same with as good a score."""
        timeline, deed = line.timeline, line.deeds[-1]
        outcome = cell, (timeline.boxes | timeline.items) & ~timeline.doomed, line.stock, deed[2]
        best = self._best_by_outcome.get(outcome, -inf)
        if not (line.score > best or is_favoured) or not timeline.can_outlive(line.cells):
            return False
        self._best_by_outcome[outcome] = max(best, line.score)
        return True

    def _lay(self, parent: Line, turn: int, cell: int) -> Line:
        score, timeline, _, stock, reach, owned, first, deeds = parent
        side, scoring = self._side, self._scoring
        bit, walkable = 1 << cell, timeline.open
        for blast in timeline.blasts:
            if blast.turn > turn:
                break
            stock += blast.returned[side]
            if blast.turn < turn:
                walkable |= blast.fire
        before = timeline.at(turn + 1)
        after = before.with_bomb(cell, reach, side)
        score += scoring.bomb(before, after)
        cells = spread(bit) & walkable
        return Line(
            score, after, cells, stock - 1, reach, owned, first, (*deeds, (turn, cell, True))
        )

    def _take(self, parent: Line, turn: int, cell: int) -> Line:
        score, timeline, _, stock, reach, owned, first, deeds = parent
        scoring, bit = self._scoring, 1 << cell
        for blast in timeline.blasts:
            if blast.turn >= turn:
                break
            stock += blast.returned[self._side]
        before = timeline.at(turn)
        after = before.without_item(bit)
        score += scoring.item(turn, cell, reach, owned)
        if after.blasts is not before.blasts:
            score += scoring.blasts(after) - scoring.blasts(before)
        if bit & scoring.range_items:
            reach += 1
        else:
            stock, owned = stock + 1, owned + 1
        return Line(score, after, bit, stock, reach, owned, first, (*deeds, (turn, cell, False)))

    def _branch(self, line: Line) -> None:
        """Offer each deed that could come next, at its earliest and again after each fire there."""
        timeline, cells, stock = line.timeline, line.cells, line.stock
        open_cells, boxes, items = timeline.open, timeline.boxes, timeline.items
        coming = timeline.blasts
        last_obstacles = timeline.last_obstacles()
        aims = self._scoring.aims(timeline.lasting_boxes, last_obstacles, line.range)
        untried, untaken = aims | timeline.doomed, -1
        favourite = self._favoured.get((line.first.lays, line.deeds), _NO_DEED)
        last_turn = self._depth
        for turn in range(timeline.turn, self._depth + 1):
            if turn > last_turn:
                break
            if found := cells & items:
                cells ^= found
                if found & untaken:
                    self._offer_items(line, turn, found & untaken, favourite)
                    untaken &= ~found
            fire = coming[0].fire if coming and coming[0].turn == turn else 0
            cells &= ~fire
            if stock and favourite[0] == turn and favourite[2]:
                untried |= 1 << favourite[1] & cells
            if stock and (found := cells & open_cells & untried):
                untried ^= found
                if self._offer_bombs(line, turn, found, coming, last_obstacles, favourite):
                    last_turn = min(last_turn, max(turn + self._patience, favourite[0]))
            cells |= spread(cells) & open_cells
            if fire:
                stock += coming[0].returned[self._side]
                coming = coming[1:]
                open_cells |= fire
                items = items & ~fire | boxes & fire & timeline.full_boxes
                boxes &= ~fire
                untried |= fire

    def _offer_items(self, line: Line, turn: int, cells: int, favourite: Deed) -> None:
        scoring = self._scoring
        for cell in each_cell(cells):
            rank = (
                line.score + scoring.item(turn, cell, line.range, line.owned) + scoring.place[cell]
            )
            if favourite == (turn, cell, False):
                rank += _FAVOUR
            self._stages[2 * turn].append((rank, cell, line))

    def _offer_bombs(
        self,
        line: Line,
        turn: int,
        cells: int,
        coming: list[Blast],
        last_obstacles: int,
        favourite: Deed,
    ) -> bool:
        """Rank them by the boxes in their own rays. False if none of them would hit any."""
        scoring, timeline, stage = self._scoring, line.timeline, self._stages[2 * turn + 1]
        score, reach, covered_by = line.score, line.range, timeline.terrain.blast
        lasting_boxes, offered = timeline.lasting_boxes, len(stage)
        favoured_cell = favourite[1] if favourite[0] == turn and favourite[2] else None
        for cell in each_cell(cells):
            due, obstacles, prizes = turn + FUSE, last_obstacles, lasting_boxes
            if timeline.doomed >> cell & 1:
                for blast in coming:
                    if blast.fire >> cell & 1:
                        due, obstacles = blast.turn, blast.obstacles
                        prizes |= obstacles & scoring.rival_boxes
                        break
            hits = covered_by(cell, reach, obstacles) & prizes
            if hits or cell == favoured_cell:
                rank = score + scoring.hit(due, hits) + scoring.place[cell]
                stage.append((rank + _FAVOUR * (cell == favoured_cell), cell, line))
        return len(stage) > offered
