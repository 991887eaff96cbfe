"""Simulated annealing on a line.

A roll-out forgets how well the rest of the match was once played. This keeps the rest and changes
one part, which finds the last few shots that can be saved.
"""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from bots.accountant.search.lines import Line, play_line
from bots.accountant.search.orders import Simulator
from bots.accountant.search.rollouts import chosen_policies
from bots.accountant.search.variations import vary


class Polisher:
    def __init__(
        self, simulator: Simulator, line: Line, parameters: Mapping[str, float], rng: Random
    ) -> None:
        self.best = line
        self._current = line
        self._simulator = simulator
        self._policy = chosen_policies(parameters)[0]
        self._temperature = parameters["temperature"]
        self._rng = rng

    def try_change(self, heat: float) -> None:
        """The heat should fall from 1 to 0 as the time runs out."""
        value, legs, _ = self._current
        # Drawing the tolerated loss first lets a poor line be given up half-way.
        tolerance = heat * self._temperature * max(self.best.value, 100) * self._rng.expovariate(1)
        kept, intents = vary(legs, self._rng)
        line = play_line(
            self._simulator, legs[:kept], legs[kept].start, intents, self._policy, value - tolerance
        )
        if line is not None:
            self._current = line
            if line.value > self.best.value:
                self.best = line
