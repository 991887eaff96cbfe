"""Which tiles are joined, as far as a bot has seen, and the quickest way through the waypoints."""

from heapq import heappop, heappush

from bots.coderacing.starter.client import EXITS, TILE_SIZE

Tile = tuple[int, int]

#: In tiles of straight road.
TURN_COST = 0.5
ABOUT_TURN_COST = 8.0


def tile_at(x: float, y: float) -> Tile:
    return int(x // TILE_SIZE), int(y // TILE_SIZE)


def exits(tiles: list[bytes], tile: Tile) -> list[Tile]:
    """The steps that may lead out of a tile. One under fog is taken for a crossroads."""
    column, row = tile
    return [
        (across, down)
        for across, down in _sides(tiles, column, row)
        if (-across, -down) in _sides(tiles, column + across, row + down)
    ]


def find_route(tiles: list[bytes], start: Tile, facing: Tile, goals: list[Tile]) -> list[Tile]:
    """The tiles from the start through each goal in turn; only the start if there is no way."""
    frontier: list[tuple[float, int, Tile, list[Tile]]] = [(0.0, 0, facing, [start])]
    visited = set()
    while frontier:
        cost, reached, came, route = heappop(frontier)
        tile = route[-1]
        reached += tile == goals[reached]
        if reached == len(goals):
            return route
        if (tile, came, reached) in visited:
            continue
        visited.add((tile, came, reached))
        for step in exits(tiles, tile):
            agreement = step[0] * came[0] + step[1] * came[1]
            turning = {1: 0.0, 0: TURN_COST, -1: ABOUT_TURN_COST}[agreement]
            onward = [*route, (tile[0] + step[0], tile[1] + step[1])]
            heappush(frontier, (cost + 1 + turning, reached, step, onward))
    return [start]


def _sides(tiles: list[bytes], column: int, row: int) -> tuple[Tile, ...]:
    inside = 0 <= column < len(tiles) and 0 <= row < len(tiles[0])
    return EXITS[tiles[column][row]] if inside else ()
