from pathlib import Path

import pytest

from engines.hypersonic.game import GAME
from engines.transcript import check_transcript
from tests.support.reference import REFERENCE, read_records


@pytest.mark.parametrize(
    ("path", "count"),
    [
        pytest.param(Path(__file__).with_name("transcripts.jsonl.gz"), 4, id="sample"),
        pytest.param(
            REFERENCE / "hypersonic" / "transcripts.jsonl.gz",
            200,
            id="all",
            marks=pytest.mark.reference,
        ),
    ],
)
def test_the_organisers_matches_are_reproduced(path, count):
    records = read_records(path)
    assert len(records) == count
    for record in records:
        check_transcript(GAME, record)
