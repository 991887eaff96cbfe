"""Requests and replies as text for a person."""

from __future__ import annotations

from contextlib import suppress

from engines.coderacing import wire
from engines.coderacing.car import Move
from engines.coderacing.constants import CARS
from engines.coderacing.reading import Fields, Unreadable, World, named, read_world
from engines.coderacing.replies import read_moves
from engines.contract import InvalidReply

_MOST_BYTES_SHOWN = 48
#: Left out because they never change.
_CONSTANT_FIELDS = {"mass", "length", "width", "radius"}
_SINGULARS = {
    "players": "player",
    "cars": "car",
    "projectiles": "projectile",
    "bonuses": "bonus",
    "slicks": "slick",
}


def describe(message: bytes) -> str:
    """Whatever is not a whole message is shown in hex."""
    if not message:
        return "no bytes"
    if message == bytes([wire.GAME_OVER]):
        return "game over"
    if len(message) >= wire.HEAD.size and (text := _describe_short(message)):
        return text
    for version in wire.VERSIONS:
        with suppress(Unreadable):
            return _describe_world(read_world(message, version))
    more = " …" if len(message) > _MOST_BYTES_SHOWN else ""
    return (
        f"not a whole message ({len(message)} bytes): {message[:_MOST_BYTES_SHOWN].hex(' ')}{more}"
    )


def _describe_short(message: bytes) -> str | None:
    message_type, number = wire.HEAD.unpack_from(message)
    rest = message[wire.HEAD.size :]
    if message_type == wire.TOKEN and number == len(rest):
        return f"token {rest[:_MOST_BYTES_SHOWN].decode(errors='replace')!r}"
    if message_type == wire.TEAM_SIZE and not rest:
        return f"cars per seat: {number}"
    if message_type == wire.VERSION and not rest:
        return f"protocol version {number}"
    if message_type == wire.MOVES and 0 < number <= CARS:
        with suppress(InvalidReply):
            return "; ".join(map(_describe_move, read_moves(message, number)))
    return None


def _describe_move(move: Move | None) -> str:
    if move is None:
        return "no move"
    switches = {"brake": move.brake, "throw": move.throw, "nitro": move.nitro, "oil": move.oil}
    used = [name for name, is_on in switches.items() if is_on]
    return ", ".join([f"power {move.power:.4g}", f"wheel {move.wheel:.4g}", *used])


def _describe_world(world: World) -> str:
    lines = [f"tick {world.tick}, last tick {world.last_tick}"]
    for kind, objects in world.lists.items():
        lines += [_describe_object(kind, fields) for fields in objects]
    if world.tiles:
        lines.append(f"tiles: {len(world.tiles)} × {len(world.tiles[0])}")
    return "\n".join(lines)


def _describe_object(kind: str, fields: Fields) -> str:
    """Fields that are 0 or false are left out."""
    values = named(kind, fields)
    title = f"{_SINGULARS[kind]} {values.pop('id')}:"
    words = [
        name
        if value is True
        else f"{name}={value:.6g}"
        if type(value) is float
        else f"{name}={value!r}"
        for name, value in values.items()
        if name not in _CONSTANT_FIELDS and (value or name == "type")
    ]
    return " ".join([title, *words])
