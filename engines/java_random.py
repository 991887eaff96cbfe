"""The two Java generators from which the organisers' referees draw, bit for bit."""

from __future__ import annotations

from hashlib import sha1
from typing import Final, TypeVar

T = TypeVar("T")

_LCG_FACTOR: Final = 0x5DEECE66D
_LCG_MASK: Final = (1 << 48) - 1
_STATE_MASK: Final = (1 << 160) - 1
_SIGN_BITS: Final = int.from_bytes(b"\x80" * 20, "little")
#: With their top bits flipped, signed bytes add up like unsigned ones, but for this and a carry in.
_SIGNED_SUM_OFFSET: Final = (1 - 2 * _SIGN_BITS) & _STATE_MASK
_BLOCKS_AHEAD: Final = 16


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
        self._buffer = b""
        self._position = 0

    def take(self, count: int) -> bytes:
        """The next bytes of the stream."""
        if self._position + count > len(self._buffer):
            self._refill(count)
        self._position += count
        return self._buffer[self._position - count : self._position]

    def bits(self, count: int) -> int:
        size = (count + 7) >> 3
        if self._position + size > len(self._buffer):
            self._refill(size)
        # Compiled, this loop is far quicker than `int.from_bytes` on a slice.
        drawn, buffer, end = 0, self._buffer, self._position + size
        for at in range(self._position, end):
            drawn = drawn * 256 + buffer[at]
        self._position = end
        return drawn >> (8 * size - count)

    def _refill(self, count: int) -> None:
        """Make at least that many bytes ready."""
        blocks = [self._buffer[self._position :]]
        state_bytes = self._state
        state = int.from_bytes(state_bytes, "little")
        for _ in range(count // 20 + _BLOCKS_AHEAD):
            digest = sha1(state_bytes).digest()
            blocks.append(digest)
            block = int.from_bytes(digest, "little")
            # Java adds the bytes as signed values.
            moved = ((state ^ _SIGN_BITS) + (block ^ _SIGN_BITS) + _SIGNED_SUM_OFFSET) & _STATE_MASK
            state = (state & ~0xFF) | ((state + 1) & 0xFF) if moved == state else moved
            state_bytes = state.to_bytes(20, "little")
        self._state = state_bytes
        self._buffer = b"".join(blocks)
        self._position = 0


def _signed(value: int, width: int) -> int:
    half = 1 << (width - 1)
    return (value + half) % (2 * half) - half
