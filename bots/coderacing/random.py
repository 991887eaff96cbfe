"""Holds a random move for a random while, mostly forwards."""

from random import Random

from bots.coderacing.starter.client import Car, Move, World, play
from bots.environment import bot_seed

POWERS = (-1.0, 0.5, 1.0, 1.0, 1.0)
WHEELS = (-1.0, -0.5, 0.0, 0.0, 0.5, 1.0)
SWITCH_CHANCE = 0.1


class RandomDriver:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._move = Move()
        self._held_until = 0

    def move(self, car: Car, world: World) -> Move:
        if world.tick >= self._held_until:
            random = self._random
            self._held_until = world.tick + random.randrange(10, 90)
            brake, throw, nitro, oil = (random.random() < SWITCH_CHANCE for _ in range(4))
            self._move = Move(
                random.choice(POWERS), brake, random.choice(WHEELS), throw, nitro, oil
            )
        return self._move


if __name__ == "__main__":
    shared_random = Random(bot_seed())
    play(lambda _game: RandomDriver(shared_random))
