"""Weighs the mini-games against each other, gives one priority, and has the beam pick a key."""

from collections.abc import Mapping

import numpy as np

from bots.environment import Stopwatch
from bots.olymbits.protocol import Machine, name_games
from bots.olymbits.search.beam import best_first_key
from bots.olymbits.search.courses import COURSES
from bots.olymbits.search.medals import achievement_values
from bots.olymbits.search.prospects import Prospect
from bots.olymbits.search.skating import SkatingProspect
from bots.olymbits.search.skating_tables import SkatingTables
from engines.olymbits.arcade import TURNS
from engines.olymbits.mini_games import KEYS

AVERAGE_POINTS = (3 + 1 + 0) / 3
#: Stands in for 0 points, so that such a game outweighs all others together.
NO_POINTS = 0.01
HURRIED_WIDTH = 16

Weights = dict[Prospect | SkatingProspect, float]


class Strategy:
    def __init__(self, parameters: Mapping[str, float], stopwatch: Stopwatch) -> None:
        self._parameters = parameters
        self._stopwatch = stopwatch
        win_bonus = parameters["win_bonus"] * parameters["win_above_tie"]
        self._medal_values = achievement_values(win_bonus)
        self._tables = SkatingTables()
        self._games: list[str] = []
        self._turn = 0

    def choose(self, seat: int, machines: list[Machine]) -> str:
        """The initial of this turn's key."""
        self._turn += 1
        if self._turn == 1:
            self._games = name_games(machines)
            if "skating" in self._games and self._parameters["skating_table"]:
                self._tables.build(self._has_time)
        weights = self._weigh_prospects(seat, machines)
        if weights and self._parameters["priority"]:
            choose_priority(weights).give_priority(self._parameters["priority_penalty"])
        return KEYS[self._search(weights)]

    def _weigh_prospects(self, seat: int, machines: list[Machine]) -> Weights:
        """The rounds that can still end before the match does."""
        weights: Weights = {}
        for game, machine in zip(self._games, machines, strict=True):
            if machine.over:
                continue
            weight = game_weight(machine, seat, self._parameters)
            prospect: Prospect | SkatingProspect
            if game == "skating":
                prospect = SkatingProspect(machine, seat, self._medal_values, self._tables)
                weight *= self._parameters["skating_weight"]
            else:
                course = COURSES[game](machine)
                prospect = Prospect(course, seat, self._medal_values, self._parameters)
            if self._turn + prospect.turns_left - 1 <= TURNS:
                weights[prospect] = weight
        return weights

    def _search(self, weights: Weights) -> int:
        key_values = np.zeros(len(KEYS))
        courses = {}
        for prospect, weight in weights.items():
            if isinstance(prospect, SkatingProspect):
                key_values += weight * prospect.key_values
            else:
                courses[prospect] = weight
        depth = 1
        if courses and self._parameters["beam_search"]:
            depth = max(prospect.turns_left for prospect in courses)
        return best_first_key(courses, key_values, depth, self._beam_width)

    def _beam_width(self) -> int:
        return max(int(self._parameters["beam_width"]), 1) if self._has_time() else HURRIED_WIDTH

    def _has_time(self) -> bool:
        budget = self._parameters["first_turn_ms" if self._turn == 1 else "turn_ms"]
        return self._stopwatch.elapsed_ms() < budget


def game_weight(machine: Machine, seat: int, parameters: Mapping[str, float]) -> float:
    """The score is a product, so a point adds to it in inverse proportion to those it joins."""
    if not parameters["reciprocal_weights"]:
        return 1
    points: float = machine.points(seat)
    if parameters["early_correction"]:
        points += max(parameters["early_rounds"] - sum(machine.medals[seat]), 0) * AVERAGE_POINTS
    return 1 / max(points, NO_POINTS)


def choose_priority(weights: Weights) -> Prospect | SkatingProspect:
    """The game in which perfect play makes sure of most for each turn that it ties us down."""
    return max(weights, key=lambda game: weights[game] * game.stake / game.turns_left)
