import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import InvalidReply
from engines.wondev_woman.board import MOVE, PUSH, Action
from engines.wondev_woman.grid import STEPS
from engines.wondev_woman.protocol import parse_reply

DIRECTIONS = st.sampled_from(list(STEPS))
ACTIONS = st.builds(
    Action, st.sampled_from([MOVE, PUSH]), st.integers(0, 9), DIRECTIONS, DIRECTIONS
)


@given(ACTIONS, st.text(" \t\v\f\r", min_size=1), st.text())
def test_spacing_and_free_text_change_nothing(action, gap, text):
    assert parse_reply(str(action)) == action
    assert parse_reply(str(action).replace(" ", gap) + gap + text) == action


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("Move&build 1 ne s", Action(MOVE, 1, "NE", "S")),
        ("PUSH&BUILD 0 n Nw", Action(PUSH, 0, "N", "NW")),
        ("MOVE&BUILD 0 N S E", Action(MOVE, 0, "N", "S")),
        ("MOVE&BUILD 0 N S a\u2028b\x85c", Action(MOVE, 0, "N", "S")),
        ("ACCEPT-DEFEAT", None),
        ("accept-defeat well played", None),
    ],
)
def test_accepted(line, action):
    assert parse_reply(line) == action


@pytest.mark.parametrize(
    "line",
    [
        "",
        "MOVE&BUILD 0 N",
        "MOVE&BUILD 00 N S",
        "MOVE&BUILD +0 N S",
        "MOVE&BUILD ٠ N S",
        "MOVE&BUILD 0 N Sgo",
        "MOVE&BUILD 0 N ſ",
        "MOVE&BUİLD 0 N S",
        "MOVE&BUILD\x1f0 N S",
        "MOVE&BUILD 0 N S\xa0hello",
        "ACCEPT-DEFEATED",
        pytest.param(f"MOVE&BUILD {'0' * 5000} N S", id="a huge number"),
    ],
)
def test_refused_with_the_form_that_was_expected(line):
    with pytest.raises(InvalidReply, match="expected MOVE&BUILD or PUSH&BUILD"):
        parse_reply(line)


@pytest.mark.parametrize(
    ("line", "hint"),
    [("push&build 0 N N", "must be in capitals"), (" MOVE&BUILD 0 N S", "not even a space")],
)
def test_the_two_surprising_refusals_are_explained(line, hint):
    with pytest.raises(InvalidReply, match=hint):
        parse_reply(line)
