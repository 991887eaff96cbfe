"""A straight piece of a wall or of a box's outline."""

from __future__ import annotations

from math import sqrt

from engines.coderacing.constants import EPSILON


class Segment:
    """From (x1, y1) to (x2, y2), on the line `a·x + b·y + c = 0`.

    The arithmetic is the organiser's: between parallel boxes, rounding picks the contact point.
    """

    def __init__(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.x1 = x1
        self.y1 = y1
        self.x2 = x2
        self.y2 = y2
        self.a = a = y2 - y1
        self.b = b = x1 - x2
        self.c = (y1 - y2) * x1 + (x2 - x1) * y1
        self.length = sqrt(a * a + b * b)

    def normal(self) -> tuple[float, float]:
        """For the edge of a box, it points outwards."""
        return self.a / self.length, self.b / self.length

    def side(self, x: float, y: float) -> float:
        """The point's signed distance along the normal."""
        return (self.a * x + self.b * y + self.c) / self.length

    def spans(self, x: float, y: float) -> bool:
        """Whether a point of the line lies between the ends."""
        x1, y1, x2, y2 = self.x1, self.y1, self.x2, self.y2
        if x1 > x2:
            x1, x2 = x2, x1
        if y1 > y2:
            y1, y2 = y2, y1
        return x1 - EPSILON < x < x2 + EPSILON and y1 - EPSILON < y < y2 + EPSILON

    def nearest(self, x: float, y: float) -> tuple[float, float]:
        along = ((y - self.y1) * self.a - (x - self.x1) * self.b) / self.length
        if along <= 0.0:
            return self.x1, self.y1
        if along >= self.length:
            return self.x2, self.y2
        side = self.side(x, y)
        return x - side * (self.a / self.length), y - side * (self.b / self.length)
