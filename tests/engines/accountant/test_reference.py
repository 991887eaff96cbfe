import re

import pytest

from engines.accountant.game import GAME
from engines.accountant.rules import squared_distance
from engines.transcript import check_transcript
from tests.support.reference import REFERENCE, read_records

pytestmark = pytest.mark.reference
FOLDER = REFERENCE / "accountant"


@pytest.mark.parametrize(("name", "count"), [("transcripts", 151), ("server", 3)])
def test_every_record_is_reproduced(name, count):
    records = read_records(FOLDER / f"{name}.jsonl.gz")
    assert len(records) == count
    for record in records:
        check_transcript(GAME, record)


def score_of(case, opening_moves):
    """Walk to the middle for that many turns, and then always shoot the nearest."""
    engine = GAME.start(0, setup=(FOLDER / "cases" / f"{case}.txt").read_text())
    while request := engine.request():
        wolff, _, enemies = engine.match.board
        _, victim = min((squared_distance(wolff, spot), key) for key, (spot, _) in enemies.items())
        engine.reply("MOVE 8000 4000" if request.turn <= opening_moves else f"SHOOT {victim}")
    return engine.scores()[0]


def test_the_64_published_scores():
    table = re.findall(r"(\d\d-[\w-]+) \| (\d+) \| (\d+) ", (FOLDER / "SOURCES.md").read_text())
    published = {case: (int(standing), int(walking)) for case, standing, walking in table}
    assert [sum(column) for column in zip(*published.values(), strict=True)] == [8570, 3574]
    assert len(published) == 32
    assert {case: (score_of(case, 0), score_of(case, 4)) for case in published} == published
