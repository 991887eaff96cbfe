"""The step that a player takes towards a target.

The contest searches breadth-first, trying directions in a fixed order. That comes to the first
direction on any shortest path to any best cell, which a few floods of a bit board find.
"""

from engines.hypersonic.grid import (
    DIRECTIONS,
    EVERY_CELL,
    HEIGHT,
    STRIDE,
    WIDTH,
    each_cell,
    holds,
    position,
    spread,
)

#: Past this, a distance may overflow the organiser's 32-bit integers.
_FAR = 2**29


def step_towards(cell: int, x: int, y: int, open_cells: int) -> int:
    """The cell in which a player ends the turn."""
    if 0 <= x < WIDTH and 0 <= y < HEIGHT:
        target = y * STRIDE + x
        if target == cell or (target - cell in DIRECTIONS and open_cells >> target & 1):
            return target
    here = 1 << cell
    goals = _nearest(_reachable(here, open_cells), x, y)
    if goals & here:
        return cell
    exits = spread(here) & open_cells
    while not goals & exits:
        goals = spread(goals) & open_cells
    return next(cell + step for step in DIRECTIONS if holds(goals & exits, cell + step))


def _reachable(cells: int, open_cells: int) -> int:
    while (wider := cells | spread(cells) & open_cells) != cells:
        cells = wider
    return cells


def _nearest(cells: int, x: int, y: int) -> int:
    """Those of the cells with the least Manhattan distance to the target."""
    if abs(x) > _FAR or abs(y) > _FAR:
        distances = {cell: _wrapped_distance(cell, x, y) for cell in each_cell(cells)}
        least = min(distances.values())
        return sum(1 << cell for cell, distance in distances.items() if distance == least)
    # Moving the target onto the grid shortens every distance by the same amount.
    around = 1 << min(max(y, 0), HEIGHT - 1) * STRIDE + min(max(x, 0), WIDTH - 1)
    while not around & cells:
        around = spread(around) & EVERY_CELL
    return around & cells


def _wrapped_distance(cell: int, x: int, y: int) -> int:
    column, row = position(cell)
    return _wrap(abs(_wrap(x - column)) + abs(_wrap(y - row)))


def _wrap(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31
