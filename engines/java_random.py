"""The two Java generators from which the organisers' referees draw, bit for bit."""

from __future__ import annotations

from hashlib import sha1
from typing import Final, TypeVar

T = TypeVar("T")

_LCG_FACTOR: Final = 0x5DEECE66D
_LCG_MASK: Final = (1 << 48) - 1
_STATE_MASK: Final = (1 << 160) - 1
_SIGN_BITS: Final = int.from_bytes(b"\x80" * 20, "little")


class _Draws:
    """The draws of `java.util.Random`, on any source of bits."""

    def bits(self, count: int) -> int:
        raise NotImplementedError

    def below(self, bound: int) -> int:
        drawn = self.bits(31)
        if bound & (bound - 1) == 0:
            return (bound * drawn) >> 31
        while drawn - drawn % bound + bound > 0x80000000:
            drawn = self.bits(31)
        return drawn % bound

    def coin(self) -> bool:
        return self.bits(1) == 1

    def fraction(self) -> float:
        high = self.bits(26)
        return float((high << 27) + self.bits(27)) / 9007199254740992.0

    def long(self) -> int:
        high = _signed(self.bits(32), 32)
        return _signed((high << 32) + _signed(self.bits(32), 32), 64)

    def shuffle(self, items: list[T]) -> None:
        for count in range(len(items), 1, -1):
            other = self.below(count)
            items[count - 1], items[other] = items[other], items[count - 1]


class JavaRandom(_Draws):
    """`java.util.Random`."""

    def __init__(self, seed: int = 0) -> None:
        self._state = (seed ^ _LCG_FACTOR) & _LCG_MASK

    def bits(self, count: int) -> int:
        self._state = (self._state * _LCG_FACTOR + 11) & _LCG_MASK
        return self._state >> (48 - count)


class Sha1Random(_Draws):
    """`SecureRandom` with the `SHA1PRNG` algorithm."""

    def __init__(self, seed: int = 0) -> None:
        self._state = sha1(seed.to_bytes(8, "little", signed=True)).digest()
        self._unread = b""

    def take(self, count: int) -> bytes:
        """The next bytes of the stream."""
        unread = self._unread
        while len(unread) < count:
            unread += self._next_block()
        self._unread = unread[count:]
        return unread[:count]

    def bits(self, count: int) -> int:
        size = (count + 7) >> 3
        return int.from_bytes(self.take(size), "big") >> (8 * size - count)

    def _next_block(self) -> bytes:
        digest = sha1(self._state).digest()
        state = int.from_bytes(self._state, "little")
        block = int.from_bytes(digest, "little")
        # Java adds the bytes as signed values: each set top bit takes 256 off its place.
        moved = (
            state + block + 1 - 2 * ((state & _SIGN_BITS) + (block & _SIGN_BITS))
        ) & _STATE_MASK
        if moved == state:
            moved = (state & ~0xFF) | ((state + 1) & 0xFF)
        self._state = moved.to_bytes(20, "little")
        return digest


def _signed(value: int, width: int) -> int:
    half = 1 << (width - 1)
    return (value + half) % (2 * half) - half
