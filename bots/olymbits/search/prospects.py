"""What can still be won on a course, from each state that we might reach."""

from collections.abc import Mapping

import numpy as np

from bots.olymbits.search.courses import Course
from bots.olymbits.search.medals import Array, achievements_by_leads, odds_against_spreads


class Prospect:
    """One course as our seat sees it. Values are in medal points."""

    def __init__(
        self, course: Course, seat: int, medal_values: Array, parameters: Mapping[str, float]
    ) -> None:
        self.course = course
        self.turns_left = course.turns_left
        self.state = course.states[seat]
        self._best = course.extremes(np.maximum)
        rivals = [state for other, state in enumerate(course.states) if other != seat]

        leads = np.arange(course.results.max() + 1) - self._best[0][rivals, None]
        #: By our result, if both rivals play this game perfectly.
        self._sure_values = achievements_by_leads(leads) @ medal_values
        self._forced = self._sure_values[self._best[0][self.state]]
        worst = course.extremes(np.minimum)[0][self.state]
        #: How much more we can force than we are sure of already.
        self.stake = float(self._forced - self._sure_values[worst])

        final_values = self._sure_values
        if parameters["medal_odds"]:
            focus = parameters["rival_focus"]
            spreads = [result_spread(course, self._best, rival, focus) for rival in rivals]
            final_values = odds_against_spreads(np.array(spreads)) @ medal_values
        #: By step and state: exact at the course's end, an estimate before it.
        self.values = _estimates(course, final_values[course.results], parameters["own_focus"])

    def give_priority(self, penalty: float) -> None:
        """Mark down every state from which the medal that we can force now is out of reach."""
        losses = penalty * self.stake * (self._sure_values < self._forced)
        for values, best in zip(self.values, self._best, strict=True):
            values -= losses.take(best)


def result_spread(course: Course, best: list[Array], state: int, focus: float) -> Array:
    """The odds of each result, for a seat that presses a best key with probability `focus`."""
    states: Array = np.array([state])
    odds: Array = np.ones(1)
    for step, moves in enumerate(course.moves):
        following = moves.take(states, axis=1)
        best_keys = best[step + 1].take(following) == best[step].take(states)
        shares = (1 - focus) / len(moves) + best_keys * (focus / best_keys.sum(axis=0))
        by_state = np.bincount(following.ravel(), (shares * odds).ravel())
        states = np.flatnonzero(by_state)
        odds = by_state[states]
    return np.bincount(course.results[states], odds, minlength=course.results.max() + 1)


def _estimates(course: Course, final_values: Array, focus: float) -> list[Array]:
    tables = [final_values.astype(np.float32)]
    for moves in reversed(course.moves):
        by_key = tables[-1].take(moves)
        tables.append(focus * by_key.max(axis=0) + (1 - focus) / len(moves) * by_key.sum(axis=0))
    return tables[::-1]
