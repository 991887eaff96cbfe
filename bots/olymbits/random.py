"""Presses any key."""

from random import Random

from bots.environment import bot_seed
from bots.olymbits.protocol import read_turns, send


def main() -> None:
    rng = Random(bot_seed())
    for _ in read_turns():
        send(rng.choice("UDLR"))


if __name__ == "__main__":
    main()
