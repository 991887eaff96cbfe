"""Score rates and win rates: their intervals, verdicts and sequential stopping.

The interval applies the added successes and failures of Agresti and Coull (The American
Statistician 52, 1998) to block means. The stop is Wald's sequential probability ratio test (1945)
in its normal approximation, read as an interval. Both rest on simulation and not on proof:
see benchmarks/statistics.py.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Verdict = Literal["better", "worse", "undecided"]

Z95 = 1.959963984540054
# Wald's bound on the log-likelihood ratio, for an error of 2.5% on each side.
WALD_BOUND = math.log(40)
# Blocks counted as won, and as many as lost, so that an interval stays open when all agree.
PADDING = 1.5
ELO_CAP = 2000.0
# A lead that needs more blocks than this counts as level: it may be only a rounding error.
_FARTHEST_FORECAST = 10**9


class Interval(NamedTuple):
    low: float
    high: float


class Stop(NamedTuple):
    """Why a sequential test ended. `level` says that the bots are level within the margin."""

    verdict: Verdict
    level: bool


def verdict_of(interval: Interval | None, level: float) -> Verdict:
    """Where the interval lies, seen from the value that equal bots would have."""
    if interval is not None and interval.low > level:
        return "better"
    if interval is not None and interval.high < level:
        return "worse"
    return "undecided"


def elo(score_rate: float) -> float:
    """The Elo difference that gives this score rate, at most ELO_CAP either way."""
    if not 0 < score_rate < 1:
        return math.copysign(ELO_CAP, score_rate - 0.5)
    return max(-ELO_CAP, min(ELO_CAP, 400 * math.log10(score_rate / (1 - score_rate))))


def more_blocks_until(is_decided: Callable[[int], bool], played: int) -> int | None:
    """How many blocks after `played` bring a total that `is_decided`; None if none ever does."""
    enough = 1
    while not is_decided(played + enough):
        enough *= 2
        if enough > _FARTHEST_FORECAST:
            return None
    return bisect_left(range(played, played + enough), True, key=is_decided)


@dataclass(slots=True)
class RateSample:
    """A running sample of block values between 0 and 1."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, x: float, times: int = 1) -> None:
        self.count += times
        self.total += times * x
        self.squares += times * x * x

    def merge(self, other: "RateSample") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.5

    def mirrored(self) -> "RateSample":
        """The same blocks as the other side saw them."""
        squares = self.count - 2 * self.total + self.squares
        return RateSample(self.count, self.count - self.total, squares)

    def interval(self, z: float = Z95) -> Interval:
        """The interval for one look, after a number of blocks that was fixed beforehand."""
        size, centre, variance = self._padded_moments()
        return _clipped(centre, z * math.sqrt(variance / size))

    def sequential_interval(self, margin: float) -> Interval:
        """A wider interval that holds however often one looks.

        `margin` is the smallest distance from 0.5 that is worth finding.
        """
        return _clipped(*self._sequential_bounds(margin))

    def sequential_stop(self, margin: float) -> Stop | None:
        """Whether to stop now. Ask after each block, in block order."""
        centre, half_width = self._sequential_bounds(margin)
        lead = abs(centre - 0.5)
        if lead > half_width:
            return Stop("better" if centre > 0.5 else "worse", level=False)
        if lead + half_width < margin:
            return Stop("undecided", level=True)
        return None

    def blocks_to_decide(self) -> int | None:
        """About how many more blocks like these would clear 0.5; None if the rate is level."""
        if self.count == 0:
            return None

        def is_decided(blocks: int) -> bool:
            growth = blocks / self.count
            grown = RateSample(blocks, self.total * growth, self.squares * growth)
            return verdict_of(grown.interval(), 0.5) != "undecided"

        return more_blocks_until(is_decided, self.count)

    def _padded_moments(self) -> tuple[float, float, float]:
        size = self.count + 2 * PADDING
        centre = (self.total + PADDING) / size
        return size, centre, max(0.0, (self.squares + PADDING) / size - centre * centre)

    def _sequential_bounds(self, margin: float) -> tuple[float, float]:
        size, centre, variance = self._padded_moments()
        return centre, margin / 2 + variance * WALD_BOUND / (size * margin)


def _clipped(centre: float, half_width: float) -> Interval:
    return Interval(max(0.0, centre - half_width), min(1.0, centre + half_width))
