"""A transcript's views: what one seat was sent in one tick, and how two of them are compared."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

from engines.coderacing.reading import Fields, named, read_world
from engines.contract import Request
from engines.transcript import Difference, TranscriptError, field

#: Java's sines differ from the C library's in the last bit, and collisions magnify that.
TOLERANCE = 0.001
_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


def write_view(request: Request[bytes], version: int) -> dict[str, Any]:
    world = read_world(request.data, version)
    lists = {
        kind: [[to_json(value) for value in fields] for fields in objects]
        for kind, objects in world.lists.items()
    }
    place = {"seat": request.seat, "tick": world.tick}
    return {**place, "last_tick": world.last_tick, **lists, "tiles": world.tiles}


def compare_view(view: object, request: Request[bytes], version: int) -> None:
    """Raises `Difference` or `TranscriptError`."""
    world = read_world(request.data, version)
    place = f"tick {world.tick}, the view of seat {request.seat}"
    for key, kind, ours in (
        ("last_tick", int, world.last_tick),
        ("tiles", list | None, world.tiles),
    ):
        if (theirs := field(view, key, kind, place)) != ours:
            raise Difference(f"{place}, {key}", theirs, ours)
    for key, objects in world.lists.items():
        _compare_list(key, field(view, key, list, place), objects, f"{place}, {key}")


def _compare_list(kind: str, recorded: list[Any], objects: list[Fields], place: str) -> None:
    if not all(isinstance(fields, list) and fields for fields in recorded):
        raise TranscriptError(f"in {place}, each item must be an array of fields")
    recorded_ids, ids = [fields[0] for fields in recorded], [fields[0] for fields in objects]
    if recorded_ids != ids:
        raise Difference(f"{place}, ids", recorded_ids, ids)
    for recorded_fields, fields in zip(recorded, objects, strict=True):
        if len(recorded_fields) != len(fields):
            raise TranscriptError(f"in {place}, id {fields[0]} must have {len(fields)} fields")
        for theirs, (name, ours) in zip(recorded_fields, named(kind, fields).items(), strict=True):
            if isinstance(ours, float):
                agree = _are_close(from_json(theirs, place), ours, is_angle=name == "angle")
            else:
                agree = theirs == ours
            if not agree:
                raise Difference(f"{place}, id {fields[0]}, {name}", theirs, to_json(ours))


def _are_close(theirs: float, ours: float, *, is_angle: bool) -> bool:
    if not math.isfinite(theirs):
        return theirs == ours
    gap = math.remainder(theirs - ours, math.tau) if is_angle else theirs - ours
    return abs(gap) <= TOLERANCE


def to_json(value: float | str) -> float | str:
    """A flag as 0 or 1, a whole number without its point, and one that is not finite as text."""
    if not isinstance(value, float):
        return int(value) if isinstance(value, bool) else value
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    is_minus_zero = value == 0 and math.copysign(1, value) < 0
    return int(value) if value.is_integer() and abs(value) < 2**53 and not is_minus_zero else value


def from_json(value: Any, place: str) -> float:
    if type(value) in (int, float) or value in _NOT_FINITE:
        with suppress(OverflowError):
            return float(value)
    raise TranscriptError(f"in {place}, {value!r:.60} is not a number")
