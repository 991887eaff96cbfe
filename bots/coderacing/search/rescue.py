"""Frees a car that pushes in vain, against another car or a wall that the simulation has wrong."""

from cmath import rect
from math import copysign

from bots.coderacing.starter.client import Car, Move, World

#: A car is stuck when it stays this near to one spot for so many ticks at full power.
STUCK_DISTANCE = 35
STUCK_TICKS = 30
#: Long enough for the engine to go from full ahead to astern, and to pull for a while.
RETREAT_TICKS = 95


class Rescue:
    def __init__(self) -> None:
        self._spot = 0j
        self._ticks_there = 0
        self._retreat = Move()
        self._retreat_ends = 0

    def move(self, car: Car, world: World) -> Move | None:
        """Call it every tick. None: the car needs no rescue."""
        position = complex(car.x, car.y)
        if abs(position - self._spot) > STUCK_DISTANCE or abs(car.power) < 1:
            self._spot, self._ticks_there = position, 0
        self._ticks_there += 1
        if self._ticks_there > STUCK_TICKS and world.tick >= self._retreat_ends:
            self._retreat = _retreat(car, world)
            self._retreat_ends = world.tick + RETREAT_TICKS
        if world.tick >= self._retreat_ends:
            return None
        return self._retreat._replace(brake=self._retreat.power * car.power < 0)


def _retreat(car: Car, world: World) -> Move:
    power = -copysign(1.0, car.power)
    if power < 0 and (blocker := _blocker(car, world)):
        # In reverse, a wheel turned towards the blocker swings the nose away from it.
        return Move(power, wheel=copysign(1.0, blocker.imag))
    # The opposite lock goes on with the turn that the car was trying to make.
    return Move(power, wheel=-round(car.wheel))


def _blocker(car: Car, world: World) -> complex | None:
    """Where a car is that stands against this one's nose: ahead + to the right × j."""
    for other in world.cars:
        offset = complex(other.x - car.x, other.y - car.y) * rect(1, -car.angle)
        touches_nose = car.width < offset.real < 1.25 * car.length and abs(offset.imag) < car.width
        if touches_nose and not other.finished:
            return offset
    return None
