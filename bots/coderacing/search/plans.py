"""The plans that a search tries: wheel, brake and gear at full throttle, a few ticks a step."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np

from bots.coderacing.search.arrays import Flags, Indices, Reals
from bots.coderacing.starter.client import Car, Move
from engines.coderacing.constants import POWER_RATE

STEP_TICKS = 4
RACING_STEPS = 36
#: Backing out pays off only after the engine has gone from ahead to astern and back.
MANOEUVRING_STEPS = 72
#: Below this speed a plan's brake is ignored, or a car could wait for ever with a fine plan.
LEAST_BRAKING_SPEED = 7.0

_TURNS = (-1, 0, 1)
#: Three stretches, each a turn of the wheel and its length in steps; then straight on.
_THREE_TURNS = np.array(list(product(_TURNS, (1, 4, 9, 15), _TURNS, (4, 10), _TURNS, (10,))))
_LONGEST_REVERSE = 40


class Plans(NamedTuple):
    """Each array is by step, then by plan. A plan can be in reverse only at its beginning."""

    wheel: Reals
    brake: Reals
    reverse: Reals

    @property
    def steps(self) -> int:
        return int(self.wheel.shape[0])

    @property
    def size(self) -> int:
        return int(self.wheel.shape[1])

    def pick(self, indices: Indices | list[int]) -> Plans:
        return Plans(*(part[:, indices] for part in self))

    def first_move(self, car: Car) -> Move:
        """Of the first plan. The brake is also on while the engine pulls against the gear."""
        wheel, brake, reverse = (float(part[0, 0]) for part in self)
        power = -1.0 if reverse else 1.0
        braking = brake > 0 and abs(complex(car.vx, car.vy)) > LEAST_BRAKING_SPEED
        mean_pull = power * car.power + POWER_RATE * (STEP_TICKS + 1) / 2
        return Move(power, braking or mean_pull < 0, wheel)

    def one_step_later(self, steps: int) -> Plans:
        """Cut to so many steps, or lengthened by repeating the last."""
        rest = np.minimum(np.arange(steps) + 1, self.steps - 1)
        return Plans(*(part[rest] for part in self))


def join(batches: list[Plans]) -> Plans:
    return Plans(*(np.concatenate(parts, axis=1) for parts in zip(*batches, strict=True)))


def straight_on(steps: int = RACING_STEPS) -> Plans:
    return Plans(*np.zeros((3, steps, 1)))


def turning(random: np.random.Generator, braking: bool, steps: int = RACING_STEPS) -> Plans:
    """Every sequence of three turns, with the brake on for the first or not at all."""
    beginnings = straight_on(steps).pick([0] * len(_THREE_TURNS))
    return _ending_in_turns(random, beginnings, np.zeros(beginnings.size, np.intp), braking)


def new_endings(random: np.random.Generator, plan: Plans, braking: bool) -> Plans:
    """Copies of one plan up to some step, each followed by another sequence of three turns."""
    beginnings = plan.pick([0] * len(_THREE_TURNS))
    kept_steps = random.integers(1, plan.steps - 4, beginnings.size)
    return _ending_in_turns(random, beginnings, kept_steps, braking)


def reversing(random: np.random.Generator) -> Plans:
    """A stretch in reverse with the wheel held, and then three turns."""
    shape = MANOEUVRING_STEPS, len(_THREE_TURNS)
    beginnings = Plans(
        np.broadcast_to(random.integers(-1, 2, shape[1]), shape), np.zeros(shape), np.ones(shape)
    )
    reverse_steps = random.integers(1, _LONGEST_REVERSE, beginnings.size)
    return _ending_in_turns(random, beginnings, reverse_steps, braking=False)


def variations(random: np.random.Generator, plan: Plans, count: int, braking: bool) -> Plans:
    """Copies of one plan, each with the wheel or the brake changed for a few stretches."""
    wheel, brake, reverse = plan.pick([0] * count)
    for chance in (0.8, 0.5):
        changed = _stretches(random, wheel.shape, chance)
        wheel = np.where(changed, random.integers(-1, 2, count), wheel)
    if braking:
        brake = np.where(_stretches(random, brake.shape, 0.5), random.random(count) < 0.35, brake)
    return Plans(wheel, brake, reverse)


def _ending_in_turns(
    random: np.random.Generator, beginnings: Plans, kept_steps: Indices, braking: bool
) -> Plans:
    """The turns' lengths vary, so that searches differ."""
    turns, lengths = _THREE_TURNS.T[0::2], _THREE_TURNS.T[1::2]
    ends = np.ceil(lengths * random.uniform(0.5, 1.5, lengths.shape)).cumsum(axis=0)
    since_beginning = np.arange(beginnings.steps)[:, None] - kept_steps
    kept = since_beginning < 0
    within = [since_beginning < end for end in ends]
    brakes = within[0] & (random.random(beginnings.size) < 0.4 * braking)
    return Plans(
        np.select([kept, *within], [beginnings.wheel, *turns]).astype(float),
        np.where(kept, beginnings.brake, brakes),
        beginnings.reverse * kept,
    )


def _stretches(random: np.random.Generator, shape: tuple[int, ...], chance: float) -> Flags:
    """For that share of the plans, a run of steps; more often short than long."""
    steps, count = shape
    starts = random.integers(-2, steps - 2, count)
    lengths = np.ceil(12 * random.random(count) ** 2) * (random.random(count) < chance)
    since_start = np.arange(steps)[:, None] - starts
    within: Flags = (since_start >= 0) & (since_start < lengths)
    return within
