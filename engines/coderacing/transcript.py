"""A race as a transcript: every move, and checkpoints of what the seats were sent."""

from __future__ import annotations

import struct
from collections import deque
from collections.abc import Sequence
from typing import Any

from engines.coderacing import replies, wire
from engines.coderacing.car import Move
from engines.coderacing.checkpoints import compare_view, from_json, to_json, write_view
from engines.coderacing.engine import CodeRacing
from engines.contract import FAULTS, Answer, Fault, InvalidReply, Request, apply_answer
from engines.transcript import Difference, Transcript, TranscriptError, field

_TICKS_BETWEEN_VIEWS = 50


class MovesFormat:
    def write(self, engine: CodeRacing, answers: Sequence[Answer]) -> dict[str, Any]:
        writer = _Writer(engine)
        for answer in answers:
            writer.play(answer)
        return writer.fields()

    def check(self, engine: CodeRacing, record: Transcript) -> None:
        _Checker(engine, record).run()


class _Writer:
    def __init__(self, engine: CodeRacing) -> None:
        self._engine = engine
        seats = range(engine.seats)
        self._versions = [wire.VERSIONS[-1] for _ in seats]
        self._handshakes = [b"" for _ in seats]
        self._faults: list[dict[str, Any] | None] = [None for _ in seats]
        self._openings: list[str | None] = [None for _ in seats]
        self._moves: list[list[Any]] = [[] for _ in seats]
        self._views: list[dict[str, Any]] = []
        #: A record holds whole ticks, so these wait until theirs has been played.
        self._unrecorded: list[tuple[Request[bytes], Answer]] = []

    def play(self, answer: Answer) -> None:
        engine, request = self._engine, self._engine.request()
        assert request is not None
        in_handshake = engine.in_handshake
        apply_answer(engine, answer)
        if in_handshake:
            self._record_handshake(request, answer)
            return
        self._unrecorded.append((request, answer))
        if engine.race.tick > request.turn:
            self._record_tick(request.turn)

    def fields(self) -> dict[str, Any]:
        return {
            "versions": self._versions,
            "ticks": self._engine.race.tick,
            "faults": self._faults,
            "opening": self._openings,
            "moves": self._moves,
            "views": self._views,
        }

    def _record_handshake(self, request: Request[bytes], answer: Answer) -> None:
        self._handshakes[request.seat] = request.data
        if self._engine.race.faulted[request.seat]:
            self._faults[request.seat] = _fault_fields(None, answer)
        else:
            self._versions[request.seat] = replies.read_version(_bytes_of(answer))

    def _record_tick(self, tick: int) -> None:
        engine, asked = self._engine, self._unrecorded
        self._unrecorded = []
        for request, answer in asked:
            seat = request.seat
            if tick == 0:
                self._openings[seat] = (self._handshakes[seat] + request.data).hex()
            if engine.race.faulted[seat]:
                self._faults[seat] = _fault_fields(tick, answer)
            else:
                moves = replies.read_moves(_bytes_of(answer), engine.team_size)
                self._moves[seat].append([_move_fields(move) for move in moves])
        checkpoint, ticks_since = divmod(tick, _TICKS_BETWEEN_VIEWS)
        if ticks_since == 0 or engine.request() is None:
            request, _ = asked[checkpoint % len(asked)]
            self._views.append(write_view(request, self._versions[request.seat]))


class _Checker:
    def __init__(self, engine: CodeRacing, record: Transcript) -> None:
        self._engine = engine
        self._ticks = field(record, "ticks", int)
        self._versions = self._by_seat(record, "versions", int | None)
        self._openings = self._by_seat(record, "opening", str | None)
        self._faults = self._by_seat(record, "faults", dict | None)
        self._moves = [deque(moves) for moves in self._by_seat(record, "moves", list)]
        self._views = deque(field(record, "views", list))
        self._handshakes = [b""] * engine.seats

    def _by_seat(self, record: Transcript, key: str, kind: Any) -> list[Any]:
        values = field(record, key, list)
        if len(values) != self._engine.seats:
            raise TranscriptError(f"{key!r} needs an entry for each of {self._engine.seats} seats")
        return [field({key: value}, key, kind, f"seat {seat}") for seat, value in enumerate(values)]

    def run(self) -> None:
        engine = self._engine
        while (request := engine.request()) is not None:
            if engine.in_handshake:
                self._shake_hands(request)
            elif request.turn < self._ticks:
                self._play(request)
            else:
                break
        self._check_nothing_is_left()

    def _shake_hands(self, request: Request[bytes]) -> None:
        seat = request.seat
        place = f"the handshake of seat {seat}"
        self._handshakes[seat] = request.data
        if not self._play_fault(seat, None, place):
            try:
                self._reply(replies.version_message(self._versions[seat]), place)
            except struct.error:
                raise TranscriptError(f"in {place}, the version is not a 32-bit integer") from None

    def _play(self, request: Request[bytes]) -> None:
        seat, tick = request.seat, request.turn
        place = f"tick {tick}, seat {seat}"
        if tick == 0:
            self._check_opening(seat, self._handshakes[seat] + request.data)
        if self._views and self._next_view_place() == (tick, seat):
            compare_view(self._views.popleft(), request, self._versions[seat])
        if self._play_fault(seat, tick, place):
            return
        if not self._moves[seat]:
            raise Difference(place, "no reply", "a request")
        reply = field({"moves": self._moves[seat].popleft()}, "moves", list, place)
        self._reply(replies.moves_message([_read_move(move, place) for move in reply]), place)

    def _reply(self, message: bytes, place: str) -> None:
        try:
            self._engine.reply(message)
        except InvalidReply as error:
            raise Difference(place, "a valid reply", f"a fault: {error}") from None

    def _play_fault(self, seat: int, tick: int | None, place: str) -> bool:
        """Play the seat's fault if it belongs to this request."""
        fault, where = self._faults[seat], f"the fault of seat {seat}"
        if fault is None or field(fault, "tick", int | None, where) != tick:
            return False
        kind: Fault = field(fault, "kind", str, where)
        if kind not in FAULTS:
            raise TranscriptError(f"in {where}, 'kind' cannot be {kind!r:.60}")
        try:
            self._engine.reply(_from_hex(field(fault, "sent", str, where), where))
        except InvalidReply:
            self._engine.fault(kind)
            self._faults[seat] = None
            return True
        raise Difference(place, f"the fault {kind}", "a valid reply")

    def _check_opening(self, seat: int, ours: bytes) -> None:
        place = f"the opening of seat {seat}"
        if self._openings[seat] is None:
            raise Difference(place, None, "a request in tick 0")
        theirs = _from_hex(self._openings[seat], place)
        self._openings[seat] = None
        if theirs != ours:
            at = next(at for at in range(len(ours) + 1) if theirs[at : at + 1] != ours[at : at + 1])
            raise Difference(f"{place}, from byte {at}", theirs[at:][:8].hex(), ours[at:][:8].hex())

    def _next_view_place(self) -> tuple[int, int]:
        view = self._views[0]
        return field(view, "tick", int, "a view"), field(view, "seat", int, "a view")

    def _check_nothing_is_left(self) -> None:
        played = self._engine.race.tick
        if played != self._ticks:
            raise Difference("the number of ticks", self._ticks, played)
        for seat in range(self._engine.seats):
            unused = {
                "an opening": self._openings[seat] is not None,
                "a fault": self._faults[seat] is not None,
                "more replies": bool(self._moves[seat]),
            }
            for what, is_left in unused.items():
                if is_left:
                    raise Difference(f"seat {seat}", what, "no such request")
        if self._views:
            tick, seat = self._next_view_place()
            raise Difference(f"tick {tick}, seat {seat}", "a view", "no such request")


def _bytes_of(answer: Answer) -> bytes:
    assert not isinstance(answer.reply, str)
    return answer.reply or b""


def _fault_fields(tick: int | None, answer: Answer) -> dict[str, Any]:
    kind = (answer.fault or "timeout") if answer.reply is None else "invalid"
    return {"tick": tick, "kind": kind, "sent": _bytes_of(answer).hex()}


def _move_fields(move: Move | None) -> list[Any] | None:
    if move is None:
        return None
    fields = move.power, move.brake, move.wheel, move.throw, move.nitro, move.oil
    return [to_json(value) for value in fields]


def _read_move(fields: object, place: str) -> Move | None:
    match fields:
        case None:
            return None
        case [power, brake, wheel, throw, nitro, oil] if all(
            flag in (0, 1) for flag in (brake, throw, nitro, oil)
        ):
            power, wheel = from_json(power, place), from_json(wheel, place)
            return Move(power, brake == 1, wheel, throw == 1, nitro == 1, oil == 1)
    shape = "[power, brake, turn, throw, nitro, oil] or null"
    raise TranscriptError(f"in {place}, a move must be {shape}, not {fields!r:.60}")


def _from_hex(text: str, place: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise TranscriptError(f"in {place}, {text!r:.60} is not hexadecimal") from None
