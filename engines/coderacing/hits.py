"""What a contact means for the game: damage, points, pick-ups, spent projectiles and skids."""

from __future__ import annotations

from math import floor
from typing import Final

from engines.coderacing.bodies import CAR, WALL, WASHER, Body, Bonus, Projectile, Slick, length
from engines.coderacing.car import Car
from engines.coderacing.constants import (
    AMMUNITION,
    BONUS_POINTS,
    EPSILON,
    IMPACT_DAMAGE,
    LEAST_IMPACT_DAMAGE,
    NITRO_CHARGE,
    OIL_CANISTER,
    OILED_TICKS,
    POINTS_PER_DAMAGE,
    REPAIR_KIT,
    SKID_SPIN,
    SLICK_RADIUS,
    THROW_SPEED,
    TYRE_DAMAGE,
    TYRE_SPENT_SHARE,
    WASHER_DAMAGE,
    WRECK_POINTS,
)
from engines.coderacing.contacts import Contact
from engines.coderacing.race import Race

_SPENT_SPEED: Final = THROW_SPEED * TYRE_SPENT_SHARE


def passes_through(body: Body, other: Body) -> bool:
    return isinstance(body, Projectile) and body.fresh and body.thrower_id == other.id


def before_bounce(race: Race, car: Car, other: Body, contact: Contact, impact: float) -> None:
    if isinstance(other, Projectile):
        damage = WASHER_DAMAGE if other.kind == WASHER else _tyre_damage(contact)
        _harm(race, car, damage, other.seat)
    elif isinstance(other, Car):
        damage = impact * other.mass / car.mass * IMPACT_DAMAGE
        if damage >= LEAST_IMPACT_DAMAGE:
            _harm(race, car, damage, other.seat)
    elif other.kind == WALL and impact * IMPACT_DAMAGE >= LEAST_IMPACT_DAMAGE:
        _harm(race, car, impact * IMPACT_DAMAGE, car.seat)


def after_bounce(race: Race, body: Body, other: Body) -> None:
    if isinstance(body, Projectile):
        body.fresh = False
        slow = body.vx * body.vx + body.vy * body.vy <= _SPENT_SPEED * _SPENT_SPEED
        point_blank = other.kind == CAR and body.thrown_at == race.tick
        if body.kind == WASHER or slow or point_blank:
            race.remove(body)
    elif isinstance(body, Bonus) and isinstance(other, Car):
        race.remove(body)
        _pick_up(race, other, body.type)


def cross_slick(race: Race, car: Car, slick: Slick) -> None:
    if car.oiled_ticks > 0 or slick.life == 0:
        return
    if length(car.x - slick.x, car.y - slick.y) <= SLICK_RADIUS:
        ticks = min(slick.life, OILED_TICKS)
        slick.life -= ticks
        spin = SKID_SPIN * length(car.vx, car.vy)
        car.start_skid(ticks, spin if race.random.coin() else -spin)


def _tyre_damage(contact: Contact) -> float:
    """Unlike any other damage, it takes no account of spin."""
    first, second = contact.first, contact.second
    impact = (second.vx - first.vx) * contact.normal_x + (second.vy - first.vy) * contact.normal_y
    return max(impact, 0.0) / THROW_SPEED * TYRE_DAMAGE


def _harm(race: Race, car: Car, damage: float, culprit: int) -> None:
    if damage < EPSILON or not car.is_active():
        return
    damage = _snapped_to_percent(min(damage, car.durability))
    car.durability = _snapped_to_percent(car.durability - damage)
    points = floor(damage * POINTS_PER_DAMAGE)
    if car.is_wrecked():
        car.durability = car.power = car.steered_spin = 0.0
        car.nitro_ticks = 0
        car.wrecks += 1
        points += WRECK_POINTS
        race.announce(car, "is wrecked" if culprit == car.seat else f"is wrecked by seat {culprit}")
    if culprit != car.seat:
        race.scores[culprit] += points


def _snapped_to_percent(share: float) -> float:
    rounded = float(floor(100.0 * share + 0.5)) / 100.0
    return rounded if abs(rounded - share) < EPSILON else share


def _pick_up(race: Race, car: Car, bonus_type: int) -> None:
    if bonus_type == REPAIR_KIT:
        car.durability = 1.0
    elif bonus_type == AMMUNITION:
        car.projectiles += 1
    elif bonus_type == NITRO_CHARGE:
        car.nitro_charges += 1
    elif bonus_type == OIL_CANISTER:
        car.oil_canisters += 1
    else:
        race.scores[car.seat] += BONUS_POINTS
