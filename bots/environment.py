"""What `arena` tells a bot through its environment: a seed, the time scale and parameters."""

import os
import time


def bot_seed() -> int | None:
    """The same for the same match and seat, so that a random bot repeats itself."""
    seed = os.environ.get("ARENA_BOT_SEED")
    return None if seed is None else int(seed)


def load_parameters(beside: str) -> dict[str, float]:
    """The defaults in the `parameters.toml` beside that file, overridden by `ARENA_PARAM_*`."""
    import tomllib

    with open(os.path.join(os.path.dirname(beside), "parameters.toml"), "rb") as file:
        defaults = tomllib.load(file)
    return {
        name: float(os.environ.get(f"ARENA_PARAM_{name.upper()}", default))
        for name, default in defaults.items()
    }


class Stopwatch:
    """Time in the contest's milliseconds, whatever `--time-scale` is.

    The wall clock is safe under any referee. CPU time keeps a bot's strength on a busy machine,
    but only the fair clock allows for it.
    """

    def __init__(self, cpu_clock: bool = False) -> None:
        self._now = time.process_time if cpu_clock else time.perf_counter
        self._ms_per_second = 1000 / float(os.environ.get("ARENA_TIME_SCALE", "1"))
        self._began = self._now()

    def restart(self) -> None:
        self._began = self._now()

    def elapsed_ms(self) -> float:
        return (self._now() - self._began) * self._ms_per_second
