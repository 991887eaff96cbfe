import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import check_game
from engines.accountant.game import GAME
from engines.accountant.layouts import FAMILIES, generate
from engines.accountant.protocol import read_setup, write_board
from engines.accountant.rules import squared_distance


def test_seed_2_is_the_known_ring():
    assert GAME.start(2).request().data.splitlines() == [
        *("7675 4019", "2", "0 7149 2612", "1 5350 3606", "6"),
        *("0 11435 6839 10", "1 10666 8007 10", "2 7675 8064 10"),
        *("3 4115 6689 10", "4 7675 129 10", "5 10582 143 10"),
    ]


def test_shooting_the_nearest_gives_the_check_figures_on_600_seeds():
    total, endings = 0, Counter()
    for seed in range(600):
        engine = GAME.start(seed)
        while engine.request():
            wolff, _, enemies = engine.match.board
            victim = min((squared_distance(wolff, spot), key) for key, (spot, _) in enemies.items())
            engine.reply(f"SHOOT {victim[1]}")
        total += engine.scores()[0]
        endings[engine.facts()["ending"]] += 1
    assert (total, endings["killed"]) == (454_372, 73)


def test_mixed_takes_the_families_in_turn_below_zero_too():
    layouts = [GAME.start(seed).facts()["layout"] for seed in range(-6, 6)]
    assert layouts == ["scatter", "rows", "ring", "armour", "clusters", "grid"] * 2


def test_a_setup_overrides_the_layout():
    setup = GAME.start(2).request().data
    engine = GAME.start(7, options={"layout": "grid"}, setup=setup)
    assert (engine.request().data, engine.facts()["layout"]) == (setup, "setup")


@given(st.sampled_from(FAMILIES), st.integers(-(2**63), 2**63 - 1))
def test_a_generated_start_is_a_valid_setup_with_room_for_everyone(family, seed):
    board = generate(family, seed)
    assert read_setup(write_board(board)) == board
    assert len(set(board.data_points.values())) == len(board.data_points)
    for spot, _ in board.enemies.values():
        assert math.dist(spot, board.wolff) > 3000
        assert all(math.dist(spot, point) > 1000 for point in board.data_points.values())


@pytest.mark.parametrize("family", FAMILIES)
def test_every_layout_keeps_the_contract(family):
    assert GAME.start(0, options={"layout": family}).facts()["layout"] == family
    check_game(GAME, options={"layout": family}, seeds=1)
