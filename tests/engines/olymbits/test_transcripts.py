from pathlib import Path

import pytest

from engines.olymbits.game import GAME
from engines.transcript import Difference, check_transcript
from tests.support.reference import REFERENCE, read_records

SAMPLE = Path(__file__).with_name("transcripts.jsonl.gz")


@pytest.mark.reference
def test_every_official_record_is_reproduced():
    records = read_records(REFERENCE / "olymbits" / "transcripts.jsonl.gz")
    assert len(records) == 300
    for record in records:
        check_transcript(GAME, record)


def test_the_sample_of_official_records_is_reproduced():
    records = read_records(SAMPLE)
    assert {record["options"]["league"] for record in records} == {1, 2, 3}
    for record in records:
        check_transcript(GAME, record)


def test_a_record_with_another_seed_is_not():
    record = read_records(SAMPLE)[0]
    with pytest.raises(Difference, match="exchange 1 "):
        check_transcript(GAME, {**record, "seed": record["seed"] ^ 1})
