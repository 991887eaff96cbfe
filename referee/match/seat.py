"""One seat of a match: its bot, its limits, and all that it has replied."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Mapping
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any

from engines.contract import Engine, Fact, Fault, Request, SocketEngine
from referee.match.lines import LineTransport
from referee.match.running_bot import STREAK_CHARGE_MS, RunningBot
from referee.match.stderr import StderrLog
from referee.match.streak import INSTANT_MS, QUICK_WAIT_MS, Streak
from referee.match.thinking import Thinking
from referee.match.transport import Transport
from referee.match.turn import THINKING_MS, Faulted, WatchedTurn
from referee.model.codec import as_bytes
from referee.model.plan import Limits
from referee.model.program import Launch
from referee.model.record import FOLLOWS_FAST, FaultReport, SeatRecord
from referee.system.host import Host
from referee.system.memory import runtime_settings

if not TYPE_CHECKING:
    with suppress(ImportError):
        from referee.match.c_streak import Streak

#: A bot that has lost this share of its thinking time is no longer the player's bot.
_BADLY_STARVED = 0.2
_REQUESTS_PER_MEMORY_CHECK = 128
_RECEIVED_CHARACTERS = 200


def bot_seed(match_seed: int, seat: int) -> int:
    """Below 2³¹, so that every language's integer holds it."""
    return int.from_bytes(hashlib.sha1(f"{match_seed} {seat}".encode()).digest()[:4]) >> 1


def told_to_bot(limits: Limits, match_seed: int, seat: int) -> dict[str, str]:
    seed = bot_seed(match_seed, seat)
    return {"ARENA_BOT_SEED": str(seed), "ARENA_TIME_SCALE": f"{limits.time_scale:g}"}


def bot_environment(host: Host, limits: Limits, match_seed: int, seat: int) -> dict[str, str]:
    told = told_to_bot(limits, match_seed, seat)
    return {**runtime_settings(limits.memory_mb), **host.bot_environment, **told}


class Seat:
    """Ask with `ask_nowait`, then with `wait_reply` if that gave None. The owner must `close`."""

    def __init__(
        self,
        host: Host,
        engine: Engine[Any] | None,
        launch: Launch,
        environment: Mapping[str, str],
        limits: Limits,
    ) -> None:
        self.replies: list[bytes] = []
        self.micros: list[int] = []
        self.log = StderrLog()
        self.fault: FaultReport | None = None
        #: Whether its last entry in `replies` stands for no reply.
        self.silent = False
        self.bot: RunningBot | None = None
        #: How much of the start-up allowance it used.
        self.startup_ms = 0.0
        self._host = host
        self._engine = engine
        self._launch = launch
        self._environment = environment
        self._limits = limits
        bank_ms = (engine.time_bank_ms if engine else None) or math.inf
        self._bank_ms = bank_ms * limits.time_scale
        self._streak = Streak(self.replies, self.micros, limits.time_scale)
        #: Both leave out the turns that the streak has entered.
        self._charged_ms = self._limit_share = 0.0
        self._forgiven = 0
        self._early_reply: bytes | None = None
        self._thinking = Thinking(limits.fast, has_bank=bank_ms < math.inf)

    @property
    def last_unscaled_ms(self) -> float:
        """The charge for its latest reply, as the game's own limits count it."""
        return self.micros[-1] / 1000 / self._limits.time_scale

    @property
    def _used_ms(self) -> float:
        return self._charged_ms + self._streak.used_ms

    async def ask(self, request: Request[Any]) -> bytes | None:
        """Both steps in one, where a microsecond does not matter."""
        reply = self.ask_nowait(request, as_bytes(request.data))
        if reply is None:
            reply = await self.wait_reply(request)
        self.log.file_under(len(self.replies) - 1)
        return reply

    def ask_nowait(self, request: Request[Any], data: bytes) -> bytes | None:
        """Gives the reply if it came at once."""
        outcome = self._streak.ask(data, request.lines, request.limit_ms)
        if isinstance(outcome, bytes):
            return outcome
        if (bot := self.bot) is None:
            self.bot = self._start(data)
            return None
        if outcome is None:
            reply = bot.ask_nowait(data, request.lines)
        else:
            reply = bot.take_over(data, request.lines, *outcome)
        if reply is None:
            return None
        ms = (perf_counter() - bot.began) * 1000
        limit_ms = request.limit_ms * self._limits.time_scale
        if INSTANT_MS < ms < limit_ms:
            # On a busy machine, the reply may have been instant but for waits for a core.
            ms = bot.process.plain_charge_ms() or ms
        share, bank_left_ms = ms / limit_ms, self._bank_ms - self._used_ms - ms
        turns_to_check = -len(self.replies) % _REQUESTS_PER_MEMORY_CHECK
        if ms > INSTANT_MS or share > 1 or bank_left_ms < 0 or not turns_to_check:
            self._early_reply = reply
            return None
        bot.rest(turns_to_check - 1 if bank_left_ms > STREAK_CHARGE_MS else 0)
        self._charged_ms += ms
        if share > self._limit_share:
            self._limit_share = share
        self.replies.append(reply)
        self.micros.append(int(ms * 1000))
        return reply

    async def wait_reply(self, request: Request[Any]) -> bytes | None:
        """Gives the reply, or None after setting `fault`."""
        assert self.bot is not None
        is_first = not self.replies
        limit_ms = self._limit_of(request, is_first)
        leeway_ms = limit_ms if self._forgiven < self._limits.forgive else 0.0
        leeway_ms = max(leeway_ms, request.leeway_ms * self._limits.time_scale)
        allowed_ms = min(limit_ms + leeway_ms, self._bank_ms - self._used_ms)
        turn = WatchedTurn(self.bot, self._limits, allowed_ms, is_first)
        reply, self._early_reply = self._early_reply, None
        try:
            reply = await turn.wait_reply(request.lines, reply)
            if turn.charged_ms < QUICK_WAIT_MS:
                self.bot.rest()
            else:
                self.bot.pause()
            if turn.charged_ms > allowed_ms:
                if turn.charged_ms - turn.clock.doubt_ms <= allowed_ms:
                    self._host.stalled.append(self._launch.name)
                raise Faulted("timeout", "replied")
            is_check_due = not (is_first or len(self.replies) % _REQUESTS_PER_MEMORY_CHECK)
            if turn.charged_ms > THINKING_MS or is_check_due:
                turn.check_memory()
        except Faulted as faulted:
            cause = faulted.cause
            if faulted.kind == "timeout":
                cause += self._lateness_in_words(turn.charged_ms, limit_ms)
            received = self.bot.transport.received if reply is None else reply
            self._enter(b"", turn, limit_ms)
            self.silent = True
            self.put_out(faulted.kind, request.turn, cause, received)
            return None
        self._forgiven += turn.charged_ms > limit_ms
        self._thinking.add(turn, self.bot.process, limit_ms, is_first)
        self._enter(reply, turn, limit_ms)
        return reply

    def put_out(self, kind: Fault, turn: int, cause: str, received: bytes) -> None:
        self.close()
        if isinstance(self._engine, SocketEngine):
            shown = received[:_RECEIVED_CHARACTERS].hex(" ")
        else:
            shown = received[:_RECEIVED_CHARACTERS].decode(errors="backslashreplace")
        self.fault = FaultReport(kind, turn, cause, shown, self.log.end)

    def close(self) -> None:
        if (bot := self.bot) is not None:
            self.bot = None
            bot.close()
            self.log.file_under(max(len(self.replies) - 1, 0))

    def record(self, score: float, rank: int, facts: Mapping[str, Fact]) -> SeatRecord:
        starved, cores = self._thinking.shares(len(self.replies))
        if starved > _BADLY_STARVED and self._thinking.is_out_of_reach:
            self._host.starved.append(self._launch.name)
        if self._limits.fast != 1 and len(self.replies) > 1 + self.silent:
            facts = {**facts, FOLLOWS_FAST: self._thinking.follows_clock}
        return SeatRecord(
            score,
            rank,
            self.fault,
            self._forgiven,
            max(self._limit_share, self._streak.limit_share),
            None if math.isinf(self._bank_ms) else self._used_ms / self._bank_ms,
            starved,
            cores,
            {**self.log.metrics.of_seat, **facts},
        )

    def _start(self, first_request: bytes) -> RunningBot:
        return RunningBot(
            self._host,
            self._launch,
            self._environment,
            self._open_transport(),
            self.log,
            self._streak,
            first_request,
            self._limits.fast if self._limits.clock == "fair" else None,
        )

    def _open_transport(self) -> Transport:
        if isinstance(self._engine, SocketEngine):
            from referee.match.sockets import SocketTransport

            return SocketTransport(self._engine)
        return LineTransport()

    def _limit_of(self, request: Request[Any], is_first: bool) -> float:
        limit_ms = request.limit_ms
        if is_first and isinstance(self._engine, SocketEngine):
            limit_ms = max(limit_ms, self._engine.connect_limit_ms)
        return limit_ms * self._limits.time_scale

    def _enter(self, reply: bytes, turn: WatchedTurn, limit_ms: float) -> None:
        self.replies.append(reply)
        self.micros.append(min(int(turn.charged_ms * 1000), 2**32 - 1))
        self._charged_ms += turn.charged_ms
        self.startup_ms += turn.clock.free_ms if len(self.replies) == 1 else 0.0
        self._limit_share = max(self._limit_share, turn.charged_ms / limit_ms)

    def _lateness_in_words(self, charged_ms: float, limit_ms: float) -> str:
        if self._used_ms + charged_ms > self._bank_ms:
            return f" when its time bank of {self._bank_ms:.0f} ms had run out"
        return f" after {charged_ms:.1f} ms; the limit is {limit_ms:g} ms"
