"""The protocol's message types and records. All is little-endian, without padding."""

from __future__ import annotations

from collections.abc import Sequence
from struct import Struct, pack
from typing import Final

from engines.coderacing import constants as rules
from engines.coderacing.bodies import TYRE, Bonus, Projectile, Slick
from engines.coderacing.car import Car
from engines.coderacing.race import Race

GAME_OVER: Final = 1
TOKEN: Final = 2
TEAM_SIZE: Final = 3
VERSION: Final = 4
GAME: Final = 5
WORLD: Final = 6
MOVES: Final = 7
VERSIONS: Final = (1, 2)

INT: Final = Struct("<i")
#: A message's type and a number: all of a short message, or the head of a longer one.
HEAD: Final = Struct("<Bi")
#: Each record opens with the flag "present".
GAME_RECORD: Final = Struct("<?q3i2d3id5ii2di10d3id2i6d2di5d5d2d2i")
WORLD_HEAD: Final = Struct("<?5i")
MOVE: Final = Struct("<?d?d???")
PLAYER: Final = Struct("<?q?i8s?i")
_UNIT: Final = "<?q7d"
CAR_V1: Final = Struct(_UNIT + "2dqi?b8i3d2i?")
CAR_V2: Final = Struct(_UNIT + "2dqi?b8i3d3i?")
PROJECTILE: Final = Struct(_UNIT + "dqqb")
BONUS: Final = Struct(_UNIT + "2db")
SLICK: Final = Struct(_UNIT + "di")

_OWN_FLAG_AT: Final = Struct(_UNIT + "2dqi").size
#: The index of the next waypoint, which version 1 lacks, comes before two ints and a flag.
_WAYPOINT_INDEX_AT: Final = CAR_V2.size - Struct("<3i?").size


def text(value: str) -> bytes:
    encoded = value.encode(errors="replace")
    return INT.pack(len(encoded)) + encoded


def array(items: list[bytes]) -> bytes:
    return INT.pack(len(items)) + b"".join(items)


def tiles(columns: Sequence[bytes]) -> bytes:
    return array([INT.pack(len(codes)) + codes for codes in columns])


def route(race: Race) -> bytes:
    """The waypoints and the starting direction."""
    waypoints = [pack("<3i", 2, column, row) for column, row in race.track.waypoints]
    return array(waypoints) + bytes([race.track.direction])


def player_record(race: Race, seat: int, own: bool) -> bytes:
    name = b"Player %d" % (seat + 1)
    return PLAYER.pack(True, seat + 1, own, len(name), name, race.faulted[seat], race.scores[seat])


# The fields below are laid out in rows, as the protocol groups them.
# fmt: off
def car_record(race: Race, car: Car) -> bytes:
    """As a rival of version 2 gets it."""
    column, row = race.track.waypoints[car.next_waypoint]
    return CAR_V2.pack(
        True, car.id, car.mass, car.x, car.y, car.vx, car.vy, car.angle, car.spin,
        rules.CAR_LENGTH, rules.CAR_WIDTH, car.seat + 1, car.teammate, False, car.type,
        car.projectiles, car.nitro_charges, car.oil_canisters,
        car.throw_cooldown, car.nitro_cooldown, car.oil_cooldown, car.nitro_ticks, car.oiled_ticks,
        car.durability, car.power, car.wheel,
        car.next_waypoint, column, row, car.is_finished(),
    )


def projectile_record(shot: Projectile) -> bytes:
    return PROJECTILE.pack(
        True, shot.id, shot.mass, shot.x, shot.y, shot.vx, shot.vy, shot.angle, shot.spin,
        shot.reach, shot.thrower_id, shot.seat + 1, shot.kind == TYRE,
    )


def bonus_record(bonus: Bonus) -> bytes:
    return BONUS.pack(
        True, bonus.id, bonus.mass, bonus.x, bonus.y, 0.0, 0.0, 0.0, 0.0,
        rules.BONUS_SIZE, rules.BONUS_SIZE, bonus.type,
    )


def slick_record(slick: Slick) -> bytes:
    return SLICK.pack(
        True, slick.id, slick.mass, slick.x, slick.y, 0.0, 0.0, 0.0, 0.0, slick.reach, slick.life
    )


def game_message(race: Race, seat: int) -> bytes:
    track = race.track
    return bytes([GAME]) + GAME_RECORD.pack(
        True, race.bot_seeds[seat], race.tick_count, track.width, track.height,
        rules.TILE, rules.MARGIN, rules.LAPS, track.lap_time, rules.FROZEN_TICKS,
        rules.DEADLINE_SHARE, len(rules.FINISH_POINTS), *rules.FINISH_POINTS, rules.LAP_POINTS,
        rules.WAYPOINTS_SHARE, rules.POINTS_PER_DAMAGE, rules.WRECK_POINTS,
        rules.CAR_LENGTH, rules.CAR_WIDTH, rules.POWER_RATE, rules.WHEEL_RATE, rules.STEERING,
        rules.AIR_FRICTION, rules.AIR_FRICTION,
        rules.LENGTHWISE_FRICTION, rules.CROSSWISE_FRICTION, rules.ROTARY_FRICTION,
        rules.THROW_COOLDOWN, rules.NITRO_COOLDOWN, rules.OIL_COOLDOWN,
        rules.NITRO_POWER, rules.NITRO_TICKS, rules.REPAIR_TICKS,
        *rules.CAR_TYPES[rules.BUGGY], *rules.CAR_TYPES[rules.JEEP],
        rules.BONUS_SIZE, rules.BONUS_MASS, rules.BONUS_POINTS,
        rules.WASHER_RADIUS, rules.WASHER_MASS, rules.THROW_SPEED,
        rules.WASHER_DAMAGE, rules.WASHER_SPREAD,
        rules.TYRE_RADIUS, rules.TYRE_MASS, rules.THROW_SPEED,
        rules.TYRE_DAMAGE, rules.TYRE_SPENT_SHARE,
        rules.SLICK_GAP, rules.SLICK_RADIUS, rules.SLICK_LIFE, rules.OILED_TICKS,
    )
# fmt: on


def as_own(car: bytes) -> bytes:
    return car[:_OWN_FLAG_AT] + b"\1" + car[_OWN_FLAG_AT + 1 :]


def as_version_1(car: bytes) -> bytes:
    return car[:_WAYPOINT_INDEX_AT] + car[_WAYPOINT_INDEX_AT + 4 :]
