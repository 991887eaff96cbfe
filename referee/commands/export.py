"""`arena export`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from referee.commands.flags import NUMBER, database_flag
from referee.commands.reading import Archive, open_archive
from referee.errors import ArenaError, UsageError
from referee.record.transcript import transcript_of
from referee.store.matches import StoredMatch, get_match, matches_of_run
from referee.store.runs import list_runs
from referee.view.text import print_json


@click.command()
@click.argument("numbers", nargs=-1, type=NUMBER, metavar="[MATCH]...")
@click.option("--run", type=NUMBER, metavar="RUN", help="All of this run's matches.")
@database_flag
def export(numbers: tuple[int, ...], run: int | None, db: Path | None) -> None:
    """Print matches as transcripts, one JSON object a line: those named, or else all.

    Play them through your own simulator, and give what it writes to `arena verify`.
    """
    if numbers and run is not None:
        raise UsageError("give either --run or match numbers")
    with open_archive(db) as archive:
        for match in _chosen(archive, numbers, run):
            stored = archive.run(match.run)
            try:
                transcript = transcript_of(archive.playback(match))
            except ArenaError as error:
                raise ArenaError(f"match {match.id}: {error}") from None
            print_json(
                {
                    "id": match.id,
                    "game": stored.plan.conditions.game.name,
                    "run": match.run,
                    "bots": archive.names(match),
                    "bot_versions": [stored.bots[bot].version for bot in match.seating],
                    **transcript,
                }
            )


def _chosen(archive: Archive, numbers: Sequence[int], run: int | None) -> Iterable[StoredMatch]:
    database = archive.database
    if numbers:
        return [get_match(database, number) for number in numbers]
    runs = [listed.run for listed in list_runs(database)] if run is None else [archive.run(run).id]
    return (
        match
        for run in runs
        for _, matches in matches_of_run(database, run, with_stderr=True)
        for match in matches
    )
