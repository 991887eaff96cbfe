"""Keeps the walls and the distance maps for the track as far as it is known."""

from collections.abc import Mapping

from bots.coderacing.roads import Tile
from bots.coderacing.search.distance_map import DistanceMap, Roads
from bots.coderacing.search.wall_field import WallField
from bots.coderacing.starter.client import World

#: A map's last goal is at least this many tiles past the next waypoint, out of any plan's reach.
_TILES_AHEAD = 8


class Navigator:
    """Make a new one when the fog reveals a tile."""

    def __init__(self, world: World, parameters: Mapping[str, float]) -> None:
        self.tiles = world.tiles
        self.walls = WallField(world.tiles)
        self._roads = Roads(world.tiles)
        self._waypoints = world.waypoints
        self._costs = parameters
        self._maps: dict[int, DistanceMap] = {}

    def distances(self, waypoint: int) -> DistanceMap:
        """The map for a car whose next waypoint has this index."""
        if waypoint not in self._maps:
            self._maps = {waypoint: DistanceMap(self._roads, self._goals(waypoint), self._costs)}
        return self._maps[waypoint]

    def _goals(self, waypoint: int) -> list[Tile]:
        goals = [self._waypoints[waypoint]]
        tiles_ahead = 0
        while tiles_ahead < _TILES_AHEAD:
            column, row = self._waypoints[(waypoint + len(goals)) % len(self._waypoints)]
            tiles_ahead += abs(column - goals[-1][0]) + abs(row - goals[-1][1])
            goals.append((column, row))
        return goals
