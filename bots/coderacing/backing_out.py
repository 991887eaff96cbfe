"""Noticing that a car is stuck, and reversing it out."""

from math import copysign, cos, sin

from bots.coderacing.starter.client import Car, Move

#: A car is stuck when it stays this near to one spot for so many ticks with its engine pulling.
STUCK_DISTANCE = 25
STUCK_TICKS = 25
#: It backs out until it points nearly the right way, within these limits.
LEAST_DISTANCE = 100
NEARLY_RIGHT = 0.5
MOST_TICKS = 160


class BackingOut:
    def __init__(self) -> None:
        self._spot = 0j
        self._ticks_there = 0
        self._ticks_left = 0

    def move(self, car: Car, turn: float) -> Move | None:
        """Call it every tick, with the angle by which the car should turn. None: drive on."""
        moved = abs(complex(car.x, car.y) - self._spot)
        if self._ticks_left:
            self._ticks_left -= 1
            if moved > LEAST_DISTANCE and abs(turn) < NEARLY_RIGHT:
                self._ticks_left = 0
            return Move(power=-1.0, brake=car.power > 0, wheel=-copysign(1.0, turn))
        if moved > STUCK_DISTANCE or car.power < 0.5:
            self._spot, self._ticks_there = complex(car.x, car.y), 0
        self._ticks_there += 1
        if self._ticks_there > STUCK_TICKS:
            self._ticks_left, self._ticks_there = MOST_TICKS, 0
        return None


def forward_speed(car: Car) -> float:
    return car.vx * cos(car.angle) + car.vy * sin(car.angle)
