"""The plans that a search tries: wheel and brake at full throttle, a few ticks a step."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np

from bots.coderacing.search.arrays import Flags, Indices, Reals

STEP_TICKS = 4
STEPS = 36

_TURNS = (-1, 0, 1)
#: Three stretches, each a turn of the wheel and its length in steps; then straight on.
_THREE_TURNS = np.array(list(product(_TURNS, (1, 4, 9, 15), _TURNS, (4, 10), _TURNS, (10,))))
_STEP_NUMBERS = np.arange(STEPS)[:, None]


class Plans(NamedTuple):
    """Each array is by step, then by plan."""

    wheel: Reals
    brake: Reals

    @property
    def size(self) -> int:
        return int(self.wheel.shape[1])

    def pick(self, indices: Indices | list[int]) -> Plans:
        return Plans(*(part[:, indices] for part in self))

    def one_step_later(self) -> Plans:
        return Plans(*(np.concatenate([part[1:], part[-1:]]) for part in self))


def join(batches: list[Plans]) -> Plans:
    return Plans(*(np.concatenate(parts, axis=1) for parts in zip(*batches, strict=True)))


def straight_on() -> Plans:
    return Plans(np.zeros((STEPS, 1)), np.zeros((STEPS, 1)))


def turning(random: np.random.Generator, braking: bool) -> Plans:
    """Every sequence of three turns, with the brake on for the first or not at all."""
    wheel, first_stretch = _smeared(random)
    brake = first_stretch * (random.random(len(_THREE_TURNS)) < 0.4 * braking)
    return Plans(wheel, brake)


def variations(random: np.random.Generator, plan: Plans, count: int, braking: bool) -> Plans:
    """Copies of one plan, each with the wheel or the brake changed for a few stretches."""
    wheel, brake = plan.pick([0] * count)
    for chance in (0.8, 0.5):
        wheel = np.where(_stretches(random, count, chance), random.integers(-1, 2, count), wheel)
    if braking:
        brake = np.where(_stretches(random, count, 0.5), random.random(count) < 0.35, brake)
    return Plans(wheel, brake)


def _smeared(random: np.random.Generator) -> tuple[Reals, Reals]:
    """The wheel, and 1 during the first stretch. Lengths vary, so that searches differ."""
    turns, lengths = _THREE_TURNS.T[0::2], _THREE_TURNS.T[1::2]
    ends = np.ceil(lengths * random.uniform(0.5, 1.5, lengths.shape)).cumsum(axis=0)
    within = [end > _STEP_NUMBERS for end in ends]
    return np.select(within, list(turns)).astype(float), within[0].astype(float)


def _stretches(random: np.random.Generator, count: int, chance: float) -> Flags:
    """For that share of the plans, a run of steps; more often short than long."""
    starts = random.integers(-2, STEPS - 2, count)
    lengths = np.ceil(12 * random.random(count) ** 2) * (random.random(count) < chance)
    within: Flags = (starts <= _STEP_NUMBERS) & (starts + lengths > _STEP_NUMBERS)
    return within
