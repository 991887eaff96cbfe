"""Instant turns in a row: write, wait, read and charge, with no look at the bot.

Wheels for Linux have `c_streak.c` in its place, which must do exactly the same.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from engines.contract import InvalidReply
from referee.system.pipes import READABLE, new_poller

#: An exchange first waits this long without a look at the bot.
QUICK_WAIT_MS = 3
#: A reply this quick is charged its wall time, and no figures are read.
INSTANT_MS = 0.5
#: Less than any limit on a reply's size.
_READ_BYTES = 4096


class Streak:
    """Enters a seat's plain, instant replies in its lists, and hands any other turn back."""

    def __init__(self, replies: list[bytes], micros: list[int], time_scale: float) -> None:
        #: When its latest turn began.
        self.began = 0.0
        #: Both are of all the turns that it has entered.
        self.used_ms = self.limit_share = 0.0
        self._replies, self._micros, self._time_scale = replies, micros, time_scale
        self._turns_left, self._until = 0, 0.0

    def open(
        self,
        ends: tuple[int, int, int],
        size_of: Callable[[bytes], int | None] | None,
        until: float,
        turns: int,
        /,
    ) -> None:
        """`ends` are for requests, replies and stderr. Without `size_of`, replies are lines."""
        self._input_fd, self._reply_fd, stderr_fd = ends
        self._poller = new_poller()
        self._poller.register(self._reply_fd, READABLE)
        self._poller.register(stderr_fd, READABLE)
        self._size_of, self._until, self._turns_left = size_of, until, turns

    def close(self) -> None:
        self._turns_left = 0

    def ask(self, data: bytes, lines: int, limit_ms: float, /) -> bytes | tuple[int, bytes] | None:
        """Gives the reply, or None if the streak was over and nothing was sent.

        Or the streak ends in mid-turn, and gives how many bytes it sent and what it read.
        """
        if not self._turns_left or (now := perf_counter()) >= self._until:
            return None
        self.began, sent, chunk = now, 0, b""
        with suppress(OSError):  # The turn goes on elsewhere, and meets it again.
            sent = os.write(self._input_fd, data)
            ready = self._poller.poll(QUICK_WAIT_MS) if sent == len(data) else []
            if len(ready) == 1 and ready[0][0] == self._reply_fd:
                chunk = os.read(self._reply_fd, _READ_BYTES)
        ms = (perf_counter() - now) * 1000
        share = ms / (limit_ms * self._time_scale)
        if not chunk or ms > INSTANT_MS or share > 1 or not self._is_one_reply(chunk, lines):
            self.close()
            return sent, chunk
        reply = chunk if self._size_of else chunk[:-1]
        self._replies.append(reply)
        self._micros.append(int(ms * 1000))
        self.used_ms += ms
        self.limit_share = max(self.limit_share, share)
        self._turns_left -= 1
        return reply

    def _is_one_reply(self, chunk: bytes, lines: int) -> bool:
        if self._size_of is None:
            return chunk.endswith(b"\n") and chunk.count(b"\n") == lines and b"\r" not in chunk
        try:
            return self._size_of(chunk) == len(chunk)
        except InvalidReply:
            return False
