"""Opening the database: made if asked for, migrated if older, refused untouched if foreign."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from referee.errors import ArenaError, UsageError
from referee.store import migrations, tables
from referee.store.locks import schema_lock

#: "aren", which tells our files from other SQLite databases.
APPLICATION_ID = 0x6172656E
_BUSY_PATIENCE_S = 120


class Database:
    """Each `read` sees one moment's state, and each `write` is one transaction."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        if path.is_dir():
            raise UsageError(f"{path} is a folder; --db takes a file")
        if not create and not path.exists():
            raise UsageError(f"there is no database at {path}; play a run first, or give --db")
        # With the driver's own transactions off, BEGIN is ours to send, before DDL too.
        arguments = {"timeout": _BUSY_PATIENCE_S, "isolation_level": None}
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args=arguments
        )
        event.listen(self._engine, "connect", _configure)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._prepare()
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise ArenaError(f"{path}: {error.strerror}") from None
            raise

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._transaction("BEGIN") as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        # IMMEDIATE waits for another writer, where a read that turns into a write would fail.
        with self._transaction("BEGIN IMMEDIATE") as session:
            yield session

    def size(self) -> int:
        files = self.path, Path(f"{self.path}-wal")
        return sum(file.stat().st_size for file in files if file.exists())

    def give_space_back(self) -> None:
        with self._connection() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            if getattr(cause, "sqlite_errorname", "") == "SQLITE_NOTADB":
                raise UsageError(f"{self.path} is not an arena database") from None
            raise ArenaError(f"the database {self.path} failed: {cause}") from None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with self._connection() as connection:
            connection.exec_driver_sql(begin)
            with Session(connection, expire_on_commit=False) as session:
                yield session
                session.flush()
            connection.commit()

    def _prepare(self) -> None:
        with self._connection() as connection:
            if self._version(connection) == migrations.schema_version():
                return
        # SQLite's own patience does not cover the switch to WAL.
        with FileLock(schema_lock(self.path)), self._connection() as connection:
            version = self._version(connection)
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # A step may rebuild a table, which must not delete what refers to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            if version is None:
                tables.RunRow.metadata.create_all(connection)
                connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            else:
                migrations.migrate(connection, version)
            connection.exec_driver_sql(f"PRAGMA user_version = {migrations.schema_version()}")
            connection.commit()
            connection.exec_driver_sql("PRAGMA foreign_keys = ON")

    def _version(self, connection: Connection) -> int | None:
        """None for a file with nothing in it yet."""
        application, version, objects = connection.exec_driver_sql(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).one()
        if (application, version, objects) == (0, 0, 0) and not self._is_stray_byte():
            return None
        if application != APPLICATION_ID or version < 1:
            raise UsageError(f"{self.path} is not an arena database")
        if version > migrations.schema_version():
            raise UsageError(
                f"{self.path} was written by a newer arena (schema version {version}; this one "
                f"knows {migrations.schema_version()}). Upgrade arena, or give another --db"
            )
        return int(version)

    def _is_stray_byte(self) -> bool:
        """SQLite takes a file of one byte for an empty one."""
        return self.path.stat().st_size == 1


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # In WAL mode this keeps the file whole through a power cut, without a sync for each commit.
    connection.execute("PRAGMA synchronous = NORMAL")
