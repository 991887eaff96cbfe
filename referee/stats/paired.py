"""Means, and differences between bots that played the same start positions.

The intervals are Student's t (1908), and the stop is Wald's test (1945) on the standardised
difference. Where they depart from the textbook, benchmarks/statistics.py measures the effect.
"""

import math

from referee.stats.rates import (
    WALD_BOUND,
    Interval,
    RateSample,
    Stop,
    more_blocks_until,
    verdict_of,
)

# Fewer differences than this say too little about their spread.
FEWEST_DIFFERENCES = 5


class MeanSample:
    """A running sample of any quantity, such as a lone bot's score."""

    def __init__(self) -> None:
        self.count = 0
        self.total = 0.0
        # The root of the summed squared deviations: squaring a bot's huge metric would overflow.
        self.scatter = 0.0

    def add(self, x: float) -> None:
        # Welford's update (1962) keeps its precision when the mean dwarfs the spread.
        deviation = (x - self.mean) * math.sqrt(self.count / (self.count + 1))
        self.scatter = math.hypot(self.scatter, deviation)
        self.count += 1
        self.total += x

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.0

    def interval(self) -> Interval | None:
        """The plain t interval of the mean, from the second value on."""
        if self.count < 2:
            return None
        return _t_interval(self.mean, self.scatter / math.sqrt(self.count - 1), self.count)


class DifferenceSample:
    """Differences in score between bots in a solo game, one for each block."""

    def __init__(self) -> None:
        self._differences = MeanSample()
        self._largest = 0.0

    def add(self, d: float) -> None:
        self._differences.add(d)
        self._largest = max(self._largest, abs(d))

    @property
    def count(self) -> int:
        return self._differences.count

    @property
    def mean(self) -> float:
        return self._differences.mean

    def interval(self) -> Interval | None:
        """The interval for one look, after a number of blocks that was fixed beforehand."""
        return self._interval_at(self.count)

    def sequential_interval(self, margin: float) -> Interval | None:
        """A wider interval that holds however often one looks.

        The smallest difference worth finding is twice `margin`, in standard deviations: the same
        effect as `margin` on a rate whose blocks are won or lost.
        """
        if self.count < 2:
            return None
        half_width = self._deviation_at(self.count) * self._threshold(margin)
        return Interval(self.mean - half_width, self.mean + half_width)

    def sequential_stop(self, margin: float) -> Stop | None:
        """Whether to stop now. Ask after each block, in block order."""
        if self.count < 2:
            return None
        deviation = self._deviation_at(self.count)
        effect = abs(self.mean) / deviation if deviation else 0.0
        threshold = self._threshold(margin)
        if effect > threshold:
            return Stop("better" if self.mean > 0 else "worse", level=False)
        if effect + threshold < 2 * margin:
            return Stop("undecided", level=True)
        return None

    def blocks_to_decide(self) -> int | None:
        """About how many more blocks like these would clear 0; None if the bots are level."""
        if self.mean == 0:
            return None
        return more_blocks_until(
            lambda blocks: verdict_of(self._interval_at(blocks), 0.0) != "undecided", self.count
        )

    def _interval_at(self, blocks: int) -> Interval | None:
        if blocks < FEWEST_DIFFERENCES:
            return None
        return _t_interval(self.mean, self._deviation_at(blocks), blocks)

    def _deviation_at(self, blocks: int) -> float:
        """The standard deviation, had the sample grown to `blocks` with differences like these."""
        scatter = self._differences.scatter * math.sqrt(blocks / self.count)
        # Counting the largest difference again guards against heavy tails.
        return math.hypot(scatter, self._largest) / math.sqrt(blocks - 1)

    def _threshold(self, margin: float) -> float:
        return margin + WALD_BOUND / (2 * margin * self.count)


class RateDifferenceSample:
    """Differences between two candidates' score rates against one pool, one for each block.

    A difference lies between -1 and 1, so it is rescaled and treated as a rate. A t interval would
    shrink to a point for as long as two near-identical candidates had not yet differed.
    """

    def __init__(self) -> None:
        self._rates = RateSample()

    def add(self, d: float) -> None:
        self._rates.add((d + 1) / 2)

    @property
    def count(self) -> int:
        return self._rates.count

    @property
    def mean(self) -> float:
        return 2 * self._rates.mean - 1

    def interval(self) -> Interval:
        return _as_difference(self._rates.interval())

    def sequential_interval(self, margin: float) -> Interval:
        """`margin` is the smallest difference in score rate that is worth finding."""
        return _as_difference(self._rates.sequential_interval(margin / 2))

    def sequential_stop(self, margin: float) -> Stop | None:
        return self._rates.sequential_stop(margin / 2)

    def blocks_to_decide(self) -> int | None:
        return self._rates.blocks_to_decide()


def _as_difference(rates: Interval) -> Interval:
    return Interval(2 * rates.low - 1, 2 * rates.high - 1)


def _t_interval(mean: float, deviation: float, count: int) -> Interval:
    # This import takes most of a second, and most runs never need it.
    from scipy.special import stdtrit

    half_width = float(stdtrit(count - 1, 0.975)) * deviation / math.sqrt(count)
    return Interval(mean - half_width, mean + half_width)
