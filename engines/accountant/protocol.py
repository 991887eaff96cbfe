"""The text of a turn's input, of a reply, and of a setup, which is the input of turn 1."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from engines.accountant.rules import HEIGHT, WIDTH, Board, Enemy, Spot
from engines.contract import InvalidReply, SetupError, setup_lines

_INT32 = range(-(2**31), 2**31)
# Leading zeros are matched apart, so that `int` never meets thousands of digits.
_NUMBER = re.compile(r"(-?)0*([0-9]{1,10})")
_FIELD_GAP = re.compile(r"[ \t]+")
_REPLY_FORMS = "'MOVE <x> <y>' or 'SHOOT <id>'"
_SETUP_RANGES = {
    "x": range(WIDTH),
    "y": range(HEIGHT),
    "id": range(2**31),
    "life": range(1, 150),
    "count": range(1, 100),
}


class Move(NamedTuple):
    target: Spot


class Shoot(NamedTuple):
    enemy_id: int


def write_board(board: Board) -> str:
    wolff, data_points, enemies = board
    lines = [f"{wolff[0]} {wolff[1]}\n{len(data_points)}\n"]
    lines += [f"{point_id} {x} {y}\n" for point_id, (x, y) in data_points.items()]
    lines.append(f"{len(enemies)}\n")
    lines += [f"{enemy_id} {x} {y} {life}\n" for enemy_id, ((x, y), life) in enemies.items()]
    return "".join(lines)


def read_reply(reply: str) -> Move | Shoot:
    """Raises `InvalidReply`. Whatever follows the numbers is free text."""
    first, *fields = _FIELD_GAP.split(reply.rstrip(" \t"), maxsplit=3)
    keyword = first.upper() if first.isascii() else first
    if keyword == "MOVE" and len(fields) >= 2:
        return Move((_reply_number("x", fields[0]), _reply_number("y", fields[1])))
    if keyword == "SHOOT" and fields:
        return Shoot(_reply_number("id", fields[0]))
    advice = ", with no space before it" if fields and not keyword else ""
    raise InvalidReply(f"expected {_REPLY_FORMS}{advice}")


def _reply_number(name: str, field: str) -> int:
    number = _number_in(_INT32, field)
    if number is None:
        raise InvalidReply(f"<{name}> must be a whole number of 32 bits, not {_quoted(field)}")
    return number


def read_setup(setup: str) -> Board:
    """Raises `SetupError`."""
    reader = _SetupReader(setup)
    x, y = reader.numbers("Wolff's position", "x", "y")
    data_points = {
        point_id: (x, y) for point_id, x, y in reader.table("data point", "data points", "x", "y")
    }
    enemies = {
        enemy_id: Enemy((x, y), life)
        for enemy_id, x, y, life in reader.table("enemy", "enemies", "x", "y", "life")
    }
    reader.expect_end()
    return Board((x, y), data_points, enemies)


class _SetupReader:
    def __init__(self, setup: str) -> None:
        self._lines = setup_lines(setup)
        self._line = 0

    def numbers(self, subject: str, *names: str) -> list[int]:
        """The next line's fields."""
        form = " ".join(f"<{name}>" for name in names)
        self._line, text = next(self._lines, (self._line + 1, ""))
        fields = text.split(maxsplit=len(names))
        if len(fields) != len(names):
            found = _quoted(text) if text else "the end of the setup"
            raise SetupError(self._line, f"expected {subject} as '{form}', but found {found}")
        return [self._number(subject, *named) for named in zip(names, fields, strict=True)]

    def table(self, singular: str, plural: str, *names: str) -> Iterator[list[int]]:
        """A count, then that many lines which begin with rising ids."""
        (count,) = self.numbers(f"the number of {plural}", "count")
        last_id = -1
        for index in range(1, count + 1):
            row = self.numbers(f"{singular} {index} of {count}", "id", *names)
            if row[0] <= last_id:
                cause = f"the ids of {plural} must rise, but {row[0]} follows {last_id}"
                raise SetupError(self._line, cause)
            last_id = row[0]
            yield row

    def expect_end(self) -> None:
        if surplus := next(self._lines, None):
            line, text = surplus
            cause = f"expected nothing after the last enemy, but found {_quoted(text)}"
            raise SetupError(line, cause)

    def _number(self, subject: str, name: str, field: str) -> int:
        allowed = _SETUP_RANGES[name]
        number = _number_in(allowed, field)
        if number is None:
            expected = f"a whole number from {allowed[0]} to {allowed[-1]}"
            cause = f"in {subject}, <{name}> must be {expected}, not {_quoted(field)}"
            raise SetupError(self._line, cause)
        return number


def _number_in(allowed: range, field: str) -> int | None:
    if match := _NUMBER.fullmatch(field):
        number = int(match[1] + match[2])
        if number in allowed:
            return number
    return None


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:39] + "…")
