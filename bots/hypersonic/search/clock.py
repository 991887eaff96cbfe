"""Ends a search from deep inside it."""

from bots.environment import Stopwatch


class OutOfTime(Exception):
    """The iteration under way is abandoned."""


class Deadline:
    def __init__(self, stopwatch: Stopwatch, limit_ms: float) -> None:
        self._elapsed_ms = stopwatch.elapsed_ms
        self._limit_ms = limit_ms

    def check(self) -> None:
        if self._elapsed_ms() > self._limit_ms:
            raise OutOfTime
