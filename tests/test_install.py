"""The package as players get it. Two installs cover both ends of what we support:

- a compiled wheel, with every dependency at its declared minimum;
- a git URL without a C compiler, on conda-forge's build of the newest Python.
"""

import json
import os
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from engines.registry import SHIPPED_GAMES
from tests.support.cli import ARENA, Arena
from tests.support.programs import run
from tests.support.reference import REFERENCE, ROOT
from tests.support.tools import require_tool

pytestmark = pytest.mark.install

UV = [sys.executable, "-m", "uv"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEWEST_PYTHON = PROJECT["classifiers"][-1].rpartition(" ")[2]


class Installed(Arena):
    def __init__(self, folder, venv):
        super().__init__(folder)
        self.program = venv / "bin" / "arena"

    def command(self, line, *more):
        return [self.program, *super().command(line, *more)[len(ARENA) :]]


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    clone, folder = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("wheel")
    run("git", "clone", ROOT, clone)
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, clone)
    run(*UV, "venv", "--python", sys.executable, folder / "venv")
    oldest = "--resolution", "lowest-direct", "--requirements", clone / "pyproject.toml"
    run(*UV, "pip", "install", "--python", folder / "venv", *oldest, *folder.glob("*.whl"))
    return folder / "venv"


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("git") / "conda"
    python = "-c", "conda-forge", f"python={NEWEST_PYTHON}"
    run(require_tool("micromamba"), "create", "-q", "-y", "-p", prefix, *python)
    no_compiler = {**os.environ, "CC": "no-compiler"}
    run(*UV, "pip", "install", "--python", prefix, f"git+file://{ROOT}", env=no_compiler)
    return prefix


def test_the_wheel_is_tried_with_every_declared_minimum(from_wheel):
    listed = json.loads(run(*UV, "pip", "list", "--python", from_wheel, "--format", "json"))
    installed = {package["name"]: Version(package["version"]) for package in listed}
    minimums = {
        wanted.name: Version(bound.version)
        for wanted in map(Requirement, PROJECT["dependencies"])
        for bound in wanted.specifier
        if bound.operator == ">="
    }
    assert len(minimums) == len(PROJECT["dependencies"])
    assert {name: installed[name] for name in minimums} == minimums


def test_a_version_is_restored_byte_for_byte_with_the_oldest_libraries(from_wheel, tmp_path):
    installed = Installed(tmp_path, from_wheel)
    installed("init wondev-woman")
    source = (tmp_path / "bot.py").read_bytes()
    installed("bots tag bot.py start")
    installed.write("bot.py", "print()")
    installed("bots restore bot.py@start")
    assert (tmp_path / "bot.py").read_bytes() == source


@pytest.mark.parametrize(("way", "is_compiled"), [("from_wheel", True), ("from_git", False)])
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
    twin = "from referee.match.seat import Streak; print(Streak.__module__)"
    assert ("c_streak" in run(venv / "bin" / "python", "-P", "-c", twin)) == is_compiled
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
    files = [file for game in SHIPPED_GAMES for file in (REFERENCE / game).glob("*.jsonl.gz")]
    verified = Installed(tmp_path, from_wheel).json("verify", *files)
    assert verified["agreeing"] == verified["records"] >= 1025
