"""The organiser's estimate of a lap's ticks: a depth-first search, its pruning part of the rule."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from engines.coderacing.track import OPEN_SIDES, Tile, beyond

#: On a wide field of crossroads the search is exponential, so it has to stop somewhere.
MOST_SEARCH_STEPS: Final = 2_000_000

_TURN_COST: Final = 90
_STREAK_DISCOUNT: Final = 10
_LEAST_COST: Final = 40
_TOLERATED_EXCESS: Final = 100
_NO_DIRECTION: Final = -1

#: The end of a trail: the leg's cost so far, its tile, the direction of its last step,
#: and how many steps in a row went that way.
_TrailEnd = tuple[int, Tile, int, int]


class NoLap(Exception):
    """The search does not get to the waypoint with this index."""

    def __init__(self, waypoint: int, cause: str) -> None:
        super().__init__(cause)
        self.waypoint = waypoint


def lap_time(columns: Sequence[bytes], waypoints: Sequence[Tile]) -> int:
    total = 0
    steps_left = MOST_SEARCH_STEPS
    end: _TrailEnd = (0, waypoints[0], _NO_DIRECTION, 0)
    for index in [*range(1, len(waypoints)), 0]:
        found, steps_left = _search_leg(columns, (0, *end[1:]), waypoints[index], steps_left)
        if steps_left < 0:
            cause = f"the track forks too much: timing a lap takes over {MOST_SEARCH_STEPS:,} steps"
            raise NoLap(index, cause)
        if found is None:
            raise NoLap(index, "no road leads to this waypoint from the one before it")
        end = found
        total += end[0]
    return total


def _search_leg(
    columns: Sequence[bytes], start: _TrailEnd, target: Tile, steps_left: int
) -> tuple[_TrailEnd | None, int]:
    cheapest: _TrailEnd | None = None
    best_costs: dict[Tile, int] = {}
    pending = [start]
    while pending and steps_left >= 0:
        steps_left -= 1
        end = cost, tile, came, _ = pending.pop()
        best_cost = best_costs.get(tile, cost)
        if cost > best_cost + _TOLERATED_EXCESS:
            continue
        # Exact: what a hopeless trail adds to `best_costs` could prune only hopeless trails.
        distance = abs(tile[0] - target[0]) + abs(tile[1] - target[1])
        if cheapest is not None and cost + _LEAST_COST * distance >= cheapest[0]:
            continue
        best_costs[tile] = min(cost, best_cost)
        onward = [_extend(end, side) for side in OPEN_SIDES[columns[tile[0]][tile[1]]]]
        arrival = next((step for step in onward if step[1] == target), None)
        if arrival is None:
            pending += [step for step in reversed(onward) if step[2] != came ^ 1]
        elif cheapest is None or arrival[0] < cheapest[0]:
            cheapest = arrival
    return cheapest, steps_left


def _extend(end: _TrailEnd, direction: int) -> _TrailEnd:
    cost, tile, came, streak = end
    if direction != came:
        streak = 0
    cost += max(_TURN_COST - _STREAK_DISCOUNT * streak, _LEAST_COST)
    return cost, beyond(tile, direction), direction, streak + 1
