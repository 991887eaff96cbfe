from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import InvalidReply, check_game
from engines.wondev_woman.game import GAME
from engines.wondev_woman.grid import STEPS, coordinates

RESIGN = "ACCEPT-DEFEAT"
EVERY_ACTION = [
    f"{keyword} {unit} {first} {second}"
    for keyword, unit, first, second in product(("MOVE&BUILD", "PUSH&BUILD"), "012", STEPS, STEPS)
]
FLAT = "00000 00000 00000 00000 00000"
PEAKS = "23200 00000 00000 00000 00232"


def start(rows, units, league=4):
    """Rows and units are separated by spaces, and a unit is written as `xy`."""
    lines = rows.split() + [" ".join(unit) for unit in units.split()]
    return GAME.start(0, options={"league": league}, setup="\n".join(lines))


def play(engine, *replies):
    for reply in replies:
        engine.reply(reply)
    return engine


def rows_of(engine):
    return " ".join(engine.board.text.split())


def places(engine, seat):
    return [coordinates(cell) for cell in engine.board.units[seat]]


@pytest.mark.parametrize("league", [1, 2, 3, 4])
def test_the_engine_contract(league):
    check_game(GAME, options={"league": league}, seeds=1)


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_exactly_the_listed_actions_are_accepted(seed, league):
    engine, rng = GAME.start(seed, options={"league": league}), Random(seed)
    replies = []
    while engine.request():
        replies.append(engine.random_reply(rng))
        engine.reply(replies[-1])
    engine = play(
        GAME.start(seed, options={"league": league}), *replies[: rng.randrange(len(replies))]
    )
    request = engine.request()
    listed = [line for line in request.data.splitlines() if "&" in line]
    assert listed == sorted(listed)
    for action in rng.sample(listed, min(len(listed), 5)):
        assert play(engine.clone(), action).seats[request.seat].out is None
    for action in sorted(set(EVERY_ACTION) - set(listed)) if listed else ():
        with pytest.raises(InvalidReply):
            engine.reply(action)
    assert engine.request() is request


def test_the_first_input_and_the_limits():
    engine = start("00... 40... ..... ..... ....0", "00 44", league=2)
    first = engine.request()
    assert first.data.splitlines() == [
        *("5", "1", "00...", "40...", ".....", ".....", "....0", "0 0", "4 4", "4"),
        *("MOVE&BUILD 0 E S", "MOVE&BUILD 0 E W", "MOVE&BUILD 0 SE N", "MOVE&BUILD 0 SE NW"),
    ]
    second = play(engine, "MOVE&BUILD 0 E W").request()
    third = play(engine, RESIGN).request()
    asked = [(request.seat, request.turn, request.limit_ms) for request in (first, second, third)]
    assert asked == [(0, 1, 1000), (1, 2, 1000), (0, 3, 50)]
    assert third.data.startswith("10...\n")


@pytest.mark.parametrize(("league", "shown"), [(3, ["4 4", "1 1"]), (4, ["-1 -1", "1 1"])])
def test_fog_hides_an_enemy_that_is_beside_no_unit(league, shown):
    assert start(FLAT, "00 04 44 11", league).request().data.splitlines()[9:11] == shown


def test_a_build_on_a_hidden_unit_is_lost_but_the_point_stands():
    engine = play(start(PEAKS, "00 04 20 44"), "MOVE&BUILD 0 E E")
    assert rows_of(engine) == PEAKS
    assert places(engine, 0)[0] == (1, 0)
    assert engine.scores() == [1, 0]
    assert engine.seat_facts(0)["blocked_actions"] == 1


def test_a_push_builds_where_the_enemy_stood_and_never_scores():
    engine = play(start("02300 00000 00000 00000 00000", "00 04 10 44"), "PUSH&BUILD 0 E E")
    assert rows_of(engine).startswith("03300")
    assert (places(engine, 0)[0], places(engine, 1)[0]) == ((0, 0), (2, 0))
    assert engine.scores() == [0, 0]
    assert engine.seat_facts(0)["pushes"] == 1


def test_a_push_into_a_hidden_unit_spends_the_turn():
    engine = play(start(FLAT, "00 04 10 20"), "PUSH&BUILD 0 E E")
    assert (rows_of(engine), places(engine, 1)) == (FLAT, [(1, 0), (2, 0)])
    assert engine.request().seat == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("MOVE&BUILD 2 S N", "there is no unit 2"),
        ("MOVE&BUILD 0 NW S", "cannot move to a hole"),
        ("MOVE&BUILD 0 N S", r"\(1, 0\), which is 2 higher than \(1, 1\)"),
        ("MOVE&BUILD 0 W N", "cannot build on a hole"),
        ("MOVE&BUILD 0 W S", r"cannot build on \(0, 2\), which has height 4"),
        ("MOVE&BUILD 0 E S", r"cannot move to \(2, 1\), where a unit stands"),
        ("PUSH&BUILD 0 S S", "no enemy stands S of unit 0"),
        ("PUSH&BUILD 0 E S", "can be pushed E, NE, SE, but not S"),
        ("PUSH&BUILD 0 E E", r"cannot push to \(3, 1\), which is 3 higher"),
        ("PUSH&BUILD 0 E SE", r"cannot push to \(3, 2\), where a unit stands"),
    ],
)
def test_a_refusal_says_why(reply, cause):
    with pytest.raises(InvalidReply, match=cause):
        start(".2000 00030 40000 00000 00000", "11 32 21 44").reply(reply)


def test_no_pushing_before_league_3():
    with pytest.raises(InvalidReply, match="not allowed before league 3"):
        start(FLAT, "00 10", league=2).reply("PUSH&BUILD 0 E E")


@pytest.mark.parametrize(
    ("answer", "scores", "ending"),
    [
        ("MOVE&BUILD 0 W N", [1, 1], "point scored"),
        ("MOVE&BUILD 0 N W", [1, 0], "point scored"),
        (RESIGN, [1, -1], "seat out"),
    ],
)
def test_in_league_1_seat_1_may_answer_a_point(answer, scores, ending):
    engine = play(start(PEAKS, "00 44", league=1), "MOVE&BUILD 0 E S", answer)
    assert engine.request() is None
    assert (engine.scores(), engine.facts()["ending"]) == (scores, ending)


def test_a_seat_that_crashes_while_ahead_wins_unless_it_is_caught():
    engine = play(start(PEAKS, "00 44", league=2), "MOVE&BUILD 0 E S", "MOVE&BUILD 0 N S")
    engine.fault("crash")
    assert play(engine.clone(), RESIGN).ranks() == [0, 1]
    assert engine.seat_facts(0)["end_state"] == "crash"


def test_a_seat_left_alone_plays_until_it_leads():
    engine = play(start(PEAKS, "00 44", league=2), "MOVE&BUILD 0 E S", "MOVE&BUILD 0 W W", RESIGN)
    assert engine.request().seat == 1
    play(engine, "MOVE&BUILD 0 W N")
    assert engine.request() is None
    assert engine.facts() == {"map": "setup", "ending": "survivor ahead", "rounds": 2}
    assert list(engine.events()) == [
        (1, "seat 0 scores the first point"),
        (3, "seat 0 goes out (resigned)"),
        (4, "seat 1 takes the lead, 2 to 1"),
    ]


def test_any_line_answers_an_empty_list():
    engine = play(start("02000 22000 00000 00000 00000", "00 44", league=2), "nonsense")
    assert engine.seat_facts(0)["end_state"] == "stuck"
    assert play(engine, RESIGN).facts()["ending"] == "both out"


@pytest.mark.parametrize(("resigned", "turns"), [(None, 400), (0, 201), (1, 201)])
def test_the_match_stops_after_round_200(resigned, turns):
    # Each seat pushes into a hidden unit for ever.
    engine = start(FLAT, "10 00 20 30")
    replies = ["PUSH&BUILD 0 E E", "PUSH&BUILD 0 W W"]
    while request := engine.request():
        last_turn = request.turn
        engine.reply(RESIGN if request.seat == resigned else replies[request.seat])
    assert last_turn == turns
    assert (engine.facts()["ending"], engine.ranks()) == ("round limit", [0, 0])
