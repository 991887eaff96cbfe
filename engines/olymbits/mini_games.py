"""The rules of hurdles, archery, skating and diving.

A key is its initial: U, D, L or R. Every constructor works without arguments, because that is
how a compiled class is copied.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import Final

from engines.java_random import Sha1Random

SEATS: Final = 3
KEYS: Final = "UDLR"

FINISH: Final = 29
HURDLE_STUN: Final = 2
STRIDES: Final = {"L": 1, "D": 2, "U": 2, "R": 3}

TARGET_EDGE: Final = 20
#: The organiser's cumulative odds of the winds 0 to 9, to the last bit.
WIND_BOUNDS: Final = (
    0.0,
    0.25157232704402516,
    0.5031446540880503,
    0.7547169811320755,
    0.8176100628930818,
    0.8805031446540881,
    0.9119496855345912,
    0.9433962264150944,
    0.9748427672955975,
    1.0,
)

SKATING_TURNS: Final = 15
LAP: Final = 10
#: What a key does, by its place in this turn's order.
DISTANCE_BY_PLACE: Final = (1, 2, 2, 3)
RISK_BY_PLACE: Final = (-1, 0, 1, 2)
COLLISION_RISK: Final = 2
FALLING_RISK: Final = 5
FALLEN: Final = -2


class MiniGame:
    """One machine, which plays its game round after round."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.over = False

    def start(self, rng: Sha1Random) -> None:
        """Begin a round."""
        raise NotImplementedError

    def step(self, keys: dict[int, str], rng: Sha1Random) -> None:
        """Play the keys of the seats in play, and set `over` if that ends the round."""
        raise NotImplementedError

    def results(self) -> list[int]:
        """By seat, higher is better."""
        raise NotImplementedError

    def word(self) -> str:
        """What lies ahead in this round, as the first word of the input line."""
        raise NotImplementedError

    def registers(self) -> str:
        """The seven integers of the input line."""
        raise NotImplementedError


class Hurdles(MiniGame):
    def __init__(self) -> None:
        super().__init__("hurdles")
        self.track = ""
        self.positions = [0] * SEATS
        self.stuns = [0] * SEATS

    def start(self, rng: Sha1Random) -> None:
        track = "." * (3 + rng.below(5))
        for _ in range(3 + rng.below(4)):
            track += "#...." if rng.coin() else "#..."
        self.track = track[:FINISH].ljust(FINISH + 1, ".")
        self.positions = [0] * SEATS
        self.stuns = [0] * SEATS

    def step(self, keys: dict[int, str], rng: Sha1Random) -> None:
        positions, stuns = self.positions, self.stuns
        for seat, key in keys.items():
            if stuns[seat]:
                stuns[seat] -= 1
            else:
                positions[seat], stuns[seat] = run(self.track, positions[seat], key)
        self.over = FINISH in positions or len(keys) < 2

    def results(self) -> list[int]:
        return self.positions

    def word(self) -> str:
        return self.track

    def registers(self) -> str:
        return _register_text(self.positions, self.stuns, 0)


def run(track: str, position: int, key: str) -> tuple[int, int]:
    """Where a runner who is not stunned ends up, and with what stun."""
    target = position + STRIDES[key]
    hurdle = track.find("#", target if key == "U" else position + 1, target + 1)
    if hurdle >= 0:
        return hurdle, HURDLE_STUN
    return (target if target < FINISH else FINISH), 0


class Archery(MiniGame):
    def __init__(self) -> None:
        super().__init__("archery")
        self.winds = ""
        self.cursors = [(0, 0)] * SEATS

    def start(self, rng: Sha1Random) -> None:
        x = (5 + rng.below(5)) * (1 if rng.coin() else -1)
        y = (5 + rng.below(5)) * (1 if rng.coin() else -1)
        self.cursors = [(x, y)] * SEATS
        count = 12 + rng.below(4)
        self.winds = "".join([str(bisect_left(WIND_BOUNDS, rng.fraction())) for _ in range(count)])

    def step(self, keys: dict[int, str], rng: Sha1Random) -> None:
        wind, cursors = int(self.winds[0]), self.cursors
        for seat, key in keys.items():
            cursors[seat] = aim(cursors[seat], wind, key)
        self.winds = self.winds[1:]
        self.over = not self.winds

    def results(self) -> list[int]:
        return [-(x * x + y * y) for x, y in self.cursors]

    def word(self) -> str:
        return self.winds

    def registers(self) -> str:
        (x0, y0), (x1, y1), (x2, y2) = self.cursors
        return f"{x0} {y0} {x1} {y1} {x2} {y2} 0"


def aim(cursor: tuple[int, int], wind: int, key: str) -> tuple[int, int]:
    """Where the key and the wind take a cursor."""
    x, y = cursor
    if key == "L":
        return max(x - wind, -TARGET_EDGE), y
    if key == "R":
        return min(x + wind, TARGET_EDGE), y
    if key == "U":
        return x, max(y - wind, -TARGET_EDGE)
    return x, min(y + wind, TARGET_EDGE)


class Skating(MiniGame):
    def __init__(self) -> None:
        super().__init__("skating")
        # Never put back: each shuffle works on the last one's order, across rounds too.
        self.order = list(KEYS)
        self.distances = [0] * SEATS
        self.risks = [0] * SEATS
        self.turns_left = SKATING_TURNS

    def start(self, rng: Sha1Random) -> None:
        self.distances = [0] * SEATS
        self.risks = [0] * SEATS
        self.turns_left = SKATING_TURNS
        rng.shuffle(self.order)

    def step(self, keys: dict[int, str], rng: Sha1Random) -> None:
        distances, risks = self.distances, self.risks
        for seat, key in keys.items():
            if risks[seat] < 0:
                risks[seat] += 1
            else:
                place = self.order.index(key)
                distances[seat] += DISTANCE_BY_PLACE[place]
                if place or risks[seat]:
                    risks[seat] += RISK_BY_PLACE[place]
        self._collide()
        rng.shuffle(self.order)
        self.turns_left -= 1
        self.over = self.turns_left == 0

    def _collide(self) -> None:
        """Seats out of play collide too, and a stunned seat is in the others' way."""
        first, second, third = self.distances
        cells = [first % LAP, second % LAP, third % LAP]
        for seat, risk in enumerate(self.risks):
            if risk >= 0:
                if cells.count(cells[seat]) > 1:
                    risk += COLLISION_RISK
                self.risks[seat] = risk if risk < FALLING_RISK else FALLEN

    def results(self) -> list[int]:
        return self.distances

    def word(self) -> str:
        return "".join(self.order)

    def registers(self) -> str:
        return _register_text(self.distances, self.risks, self.turns_left)


class Diving(MiniGame):
    def __init__(self) -> None:
        super().__init__("diving")
        self.letters = ""
        self.totals = [0] * SEATS
        self.combos = [0] * SEATS

    def start(self, rng: Sha1Random) -> None:
        count = 12 + rng.below(4)
        self.letters = "".join([KEYS[rng.below(4)] for _ in range(count)])
        self.totals = [0] * SEATS
        self.combos = [0] * SEATS

    def step(self, keys: dict[int, str], rng: Sha1Random) -> None:
        letter, combos = self.letters[0], self.combos
        for seat, key in keys.items():
            if key == letter:
                combos[seat] += 1
                self.totals[seat] += combos[seat]
            else:
                combos[seat] = 0
        self.letters = self.letters[1:]
        self.over = not self.letters

    def results(self) -> list[int]:
        return self.totals

    def word(self) -> str:
        return self.letters

    def registers(self) -> str:
        return _register_text(self.totals, self.combos, 0)


def _register_text(first: list[int], second: list[int], last: int) -> str:
    return f"{first[0]} {first[1]} {first[2]} {second[0]} {second[1]} {second[2]} {last}"
