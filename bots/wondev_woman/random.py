"""Plays any of the legal actions."""

import sys
from random import Random

from bots.environment import bot_seed
from bots.wondev_woman.turns import RESIGN, read_turns, send


def main() -> None:
    rng = Random(bot_seed())
    for turn in read_turns(sys.stdin):
        send(rng.choice(turn.actions or [RESIGN]))


if __name__ == "__main__":
    main()
