"""Takes over a car that stays slow, until it is under way again.

A plan is too short to see the end of a three-point turn, and the simulation does not know of
a car that blocks the way. `greedy` knows no better, but it keeps trying and backs out when stuck.
"""

from bots.coderacing.backing_out import forward_speed
from bots.coderacing.greedy import Greedy
from bots.coderacing.starter.client import Car, Game, Move, World

SLOW = 5.0
PATIENCE_TICKS = 30
UNDER_WAY = 9.0


class Rescue:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._slow_ticks = 0
        self._driver: Greedy | None = None

    def move(self, car: Car, world: World) -> Move | None:
        """Call it every tick. None: the car needs no rescue."""
        speed = forward_speed(car)
        self._slow_ticks = self._slow_ticks + 1 if speed < SLOW else 0
        if speed > UNDER_WAY:
            self._driver = None
        elif self._driver is None and self._slow_ticks > PATIENCE_TICKS:
            self._driver = Greedy(self._game)
        if self._driver is None:
            return None
        return self._driver.move(car, world)._replace(throw=False, nitro=False, oil=False)
