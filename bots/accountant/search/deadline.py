"""When to stop thinking."""

import math

from bots.environment import Stopwatch


class OutOfTime(Exception):
    """Raised from inside a simulation: in a crowded case, one alone can outlast a turn."""


class Deadline:
    def __init__(self, stopwatch: Stopwatch) -> None:
        self.stopwatch = stopwatch
        self.limit_ms = math.inf

    def check(self) -> None:
        if self.stopwatch.elapsed_ms() >= self.limit_ms:
            raise OutOfTime
