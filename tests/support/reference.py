"""The recorded matches and vectors that live outside the project.

Tests that read them carry the `reference` mark, and fail if the folder is missing.
"""

import gzip
import json
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = Path(os.environ.get("ARENA_REFERENCE", ROOT.parent / "shared" / "reference"))


def read_records(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]
