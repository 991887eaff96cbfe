"""Tosses a coin between a step towards any place and a shot at any enemy."""

from random import Random

from bots.accountant.protocol import read_turns
from bots.environment import bot_seed


def main() -> None:
    rng = Random(bot_seed())
    for _, _, enemies in read_turns():
        if rng.random() < 0.5:
            print(f"SHOOT {rng.choice(enemies)[0]}", flush=True)
        else:
            print(f"MOVE {rng.randrange(16_000)} {rng.randrange(9_000)}", flush=True)


if __name__ == "__main__":
    main()
