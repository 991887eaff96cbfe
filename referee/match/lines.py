"""The transport of the line games: stdin and stdout."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from engines.contract import InvalidReply
from referee.match.transport import READ_BYTES, Hangup, Transport
from referee.system.pipes import READABLE, bytes_in_pipe, pipe_from_child, pipe_to_child

LINE_CAP_BYTES = 10_000
_LINE_END = re.compile(rb"\r\n?|\n")


def split_reply(received: bytes, lines: int) -> tuple[bytes, bytes] | None:
    """The first lines, joined by LF, and what follows them; None if they are not all there."""
    *whole, rest = _LINE_END.split(received, maxsplit=lines)
    complete = len(whole) == lines
    if any(len(line) > LINE_CAP_BYTES for line in (whole if complete else (*whole, rest))):
        raise InvalidReply(f"a line may have at most {LINE_CAP_BYTES:,} bytes")
    return (b"\n".join(whole), rest) if complete else None


class LineTransport(Transport):
    def __init__(self) -> None:
        super().__init__()
        # We hold the bot's end of its input too: it shows on every system what is unread.
        self.input_fd, self._bots_input = pipe_to_child()
        self.reply_fd, self._bots_output = pipe_from_child()
        self.poller.register(self.reply_fd, READABLE)
        self._after_cr = False

    def bots_streams(self, stderr: int) -> Sequence[int]:
        return self._bots_input, self._bots_output, stderr

    def started(self) -> None:
        os.close(self._bots_output)

    @property
    def is_clear(self) -> bool:
        return not (self.unsent or self.received or self._after_cr)

    def unread_bytes(self) -> int:
        return bytes_in_pipe(self._bots_input) + len(self.unsent)

    def has_begun_reading(self) -> bool:
        return self.unread_bytes() != self.request_bytes

    def receive(self, lines: int) -> bytes | None:
        # Surplus lines are the next replies. Not reading on meanwhile bounds what is held.
        if self.received and (reply := self._take(lines)) is not None:
            return reply
        chunk = self._read()
        line, ending, rest = chunk.partition(b"\n")
        plain = ending and not (rest or self.received) and 13 not in line
        if plain and lines == 1 and len(line) <= LINE_CAP_BYTES:
            return line
        self.received += chunk
        return self._take(lines) if chunk else None

    def peek(self) -> None:
        """Bring whatever waits into `received`, where it stays for the next request."""
        self.received = self.received or self._read()

    def close(self) -> None:
        for fd in (self._bots_input, self.input_fd, self.reply_fd):
            os.close(fd)

    def _read(self) -> bytes:
        try:
            chunk = os.read(self.reply_fd, READ_BYTES)
        except BlockingIOError:
            return b""
        if not chunk:
            raise Hangup("closed its stdout")
        if self._after_cr:
            chunk, self._after_cr = chunk.removeprefix(b"\n"), False
        return chunk

    def _take(self, lines: int) -> bytes | None:
        # An LF that comes in the next read belongs to a CR that ends this one.
        ends_in_cr = self.received.endswith(b"\r")
        split = split_reply(self.received, lines)
        if split is None:
            return None
        reply, self.received = split
        self._after_cr = ends_in_cr and not self.received
        return reply
