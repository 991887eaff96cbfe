import gc
from random import Random

from bots.accountant.protocol import read_turns
from bots.accountant.search.planner import Planner
from bots.environment import Stopwatch, bot_seed, load_parameters


def main() -> None:
    # A collection could outlast a turn, and counting references frees nearly all that we make.
    gc.disable()
    parameters = load_parameters(__file__)
    stopwatch = Stopwatch(bool(parameters["cpu_clock"]))
    rng = Random(bot_seed())
    planner: Planner | None = None
    limit_ms = parameters["first_turn_ms"]
    for turn in read_turns():
        stopwatch.restart()
        # The input is a surprise only if it comes from the record of another bot's match.
        if planner is None or planner.expected != turn:
            planner = Planner(turn, parameters, stopwatch, rng)
        print(planner.command(limit_ms), flush=True)
        limit_ms = parameters["turn_ms"]


if __name__ == "__main__":
    main()
