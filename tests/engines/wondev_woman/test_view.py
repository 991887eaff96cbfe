import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.picture import plain_rows
from engines.wondev_woman.game import GAME

SETUP = "23000\n00000\n00.40\n00000\n00001\n0 0\n0 4\n2 1\n4 4"


def text_of(engine, view=0, width=80, height=14):
    return "\n".join(plain_rows(engine.draw(width, height, view)))


@pytest.fixture
def engine():
    engine = GAME.start(0, setup=SETUP)
    engine.reply("MOVE&BUILD 0 E S")
    return engine


def test_the_whole_view_reads_without_colour(engine):
    text = text_of(engine)
    assert "0 ▒▒~2 ▒▒ ▓[A:3]▓ ·· 0 ··" in text
    assert "1 ·· 0 ·· ░░+1 ░░ ·[X:0]·" in text
    assert "2 ·· 0 ·· ·· 0 ··         ██ 4 ██" in text
    assert "seat 0 [AB]   1 point" in text
    assert "seat 1 [XY]   0 points  ◀ to play" in text
    assert "seat 0: MOVE&BUILD 0 E S" in text


def test_a_seats_fog_shows_only_what_it_sees(engine):
    assert engine.views() == ("whole", "seat 0's fog", "seat 1's fog")
    first, second = text_of(engine, view=1), text_of(engine, view=2)
    assert "[X:0]" in first and "[Y:1]" not in first and "░ 1?░" in first
    assert "[A:3]" in second and "[B:0]" not in second and "MOVE&BUILD" not in second


def test_a_league_without_fog_has_one_view():
    assert GAME.start(1, options={"league": 3}).views() == ("whole",)


def test_the_last_frame_gives_the_result(engine):
    engine.fault("timeout")
    assert "0 points  timeout" in text_of(engine)
    assert "Seat 0 wins: survivor ahead" in text_of(engine)


@given(st.integers(0, 2), st.integers(80, 200), st.integers(14, 60))
def test_nothing_is_cut_off_from_80_by_14_up(map_index, width, height):
    engine = GAME.start(1, options={"map": map_index})
    text = text_of(engine, 1, width, height)
    assert text.count(" 0 ") + text.count(" 0?") + text.count(":0]") >= engine.board.text.count("0")
    assert "0 points  ◀ to play" in text and "out of seat 0's sight" in text


def test_the_picture_grows_with_the_room(engine):
    assert len(engine.draw(160, 45, 0)) > 35
