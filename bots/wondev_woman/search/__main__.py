import gc
import sys

from bots.environment import load_parameters
from bots.wondev_woman.search.player import Player
from bots.wondev_woman.turns import read_turns, send


def main() -> None:
    player = Player(load_parameters(__file__))
    # The search makes no reference cycles, and a collection could cost a turn its margin.
    gc.disable()
    for turn in read_turns(sys.stdin):
        send(player.reply(turn))


if __name__ == "__main__":
    main()
