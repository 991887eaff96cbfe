"""A bot's side of the protocol."""

import sys
from collections.abc import Iterator

Row = list[int]
#: Wolff's `x y`, each data point's `id x y`, and each enemy's `id x y life`.
Turn = tuple[Row, list[Row], list[Row]]


def read_turns() -> Iterator[Turn]:
    """Each turn's input, until it ends."""
    rows = ([int(field) for field in line.split()] for line in sys.stdin)
    try:
        for wolff in rows:
            data_points = [next(rows) for _ in range(next(rows)[0])]
            enemies = [next(rows) for _ in range(next(rows)[0])]
            yield wolff, data_points, enemies
    except StopIteration:
        return
