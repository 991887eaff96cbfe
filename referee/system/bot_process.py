"""A bot as the system runs it: on one core, by its own clock, and paused with all its children."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from signal import SIGCONT, SIGKILL, SIGSTOP

from referee.errors import ArenaError
from referee.model.program import Launch
from referee.model.usage import Usage
from referee.system.bot_clock import BotClock, clock_library
from referee.system.family import FAMILY_MARK, Family
from referee.system.host import Host
from referee.system.process import Process
from referee.system.procfs import GONE

#: An instant turn and the way back to its read take less CPU time than this.
_PONDERING_NS = 1_000_000
#: A plain bot that has had the core for all but so much of so short a turn has nothing to hide.
_UNEXPLAINED_MS, _SHORT_TURN_MS = 1.0, 12.0
_marks = map(str, count())
_spare_clocks: list[BotClock] = []
_started: dict[int, BotProcess] = {}


class BotProcess(Process):
    def __init__(
        self,
        host: Host,
        launch: Launch,
        environment: Mapping[str, str],
        streams: Sequence[int],
        arguments: Sequence[str],
        clock_speed: float | None,
    ) -> None:
        """With a `clock_speed` of None it reads the system's clock."""
        #: Both are None where the system does not offer them.
        self.clock: BotClock | None = None
        self.family: Family | None = None
        #: It has shown no second thread, no child and no pondering.
        self._is_plain = True
        #: Whether its last turn was quick, and whether it is still not paused since.
        self._has_rested = self._is_left_awake = False
        self._charged_cpu_ns = 0
        self._may_have_forked = False
        mark = next(_marks)
        own = {**launch.environment, FAMILY_MARK: mark}
        with ExitStack() as undo:
            if clock_speed is not None and (library := clock_library()):
                self.clock = _spare_clocks.pop() if _spare_clocks else BotClock(library)
                undo.callback(_spare_clocks.append, self.clock)
                own = self.clock.start(clock_speed, own)
            elif clock_speed not in (None, 1):
                raise ArenaError("--fast needs a C compiler to build its library, and none works")
            host.core.take()
            undo.callback(host.core.give_back)
            super().__init__(launch._replace(environment=own), environment, streams, arguments)
            undo.callback(super().end)
            _started[self.pid] = self
            undo.callback(_started.pop, self.pid)
            if host.own_waits is not None:
                self.family = Family(self.pid, mark)
                undo.callback(self.family.close)
                undo.callback(self.family.signal_descendants, SIGKILL)
            self._undo = undo.pop_all()

    @property
    def pids(self) -> list[int]:
        return [self.pid, *(self.family.descendants if self.family else ())]

    @property
    def _is_simple(self) -> bool:
        """Whether it is plain, and its own clock is in its one process."""
        return self._is_plain and self.clock is not None and self.clock.is_in_one_process

    def begin_turn(self, in_full: bool) -> None:
        """Take the baselines of a resting bot, leaving out the costly ones unless `in_full`."""
        self._may_have_forked = True
        if self.family is not None:
            leader = self.family.leader
            cpu_before_ns = max(leader.first_cpu_ns, self._charged_cpu_ns)
            # The costly ones serve only where its own clock cannot tell all.
            self.family.begin_turn(in_full and not self._is_simple)
            if self._has_rested:
                self._has_rested = False
                self._is_plain &= leader.first_cpu_ns - cpu_before_ns < _PONDERING_NS
        if self.clock is not None:
            self.clock.begin_turn()

    def usage(self, wall_ms: float) -> Usage | None:
        if self.family is None:
            return None
        cpu_ms = self.plain_charge_ms() if wall_ms < _SHORT_TURN_MS else None
        if cpu_ms is not None and wall_ms - cpu_ms < _UNEXPLAINED_MS:
            return Usage(cpu_ms, max(wall_ms - cpu_ms, 0.0), 0, asleep=False, own_idle_ms=0.0)
        told = (self.clock.idle_ms, self.clock.brief_cpu_ns) if self.clock else (None, 0)
        usage = self.family.usage(wall_ms, *told)
        self._is_plain &= usage.threads <= 1
        self._charged_cpu_ns = self.family.leader.first_cpu_ns + int(usage.cpu_ms * 1e6)
        return usage

    def plain_charge_ms(self) -> float | None:
        """The turn's CPU time, where that is known to be all. Far cheaper than `usage`."""
        clock, family = self.clock, self.family
        if self._is_simple and family and clock and not clock.idle_ms:
            with suppress(*GONE):
                self._charged_cpu_ns = family.leader.cpu_ns()
                return (self._charged_cpu_ns - family.leader.first_cpu_ns) / 1e6
        return None

    def cpu_so_far_ms(self) -> float:
        """In this turn. It is cheap, but misses the children that have ended."""
        with suppress(*GONE):
            members = self.family.members if self.family else ()
            return sum(process.cpu_ns() - process.first_cpu_ns for process in members) / 1e6
        return 0.0

    def is_on_our_core(self) -> bool:
        """False if it has taken others, where it can work while ours stands still."""
        with suppress(*GONE):
            return os.sched_getaffinity(self.pid) == os.sched_getaffinity(0)
        return True

    def show_idle(self, ms: float) -> None:
        """Move its clock on by the idle time that we have seen, and by what it cannot count."""
        if self.clock is not None and self.family is not None:
            for pid, child in self.family.descendants.items():
                cpu_ns = child.reading.cpu_ns
                self.clock.count_cpu(pid, child.first_cpu_ns + cpu_ns, cpu_ns - child.cpu_before_ns)
            self.clock.raise_idle(ms)

    def can_bypass_clock(self) -> bool:
        """Whether the process that worked most in this turn can tell the real time."""
        assert self.clock is not None and self.family is not None
        busiest = max(self.family.members, key=lambda process: process.reading.cpu_ns)
        return self.clock.can_be_bypassed_by(busiest.pid)

    def pause_others(self) -> None:
        """Those left awake, and any child that left in a turn too quick to look at."""
        for other in _started.values():
            if other is not self and other._may_have_forked and other.family is not None:
                other._may_have_forked = False
                if other._is_left_awake:
                    other.pause()
                other.family.find_descendants()
                other._is_plain &= not other.family.descendants
                other.family.signal_descendants(SIGSTOP)

    def rest(self) -> bool:
        """After a quick turn. A pause would double its cost, so a plain bot's is put off
        until another's turn takes time. Gives whether it was put off."""
        if self._is_simple:
            self._has_rested = self._is_left_awake = self._may_have_forked = True
        else:
            self.pause()
        return self._is_left_awake

    def pause(self) -> None:
        self._is_left_awake = False
        self._signal(SIGSTOP)
        if self.family is not None and self.family.descendants:
            self.family.signal_descendants(SIGSTOP)

    def wake(self) -> None:
        if self._is_left_awake:
            self._is_left_awake = False
            return
        if self.family is not None and self.family.descendants:
            self.family.signal_descendants(SIGCONT)
        self._signal(SIGCONT)

    def resume(self) -> None:
        if self.clock is not None:
            self.clock.note_suspension()
        self.wake()

    def end(self) -> None:
        if self.family is not None and self.family.descendants:
            # A shell that outlived its child would add "Killed" to the bot's last words.
            self._signal(SIGKILL)
        self._undo.close()
