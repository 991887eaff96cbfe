"""What the commands that only read stored results have in common."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

from referee.config.games import ReadyGame, ready_stored_game
from referee.config.project import database_path
from referee.coordinator.jobs import start_of
from referee.programs.install import Installer
from referee.record.playback import Playback
from referee.store.database import Database
from referee.store.matches import StoredMatch
from referee.store.runs import StoredRun, get_run
from referee.view.text import tell


class Archive:
    """The database, and the runs and games that its matches refer to."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.installer = Installer(database.path.parent / "builds", tell)
        self.run = cache(partial(get_run, database))
        self._games: dict[int, ReadyGame] = {}

    def game(self, run: StoredRun) -> ReadyGame:
        if run.id not in self._games:
            self._games[run.id] = ready_stored_game(run.plan.conditions.game, self.installer)
        return self._games[run.id]

    def names(self, match: StoredMatch) -> list[str]:
        """By seat."""
        bots = self.run(match.run).bots
        return [bots[position].name for position in match.seating]

    def playback(self, match: StoredMatch) -> Playback:
        run = self.run(match.run)
        return Playback(self.game(run).rules, start_of(run.plan, match.block), match.record)


@contextmanager
def open_archive(db: Path | None) -> Iterator[Archive]:
    with closing(Database(database_path(db))) as database:
        yield Archive(database)


def has_database(db: Path | None) -> bool:
    """Where none was named and none has been made yet, a listing is empty rather than an error."""
    return db is not None or database_path(db).exists()
