"""What the referee costs, as ratios to a bare loop and a bare Python taken in the same run.

python -m benchmarks.speed [--peer 'COMMAND THAT PLAYS ONE OLYMBITS MATCH OF {bot}']
                           [--track default.map] [--runner-ticks 230]
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks import coderacing_engine
from benchmarks.support import ENVIRONMENT, Cost, Targets, arena, build_c, cost_of, scratch_folder

ROUNDS = 5
RACE_TICKS = 3720


def per_match(folder, few, many, line, *bots):
    """The difference between a long run and a short one leaves the start-up out."""
    short, long = (cost_of(arena(f"{line} --seed 1 -n {n}", *bots), folder) for n in (few, many))
    return Cost(*((more - less) / (many - few) for more, less in zip(long, short, strict=True)))


def match_cost(targets, folder, bot, peer):
    bare_loop, rounds = build_c("bare_loop", folder), []
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    for _ in range(ROUNDS):
        bare, pinned = (
            cost_of([*way, bare_loop, bot, "300"], folder).cpu_s / 300 for way in ([], one_core)
        )
        ours = per_match(folder, 150, 750, "run -g olymbits -j 1 --db cost.db", bot, bot).cpu_s
        rounds.append((ours / bare, ours, bare, pinned))
    ratio, ours, bare, pinned = sorted(rounds)[ROUNDS // 2]
    figure = f"{1000 * ours:.1f} ms, {ratio:.2f} × the bare loop's {1000 * bare:.1f}"
    targets.tell("CPU per Olymbits match", figure, "2 ×", ratio <= 2)
    figure = f"{ours / pinned:.2f} × its {1000 * pinned:.1f}"
    targets.tell("the same, with the bare loop kept on one core", figure)
    size = (folder / "cost.db").stat().st_size / (900 * ROUNDS)
    targets.tell("stored size of an Olymbits match", f"{size:,.0f} bytes", "3,000", size < 3000)
    if peer:
        command = [word.replace("{bot}", str(bot)) for word in shlex.split(peer)]
        theirs = median(cost_of(command, folder).cpu_s for _ in range(ROUNDS))
        targets.tell(
            "CPU per match of the peer", f"{1000 * theirs:,.0f} ms, {theirs / ours:.0f} × ours"
        )


def scaling(targets, folder, bot):
    thinker = f"{bot} UP 1"

    def seconds(jobs):
        return per_match(folder, 6, 48, f"run -g olymbits -j {jobs}", thinker, thinker).wall_s

    ratio = seconds(1) / seconds(2)
    targets.tell("2 jobs against 1, bots thinking 1 ms", f"{ratio:.2f} ×", "1.85 ×", ratio >= 1.85)


def start_up(targets, folder):
    def until_first_match():
        mark = folder / "started"
        mark.unlink(missing_ok=True)
        ENVIRONMENT["STARTED"] = str(mark)
        began, marker = time.time(), """sh -c '[ -e "$STARTED" ] || : > "$STARTED"'"""
        cost_of(arena("run -g olymbits -n 1000000 --sprt --margin 0.4", marker, marker), folder)
        return mark.stat().st_mtime - began

    rounds = [
        (
            cost_of([sys.executable, "-c", "pass"], folder).wall_s,
            cost_of(arena("--help"), folder).wall_s,
            until_first_match(),
        )
        for _ in range(2 * ROUNDS)
    ]
    python, helping, first = map(median, zip(*rounds, strict=True))
    for name, seconds, most in (
        ("arena --help", helping, 10),
        ("until the first match", first, 40),
    ):
        figure = (
            f"{1000 * seconds:.0f} ms, {seconds / python:.1f} × a bare Python's {1000 * python:.0f}"
        )
        targets.tell(name, figure, f"{most} ×", seconds <= most * python)


def replay_opening(targets, folder):
    for game in ("wondev-woman", "olymbits", "hypersonic", "accountant"):
        cost_of(arena(f"run -g {game} greedy -n 1 --seed 4 --db {game}.db"), folder)
        first, last = (
            min(
                cost_of(arena(f"replay 1 --turn {turn} --db {game}.db"), folder).wall_s
                for _ in range(3)
            )
            for turn in (1, "last")
        )
        figure = f"{last / first:.2f} × the first's {1000 * first:.0f} ms"
        targets.tell(f"replay at the last turn, {game}", figure, "1.5 ×", last <= 1.5 * first)


def race_ticks_per_second(folder, manner, flags):
    racer, times = f"{build_c('racer', folder)} {RACE_TICKS} {manner}", folder / "racer-cpu"
    ENVIRONMENT["RACER_CPU"] = str(times)

    def without_bots_s(matches):
        times.write_text("")
        line = f"run -g coderacing -j 1 --no-rotate -n {matches} -o ticks={RACE_TICKS} {flags}"
        cpu_s = cost_of(arena(f"{line} --db race.db", racer, racer), folder).cpu_s
        bots_s = list(map(float, times.read_text().split()))
        assert len(bots_s) == 4 * matches, "a race ended early"
        return cpu_s - sum(bots_s)

    return median(5 * RACE_TICKS / (without_bots_s(6) - without_bots_s(1)) for _ in range(3))


def racing(targets, folder, track, runner_ticks):
    doctor = subprocess.check_output(arena("doctor --json"), cwd=folder, env=ENVIRONMENT)
    print(f"CodeRacing, {'compiled' if json.loads(doctor)['compiled'] else 'not compiled'}:")
    targets.tell("the engine alone", f"{coderacing_engine.ticks_per_second():,.0f} ticks a second")
    setup = f"--setup {shlex.quote(str(track.resolve()))}" if track else ""
    ticks = race_ticks_per_second(folder, "kit", f"--seed 7 {setup}")
    figure = f"{ticks:,.0f} ticks a second, {ticks / runner_ticks:.1f} × the runner's"
    targets.tell(
        "the race that the runner was timed on", figure, "25 ×", ticks >= 25 * runner_ticks
    )
    ticks = race_ticks_per_second(folder, "weave", "--seed 1")
    targets.tell("a race of cars that grind along the walls", f"{ticks:,.0f} ticks a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="{bot} stands for a bot that any referee can run")
    parser.add_argument(
        "--track", type=Path, help="the map that the organiser's runner was timed on"
    )
    parser.add_argument(
        "--runner-ticks", type=float, default=230, help="for each second of its CPU"
    )
    given, targets = parser.parse_args(), Targets()
    with scratch_folder() as folder:
        bot = build_c("instant", folder)
        match_cost(targets, folder, bot, given.peer)
        scaling(targets, folder, bot)
        start_up(targets, folder)
        replay_opening(targets, folder)
        racing(targets, folder, given.track, given.runner_ticks)
    targets.exit()


if __name__ == "__main__":
    main()
