"""What the benchmarks share: building their bots, running `arena`, and telling the results."""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

BOTS = Path(__file__).with_name("bots")
ARENA = [sys.executable, "-P", "-m", "referee"]
#: Without cached bytecode every start would be timed with a compile.
ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="arena-bench-") as folder:
        yield Path(folder)


def build_c(name, folder):
    binary = folder / name
    subprocess.run(["gcc", "-O2", "-pthread", BOTS / f"{name}.c", "-o", binary], check=True)
    return binary


class Cost(NamedTuple):
    wall_s: float
    #: Of the whole process tree.
    cpu_s: float


def cost_of(command, folder):
    def now():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    before = now()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
    return Cost(*(after - earlier for after, earlier in zip(now(), before, strict=True)))


def arena(line, *more):
    return [*ARENA, *shlex.split(line), *map(str, more)]


class Targets:
    """Prints each figure beside its target, and remembers any miss."""

    def __init__(self):
        self.missed = 0

    def tell(self, name, figure, target="", is_met=True):
        self.missed += not is_met
        outcome = f"  (target: {target}{'' if is_met else '; MISSED'})" if target else ""
        print(f"{name:<52}{figure}{outcome}", flush=True)

    def exit(self):
        sys.exit(1 if self.missed else 0)
