"""A bot's side of the protocol. It imports little, so that the simple bots start fast."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice

RESIGN = "ACCEPT-DEFEAT"

Place = tuple[int, int]


class Turn:
    """One turn's input. A hidden enemy is None."""

    def __init__(
        self, rows: list[str], own: list[Place], enemies: list[Place | None], actions: list[str]
    ) -> None:
        self.rows = rows
        self.own = own
        self.enemies = enemies
        self.actions = actions


def read_turns(source: Iterable[str]) -> Iterator[Turn]:
    """The turns, until the input ends."""
    lines = map(str.rstrip, source)
    try:
        size, units = int(next(lines)), int(next(lines))
        while True:
            rows = list(islice(lines, size))
            places = [_place(line) for line in islice(lines, 2 * units)]
            actions = list(islice(lines, int(next(lines))))
            enemies = [place if place[0] >= 0 else None for place in places[units:]]
            yield Turn(rows, places[:units], enemies, actions)
    except StopIteration:
        return


def send(reply: str) -> None:
    sys.stdout.write(reply + "\n")
    sys.stdout.flush()


def _place(line: str) -> Place:
    x, y = line.split()
    return int(x), int(y)
