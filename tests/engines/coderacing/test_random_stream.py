from hypothesis import given
from hypothesis import strategies as st

from engines.java_random import Sha1Random


def shuffle_draw_by_draw(random, items):
    for count in range(len(items), 1, -1):
        other = random.below(count)
        items[count - 1], items[other] = items[other], items[count - 1]


def test_the_known_draws():
    random = Sha1Random(1)
    draws = [random.long(), random.below(5), random.below(16), random.fraction(), random.coin()]
    assert draws == [-7580880967916090810, 0, 13, 0.33351279987399396, False]
    items = [0, 1, 2, 3]
    random.shuffle(items)
    assert items == [3, 2, 1, 0]
    assert Sha1Random(-1).long() == -4762477126324162074


@given(
    st.lists(st.integers(0, 300), max_size=6),
    st.sampled_from([b"", b"\xff" * 4]),
    st.integers(0, 9),
)
def test_a_shuffle_makes_the_draws_of_below(lengths, planted, place):
    """The planted word is one that `below` must draw again."""
    streams = quick, plain = Sha1Random(7), Sha1Random(7)
    for stream in streams:
        stream._buffer = bytes(4 * place) + planted
    for length in lengths:
        ours, expected = list(range(length)), list(range(length))
        quick.shuffle(ours)
        shuffle_draw_by_draw(plain, expected)
        assert ours == expected
    assert quick.take(8) == plain.take(8)
