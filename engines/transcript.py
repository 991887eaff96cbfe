"""Transcripts: a match as one JSON object, written from answers or checked against an engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, Protocol

from engines.contract import FAULTS, Answer, Engine, Game, apply_answer

Transcript = Mapping[str, Any]


class TranscriptError(Exception):
    """The record is malformed, as opposed to well formed and different."""


class Difference(Exception):
    """The first place at which a record and the engine part."""

    def __init__(self, place: str, recorded: object, engine: object) -> None:
        super().__init__(place, recorded, engine)
        self.place = place
        self.recorded = recorded
        self.engine = engine

    def __str__(self) -> str:
        return f"{self.place}: the record has {self.recorded!r}, the engine {self.engine!r}"


class TranscriptFormat(Protocol):
    """The fields that hold the play. The start, `scores` and `ranks` are alike in every game."""

    def write(self, engine: Any, answers: Sequence[Answer]) -> dict[str, Any]:
        """Play the answers on a fresh engine and give the fields."""

    def check(self, engine: Any, record: Transcript) -> None:
        """Play the record on a fresh engine. Raises `Difference` or `TranscriptError`."""


class ExchangeFormat:
    """The line games' form: `exchanges`, each with its seat, input lines and output lines."""

    def write(self, engine: Engine[str], answers: Sequence[Answer]) -> dict[str, Any]:
        exchanges = []
        for answer in answers:
            request = engine.request()
            assert request is not None and not isinstance(answer.reply, bytes)
            output = None if answer.reply is None else answer.reply.split("\n")
            exchanges.append(
                {"seat": request.seat, "input": input_lines(request.data), "output": output}
            )
            apply_answer(engine, answer)
        return {"exchanges": exchanges}

    def check(self, engine: Engine[str], record: Transcript) -> None:
        for number, exchange in enumerate(field(record, "exchanges", list), 1):
            place = f"exchange {number}"
            seat = field(exchange, "seat", int, place)
            recorded = _lines(field(exchange, "input", list, place), place)
            output = field(exchange, "output", list | None, place)
            request = engine.request()
            if request is None:
                raise Difference(place, f"a request to seat {seat}", "the end of the match")
            place += f" (turn {request.turn}, seat {request.seat})"
            if seat != request.seat:
                raise Difference(f"{place}, the seat asked", seat, request.seat)
            sent = input_lines(request.data)
            for line, (theirs, ours) in enumerate(zip_longest(recorded, sent), 1):
                if theirs != ours:
                    raise Difference(f"{place}, input line {line}", theirs, ours)
            if output is not None:
                apply_answer(engine, Answer("\n".join(_lines(output, place))))
            else:
                # Our own exports say which kind of fault a missing reply was.
                kinds = field(record, "faults", list | None) or []
                kind = kinds[seat] if seat < len(kinds) else None
                engine.fault(kind if kind in FAULTS else "timeout")


def format_of(game: Game) -> TranscriptFormat:
    return game.transcript_format or ExchangeFormat()


def start_of(game: Game, record: Transcript) -> Engine[Any]:
    """The engine as the record's match began. Raises `TranscriptError` or `SetupError`."""
    setup = field(record, "setup", str | None)
    try:
        return game.start(
            field(record, "seed", int if setup is None else int | None) or 0,
            seats=field(record, "players", int | None),
            options=field(record, "options", dict | None),
            setup=setup,
        )
    except ValueError as error:
        raise TranscriptError(str(error)) from None


def check_transcript(game: Game, record: Transcript) -> None:
    """Raises `Difference` unless the engine reproduces the record."""
    engine = start_of(game, record)
    format_of(game).check(engine, record)
    scores = field(record, "scores", list | None)
    ranks = field(record, "ranks", list | None)
    if scores is None and ranks is None:
        return
    if (request := engine.request()) is not None:
        raise Difference(
            f"turn {request.turn}", "the end of the match", f"a request to seat {request.seat}"
        )
    if scores is not None and scores != list(engine.scores()):
        raise Difference("scores", scores, list(engine.scores()))
    if ranks is not None and ranks != engine.ranks():
        raise Difference("ranks", ranks, engine.ranks())


def field(holder: object, key: str, kind: Any, place: str = "the record") -> Any:
    """One field of a JSON object, of the given type. A missing one counts as null."""
    if not isinstance(holder, Mapping):
        raise TranscriptError(f"{place} is not a JSON object")
    value = holder.get(key)
    if not isinstance(value, kind):
        problem = f"cannot be {value!r:.60}" if key in holder else "is missing"
        raise TranscriptError(f"in {place}, {key!r} {problem}")
    return value


def input_lines(data: str) -> list[str]:
    return data.split("\n")[:-1]


def _lines(lines: list[Any], place: str) -> list[str]:
    if not all(isinstance(line, str) for line in lines):
        raise TranscriptError(f"in {place}, every line must be a string")
    return lines
