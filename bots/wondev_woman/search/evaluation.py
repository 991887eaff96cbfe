"""What a position is worth to the side whose turn it is. Points are counted by the search."""

from collections.abc import Mapping

from bots.wondev_woman.search.position import LANE, NEIGHBOURS, Position
from bots.wondev_woman.search.territory import territories
from engines.wondev_woman.grid import AROUND, HOLE, SCORING_HEIGHT, TOP_HEIGHT, cell_at

_CORNER = cell_at(0, 0)
#: The 3 × 3 cells around the corner in every lane; any cell's are shifted onto them.
_WINDOW = sum((AROUND[_CORNER] | 1 << _CORNER) << lane * LANE for lane in range(TOP_HEIGHT))
#: A larger table would take over a millisecond each time it had to grow.
_MOST_SPOTS = 20_000


def neighbour_kind(standing: int, height: int) -> str:
    if height >= TOP_HEIGHT:
        return "hole"
    if height > standing + 1:
        return "wall"
    if height == SCORING_HEIGHT:
        return "goal"
    if height == standing:
        return "floor"
    return "stair" if height > standing else "drop"


class Evaluation:
    def __init__(self, parameters: Mapping[str, float]) -> None:
        self.point = parameters["point"]
        self._level = parameters["level"]
        self._trapped = parameters["trapped"]
        self._territory = parameters["territory"] * parameters["count_territory"]
        self._double_territory = bool(parameters["double_territory"])
        #: By a unit's height and a neighbouring cell's.
        self._neighbour_values = [
            [
                parameters[neighbour_kind(standing, height)] * parameters["score_neighbours"]
                for height in range(HOLE + 1)
            ]
            for standing in range(TOP_HEIGHT)
        ]
        #: Likewise, what the unit gains when that cell is built on.
        self.build_gains = [
            [values[height + 1] - values[height] for height in range(TOP_HEIGHT)]
            for values in self._neighbour_values
        ]
        self._spots: dict[int, float] = {}

    def value(self, position: Position) -> float:
        heights, terrain, own, enemies = position
        value = 0.0
        for cell in own:
            value += self.spot(heights, terrain, cell)
        for cell in enemies:
            value -= self.spot(heights, terrain, cell)
        if self._territory:
            own_cells, enemy_cells = territories(position)
            if not self._double_territory:
                enemy_cells &= ~own_cells
            # Otherwise the ties cancel, which gives the mean of the two counts.
            value += self._territory * (own_cells.bit_count() - enemy_cells.bit_count())
        return value

    def spot(self, heights: list[int], terrain: int, cell: int) -> float:
        """What a unit gains by standing there: its height and the cells around it."""
        window = terrain >> cell - _CORNER & _WINDOW
        value = self._spots.get(window)
        if value is None:
            if len(self._spots) >= _MOST_SPOTS:
                self._spots.clear()
            value = self._spots[window] = self._appraise(heights, cell)
        return value

    def _appraise(self, heights: list[int], cell: int) -> float:
        standing = heights[cell]
        around = [heights[neighbour] for neighbour in NEIGHBOURS[cell]]
        values = self._neighbour_values[standing]
        mobile = min(around) <= min(standing + 1, SCORING_HEIGHT)
        base = self._level * standing if mobile else self._trapped
        return base + sum([values[height] for height in around])
