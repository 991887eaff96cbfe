"""Plays a match on stdin and stdout."""

import gc
import sys

from bots.environment import Stopwatch, load_parameters
from bots.hypersonic.protocol import read_turns
from bots.hypersonic.search.decision import Decision
from bots.hypersonic.terrain import Terrain


def main() -> None:
    parameters = load_parameters(__file__)
    stopwatch = Stopwatch(bool(parameters["cpu_clock"]))
    # A collection in mid-search could cost the turn, so memory is freed as each turn begins.
    gc.disable()
    gc.freeze()
    terrain = None
    for sight in read_turns(sys.stdin):
        terrain = terrain or Terrain(sight.ground)
        stopwatch.restart()
        decision = Decision(terrain, sight, parameters, stopwatch)
        gc.collect(0)
        action, depth = decision.choose()
        print(f"{action.reply()} depth {depth}", flush=True)


if __name__ == "__main__":
    main()
