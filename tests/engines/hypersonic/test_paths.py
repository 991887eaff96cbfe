from ctypes import c_int32
from random import Random

import pytest

from engines.hypersonic.grid import cell_at, position
from engines.hypersonic.paths import step_towards

CELLS = [(x, y) for y in range(11) for x in range(13)]


def step_by_queue(start, target, open_cells):
    """The rule as the contest has it, with no bit board."""
    first_steps = {start: start}
    found = [start]
    for x, y in found:
        for near in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if near in open_cells and near not in first_steps:
                first_steps[near] = near if (x, y) == start else first_steps[x, y]
                found.append(near)

    def distance(cell):
        across, down = (c_int32(far - near).value for far, near in zip(target, cell, strict=True))
        return c_int32(abs(across) + abs(down)).value

    return first_steps[min(found, key=distance)]


def coordinate(rng):
    limit = rng.choice([0, 0, 0, 0, 2**29, -(2**29), 2**30, -(2**30), 2**31, -(2**31)])
    return c_int32(limit + rng.randint(-3, 15)).value


@pytest.mark.parametrize("openness", [0.5, 0.7, 0.9, 1])
def test_floods_pick_the_same_step_as_a_queue(openness):
    rng = Random(1)
    for _ in range(500):
        open_cells = {cell for cell in CELLS if rng.random() < openness}
        start, target = rng.choice(CELLS), (coordinate(rng), coordinate(rng))
        board = sum(1 << cell_at(*cell) for cell in open_cells)
        step = position(step_towards(cell_at(*start), *target, board))
        assert step == step_by_queue(start, target, open_cells)
