"""What items and the ends of lines are worth, in boxes."""

from collections.abc import Mapping
from functools import cache

from bots.hypersonic.forecast import Board
from bots.hypersonic.protocol import Sight
from engines.hypersonic.grid import EVERY_CELL, HEIGHT, WIDTH, cell_at, spread

_FIRST_RANGE = 3
_CENTRE = 1 << cell_at(WIDTH // 2, HEIGHT // 2)


class Scoring:
    """The weights for one turn."""

    def __init__(self, parameters: Mapping[str, float], sight: Sight) -> None:
        bombs_owned = sight.me.stock + sum(bomb.is_mine for _, bomb in sight.bombs)
        items, decay = parameters["value_items"], parameters["item_decay"]
        range_taken = sight.me.range - _FIRST_RANGE
        self.range_item: float = items * parameters["range_item"] * decay**range_taken
        self.bomb_item: float = items * parameters["bomb_item"] * decay ** (bombs_owned - 1)
        self._prospect = parameters["explode_at_leaves"]
        self._nearest_box = parameters["seek_boxes"] * parameters["nearest_box"]
        # The mean is over today's boxes: else breaking a near one would push the rest away.
        boxes = max(sight.boxes.bit_count(), 1)
        self._each_box = parameters["seek_boxes"] * parameters["mean_box"] / boxes
        self._centre = 0.0 if sight.boxes else parameters["centre"]
        self._escape = parameters["count_escapes"] * parameters["escape"]
        self._remoteness: dict[tuple[int, int], float] = {}

    def leaf(self, board: Board, cell: int) -> float:
        """The worth of standing there, once every bomb is set off."""
        key = board.lasting_boxes, cell
        remoteness = self._remoteness.get(key)
        if remoteness is None:
            remoteness = self._remoteness[key] = self._measure_remoteness(*key)
        escapes = (_rings(cell)[1] & board.open & board.next.havens).bit_count()
        return self._prospect * board.prospect + self._escape * escapes - remoteness

    def _measure_remoteness(self, boxes: int, cell: int) -> float:
        if not boxes:
            return self._centre * _distances(_CENTRE, cell)[0]
        nearest, total = _distances(boxes, cell)
        return self._nearest_box * nearest + self._each_box * total


def _distances(cells: int, origin: int) -> tuple[int, int]:
    """The least and the sum of the Manhattan distances from the origin to the cells."""
    left = cells
    nearest = total = 0
    for distance, ring in enumerate(_rings(origin)):
        if found := left & ring:
            if left == cells:
                nearest = distance
            total += distance * found.bit_count()
            left ^= found
            if not left:
                break
    return nearest, total


@cache
def _rings(cell: int) -> list[int]:
    """By Manhattan distance, the cells that lie so far away."""
    rings = [covered := 1 << cell]
    while ring := spread(covered) & EVERY_CELL & ~covered:
        rings.append(ring)
        covered |= ring
    return rings
