import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from engines.contract import Answer
from engines.picture import plain_rows
from referee.view.replay.keys import Keyboard
from referee.view.replay.layout import Layout
from referee.view.replay.player import Choice, Player

ENTER = "c-m"
LONG = "".join(f"line {number}\n" for number in range(60))
WIDE = "漢字e\u0301" * 70


@pytest.fixture(scope="module")
def timeline(played, countdown):
    answers = {(3, 0): Answer("7"), (20, 1): Answer(None, "timeout"), (30, 0): Answer("7")}
    stderr = {
        0: {4: "\x1b[2J\x07\u202ea\tb\n", 9: f"{LONG}a Needle (here)\n{LONG}", 11: WIDE},
        1: {14: "needle (too)"},
    }
    return played(countdown, answers, stderr, bots=["\x1b[31m" + "long" * 30, "漢字"])


class Viewer:
    def __init__(self, timeline):
        self.player = Player(timeline, Choice())
        self.keyboard = Keyboard(self.player)
        self.layout = Layout(self.keyboard)

    def press(self, *keys, size=(80, 24)):
        for key in keys:
            self.keyboard.press(key)
            self.layout.rows(*size)
        return "\n".join(plain_rows(self.layout.rows(*size)))


@pytest.fixture
def viewer(timeline):
    return Viewer(timeline)


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        (["left"], "turn 1 of 40"),
        (["right", "l", "h"], "turn 2 of 40"),
        ("LLH", "turn 11 of 40"),
        (["end", "right"], "0    wins │"),
        (["end", "left"], "turn 40 of 40"),
        (["end", "home"], "turn 1 of 40"),
        ([*"g19", "c-h", "7", ENTER], "turn 17 of 40"),
        ([*"25", "c-j"], "turn 25 of 40"),
        ([*"25", "escape"], "turn 1 of 40"),
        ([*"41", ENTER], "match 1 has turns 1 to 40"),
        ("e", "◆ seat 0 says seven"),
        ("ee", "✕ 漢字: timeout in turn 20"),
        ("eeee", "no later fault or decisive event"),
        ("GE", "turn 30 of 40"),
        ("f", "turn 20 of 40"),
        ("GF", "turn 20 of 40"),
        ("v", "view 2/3: seat 0's share"),
        ("V", "share 0"),
        ("++++++", "60/s"),
        ("----", " 1/s"),
        ("?", "search in stderr"),
        ("?l", "turn 1 of 40"),
        ("llll", "0  stderr │ \\x1b[2J\\x07\\u202ea"),
        ([*"/nothing", ENTER], "not found in stderr"),
    ],
)
def test_keys(viewer, keys, shown):
    assert shown in viewer.press(*keys)


def test_q_quits_unless_it_is_typed_or_pasted(viewer):
    viewer.keyboard.paste("q")
    assert "search in stderr: q" in viewer.press(*"/q")
    assert not viewer.keyboard.wants_to_quit
    viewer.press("escape", "q")
    assert viewer.keyboard.wants_to_quit


def test_playing_skips_turns_that_were_not_drawn_and_stops_at_the_end(viewer):
    player = viewer.player
    assert not player.let_time_pass(1)
    assert "playing 60/s" in viewer.press(*"++++ ")
    for _ in range(8):
        player.let_time_pass(1 / 16)
    assert player.position == 30
    player.let_time_pass(1)
    assert (player.position, player.is_playing) == (40, False)
    assert "turn 1 of 40" in viewer.press(" ")


def test_a_search_scrolls_to_its_find_and_goes_round(viewer):
    assert "a Needle (here)" in viewer.press(*"/NEEDLE (", ENTER)
    assert any(("Needle (", "bold reverse") in row for row in viewer.layout.rows(80, 24))
    assert "needle (too)" in viewer.press("n")
    assert "turn 10 of" in viewer.press("n")
    assert "turn 15 of" in viewer.press("N")
    assert "turn 10 of" in viewer.press(*"snn")


def test_scrolling_reaches_every_line_and_no_further(viewer):
    screens = [viewer.press(*"10", ENTER), *(viewer.press("pagedown") for _ in range(12))]
    assert all(any(f"│ line {number}\n" in screen for screen in screens) for number in range(60))
    assert "1   input │ 10 1 " in screens[-1]
    assert viewer.press("up") != screens[-1]


def test_one_seat_can_be_chosen(viewer):
    screen = viewer.press(*"ss")
    assert "seat 1 only" in screen and "1   input" in screen and "0   input" not in screen
    assert "0   input" in viewer.press("s")


def test_a_long_line_is_wrapped_with_nothing_lost(viewer):
    screen = viewer.press(*"12", ENTER, "x")
    assert "sums [" not in screen
    assert WIDE in screen.replace("\n          │ ", "")


@pytest.mark.parametrize(
    ("size", "room"), [((80, 24), "80×14"), ((100, 49), "100×30"), ((200, 50), "120×46")]
)
def test_the_picture_gets_the_room_that_there_is(viewer, size, room):
    assert f"room {room}" in viewer.press(size=size)


@given(
    keys=st.lists(st.sampled_from([*" lLGeEfvsxjk/gn1e?é", ENTER, "pagedown", "f5"]), max_size=12),
    width=st.integers(1, 220),
    height=st.integers(1, 60),
)
def test_any_keys_give_a_plain_screen_that_fits(timeline, keys, width, height):
    rows = Viewer(timeline).press(*keys, size=(width, height)).split("\n")
    assert len(rows) <= height
    assert all(cell_len(row) <= width and row.isprintable() for row in rows)
