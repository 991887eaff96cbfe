"""What a result is worth, given how the two rivals may fare.

A medal is split into four achievements whose values add up: not to be last alone, to be ahead of
someone, to have nobody ahead, and to be ahead of both.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
ACHIEVEMENTS = 4


def achievement_values(win_bonus: float) -> Array:
    """Silver is 1 point and gold 2 more; not sharing either denies a rival as much."""
    return np.array([1, win_bonus, 2, 2 * win_bonus])


def achievement_odds(level_or_ahead: Array, ahead: Array) -> Array:
    """Each achievement's odds, along a new last axis, from our odds against each rival."""
    return np.stack(
        [
            1 - (1 - level_or_ahead[0]) * (1 - level_or_ahead[1]),
            1 - (1 - ahead[0]) * (1 - ahead[1]),
            level_or_ahead[0] * level_or_ahead[1],
            ahead[0] * ahead[1],
        ],
        axis=-1,
    )


def odds_against_spreads(spreads: Array) -> Array:
    """The achievements' odds for each result of ours.

    `spreads` has the rivals on its first axis, and the odds of their results on its last.
    """
    level_or_ahead = spreads.cumsum(axis=-1)
    return achievement_odds(level_or_ahead, level_or_ahead - spreads)


def achievements_by_leads(leads: Array) -> Array:
    """What is achieved with these final leads over the rivals, who are on the first axis."""
    return achievement_odds((leads >= 0).astype(int), (leads > 0).astype(int))
