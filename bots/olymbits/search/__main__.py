"""The search bot's turn loop."""

import gc
import os

from bots.environment import Stopwatch, load_parameters
from bots.olymbits.protocol import parse_machines, read_turns, send


def main() -> None:
    # The contest gives one core, and numpy would start a thread on each as it is imported.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from bots.olymbits.search.strategy import Strategy

    # A turn leaves no cycles behind, so a collection could only cost time.
    gc.disable()
    parameters = load_parameters(__file__)
    stopwatch = Stopwatch(bool(parameters["cpu_clock"]))
    strategy = Strategy(parameters, stopwatch)
    for seat, lines in read_turns():
        stopwatch.restart()
        send(strategy.choose(seat, parse_machines(lines)))


if __name__ == "__main__":
    main()
