"""Ticks per CPU second of the CodeRacing engine alone, with the messages that it encodes.

Four `greedy` bots drive a whole race in this process. Their replies are then played again
under the clock, so that the bots' own work is not counted.
"""

import time

from bots.coderacing.greedy import Greedy
from bots.coderacing.in_process import race
from engines.coderacing import physics
from engines.coderacing.game import GAME

SEED = 1
REPEATS = 3


def ticks_per_second() -> float:
    replies = race(GAME.start(SEED), *[Greedy] * 4)
    return max(_replay(replies) for _ in range(REPEATS))


def _replay(replies: list[bytes]) -> float:
    began = time.process_time()
    engine = GAME.start(SEED)
    for reply in replies:
        engine.reply(reply)
    return int(engine.facts()["ticks"]) / (time.process_time() - began)


if __name__ == "__main__":
    build = "uncompiled" if physics.__file__.endswith(".py") else "compiled"
    print(f"coderacing engine, {build}: {ticks_per_second():,.0f} ticks per CPU second")
