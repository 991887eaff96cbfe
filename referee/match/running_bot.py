"""A bot's process with its pipes, from its first request to the end of the match."""

from __future__ import annotations

from collections.abc import Mapping
from time import perf_counter

from engines.contract import InvalidReply
from referee.match.stderr import StderrLog, StderrPipe
from referee.match.streak import INSTANT_MS, QUICK_WAIT_MS, Streak
from referee.match.transport import Hangup, Transport
from referee.model.program import Launch
from referee.system.bot_process import BotProcess
from referee.system.host import Host
from referee.system.pipes import READABLE, new_poller

#: If its last turn began this recently, the short baseline can be wrong by no more than that.
_BRISK_ROUND_S = 0.001
#: The instant turns that begin within this time share one baseline, at the same risk.
_STREAK_S = 0.0005
#: All the turns of a streak together are charged no more than this.
STREAK_CHARGE_MS = 1000 * _STREAK_S + INSTANT_MS
#: For a bot that has been told of the end to write its last words and exit.
_LEAVING_S = 0.1


class RunningBot:
    """Paused between its turns. Its owner must call `close`."""

    def __init__(
        self,
        host: Host,
        launch: Launch,
        environment: Mapping[str, str],
        transport: Transport,
        log: StderrLog,
        streak: Streak,
        first_request: bytes,
        clock_speed: float | None,
    ) -> None:
        self.host = host
        self.transport = transport
        self.stderr = StderrPipe(log)
        # After the reply's descriptor, so that stderr written before a reply is seen with it.
        transport.poller.register(self.stderr.fd, READABLE)
        transport.send(first_request)
        streams = transport.bots_streams(self.stderr.bots_end)
        if host.own_waits is not None:
            host.own_waits.since_last_ms()
        try:
            self.process = BotProcess(
                host, launch, environment, streams, transport.arguments, clock_speed
            )
        except BaseException:
            transport.close()
            self.stderr.close()
            raise
        finally:
            transport.started()
            self.stderr.started()
        #: When this turn began, and how often we had been suspended by then.
        self.began = perf_counter()
        self.resumptions = host.resumptions
        host.running = self.process
        self._streak = streak
        self._streak_end = 0.0

    def ask_nowait(self, request: bytes, lines: int) -> bytes | None:
        """Wake the bot with a request; gives the reply if a quick wait plainly brings one."""
        transport = self.transport
        wait_ms = self._begin_turn(request)
        if transport.received or transport.unsent:
            return None
        ready = transport.poller.poll(wait_ms)
        if len(ready) != 1 or ready[0][0] != transport.reply_fd:
            return None
        return self._receive(lines)

    def take_over(self, request: bytes, lines: int, sent: int, chunk: bytes) -> bytes | None:
        """The same, for the turn in which its streak has ended."""
        self.began, self.host.running = self._streak.began, self.process
        self.transport.take_over(request, sent, chunk)
        return self._receive(lines) if chunk else None

    def rest(self, streak_turns: int = 0) -> None:
        """In place of `pause`, after a quick reply. So many more may follow in a streak."""
        self.host.running, transport = None, self.transport
        if self.process.rest() and streak_turns and transport.is_clear and self.stderr.is_open:
            ends = transport.input_fd, transport.reply_fd, self.stderr.fd
            self._streak.open(ends, transport.size_of, self._streak_end, streak_turns)

    def pause(self) -> None:
        self.host.running = None
        self.process.pause()

    def close(self) -> None:
        self.host.running = None
        self._streak.close()
        if self.transport.say_farewell():
            self._let_it_leave()
        # Ended first, or it would see its pipes close and complain on stderr.
        self.process.end()
        self.transport.close()
        self.stderr.close()

    def _begin_turn(self, request: bytes) -> int:
        """Gives how long to wait for a quick reply."""
        host = self.host
        last_began = max(self.began, self._streak.began)
        # An instant first turn says little: many bots only begin to think in the second.
        is_brisk = self._streak_end > 0 and perf_counter() - last_began < _BRISK_ROUND_S
        if host.own_waits is not None:
            self.process.begin_turn(not is_brisk)
            if not is_brisk:
                host.own_waits.since_last_ms()
        self.resumptions = host.resumptions
        self.began, host.running = perf_counter(), self.process
        self._streak_end = self.began + _STREAK_S
        # Only now: a bot that was left awake begins at once.
        self.transport.send(request)
        self.process.wake()
        # A bot that thinks is soon looked at, to see what it does before it reads.
        return QUICK_WAIT_MS if is_brisk else 1

    def _receive(self, lines: int) -> bytes | None:
        try:
            return self.transport.receive(lines)
        except (Hangup, InvalidReply):
            return None  # The watched turn meets it again, and names the fault.

    def _let_it_leave(self) -> None:
        self.process.wake()
        poller, deadline = new_poller(), perf_counter() + _LEAVING_S
        poller.register(self.stderr.fd, READABLE)
        while self.stderr.is_open and (left_s := deadline - perf_counter()) > 0:
            poller.poll(1000 * left_s)
            self.stderr.drain()
