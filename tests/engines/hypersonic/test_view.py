import pytest

from engines import Event
from engines.hypersonic.game import GAME
from engines.picture import plain_rows

SETUP = "..1.2X.......\n" + ".............\n" * 10


def after_turns(turns):
    """Seat 0 lays a bomb in its corner and stays on it, while the others stand still."""
    engine = GAME.start(0, seats=4, setup=SETUP)
    while (request := engine.request()) and request.turn <= turns:
        engine.reply(["BOMB 0 0", "MOVE 12 10", "MOVE 12 0", "MOVE 0 10"][request.seat])
    return engine


def rows_of(engine, width=80, height=14):
    return plain_rows(engine.draw(width, height, 0))


def test_boxes_walls_bombs_and_seats_read_without_colour():
    rows = rows_of(after_turns(1))
    assert rows[0] == " Turn 2 of 200 · league 4 · 2 of 2 boxes left"
    assert rows[2].startswith("│0●8   ▒r▒   ▒b▒███                  @2 │ @0")


def test_cells_about_to_burn_are_marked():
    rows = rows_of(after_turns(8))
    assert [row[1:11] for row in rows[2:6]] == ["0●1×××▒r× ", *["×××       "] * 2, " " * 10]


def test_a_death_is_drawn_and_told_with_its_cause():
    engine = after_turns(9)
    rows = rows_of(engine)
    assert rows[2].startswith("│†0     r ")
    assert rows[3].endswith("† turn 9, own bomb")
    assert engine.events() == [Event(9, "seat 0 is put out by its own bomb")]
    assert engine.seat_facts(0)["fate"] == "own bomb"


def test_the_killer_is_named():
    engine = after_turns(8)
    engine.state.players[1].cell = 1
    for _ in range(4):
        engine.reply("MOVE 0 0")
    assert rows_of(engine)[5].endswith("† turn 9, bomb of @0")
    assert engine.events()[1] == Event(9, "seat 1 is put out by seat 0's bomb")
    assert engine.seat_facts(1)["fate"] == "enemy bomb"


@pytest.mark.parametrize(("width", "height"), [(80, 14), (110, 25), (140, 36), (160, 47)])
def test_the_last_frame_fills_the_room_with_scores_and_a_whole_legend(width, height):
    engine = after_turns(200)
    rows = rows_of(engine, width, height)
    assert len(rows) == height
    assert engine.facts() == {"boxes": 2, "ending": "idle"}
    for text in "Over after turn 29: idle", "1,000,000", "burns this turn", "†0 out":
        assert text in "\n".join(rows)
