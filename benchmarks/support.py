"""What the benchmarks share: building their bots, running `arena`, and telling the results."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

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
