import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import InvalidReply
from engines.olymbits.game import GAME
from engines.olymbits.protocol import KEY_WORDS, read_key


@pytest.mark.parametrize(
    ("reply", "key"),
    [
        ("UP", "U"),
        ("down", "D"),
        ("LeFt ", "L"),
        ("RIGHT\tUP", "R"),
        ("up\vé", "U"),
        ("up\f", "U"),
        ("UP a\x85b\u2028c\u2029", "U"),
        pytest.param("DOWN " + "9" * 5000, "D", id="long"),
    ],
)
def test_valid_replies(reply, key):
    assert read_key(reply) == key


@pytest.mark.parametrize(
    "reply",
    [
        *["", " UP", "\ufeffUP", "U", "UPx", "LEFT;hi", "rıght", "RİGHT", "ＵＰ"],
        *[f"UP{sign}" for sign in "\xa0\x1f\x85\u2028\u2029\0\n"],
    ],
)
def test_invalid_replies_say_what_was_expected_and_change_nothing(reply):
    engine = GAME.start(1)
    with pytest.raises(InvalidReply, match="UP, DOWN, LEFT or RIGHT"):
        engine.reply(reply)
    assert engine.request().seat == 0


@given(st.sampled_from(["", *KEY_WORDS, "left", "dOwn"]), st.text())
def test_a_reply_is_valid_just_when_its_first_word_is_a_key(head, tail):
    reply = head + tail
    word = reply.translate(dict.fromkeys(b"\t\v\f", " ")).split(" ")[0]
    if word.isascii() and word.upper() in KEY_WORDS:
        assert read_key(reply) == word[0].upper()
    else:
        with pytest.raises(InvalidReply):
            read_key(reply)
