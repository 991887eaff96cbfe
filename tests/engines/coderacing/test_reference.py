import copy
from random import Random

import pytest

from engines.coderacing import car
from engines.coderacing.game import GAME
from engines.coderacing.map_file import read_map, write_map
from engines.coderacing.replies import moves_message, version_message
from engines.transcript import Difference, check_transcript
from tests.support.reference import REFERENCE, read_records

pytestmark = pytest.mark.reference
FOLDER = REFERENCE / "coderacing"


@pytest.mark.parametrize(("name", "count"), [("dense", 4), ("short", 38), ("long", 29)])
def test_every_record_is_reproduced(name, count):
    records = read_records(FOLDER / f"{name}.jsonl.gz")
    assert len(records) == count
    for record in records:
        check_transcript(GAME, record)


def test_a_changed_move_is_noticed():
    record = copy.deepcopy(read_records(FOLDER / "dense.jsonl.gz")[1])
    record["moves"][0][Random(1).randrange(220, 280)][0][1] ^= 1
    with pytest.raises(Difference):
        check_transcript(GAME, record)


def test_a_changed_friction_is_noticed(monkeypatch):
    monkeypatch.setattr(car, "LENGTHWISE_FRICTION", 0.00101)
    with pytest.raises(Difference):
        check_transcript(GAME, read_records(FOLDER / "dense.jsonl.gz")[1])


def test_the_official_maps_are_read():
    paths = sorted((FOLDER / "maps").glob("*.map"))
    assert len(paths) == 14
    for path in paths:
        track = read_map(path.read_bytes().decode())
        assert read_map(write_map(track)) == track


def test_the_bytes_on_the_wire_are_the_runners():
    sent = {"bot": b"", "referee": b""}
    for line in (FOLDER / "wire.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("# --- "):
            sender = line.removeprefix("# --- ").partition(":")[0]
        elif data := bytes.fromhex(line.partition("#")[0]):
            sent[sender] += data
    record = read_records(FOLDER / "dense.jsonl.gz")[0]
    engine = GAME.start(1, seats=2, options=record["options"], setup=record["setup"])
    greeting = engine.greeting("0" * 16)
    assert sent["bot"].startswith(greeting)
    unread, ours = sent["bot"].removeprefix(greeting), b""
    rival = iter([version_message(1), *map(_message_of, record["moves"][1])])
    while request := engine.request():
        if request.seat == 0:
            ours += request.data
            size = engine.reply_size(unread)
            engine.reply(unread[:size])
            unread = unread[size:]
        else:
            engine.reply(next(rival))
    assert (ours + engine.farewell, unread) == (sent["referee"], b"")


def _message_of(reply):
    return moves_message([fields and car.Move(*fields) for fields in reply])
