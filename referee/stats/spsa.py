"""Tuning by simultaneous perturbation (Spall, IEEE Transactions on Automatic Control 37, 1992).

Two variants of a bot play each other, and the parameters move towards the winner. The steps are
constant, and averaging over the second half removes their noise.
"""

import math
import random
from collections.abc import Sequence

# Both are shares of a parameter's range. A step is also divided by the root of the blocks.
PROBE_DISTANCE = 0.2
STEP_SCALE = 0.2


class Spsa:
    """A search over parameters scaled to [0, 1], planned for a number of blocks.

    The same updates in the same order rebuild the same state, which is how a run resumes.
    """

    def __init__(self, start: Sequence[float], blocks: int, seed: int) -> None:
        self.theta = [_clipped(value) for value in start]
        self._seed = seed
        self._step = STEP_SCALE / math.sqrt(max(1, blocks))
        self._first_half = blocks // 2
        self._updates = 0
        self._second_half_totals = [0.0] * len(start)

    def probe(self, block: int) -> tuple[list[float], list[float]]:
        """The plus and minus variants that should play this block."""
        signs = self._signs(block)
        return self._moved(signs, PROBE_DISTANCE), self._moved(signs, -PROBE_DISTANCE)

    def update(self, block: int, score_rate_of_plus: float) -> None:
        """Learn from a block. Other updates may have come since its probe."""
        self.theta = self._moved(self._signs(block), self._step * (2 * score_rate_of_plus - 1))
        self._updates += 1
        if self._updates > self._first_half:
            for parameter, value in enumerate(self.theta):
                self._second_half_totals[parameter] += value

    def result(self) -> list[float]:
        """The mean position over the second half; before that, the present one."""
        averaged = self._updates - self._first_half
        if averaged <= 0:
            return list(self.theta)
        return [total / averaged for total in self._second_half_totals]

    def _signs(self, block: int) -> list[int]:
        # Python promises that `random()` gives the same numbers for a seed in every version.
        source = random.Random(f"spsa {self._seed} {block}")
        return [1 if source.random() < 0.5 else -1 for _ in self.theta]

    def _moved(self, signs: list[int], distance: float) -> list[float]:
        return [
            _clipped(value + distance * sign) for value, sign in zip(self.theta, signs, strict=True)
        ]


def _clipped(value: float) -> float:
    return max(0.0, min(1.0, float(value)))
