"""What `arena.toml` may say."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)
from pydantic_core import PydanticCustomError

from engines.options import suggest

MOST_SEATS = 10


def _one_or_many(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _pattern(text: str) -> str:
    try:
        if re.compile(text).groups != 1:
            raise ValueError("the pattern needs exactly one group")
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return text


Texts = Annotated[list[str], BeforeValidator(_one_or_many)]
Scalar = bool | int | float | str
Pattern = Annotated[str, AfterValidator(_pattern)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_in_any_case(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {key.lower().replace("-", "_"): key for key in given}
        for field, key in fields.items():
            if field not in cls.model_fields:
                context = {"key": key, "hint": suggest(field, cls.model_fields)}
                raise PydanticCustomError("unknown_key", "unknown key '{key}'{hint}", context)
        return {field: given[key] for field, key in fields.items()}

    def _require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"give exactly one of {', '.join(keys)}")


class RunTable(Table):
    """Defaults for the flags of the same names."""

    matches: int | None = Field(None, ge=1)
    jobs: int | None = Field(None, ge=1, le=1024)
    clock: Annotated[Literal["fair", "wall"] | None, BeforeValidator(_lower)] = None
    time_scale: float | None = Field(None, ge=0.001, le=10_000)
    startup_ms: float | None = Field(None, ge=0, le=600_000)
    forgive: int | None = Field(None, ge=0)
    memory_mb: int | None = Field(None, ge=16)
    margin: float | None = Field(None, gt=0, lt=0.5)


class BotTable(Table):
    command: str | None = None
    source: str | None = None
    folder: str | None = None
    build: str | None = None
    include: Texts = []
    environment: dict[str, Scalar] = {}
    parameters: dict[str, Scalar] = {}
    #: Keeps it out of other games' ladders.
    game: Annotated[str | None, BeforeValidator(_lower)] = None

    @model_validator(mode="after")
    def _is_startable(self) -> Self:
        self._require_one_of("command", "source")
        return self


class IncludeRule(Table):
    pattern: Pattern
    paths: Texts = ["{name}"]


class NameRule(Table):
    pattern: Pattern
    otherwise: str = ""
    suffix: str = ""


class RecipeTable(Table):
    suffixes: Texts | None = None
    build: Texts | None = None
    run: str | None = None
    includes: IncludeRule | None = None
    names: dict[str, NameRule] | None = None


class GameTable(Table):
    engine: str | None = None
    brutaltester: str | None = None
    brutaltester_old: str | None = None
    script: str | None = None
    seats: Annotated[
        list[Annotated[int, Field(ge=1, le=MOST_SEATS)]], BeforeValidator(_one_or_many)
    ] = Field([2], min_length=1)
    rules_version: int = 1
    folder: str | None = None
    include: Texts = []
    environment: dict[str, Scalar] = {}
    negative_score_is_fault: bool | None = None
    seed_arguments: str | None = None
    option_arguments: str | None = None
    match_timeout_s: Positive | None = None
    first_turn_ms: Positive | None = None
    turn_ms: Positive | None = None

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        self._require_one_of("engine", "brutaltester", "brutaltester_old", "script")
        return self


class ArenaFile(Table):
    game: Annotated[str | None, BeforeValidator(_lower)] = None
    #: Plain keys are the default game's options; a table holds those of the game that it names.
    options: dict[str, Any] = {}
    run: RunTable | None = None
    bots: dict[str, BotTable] = {}
    recipes: dict[str, RecipeTable] = {}
    games: dict[str, GameTable] = {}
