import struct
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import InvalidReply, check_game
from engines.coderacing.car import Move
from engines.coderacing.game import GAME
from engines.coderacing.reading import named, read_world
from engines.coderacing.replies import moves_message, read_moves, version_message
from engines.coderacing.track import UNKNOWN
from tests.support.coderacing import IDLE, RING, move, place, reply_idly, started

flags = st.booleans()
moves = st.none() | st.builds(Move, st.floats(), flags, st.floats(), flags, flags, flags)
heads = st.sampled_from([b"", version_message(2), moves_message([IDLE, IDLE])[:5], b"\6\1", b"\2"])


def test_the_contract_is_kept():
    check_game(GAME, options={"ticks": 25}, seeds=1)


def test_every_seat_shakes_hands_before_tick_0():
    engine = GAME.start(1, seats=2, options={"ticks": 100}, setup=RING)
    assert engine.greeting("ab") == b"\2\2\0\0\0ab"
    assert (engine.time_bank_ms, engine.farewell) == (15 * 2 * 100 + 5000, b"\1")
    for seat in range(2):
        request = engine.request()
        assert (request.seat, request.turn, request.data) == (seat, 0, b"\3\2\0\0\0")
        engine.reply(version_message(2))
    assert (engine.request().seat, engine.request().data[:2]) == (0, b"\5\1")


@pytest.mark.parametrize(
    ("received", "problem"),
    [
        (b"\4", "type 7"),
        (struct.pack("<bi", 7, 2**31 - 1), "1 in all, not 2147483647"),
        (struct.pack("<bi", 7, -1), "1 in all, not -1"),
    ],
)
def test_a_hopeless_beginning_is_refused_at_once(received, problem):
    with pytest.raises(InvalidReply, match=problem):
        started().reply_size(received)


def test_an_unknown_version_is_refused():
    with pytest.raises(InvalidReply, match="version 1 or 2, not 3"):
        GAME.start(1, setup=RING).reply_size(version_message(3))


@given(st.lists(moves, min_size=2, max_size=2))
def test_only_a_whole_message_is_a_reply(wishes):
    engine, message = started(seats=2), moves_message(wishes)
    assert moves_message(read_moves(message, 2)) == message
    assert all(engine.reply_size(message[:size]) is None for size in range(len(message)))
    assert engine.reply_size(message + b"\7") == len(message)
    for wrong in (b"", message[:-1], message + b"\0"):
        with pytest.raises(InvalidReply):
            engine.reply(wrong)
    engine.reply(message)
    engine.reply(message)
    assert engine.request().turn == 1


@given(heads, st.binary(max_size=50))
def test_any_bytes_are_played_or_refused_and_can_be_described(head, rest):
    engine = started(seats=2)
    assert engine.describe(head + rest)
    try:
        engine.reply(head + rest)
    except InvalidReply:
        assert engine.request().seat == 0
    else:
        assert engine.request().seat == 1


@pytest.mark.parametrize("version", [1, 2])
def test_messages_are_described_in_words(version):
    engine = started(version=version)
    request = engine.request().data
    assert "x=1200 y=166 player=1 own" in engine.describe(request)
    assert engine.describe(request[:-1]).startswith("not a whole message")
    assert engine.describe(moves_message([move(0.5, -1.0, oil=True), None])) == (
        "power 0.5, wheel -1, oil; no move"
    )


def test_a_fault_makes_the_later_seats_miss_that_tick():
    engine = started()
    reply_idly(engine)
    engine.fault("timeout")
    asked = []
    for _ in range(3):
        asked.append((engine.request().turn, engine.request().seat))
        world = read_world(engine.request().data, 2)
        reply_idly(engine)
    assert asked == [(1, 0), (1, 2), (1, 3)]
    assert world.tiles is not None, "the first world that a seat gets holds the track"
    assert [named("players", player)["faulted"] for player in world.lists["players"]] == [
        0,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize(("version", "tiles_follow"), [(1, False), (2, True)])
def test_fog_hides_far_tiles_and_what_is_on_them(version, tiles_follow):
    engine = started(seats=2, version=version)
    assert read_world(engine.request().data, version).tiles[3] == [4, UNKNOWN, UNKNOWN]
    place(engine.race, engine.race.teams[1][0], 2800, 2000)
    reply_idly(engine)
    reply_idly(engine)
    world = read_world(engine.request().data, version)
    assert (len(world.lists["cars"]), world.tiles) == (3, None)
    place(engine.race, engine.race.teams[0][0], 2800, 400)
    reply_idly(engine)
    reply_idly(engine)
    world = read_world(engine.request().data, version)
    assert (len(world.lists["cars"]), world.tiles is not None) == (4, tiles_follow)


def test_a_clone_in_mid_race_plays_on_alike_and_apart():
    def play(engine, ticks):
        random, requests = Random(ticks), []
        while engine.request().turn < ticks:
            requests.append(engine.request().data)
            engine.reply(engine.random_reply(random))
        return requests

    engine = started(seats=2)
    play(engine, 230)
    reply_idly(engine)
    clone = engine.clone()
    assert play(engine, 330) == play(clone, 330)


def test_the_facts_tell_how_the_race_ended():
    engine = started(ticks=1)
    while engine.request():
        reply_idly(engine)
    assert engine.facts()["ending"] == "tick limit"
    assert engine.seat_facts(0) == {
        "finished": False,
        "first_to_finish": False,
        "laps": 0,
        "wrecks": 0,
    }
