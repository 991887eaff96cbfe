from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import check_game
from engines.olymbits.game import GAME

SEEDS = st.integers(-(2**63), 2**63 - 1)
LEAGUES = st.integers(1, 3)


def play(engine, *replies):
    for reply in replies:
        if reply is None:
            engine.fault("timeout")
        else:
            engine.reply(reply)


def lines(engine):
    return engine.request().data.splitlines()


def near_the_finish(*positions):
    engine = GAME.start(1, options={"league": 1})
    engine.arcade.machines[0].track = "." * 30
    engine.arcade.machines[0].positions = list(positions)
    return engine


@pytest.mark.parametrize("league", [1, 2, 3])
def test_the_contract_is_kept(league):
    check_game(GAME, options={"league": league}, seeds=1)


@pytest.mark.parametrize("league", [0, 4, 19])
def test_other_leagues_are_refused(league):
    with pytest.raises(ValueError, match="1 to 3"):
        GAME.start(1, options={"league": league})


def test_the_first_input_of_seed_1():
    assert lines(GAME.start(1)) == [
        "0",
        "4",
        *["0 0 0 0 0 0 0 0 0 0 0 0 0"] * 3,
        "...#...#...#...#...#....#..... 0 0 0 0 0 0 0",
        "1618447547991 -6 9 -6 9 -6 9 0",
        "RDLU 0 0 0 0 0 0 15",
        "DRLDDRLDRDDLRL 0 0 0 0 0 0 0",
    ]


def test_seed_0_repeats_like_any_other():
    assert lines(GAME.start(0)) == lines(GAME.start(0)) != lines(GAME.start(1))


def test_the_first_turn_is_the_long_one():
    engine, asked = GAME.start(1), []
    for _ in range(4):
        request = engine.request()
        asked.append((request.turn, request.seat, request.limit_ms))
        engine.reply("UP")
    assert asked == [(1, 0, 1000), (1, 1, 1000), (1, 2, 1000), (2, 0, 50)]


@pytest.mark.parametrize(
    ("positions", "scores"),
    [
        ((28, 20, 10), ["3 1 0 0", "1 0 1 0", "0 0 0 1"]),
        ((28, 10, 28), ["3 1 0 0", "0 0 0 1", "3 1 0 0"]),
        ((10, 28, 10), ["1 0 1 0", "3 1 0 0", "1 0 1 0"]),
    ],
)
def test_tied_seats_share_the_better_medal(positions, scores):
    engine = near_the_finish(*positions)
    play(engine, "LEFT", "LEFT", "LEFT")
    assert lines(engine)[:3] == scores


def test_a_round_is_shown_as_over_for_one_turn_whose_keys_are_ignored():
    engine = near_the_finish(28, 20, 10)
    play(engine, "LEFT", "LEFT", "LEFT")
    assert lines(engine)[3] == "GAME_OVER 29 21 11 0 0 0 0"
    play(engine, "RIGHT", "RIGHT", "RIGHT")
    assert lines(engine)[3].endswith(". 0 0 0 0 0 0 0")


def test_a_faulted_seat_gets_bronze_and_outranks_nobody():
    engine = near_the_finish(27, 28, 10)
    play(engine, None, "LEFT", "LEFT")
    assert engine.request().seat == 1
    assert lines(engine)[:3] == ["0 0 0 1", "3 1 0 0", "1 0 1 0"]


def test_a_second_fault_ends_the_race_and_the_match():
    engine = near_the_finish(20, 20, 0)
    play(engine, None, None, "LEFT")
    assert engine.request() is None
    assert (engine.scores(), engine.ranks()) == ([-1, -1, 3], [1, 1, 0])
    assert engine.facts() == {"ending": "faults", "rounds": 1}
    assert engine.events() == [
        (1, "seat 0 is out of play"),
        (1, "seat 1 is out of play"),
        (1, "hurdles: seat 2 gold, seat 0 bronze, seat 1 bronze"),
    ]


def test_seat_facts_name_the_weakest_game():
    engine = GAME.start(1)
    engine.arcade.medals[1] = [[2, 0, 1], [1, 0, 0], [0, 2, 4], [0, 5, 0]]
    facts = engine.seat_facts(1)
    assert (facts["weakest_game"], facts["skating_bronze"]) == ("skating", 4)


@given(SEEDS, LEAGUES)
def test_a_score_is_the_product_of_the_medals_in_the_seat_facts(seed, league):
    engine, rng = GAME.start(seed, options={"league": league}), Random(seed)
    for _ in range(300):
        engine.reply(engine.random_reply(rng))
    assert engine.request() is None
    assert engine.facts()["ending"] == "last turn"
    for seat, score in enumerate(engine.scores()):
        facts = engine.seat_facts(seat)
        games = [name.removesuffix("_gold") for name in facts if name.endswith("_gold")]
        product, medals = 1, 0
        for game in games:
            product *= 3 * facts[f"{game}_gold"] + facts[f"{game}_silver"]
            medals += sum(facts[f"{game}_{medal}"] for medal in ("gold", "silver", "bronze"))
        assert (product, medals) == (score, len(engine.events()))
