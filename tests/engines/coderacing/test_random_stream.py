from engines.java_random import Sha1Random


def test_the_known_draws():
    random = Sha1Random(1)
    draws = [random.long(), random.below(5), random.below(16), random.fraction(), random.coin()]
    assert draws == [-7580880967916090810, 0, 13, 0.33351279987399396, False]
    items = [0, 1, 2, 3]
    random.shuffle(items)
    assert items == [3, 2, 1, 0]
    assert Sha1Random(-1).long() == -4762477126324162074


def test_a_draw_that_would_favour_low_numbers_is_made_again():
    planted, plain = Sha1Random(7), Sha1Random(7)
    planted._buffer = b"\xff" * 4
    assert [planted.below(5), planted.take(8)] == [plain.below(5), plain.take(8)]
