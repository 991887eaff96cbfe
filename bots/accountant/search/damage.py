"""The damage table, by distance and the other way round."""

from bisect import bisect_left
from math import sqrt

from engines.accountant.rules import DAMAGE_LIMITS, HEIGHT, KILL_RADIUS, MOST_DAMAGE, WIDTH

# Squared distances are whole, so a limit half-way between two is safe from rounding errors.
_LIMITS = [sqrt(squared + 0.5) for squared in DAMAGE_LIMITS]
DEADLY_DISTANCE = sqrt(KILL_RADIUS**2 + 0.5)
#: By damage, the distance from which Wolff still deals it, less a unit for rounding his step.
REACH = [float(WIDTH + HEIGHT)] * 2 + [limit - 1 for limit in reversed(_LIMITS)]


def damage_at(distance: float) -> int:
    return MOST_DAMAGE - bisect_left(_LIMITS, distance)


def fewest_shots(life: int) -> int:
    return -(-life // MOST_DAMAGE)
