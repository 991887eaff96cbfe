"""The package as players get it: from a wheel, and from a git URL."""

import os
import sys

import pytest

from engines.registry import SHIPPED_GAMES
from tests.support.cli import ARENA, Arena
from tests.support.programs import run
from tests.support.reference import REFERENCE, ROOT

pytestmark = pytest.mark.install


class Installed(Arena):
    def __init__(self, folder, venv):
        super().__init__(folder)
        self.program = venv / "bin" / "arena"

    def command(self, line, *more):
        return [self.program, *super().command(line, *more)[len(ARENA) :]]


def install(venv, what, **variables):
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin" / "pip", "install", "--no-compile", what, env={**os.environ, **variables})
    return venv


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, folder)
    return folder


@pytest.fixture(scope="module")
def from_wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, clone)
    return install(folder / "venv", *folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_git_without_a_compiler(tmp_path_factory):
    return install(tmp_path_factory.mktemp("git") / "venv", f"git+file://{ROOT}", CC="no-compiler")


@pytest.mark.parametrize(
    ("way", "is_compiled"), [("from_wheel", True), ("from_git_without_a_compiler", False)]
)
def test_an_install_plays_the_same_matches_in_any_folder(
    request, tmp_path, arena, way, is_compiled
):
    venv = request.getfixturevalue(way)
    (tmp_path / "elsewhere").mkdir()
    installed = Installed(tmp_path / "elsewhere", venv)
    assert installed.json("run -g wondev-woman greedy random -n 60")["verdict"] == "better"
    for package in ("bots", "engines"):
        installed.write(f"{package}/__init__.py", "raise SystemExit('the wrong package')")
    assert (
        installed.json("ladder -g olymbits random greedy random -n 9")["bots"][0]["name"]
        == "greedy"
    )
    assert "greedy" in installed("replay 1").stdout
    assert installed.json("doctor")["compiled"] == is_compiled
    assert "Usage" in run(venv / "bin" / "arena-referee", "--help")
    for line in ("init coderacing --lang cpp", "report --html r.html", "replay 1 --html m.html"):
        installed(line)
    for command in (installed, arena):
        for game in SHIPPED_GAMES:
            command(f"run {one_short_match(game)} greedy random --db same.db")
    assert played(installed) == played(arena)


@pytest.mark.parametrize("game", SHIPPED_GAMES)
def test_search_bots_and_replays_work_with_the_compiled_modules(from_wheel, tmp_path, game):
    installed = Installed(tmp_path, from_wheel)
    # A timeout is for the benchmarks to judge; a crash is what compiling could cause.
    summary = installed.json(f"run {one_short_match(game)} search random --forgive 99")
    assert [bot["faults"]["crash"] + bot["faults"]["invalid"] for bot in summary["bots"]] == [0, 0]
    assert "search" in installed("replay 1 --turn 2").stdout


def one_short_match(game):
    short = "-o ticks=600" if game == "coderacing" else ""
    return f"-g {game} -n 1 --no-rotate --seed 1 -j 1 {short}"


def played(arena):
    untimed = ("ms", "stderr", "exchanges")
    return [
        {key: value for key, value in match.items() if key not in untimed}
        | {"inputs": [exchange["input"] for exchange in match.get("exchanges", ())]}
        for match in arena.export("--db same.db")
    ]


@pytest.mark.reference
def test_the_compiled_engines_reproduce_every_record(from_wheel, tmp_path):
    verified = Installed(tmp_path, from_wheel).json(
        "verify", *sorted(REFERENCE.glob("*/*.jsonl.gz"))
    )
    assert verified["agreeing"] == verified["records"] >= 1025
