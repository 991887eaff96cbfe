"""`make demo` on a fresh clone."""

import sys

import pytest

from tests.support.programs import run
from tests.support.reference import ROOT

pytestmark = pytest.mark.install


def test_make_demo_plays_a_batch_and_a_ladder_and_shows_a_frame(tmp_path):
    run("git", "clone", ROOT, tmp_path)
    shown = run("make", "demo", f"PYTHON={sys.executable}", cwd=tmp_path)
    assert "greedy is better than random" in shown and "head to head" in shown
    assert "turn 20" in shown.lower()
    assert run("git", "status", "--porcelain", cwd=tmp_path) == ""
