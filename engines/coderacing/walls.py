"""The lines, arcs and posts that bound the road, and an index of them by place."""

from __future__ import annotations

from math import atan2, floor, inf
from typing import Final

from engines.coderacing.bodies import BONUS, CAR, FULL_TURN, PI, TYRE, WALL, Body, length
from engines.coderacing.constants import CAR_REACH, MARGIN, TILE
from engines.coderacing.segment import Segment
from engines.coderacing.track import DOWN, LEFT, OPEN_SIDES, RIGHT, UP, Track

#: `Walls.around` leaves out only the walls that are at least this far from any body there.
HORIZON: Final = 100.0
_CELL: Final = 200.0


class Wall(Body):
    def __init__(self, x: float, y: float, reach: float) -> None:
        super().__init__(WALL, CAR | BONUS | TYRE, x, y, reach, inf)
        self.elasticity = 0.5
        self.grip = 0.25
        #: The upright rectangle that holds the wall.
        self.middle_x = x
        self.middle_y = y
        self.half_x = reach
        self.half_y = reach

    def gap(self, body: Body, half_x: float, half_y: float) -> float:
        """No more than the distance to a body that has these half spans."""
        in_x = abs(body.x - self.middle_x) - self.half_x - half_x
        in_y = abs(body.y - self.middle_y) - self.half_y - half_y
        return in_x if in_x > in_y else in_y


class Line(Wall):
    def __init__(self, x1: float, y1: float, x2: float, y2: float) -> None:
        super().__init__((x1 + x2) / 2, (y1 + y2) / 2, length(x2 - x1, y2 - y1) / 2)
        self.segment = Segment(x1, y1, x2, y2)
        self.half_x = abs(x2 - x1) / 2
        self.half_y = abs(y2 - y1) / 2


class Arc(Wall):
    """The quarter circle that rounds the outside of a corner. Its position is its centre."""

    def __init__(self, x: float, y: float, on_left: bool, on_top: bool) -> None:
        super().__init__(x, y, MARGIN)
        self.first_angle = _first_angle(on_left, on_top)
        self.half_x = self.half_y = MARGIN / 2
        self.middle_x += -self.half_x if on_left else self.half_x
        self.middle_y += -self.half_y if on_top else self.half_y

    def faces(self, x: float, y: float) -> bool:
        """Whether the point, seen from the centre, is within the arc's angles."""
        angle = atan2(y - self.y, x - self.x)
        if angle < self.first_angle:
            angle += FULL_TURN
        return angle <= self.first_angle + PI / 2


class Post(Wall):
    """The disc on the inside of a corner."""

    def __init__(self, x: float, y: float, on_left: bool, on_top: bool) -> None:
        super().__init__(x, y, MARGIN)
        #: Where the quarter begins that juts into the post's own tile. Only that is drawn.
        self.first_angle = _first_angle(not on_left, not on_top)

    def gap(self, body: Body, half_x: float, half_y: float) -> float:
        return body.distance_to(self.x, self.y) - MARGIN


class Walls:
    """All the walls of a track. They never change, so the clones of a match share them."""

    def __init__(self, track: Track) -> None:
        pieces = [
            wall
            for column, row in track.road_tiles()
            for wall in _build_tile(column * TILE, row * TILE, track.columns[column][row])
        ]
        self.pieces = pieces
        self.count = len(pieces)
        self.post_count = sum(isinstance(wall, Post) for wall in pieces)
        self._by_tile: dict[tuple[int, int], list[Wall]] = {}
        self._by_cell: dict[tuple[int, int], list[Wall]] = {}
        for index, wall in enumerate(pieces):
            wall.arrival = index - len(pieces)
            self._by_tile.setdefault((wall.column, wall.row), []).append(wall)

    def around(self, x: float, y: float) -> list[Wall]:
        """The walls that a body here may have within reach, by column, row and arrival."""
        cell = floor(x / _CELL), floor(y / _CELL)
        walls = self._by_cell.get(cell)
        if walls is None:
            walls = self._by_cell[cell] = self._near(
                (cell[0] + 0.5) * _CELL, (cell[1] + 0.5) * _CELL
            )
        return walls

    def _near(self, x: float, y: float) -> list[Wall]:
        radius = length(_CELL, _CELL) / 2 + CAR_REACH + HORIZON
        column, row = floor(x / TILE), floor(y / TILE)
        return [
            wall
            for near_column in range(column - 1, column + 2)
            for near_row in range(row - 1, row + 2)
            for wall in self._by_tile.get((near_column, near_row), [])
            if wall.distance_to(x, y) <= radius
        ]


def _first_angle(leftwards: bool, upwards: bool) -> float:
    """Of the quarter of a circle that lies that way from its centre."""
    if leftwards:
        return PI if upwards else PI / 2
    return -PI / 2 if upwards else 0.0


def _build_tile(left: float, top: float, code: int) -> list[Wall]:
    """A line along each closed side, an arc where two meet, a post between two open sides."""
    sides = OPEN_SIDES[code]
    # Lines stop short of a closed side, to leave room for the arc.
    x1 = left if LEFT in sides else left + 2 * MARGIN
    x2 = left + TILE if RIGHT in sides else left + TILE - 2 * MARGIN
    y1 = top if UP in sides else top + 2 * MARGIN
    y2 = top + TILE if DOWN in sides else top + TILE - 2 * MARGIN
    walls: list[Wall] = []
    for side, x in ((LEFT, left + MARGIN), (RIGHT, left + TILE - MARGIN)):
        if side not in sides:
            walls.append(Line(x, y1, x, y2))
    for side, y in ((UP, top + MARGIN), (DOWN, top + TILE - MARGIN)):
        if side not in sides:
            walls.append(Line(x1, y, x2, y))
    corners = [
        (x_side, y_side, x, y)
        for x_side, x in [(LEFT, x1), (RIGHT, x2)]
        for y_side, y in [(UP, y1), (DOWN, y2)]
    ]
    for x_side, y_side, x, y in corners:
        if x_side not in sides and y_side not in sides:
            walls.append(Arc(x, y, x_side == LEFT, y_side == UP))
    for x_side, y_side, x, y in corners:
        if x_side in sides and y_side in sides:
            walls.append(Post(x, y, x_side == LEFT, y_side == UP))
    return walls
