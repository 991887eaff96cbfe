"""The grid's geometry.

A cell is its index in the grid's text, line feeds included. A set of cells is a bit board: an
integer with those bits set. The line feeds' bits stay clear, so a shift never wraps round a row.
"""

from collections.abc import Iterator

WIDTH = 13
HEIGHT = 11
STRIDE = WIDTH + 1

FLOOR = "."
WALL = "X"
#: A box's digit is the kind of item that it hides.
BOXES = "012"
RANGE_ITEM = 1
BOMB_ITEM = 2

#: Left, right, up, down: the order that settles every tie.
DIRECTIONS = (-1, 1, -STRIDE, STRIDE)
EVERY_CELL = sum(((1 << WIDTH) - 1) << STRIDE * y for y in range(HEIGHT))


def cell_at(x: int, y: int) -> int:
    return y * STRIDE + x


def position(cell: int) -> tuple[int, int]:
    return cell % STRIDE, cell // STRIDE


START_CELLS = (cell_at(0, 0), cell_at(12, 10), cell_at(12, 0), cell_at(0, 10))


def cells_showing(grid: str, signs: str) -> int:
    """The bit board of the cells that hold one of these signs."""
    return sum(1 << cell for cell, sign in enumerate(grid) if sign in signs)


def each_cell(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


def holds(cells: int, cell: int) -> bool:
    """Whether the bit board has that cell, which may lie off the grid."""
    return cell >= 0 and cells >> cell & 1 == 1


def spread(cells: int) -> int:
    """The cells and their neighbours, some of which may lie off the grid."""
    return cells | cells << 1 | cells >> 1 | cells << STRIDE | cells >> STRIDE
