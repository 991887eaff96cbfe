"""How far it is to the goal from any half-tile and heading: Dijkstra's search, run on demand.

A node is a leg (the number of goals passed), a cell of half a tile by half a tile and one of eight
headings. A step turns by at most an eighth, then goes one cell forwards or, dearly, backwards.
"""

from collections.abc import Mapping
from functools import cache
from heapq import heappop, heappush
from math import inf, pi

import numpy as np

from bots.coderacing.roads import Tile, exits
from bots.coderacing.search.arrays import Indices, Reals, Vectors
from bots.coderacing.starter.client import Car
from engines.coderacing.constants import TILE

CELL = TILE / 2
HEADINGS = 8
STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_ALL_HEADINGS = np.arange(HEADINGS)
_UNREACHABLE = 1e7
_LENGTHS = [abs(complex(*step)) * CELL for step in STEPS]
_WAYS = np.array([complex(*step) / abs(complex(*step)) for step in STEPS])


class Roads:
    """By cell and heading, whether a step that way stays on the road."""

    def __init__(self, tiles: list[bytes]) -> None:
        self.columns, self.rows = 2 * len(tiles), 2 * len(tiles[0])
        is_open = np.zeros((len(tiles), 2, len(tiles[0]), 2, HEADINGS), bool)
        for column, codes in enumerate(tiles):
            for row in range(len(codes)):
                if ways_out := exits(tiles, (column, row)):
                    is_open[column, :, row] = _open_steps(frozenset(ways_out))
        self.is_open: list[bool] = is_open.ravel().tolist()


@cache
def _open_steps(ways_out: frozenset[Tile]) -> list[list[list[bool]]]:
    """For a tile's four cells. No step may leave by two sides at once: a post is in the way."""
    allowed = {(0, 0), *ways_out}
    return [
        [
            [((x + across) // 2, (y + down) // 2) in allowed for across, down in STEPS]
            for y in (0, 1)
        ]
        for x in (0, 1)
    ]


class DistanceMap:
    def __init__(self, roads: Roads, goals: list[Tile], costs: Mapping[str, float]) -> None:
        self.goals = goals
        self._roads = roads
        self._reverse_factor = costs["reverse_factor"]
        self._turn_cost = costs["turn_cost"]
        self._askew_cost = costs["askew_cost"]
        self._leg_size = len(roads.is_open)
        self._goal_cells = [self._cells_of(goal) for goal in goals]
        #: By settled node: its distance, and the way that its first step goes.
        self._settled: dict[int, tuple[float, int]] = {}
        self._offered: dict[int, float] = {}
        self._frontier: list[tuple[float, int, int]] = []
        last_leg = (len(goals) - 1) * self._leg_size
        for cell in self._goal_cells[-1]:
            for heading in range(HEADINGS):
                self._offer(last_leg + cell * HEADINGS + heading, 0.0, heading)

    def look_up(
        self, legs: Indices, points: Vectors, angles: Reals, most: float = inf
    ) -> tuple[Reals, Vectors]:
        """The distance left from each state, and the way to go. The search stops at `most`."""
        columns = np.clip(points.real // CELL, 0, self._roads.columns - 1).astype(np.intp)
        rows = np.clip(points.imag // CELL, 0, self._roads.rows - 1).astype(np.intp)
        legs = np.minimum(legs, len(self.goals) - 1)
        firsts = legs * self._leg_size + (columns * self._roads.rows + rows) * HEADINGS
        distinct, places = np.unique(firsts, return_inverse=True)
        nodes = (distinct[:, None] + _ALL_HEADINGS).ravel().tolist()
        table = np.array([self._settle(node, most) for node in nodes]).reshape(-1, HEADINGS, 2)
        distances = table[places, :, 0]
        ways = _WAYS[table[:, :, 1].astype(np.intp)][places]
        from_centre = points - ((columns + 0.5) + 1j * (rows + 0.5)) * CELL
        distances -= (from_centre[:, None] * ways.conj()).real
        # A car may borrow any heading's distance, at a price for the angle between them.
        # Without that the map would have cliffs, and no slope to lead a turning car off them.
        eighths = np.abs((angles[:, None] * (4 / pi) - _ALL_HEADINGS + 4) % HEADINGS - 4)
        distances += np.maximum(eighths - 0.5, 0) * self._askew_cost
        best = np.arange(len(points)), distances.argmin(axis=1)
        return distances[best], ways[best]

    def from_car(self, car: Car) -> float:
        state = np.array([0]), np.array([complex(car.x, car.y)]), np.array([car.angle])
        [distance], _ = self.look_up(*state)
        return float(distance)

    def _settle(self, wanted: int, most: float) -> tuple[float, int]:
        while wanted not in self._settled:
            if not self._frontier or self._frontier[0][0] > most:
                return min(most, _UNREACHABLE), wanted % HEADINGS
            distance, node, step = heappop(self._frontier)
            if node not in self._settled:
                self._settled[node] = distance, step
                self._expand(node, distance, step)
        return self._settled[wanted]

    def _expand(self, node: int, distance: float, next_step: int) -> None:
        """Offer every node from which one step leads to this one."""
        leg, place = divmod(node, self._leg_size)
        cell, heading = divmod(place, HEADINGS)
        if leg > 0 and cell in self._goal_cells[leg - 1]:
            self._offer(node - self._leg_size, distance, next_step)
        backwards = (heading + HEADINGS // 2) % HEADINGS
        for step, undoing, factor in (
            (heading, backwards, 1.0),
            (backwards, heading, self._reverse_factor),
        ):
            if self._roads.is_open[cell * HEADINGS + undoing]:
                across, down = STEPS[undoing]
                origin = node - heading + (across * self._roads.rows + down) * HEADINGS
                straight = distance + _LENGTHS[step] * factor
                self._offer(origin + heading, straight, step)
                self._offer(origin + (heading + 1) % HEADINGS, straight + self._turn_cost, step)
                self._offer(origin + (heading - 1) % HEADINGS, straight + self._turn_cost, step)

    def _offer(self, node: int, distance: float, step: int) -> None:
        if distance < self._offered.get(node, inf):
            self._offered[node] = distance
            heappush(self._frontier, (distance, node, step))

    def _cells_of(self, tile: Tile) -> set[int]:
        column, row = tile
        return {(2 * column + x) * self._roads.rows + 2 * row + y for x in (0, 1) for y in (0, 1)}
