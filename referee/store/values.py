"""Plans, programs and bots as column values, and back."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter
from sqlmodel import Session

from referee.programs.program import Bot, Program
from referee.store.tables import BotColumns, ProgramRow

T = TypeVar("T")


def to_json(value: Any) -> str:
    """Of one of our dataclasses."""
    kind: Any = type(value)
    return _adapter(kind).dump_json(value).decode()


def from_json(kind: type[T], text: str | bytes) -> T:
    value: T = _adapter(cast(Any, kind)).validate_json(text)
    return value


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def keep_bot(session: Session, bot: Bot) -> dict[str, Any]:
    """Store its program if that is new, and give its `BotColumns`."""
    if session.get(ProgramRow, bot.program.key) is None:
        body = zlib.compress(to_json(bot.program).encode())
        session.add(ProgramRow(key=bot.program.key, body=body))
        session.flush()
    return {
        "name": bot.name,
        "hash": bot.hash,
        "program_key": bot.program.key,
        "parameters": compact_json(dict(bot.parameters)),
    }


def load_bots(session: Session, rows: Iterable[BotColumns]) -> list[Bot]:
    @cache
    def program(key: str) -> Program:
        return from_json(Program, zlib.decompress(session.get_one(ProgramRow, key).body))

    return [Bot(row.name, program(row.program_key), json.loads(row.parameters)) for row in rows]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Pydantic takes settings for a dataclass only from a type that is wrapped round it.
    return TypeAdapter(
        kind | None, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    )
