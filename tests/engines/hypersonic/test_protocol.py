import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import InvalidReply
from engines.hypersonic.game import GAME
from engines.hypersonic.protocol import read_command

numbers = st.integers(-(2**31), 2**31 - 1)
gaps = st.text(" \t\v\f\r", min_size=1, max_size=3)


@given(st.sampled_from(["MOVE", "move", "BOMB", "bOmB"]), numbers, numbers, gaps, st.text())
def test_any_spelling_of_a_command_is_read(keyword, x, y, gap, message):
    line = gap.join([keyword, f"{x:04}", str(y), message])
    assert read_command(line) == (keyword.upper() == "BOMB", x, y)


def test_thousands_of_leading_zeros_are_fine():
    assert read_command(f"MOVE -{'0' * 5000}7 {'0' * 5000}") == (False, -7, 0)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "WAIT 1 2",
        " MOVE 1 2",
        "MOVE 1",
        "MOVE1 2",
        "MOVE 1 2go",
        "MOVE +1 2",
        "MOVE 1.0 2",
        "MOVE 1_0 2",
        "MOVE ١ 2",
        "MOVE\xa01 2",
        "MOVE 1 2\x1cgo",
        "MOVE 2147483648 0",
        "MOVE 0 -2147483649",
        pytest.param("MOVE 1 " + "9" * 5000, id="5000 digits"),
    ],
)
def test_any_other_line_is_refused_with_the_expected_form(line):
    with pytest.raises(InvalidReply, match="'MOVE x y' or 'BOMB x y'"):
        read_command(line)


def test_only_the_first_turn_names_the_seat_and_allows_a_second():
    engine = GAME.start(1)
    requests = []
    for reply in "BOMB 1 0", "MOVE 12 0", "MOVE 0 0":
        requests.append(engine.request())
        engine.reply(reply)
    assert [request.limit_ms for request in requests] == [1000, 1000, 100]
    assert requests[1].data.startswith("13 11 1\n..210")
    assert requests[2].data.startswith("..210")
    assert requests[2].data.endswith("\n3\n0 0 1 0 0 3\n0 1 12 9 1 3\n1 0 0 0 8 3\n")


def test_a_seat_that_faults_is_listed_for_the_rest_of_that_turn():
    engine = GAME.start(1, seats=3)
    engine.fault("crash")
    for _ in range(2):
        assert "\n0 0 0 0 1 3\n" in engine.request().data
        engine.reply("MOVE 5 5")
    assert engine.request().seat == 1
    assert "\n0 0 0 0 1 3\n" not in engine.request().data
