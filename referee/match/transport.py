"""What the match loop needs of a way to talk to a bot. Nothing here ever blocks."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from referee.system.pipes import WRITABLE, new_poller

READ_BYTES = 65536


class Hangup(Exception):
    """The bot has closed its side; the text says which."""


class Transport(ABC):
    #: The descriptor on which the reply will show; it may change as a bot connects.
    reply_fd: int
    input_fd: int
    #: What the bot's command line gains.
    arguments: Sequence[str] = ()
    #: Tells the size of the reply that some bytes begin with, where replies are not lines.
    size_of: Callable[[bytes], int | None] | None = None

    def __init__(self) -> None:
        self.poller = new_poller()
        self.unsent = bytearray()
        self.received = b""
        #: The size of the latest request.
        self.request_bytes = 0

    @abstractmethod
    def bots_streams(self, stderr: int) -> Sequence[int]:
        """The bot's stdin, stdout and stderr."""

    @abstractmethod
    def started(self) -> None:
        """The bot holds its streams now."""

    @abstractmethod
    def has_begun_reading(self) -> bool:
        """False only if the bot is known not to have turned to the latest request."""

    @abstractmethod
    def receive(self, lines: int) -> bytes | None:
        """The reply if it is whole, reading only if needed. Raises `Hangup` or `InvalidReply`."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def is_clear(self) -> bool:
        """Whether the next exchange owes nothing to the last ones."""
        return not (self.unsent or self.received)

    def take_over(self, request: bytes, sent: int, chunk: bytes) -> None:
        """An exchange that another has begun on our descriptors, while we were clear."""
        self.request_bytes, self.received = len(request), chunk
        self.unsent += request[sent:]

    def say_farewell(self) -> bool:
        """Tell the bot that its match is over, if the game does; gives whether it was told."""
        return False

    def send(self, data: bytes) -> None:
        """What does not fit now follows with `flush`: a bot need not read its input."""
        self.request_bytes = len(data)
        if not self.unsent:
            try:
                if not (data := data[os.write(self.input_fd, data) :]):
                    return
            except (BlockingIOError, ConnectionError):
                pass  # A closed connection shows when the reply is read.
        self.unsent += data

    def wait_writable(self, ms: int) -> None:
        poller = new_poller()
        poller.register(self.input_fd, WRITABLE)
        poller.poll(ms)

    def flush(self) -> bool:
        """Gives whether anything went."""
        try:
            sent = os.write(self.input_fd, self.unsent)
        except BlockingIOError:
            return False
        except ConnectionError:
            sent = len(self.unsent)
        del self.unsent[:sent]
        return True
