"""Web pages: filling a template with escaped values, and saving the result whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.errors import ArenaError, UsageError

_SQLITE_MAGIC = b"SQLite format 3\0"
_SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")


def render_page(package: str, template: str, **values: object) -> str:
    """The template lies in the package's own folder."""
    templates = Environment(
        loader=PackageLoader(package, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(values)


def check_page_path(path: Path, database: Path) -> None:
    """To be called before the work of making the page."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise UsageError(f"{path} is a folder; --html takes a file")
    if not target.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {target.parent}")
    own_files = [os.path.realpath(database) + suffix for suffix in _SQLITE_SUFFIXES]
    if str(target) in own_files or _is_sqlite(target):
        raise UsageError(f"{path} belongs to a database; give --html another name")


def write_page(path: Path, html: str) -> None:
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
            path.write_text(html, encoding="utf-8")
        else:
            _replace(path.resolve(), html)
    except OSError as error:
        raise ArenaError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: Path, html: str) -> None:
    draft = target.with_name(f".arena-{os.getpid()}.part")
    try:
        draft.write_text(html, encoding="utf-8")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_sqlite(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
