"""Reading the text files that people type."""

from __future__ import annotations

from pathlib import Path

from referee.errors import UsageError

TEXT_CAP_BYTES = 1024 * 1024


def read_typed_file(path: Path) -> str:
    """Its text with LF line endings and no byte-order mark."""
    try:
        if path.stat().st_size > TEXT_CAP_BYTES:
            raise UsageError(f"{path}: larger than the limit of {TEXT_CAP_BYTES >> 20} MB")
        with path.open(encoding="utf-8-sig") as file:
            return file.read(TEXT_CAP_BYTES)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise UsageError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
