"""A track from a seed: a closed tour of straight runs between random bends."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from engines.coderacing.lap_time import NoLap, lap_time
from engines.coderacing.track import (
    DOWN,
    HORIZONTAL,
    LEFT,
    OPEN_SIDES,
    RIGHT,
    UP,
    VERTICAL,
    Tile,
    Track,
    beyond,
)
from engines.java_random import Sha1Random

LAP_TIMES = range(2500, 5501)
_CODES = {frozenset(sides): code for code, sides in enumerate(OPEN_SIDES)}


class _Step(NamedTuple):
    tile: Tile
    direction: int
    #: The index of the bend at which the step's run ends.
    next_bend: int


def generate_track(seed: int) -> Track:
    # A stream of its own, so that the match is the same when this track comes from a file.
    random = Sha1Random(~seed)
    while True:
        track = _try_track(random)
        if track is not None and track.lap_time in LAP_TIMES:
            return track


def _try_track(random: Sha1Random) -> Track | None:
    width, height, count = 8 + random.below(9), 8 + random.below(9), 4 + random.below(4)
    bend_columns = [random.below(width) for _ in range(count)]
    bend_rows = [random.below(height) for _ in range(count)]
    bends = [
        (bend_columns[(index + offset) % count], row)
        for index, row in enumerate(bend_rows)
        for offset in (0, 1)
    ]
    if any(bend == bends[index - 1] for index, bend in enumerate(bends)):
        return None
    steps = _tour(bends)
    columns = _lay_tiles(width, height, steps)
    if columns is None:
        return None
    for start, direction, next_bend in steps:
        if columns[start[0]][start[1]] in (VERTICAL, HORIZONTAL):
            waypoints = (start, *bends[next_bend:], *bends[:next_bend])
            try:
                return Track(columns, waypoints, direction, lap_time(columns, waypoints))
            except NoLap:
                break
    return None


def _tour(bends: list[Tile]) -> list[_Step]:
    steps = []
    for index, tile in enumerate(bends):
        next_bend = (index + 1) % len(bends)
        end = bends[next_bend]
        if end[1] == tile[1]:
            direction = RIGHT if end[0] > tile[0] else LEFT
        else:
            direction = DOWN if end[1] > tile[1] else UP
        while tile != end:
            steps.append(_Step(tile, direction, next_bend))
            tile = beyond(tile, direction)
    return steps


def _lay_tiles(width: int, height: int, steps: list[_Step]) -> tuple[bytes, ...] | None:
    """None if the tour runs along itself for more than a tenth of its length."""
    sides: defaultdict[Tile, set[int]] = defaultdict(set)
    repeated = 0
    for tile, direction, _ in steps:
        repeated += direction in sides[tile]
        sides[tile].add(direction)
        sides[beyond(tile, direction)].add(direction ^ 1)
    if 10 * repeated > len(steps):
        return None
    return tuple(
        bytes(_CODES[frozenset(sides[column, row])] for row in range(height))
        for column in range(width)
    )
