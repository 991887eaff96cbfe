"""The transport of the binary games: a TCP port on loopback for each seat."""

from __future__ import annotations

import os
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress

from engines.contract import InvalidReply, SocketEngine
from referee.match.transport import READ_BYTES, Hangup, Transport
from referee.system.pipes import READABLE, replace_descriptor

_ADDRESS = "127.0.0.1"
REPLY_CAP_BYTES = 1024 * 1024


class SocketTransport(Transport):
    def __init__(self, engine: SocketEngine) -> None:
        super().__init__()
        self._engine = engine
        self.size_of = engine.reply_size
        self._socket = socket.create_server((_ADDRESS, 0), backlog=1)
        self._socket.setblocking(False)
        self._connected = False
        token = secrets.token_hex(8)
        self._greeting = engine.greeting(token)
        self._first_request = b""
        self._last_size = self._low_water = 1
        self._nothing = os.open(os.devnull, os.O_RDONLY)
        self.arguments = (_ADDRESS, str(self._socket.getsockname()[1]), token)
        self.reply_fd = self.input_fd = self._socket.fileno()
        self.poller.register(self.reply_fd, READABLE)

    def bots_streams(self, stderr: int) -> Sequence[int]:
        return self._nothing, stderr, stderr

    def started(self) -> None:
        os.close(self._nothing)

    def has_begun_reading(self) -> bool:
        return self._connected

    def send(self, data: bytes) -> None:
        if self._connected and not self._greeting:
            super().send(data)
        else:
            self._first_request = data

    def receive(self, lines: int) -> bytes | None:
        if not self._connected and not self._accept():
            return None
        if self.received and (reply := self._take()) is not None:
            return reply
        try:
            chunk = self._socket.recv(READ_BYTES)
        except BlockingIOError:
            return None
        except ConnectionError:
            chunk = b""
        if not chunk:
            raise Hangup("closed its connection")
        self.received += chunk
        reply = self._take()
        self._expect_more_like(reply)
        return reply

    def say_farewell(self) -> bool:
        with suppress(OSError):
            return self._connected and self._socket.send(self._engine.farewell) > 0
        return False

    def close(self) -> None:
        self._socket.close()

    def _accept(self) -> bool:
        try:
            connection, _ = self._socket.accept()
        except (BlockingIOError, ConnectionError):
            return False
        # The port closes with its one connection, but keeps its descriptor and so its place
        # in the poll: before stderr.
        with connection:
            replace_descriptor(self.reply_fd, connection.fileno())
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connected = True
        if not self._greeting:
            self.send(self._first_request)
        return True

    def _expect_more_like(self, reply: bytes | None) -> None:
        """The starter kits send a reply field by field, and each field would wake us.

        A shorter reply than the last ones is found when our timer next wakes us.
        """
        size = len(reply) if reply else 1
        low_water = size if size == self._last_size else 1
        if reply:
            self._last_size = size
        if low_water != self._low_water:
            self._low_water = low_water
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, low_water)

    def _take(self) -> bytes | None:
        if self._greeting and not self._take_greeting():
            return None
        size = self._engine.reply_size(self.received) if self.received else None
        if size is None:
            if len(self.received) > REPLY_CAP_BYTES:
                raise InvalidReply(f"a reply may have at most {REPLY_CAP_BYTES:,} bytes")
            return None
        reply, self.received = self.received[:size], self.received[size:]
        return reply

    def _take_greeting(self) -> bool:
        size = len(self._greeting)
        if not self._greeting.startswith(self.received[:size]):
            raise InvalidReply("it must open with the token from its command line")
        if len(self.received) < size:
            return False
        self.received, self._greeting = self.received[size:], b""
        self.send(self._first_request)
        return True
