"""How a database of an older schema version is brought up to date.

To change the schema, edit `tables.py` and append a step here. The first step takes version 1 to 2.
All steps run in one transaction, so one that fails leaves the file as it was.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlalchemy import Connection

if TYPE_CHECKING:
    from alembic.operations import Operations

STEPS: list[Callable[[Operations], None]] = []


def schema_version() -> int:
    return 1 + len(STEPS)


def migrate(connection: Connection, from_version: int) -> None:
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    operations = Operations(MigrationContext.configure(connection))
    for step in STEPS[from_version - 1 :]:
        step(operations)
