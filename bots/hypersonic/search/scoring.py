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
        self._mean_box = parameters["seek_boxes"] * parameters["mean_box"]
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
            # The centre has most ways out. Only the small weight applies, so that breaking the
            # last box never looks like a loss.
            return self._mean_box * _distances(_CENTRE, cell)[0] / 2
        nearest, mean = _distances(boxes, cell)
        return self._nearest_box * nearest + self._mean_box * mean


def _distances(cells: int, origin: int) -> tuple[int, float]:
    """The least and the mean Manhattan distance from the origin to the cells."""
    count = left = cells.bit_count()
    nearest = total = 0
    for distance, ring in enumerate(_rings(origin)):
        if found := cells & ring:
            if left == count:
                nearest = distance
            total += distance * found.bit_count()
            left -= found.bit_count()
            if not left:
                break
    return nearest, total / count


@cache
def _rings(cell: int) -> list[int]:
    """By Manhattan distance, the cells that lie so far away."""
    rings = [covered := 1 << cell]
    while ring := spread(covered) & EVERY_CELL & ~covered:
        rings.append(ring)
        covered |= ring
    return rings
