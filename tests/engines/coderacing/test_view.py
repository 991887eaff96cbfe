import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.picture import plain_rows
from tests.support.coderacing import move, run_ticks, started


@pytest.mark.parametrize("seats", [2, 4])
def test_a_small_picture_holds_every_car_and_the_whole_legend(seats):
    text = "\n".join(plain_rows(started(seats=seats, setup=None).draw(80, 14, 0)))
    assert text.count("lap 1/2") == text.count("100% ammo 1 nitro 1 oil 1") == 4
    assert "$ points" in text


def test_a_following_view_has_its_car_in_the_middle_with_what_it_dropped_and_threw():
    engine = started()
    run_ticks(engine.race, 8, move(throw=True, oil=True))
    assert engine.views()[1] == "following seat 0"
    middle_row = plain_rows(engine.draw(59, 21, 1))[10]
    assert middle_row.index("0→") in (28, 29)
    assert middle_row.index("~") < 29 < middle_row.index("•")


@given(st.integers(0, 130), st.integers(0, 40), st.integers(0, 4))
def test_a_picture_fits_any_size(width, height, view):
    rows = plain_rows(started().draw(width, height, view))
    assert len(rows) <= height
    assert all(len(row) <= width for row in rows)
