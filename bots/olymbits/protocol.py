"""The contest's input, as the shipped bots read it."""

import sys
from collections.abc import Iterator
from itertools import islice

WORDS = {"U": "UP", "D": "DOWN", "L": "LEFT", "R": "RIGHT"}


class Machine:
    """One mini-game's line of input, and the medals won on it."""

    def __init__(self, line: str, medals: list[list[int]]) -> None:
        self.word, *registers = line.split()
        self.registers = [int(register) for register in registers]
        self.over = self.word == "GAME_OVER"
        #: By seat: gold, silver and bronze.
        self.medals = medals

    def points(self, seat: int) -> int:
        gold, silver, _ = self.medals[seat]
        return 3 * gold + silver


def read_turns() -> Iterator[tuple[int, list[str]]]:
    """Our seat and the lines of each turn, until the input ends."""
    header = list(islice(sys.stdin, 2))
    if len(header) == 2:
        seat, count = int(header[0]), 3 + int(header[1])
        while len(lines := list(islice(sys.stdin, count))) == count:
            yield seat, lines


def parse_machines(lines: list[str]) -> list[Machine]:
    counts = [[int(word) for word in line.split()[1:]] for line in lines[:3]]
    return [
        Machine(line, [of_seat[3 * index : 3 * index + 3] for of_seat in counts])
        for index, line in enumerate(lines[3:])
    ]


def name_games(first_turn: list[Machine]) -> list[str]:
    """The input does not name the league, but only a track holds dots."""
    if "." in first_turn[-1].word:
        return ["hurdles"] * len(first_turn)
    return ["hurdles", "archery", "skating", "diving"]


def send(key: str) -> None:
    """Reply with the key that has this initial."""
    sys.stdout.write(WORDS[key] + "\n")
    sys.stdout.flush()
