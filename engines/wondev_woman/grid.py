"""Cells, directions and sets of cells.

A cell is a number: rows lie 8 apart, inside a margin of holes, so a step is an addition
and needs no bounds check. A set of cells is an integer with one bit for each.
"""

from collections.abc import Iterable

ROW = 8
CELL_COUNT = 9 * ROW + 1

SCORING_HEIGHT = 3
TOP_HEIGHT = 4
#: The "height" of a hole, which keeps it out of every unit's reach.
HOLE = 9

#: In the order in which the protocol lists actions.
STEPS = {
    "E": 1,
    "N": -ROW,
    "NE": -ROW + 1,
    "NW": -ROW - 1,
    "S": ROW,
    "SE": ROW + 1,
    "SW": ROW - 1,
    "W": -1,
}
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
#: Where a unit may be sent, by the direction in which the pusher faces it.
PUSH_DIRECTIONS = {
    facing: sorted(_COMPASS[(index + veer) % 8] for veer in (-1, 0, 1))
    for index, facing in enumerate(_COMPASS)
}


def cell_at(x: int, y: int) -> int:
    return (y + 1) * ROW + x + 1


def coordinates(cell: int) -> tuple[int, int]:
    y, x = divmod(cell - ROW - 1, ROW)
    return x, y


def cell_set(cells: Iterable[int]) -> int:
    bits = 0
    for cell in cells:
        bits |= 1 << cell
    return bits


def heights_of(rows: Iterable[str]) -> list[int]:
    """Every cell's height, from the rows as the protocol writes them."""
    heights = [HOLE] * CELL_COUNT
    for y, row in enumerate(rows):
        for cell, sign in enumerate(row, cell_at(0, y)):
            if sign != ".":
                heights[cell] = int(sign)
    return heights


#: By cell, the set of the eight cells around it.
AROUND = [
    cell_set(cell + step for step in STEPS.values() if cell + step >= 0)
    for cell in range(CELL_COUNT)
]
