"""The text that bots read and write."""

import re

from engines.contract import InvalidReply
from engines.hypersonic.grid import HEIGHT, STRIDE, WIDTH
from engines.hypersonic.rules import Command, State

FIRST_LIMIT_MS = 1000
TURN_LIMIT_MS = 100

_SPACE = r"[ \t\v\f\r]"
# Leading zeros are left out of the groups, so that `int` never meets a long number.
_NUMBER = r"(-?)0*([0-9]{1,10})"
_COMMAND = re.compile(
    rf"(?:MOVE|(BOMB)){_SPACE}++{_NUMBER}{_SPACE}++{_NUMBER}(?:{_SPACE}|\Z)",
    re.ASCII | re.IGNORECASE,
)
_EXPECTED = (
    "expected 'MOVE x y' or 'BOMB x y' at the very start of the line, with x and y whole numbers"
    " that fit in 32 bits, and a space before any message"
)
_PLACES = [f"{x} {y}" for y in range(HEIGHT) for x in range(STRIDE)]


def first_line(seat: int) -> str:
    return f"{WIDTH} {HEIGHT} {seat}\n"


def turn_input(state: State) -> str:
    """What every seat reads in this turn."""
    lines = [
        f"0 {player.seat} {_PLACES[player.cell]} {player.stock} {player.range}\n"
        for player in state.in_play
    ]
    for owner, cell, due, reach in state.bombs:
        lines.append(f"1 {owner} {_PLACES[cell]} {due - state.turn + 1} {reach}\n")
    for cell, kind in state.items.items():
        lines.append(f"2 0 {_PLACES[cell]} {kind} {kind}\n")
    return f"{state.grid}{len(lines)}\n{''.join(lines)}"


def read_command(line: str) -> Command:
    """Raises `InvalidReply`."""
    if found := _COMMAND.match(line):
        bomb, x_sign, x_digits, y_sign, y_digits = found.groups()
        x, y = int(x_sign + x_digits), int(y_sign + y_digits)
        if -(2**31) <= x < 2**31 and -(2**31) <= y < 2**31:
            return bomb is not None, x, y
    raise InvalidReply(_EXPECTED)
