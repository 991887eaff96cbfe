"""What if the car threw or spilt oil now? The other cars are taken to keep their velocity."""

from cmath import rect

import numpy as np

from bots.coderacing.search.arrays import Indices, Vectors
from bots.coderacing.search.wall_field import WallField
from bots.coderacing.starter.client import Car, World
from engines.coderacing import constants as rules

#: Beyond this, a rival has time to dodge or has turned a corner.
_FLIGHT_TICKS = np.arange(1, 25)
_CHASE_TICKS = np.arange(1, 50)
_SLICK_BEHIND = rules.CAR_LENGTH / 2 + rules.SLICK_GAP + rules.SLICK_RADIUS
#: A hit is counted on only if it would still be one with the target this much smaller.
_DOUBT = 25.0


def shot_worth(car: Car, world: World, walls: WallField) -> float:
    """The damage that a throw would do, plus 1 for a wreck. A teammate's counts against it."""
    is_tyre = car.type == rules.JEEP
    spread = (0.0,) if is_tyre else (0.0, rules.WASHER_SPREAD, -rules.WASHER_SPREAD)
    reach = rules.THROW_SPEED * len(_FLIGHT_TICKS) * 2
    others = [
        other
        for other in _others(car, world)
        if abs(complex(other.x - car.x, other.y - car.y)) < reach
    ]
    damages = dict.fromkeys(others, 0.0)
    for offset in spread if others else ():
        velocity = rect(rules.THROW_SPEED, car.angle + offset)
        flight = complex(car.x, car.y) + velocity * _FLIGHT_TICKS
        if is_tyre:
            target = _first_hit(_until_wall(flight, walls), rules.TYRE_RADIUS, others)
        else:
            target = _first_hit(flight, rules.WASHER_RADIUS, others)
        if target is not None:
            damages[target] += _tyre_damage(velocity, target) if is_tyre else rules.WASHER_DAMAGE
    return sum(_harm(target, damage) for target, damage in damages.items())


def skid_speed(car: Car, world: World) -> float:
    """The speed of the fastest rival that would run onto a slick; 0 if a teammate would."""
    slick = complex(car.x, car.y) - rect(_SLICK_BEHIND, car.angle)
    victims = [
        other
        for other in _others(car, world)
        if abs(_course(other, _CHASE_TICKS) - slick).min() < rules.SLICK_RADIUS - _DOUBT
    ]
    if any(victim.own for victim in victims):
        return 0.0
    return max((abs(complex(victim.vx, victim.vy)) for victim in victims), default=0.0)


def _others(car: Car, world: World) -> list[Car]:
    return [other for other in world.cars if other.id != car.id and not other.finished]


def _course(car: Car, ticks: Indices) -> Vectors:
    return np.asarray(complex(car.x, car.y) + complex(car.vx, car.vy) * ticks, complex)


def _until_wall(flight: Vectors, walls: WallField) -> Vectors:
    distances, _ = walls.nearest_wall(flight, walls.cells_at(flight))
    return flight[np.minimum.accumulate(distances) > rules.TYRE_RADIUS - _DOUBT]


def _first_hit(flight: Vectors, radius: float, cars: list[Car]) -> Car | None:
    hits = []
    for car in cars:
        offsets = (flight - _course(car, _FLIGHT_TICKS[: len(flight)])) * rect(1, -car.angle)
        along = abs(offsets.real) < car.length / 2 + radius - _DOUBT
        touching = along & (abs(offsets.imag) < car.width / 2 + radius - _DOUBT)
        if touching.any():
            hits.append((int(touching.argmax()), car))
    return min(hits)[1] if hits else None


def _tyre_damage(velocity: complex, target: Car) -> float:
    return abs(velocity - complex(target.vx, target.vy)) / rules.THROW_SPEED * rules.TYRE_DAMAGE


def _harm(target: Car, damage: float) -> float:
    harm = min(damage, target.durability) + (0 < target.durability <= damage)
    return -harm if target.own else harm
