from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from referee.stats.spsa import Spsa

units = st.floats(0, 1)


def test_a_step_goes_towards_the_winner_and_a_draw_moves_nothing():
    search = Spsa([0.5] * 6, blocks=100, seed=1)
    plus, minus = search.probe(0)
    assert [abs(high - low) for high, low in zip(plus, minus, strict=True)] == approx([0.4] * 6)
    search.update(1, 0.5)
    assert search.theta == [0.5] * 6
    search.update(0, 0)
    assert search.theta == approx([0.5 + (value - 0.5) / 10 for value in minus])


def test_directions_depend_on_the_seed_and_the_block():
    probes = {str(Spsa([0.5] * 30, 9, seed).probe(block)) for seed in (1, 2) for block in (1, 2)}
    assert len(probes) == 4


def test_the_result_is_the_mean_of_the_second_half():
    search = Spsa([0.5], blocks=4, seed=1)
    results = [search.result()[0]]
    for block in range(4):
        plus, minus = search.probe(block)
        search.update(block, float(plus > minus))
        results.append(search.result()[0])
    assert results == approx([0.5, 0.6, 0.7, 0.8, 0.85])


@given(st.lists(units, max_size=5), st.lists(units, max_size=20), st.integers())
def test_updates_alone_rebuild_a_search_that_stays_in_range(start, score_rates, seed):
    live, resumed = (Spsa(start, len(score_rates), seed) for _ in range(2))
    for block, score_rate in enumerate(score_rates):
        plus, minus = live.probe(block + 3)
        live.update(block, score_rate)
        resumed.update(block, score_rate)
        assert all(0 <= value <= 1 for value in plus + minus + live.result())
    assert (resumed.probe(99), resumed.result()) == (live.probe(99), live.result())
