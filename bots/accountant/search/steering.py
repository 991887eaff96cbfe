"""Geometry: where Wolff should stand, and a safe step towards it."""

from cmath import rect
from collections.abc import Sequence
from math import sqrt, tau

from engines.accountant.rules import HEIGHT, KILL_RADIUS, WIDTH, WOLFF_SPEED

# Rounding a place to whole numbers moves it by up to 0.71, which these margins allow for.
STEP = WOLFF_SPEED - 0.8
_CLEARANCE = KILL_RADIUS + 1.0
_LEAST_CLEARANCE = _CLEARANCE - 0.1
#: An enemy further away than this cannot be in the way of a step.
THREAT_RANGE = STEP + _CLEARANCE
COMPASS = tuple(rect(STEP, tau * index / 12) for index in range(12))


def within(centre: complex, radius: float, wanted: complex) -> complex:
    """The place in that disc which is nearest to the wanted one."""
    offset = wanted - centre
    distance = abs(offset)
    return wanted if distance <= radius else centre + offset * (radius / distance)


def crossings(
    centre: complex, radius: float, other: complex, other_radius: float
) -> tuple[complex, ...]:
    """Where two circles meet."""
    offset = other - centre
    distance = abs(offset)
    if not abs(radius - other_radius) < distance < radius + other_radius:
        return ()
    along = (radius * radius - other_radius * other_radius + distance * distance) / (2 * distance)
    turn = complex(along, sqrt(abs(radius * radius - along * along))) / distance
    return centre + offset * turn, centre + offset * turn.conjugate()


def firing_place(
    wolff: complex, walk: float, victim: complex, reach: float, wanted: complex
) -> complex:
    """The place nearest to the wanted one that is within both Wolff's walk and his reach."""
    place = within(victim, reach, wanted)
    if abs(place - wolff) <= walk:
        return place
    place = within(wolff, walk, wanted)
    if abs(place - victim) <= reach:
        return place
    one, other = crossings(wolff, walk, victim, reach) or (victim, victim)
    return one if abs(one - wanted) < abs(other - wanted) else other


def safe_step(wolff: complex, wanted: complex, threats: Sequence[complex]) -> complex | None:
    """A place one step away, clear of all threats and near the wanted one, if any is found."""
    place = _in_zone(within(wolff, STEP, wanted))
    blocker = _blocker(place, threats)
    if blocker is None:
        return _rounded(place)

    # The best clear place is nearly always on the rim of the circle that is in the way.
    outwards = (place - blocker) or 1
    rim = _in_zone(blocker + outwards * (_CLEARANCE / abs(outwards)))
    if abs(rim - wolff) <= STEP and _blocker(rim, threats) is None:
        return _rounded(rim)
    corners = list(crossings(blocker, _CLEARANCE, wolff, STEP - 0.01))
    for threat in threats:
        corners += crossings(blocker, _CLEARANCE, threat, _CLEARANCE)
    corner = _best_clear(corners, wolff, wanted, threats)
    if corner is not None:
        return corner
    return _best_clear([wolff + heading for heading in COMPASS], wolff, wanted, threats)


def _best_clear(
    places: list[complex], wolff: complex, wanted: complex, threats: Sequence[complex]
) -> complex | None:
    places = [place for place in places if abs(place - wolff) <= STEP + 0.01]
    places.sort(key=lambda place: abs(place - wanted))
    for place in map(_in_zone, places):
        if _blocker(place, threats) is None:
            return _rounded(place)
    return None


def _blocker(place: complex, threats: Sequence[complex]) -> complex | None:
    for threat in threats:
        if abs(threat - place) < _LEAST_CLEARANCE:
            return threat
    return None


def _in_zone(place: complex) -> complex:
    x, y = place.real, place.imag
    if 0 <= x <= WIDTH - 1 and 0 <= y <= HEIGHT - 1:
        return place
    return complex(min(max(x, 0), WIDTH - 1), min(max(y, 0), HEIGHT - 1))


def _rounded(place: complex) -> complex:
    return complex((place.real + 0.5) // 1, (place.imag + 0.5) // 1)
