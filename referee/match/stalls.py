"""A virtual machine can stand still, and its kernel then credits the running bot with that time.

Our own timer is the witness: we share the bot's core, and wake every few milliseconds.
"""

from __future__ import annotations

from time import perf_counter
from typing import NamedTuple

from referee.match.streak import QUICK_WAIT_MS
from referee.model.usage import Usage

#: A timer may be this late for no reason.
_SLACK_MS = 0.7
#: A shorter stall is only doubted, so that a bot that is late by a little gets a second trial.
_LONG_STALL_MS = 10.0
#: No scheduler lets one thread run for longer while we wait for its core.
_LONGEST_SLICE_MS = 10.0


class Stretch(NamedTuple):
    """The part of a turn between two of our readings."""

    wall_ms: float
    #: What the bot was credited.
    cpu_ms: float
    #: How long we asked to sleep, and how much longer it took, our waits for the core aside.
    asked_ms: float
    overslept_ms: float


class Stall(NamedTuple):
    #: Credited to the bot, and surely no work of its own.
    excused_ms: float = 0.0
    #: What more of its charge may be none.
    doubted_ms: float = 0.0


class Witness:
    """Cuts a turn into stretches."""

    def __init__(self, began: float, is_first: bool) -> None:
        self._since, self._cpu_ms = began, 0.0
        #: None stands for the quick wait, with which every turn but the first begins.
        self._sleep: tuple[float, float] | None = (0.0, 0.0) if is_first else None

    def note_sleep(self, asked_ms: float, overslept_ms: float) -> None:
        self._sleep = asked_ms, overslept_ms

    def end_stretch(self, cpu_ms: float, usage: Usage | None, waited_ms: float = 0.0) -> Stall:
        """With the bot's CPU time so far, its latest figures, and our waits in the stretch."""
        wall_ms = 1000 * ((now := perf_counter()) - self._since)
        sleep = self._sleep or (QUICK_WAIT_MS, wall_ms - waited_ms - QUICK_WAIT_MS)
        # The reading drops when a child ends, and jumps when one is found.
        cpu_ms = max(cpu_ms, self._cpu_ms)
        stretch = Stretch(wall_ms, min(cpu_ms - self._cpu_ms, wall_ms), *sleep)
        self._since, self._cpu_ms, self._sleep = now, cpu_ms, (0.0, 0.0)
        return stall_in(
            stretch,
            is_one_thread=usage is not None and usage.threads == 1,
            counts_as_idle=usage is not None and usage.own_idle_ms is None,
        )


def stall_in(stretch: Stretch, *, is_one_thread: bool, counts_as_idle: bool) -> Stall:
    """`counts_as_idle` if the bot has no clock of its own to tell a stall from a sleep."""
    wall_ms, cpu_ms, asked_ms, overslept_ms = stretch
    sure_ms = possible_ms = 0.0
    if overslept_ms > _SLACK_MS:
        sure_ms = cpu_ms - (wall_ms - overslept_ms)
        possible_ms = asked_ms + overslept_ms
        # A long one may also pass for a sleep of a bot that we then find asleep.
        if not counts_as_idle and overslept_ms < _LONG_STALL_MS:
            possible_ms = min(possible_ms, cpu_ms) if cpu_ms - asked_ms > _SLACK_MS else 0.0
    # A stall that began after our timer had rung shows only as a wait that is far too long.
    if cpu_ms > asked_ms + _LONGEST_SLICE_MS + _LONG_STALL_MS:
        possible_ms = max(possible_ms, cpu_ms)
        if is_one_thread:
            sure_ms = max(sure_ms, cpu_ms - asked_ms - _LONGEST_SLICE_MS)
    excused_ms = sure_ms if sure_ms > _LONG_STALL_MS else 0.0
    return Stall(excused_ms, possible_ms - excused_ms)
