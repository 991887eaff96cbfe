"""Walks towards random cells and now and then lays a bomb, heedless of blasts."""

import sys
from random import Random

from bots.environment import bot_seed

BOMB_CHANCE = 0.1


def main() -> None:
    rng = Random(bot_seed())
    width, height, _seat = map(int, input().split())
    while True:
        for _ in range(height):
            input()
        for _ in range(int(input())):
            input()
        keyword = "BOMB" if rng.random() < BOMB_CHANCE else "MOVE"
        print(keyword, rng.randrange(width), rng.randrange(height), flush=True)


if __name__ == "__main__":
    try:
        main()
    except EOFError:
        sys.exit()
