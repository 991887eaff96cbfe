import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.accountant import rules
from engines.accountant.game import GAME

spots = st.tuples(st.integers(0, 15_999), st.integers(0, 8_999))


def play(wolff, data_points, enemies, *replies):
    lines = [wolff, len(data_points), *(f"{n} {row}" for n, row in enumerate(data_points))]
    lines += [len(enemies), *(f"{n} {row}" for n, row in enumerate(enemies))]
    engine = GAME.start(0, setup="\n".join(map(str, lines)))
    for reply in replies:
        engine.reply(reply)
    return engine


def outcome(engine):
    return engine.facts()["ending"], engine.scores()[0]


@pytest.mark.parametrize(
    ("origin", "target", "speed", "landing"),
    [
        ((0, 0), (500, 500), 500, (353, 353)),
        ((1000, 1000), (0, 0), 500, (646, 646)),
        ((0, 0), (531, 0), 500, (500, 0)),
        ((1500, 1000), (1000, 990), 500, (1000, 990)),
        ((1500, 1000), (1000, 1010), 500, (1000, 1009)),
        ((300, 4000), (-5000, 9000), 1000, (-427, 4686)),
        ((0, 0), (300, 400), 500, (300, 400)),
    ],
)
def test_worked_steps(origin, target, speed, landing):
    assert rules.step(origin, target, speed) == landing


@given(spots, spots)
def test_an_enemy_stays_in_the_zone_and_gains_its_speed(origin, target):
    landing = rules.step(origin, target, 500)
    assert rules.clamp(landing) == landing
    expected = max(0, math.dist(origin, target) - 500)
    assert math.dist(landing, target) == pytest.approx(expected, abs=math.sqrt(2))


def test_the_damage_table_is_the_formula_on_both_sides_of_every_limit():
    edges = [limit + side for limit in rules.DAMAGE_LIMITS for side in (0, 1)]
    for squared in (2000**2 + 1, *edges, 15_999**2 + 8_999**2):
        assert rules.damage(squared) == round(125_000 / math.sqrt(squared) ** 1.2)


def test_the_score_counts_data_kills_and_unspent_life():
    assert rules.score(data_points=2, kills=2, total_life=20, shots=3) == 200 + 20 + 66
    assert rules.score(data_points=2, kills=2, total_life=20, shots=7) == 220


@pytest.mark.parametrize(("x", "expected"), [(2500, ("killed", 0)), (2499, ("cleared", 131))])
def test_the_rim_kills_before_the_shot(x, expected):
    assert outcome(play(f"{x} 0", ["0 0"], ["5000 0 10"], "SHOOT 0")) == expected


def test_only_the_positions_after_the_steps_count():
    assert play("5000 0", ["0 0"], ["4000 0 10"], "MOVE 6000 0").request().turn == 2


def test_an_enemy_shot_dead_on_a_data_point_leaves_it():
    assert outcome(play("3000 0", ["0 0"], ["0 400 5"], "SHOOT 0")) == ("cleared", 116)


def test_a_second_arrival_takes_the_point_and_the_kill_still_counts():
    engine = play("3000 0", ["0 0"], ["0 400 5", "0 300 5"], "SHOOT 0")
    assert outcome(engine) == ("data lost", 10)
    assert engine.events() == [(1, "Wolff kills enemy 0"), (1, "enemy 1 takes data point 0")]


def test_an_enemy_rounded_onto_coinciding_points_takes_them_all():
    engine = play("9000 0", ["1000 990", "1000 990", "0 8000"], ["1500 1000 5"], "MOVE 9000 0")
    assert engine.match.board.data_points == {2: (0, 8000)}


def test_a_tie_goes_to_the_lowest_id():
    engine = play("0 8000", ["9000 0", "1000 0"], ["5000 0 5"], "MOVE 0 8000")
    assert engine.match.board.enemies[0].spot == (5500, 0)


@pytest.mark.parametrize(
    ("wolff", "target", "landing"),
    [
        ("300 4000", "-5000 9000", (0, 4686)),
        ("15900 8900", "2147483647 2147483647", (15_999, 8_999)),
    ],
)
def test_wolff_is_clamped_after_his_step(wolff, target, landing):
    assert play(wolff, ["8000 0"], ["8000 4000 5"], f"MOVE {target}").match.board.wolff == landing


@pytest.mark.parametrize("kind", ["timeout", "crash", "invalid"])
def test_a_fault_forfeits_what_was_earned(kind):
    engine = play("0 0", ["9000 0"], ["4000 0 1", "5000 0 1"], "SHOOT 0")
    engine.fault(kind)
    assert engine.request() is None
    assert outcome(engine) == ("fault", 0)
    assert engine.seat_facts(0) == {
        "passed": False,
        "kills": 1,
        "shots": 1,
        "data_points_lost": 0,
        "bonus": 0,
    }


def test_the_first_turn_is_the_long_one():
    engine = GAME.start(0)
    assert engine.request().limit_ms == 1000
    engine.reply("SHOOT 0")
    assert engine.request().limit_ms == 100


@given(st.integers(-(2**63), 2**63 - 1))
def test_any_turns_input_is_a_setup_that_plays_on_alike(seed):
    rng = Random(seed)
    engine = GAME.start(seed)
    while request := engine.request():
        restarted = GAME.start(0, setup=request.data)
        reply = engine.random_reply(rng)
        engine.reply(reply)
        restarted.reply(reply)
        assert restarted.match.board == engine.match.board
        assert restarted.match.ending == engine.match.ending
