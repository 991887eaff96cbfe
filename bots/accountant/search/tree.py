"""Single-player Monte Carlo tree search. A node is a mid-turn state, and an edge is an order."""

from __future__ import annotations

from collections.abc import Mapping
from math import log, sqrt
from random import Random

from bots.accountant.search.lines import Leg, Line, play_line
from bots.accountant.search.orders import Simulator, State, Walk
from bots.accountant.search.rollouts import Intent, Wish, chosen_policies, settle
from bots.accountant.search.steering import COMPASS
from bots.accountant.search.variations import any_power


class Node:
    __slots__ = ("best", "children", "state", "total", "visits")

    def __init__(self, state: State) -> None:
        self.state = state
        self.children: dict[Intent, tuple[Leg, Node]] = {}
        self.visits = 0
        self.total = 0.0
        self.best = 0.0

    def record(self, value: float) -> None:
        self.visits += 1
        self.total += value
        self.best = max(self.best, value)


class Tree:
    def __init__(
        self,
        simulator: Simulator,
        root: State,
        parameters: Mapping[str, float],
        rng: Random,
        first_victim: int | None = None,
    ) -> None:
        self.best: Line | None = None
        self._simulator = simulator
        self._root = Node(root)
        self._parameters = parameters
        self._policies = chosen_policies(parameters)
        self._rng = rng
        self._first_victim = first_victim

    def plant(self, line: Line) -> None:
        """Start from a known line, so that the search can branch off it anywhere."""
        self.best = line
        node = self._root
        node.record(line.value)
        for leg, following in zip(line.legs, line.legs[1:], strict=False):
            child = Node(following.start)
            child.record(line.value)
            node.children[leg.intent] = leg, child
            node = child

    def grow(self) -> None:
        """Select, expand, roll out, and record the outcome on the way down."""
        path, legs = self._descend()
        state = path[-1].state
        first = [Wish(self._first_victim)] if self._first_victim is not None else []
        policy = self._rng.choice(self._policies)
        line = play_line(self._simulator, legs, state, first, policy)
        assert line is not None
        for node in path:
            node.record(line.value)
        if self.best is None or line.value > self.best.value:
            self.best = line

    def _descend(self) -> tuple[list[Node], list[Leg]]:
        node = self._root
        path, legs = [node], []
        widening = self._parameters["widening"]
        while node.visits and not node.state.is_over:
            # There are too many orders to try them all: a node earns children by its visits.
            has_room = len(node.children) < widening * sqrt(node.visits)
            edge = (has_room and self._expand(node)) or self._select(node)
            if edge is None:
                break
            leg, node = edge
            legs.append(leg)
            path.append(node)
        return path, legs

    def _select(self, node: Node) -> tuple[Leg, Node] | None:
        """UCT. With no opponent to spoil it, a child's best outcome counts beside its mean."""
        assert self.best is not None
        best_weight = self._parameters["best_weight"]
        scale = max(self.best.value, 1.0)
        curiosity = self._parameters["exploration"] * scale * sqrt(log(node.visits))

        def promise(edge: tuple[Leg, Node]) -> float:
            child = edge[1]
            # A roll-out that the deadline cut short leaves a child with no visit.
            visits = child.visits or 1
            worth = best_weight * child.best + (1 - best_weight) * child.total / visits
            return worth + curiosity / sqrt(visits)

        return max(node.children.values(), key=promise, default=None)

    def _expand(self, node: Node) -> tuple[Leg, Node] | None:
        state = node.state
        intent = self._any_intent(state)
        if intent in node.children:
            return None
        order = settle(state, intent, None)
        reached = self._simulator.carry_out(state, order)
        if reached is None:
            return None
        edge = node.children[intent] = Leg(state, intent, order), Node(reached)
        return edge

    def _any_intent(self, state: State) -> Intent:
        rng = self._rng
        if rng.random() < self._parameters["walk_share"]:
            return Walk(rng.choice(COMPASS))
        victim = self._first_victim
        if victim is None or not state.lives[victim]:
            victim = rng.choice(self._policies)(state).victim
            if rng.random() < 0.6:
                victim = rng.choice(state.alive)
        return Wish(victim, any_power(state.lives[victim], rng) if rng.random() < 0.4 else None)
