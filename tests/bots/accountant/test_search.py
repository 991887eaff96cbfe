import math
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bots.accountant.search import planner as planner_module
from bots.accountant.search.damage import REACH, damage_at
from bots.accountant.search.deadline import Deadline
from bots.accountant.search.forecast import Forecast
from bots.accountant.search.planner import Planner
from bots.accountant.search.steering import safe_step
from bots.environment import load_parameters
from engines.accountant import rules
from engines.accountant.game import GAME

SWITCHES = ["shoot_nearest", "intercept_urgent", "walk_up", "tree_per_victim", "polish"]


class TickingStopwatch:
    """A millisecond passes at every look, so that a search is the same on any machine."""

    def __init__(self):
        self.ticks = 0

    def elapsed_ms(self):
        self.ticks += 1
        return self.ticks


def turn_of(engine):
    wolff, data_points, enemies = engine.match.board
    return (
        list(wolff),
        [[key, *spot] for key, spot in data_points.items()],
        [[key, *spot, life] for key, (spot, life) in enemies.items()],
    )


def play(engine, ticks=150, **changes):
    """A whole match, in which the planner must foresee every input and the score."""
    stopwatch = TickingStopwatch()
    parameters = load_parameters(planner_module.__file__) | changes
    planner = Planner(turn_of(engine), parameters, stopwatch, Random(1))
    while request := engine.request():
        stopwatch.ticks = 0
        engine.reply(planner.command(ticks * (10 if request.turn == 1 else 1)))
        if planner.expected is None:
            return engine.scores()[0]
        assert planner.expected == turn_of(engine)
    assert planner.simulator.ceiling(planner.state) == engine.scores()[0]
    return engine.scores()[0]


@pytest.mark.parametrize("seed", range(12))
def test_the_simulation_predicts_the_engine(seed):
    assert play(GAME.start(seed)) > 0


@pytest.mark.parametrize("off", [*([switch] for switch in SWITCHES), SWITCHES], ids=" ".join)
def test_it_plays_with_ideas_switched_off(off):
    assert play(GAME.start(2), **dict.fromkeys(off, 0.0)) > 0


def test_it_plays_with_no_time_to_think():
    assert play(GAME.start(0), ticks=0) > 0


def test_it_walks_up_to_kill_with_one_shot():
    assert play(GAME.start(0, setup="0 0\n1\n5 4000 8000\n1\n9 14000 2000 14")) == 143


def test_it_passes_the_nearest_enemy_for_the_urgent_one():
    setup = "6000 4000\n2\n0 15000 4000\n1 0 0\n2\n0 5000 7500 10\n1 12500 4000 10"
    engine = GAME.start(0, setup=setup)
    play(engine)
    assert engine.events()[0].text == "Wolff kills enemy 1"
    assert engine.seat_facts(0)["data_points_lost"] == 0


def test_a_hopeless_start_gets_a_legal_reply():
    engine = GAME.start(0, setup="0 0\n1\n0 0 0\n1\n0 600 600 10")
    assert (play(engine), engine.facts()["ending"]) == (0, "killed")


def test_damage_by_distance_agrees_with_the_engine():
    for squared in (limit + side for limit in rules.DAMAGE_LIMITS for side in (0, 1)):
        assert damage_at(math.sqrt(squared)) == rules.damage(squared)
    assert [damage_at(REACH[power]) for power in range(1, 15)] == list(range(1, 15))


# Data points this close together tie, coincide, and change places by rounding.
crowded = st.tuples(st.integers(4000, 4006), st.integers(4000, 4006))
anywhere = st.tuples(st.integers(0, 15_999), st.integers(0, 8_999))


@given(st.lists(crowded | anywhere, min_size=1, max_size=8), st.lists(anywhere, min_size=1))
@example([(1000, 990), (1000, 990), (0, 0)], [(1500, 1000), (0, 0)])
def test_the_forecast_follows_the_rules_as_enemies_die(points, enemies):
    forecast = Forecast(points, Deadline(TickingStopwatch()))
    frame, lives = forecast.first_frame(enemies), [1] * len(enemies)
    spots, rng = dict(enumerate(enemies)), Random(1)
    while points and spots:
        spots = {
            enemy: rules.step(spot, rules.nearest(spot, points), 500)
            for enemy, spot in spots.items()
        }
        assert all(frame.places[enemy] == complex(*spot) for enemy, spot in spots.items())
        if rng.random() < 0.1:
            victim = rng.choice(list(spots))
            lives[victim] = 0
            del spots[victim]
        points = [point for point in points if point not in spots.values()]
        frame = forecast.after(frame, lives)
        assert frame.points.bit_count() == len(points)


def test_a_safe_step_is_legal_and_safe():
    rng, found = Random(1), 0
    for _ in range(2000):
        wolff = rng.choice((0, 500, 8000, 15_999)), rng.choice((0, 4000, 8999))
        wanted, *threats = (
            complex(*wolff) + complex(rng.randint(-3000, 3000), rng.randint(-3000, 3000))
            for _ in range(rng.randint(2, 5))
        )
        place = safe_step(complex(*wolff), wanted, threats)
        if place is not None:
            found += 1
            spot = int(place.real), int(place.imag)
            assert complex(*rules.clamp(rules.step(wolff, spot, 1000))) == place
            assert all(abs(place - threat) > 2000 for threat in threats)
    assert found > 1000
