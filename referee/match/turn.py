"""A turn that was not over at once: serve the pipes, look at the figures, judge the time."""

from __future__ import annotations

from math import ceil
from time import perf_counter

import trio

from engines.contract import Fault, InvalidReply
from referee.match.clock import LEFTOVER_MS, TurnClock
from referee.match.running_bot import RunningBot
from referee.match.stalls import Stall, Witness
from referee.match.streak import INSTANT_MS, QUICK_WAIT_MS
from referee.match.transport import Hangup
from referee.model.plan import Limits
from referee.model.usage import Usage
from referee.system.memory import is_over_limit

#: A turn that takes more than this is one in which the bot thinks.
THINKING_MS = 2.0
_LOOK_EVERY_MS = 9.0
#: While it has not read, sleeps or has a new child: what we have seen, nothing can hide later.
_LOOK_CLOSELY_MS = 2.0
#: Often enough for the `Witness`.
_WAKE_EVERY_MS = 3
_MEMORY_CHECK_EVERY_MS = 30.0
#: So long a gap between two readings of the clock means that the machine was asleep.
_SUSPENSION_MS = 250.0
_EXIT_PATIENCE_S = 0.2
_CHECKPOINT_EVERY_S = 0.03
_next_checkpoint = 0.0


async def _let_trio_run() -> None:
    """Now and then, so that a match can be cancelled."""
    global _next_checkpoint
    if perf_counter() > _next_checkpoint:
        _next_checkpoint = perf_counter() + _CHECKPOINT_EVERY_S
        await trio.lowlevel.checkpoint()


class Faulted(Exception):
    def __init__(self, kind: Fault, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind
        self.cause = cause


class WatchedTurn:
    def __init__(self, bot: RunningBot, limits: Limits, limit_ms: float, is_first: bool) -> None:
        self.charged_ms = 0.0
        self.wall_ms = 0.0
        self.usage: Usage | None = None
        self._bot = bot
        self._limits = limits
        self._is_fair = limits.clock == "fair"
        self.clock = TurnClock(limit_ms, limits.startup_ms if is_first else 0.0)
        self._is_first = is_first
        self._has_read = not is_first
        self._may_be_tidying_up = not is_first and bot.transport.request_bytes > 0
        self._lateness_ms = 0.0
        self._witness = Witness(bot.began, is_first)
        self._next_look_ms = float(QUICK_WAIT_MS)
        self._next_memory_check_ms = _MEMORY_CHECK_EVERY_MS

    async def wait_reply(self, lines: int, reply: bytes | None = None) -> bytes:
        """The reply, which `charged_ms` may yet show to be late. Raises `Faulted`."""
        transport = self._bot.transport
        try:
            while True:
                # The clock comes first: if there is no reply yet, it is later than this reading.
                lateness_ms = self._read_clock()
                if reply is None:
                    reply = transport.receive(lines)
                if reply is None and self.wall_ms >= self._next_look_ms:
                    reply = self._look(lines)
                if reply is not None:
                    self._settle(lateness_ms + self._read_clock())
                    return reply
                await _let_trio_run()
                self._wait()
        except InvalidReply as error:
            raise Faulted("invalid", str(error)) from None
        except Hangup as hangup:
            raise Faulted("crash", await self._cause_of(hangup)) from None

    def check_memory(self) -> None:
        limit_mb = self._limits.memory_mb
        if is_over_limit(self._bot.process.pids, limit_mb):
            raise Faulted("crash", f"used more than the memory limit of {limit_mb} MB")

    def _read_clock(self) -> float:
        """Bring `wall_ms` up to date; gives how long we have waited for a core meanwhile."""
        bot, host = self._bot, self._bot.host
        step_ms = (perf_counter() - bot.began) * 1000 - self.wall_ms
        is_instant = self.wall_ms + step_ms <= INSTANT_MS
        if step_ms > _SUSPENSION_MS or bot.resumptions != host.resumptions:
            bot.began += step_ms / 1000
            bot.resumptions = host.resumptions
            step_ms = 0.0
        self.wall_ms += step_ms
        lateness_ms = 0.0
        if host.own_waits is not None and not is_instant:
            waited_ms, self._lateness_ms = self._lateness_ms + host.own_waits.since_last_ms(), 0.0
            lateness_ms = min(waited_ms, step_ms)
            self._watch_for_stall(waited_ms)
        if self._serve_pipes():
            self.clock.excuse(step_ms)
            return 0.0
        return lateness_ms

    def _serve_pipes(self) -> bool:
        """Gives whether a full pipe may have been holding the bot up."""
        transport, stderr = self._bot.transport, self._bot.stderr
        if transport.unsent:
            transport.flush()
        if not stderr.is_open:
            return False
        was_full = stderr.drain()
        if not stderr.is_open:
            transport.poller.unregister(stderr.fd)
        return was_full

    def _settle(self, lateness_ms: float) -> None:
        process = self._bot.process
        # Starting takes any bot more than an instant, and its figures cost as much again.
        plain_ms = process.plain_charge_ms() if self._is_first else None
        if plain_ms is not None and plain_ms <= THINKING_MS:
            self.usage, self.charged_ms = None, max(plain_ms - self.clock.free_ms, 0.0)
            return
        self.usage = None if self.wall_ms <= INSTANT_MS else process.usage(self.wall_ms)
        self.charged_ms = self.clock.charge(self.wall_ms, self._fair_usage(), lateness_ms)

    def _look(self, lines: int) -> bytes | None:
        """End the turn if it is lost; gives the reply if that has come meanwhile."""
        bot = self._bot
        bot.process.pause_others()
        self.usage = bot.process.usage(self.wall_ms)
        self._watch_for_stall()
        self._has_read = self._has_read or bot.transport.has_begun_reading()
        has_exited = bot.process.has_exited()
        # Read once more: figures taken after the reply was written prove nothing.
        if (reply := bot.transport.receive(lines)) is not None:
            return reply
        is_late = self.clock.is_late(self.wall_ms, self._fair_usage(), has_read=self._has_read)
        self.charged_ms = self.clock.charge_so_far_ms
        if has_exited:
            raise Hangup("exited")
        if self.wall_ms >= self._next_memory_check_ms:
            self._next_memory_check_ms = self.wall_ms + _MEMORY_CHECK_EVERY_MS
            self.check_memory()
        if is_late:
            raise Faulted("timeout", "no reply")
        bot.process.show_idle(self.clock.idle_seen_ms)
        family = bot.process.family
        is_asleep = self.usage is not None and self.usage.asleep
        is_close = not self._has_read or is_asleep or (family is not None and family.is_changing)
        self._next_look_ms = self.wall_ms + (_LOOK_CLOSELY_MS if is_close else _LOOK_EVERY_MS)
        return None

    def _fair_usage(self) -> Usage | None:
        return self.usage if self._is_fair else None

    def _wait(self) -> None:
        """Blocks: the worker has nothing else to do, and trio would take from the bot's core."""
        bot, transport, own_waits = self._bot, self._bot.transport, self._bot.host.own_waits
        wait_ms = ceil(max(self._next_look_ms - self.wall_ms, 0.0))
        if transport.unsent:
            transport.wait_writable(min(wait_ms, 1))
            return
        if own_waits is not None:
            waited_ms = own_waits.since_last_ms()
            # With no reply yet, our waits so far have delayed none.
            if any(fd == transport.reply_fd for fd, _ in transport.poller.poll(0)):
                self._lateness_ms += waited_ms
                return
        if own_waits is None or not self._is_fair:
            transport.poller.poll(wait_ms)
            return
        if self._may_be_tidying_up:
            cpu_ms = bot.process.cpu_so_far_ms()
            is_unread = not transport.has_begun_reading()
            if is_unread:
                self.clock.note_unread(cpu_ms)
            self._may_be_tidying_up = is_unread and cpu_ms < LEFTOVER_MS
        wait_ms = min(wait_ms, 1 if self._may_be_tidying_up else _WAKE_EVERY_MS)
        began = perf_counter()
        transport.poller.poll(wait_ms)
        took_ms, waited_ms = (perf_counter() - began) * 1000, own_waits.since_last_ms()
        self._lateness_ms += waited_ms
        self._witness.note_sleep(wait_ms, took_ms - waited_ms - wait_ms)

    def _watch_for_stall(self, waited_ms: float = 0.0) -> None:
        if self._is_fair:
            process = self._bot.process
            stall = self._witness.end_stretch(process.cpu_so_far_ms(), self.usage, waited_ms)
            if stall.excused_ms and not process.is_on_our_core():
                stall = Stall(doubted_ms=stall.excused_ms + stall.doubted_ms)
            self.clock.note_stall(stall)

    async def _cause_of(self, hangup: Hangup) -> str:
        # Its descriptors close a moment before its exit status can be had.
        process = self._bot.process
        with trio.move_on_after(_EXIT_PATIENCE_S):
            while not process.has_exited():
                await trio.sleep(0.001)
        return process.describe_exit() if process.has_exited() else str(hangup)
