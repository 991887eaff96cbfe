"""One turn's thinking: weigh the threats, then deepen the search until time is up."""

from collections.abc import Mapping
from contextlib import suppress

from bots.environment import Stopwatch
from bots.hypersonic.forecast import Forecast
from bots.hypersonic.protocol import Action, Sight
from bots.hypersonic.search.clock import Deadline, OutOfTime
from bots.hypersonic.search.lookahead import Lookahead
from bots.hypersonic.search.threats import Threats
from bots.hypersonic.terrain import Terrain

#: The most of a turn's time that imagined bombs may take.
_THREATS_SHARE = 0.5


class Decision:
    """Holds a turn's tables, so that the caller chooses when to pay for freeing them."""

    def __init__(
        self, terrain: Terrain, sight: Sight, parameters: Mapping[str, float], stopwatch: Stopwatch
    ) -> None:
        forecast = Forecast(terrain, sight, parameters["discount"])
        think_ms = parameters["think_ms"]
        self._lookahead = Lookahead(forecast, sight, parameters, Deadline(stopwatch, think_ms))
        self._threats = Threats(
            forecast, sight, parameters, Deadline(stopwatch, _THREATS_SHARE * think_ms)
        )
        self._max_depth = int(parameters["max_depth"])

    def choose(self) -> tuple[Action, int]:
        """The best action, and the depth to which it was searched."""
        actions = self._lookahead.actions()
        threat_scores = self._threats.judge(actions)
        best, reached = actions[0], 0
        # Depth 1 never looks at the clock, so there is always an answer.
        with suppress(OutOfTime):
            for depth in range(1, self._max_depth + 1):
                scores: dict[Action, float] = {}
                # The last best goes first, so even an unfinished iteration can improve on it.
                for action in actions:
                    scores[action] = self._lookahead.value(action, depth) + threat_scores[action]
                    best, reached = max(scores, key=scores.__getitem__), depth
                actions.sort(key=scores.__getitem__, reverse=True)
        return best, reached
