"""Writing a file: whole or not at all, and never over a database."""

from __future__ import annotations

import os
from pathlib import Path

from referee.errors import ArenaError, UsageError

_SQLITE_HEADER = b"SQLite format 3\0"
_COMPANIONS = "-wal", "-shm", "-journal"


def check_destination(path: Path) -> None:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise UsageError(f"{path}: there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise UsageError(f"{path} is not an ordinary file")
    owners = (Path(str(target).removesuffix(suffix)) for suffix in _COMPANIONS)
    if any(map(_is_database, (target, *owners))):
        raise UsageError(f"{path}: that file belongs to a database; choose another name")


def write_whole(path: Path, text: str) -> None:
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".arena-{os.getpid()}.part")
    try:
        try:
            partial.write_text(text, encoding="utf-8")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ArenaError(f"{path} could not be written: {error.strerror}") from None


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
