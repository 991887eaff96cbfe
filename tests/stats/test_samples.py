import json
import math
import statistics
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from referee.stats.paired import DifferenceSample, MeanSample, RateDifferenceSample
from referee.stats.rates import ELO_CAP, Interval, RateSample, Stop, elo, verdict_of

# Each kind of sample, with the value that equal bots have and that of a clear win.
KINDS = [(RateSample, 0.5, 1), (DifferenceSample, 0, 30), (RateDifferenceSample, 0, 1)]
each_kind = pytest.mark.parametrize(("kind", "level", "win"), KINDS)
quarters = st.lists(st.sampled_from([-1, -0.5, 0, 0.5, 1, 1]), max_size=60)


def filled(kind, values):
    sample = kind()
    for value in values:
        sample.add(value)
    return sample


def test_a_verdict_needs_the_whole_interval_on_one_side():
    assert verdict_of(Interval(0.51, 0.9), 0.5) == "better"
    assert verdict_of(Interval(-3, -1), 0) == "worse"
    assert verdict_of(Interval(0.5, 0.9), 0.5) == "undecided"
    assert verdict_of(Interval(0, 0), 0) == "undecided"
    assert verdict_of(None, 0) == "undecided"


def test_elo_is_finite_and_symmetric():
    assert elo(0.5) == 0
    assert elo(10 / 11) == approx(400)
    assert elo(1 / 11) == approx(-400)
    assert [elo(rate) for rate in (0, 1e-300, 1 - 1e-12, 1)] == [-ELO_CAP] * 2 + [ELO_CAP] * 2


def test_a_rate_is_padded_with_won_and_lost_blocks():
    # One won block makes 2.5 wins in 4.
    low = 0.625 - 1.959964 * math.sqrt(0.625 * 0.375 / 4)
    assert filled(RateSample, [1]).interval() == approx((low, 1))
    assert RateSample().interval() == (0, 1)


@each_kind
@pytest.mark.parametrize("blocks", [0, 1, 2, 5, 1000])
@pytest.mark.parametrize("lead", [-1, 0, 1])
def test_uniform_results_give_strict_json(kind, level, win, blocks, lead):
    sample = filled(kind, [level + lead * (win - level)] * blocks)
    figures = [sample.mean, *(sample.interval() or ()), *(sample.sequential_interval(0.05) or ())]
    assert all(type(figure) is float for figure in figures)
    json.dumps([figures, sample.blocks_to_decide(), sample.sequential_stop(0.05)], allow_nan=False)


@each_kind
def test_five_straight_wins_are_the_first_verdict(kind, level, win):
    assert verdict_of(filled(kind, [win] * 4).interval(), level) == "undecided"
    assert verdict_of(filled(kind, [win] * 5).interval(), level) == "better"
    assert [filled(kind, [win] * blocks).blocks_to_decide() for blocks in (1, 4, 5)] == [4, 1, 0]


@each_kind
def test_level_blocks_stop_as_level(kind, level, win):
    sample = filled(kind, [level] * 1000)
    assert sample.sequential_stop(0.05) == Stop("undecided", level=True)
    assert sample.blocks_to_decide() is None
    assert kind().blocks_to_decide() is None


def test_a_rounding_error_is_no_lead():
    assert filled(RateSample, [0.5 + 1e-13] * 10).blocks_to_decide() is None
    assert filled(DifferenceSample, [0.1, 0.2, -0.3] * 2).blocks_to_decide() is None


@each_kind
def test_the_forecast_comes_true_if_results_go_on_alike(kind, level, win):
    pattern = [win] * 4 + [2 * level - win] * 3
    more = filled(kind, pattern).blocks_to_decide()
    rounds = 1 + math.ceil(more / len(pattern))
    assert verdict_of(filled(kind, pattern * rounds).interval(), level) == "better"
    assert verdict_of(filled(kind, pattern * (rounds - 1)).interval(), level) == "undecided"


@each_kind
@given(leads=quarters, margin=st.sampled_from([0.05, 0.2, 0.4]))
def test_a_stop_agrees_with_its_interval_and_with_the_other_side(kind, level, win, leads, margin):
    sample = filled(kind, [level + lead * (win - level) for lead in leads])
    other = filled(kind, [level - lead * (win - level) for lead in leads])
    stop, other_stop = sample.sequential_stop(margin), other.sequential_stop(margin)
    verdict = stop.verdict if stop else "undecided"
    assert verdict == verdict_of(sample.sequential_interval(margin), level)
    opposite = {"better": "worse", "worse": "better", "undecided": "undecided"}[verdict]
    assert other_stop == (stop and Stop(opposite, stop.level))


@given(quarters)
def test_a_mirrored_sample_is_that_of_the_other_side(leads):
    rates = [(lead + 1) / 2 for lead in leads]
    assert filled(RateSample, rates).mirrored() == filled(RateSample, [1 - x for x in rates])


def test_the_margin_of_a_gauntlet_is_a_difference_in_score_rate():
    sample = RateDifferenceSample()
    while sample.sequential_stop(0.05) is None:
        sample.add(0)
    assert sample.sequential_interval(0.05) == approx((-0.05, 0.05), abs=0.001)


@given(st.lists(st.integers(-1000, 1000), min_size=10, max_size=10), st.sampled_from([0, 10**9]))
def test_a_mean_has_the_textbook_interval_even_far_from_zero(values, offset):
    sample = filled(MeanSample, [value + offset for value in values])
    half_width = 2.262157 * statistics.stdev(values) / math.sqrt(10)
    mean = statistics.mean(values) + offset
    assert sample.total == sum(values) + 10 * offset
    assert sample.interval() == approx((mean - half_width, mean + half_width), abs=1e-3)


def test_a_mean_needs_two_values_and_survives_huge_ones():
    assert filled(MeanSample, [3]).interval() is None
    assert filled(MeanSample, [1e200, -1e200]).interval().high == approx(12.7062e200, rel=1e-5)


def test_the_largest_difference_counts_twice():
    half_width = 2.776445 * math.sqrt((10 + 25) / 4 / 5)
    interval = filled(DifferenceSample, [1, 2, 3, 4, 5]).interval()
    assert interval == approx((3 - half_width, 3 + half_width), abs=1e-5)


def test_the_start_up_path_imports_neither_numpy_nor_scipy():
    program = """
import sys
import referee.schedule.pairing, referee.schedule.seating
import referee.stats.blocks, referee.stats.paired, referee.stats.rates, referee.stats.spsa
print(sorted({"numpy", "scipy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
