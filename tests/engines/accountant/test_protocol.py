import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import InvalidReply, SetupError
from engines.accountant.game import GAME
from engines.accountant.protocol import Move, Shoot, read_reply, read_setup, write_board

SETUP = "700 800\n2\n3 9000 100\n8 9000 8000\n2\n0 5000 5000 1\n4 15999 8999 149\n"


@pytest.mark.parametrize(
    ("reply", "command"),
    [
        ("MOVE 1 2", Move((1, 2))),
        ("mOvE\t-007  \t2147483647 \t", Move((-7, 2**31 - 1))),
        ("MOVE -2147483648 -0 so long, Ángel", Move((-(2**31), 0))),
        ("shoot 4", Shoot(4)),
        ("SHOOT 1 2", Shoot(1)),
        pytest.param("SHOOT " + "0" * 5000 + "4", Shoot(4), id="5000 zeros"),
    ],
)
def test_valid_replies(reply, command):
    assert read_reply(reply) == command


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ("", "expected 'MOVE <x> <y>' or 'SHOOT <id>'$"),
        ("WAIT", "expected"),
        ("MOVE 100", "expected"),
        ("SHOOT ", "expected"),
        ("SHOOT\u00a00", "expected"),
        ("ſhoot 0", "expected"),
        (" SHOOT 0", "no space before it"),
        ("SHOOT 1go", "<id> .* not '1go'"),
        ("SHOOT ٣", "<id>"),
        ("SHOOT 1_0", "<id>"),
        ("MOVE 1 2.5", "<y>"),
        ("MOVE +1 2", "<x>"),
        ("MOVE 2147483648 0", "<x> .* 32 bits"),
        pytest.param("MOVE 0 " + "9" * 5000, "'9{39}…'$", id="5000 digits"),
        ("SHOOT 0", "enemy 0 is already dead"),
        ("SHOOT -1", "enemy -1 does not exist"),
    ],
)
def test_an_invalid_reply_is_explained_and_changes_nothing(reply, complaint):
    engine = GAME.start(0, setup=SETUP)
    engine.reply("SHOOT 0")
    before = engine.request().data
    with pytest.raises(InvalidReply, match=complaint):
        engine.reply(reply)
    assert engine.request().data == before


@given(st.integers(-(2**31), 2**31 - 1), st.integers(-(2**31), 2**31 - 1), st.text())
def test_text_after_the_numbers_has_no_effect(x, y, text):
    assert read_reply(f"MOVE {x} {y} {text}") == Move((x, y))


@pytest.mark.parametrize(
    "saved",
    [
        SETUP.rstrip(),
        SETUP.replace("\n", "\r\n"),
        SETUP.replace("\n", " \t\n\n"),
        "\n  " + SETUP.replace(" ", "\t "),
    ],
)
def test_a_setup_is_sent_in_plain_form_however_it_was_saved(saved):
    assert GAME.start(0, setup=saved).request().data == SETUP


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (SETUP, "", 1, "Wolff's position .* the end of the setup"),
        ("700 800", "700,800", 1, "'<x> <y>', but found '700,800'"),
        ("700 800", "\n\n16000 800", 3, "<x> must be a whole number from 0 to 15999"),
        ("700 800", "700 -1", 1, "<y> must be"),
        ("2\n3", "0\n3", 2, "the number of data points, <count> .* from 1 to 99"),
        ("2\n3", "3\n3", 5, "expected data point 3 of 3"),
        ("8 9000", "3 9000", 4, "must rise, but 3 follows 3"),
        ("2\n0", "100\n0", 5, "the number of enemies"),
        ("2\n0", "3\n0", 8, "enemy 3 of 3 .* the end of the setup"),
        ("2\n0", "1\n0", 7, "nothing after the last enemy"),
        ("5000 1", "5000 0", 6, "<life> .* from 1 to 149, not '0'"),
        ("5000 1", "5000 1 1", 6, "'<id> <x> <y> <life>'"),
        ("149", "150", 7, "<life>"),
        pytest.param("149", "1" * 900_000, 7, "not '1{39}…'$", id="900000 digits"),
    ],
)
def test_a_wrong_setup_is_refused_with_its_line_and_cause(old, new, line, cause):
    with pytest.raises(SetupError, match=cause) as refusal:
        GAME.start(0, setup=SETUP.replace(old, new))
    assert refusal.value.line == line


@given(st.integers(0, len(SETUP)), st.integers(0, 4), st.text("0123456789 -\n\rx", max_size=4))
def test_a_damaged_setup_is_refused_or_reads_back_alike(at, cut, insert):
    text = SETUP[:at] + insert + SETUP[at + cut :]
    try:
        board = read_setup(text)
    except SetupError as refusal:
        assert 1 <= refusal.line <= text.count("\n") + 2
    else:
        assert list(map(int, write_board(board).split())) == list(map(int, text.split()))
