from pathlib import Path

import pytest

from engines.transcript import check_transcript
from engines.wondev_woman.game import GAME
from tests.support.reference import REFERENCE, read_records


def check_all(path):
    records = read_records(path)
    for record in records:
        check_transcript(GAME, record)
    return len(records)


def test_the_kept_matches_of_the_official_referee():
    assert check_all(Path(__file__).with_name("transcripts.jsonl.gz")) == 3


@pytest.mark.reference
def test_every_recorded_match_of_the_official_referee():
    assert check_all(REFERENCE / "wondev-woman" / "transcripts.jsonl.gz") == 300
