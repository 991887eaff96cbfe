"""Shares a turn's time among the searches, and follows the best line from turn to turn."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random

from bots.accountant.protocol import Turn
from bots.accountant.search.deadline import Deadline, OutOfTime
from bots.accountant.search.lines import Leg, Line
from bots.accountant.search.orders import Hunt, Order, Simulator, State, Walk, coordinates
from bots.accountant.search.polish import Polisher
from bots.accountant.search.rollouts import Wish, settle, shoot_nearest
from bots.accountant.search.tree import Tree
from bots.environment import Stopwatch


class Planner:
    """Starts from one turn's input. Nothing is random, so it foresees every later one."""

    def __init__(
        self, first_turn: Turn, parameters: Mapping[str, float], stopwatch: Stopwatch, rng: Random
    ) -> None:
        self._parameters = parameters
        self._stopwatch = stopwatch
        self._rng = rng
        self._deadline = Deadline(stopwatch)
        self.simulator = Simulator(first_turn, self._deadline)
        self.state = self.simulator.first_state()
        self.line: Line | None = None
        #: The next input, if the last command is carried out.
        self.expected: Turn | None = None
        self._played: State | None = None

    def command(self, limit_ms: float) -> str:
        """Think, and give the reply for the present turn."""
        # Whatever has become unreachable is freed here, while the whole turn lies ahead.
        self._played = None
        self.simulator.forecast.trim()
        if self.state.turn == 0:
            self._think_first(limit_ms)
        else:
            self._think_again(limit_ms)
        self._deadline.limit_ms = math.inf
        return self._play()

    def _think_first(self, limit_ms: float) -> None:
        victims = self.state.alive if self._parameters["tree_per_victim"] else [None]
        trees = [self._new_tree(victim) for victim in victims]
        share = self._parameters["first_tree_share"] if self._parameters["polish"] else 1.0
        # Half of the time picks the first victim, and the rest goes to the better trees.
        self._grow(trees, limit_ms * share / 2)
        trees.sort(key=lambda tree: tree.best.value if tree.best else -math.inf, reverse=True)
        self._grow(trees[: int(self._parameters["finalists"])], limit_ms * share)
        lines = _best_first([tree.best for tree in trees if tree.best])
        del trees
        if lines and self._parameters["polish"]:
            finalists = lines[: int(self._parameters["finalists"])]
            lines = self._polish(finalists, limit_ms * (1 + share) / 2)
            lines = self._polish(lines[:1], limit_ms)
        self.line = lines[0] if lines else None

    def _think_again(self, limit_ms: float) -> None:
        tree = self._new_tree(None)
        polishes = self.line is not None and self._parameters["polish"]
        if self.line:
            tree.plant(self.line)
        self._grow([tree], limit_ms * (self._parameters["tree_share"] if polishes else 1.0))
        self.line = tree.best
        del tree
        if self.line and polishes:
            (self.line,) = self._polish([self.line], limit_ms)

    def _new_tree(self, first_victim: int | None) -> Tree:
        return Tree(self.simulator, self.state, self._parameters, self._rng, first_victim)

    def _grow(self, trees: Sequence[Tree], until_ms: float) -> None:
        self._deadline.limit_ms = until_ms
        with suppress(OutOfTime):
            while True:
                for tree in trees:
                    self._deadline.check()
                    tree.grow()
                    if tree.best and self._is_perfect(tree.best):
                        return

    def _polish(self, lines: Sequence[Line], until_ms: float) -> list[Line]:
        """The lines after an equal share of the time each, best first."""
        polishers = [Polisher(self.simulator, line, self._parameters, self._rng) for line in lines]
        self._deadline.limit_ms = until_ms
        span_ms = until_ms - self._stopwatch.elapsed_ms()
        with suppress(OutOfTime):
            while (left_ms := until_ms - self._stopwatch.elapsed_ms()) > 0:
                polisher = self._rng.choice(polishers)
                if self._is_perfect(polisher.best):
                    break
                polisher.try_change(heat=left_ms / span_ms)
        return _best_first([polisher.best for polisher in polishers])

    def _is_perfect(self, line: Line) -> bool:
        return line.value > self.simulator.ceiling(self.state) - 1

    def _play(self) -> str:
        """Carry out one turn of the best line."""
        state = self._played = self.state
        order = self.line.legs[0].order if self.line else settle(state, shoot_nearest(state), None)
        reached = self.simulator.carry_out(state, _first_turn_of(order))
        if reached is None:
            self.expected = None
            return f"SHOOT {self.simulator.enemy_ids[state.alive[0]]} cornered"
        self.state = reached
        self.expected = self.simulator.input_between(state, reached)
        self.line = self.line and _rest_of(self.line, reached)
        if isinstance(order, Hunt) and reached.lives != state.lives:
            return f"SHOOT {self.simulator.enemy_ids[order.victim]}"
        x, y = coordinates(reached.wolff)
        return f"MOVE {x} {y}"


def _best_first(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.value, reverse=True)


def _first_turn_of(order: Order) -> Order:
    return order if isinstance(order, Walk) else order._replace(turns=1)


def _rest_of(line: Line, reached: State) -> Line:
    """The line from the state after its first turn."""
    (_, _, order), *later = line.legs
    if isinstance(order, Hunt) and order.turns > 1 and reached.lives[order.victim]:
        order = order._replace(turns=order.turns - 1)
        later.insert(0, Leg(reached, Wish(*order), order))
    return line._replace(legs=later)
