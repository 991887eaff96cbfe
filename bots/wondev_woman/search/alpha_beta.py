"""Iterative-deepening alpha-beta that follows only the best-looking actions.

A value is the points still to come plus the evaluation at the end, for the side to play.
It leaves out the points so far, which the protocol does not tell, and so it holds for
a position however that was reached.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from bots.environment import Stopwatch
from bots.wondev_woman.search.actions import shortlist
from bots.wondev_woman.search.evaluation import Evaluation
from bots.wondev_woman.search.position import Action, Position, Units, play, skip_turn
from engines.wondev_woman.grid import SCORING_HEIGHT


class Branch(NamedTuple):
    #: How good it looks without searching.
    promise: float
    #: What its point is worth, if it scores one.
    reward: float
    action: Action
    position: Position


@dataclass(slots=True)
class Entry:
    """What is known of a position: bounds on its value at one depth, and its kept branches."""

    depth: int = 0
    lower: float = -inf
    upper: float = inf
    branches: list[Branch] | None = None


class OutOfTime(Exception):
    pass


class Search:
    """One turn's search."""

    def __init__(
        self, parameters: Mapping[str, float], evaluation: Evaluation, stopwatch: Stopwatch
    ) -> None:
        self._evaluation = evaluation
        self._stopwatch = stopwatch
        self._think_ms = parameters["think_ms"]
        self._max_depth = round(parameters["max_depth"])
        self._shortlist, self._width, self._root_width = (
            max(1, round(parameters[name])) if parameters["keep_best"] else None
            for name in ("shortlist", "width", "root_width")
        )
        self._transpositions = bool(parameters["transpositions"])
        self._table: dict[tuple[int, Units, Units], Entry] = {}
        #: The deepest search that was finished.
        self.depth = 0

    def best_action(self, position: Position) -> Action | None:
        """None if there is no action."""
        branches = self._ordered(position, None)[: self._root_width]
        self.depth = 1
        with suppress(OutOfTime):
            while len(branches) > 1 and self.depth < self._max_depth:
                self._best_of(branches, self.depth + 1, -inf, inf)
                self.depth += 1
        return branches[0].action if branches else None

    def value(self, position: Position, depth: int, alpha: float, beta: float) -> float:
        """Exact between `alpha` and `beta`, and otherwise a bound. Raises `OutOfTime`."""
        if self._stopwatch.elapsed_ms() > self._think_ms:
            raise OutOfTime
        entry = self._entry(position)
        if entry.depth >= depth:
            if entry.lower >= beta or entry.lower == entry.upper:
                return entry.lower
            if entry.upper <= alpha:
                return entry.upper
        if depth == 1:
            value = self._last_action_value(position, beta)
        else:
            if entry.branches is None:
                entry.branches = self._ordered(position, self._shortlist)[: self._width]
            value = self._best_of(entry.branches, depth, alpha, beta)
        if value == -inf:
            # A side with no action is out, and the other plays on.
            other = skip_turn(position)
            if depth == 1:
                value = -self._evaluation.value(other)
            else:
                value = -self.value(other, depth - 1, -beta, -alpha)
        entry.depth = depth
        entry.lower = value if value > alpha else -inf
        entry.upper = value if value < beta else inf
        return value

    def _best_of(self, branches: list[Branch], depth: int, alpha: float, beta: float) -> float:
        """A new best branch goes to the front at once, so an unfinished search counts too."""
        best = -inf
        for index, (_, reward, _, position) in enumerate(branches):
            value = reward - self.value(position, depth - 1, reward - beta, reward - alpha)
            if value > best:
                best = value
                if value > alpha:
                    alpha = value
                    branches.insert(0, branches.pop(index))
                    if value >= beta:
                        break
        return best

    def _last_action_value(self, position: Position, beta: float) -> float:
        best = -inf
        for branch in self._branches(position, self._shortlist):
            if branch.promise > best:
                best = branch.promise
                if best >= beta:
                    break
        return best

    def _ordered(self, position: Position, count: int | None) -> list[Branch]:
        return sorted(self._branches(position, count), key=lambda branch: -branch.promise)

    def _branches(self, position: Position, count: int | None) -> Iterator[Branch]:
        evaluation = self._evaluation
        for action in shortlist(position, evaluation, count):
            near = action[1]
            scores = position.heights[near] == SCORING_HEIGHT and near not in position.enemies
            reward = evaluation.point if scores else 0.0
            after = play(position, action)
            yield Branch(reward - evaluation.value(after), reward, action, after)

    def _entry(self, position: Position) -> Entry:
        if not self._transpositions:
            return Entry()
        key = position[1:]
        entry = self._table.get(key)
        if entry is None:
            entry = self._table[key] = Entry()
        return entry
