"""From a job to a record, for every kind of game."""

from __future__ import annotations

import traceback
from collections.abc import Callable

from referee.config.rules import load_rules, start_engine
from referee.errors import ArenaError
from referee.record.match import MatchRecord
from referee.worker.host import Host
from referee.worker.job import Exchanged, Failure, Job
from referee.worker.match import open_match


async def play_job(
    host: Host, job: Job, watcher: Callable[[Exchanged], None] | None = None
) -> MatchRecord | Failure:
    try:
        if not job.game.has_engine:
            from referee.worker.outside.play import play_outside

            return await play_outside(host, job)
        engine = start_engine(load_rules(job.game, job.game_launch), job.start)
        with open_match(host, engine, job) as match:
            await match.play(watcher)
        return match.record()
    except Exception as error:
        return failure_of(job, error)
    finally:
        host.end_strays()


def failure_of(job: Job, error: Exception) -> Failure:
    if isinstance(error, ArenaError):
        return Failure(str(error))
    place = traceback.extract_tb(error.__traceback__)[-1]
    return Failure(
        f"the referee or the engine of {job.game.name} failed with {error!r} "
        f"in {place.filename}, line {place.lineno}"
    )
