"""Filling the track: the cars on their grid, and bonuses."""

from __future__ import annotations

from math import pi, sqrt
from typing import Final

from engines.coderacing.bodies import CAR, Bonus, length
from engines.coderacing.car import Car
from engines.coderacing.constants import (
    BONUS_SIZE,
    BONUS_TYPES,
    CAR_REACH,
    CARS,
    FROZEN_TICKS,
    LAPS,
    MARGIN,
    TILE,
)
from engines.coderacing.race import Race
from engines.coderacing.track import Track

_FIRST_LANE: Final = 166.0
_LANE_WIDTH: Final = 156.0
#: The organiser's runner draws these at the start for ends that do not touch the game.
_UNUSED_RANDOM_BYTES: Final = 112
_PLACING_TRIES: Final = 100
_BONUS_RANGE: Final = TILE - 2 * MARGIN - BONUS_SIZE
_BONUS_TO_CAR: Final = CAR_REACH + BONUS_SIZE / sqrt(2.0)


def start_race(
    track: Track, seed: int, seats: int, car_type: int, ticks: int | None, car_collisions: bool
) -> Race:
    race = Race(track, seed, seats, ticks or FROZEN_TICKS + LAPS * track.lap_time)
    race.bot_seeds = [race.random.long() for _ in range(seats)]
    for seat in range(seats):
        for teammate in range(CARS // seats):
            x, y, angle = _grid_place(track, teammate * seats + seat)
            car = Car(seat, teammate, car_type ^ teammate, x, y)
            car.turn_to(angle)
            if not car_collisions:
                car.touches &= ~CAR
            race.add(car)
    for _ in range(bonus_quota(race)):
        place_bonus(race)
    race.random.take(_UNUSED_RANDOM_BYTES)
    race.arrange()
    return race


def bonus_quota(race: Race) -> int:
    return len(race.road) // 4


def place_bonus(race: Race) -> None:
    random = race.random
    bonus_type = random.below(BONUS_TYPES)
    for _ in range(_PLACING_TRIES):
        column, row = race.road[random.below(len(race.road))]
        x = column * TILE + (random.fraction() * _BONUS_RANGE + MARGIN + BONUS_SIZE / 2)
        y = row * TILE + (random.fraction() * _BONUS_RANGE + MARGIN + BONUS_SIZE / 2)
        if _has_room_for_bonus(race, x, y):
            race.add(Bonus(x, y, bonus_type))
            return


def _has_room_for_bonus(race: Race, x: float, y: float) -> bool:
    for body in race.bodies:
        if isinstance(body, Bonus):
            if abs(body.x - x) <= BONUS_SIZE and abs(body.y - y) <= BONUS_SIZE:
                return False
        elif isinstance(body, Car) and length(body.x - x, body.y - y) <= _BONUS_TO_CAR:
            return False
    return True


def _grid_place(track: Track, lane: int) -> tuple[float, float, float]:
    """Position and angle. Lanes count from the drivers' left."""
    column, row = track.waypoints[0]
    offset = _FIRST_LANE + _LANE_WIDTH * lane
    by_direction = [
        (TILE / 2, TILE - offset, pi),
        (TILE / 2, offset, 0.0),
        (offset, TILE / 2, -pi / 2),
        (TILE - offset, TILE / 2, pi / 2),
    ]
    x, y, angle = by_direction[track.direction]
    return column * TILE + x, row * TILE + y, angle
