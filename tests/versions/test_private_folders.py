"""No seat sees what another wrote, and nothing written is lost."""

import os
import time
from contextlib import closing

import pytest

from referee.api.workspace import Workspace
from referee.errors import Unkept
from referee.programs.private import PrivateFolders
from referee.system.watch import Watch
from referee.view.faults import stderr_lines
from tests.support.picking import add_pick
from tests.versions.conftest import job_of, output_of


@pytest.fixture(params=["told by the system", "by looking"])
def folders(request, monkeypatch):
    if request.param == "by looking":
        monkeypatch.setattr(Watch, "add", lambda *_: False)
    with closing(PrivateFolders()) as folders:
        yield folders


@pytest.fixture
def launch_of(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)

    def launch_of(script):
        arena.write("bot.sh", script)
        with Workspace({}) as workspace:
            return workspace.installer.install(workspace.finder(None).find("sh bot.sh"))

    return launch_of


def play_twice(folders, launch):
    """Two matches of two seats: what each seat printed, and what each match left."""
    said, written = [], []
    for _ in range(2):
        with folders.visit(job_of(launch, launch)) as visit:
            said += map(output_of, visit.job.launches)
        written.append(sorted(visit.written))
    return said, written


@pytest.mark.parametrize(
    ("script", "said", "left"),
    [
        ("ls memo 2>&-; echo new; echo 1 >memo", "new", {"memo": b"1\n"}),
        ("mkdir a && echo 1 >a/b && echo made", "made", {"a/b": b"1\n"}),
        (
            "echo 1 >>logs/old.log; echo 2 >../up; echo on",
            "on",
            {"logs/old.log": b"1\n", "_up/up": b"2\n"},
        ),
        ("cat kept.txt; echo two >kept.txt", "one", {"kept.txt": b"two\n"}),
        ("cat kept.txt; rm kept.txt", "one", {}),
        ("n=old; echo 1 >logs/$n.log; cat logs/$n.log", "1", {"logs/old.log": b"1\n"}),
    ],
)
def test_every_seat_starts_afresh_and_what_it_wrote_is_kept(
    folders, launch_of, arena, script, said, left
):
    arena.write("kept.txt", "one")
    arena.write("logs/old.log", "old")
    files = sorted((seat, name, content) for seat in (0, 1) for name, content in left.items())
    assert play_twice(folders, launch_of(script)) == ([said] * 4, [files] * 2)
    assert (arena.folder / "kept.txt").read_text() == "one"
    assert not (arena.folder / "memo").exists()


@pytest.mark.parametrize(
    "script", ["cat $(echo w | tr w x)", "n=$(echo w | tr w x); echo >>$n; cat $n"]
)
def test_a_read_of_a_decoy_is_found_out_in_any_seat(folders, launch_of, arena, script):
    launch = launch_of("true")
    with folders.visit(job_of(launch)):
        pass
    arena.write("x", "left out")
    reader = launch_of(script.replace("w x", "w '\\170'"))
    with pytest.raises(Unkept) as raised, folders.visit(job_of(launch, reader)) as visit:
        output_of(visit.job.launches[1])
    assert raised.value.paths == [str(arena.folder / "x")]


def test_the_folders_are_used_again_and_removed_in_the_end(launch_of):
    launch = launch_of("pwd")
    with closing(PrivateFolders()) as folders:
        said, _ = play_twice(folders, launch)
    assert said[:2] == said[2:] and said[0] != said[1]
    assert not any(map(os.path.exists, said))


def test_a_traceback_names_the_players_own_file(launch_of, arena):
    with closing(PrivateFolders()) as folders:
        said, _ = play_twice(folders, launch_of('echo "File \\"$0\\", line 1"'))
    assert stderr_lines(said[0]) == [f'stderr: File "{arena.folder}/bot.sh", line 1']


LATE_READER = """import sys
for turn, _ in enumerate(sys.stdin):
    open('log.txt', 'a').write('.')
    print(open('txt.w'[::-1]).read() if turn else 1, flush=True)
"""


def test_a_run_starts_again_with_a_file_of_a_later_turn_and_leaves_no_trace_of_the_first(arena):
    add_pick(arena)
    arena.write("bot.py", LATE_READER)
    arena.write("other.py", "import sys\nfor _ in sys.stdin: print(2, flush=True)")
    arena.write("w.txt", "7")
    arena("bots tag bot.py mine")
    done = arena("ladder --name week -j 1 -n 2 -o turns=2 bot.py other.py")
    assert "bot.py also opens w.txt. Starting again" in done.stderr
    (run,) = arena.json("runs")
    kept = arena.json("bots list bot.py")
    assert [version["tags"] for version in kept] == [["mine"]]
    table = arena.json("ladder --name week --show")["bots"]
    assert {bot["name"]: bot["mean_score"] for bot in table} == {"bot.py": 8, "other.py": 4}
    written = f"results/written/run-{run['run']}"
    assert f"What the bots wrote is in {written}" in done.stderr
    logs = sorted((arena.folder / written).glob("*/*/*"))
    assert [(log.parts[-3:], log.read_text()) for log in logs] == [
        (("match-1", "seat-0", "log.txt"), ".."),
        (("match-2", "seat-1", "log.txt"), ".."),
    ]


def test_a_version_that_has_played_stays_when_a_file_is_found_later(arena):
    add_pick(arena)
    arena.write("bot.py", LATE_READER)
    arena.write("w.txt", "7")
    short = arena.json("run --seats 1 -j 1 -n 1 -o turns=1 bot.py")["bots"][0]["version"]
    long = arena.json("run --seats 1 -j 1 -n 1 -o turns=2 bot.py")["bots"][0]["version"]
    assert [kept["version"] for kept in arena.json("bots")] == [short, long]


def test_a_decoy_that_was_written_over_is_there_again(folders, launch_of, arena):
    arena.write("x", "left out")
    launch = launch_of("read how; $how")
    with folders.visit(job_of(launch)) as visit:
        os.unlink(f"{visit.job.launches[0].folder}/x")
    with pytest.raises(Unkept), folders.visit(job_of(launch)) as visit:
        output_of(visit.job.launches[0], "cat x\n")


def test_a_file_that_is_written_during_the_run_is_a_channel_and_no_part_of_the_bot(
    folders, launch_of, arena
):
    launch = launch_of('read name; cat "$name"')
    time.sleep(0.02)  # A file's time is only as fine as the kernel's tick.
    channel = arena.write("orders", "go")
    with folders.visit(job_of(launch)) as visit:
        assert output_of(visit.job.launches[0], f"{channel}\n") == "go"


def test_no_match_is_stored_once_a_file_that_is_read_in_place_has_changed(arena):
    add_pick(arena, "[bots.me]\ncommand = 'sh bot.sh'\nfolder = '.'")
    arena.write("w.txt", "1\n")
    arena.write("bot.sh", "while read turn; do read w <w.txt; echo 2 >w.txt; echo $w; done")
    told = arena.error("run --seats 1 -n 2 -j 1 me", status=1)
    assert "me has changed during the run" in told and "w.txt" in told
    assert arena.json("matches") == [] and "`writes`" in told
    add_pick(arena, "[bots.me]\ncommand = 'sh bot.sh'\nfolder = '.'\nwrites = '*.txt'")
    arena.write("w.txt", "1\n")
    assert arena.json("run --seats 1 -n 2 -j 1 me")["bots"][0]["total_score"] == 1 + 5 * 2
