"""The state of a match: its machines, the medals won on them, and the input that shows both."""

from __future__ import annotations

from typing import Final

from engines.java_random import Sha1Random
from engines.olymbits.mini_games import SEATS, Archery, Diving, Hurdles, MiniGame, Skating

TURNS: Final = 100
MEDALS: Final = ("gold", "silver", "bronze")
GOLD: Final = 0
SILVER: Final = 1
BRONZE: Final = 2
GOLD_POINTS: Final = 3


class Arcade:
    """Resolves whole turns. Who is asked for a key, and when, is the engine's business."""

    def __init__(self, seed: int = 0, league: int = 3) -> None:
        self._rng = Sha1Random(seed)
        self.machines = _machines_of(league)
        self.turns_played = 0
        self.finished = False
        #: Counts by seat, then machine, then medal.
        self.medals = [[[0, 0, 0] for _ in self.machines] for _ in range(SEATS)]
        #: For each round that has ended: its last turn, its machine and each seat's medal.
        self.podiums: list[tuple[int, int, list[int]]] = []
        self._score_text = self._write_scores()
        for machine in self.machines:
            machine.start(self._rng)

    def play_turn(self, keys: dict[int, str]) -> None:
        """Resolve a turn. A seat without a key is out of play."""
        self.turns_played += 1
        self.finished = self.turns_played == TURNS or len(keys) < 2
        for machine in self.machines:
            if machine.over:
                machine.over = False
                machine.start(self._rng)
            else:
                machine.step(keys, self._rng)
                if machine.over:
                    self._award_medals(machine, keys)

    def points(self, seat: int) -> int:
        product = 1
        for counts in self.medals[seat]:
            product *= GOLD_POINTS * counts[GOLD] + counts[SILVER]
        return product

    def input_text(self) -> str:
        """What every seat is sent as the next turn begins."""
        text = self._score_text
        for machine in self.machines:
            text += f"{'GAME_OVER' if machine.over else machine.word()} {machine.registers()}\n"
        return text

    def machine_names(self) -> list[str]:
        """Numbered from 1 where several play the same mini-game."""
        names = [machine.name for machine in self.machines]
        if len(set(names)) == len(names):
            return names
        return [f"{name} {number}" for number, name in enumerate(names, 1)]

    def _award_medals(self, machine: MiniGame, keys: dict[int, str]) -> None:
        index = self.machines.index(machine)
        results = machine.results()
        best_first = sorted([results[seat] for seat in keys], reverse=True)
        podium = [
            best_first.index(results[seat]) if seat in keys else BRONZE for seat in range(SEATS)
        ]
        for seat, medal in enumerate(podium):
            self.medals[seat][index][medal] += 1
        self.podiums.append((self.turns_played, index, podium))
        self._score_text = self._write_scores()

    def _write_scores(self) -> str:
        text = ""
        for seat, by_machine in enumerate(self.medals):
            counts = " ".join([f"{gold} {silver} {bronze}" for gold, silver, bronze in by_machine])
            text += f"{self.points(seat)} {counts}\n"
        return text


def _machines_of(league: int) -> list[MiniGame]:
    if league == 3:
        return [Hurdles(), Archery(), Skating(), Diving()]
    return [Hurdles() for _ in range(1 if league == 1 else 4)]
