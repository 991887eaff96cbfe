"""Start positions: the organiser's mapping from a seed, and a setup's text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engines.contract import SetupError, setup_lines
from engines.java_random import JavaRandom
from engines.wondev_woman.grid import STEPS, TOP_HEIGHT, cell_at, coordinates, heights_of

MAP_NAMES = ("square", "diamond", "generated")
_MAP_SIZES = (5, 7, 6)
_GENERATED_SIZE = _MAP_SIZES[2]
_UNIT_LINE = re.compile(r"([0-9]{1,9})\s+([0-9]{1,9})")


class Opening(NamedTuple):
    map_name: str
    rows: list[str]
    #: By seat and unit number, the cell on which it starts.
    units: list[list[int]]


def from_seed(seed: int, units_per_seat: int, map_index: int | None, symmetric: bool) -> Opening:
    rng = JavaRandom(seed)
    # Both are drawn even if they go unused, since the later draws depend on it.
    generated = _generate_map(rng)
    drawn_index = rng.below(len(MAP_NAMES))
    index = drawn_index if map_index is None else map_index
    size = _MAP_SIZES[index]
    span = range(size)
    cells = [
        cell_at(x, y)
        for x in span
        for y in span
        if (True, abs(x - 3) + abs(y - 3) <= 3, cell_at(x, y) in generated)[index]
    ]
    rows = ["".join("0" if cell_at(x, y) in cells else "." for x in span) for y in span]
    rng.shuffle(cells)
    if symmetric:
        units = _place_mirrored(cells, size, units_per_seat)
    else:
        units = _by_seat(cells, units_per_seat)
    return Opening(MAP_NAMES[index], rows, units)


def _generate_map(rng: JavaRandom) -> set[int]:
    least = 25 + rng.below(10)
    cells: set[int] = set()
    while len(cells) < least or not _in_one_piece(cells):
        x, y = rng.below(_GENERATED_SIZE), rng.below(_GENERATED_SIZE)
        cells.update((cell_at(x, y), cell_at(_GENERATED_SIZE - 1 - x, y)))
    return cells


def _in_one_piece(cells: set[int]) -> bool:
    unreached = set(cells)
    frontier = [unreached.pop()]
    while frontier and unreached:
        cell = frontier.pop()
        found = unreached.intersection([cell + step for step in STEPS.values()])
        unreached -= found
        frontier += found
    return not unreached


def _place_mirrored(cells: list[int], size: int, units_per_seat: int) -> list[list[int]]:
    units: list[list[int]] = [[], []]
    while len(units[0]) < units_per_seat:
        cell = cells.pop(0)
        x, y = coordinates(cell)
        if (mirror := cell_at(size - 1 - x, y)) in cells:
            cells.remove(mirror)
            units[0].append(cell)
            units[1].append(mirror)
    return units


def _by_seat(cells: list[int], units_per_seat: int) -> list[list[int]]:
    return [cells[:units_per_seat], cells[units_per_seat : 2 * units_per_seat]]


def from_setup(setup: str, units_per_seat: int) -> Opening:
    """Raises `SetupError`."""
    lines = setup_lines(setup)
    rows, number = _read_rows(lines)
    heights = heights_of(rows)
    wanted = f"this league needs {2 * units_per_seat} unit lines"
    cells: list[int] = []
    for number, line in lines:
        if len(cells) == 2 * units_per_seat:
            raise SetupError(number, f"{wanted}, and this line is one too many")
        cell = _read_cell(number, line, len(rows))
        if heights[cell] >= TOP_HEIGHT:
            what = f"has height {TOP_HEIGHT}" if heights[cell] == TOP_HEIGHT else "is a hole"
            raise SetupError(number, f"no unit can stand on {coordinates(cell)}, which {what}")
        if cell in cells:
            raise SetupError(number, f"another unit already stands on {coordinates(cell)}")
        cells.append(cell)
    if len(cells) < 2 * units_per_seat:
        raise SetupError(number, f"{wanted}, but the setup ends after {len(cells)}")
    return Opening("setup", rows, _by_seat(cells, units_per_seat))


def _read_rows(lines: Iterator[tuple[int, str]]) -> tuple[list[str], int]:
    """The grid, and the number of its last line."""
    rows: list[str] = []
    number = 1
    for number, row in lines:
        if stray := re.search(r"[^.0-4]", row):
            raise SetupError(
                number, f"grid row {len(rows) + 1} holds {stray[0]!r}; a cell is '.' or 0 to 4"
            )
        if not rows and len(row) not in _MAP_SIZES:
            raise SetupError(number, f"a grid is 5, 6 or 7 cells wide, not {len(row)}")
        if rows and len(row) != len(rows[0]):
            raise SetupError(number, f"this row has {len(row)} cells, the first {len(rows[0])}")
        rows.append(row)
        if len(rows) == len(row):
            return rows, number
    if not rows:
        raise SetupError(number, "the setup is empty; expected the grid's rows, then the units")
    raise SetupError(number, f"the grid needs {len(rows[0])} rows, but ends after {len(rows)}")


def _read_cell(number: int, line: str, size: int) -> int:
    match = _UNIT_LINE.fullmatch(line)
    if match is None:
        raise SetupError(number, f"expected a unit's place as 'x y', not {line[:30]!r}")
    x, y = map(int, match.groups())
    if max(x, y) >= size:
        raise SetupError(number, f"({x}, {y}) is outside the {size} × {size} grid")
    return cell_at(x, y)
