"""From a turn's input to a reply: guess where the enemies are, then search that position."""

from collections.abc import Mapping

from bots.environment import Stopwatch
from bots.wondev_woman.search.alpha_beta import Search
from bots.wondev_woman.search.evaluation import Evaluation
from bots.wondev_woman.search.position import Position, action_text, read_action, terrain_of
from bots.wondev_woman.search.tracker import Sighting, Tracker
from bots.wondev_woman.turns import RESIGN, Turn
from engines.wondev_woman.grid import SCORING_HEIGHT, cell_at, heights_of


def sighting_of(turn: Turn) -> Sighting:
    return Sighting(
        heights_of(turn.rows),
        tuple(cell_at(*place) for place in turn.own),
        tuple(None if place is None else cell_at(*place) for place in turn.enemies),
    )


class Player:
    def __init__(self, parameters: Mapping[str, float]) -> None:
        self._parameters = parameters
        self._stopwatch = Stopwatch(bool(parameters["cpu_clock"]))
        self._evaluation = Evaluation(parameters)
        self._race_evaluation = Evaluation(
            {**parameters, "point": parameters["race_point"], "level": parameters["race_level"]}
        )
        self._summit_reached = False
        self._tracker = Tracker()

    def reply(self, turn: Turn) -> str:
        if not turn.actions:
            return RESIGN
        self._stopwatch.restart()
        seen = sighting_of(turn)
        position = self._guess_position(seen)
        search = Search(self._parameters, self._evaluation_for(position), self._stopwatch)
        action = search.best_action(position)
        # The search never builds on a guessed enemy, which may be all that is left to do.
        text = turn.actions[0] if action is None else action_text(position, action)
        if self._parameters["track_enemies"]:
            self._tracker.note_action(seen, read_action(seen.own, text))
        return f"{text} depth {search.depth}"

    def _evaluation_for(self, position: Position) -> Evaluation:
        """Leagues 1 and 2 look alike until somebody scores, which ends a match in league 1."""
        units = position.own + position.enemies
        self._summit_reached |= any(position.heights[cell] == SCORING_HEIGHT for cell in units)
        racing = len(position.own) == 1 and not self._summit_reached
        return self._race_evaluation if racing else self._evaluation

    def _guess_position(self, seen: Sighting) -> Position:
        terrain = terrain_of(seen.heights)
        # Which enemy is which makes no difference to the search.
        candidates = {tuple(sorted(units)) for units in self._tracker.candidates(seen)}
        positions = (Position(seen.heights, terrain, seen.own, units) for units in candidates)
        if self._parameters["assume_worst"]:
            return min(positions, key=self._evaluation.value)
        return next(positions)
