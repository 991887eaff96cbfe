"""Depth-first search over my own moves and bombs, while the enemies do nothing."""

from collections.abc import Mapping

from bots.hypersonic.forecast import Board, Forecast
from bots.hypersonic.protocol import Action, Sight
from bots.hypersonic.search.clock import Deadline
from bots.hypersonic.search.scoring import Scoring
from engines.hypersonic.grid import holds

#: My stock, my range, and how many more bombs this line of play may lay.
Kit = tuple[int, int, int]


class Lookahead:
    def __init__(
        self, forecast: Forecast, sight: Sight, parameters: Mapping[str, float], deadline: Deadline
    ) -> None:
        self._forecast = forecast
        self._terrain = forecast.terrain
        self._sight = sight
        self._scoring = Scoring(parameters, sight)
        self._deadline = deadline
        self._discount = parameters["discount"]
        self._bomb_cost = parameters["bomb_cost"]
        self._death = parameters["death"]
        self._bombs_per_line = int(parameters["bombs_per_line"])
        self._known: dict[tuple[Board, int, Kit, int], float] = {}

    def actions(self) -> list[Action]:
        """All that I can do in this turn, wise or not."""
        me, board = self._sight.me, self._forecast.now
        around = self._terrain.steps[me.cell]
        cells = [cell for cell, bit in around if cell == me.cell or bit & board.open]
        choices = (False, True) if me.stock and holds(board.open, me.cell) else (False,)
        return [Action(lays, cell) for lays in choices for cell in cells]

    def value(self, action: Action, depth: int) -> float:
        """The score of the best line of that many turns that begins so. Raises `OutOfTime`."""
        me, board, lays = self._sight.me, self._forecast.now, action.lays
        after = board.next
        if lays:
            after = self._forecast.with_bomb(after, me.cell, me.range, True)
        kit = me.stock + board.returned - lays, me.range, self._bombs_per_line - lays
        return self._arrive(after, action.cell, kit, depth - 1) - lays * self._bomb_cost

    def _arrive(self, board: Board, cell: int, kit: Kit, depth: int) -> float:
        """The score of beginning a turn in that cell, any item there included."""
        bit = 1 << cell
        if bit & board.items:
            return self._take_item(board, cell, kit, depth)
        if not bit & board.havens:
            # A later death leaves the enemy time to die first.
            return -self._death if bit & board.burning else -self._death * self._discount
        if not depth:
            return self._scoring.leaf(board, cell)
        key = board, cell, kit, depth
        value = self._known.get(key)
        if value is None:
            self._deadline.check()
            value = board.broken + self._discount * self._best_action(board, cell, kit, depth)
            self._known[key] = value
        return value

    def _take_item(self, board: Board, cell: int, kit: Kit, depth: int) -> float:
        stock, reach, allowance = kit
        if holds(self._sight.range_items, cell):
            gain, kit = self._scoring.range_item, (stock, reach + 1, allowance)
        else:
            gain, kit = self._scoring.bomb_item, (stock + 1, reach, allowance)
        return gain + self._arrive(self._forecast.without_item(board, 1 << cell), cell, kit, depth)

    def _best_action(self, board: Board, cell: int, kit: Kit, depth: int) -> float:
        stock, reach, allowance = kit
        here = 1 << cell
        walkable = board.open | here
        refilled = stock + board.returned
        best = self._best_step(board.next, cell, walkable, (refilled, reach, allowance), depth)
        if stock and allowance > 0 and here & board.open:
            # Bombs that break nothing would swamp the search; only the first turn tries them.
            boxes = board.lasting_boxes
            if self._terrain.blast(cell, reach, boxes) & boxes:
                armed = self._forecast.with_bomb(board.next, cell, reach, True)
                kit = refilled - 1, reach, allowance - 1
                bombing = self._best_step(armed, cell, walkable, kit, depth) - self._bomb_cost
                best = max(best, bombing)
        return best

    def _best_step(self, after: Board, cell: int, walkable: int, kit: Kit, depth: int) -> float:
        best = -self._death
        safe = walkable & after.havens
        for near, bit in self._terrain.steps[cell]:
            if bit & safe and (value := self._arrive(after, near, kit, depth - 1)) > best:
                best = value
        return best
