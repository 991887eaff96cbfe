"""A turn's thinking: guess the enemies' plans, weigh the threats, and then plan my own deeds."""

from collections.abc import Mapping

from bots.environment import Stopwatch
from bots.hypersonic.protocol import Action, Sight
from bots.hypersonic.search.beam import Beam, Deed
from bots.hypersonic.search.clock import Deadline
from bots.hypersonic.search.openings import last_resort, openings
from bots.hypersonic.search.rival import Rival
from bots.hypersonic.search.scoring import Scoring
from bots.hypersonic.search.stance import Stance
from bots.hypersonic.search.threats import Threats
from bots.hypersonic.search.timeline import ME, Timeline
from bots.hypersonic.terrain import Terrain

#: The most that each may take of the time that is left.
_RIVAL_SHARE = 0.25
_THREATS_SHARE = 0.4
_THREATS_SHARE_WITHOUT_BOXES = 0.9


class Decider:
    """Lasts for a match, and is asked once in every turn."""

    def __init__(self, first_sight: Sight, parameters: Mapping[str, float]) -> None:
        self._terrain = Terrain(first_sight.ground)
        self._parameters = parameters
        self._rival = Rival(parameters)
        self._stance = Stance(parameters, len(first_sight.enemies))
        #: What is left of the last turn's best line.
        self._plan: tuple[Deed, ...] = ()

    def choose(self, sight: Sight, stopwatch: Stopwatch) -> Action:
        parameters, rival, stance = self._parameters, self._rival, self._stance
        deadline = Deadline(stopwatch, parameters["think_ms"])
        self._terrain.forget_blasts()
        now = Timeline.of(self._terrain, sight)
        stance.observe(now, sight)
        if parameters["foresee_rival"] and now.boxes:
            rival.foresee(now, sight, deadline.share(_RIVAL_SHARE))
        scoring = Scoring(parameters, sight, now, ME, rival.boxes, rival.items)
        lines = openings(now, sight.me, scoring)
        if not lines:
            return last_resort(now, sight.me)
        share = _THREATS_SHARE if now.lasting_boxes else _THREATS_SHARE_WITHOUT_BOXES
        threats = Threats(now, sight, parameters, stance.caution, deadline.share(share))
        judged = threats.judge([line.first for line in lines])
        lines = [
            line._replace(score=line.score + judged[line.first] + stance.worth(line))
            for line in lines
        ]
        beam = Beam(scoring, parameters, parameters["max_depth"], parameters["beam_width"])
        _, best = beam.search(lines, deadline, self._plan)[0]
        self._plan = tuple((turn - 1, cell, lays) for turn, cell, lays in best.deeds)
        return best.first
