"""What each simulated path is worth: its progress, with what it picks up and what it runs into."""

from cmath import rect
from collections.abc import Mapping

import numpy as np

from bots.coderacing.search.arrays import Flags, Reals, Vectors
from bots.coderacing.search.distance_map import DistanceMap
from bots.coderacing.search.plans import STEP_TICKS
from bots.coderacing.search.simulation import Paths
from bots.coderacing.starter.client import Car, World
from engines.coderacing import constants as rules

#: Progress is averaged over these steps, which smooths the edges of the map's cells.
_CHECKPOINTS = [-13, -5, -1]
#: No plan is worth telling apart once it ends this much farther from the goal than the car is.
_HOPELESS = 6000.0
#: Other cars and projectiles are taken to keep their velocity, for this many steps.
_FORESEEN_STEPS = 14
_FORESEEN_TICKS = np.arange(1, _FORESEEN_STEPS + 1)[:, None] * STEP_TICKS
_CERTAINTY_OF_TRAFFIC = np.linspace(1.0, 0.6, _FORESEEN_STEPS)[:, None]
_STANDING = 2.0
#: A wreck is feared once the knocks, taken as this many times harder, would cause one.
_CAUTION = 1.3
_WRECK_COST = 0.3
_PICK_UP_DISTANCE = 95.0
_CRASH_ALONG = rules.CAR_LENGTH - 10
_CRASH_ACROSS = rules.CAR_WIDTH - 10
_BERTH_PER_SPEED = 1.5
_FIRE_RANGE = 1100.0
_VOLLEY_DAMAGE = 3 * rules.WASHER_DAMAGE
_SPARE_DURABILITY = 0.15
_FIRE_WIDTH = 120.0
#: Behind a rival, where its oil could not be dodged.
_WAKE_LENGTH = 800.0
_WAKE_WIDTH = 150.0
_FARTHEST_DRIVE = 4500.0


def evaluate(
    paths: Paths, car: Car, world: World, distances: DistanceMap, weights: Mapping[str, float]
) -> Reals:
    return (
        _progress(paths, car, distances, weights["speed_gain"])
        - _wall_damage(paths, car) * weights["damage_cost"]
        + _things_on_the_road(paths, car, world, weights)
        - _traffic(paths, car, world, weights)
    )


def _progress(paths: Paths, car: Car, distances: DistanceMap, speed_gain: float) -> Reals:
    now = distances.from_car(car)
    legs, angles = paths.leg[_CHECKPOINTS], paths.angle[_CHECKPOINTS]
    points = paths.position[_CHECKPOINTS]
    left, ways = distances.look_up(legs.ravel(), points.ravel(), angles.ravel(), now + _HOPELESS)
    count = legs.shape[1]
    useful_speed = (paths.velocity[-1] * ways[-count:].conj()).real
    progress: Reals = now - left.reshape(-1, count).mean(axis=0) + speed_gain * useful_speed
    return progress


def _wall_damage(paths: Paths, car: Car) -> Reals:
    """In units of a sound car's durability: the less there is left, the more a knock counts."""
    damage: Reals = _certainty(paths) @ paths.impact * rules.IMPACT_DAMAGE
    wrecked = paths.impact.sum(axis=0) * (rules.IMPACT_DAMAGE * _CAUTION) > car.durability
    cost: Reals = damage / (0.15 + 0.85 * car.durability) + wrecked * _WRECK_COST
    return cost


def _things_on_the_road(
    paths: Paths, car: Car, world: World, weights: Mapping[str, float]
) -> Reals:
    gains = {
        rules.REPAIR_KIT: weights["repair_gain"] * (1 - car.durability),
        rules.AMMUNITION: weights["ammunition_gain"],
        rules.NITRO_CHARGE: weights["nitro_gain"],
        rules.OIL_CANISTER: weights["oil_gain"],
        rules.POINTS: weights["points_gain"],
    }
    things = [
        (complex(bonus.x, bonus.y), _PICK_UP_DISTANCE, gains[bonus.type]) for bonus in world.bonuses
    ]
    things += [
        (complex(slick.x, slick.y), slick.radius + 20, -weights["slick_cost"])
        for slick in world.slicks
    ]
    total = np.zeros(paths.leg.shape[1])
    certainty = _certainty(paths)[:, None]
    for place, radius, worth in things:
        if abs(place - complex(car.x, car.y)) < _FARTHEST_DRIVE:
            total += worth * (_within(paths.position - place, radius) * certainty).max(axis=0)
    return total


def _traffic(paths: Paths, car: Car, world: World, weights: Mapping[str, float]) -> Reals:
    total = np.zeros(paths.leg.shape[1])
    position = paths.position[:_FORESEEN_STEPS]
    others = [other for other in world.cars if other.id != car.id and not other.finished]
    armed = [other for other in others if _can_shoot(other, car)]
    # A volley that the car can take is not worth staying behind for.
    deadly = len(armed) * _VOLLEY_DAMAGE > car.durability - _SPARE_DURABILITY
    fire_cost = weights["deadly_fire_cost" if deadly else "fire_cost"]
    for other in others:
        if abs(complex(other.x - car.x, other.y - car.y)) < _FARTHEST_DRIVE:
            total += _trouble_with(other, paths, weights, fire_cost * (other in armed))
    for shot in world.projectiles:
        leaving = shot.thrower == car.id and abs(complex(shot.x - car.x, shot.y - car.y)) < 400
        if not leaving:
            flight = complex(shot.x, shot.y) + complex(shot.vx, shot.vy) * _FORESEEN_TICKS
            hits = _within(flight - position, shot.radius + rules.CAR_LENGTH / 2)
            total += weights["projectile_cost"] * hits.any(axis=0)
    return total


def _can_shoot(other: Car, car: Car) -> bool:
    is_near = abs(complex(other.x - car.x, other.y - car.y)) < 1.5 * _FIRE_RANGE
    return is_near and other.projectiles > 0 and other.durability > 0 and not other.own


def _trouble_with(
    other: Car, paths: Paths, weights: Mapping[str, float], fire_cost: float
) -> Reals:
    """The cost of running into another car, and of driving through a rival's line of fire."""
    its_velocity = complex(other.vx, other.vy)
    its_course: complex | Vectors = complex(other.x, other.y)
    if abs(its_velocity) < _STANDING:
        # Were it forgotten after some steps, waiting would always look better than going round.
        certainty = _certainty(paths)[:, None]
    else:
        certainty = _CERTAINTY_OF_TRAFFIC
        its_course += its_velocity * _FORESEEN_TICKS
    position, velocity = paths.position[: len(certainty)], paths.velocity[: len(certainty)]
    offsets = (position - its_course) * rect(1, -other.angle)
    ahead, aside = offsets.real, abs(offsets.imag)
    closing = abs(velocity - its_velocity)
    # The faster two cars close, the wider the berth and the worse the crash.
    overlaps = (abs(ahead) < _CRASH_ALONG) & (aside < _CRASH_ACROSS + _BERTH_PER_SPEED * closing)
    crash = (overlaps * closing * certainty).max(axis=0)
    cost: Reals = weights["crash_cost"] * crash**2 + weights["overlap_cost"] * overlaps.sum(axis=0)
    if fire_cost:
        in_line = (ahead > 0) & (ahead < _FIRE_RANGE) & (aside < _FIRE_WIDTH)
        cost += fire_cost * (in_line * certainty).max(axis=0)
    if other.oil_canisters and other.durability > 0 and not other.own:
        in_wake = (ahead < 0) & (ahead > -_WAKE_LENGTH) & (aside < _WAKE_WIDTH)
        cost += weights["wake_cost"] * (in_wake * certainty).mean(axis=0)
    return cost


def _certainty(paths: Paths) -> Reals:
    """By step: the later that something happens in a plan, the less certain it is."""
    return np.linspace(1.0, 0.5, len(paths.leg))


def _within(offsets: Vectors, radius: float) -> Flags:
    return offsets.real**2 + offsets.imag**2 < radius * radius
