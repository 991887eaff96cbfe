"""A tick, from the moves on: equipment, controls, physics, waypoints and upkeep."""

from __future__ import annotations

from math import cos, floor, pi, sin
from typing import Final

from engines.coderacing.bodies import TYRE, WALL, WASHER, Projectile, Slick
from engines.coderacing.car import Car, Move
from engines.coderacing.constants import (
    BONUS_CHANCE,
    CAR_LENGTH,
    DEADLINE_SHARE,
    FINISH_POINTS,
    FROZEN_TICKS,
    JEEP,
    LAP_POINTS,
    NITRO_COOLDOWN,
    NITRO_TICKS,
    OIL_COOLDOWN,
    REPAIR_TICKS,
    SLICK_GAP,
    SLICK_RADIUS,
    THROW_COOLDOWN,
    TILE,
    WASHER_SPREAD,
    WAYPOINTS_SHARE,
)
from engines.coderacing.physics import run_physics
from engines.coderacing.race import Race
from engines.coderacing.start import bonus_quota, place_bonus

_SLICK_BEHIND: Final = CAR_LENGTH / 2 + SLICK_GAP + SLICK_RADIUS
#: A projectile this far outside the track is forgotten.
_STRAY_DISTANCE: Final = 5 * TILE
_PLACES: Final = ("first", "second", "third", "fourth")


def let_idle_cars_roll(race: Race, seat: int) -> None:
    """A car that nobody drives still follows its wheel. Done as the seat's turn comes."""
    for car in race.teams[seat]:
        if race.faulted[seat] or not car.is_active():
            car.steered_spin = car.steering_spin()


def play_tick(race: Race, moves: list[Move | None]) -> None:
    """`moves` is by seat, then by teammate index. Cars past its end have none."""
    orders: list[tuple[Car, Move]] = []
    team_size = len(race.teams[0])
    for index, wish in enumerate(moves):
        car = race.teams[index // team_size][index % team_size]
        if wish is not None and car.is_active():
            orders.append((car, wish))
    race.random.shuffle(orders)
    for car, move in orders:
        if move.throw or move.nitro or move.oil:
            _use_equipment(race, car, move)
    for car, move in orders:
        car.work_pedals(move.power, move.brake, race.tick < FROZEN_TICKS)
        car.turn_wheel(move.wheel)
    run_physics(race)
    race.arrange()
    for car in race.cars:
        _check_waypoint(race, car)
        car.end_tick()
        if car.is_wrecked():
            _await_repair(race, car)
    _age_slicks(race)
    if len(race.bonuses) < bonus_quota(race) and race.random.fraction() < BONUS_CHANCE:
        place_bonus(race)
    _remove_strays(race)
    race.arrange()
    race.tick += 1


def _use_equipment(race: Race, car: Car, move: Move) -> None:
    if move.throw and car.throw_cooldown == 0 and car.projectiles > 0:
        car.projectiles -= 1
        car.throw_cooldown = THROW_COOLDOWN
        if car.type == JEEP:
            race.add(Projectile(TYRE, car, car.seat, car.angle, race.tick))
        else:
            for angle in (car.angle, car.angle + WASHER_SPREAD, car.angle - WASHER_SPREAD):
                race.add(Projectile(WASHER, car, car.seat, angle, race.tick))
    if move.nitro and car.nitro_cooldown == 0 and car.nitro_charges > 0:
        car.nitro_charges -= 1
        car.nitro_cooldown = NITRO_COOLDOWN
        car.nitro_ticks = NITRO_TICKS
    if move.oil and car.oil_cooldown == 0 and car.oil_canisters > 0:
        car.oil_canisters -= 1
        car.oil_cooldown = OIL_COOLDOWN
        behind = car.angle + pi
        race.add(Slick(car.x + _SLICK_BEHIND * cos(behind), car.y + _SLICK_BEHIND * sin(behind)))


def _check_waypoint(race: Race, car: Car) -> None:
    waypoints = race.track.waypoints
    column, row = waypoints[car.next_waypoint]
    left, top = column * TILE, row * TILE
    if not (left <= car.x <= left + TILE and top <= car.y <= top + TILE) or car.is_finished():
        return
    others = len(waypoints) - 1
    points = floor(LAP_POINTS * WAYPOINTS_SHARE) // others
    if car.next_waypoint == 0:
        points = LAP_POINTS - others * points
        _complete_lap(race, car)
    race.scores[car.seat] += points
    car.next_waypoint = (car.next_waypoint + 1) % len(waypoints)


def _complete_lap(race: Race, car: Car) -> None:
    car.laps += 1
    car.projectiles += 1
    car.nitro_charges += 1
    car.oil_canisters += 1
    if not car.is_finished():
        race.announce(car, f"completes lap {car.laps}")
        return
    car.touches = WALL
    car.place = sum(other.is_finished() for other in race.cars)
    race.scores[car.seat] += FINISH_POINTS[car.place - 1]
    grace = max(floor(DEADLINE_SHARE * race.track.lap_time), 1)
    race.last_tick = min(race.tick_count - 1, race.tick + grace)
    race.announce(car, f"finishes {_PLACES[car.place - 1]}")


def _await_repair(race: Race, car: Car) -> None:
    if car.repair_tick is None:
        car.repair_tick = race.tick + REPAIR_TICKS
    elif car.repair_tick <= race.tick:
        car.durability = 1.0
        car.repair_tick = None


def _age_slicks(race: Race) -> None:
    for slick in race.slicks:
        if slick.life <= 1:
            race.remove(slick)
        else:
            slick.life -= 1


def _remove_strays(race: Race) -> None:
    for projectile in race.projectiles:
        right = race.track.width * TILE + _STRAY_DISTANCE
        bottom = race.track.height * TILE + _STRAY_DISTANCE
        if not (
            -_STRAY_DISTANCE <= projectile.x < right and -_STRAY_DISTANCE <= projectile.y < bottom
        ):
            race.remove(projectile)
