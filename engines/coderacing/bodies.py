"""The things on a track, but for cars and walls, and what all of them have in common."""

from __future__ import annotations

from math import cos, floor, inf, pi, sin, sqrt
from typing import Final

from mypy_extensions import mypyc_attr

from engines.coderacing.constants import (
    BONUS_MASS,
    BONUS_SIZE,
    EPSILON,
    SLICK_LIFE,
    SLICK_RADIUS,
    SUB_STEP,
    THROW_SPEED,
    TILE,
    TYRE_MASS,
    TYRE_RADIUS,
    WASHER_MASS,
    WASHER_RADIUS,
)
from engines.coderacing.segment import Segment

#: Kinds of body, as bits: two bodies can touch if each one's `touches` holds the other's kind.
WALL: Final = 1
CAR: Final = 2
BONUS: Final = 4
WASHER: Final = 8
TYRE: Final = 16
SLICK: Final = 32

PI: Final = pi
FULL_TURN: Final = 2 * pi


# "serializable" lets `copy.copy` work on the compiled class and on those derived from it.
@mypyc_attr(serializable=True)
class Body:
    """Unless a subclass says otherwise, a disc of radius `reach`. A fixed one has infinite mass."""

    def __init__(
        self, kind: int, touches: int, x: float, y: float, reach: float, mass: float
    ) -> None:
        self.id = 0
        self.kind = kind
        self.touches = touches
        self.removed = False
        self.x = x
        self.y = y
        self.vx = 0.0
        self.vy = 0.0
        self.angle = 0.0
        self.spin = 0.0
        #: No part of the body is farther than this from its position.
        self.reach = reach
        self.mass = mass
        self.inertia = mass * reach * reach / 2
        self.elasticity = 1.0
        self.grip = 1.0
        #: The body's tile, and its rank in the order of coming onto tiles.
        self.column = floor(x / TILE)
        self.row = floor(y / TILE)
        self.tile_left = self.column * TILE
        self.tile_top = self.row * TILE
        self.arrival = 0
        #: How far the body can yet move without need to look for walls, and for other bodies.
        self.wall_slack = 0.0
        self.body_slack = 0.0

    def move(self) -> None:
        """One sub-step of free motion."""

    def half_spans(self) -> tuple[float, float]:
        """How far the body extends from its position in x and in y."""
        return self.reach, self.reach

    def distance_to(self, x: float, y: float) -> float:
        """From the body's outline to a point; 0 or less if it is inside."""
        return length(x - self.x, y - self.y) - self.reach


class Box(Body):
    def __init__(
        self, kind: int, touches: int, x: float, y: float, along: float, across: float, mass: float
    ) -> None:
        super().__init__(kind, touches, x, y, length(along, across) / 2, mass)
        self.inertia = mass * (along * along + across * across) / 12
        self.half_length = along / 2
        self.half_width = across / 2
        #: The cosine and sine of the angle, kept in step with it.
        self.heading_x = 1.0
        self.heading_y = 0.0

    def turn_to(self, angle: float) -> None:
        self.angle = angle
        self.heading_x = cos(angle)
        self.heading_y = sin(angle)

    def half_spans(self) -> tuple[float, float]:
        cosine, sine = abs(self.heading_x), abs(self.heading_y)
        return (
            self.half_length * cosine + self.half_width * sine,
            self.half_length * sine + self.half_width * cosine,
        )

    def distance_to(self, x: float, y: float) -> float:
        dx, dy = x - self.x, y - self.y
        along = abs(dx * self.heading_x + dy * self.heading_y) - self.half_length
        across = abs(dy * self.heading_x - dx * self.heading_y) - self.half_width
        if along > 0.0 and across > 0.0:
            return sqrt(along * along + across * across)
        return along if along > across else across

    def edges(self) -> list[Segment]:
        """Clockwise from the rear left corner. Each begins at one of the four corners."""
        cosine, sine = _snapped(self.heading_x), _snapped(self.heading_y)
        ahead_x, ahead_y = self.half_length * cosine, self.half_length * sine
        left_x, left_y = self.half_width * sine, self.half_width * -cosine
        rear_x, rear_y = self.x - ahead_x, self.y - ahead_y
        front_x, front_y = self.x + ahead_x, self.y + ahead_y
        return [
            Segment(rear_x + left_x, rear_y + left_y, front_x + left_x, front_y + left_y),
            Segment(front_x + left_x, front_y + left_y, front_x - left_x, front_y - left_y),
            Segment(front_x - left_x, front_y - left_y, rear_x - left_x, rear_y - left_y),
            Segment(rear_x - left_x, rear_y - left_y, rear_x + left_x, rear_y + left_y),
        ]


class Bonus(Box):
    def __init__(self, x: float, y: float, bonus_type: int) -> None:
        super().__init__(BONUS, WALL | CAR | BONUS, x, y, BONUS_SIZE, BONUS_SIZE, BONUS_MASS)
        self.type = bonus_type


class Slick(Body):
    def __init__(self, x: float, y: float) -> None:
        super().__init__(SLICK, CAR, x, y, SLICK_RADIUS, inf)
        self.life = SLICK_LIFE


class Projectile(Body):
    """A washer or a tyre."""

    def __init__(self, kind: int, thrower: Body, seat: int, angle: float, tick: int) -> None:
        is_tyre = kind == TYRE
        super().__init__(
            kind,
            WALL | CAR | WASHER | TYRE if is_tyre else CAR | TYRE,
            thrower.x,
            thrower.y,
            TYRE_RADIUS if is_tyre else WASHER_RADIUS,
            TYRE_MASS if is_tyre else WASHER_MASS,
        )
        self.vx = THROW_SPEED * cos(angle)
        self.vy = THROW_SPEED * sin(angle)
        self.angle = wrapped(angle)
        self.thrower_id = thrower.id
        self.seat = seat
        self.thrown_at = tick
        #: Until its first contact, it passes through the car that threw it.
        self.fresh = True

    def move(self) -> None:
        dx, dy = self.vx * SUB_STEP, self.vy * SUB_STEP
        self.x += dx
        self.y += dy
        if self.spin != 0.0:
            self.angle = wrapped(self.angle + self.spin * SUB_STEP)
        travel = abs(dx) + abs(dy)
        self.wall_slack -= travel
        self.body_slack -= travel


def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


def wrapped(angle: float) -> float:
    while angle > PI:
        angle -= FULL_TURN
    while angle < -PI:
        angle += FULL_TURN
    return angle


def _snapped(ratio: float) -> float:
    size = abs(ratio)
    if size < EPSILON:
        return 0.0
    if 1.0 - size < EPSILON:
        return 1.0 if ratio > 0.0 else -1.0
    return ratio
