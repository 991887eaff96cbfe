"""What each key is worth in skating. Later orders are unknown, so only the next key is judged."""

from itertools import product

import numpy as np

from bots.olymbits.protocol import Machine
from bots.olymbits.search.medals import ACHIEVEMENTS, Array, odds_against_spreads
from bots.olymbits.search.skating_tables import LEADS, SkatingTables, cell, collide, moves_from
from engines.olymbits.mini_games import KEYS, LAP, SEATS

#: Every way in which the three seats can press, ours first: 3 × 64 indexes into `KEYS`.
PRESSES = np.array(list(product(range(len(KEYS)), repeat=SEATS))).T


class SkatingProspect:
    """Skating as our seat sees it. Values are in medal points."""

    def __init__(
        self, machine: Machine, seat: int, medal_values: Array, tables: SkatingTables
    ) -> None:
        self.turns_left = machine.registers[-1]
        # If the first turn was too short for every layer, the deepest one stands in.
        layer = min(self.turns_left, len(tables.spreads)) - 1
        risks, distances = outcomes(machine, seat)

        spreads = _final_spreads(tables.spreads[layer], risks, distances)
        values = (odds_against_spreads(spreads[1:]) @ medal_values * spreads[0]).sum(axis=-1)
        #: By key, if everybody plays at random from then on.
        self.key_values: Array = values.reshape(len(KEYS), -1).mean(axis=1)

        sure = tables.sure_medals[layer][cell(0, risks, distances, LEADS)].reshape(len(KEYS), -1)
        bits = np.unpackbits(np.bitwise_and.reduce(sure, axis=1), bitorder="little")
        forced, certain = (bits.reshape(len(KEYS), 2, ACHIEVEMENTS) @ medal_values).T
        #: How much more we can force than we are sure of already.
        self.stake = float(forced.max() - certain.min())
        self._yielding_keys = forced < forced.max()

    def give_priority(self, penalty: float) -> None:
        """Mark down every key that gives up the medal that we can force now."""
        self.key_values[self._yielding_keys] -= penalty * self.stake


def outcomes(machine: Machine, seat: int) -> tuple[list[Array], list[Array]]:
    """Each skater's risk and distance, ours first, after each of `PRESSES`."""
    places = np.array([machine.word.index(key) for key in KEYS])
    risks, distances = [], []
    for offset, keys in enumerate(PRESSES):
        skater = (seat + offset) % SEATS
        skated, risk = np.array(moves_from(machine.registers[SEATS + skater]))[places[keys]].T
        risks.append(risk)
        distances.append(machine.registers[skater] + skated)
    return collide(risks, distances), distances


def _final_spreads(layer: Array, risks: list[Array], distances: list[Array]) -> Array:
    """By skater and press, the odds of each final distance."""
    to_come = np.arange(layer.shape[-1])
    spreads = np.zeros((SEATS, PRESSES.shape[1], np.max(distances) + len(to_come)))
    for skater, covered in enumerate(distances):
        odds = layer[cell(skater, risks, distances, LAP)]
        np.put_along_axis(spreads[skater], covered[:, None] + to_come, odds, axis=1)
    return spreads
