"""A track: its tiles, its waypoints and the way that the cars face at the start."""

from __future__ import annotations

from typing import Final, NamedTuple

Tile = tuple[int, int]

#: Directions, numbered as on the wire, so that `direction ^ 1` is the opposite one.
LEFT: Final = 0
RIGHT: Final = 1
UP: Final = 2
DOWN: Final = 3
DIRECTION_NAMES: Final = ("LEFT", "RIGHT", "UP", "DOWN")
STEPS: Final = ((-1, 0), (1, 0), (0, -1), (0, 1))

EMPTY: Final = 0
VERTICAL: Final = 1
HORIZONTAL: Final = 2
UNKNOWN: Final = 12
#: By tile code, its sign in a `.map` file.
SIGNS: Final = "█║═╔╗╚╝╣╠╩╦╬"
#: By tile code, in the order in which the lap time's search tries them.
OPEN_SIDES: Final[tuple[tuple[int, ...], ...]] = (
    (),
    (UP, DOWN),
    (LEFT, RIGHT),
    (DOWN, RIGHT),
    (DOWN, LEFT),
    (UP, RIGHT),
    (UP, LEFT),
    (UP, DOWN, LEFT),
    (UP, DOWN, RIGHT),
    (UP, LEFT, RIGHT),
    (DOWN, LEFT, RIGHT),
    (UP, DOWN, LEFT, RIGHT),
)


class Track(NamedTuple):
    #: Tile codes, as `columns[column][row]`.
    columns: tuple[bytes, ...]
    waypoints: tuple[Tile, ...]
    direction: int
    #: The organiser's estimate of a lap, in ticks, on which the length of a match rests.
    lap_time: int

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def height(self) -> int:
        return len(self.columns[0])

    def road_tiles(self) -> list[Tile]:
        return [
            (column, row)
            for column, codes in enumerate(self.columns)
            for row, code in enumerate(codes)
            if code != EMPTY
        ]


def beyond(tile: Tile, direction: int) -> Tile:
    across, down = STEPS[direction]
    return tile[0] + across, tile[1] + down
