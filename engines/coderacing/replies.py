"""The two messages with which a bot replies: its protocol version, and its moves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from engines.coderacing.car import Move
from engines.coderacing.wire import HEAD, MOVE, MOVES, VERSION, VERSIONS
from engines.contract import InvalidReply

_HEAD_SIZE: Final = HEAD.size
_MOVE_SIZE: Final = MOVE.size


def version_size(received: bytes) -> int | None:
    """None while more bytes are needed. Raises `InvalidReply`."""
    version = _read_head(received, VERSION, "the protocol version")
    if version is None:
        return None
    if version not in VERSIONS:
        raise InvalidReply(f"expected protocol version 1 or 2, not {version}")
    return _HEAD_SIZE


def moves_size(received: bytes, cars: int) -> int | None:
    """None while more bytes are needed. Raises `InvalidReply`."""
    count = _read_head(received, MOVES, "the moves")
    if count is None:
        return None
    if count != cars:
        raise InvalidReply(f"expected one move for each car, {cars} in all, not {count}")
    size = _HEAD_SIZE
    for _ in range(cars):
        if size >= len(received):
            return None
        size += _MOVE_SIZE if received[size] else 1
    return size if size <= len(received) else None


def read_version(message: bytes) -> int:
    _require_whole(message, version_size(message))
    return int(HEAD.unpack(message)[1])


def read_moves(message: bytes, cars: int) -> list[Move | None]:
    _require_whole(message, moves_size(message, cars))
    moves: list[Move | None] = []
    position = _HEAD_SIZE
    for _ in range(cars):
        if message[position]:
            _present, power, brake, wheel, throw, nitro, oil = MOVE.unpack_from(message, position)
            moves.append(Move(power, brake, wheel, throw, nitro, oil))
            position += _MOVE_SIZE
        else:
            moves.append(None)
            position += 1
    return moves


def version_message(version: int) -> bytes:
    return HEAD.pack(VERSION, version)


def moves_message(moves: Sequence[Move | None]) -> bytes:
    return HEAD.pack(MOVES, len(moves)) + b"".join([_move_record(move) for move in moves])


def _move_record(move: Move | None) -> bytes:
    if move is None:
        return b"\0"
    return MOVE.pack(True, move.power, move.brake, move.wheel, move.throw, move.nitro, move.oil)


def _read_head(received: bytes, message_type: int, meaning: str) -> int | None:
    if received and received[0] != message_type:
        expected = f"expected a message of type {message_type} ({meaning})"
        raise InvalidReply(f"{expected}, not of type {received[0]}")
    if len(received) < _HEAD_SIZE:
        return None
    number: int = HEAD.unpack_from(received)[1]
    return number


def _require_whole(message: bytes, size: int | None) -> None:
    if size is None:
        raise InvalidReply(f"the message breaks off after {len(message)} bytes")
    if size < len(message):
        raise InvalidReply(f"expected a message of {size} bytes, not {len(message)}")
