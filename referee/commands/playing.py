"""Playing a run, new or resumed, and showing what came of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import click

from referee.commands.preparing import Workbench
from referee.config.machine import find_cores
from referee.config.plan import Plan
from referee.coordinator.jobs import JobMaker
from referee.coordinator.ledger import Ledger
from referee.coordinator.worker_process import started_workers
from referee.errors import INTERRUPTED, ArenaError
from referee.programs.program import Bot
from referee.summary.board import Scoreboard
from referee.summary.kinds import scoreboard_for
from referee.summary.shapes import RunSummary
from referee.view.text import command_line, counted, print_json, tell, warn

if TYPE_CHECKING:
    from referee.coordinator.pool import Spectator, WorkerPool
    from referee.coordinator.sitting import Companion
    from referee.store.journal import Journal
    from referee.store.runs import StoredRun
    from referee.summary.ladder import LadderBoard
    from referee.view.replay.live import LiveMatch


class Ending(NamedTuple):
    summary: RunSummary
    failure: ArenaError | None


def play_new(bench: Workbench, plan: Plan, bots: Sequence[Bot], *, watch: bool = False) -> Ending:
    ledger = Ledger(scoreboard_for(plan, bots))

    def begin() -> Journal:
        from referee.store.journal import Journal

        schedule = ledger.board.schedule
        journal = Journal.begin(bench.database, plan, bots, schedule.planned_matches)
        size = "until interrupted"
        if schedule.planned_matches is not None:
            cap = "" if plan.margin is None else "at most "
            size = cap + counted(schedule.planned_matches, "match")
        tell(f"Run {journal.run}: {plan.conditions.game.name}, {size}, seed {plan.seed}")
        return journal

    return _play(bench, ledger, begin, watch)


def play_on(bench: Workbench, run: StoredRun) -> Ending:
    from referee.store.journal import Journal
    from referee.store.matches import blocks_of_run
    from referee.store.runs import get_run

    journal = Journal(bench.database, run.id, run.plan, run.bots)
    try:
        # Read again under the lock: it may have been playing until a moment ago.
        judged_blocks = get_run(bench.database, run.id).judged_blocks
        ledger = Ledger(scoreboard_for(run.plan, run.bots))
        ledger.adopt(blocks_of_run(bench.database, run.id), judged_blocks)
        tell(f"Resuming run {run.id} after {counted(ledger.finished_matches, 'match')}")
        return _play(bench, ledger, lambda: journal, watch=False)
    finally:
        journal.close()


def finish(bench: Workbench, ending: Ending, as_json: bool, **more: object) -> None:
    """Show the result, and leave with the status that says how the run ended."""
    summary, failure = ending
    # After a SIGHUP there may be no terminal left to tell.
    with suppress(*([OSError] if summary.status == "interrupted" else [])):
        # A run that failed before any block must not look like a result.
        if summary.blocks or failure is None:
            show(bench, summary, as_json, **more)
        if summary.status != "finished" and (summary.blocks or failure is None):
            tell(f"To go on: {command_line('resume', summary.run, database=bench.db)}")
    if failure is not None:
        raise failure
    if summary.status != "finished":
        raise click.exceptions.Exit(INTERRUPTED)


def show(bench: Workbench, summary: RunSummary, as_json: bool, **more: object) -> None:
    if as_json:
        print_json(asdict(summary) | more)
    else:
        from referee.view.console import make_console
        from referee.view.summary import show_summary

        show_summary(make_console(), summary, bench.db)
    for warning in summary.warnings:
        warn(warning)


def _play(bench: Workbench, ledger: Ledger, begin: Callable[[], Journal], watch: bool) -> Ending:
    board, plan = ledger.board, ledger.board.schedule.plan
    jobs = JobMaker(plan, bench.installer)
    with ExitStack() as stack:
        companions: list[Companion] = []
        if plan.league is None:
            jobs.add_bots(board.schedule.bots)
        else:
            companions.append(_join_league(bench, stack, board, jobs))
        spectator = _spectator(bench, board) if watch else None
        with _open_pool(bench, board, spectator) as pool:
            import trio

            from referee.coordinator.pool import Dispatch
            from referee.coordinator.sitting import Sitting
            from referee.view.progress import Pace, show_progress

            pace, scene = Pace(ledger), spectator.scene if spectator else None
            sitting = Sitting(Dispatch(ledger, jobs), pool, begin)
            try:
                trio.run(sitting.conduct, [*companions, lambda _: show_progress(pace, scene)])
            finally:
                if sitting.journal is not None:
                    stack.callback(sitting.journal.close)
        if sitting.journal is None:
            assert sitting.failure is not None
            raise sitting.failure
        return Ending(
            _summarise(bench, board, sitting.journal.run, sitting.status), sitting.failure
        )


def _summarise(bench: Workbench, board: Scoreboard, run: int, status: str) -> RunSummary:
    from referee.store.matches import match_at

    if board.schedule.plan.league is not None:
        _load_league(bench, board)
    return board.summary(run, status, partial(match_at, bench.database, run))


@contextmanager
def _open_pool(
    bench: Workbench, board: Scoreboard, spectator: Spectator | None
) -> Iterator[WorkerPool]:
    if bench.flags.cluster is not None:
        from referee.coordinator.cluster import open_cluster

        with open_cluster(bench.flags.cluster, warn) as cluster:
            yield cluster
        return
    wanted = bench.flags.jobs or find_cores().default_jobs
    with started_workers(min(wanted, board.schedule.planned_matches or wanted)) as workers:
        # Imported only now, while the workers start.
        from referee.coordinator.pool import LocalPool

        yield LocalPool(workers, spectator)


def _spectator(bench: Workbench, board: Scoreboard) -> LiveMatch:
    from referee.config.games import ready_stored_game
    from referee.view.replay.live import LiveMatch

    game = ready_stored_game(board.schedule.plan.conditions.game, bench.installer)
    return LiveMatch(game, [bot.name for bot in board.schedule.bots])


def _join_league(
    bench: Workbench, stack: ExitStack, board: Scoreboard, jobs: JobMaker
) -> Companion:
    from referee.coordinator.league import follow_league
    from referee.store.locks import holding, league_lock

    name = board.schedule.plan.league
    assert name is not None
    refusal = f"the league {name} is being played in another process"
    stack.enter_context(holding(league_lock(bench.project.database, name), refusal))
    ladder = _load_league(bench, board)
    jobs.add_bots(ladder.schedule.bots, ladder.schedule.active)
    return partial(follow_league, bench.database, ladder)


def _load_league(bench: Workbench, board: Scoreboard) -> LadderBoard:
    from referee.summary.ladder import LadderBoard
    from referee.summary.stored_league import league_results

    assert isinstance(board, LadderBoard) and board.schedule.plan.league is not None
    board.set_league(league_results(bench.database, board.schedule.plan.league))
    return board
