"""Simulate bots of known strength, and check that the statistics keep their promises.

Run `python -m benchmarks.statistics`. It prints each figure beside its target, and exits 1 on a
miss. Every simulation is seeded; tests/stats/test_simulations.py runs smaller ones.
"""

import operator
import sys
import time
import timeit
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from referee.schedule.pairing import AdaptivePairing, RoundRobin
from referee.stats.cycles import find_cycles
from referee.stats.paired import DifferenceSample, RateDifferenceSample
from referee.stats.rates import Interval, RateSample, verdict_of
from referee.stats.ratings import LadderEvidence, Pool
from referee.stats.spsa import Spsa

Floats = NDArray[np.float64]

SEED = 1
MARGIN = 0.05
BLOCK_VALUES = (0.0, 0.5, 1.0)
COMPARISONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}


class Figure(NamedTuple):
    name: str
    value: float
    comparison: Literal[">=", "<=", "<"]
    target: float
    style: str = ".1%"

    @property
    def is_met(self) -> bool:
        return bool(COMPARISONS[self.comparison](self.value, self.target))

    def __str__(self) -> str:
        value, target = format(self.value, self.style), format(self.target, self.style)
        outcome = "ok" if self.is_met else "MISSED"
        return f"{self.name:<64}{value:>7} {self.comparison:>3} {target:<7}{outcome}"


def covers(interval: Interval | None, truth: float) -> bool:
    return interval is not None and interval.low <= truth <= interval.high


def win_chance(elo_gap: float) -> float:
    return 1 / (1 + 10 ** (-elo_gap / 400))


def block_chances(kind: str, rate: float) -> list[float]:
    """The chances that a block of two matches is lost, level or won."""
    level = {
        "independent": 2 * rate * (1 - rate),
        "same": 0.0,  # The start position decides both matches.
        "split": 0.9 * 2 * min(rate, 1 - rate),  # The seat decides most.
    }[kind]
    return [1 - rate - level / 2, level, rate - level / 2]


def play_pair(
    evidence: LadderEvidence,
    pair: tuple[int, int],
    chances: list[float],
    blocks: int,
    rng: Generator,
) -> None:
    for value, times in zip(BLOCK_VALUES, rng.multinomial(blocks, chances).tolist(), strict=True):
        evidence.add_pair(*pair, value, times)


def fixed_runs(runs: int = 4000) -> Iterator[Figure]:
    rng = default_rng(SEED)
    coverages, false_verdicts = [], []
    for kind, blocks, rate in product(
        ("independent", "same", "split"), (5, 20, 100), (0.5, 0.7, 0.95)
    ):
        intervals = []
        for counts in rng.multinomial(blocks, block_chances(kind, rate), runs).tolist():
            sample = RateSample()
            for value, times in zip(BLOCK_VALUES, counts, strict=True):
                sample.add(value, times)
            intervals.append(sample.interval())
        coverages.append(sum(covers(interval, rate) for interval in intervals) / runs)
        if rate == 0.5:
            verdicts = [verdict_of(interval, 0.5) for interval in intervals]
            false_verdicts.append(1 - verdicts.count("undecided") / runs)
    yield Figure("score rate: coverage, worst cell", min(coverages), ">=", 0.91)
    yield Figure("score rate: coverage, mean", float(np.mean(coverages)), ">=", 0.955)
    yield Figure(
        "score rate: equal bots get a verdict, worst cell", max(false_verdicts), "<=", 0.08
    )


class Stopped(NamedTuple):
    """Shares and a mean over many sequential tests."""

    better: float
    worse: float
    covered: float
    blocks: float


def stop_many(
    kind: type[RateSample | RateDifferenceSample],
    draw: Callable[[int], Floats],
    truth: float,
    runs: int,
) -> Stopped:
    def values() -> Iterator[float]:
        while True:
            yield from draw(10_000).tolist()

    stream = values()
    outcomes = []
    for _ in range(runs):
        sample = kind()
        while not (stop := sample.sequential_stop(MARGIN)):
            sample.add(next(stream))
        covered = covers(sample.sequential_interval(MARGIN), truth)
        outcomes.append((stop.verdict == "better", stop.verdict == "worse", covered, sample.count))
    return Stopped(*np.mean(outcomes, axis=0).tolist())


def sequential_runs(runs: int = 2000) -> Iterator[Figure]:
    rng = default_rng(SEED)

    def stop_at(rate: float) -> Stopped:
        return stop_many(RateSample, lambda size: rng.binomial(2, rate, size) / 2, rate, runs)

    equal, ahead = stop_at(0.5), stop_at(0.55)
    yield Figure("sprt, equal bots: called better", equal.better, "<", 0.04)
    yield Figure("sprt, equal bots: called worse", equal.worse, "<", 0.04)
    yield Figure("sprt, equal bots: mean matches", 2 * equal.blocks, "<", 1200, ".0f")
    yield Figure("sprt, rate 0.55: called better", ahead.better, ">=", 0.97)
    yield Figure("sprt, rate 0.55: mean matches", 2 * ahead.blocks, "<", 790, ".0f")
    yield Figure("sprt: coverage at the stop, worst", min(equal.covered, ahead.covered), ">=", 0.93)


def solo_differences(kind: str, shape: tuple[int, int], rng: Generator) -> Floats:
    """Differences between two bots with equal mean scores."""
    sizes = np.ones(shape) if kind == "normal" else rng.lognormal(size=shape)
    first, second = sizes * rng.normal(1, 0.1, (2, *shape))
    first_survives, second_survives = rng.random((2, *shape)) >= 0.05
    if kind == "both fail at times":
        first, second = first * first_survives, second * second_survives
    if kind == "one fails at times":
        first = first * first_survives / 0.95
    return np.asarray(first - second)


def coverage_of(
    kind: type[DifferenceSample | RateDifferenceSample], runs: Floats, truth: float
) -> float:
    covered = 0
    for differences in runs.tolist():
        sample = kind()
        for difference in differences:
            sample.add(difference)
        covered += covers(sample.interval(), truth)
    return covered / len(runs)


def solo_runs(runs: int = 4000) -> Iterator[Figure]:
    rng = default_rng(SEED)
    for kind in ("normal", "lognormal", "both fail at times", "one fails at times"):
        worst = min(
            coverage_of(DifferenceSample, solo_differences(kind, (runs, blocks), rng), 0)
            for blocks in (30, 100)
        )
        yield Figure(f"solo, {kind}: coverage, worst", worst, ">=", 0.94)


def gauntlet_differences(
    kind: str, opponents: int, gain: float, rng: Generator, size: int
) -> Floats:
    """Blocks in which two candidates, `gain` apart, play each opponent twice.

    Twins have the same luck, so they differ only by the gain. In `same` blocks one draw decides
    all of a candidate's matches.
    """
    rates = np.repeat((0.5, 0.3, 0.65)[:opponents], 2)
    new_luck, old_luck = rng.random((2, size, 1 if kind == "same" else len(rates)))
    if kind == "twins":
        new_luck = old_luck
    return np.asarray((new_luck < rates + gain).mean(axis=1) - (old_luck < rates).mean(axis=1))


def gauntlet_coverages(
    sample: type[DifferenceSample | RateDifferenceSample], runs: int
) -> list[float]:
    rng = default_rng(SEED)
    coverages = []
    for kind, opponents, gain, blocks in product(
        ("independent", "same", "twins"), (1, 3), (0, 0.02, 0.3), (5, 20, 100)
    ):
        differences = gauntlet_differences(kind, opponents, gain, rng, runs * blocks)
        coverages.append(coverage_of(sample, differences.reshape(runs, blocks), gain))
    return coverages


def gauntlets(runs: int = 2000) -> Iterator[Figure]:
    coverages = gauntlet_coverages(RateDifferenceSample, runs)
    yield Figure("gauntlet: coverage, worst cell", min(coverages), ">=", 0.91)
    yield Figure("gauntlet: coverage, mean", float(np.mean(coverages)), ">=", 0.955)


def sequential_gauntlets(runs: int = 2000) -> Iterator[Figure]:
    rng = default_rng(SEED)

    def stop_at(kind: str, gain: float) -> Stopped:
        draw = partial(gauntlet_differences, kind, 3, gain, rng)
        return stop_many(RateDifferenceSample, draw, gain, runs)

    equal = stop_at("independent", 0)
    ahead = [stop_at(kind, MARGIN) for kind in ("independent", "twins")]
    found = min(stopped.better for stopped in ahead)
    covered = min(stopped.covered for stopped in (equal, *ahead))
    yield Figure("gauntlet sprt, equal candidates: called better", equal.better, "<", 0.04)
    yield Figure("gauntlet sprt, equal candidates: called worse", equal.worse, "<", 0.04)
    yield Figure("gauntlet sprt, 0.05 apart: called better, worst", found, ">=", 0.97)
    yield Figure("gauntlet sprt: coverage at the stop, worst", covered, ">=", 0.93)


def round_robin(elos: list[float], kind: str, blocks: int, rng: Generator) -> LadderEvidence:
    evidence = LadderEvidence()
    for first, second in combinations(range(len(elos)), 2):
        chances = block_chances(kind, win_chance(elos[first] - elos[second]))
        play_pair(evidence, (first, second), chances, blocks, rng)
    return evidence


def rating_coverage(pool: Pool, elos: list[float]) -> float:
    mean = sum(elos) / len(elos)
    return sum(covers(pool.interval(bot), elos[bot] - mean) for bot in pool.bots) / len(elos)


def ladders(runs: int = 400) -> Iterator[Figure]:
    rng = default_rng(SEED)
    elos = [30.0 * bot for bot in range(8)]
    for kind in ("independent", "same"):
        pools = [round_robin(elos, kind, 6, rng).fit([])[0] for _ in range(runs)]
        coverage = sum(rating_coverage(pool, elos) for pool in pools) / runs
        yield Figure(f"ladder, {kind} blocks: coverage", coverage, ">=", 0.925)
        if kind == "independent":
            widths = [
                pool.interval(bot).high - pool.rating(bot) for pool in pools for bot in pool.bots
            ]
            yield Figure("ladder: median half-width, Elo", float(np.median(widths)), "<", 72, ".1f")


def widest_spreads(bot_count: int, seats: int) -> tuple[int, int]:
    """How far the counts of blocks ever lie apart in 300 blocks: between bots, between pairs."""
    bots = range(bot_count)
    pairing = RoundRobin(seats, SEED)
    by_bot = Counter(dict.fromkeys(bots, 0))
    by_pair = Counter(dict.fromkeys(combinations(bots, 2), 0))
    between_bots = between_pairs = 0
    for _ in range(300):
        group = sorted(pairing.choose(bots))
        by_bot.update(group)
        by_pair.update(combinations(group, 2))
        between_bots = max(between_bots, max(by_bot.values()) - min(by_bot.values()))
        between_pairs = max(between_pairs, max(by_pair.values()) - min(by_pair.values()))
    return between_bots, between_pairs


def schedules(most_bots: int = 30) -> Iterator[Figure]:
    spreads = {
        seats: [widest_spreads(bots, seats) for bots in range(4, most_bots + 1)]
        for seats in (2, 3, 4)
    }
    widest = max(max(spread) for by_size in spreads.values() for spread in by_size)
    between_pairs = max(pairs for _, pairs in spreads[2])
    yield Figure("round-robin: spread of blocks per bot or pair", widest, "<=", 4, ".0f")
    yield Figure("round-robin, two seats: spread per pair", between_pairs, "<=", 1, ".0f")


def adaptive_ladder(elos: list[float], passes: int, rng: Generator) -> Pool:
    bots = range(len(elos))
    seed = int(rng.integers(2**32))
    evidence = LadderEvidence()
    pairing = AdaptivePairing(RoundRobin(2, seed), seed, lambda: evidence.fit(bots))
    for home, away in rng.random((passes * len(list(combinations(bots, 2))), 2)).tolist():
        first, second = pairing.choose(bots)
        chance = win_chance(elos[first] - elos[second])
        evidence.add_pair(first, second, ((home < chance) + (away < chance)) / 2)
    return evidence.fit(bots)[0]


def misordered(pool: Pool, elos: list[float]) -> int:
    return sum(elos[upper] < elos[lower] for upper, lower in combinations(pool.bots, 2))


def adaptive_ladders(runs: int = 500) -> Iterator[Figure]:
    rng = default_rng(SEED)
    outcomes = []
    for elos in rng.normal(0, 400, (runs, 12)).tolist():
        pool = adaptive_ladder(elos, 14, rng)
        [plain] = round_robin(elos, "independent", 20, rng).fit([])
        outcomes.append(
            (misordered(pool, elos), misordered(plain, elos), rating_coverage(pool, elos))
        )
    errors, plain_errors, coverage = np.mean(outcomes, axis=0).tolist()
    yield Figure(
        "adaptive: pairs misordered, 14 passes against 20 plain", errors, "<", plain_errors, ".2f"
    )
    yield Figure("adaptive: coverage", coverage, ">=", 0.93)


def cycles(runs: int = 1000) -> Iterator[Figure]:
    rng = default_rng(SEED)
    bots = range(30)

    def cycles_found(edge: float) -> list[tuple[int, int, int]]:
        rates = {(0, 1): edge, (1, 2): edge, (0, 2): 1 - edge}
        evidence = LadderEvidence()
        for pair in combinations(bots, 2):
            play_pair(evidence, pair, block_chances("independent", rates.get(pair, 0.5)), 50, rng)
        return find_cycles(evidence, bots)

    false_alarms = sum(bool(cycles_found(0.5)) for _ in range(runs)) / runs
    found = sum((0, 1, 2) in cycles_found(0.7) for _ in range(runs)) / runs
    yield Figure("cycles: false alarms among 30 equal bots", false_alarms, "<", 0.06)
    yield Figure("cycles: one of 70% edges found", found, ">=", 0.85)


def tuning_gain(problem: int, parameters: int = 8, blocks: int = 2000) -> float:
    """The Elo gained on a rotated quadratic hill, whose top is 100 Elo above the start."""
    rng = default_rng([SEED, problem])
    start = [0.5] * parameters
    peak = 0.5 + rng.uniform(-0.3, 0.3, parameters)
    rotation, _ = np.linalg.qr(rng.normal(size=(parameters, parameters)))
    axes = rotation * np.sqrt(np.geomspace(1, 10, parameters))

    def depth(point: list[float]) -> float:
        return float(np.square((point - peak) @ axes).sum())

    elo_per_depth = 100 / depth(start)
    search = Spsa(start, blocks, problem)
    for block in range(blocks):
        plus, minus = search.probe(block)
        chance = win_chance((depth(minus) - depth(plus)) * elo_per_depth)
        search.update(block, rng.binomial(2, chance) / 2)
    return 100 - depth(search.result()) * elo_per_depth


def tuning(problems: int = 20) -> Iterator[Figure]:
    gain = sum(map(tuning_gain, range(problems))) / problems
    yield Figure("tuning: mean Elo gained, of 100", gain, ">=", 85, ".1f")


def large_ladder() -> Iterator[Figure]:
    rng = default_rng(SEED)
    evidence = round_robin(rng.normal(0, 200, 100).tolist(), "independent", 101, rng)
    for name, work in (("fit", evidence.fit), ("cycles", partial(find_cycles, evidence))):
        seconds = min(timeit.repeat(partial(work, range(100)), timer=time.process_time, number=1))
        yield Figure(f"100 bots, a million matches: {name}, CPU seconds", seconds, "<", 0.2, ".3f")


SIMULATIONS: list[Callable[[], Iterator[Figure]]] = [
    fixed_runs,
    sequential_runs,
    solo_runs,
    gauntlets,
    sequential_gauntlets,
    ladders,
    schedules,
    adaptive_ladders,
    cycles,
    tuning,
    large_ladder,
]


def main() -> int:
    missed = False
    for simulation in SIMULATIONS:
        for figure in simulation():
            print(figure, flush=True)
            missed |= not figure.is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
