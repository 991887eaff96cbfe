"""Takes over a car that stays slow: plans only go forwards, and are too short for a manoeuvre.

From another car it backs away, and leaves the search to find a way round. Anywhere else `greedy`
drives, which keeps trying and backs out when stuck, until the car is under way.
"""

from cmath import rect
from math import copysign

from bots.coderacing.backing_out import forward_speed
from bots.coderacing.greedy import Greedy
from bots.coderacing.starter.client import Car, Game, Move, World

SLOW = 4.0
UNDER_WAY = 9.0
PATIENCE_TICKS = 30
#: Long enough for the engine to go from full ahead to astern, and to pull for a while.
RETREAT_TICKS = 95
#: How long the search then has to get the car moving.
GRACE_TICKS = 80


class Rescue:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._slow_ticks = 0
        self._driver: Greedy | None = None
        self._retreat = Move()
        self._retreat_ends = 0

    def move(self, car: Car, world: World) -> Move | None:
        """Call it every tick. None: the car needs no rescue."""
        if world.tick < self._retreat_ends:
            return self._retreat
        speed = forward_speed(car)
        self._slow_ticks = self._slow_ticks + 1 if speed < SLOW else 0
        if speed > UNDER_WAY:
            self._driver = None
        elif self._slow_ticks > PATIENCE_TICKS:
            if car.power == 1 and speed < SLOW / 2 and (blocker := _blocker(car, world)):
                self._begin_retreat(world.tick, blocker)
            elif self._driver is None:
                self._driver = Greedy(self._game)
        if self._driver is None:
            return None
        return self._driver.move(car, world)._replace(throw=False, nitro=False, oil=False)

    def _begin_retreat(self, tick: int, blocker: complex) -> None:
        # In reverse, a wheel turned towards the blocker swings the nose away from it.
        self._retreat = Move(power=-1.0, wheel=copysign(1.0, blocker.imag))
        self._retreat_ends = tick + RETREAT_TICKS
        self._slow_ticks = -GRACE_TICKS
        self._driver = None


def _blocker(car: Car, world: World) -> complex | None:
    """Where a car is that stands against this one's nose: ahead + to the right × j."""
    for other in world.cars:
        offset = complex(other.x - car.x, other.y - car.y) * rect(1, -car.angle)
        touches_nose = car.width < offset.real < 1.25 * car.length and abs(offset.imag) < car.width
        if touches_nose and not other.finished:
            return offset
    return None
