from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.java_random import Sha1Random
from engines.olymbits.mini_games import WIND_BOUNDS, Archery, Diving, Hurdles, Skating, aim, run

TRACK = "...#...#....#................."
SEEDS = st.integers(-(2**63), 2**63 - 1)


class Scripted(Sha1Random):
    """Gives the bits that it is told to, then zeros."""

    def __init__(self, *draws):
        self.draws = list(draws)

    def bits(self, count):
        return self.draws.pop(0) if self.draws else 0


def step(game, keys):
    """A dash is a seat out of play."""
    game.step({seat: key for seat, key in enumerate(keys) if key != "-"}, Sha1Random(1))


@pytest.mark.parametrize(
    ("position", "key", "after"),
    [
        (0, "L", (1, 0)),
        (0, "D", (2, 0)),
        (0, "R", (3, 2)),
        (2, "R", (3, 2)),
        (2, "U", (4, 0)),
        (1, "U", (3, 2)),
        (3, "R", (6, 0)),
        (28, "R", (29, 0)),
        (28, "U", (29, 0)),
    ],
)
def test_running(position, key, after):
    assert run(TRACK, position, key) == after


def test_a_hurdle_costs_two_turns():
    race = Hurdles()
    race.track = TRACK
    seen = []
    for _ in range(4):
        step(race, "RLL")
        seen.append((race.positions[0], race.stuns[0]))
    assert seen == [(3, 2), (3, 1), (3, 0), (6, 0)]


@given(SEEDS)
def test_a_track_has_a_clear_start_and_finish_and_room_between_hurdles(seed):
    race = Hurdles()
    race.start(Sha1Random(seed))
    first, *between, last = map(len, race.track.split("#"))
    assert len(race.track) == 30
    assert 3 <= first <= 7 and set(between) <= {3, 4} and last >= 1


def test_a_draw_that_would_be_biased_is_made_again():
    race = Hurdles()
    race.start(Scripted(2**31 - 1, 4))
    assert race.track.index("#") == 7


@pytest.mark.parametrize(
    ("key", "after"), [("L", (-20, 18)), ("R", (-13, 18)), ("U", (-18, 13)), ("D", (-18, 20))]
)
def test_a_cursor_stays_on_the_target(key, after):
    assert aim((-18, 18), 5, key) == after


def test_the_wind_bounds_follow_from_the_weights():
    weights = [0, 2, 2, 2, 0.5, 0.5, 0.25, 0.25, 0.25, 0.2]
    expected = [total / sum(weights) for total in accumulate(weights)]
    assert pytest.approx(expected, abs=1e-15) == WIND_BOUNDS


@pytest.mark.parametrize(("beyond", "wind"), [(0, "2"), (1, "3")])
def test_a_draw_exactly_on_a_bound_gives_the_lower_wind(beyond, wind):
    archery = Archery()
    archery.start(Scripted(0, 0, 0, 0, 0, *divmod(int(WIND_BOUNDS[2] * 2**53) + beyond, 2**27)))
    assert archery.winds == wind + "0" * 11


@pytest.mark.parametrize(
    ("distances", "risks", "keys", "after"),
    [
        pytest.param([0, 3, 6], [0, 1, 1], "UUR", "1 4 9 0 0 3", id="risk stops at 0"),
        pytest.param([0, 10, 20], [0, 0, 0], "DDL", "2 12 22 2 2 3", id="one collision at most"),
        pytest.param([0, 3, 6], [3, 4, 4], "RDL", "3 5 8 -2 4 -2", id="a fall at 5"),
        pytest.param([0, 2, 2], [0, -2, -1], "DRR", "2 2 2 2 -1 2", id="a stun that runs out"),
        pytest.param([0, 2, 7], [0, 3, -2], "D--", "2 2 7 2 -2 -2", id="out of play"),
    ],
)
def test_skating(distances, risks, keys, after):
    skating = Skating()
    skating.distances, skating.risks = distances, risks
    step(skating, keys)
    assert skating.registers() == f"{after} 14"


def test_a_combo_grows_with_each_hit_and_ends_at_a_miss():
    diving = Diving()
    diving.letters = "UDLR"
    for keys in ("UUU", "DDU", "LU-", "RR-"):
        assert not diving.over
        step(diving, keys)
    assert diving.over
    assert diving.registers() == "10 4 1 4 1 0 0"
