"""A request for moves, read back from its bytes as a bot would read it."""

from __future__ import annotations

from struct import Struct
from typing import Any, NamedTuple

from engines.coderacing import wire

#: An object's fields in wire order, without its flag "present".
Fields = list[Any]

_UNIT_FIELDS = "id mass x y vx vy angle spin"
#: By list in a `World`, the names of its objects' fields.
FIELD_NAMES = {
    "players": ["id", "own", "name", "faulted", "score"],
    "cars": (
        f"{_UNIT_FIELDS} length width player teammate own type projectiles nitro_charges"
        " oil_canisters throw_cooldown nitro_cooldown oil_cooldown nitro_ticks oiled_ticks"
        " durability power wheel waypoint waypoint_column waypoint_row finished"
    ).split(),
    "projectiles": f"{_UNIT_FIELDS} radius thrower player type".split(),
    "bonuses": f"{_UNIT_FIELDS} length width type".split(),
    "slicks": f"{_UNIT_FIELDS} radius life".split(),
}


class Unreadable(Exception):
    """The bytes are not a whole request of that protocol version."""


class World(NamedTuple):
    tick: int
    last_tick: int
    #: By the keys of `FIELD_NAMES`, in the order sent.
    lists: dict[str, list[Fields]]
    #: Columns of tile codes, if any were sent.
    tiles: list[list[int]] | None


class _Cursor:
    def __init__(self, message: bytes) -> None:
        self._message = message
        self._position = 0

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self._message) - self._position:
            raise Unreadable
        self._position += size
        return self._message[self._position - size : self._position]

    def count(self) -> int:
        return int(wire.INT.unpack(self.take(wire.INT.size))[0])

    def record(self, layout: Struct) -> Fields:
        return list(layout.unpack(self.take(layout.size))[1:])

    def records(self, layout: Struct) -> list[Fields]:
        return [self.record(layout) for _ in range(self.count())]

    def at_end(self) -> bool:
        return self._position == len(self._message)


def read_world(message: bytes, version: int) -> World:
    """Raises `Unreadable`."""
    cursor = _Cursor(message)
    is_first = message[:1] == bytes([wire.GAME])
    if is_first:
        cursor.take(1 + wire.GAME_RECORD.size)
    if cursor.take(2) != bytes([wire.WORLD, True]):
        raise Unreadable
    car = wire.CAR_V1 if version == 1 else wire.CAR_V2
    cursor.records(car)
    tick, _, last_tick, _, _ = cursor.record(wire.WORLD_HEAD)
    lists = {
        "players": [
            [player, own, name.decode(errors="replace"), faulted, score]
            for player, own, _, name, faulted, score in cursor.records(wire.PLAYER)
        ],
        "cars": cursor.records(car),
        "projectiles": cursor.records(wire.PROJECTILE),
        "bonuses": cursor.records(wire.BONUS),
        "slicks": cursor.records(wire.SLICK),
    }
    tiles = []
    if is_first:
        cursor.take(cursor.count())  # the map's name
    if is_first or version > 1:
        tiles = [list(cursor.take(cursor.count())) for _ in range(cursor.count())]
    if is_first:
        cursor.take(cursor.count() * 3 * wire.INT.size + 1)  # the waypoints and the direction
    if not cursor.at_end():
        raise Unreadable
    return World(tick, last_tick, lists, tiles or None)


def named(kind: str, fields: Fields) -> dict[str, Any]:
    names = FIELD_NAMES[kind]
    if len(fields) < len(names):  # a car of version 1
        names = [name for name in names if name != "waypoint"]
    return dict(zip(names, fields, strict=True))
