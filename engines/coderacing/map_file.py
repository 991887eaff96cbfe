"""The organiser's `.map` files."""

from __future__ import annotations

import re

from engines.coderacing.lap_time import NoLap, lap_time
from engines.coderacing.track import (
    DIRECTION_NAMES,
    DOWN,
    EMPTY,
    HORIZONTAL,
    OPEN_SIDES,
    SIGNS,
    UP,
    VERTICAL,
    Tile,
    Track,
    beyond,
)
from engines.contract import SetupError, setup_lines

SIZES = range(3, 100)
WAYPOINT_COUNTS = range(4, 1001)
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")


class _Lines:
    """The lines that matter, one by one. `number` is that of the last one taken."""

    def __init__(self, text: str) -> None:
        self._unread = (line for line in setup_lines(text) if not line[1].startswith("#"))
        self.number = 1

    def take(self, wanted: str) -> str:
        line = next(self._unread, None)
        if line is None:
            raise self.error(f"the map ends before {wanted}")
        self.number, text = line
        return text

    def take_numbers(self, count: int, wanted: str) -> list[int]:
        text = self.take(wanted)
        words = text.split(maxsplit=count)[:count]
        if len(words) < count or not all(map(_NUMBER.fullmatch, words)):
            raise self.error(f"expected {wanted}, not {text[:40]!r}")
        return [int(word) for word in words]

    def error(self, cause: str) -> SetupError:
        return SetupError(self.number, cause)


def read_map(text: str) -> Track:
    """Raises `SetupError`."""
    lines = _Lines(text)
    columns = _read_tiles(lines)
    waypoints, line_numbers = _read_waypoints(lines, columns)
    direction = _read_direction(lines)
    column, row = waypoints[0]
    straight = VERTICAL if direction in (UP, DOWN) else HORIZONTAL
    if columns[column][row] != straight:
        cause = f"a start facing {DIRECTION_NAMES[direction]} must be on a {SIGNS[straight]} tile"
        raise SetupError(line_numbers[0], f"{cause}, not {SIGNS[columns[column][row]]}")
    try:
        return Track(columns, tuple(waypoints), direction, lap_time(columns, waypoints))
    except NoLap as error:
        raise SetupError(line_numbers[error.waypoint], str(error)) from None


def write_map(track: Track) -> str:
    lines = [
        f"{track.width} {track.height}",
        *("".join(SIGNS[code] for code in row) for row in zip(*track.columns, strict=True)),
        str(len(track.waypoints)),
        *(f"{column} {row}" for column, row in track.waypoints),
        DIRECTION_NAMES[track.direction],
    ]
    return "\n".join(lines) + "\n"


def _read_tiles(lines: _Lines) -> tuple[bytes, ...]:
    width, height = lines.take_numbers(2, "the track's width and height")
    if width not in SIZES or height not in SIZES:
        limits = f"{SIZES[0]} to {SIZES[-1]}"
        raise lines.error(f"the width and height must be {limits}, not {width} and {height}")
    rows, line_numbers = [], []
    for row in range(height):
        signs = "".join(lines.take(f"row {row + 1} of {height}").split())
        if len(signs) != width:
            raise lines.error(f"expected a row of {width} tiles, not {len(signs)}")
        for sign in signs:
            if sign not in SIGNS:
                raise lines.error(f"{sign!r} is not a tile; the tiles are {SIGNS}")
        rows.append([SIGNS.index(sign) for sign in signs])
        line_numbers.append(lines.number)
    columns = tuple(map(bytes, zip(*rows, strict=True)))
    _check_sides(columns, line_numbers)
    return columns


def _check_sides(columns: tuple[bytes, ...], line_numbers: list[int]) -> None:
    for row, line_number in enumerate(line_numbers):
        for column, codes in enumerate(columns):
            for side in OPEN_SIDES[codes[row]]:
                if side ^ 1 not in OPEN_SIDES[_code_at(columns, beyond((column, row), side))]:
                    way = DIRECTION_NAMES[side].lower()
                    cause = f"the {SIGNS[codes[row]]} at ({column}, {row}) leads {way} to no road"
                    raise SetupError(line_number, cause)


def _read_waypoints(lines: _Lines, columns: tuple[bytes, ...]) -> tuple[list[Tile], list[int]]:
    [count] = lines.take_numbers(1, "the number of waypoints")
    if count not in WAYPOINT_COUNTS:
        limits = f"{WAYPOINT_COUNTS[0]} to {WAYPOINT_COUNTS[-1]}"
        raise lines.error(f"there must be {limits} waypoints, not {count}")
    waypoints: list[Tile] = []
    line_numbers = []
    for index in range(count):
        column, row = lines.take_numbers(2, f"the column and row of waypoint {index}")
        if _code_at(columns, (column, row)) == EMPTY:
            raise lines.error(f"the waypoint ({column}, {row}) is not on the road")
        if waypoints and waypoints[-1] == (column, row):
            raise lines.error("a waypoint must differ from the one before it")
        waypoints.append((column, row))
        line_numbers.append(lines.number)
    if waypoints[-1] == waypoints[0]:
        raise lines.error("the last waypoint must differ from the first")
    return waypoints, line_numbers


def _read_direction(lines: _Lines) -> int:
    text = lines.take("the starting direction")
    if text.upper() not in DIRECTION_NAMES:
        raise lines.error(f"expected LEFT, RIGHT, UP or DOWN, not {text[:40]!r}")
    return DIRECTION_NAMES.index(text.upper())


def _code_at(columns: tuple[bytes, ...], tile: Tile) -> int:
    column, row = tile
    inside = 0 <= column < len(columns) and 0 <= row < len(columns[0])
    return columns[column][row] if inside else EMPTY
