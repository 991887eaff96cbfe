"""The text of a turn: the input with its list of legal actions, and the reply."""

import re
from functools import cache

from engines.contract import InvalidReply
from engines.wondev_woman.board import MOVE, PUSH, Action, Board
from engines.wondev_woman.grid import (
    AROUND,
    CELL_COUNT,
    PUSH_DIRECTIONS,
    ROW,
    STEPS,
    coordinates,
)

RESIGN = "ACCEPT-DEFEAT"

_GAP = r"[ \t\v\f\r]"
_DIRECTION = "(NE|NW|SE|SW|N|E|S|W)"
# Only a push is case-sensitive: the organiser's referee compares its keyword a second time.
_REPLY = re.compile(
    rf"(?:({MOVE}|(?-i:{PUSH})){_GAP}+([0-9]){_GAP}+{_DIRECTION}{_GAP}+{_DIRECTION}|{RESIGN})"
    rf"(?={_GAP}|\Z)",
    re.ASCII | re.IGNORECASE,
)
_PLAIN_REPLIES = {
    str(action): action
    for action in (
        Action(keyword, unit, first, second)
        for keyword in (MOVE, PUSH)
        for unit in (0, 1)
        for first in STEPS
        for second in STEPS
    )
}
_POSITION_LINES = ["{} {}\n".format(*coordinates(cell)) for cell in range(CELL_COUNT)]
_HIDDEN_LINE = "-1 -1\n"
#: Any cell's surroundings are shifted onto this one's, so that equal ones share their text.
_CENTRE = ROW + 1
_RING = AROUND[_CENTRE]
_NAMED_STEPS = tuple(STEPS.items())


def parse_reply(line: str) -> Action | None:
    """The action, or None for giving up. Raises `InvalidReply`."""
    if action := _PLAIN_REPLIES.get(line):
        return action
    match = _REPLY.match(line)
    if match is None:
        raise InvalidReply(_expectation(line))
    keyword, unit, first, second = match.groups()
    if keyword is None:
        return None
    return Action(keyword.upper(), int(unit), first.upper(), second.upper())


def _expectation(line: str) -> str:
    if line[:1].isspace() and _REPLY.match(line.lstrip()):
        return "nothing may come before the keyword, not even a space"
    if line[: len(PUSH)] != PUSH and line[: len(PUSH)].upper() == PUSH:
        return f"{PUSH} must be in capitals"
    return (
        f"expected {MOVE} or {PUSH} with a unit and two directions ('{MOVE} 0 N SE'), or {RESIGN}"
    )


def opening_text(board: Board) -> str:
    """The two lines before a seat's first turn."""
    return f"{board.size}\n{len(board.units[0])}\n"


def turn_text(board: Board, seat: int) -> tuple[str, str]:
    """A turn's whole input, and the part of it that lists the legal actions."""
    sight = board.sight(seat)
    positions = ""
    free = board.usable
    for cell in board.units[seat]:
        positions += _POSITION_LINES[cell]
        free ^= 1 << cell
    for cell in board.units[1 - seat]:
        if sight >> cell & 1:
            positions += _POSITION_LINES[cell]
            free ^= 1 << cell
        else:
            positions += _HIDDEN_LINE
    actions = _list_actions(board, seat, free)
    count = actions.count("\n")
    return f"{board.text}{positions}{count}\n{actions}", actions


def _list_actions(board: Board, seat: int, free: int) -> str:
    """`free` is the set of usable cells on which the seat sees no unit."""
    heights, enemies = board.heights, board.units[1 - seat]
    moves = []
    pushes = ""
    for unit, origin in enumerate(board.units[seat]):
        reach = heights[origin] + 1
        sites = free | 1 << origin
        for first, step in _NAMED_STEPS:
            target = origin + step
            if free >> target & 1:
                if heights[target] <= reach:
                    moves.append(_move_lines(unit, first, sites >> target - _CENTRE & _RING))
            elif target in enemies and board.pushing:
                for second in PUSH_DIRECTIONS[first]:
                    landing = target + STEPS[second]
                    if free >> landing & 1 and heights[landing] <= heights[target] + 1:
                        pushes += f"{PUSH} {unit} {first} {second}\n"
    return "".join(moves) + pushes


@cache  # At most 2 × 8 × 256 entries.
def _move_lines(unit: int, first: str, sites: int) -> str:
    return "".join(
        f"{MOVE} {unit} {first} {second}\n"
        for second, step in _NAMED_STEPS
        if sites >> _CENTRE + step & 1
    )
