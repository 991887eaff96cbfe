import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.accountant.game import GAME
from engines.picture import plain_rows

SETUP = "8000 4500\n2\n0 0 0\n1 15999 8999\n2\n0 3000 1000 25\n1 12000 7000 3"


def plane_of(engine, width=80, height=14, view=0):
    rows = plain_rows(engine.draw(width, height, view))
    return [row.split("│")[1] for row in rows if row.startswith("│")]


def is_dotted(text):
    return any("⠁" <= sign <= "⣿" for sign in text)


def test_the_small_picture_has_the_corners_lives_score_and_legend():
    engine = GAME.start(0, setup=SETUP)
    plane = plane_of(engine)
    assert (plane[0][0], plane[-1][-1], plane[6][21]) == ("$", "$", "@")
    assert "E25" in plane[1] and "E3" in plane[9]
    text = "\n".join(plain_rows(engine.draw(80, 14, 0)))
    assert "seat 0  score 368" in text and "kill radius" in text


@pytest.mark.parametrize(("width", "height"), [(80, 14), (160, 45), (200, 30), (50, 40)])
def test_the_kill_radius_is_to_scale(width, height):
    plane = plane_of(GAME.start(0, setup=SETUP), width, height)
    columns = list(map("".join, zip(*plane, strict=True)))
    assert sum(map(is_dotted, columns)) == pytest.approx(len(columns) * 4000 / 16_000, abs=2)
    assert sum(map(is_dotted, plane)) == pytest.approx(len(plane) * 4000 / 9000, abs=2)


def test_a_shot_shows_for_one_frame():
    engine = GAME.start(0, setup=SETUP)
    engine.reply("SHOOT 1")
    assert "*" in plane_of(engine)[9] and is_dotted(plane_of(engine)[9])
    assert "shot enemy 1 for 4: dead" in plain_rows(engine.draw(80, 14, 0))[3]
    engine.reply("MOVE 8000 4500")
    assert not plane_of(engine)[9].strip()


def test_courses_show_only_in_their_view():
    engine = GAME.start(0, setup=SETUP)
    assert [is_dotted(plane_of(engine, view=view)[0]) for view in (0, 1)] == [False, True]


@given(st.integers(0, 99), st.integers(0, 200), st.integers(0, 60), st.integers(0, 1))
def test_a_picture_fits_any_size(seed, width, height, view):
    rows = plain_rows(GAME.start(seed).draw(width, height, view))
    assert len(rows) <= height and all(len(row) <= width for row in rows)
