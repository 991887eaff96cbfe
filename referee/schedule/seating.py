"""Who sits where in the matches of a block."""

import math
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def seatings(entries: Sequence[T], block: int) -> list[tuple[T, ...]]:
    """The block's matches: a cyclic Latin square, in which each entry takes each seat once.

    Rotation alone would keep who follows whom. So successive blocks also go through the orders of
    the entries after the first, and every seating occurs once in (seats - 1)! blocks.
    """
    order = (*entries[:1], *_permutation(entries[1:], block))
    return [order[shift:] + order[:shift] for shift in range(len(order))]


def _permutation(entries: Sequence[T], number: int) -> list[T]:
    """The permutation at this place in lexicographic order of position, wrapping round."""
    left = list(entries)
    number %= math.factorial(len(left))
    order = []
    while left:
        position, number = divmod(number, math.factorial(len(left) - 1))
        order.append(left.pop(position))
    return order
