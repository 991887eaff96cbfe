"""The plane, the steps, the damage and the score."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

Spot = tuple[int, int]

WIDTH, HEIGHT = 16_000, 9_000
WOLFF_SPEED, ENEMY_SPEED = 1000, 500
KILL_RADIUS = 2000

MOST_DAMAGE = 14
#: The greatest squared distance at which 125000 / distance^1.2 rounds to 14, 13, ... 2.
DAMAGE_LIMITS = (
    4_082_821,
    4_641_588,
    5_333_598,
    6_206_801,
    7_333_489,
    8_827_108,
    10_874_632,
    13_803_665,
    18_235_270,
    25_477_833,
    38_732_002,
    67_860_440,
    158_988_089,
)


class Enemy(NamedTuple):
    spot: Spot
    life: int


class Board(NamedTuple):
    """What a bot is shown. Both tables are keyed by id, in rising order."""

    wolff: Spot
    data_points: dict[int, Spot]
    enemies: dict[int, Enemy]


def squared_distance(one: Spot, other: Spot) -> int:
    dx, dy = one[0] - other[0], one[1] - other[1]
    return dx * dx + dy * dy


def nearest(origin: Spot, spots: Iterable[Spot]) -> Spot:
    """The first among equals. Written out, since a turn spends most of its time here."""
    x, y = best = origin
    least = WIDTH * WIDTH + HEIGHT * HEIGHT
    for spot in spots:
        dx, dy = spot[0] - x, spot[1] - y
        squared = dx * dx + dy * dy
        if squared < least:
            best, least = spot, squared
    return best


def step(origin: Spot, target: Spot, speed: int) -> Spot:
    x, y = origin
    dx, dy = target[0] - x, target[1] - y
    squared = dx * dx + dy * dy
    if squared <= speed * speed:
        return target
    # The organiser's order of operations: dividing first would round differently.
    distance = sqrt(squared)
    return int(x + dx * speed / distance), int(y + dy * speed / distance)


def clamp(spot: Spot) -> Spot:
    return min(max(spot[0], 0), WIDTH - 1), min(max(spot[1], 0), HEIGHT - 1)


def damage(squared: int) -> int:
    """Of a shot over that squared distance, which must be beyond the kill radius."""
    return MOST_DAMAGE - bisect_left(DAMAGE_LIMITS, squared)


def bonus(data_points: int, total_life: int, shots: int) -> int:
    return 3 * data_points * max(0, total_life - 3 * shots)


def score(data_points: int, kills: int, total_life: int, shots: int) -> int:
    """Of a match that Wolff has survived."""
    return 100 * data_points + 10 * kills + bonus(data_points, total_life, shots)
