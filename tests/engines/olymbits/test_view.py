from random import Random

from hypothesis import given
from hypothesis import strategies as st

from engines.olymbits.game import GAME
from engines.olymbits.view import LEGEND
from engines.picture import plain_rows


def after(turns, seed=1, league=3):
    engine, rng = GAME.start(seed, options={"league": league}), Random(2)
    for _ in range(3 * turns):
        engine.reply(engine.random_reply(rng))
    return engine


def test_a_frame_reads_without_colour():
    assert plain_rows(after(47).draw(80, 14, 0)) == [
        "seat 0: score 245 ↓        seat 1: score 16 ↓         seat 2: score 288 ↓",
        "─ Hurdles ─────────────────────────────  ─ Archery ─────────────────────────────",
        "0         10        20      29  G  S  B  wind 217129841       · · · · ·  G  S  B",
        "────0zz··#···#····#····#···#·|  ·  1  1  0   7,  6  9.2 off   · · · · ·  2  1  ·",
        "───1#····#···#····#····#···#·|  1  1  ·  1   1,  8  8.1 off   · · + · ·  ·  1  2",
        "────2zz··#···#····#····#···#·|  1  ·  1  2   5,  8  9.4 off   · ·210· ·  1  1  1",
        "                                                              · · · · ·",
        "─ Skating: round over ─────────────────  ─ Diving ──────────────────────────────",
        "                                G  S  B  goal →←←←←↓↓↓                   G  S  B",
        "0 ━━━━━━━━━━━━━······  23 z     1 *2  ·  0 ···················   1 ×1    2  1  ·",
        "1 ━━━━━━━━━━━━━······  22 !!    1  1 *1  1 ···················   1 ×1    ·  1  2",
        "2 ━━━━━━━━━━━━━━━····  26 !!!  *2  ·  1  2 ···················   1 ×1    1  1  1",
        "",
        "↑ last key  # hurdle  z stun  + target  ! risk  × combo  G S B medals, * new",
    ]


def test_a_faulted_seat_is_marked():
    engine = after(3)
    engine.fault("crash")
    assert "seat 0: out of play" in plain_rows(engine.draw(80, 14, 0))[0]


def test_the_picture_grows_with_its_room():
    rows = plain_rows(after(20).draw(160, 40, 0))
    assert len(rows) >= 30 and max(map(len, rows)) == 160


@given(
    st.integers(0, 100),
    st.integers(0, 99),
    st.integers(1, 3),
    st.integers(0, 99),
    st.integers(0, 40),
)
def test_any_frame_is_whole_from_80_by_14_up(turns, seed, league, wider, taller):
    rows = plain_rows(after(turns, seed, league).draw(80 + wider, 14 + taller, 0))
    assert rows[-1] == LEGEND
    assert "".join(rows).count("G  S  B") == (1 if league == 1 else 4)
