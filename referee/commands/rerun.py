"""`arena rerun`."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import trio

from engines.contract import SocketEngine
from referee.commands.flags import BOT_HELP, NUMBER, complete_bot, database_flag, json_flag
from referee.commands.preparing import Workbench
from referee.commands.reading import Archive
from referee.config.bots import with_distinct_names
from referee.config.plan import Plan
from referee.coordinator.jobs import JobMaker
from referee.errors import UsageError
from referee.programs.program import Bot
from referee.record.block import Block
from referee.record.codec import as_bytes
from referee.record.match import FaultReport
from referee.record.playback import Playback
from referee.record.progress import Finished, Progress
from referee.store.journal import Journal
from referee.store.matches import StoredMatch, get_match, match_at, parameters_in
from referee.view.console import number
from referee.view.text import command_line, counted, one_line, print_json
from referee.worker.host import open_host
from referee.worker.job import Job
from referee.worker.rehearsal import Comparison, compare_replies, play_from
from referee.worker.seat import bot_seed

_MOST_SHOWN = 10


@click.command(epilog=BOT_HELP)
@click.argument("match_number", type=NUMBER, metavar="MATCH")
@click.option("--seat", type=int, metavar="N", help="From 0. Default: that of the run's first bot.")
@click.option("--bot", shell_complete=complete_bot, help="Put this bot in the seat instead.")
@click.option("--from-turn", type=int, metavar="T", help="Play on live from there, and store it.")
@click.option(
    "--input",
    "input_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Only write the seat's exact stdin, for a debugger or a profiler.",
)
@database_flag
@json_flag
def rerun(
    match_number: int,
    seat: int | None,
    bot: str | None,
    from_turn: int | None,
    input_file: Path | None,
    db: Path | None,
    as_json: bool,
) -> None:
    """Feed a seat's stored inputs to the same version, and report the first reply that differs.

    Exit 1 if one does. With --bot, show each turn in which that bot would have played otherwise.
    """
    if input_file is not None and from_turn is not None:
        raise UsageError("give either --input or --from-turn")
    with closing(Workbench(db)) as bench:
        archive = Archive(bench.require_database())
        match = get_match(archive.database, match_number)
        seat = match.seating.index(min(match.seating)) if seat is None else seat
        if seat not in range(len(match.seating)):
            raise UsageError(f"match {match.id} has the seats 0 to {len(match.seating) - 1}")
        playback, plan = archive.playback(match), archive.run(match.run).plan
        if not any(exchange.input for exchange in playback.exchanges()):
            raise UsageError(f"the referee of match {match.id} did not tell us the bots' inputs")
        bots = _seated_bots(archive, match)
        if bot is not None:
            (bots[seat],) = bench.bots(plan.conditions.game, [bot])
        jobs = JobMaker(plan, bench.installer)
        seating = range(len(bots)) if from_turn is not None else [seat] * len(bots)
        jobs.add_bots(bots, seating)
        job = jobs.job(match.block, tuple(seating), {})
        if input_file is not None:
            _write_input(bench, playback, job, seat, input_file, as_json)
        elif from_turn is not None:
            _play_on(bench, plan, match, bots, playback, job, from_turn, as_json)
        else:
            with open_host() as host:
                compare = partial(compare_replies, first_only=bot is None)
                comparison = trio.run(compare, host, playback, job, seat)
            _report(playback, comparison, bots[seat], seat, bot is None, as_json)


def _seated_bots(archive: Archive, match: StoredMatch) -> list[Bot]:
    bots, tuned = archive.run(match.run).bots, parameters_in(archive.database, match)
    return [bots[bot].with_parameters(tuned.get(bot, {})) for bot in match.seating]


def _report(
    playback: Playback, comparison: Comparison, bot: Bot, seat: int, is_same: bool, as_json: bool
) -> None:
    engine = playback.new_engine()

    def told(reply: str | bytes | None, fault: FaultReport | None) -> str:
        if reply is None:
            return f"{fault.kind}: {fault.cause}" if fault else "nothing"
        if isinstance(engine, SocketEngine):
            return engine.describe(as_bytes(reply))
        return as_bytes(reply).decode(errors="backslashreplace")

    differences = [
        {
            "turn": found.stored.turn,
            "stored": told(found.stored.answer.reply, found.stored.fault),
            "now": told(found.reply, found.fault),
        }
        for found in comparison.divergences
    ]
    who, replies = (
        f"{bot.name} ({bot.version}) in seat {seat}",
        counted(comparison.requests, "turn"),
    )
    if as_json:
        place = {"bot": bot.name, "version": bot.version, "seat": seat}
        print_json({**place, "requests": comparison.requests, "differences": differences})
    elif not differences:
        print(one_line(f"{who} replied as stored in all {replies}."))
    else:
        for difference in differences[:_MOST_SHOWN]:
            print(one_line('Turn {turn}: stored "{stored}", now "{now}"'.format(**difference)))
        unrepeatable = "is not repeatable: does it watch the clock, or ignore ARENA_BOT_SEED?"
        otherwise = f"plays otherwise in {len(differences)} of {replies}."
        print(one_line(f"{who} {unrepeatable if is_same else otherwise}"))
    if differences:
        raise click.exceptions.Exit(1)


def _write_input(
    bench: Workbench, playback: Playback, job: Job, seat: int, file: Path, as_json: bool
) -> None:
    if file.exists() and file.samefile(bench.project.database):
        raise UsageError(f"{file} is the database")
    inputs = (
        as_bytes(exchange.input) for exchange in playback.exchanges() if exchange.seat == seat
    )
    file.write_bytes(b"".join(inputs))
    launch, stdin = job.launches[seat], f"< {shlex.quote(str(file.absolute()))}"
    variables = {
        "ARENA_BOT_SEED": bot_seed(job.start.seed, seat),
        "ARENA_TIME_SCALE": f"{job.limits.time_scale:g}",
        **launch.environment,
    }
    command = shlex.join(
        ["env", *(f"{name}={value}" for name, value in variables.items()), *launch.argv]
    )
    if isinstance(playback.new_engine(), SocketEngine):
        serving = f"nc -l 127.0.0.1 31001 {stdin} > /dev/null & sleep 1"
        command = f"{serving}; {command} 127.0.0.1 31001 {'0' * 16}"
    else:
        command = f"{command} {stdin}"
    if Path(launch.folder) not in (Path.cwd(), Path("/")):
        command = f"(cd {shlex.quote(launch.folder)}; {command})"
    if as_json:
        print_json({"input": str(file), "command": command})
    else:
        print(one_line(f"Wrote the input of seat {seat} to {file}. To run the bot on it:"))
        print(one_line(command))


def _play_on(
    bench: Workbench,
    plan: Plan,
    match: StoredMatch,
    bots: Sequence[Bot],
    playback: Playback,
    job: Job,
    turn: int,
    as_json: bool,
) -> None:
    if playback.rules is None:
        raise UsageError("--from-turn needs a game with an engine")
    if not 0 <= turn <= match.record.turns:
        raise UsageError(f"match {match.id} ends with turn {match.record.turns}")
    with open_host() as host:
        record = trio.run(play_from, host, playback, job, turn)
    setup = plan.conditions.setup_of(match.block)
    conditions = replace(plan.conditions, setups=(setup,) if setup else (), rotate=False)
    entrants, block = with_distinct_names(bots), Block(0, (tuple(range(len(bots))),))
    with closing(
        Journal.begin(bench.database, Plan("run", conditions, match.seed, 1), entrants, 1)
    ) as journal:
        # Not handed over as judged: a match with a borrowed opening must not reach a league.
        result = f"match {match.id} played on from turn {turn}"
        journal.save(
            Progress([Finished(block, 0, record)], [], 1, entrants, result, "undecided"), "finished"
        )
    new = match_at(bench.database, journal.run, 0, 0)
    scores, before = ([seat.score for seat in played.seats] for played in (record, match.record))
    if as_json:
        ranks = [seat.rank for seat in record.seats]
        print_json({"match": new, "scores": scores, "ranks": ranks, "stored_scores": before})
        return
    for bot, seat, old in zip(entrants, record.seats, before, strict=True):
        fault = f", {seat.fault.kind} in turn {seat.fault.turn}" if seat.fault else ""
        print(one_line(f"{bot.name}: {number(seat.score)} (stored: {number(old)}){fault}"))
    print(f"Watch it: {command_line('replay', new, database=bench.db)}")
