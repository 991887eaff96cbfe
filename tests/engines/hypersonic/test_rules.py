from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.hypersonic.blasts import Bomb
from engines.hypersonic.game import GAME
from engines.hypersonic.grid import cell_at, position
from engines.hypersonic.rules import State


def state_of(*top_rows, league=4, seats=2):
    rows = [row.ljust(13, ".") for row in (*top_rows, *[""] * (11 - len(top_rows)))]
    return State("\n".join(rows) + "\n", seats, league)


def plant(state, x, y, *, owner=0, timer=1, reach=3):
    state.bombs.append(Bomb(owner, cell_at(x, y), state.turn + timer - 1, reach))


def play(state, *commands, turns=1):
    """Seats without a command stand still."""
    for _ in range(turns):
        standing = {player.seat: (False, *position(player.cell)) for player in state.in_play}
        state.play_turn(standing | dict(enumerate(commands)))


def test_a_bomb_explodes_eight_turns_later_and_can_be_laid_again_in_the_ninth():
    state = state_of("..0.0", league=2)
    play(state, (True, 0, 0), turns=8)
    assert state.boxes_left == 2
    play(state, (True, 0, 0))
    assert (state.boxes_left, state.bombs, state.players[0].stock) == (1, [], 1)
    play(state, (True, 0, 0))
    assert len(state.bombs) == 1


@pytest.mark.parametrize(
    ("league", "owner", "killers"), [(1, 1, ()), (2, 1, ()), (3, 0, ()), (3, 1, (1,)), (4, 0, (0,))]
)
def test_the_league_says_whom_a_blast_kills_and_no_step_dodges_it(league, owner, killers):
    state = state_of("....0", league=league)
    plant(state, 1, 0, owner=owner)
    play(state, (False, 0, 1))
    assert state.players[0].killers == killers


def test_a_chained_bomb_scores_for_its_own_owner_and_still_stops_the_ray():
    state = state_of("", "", "......0", "....0")
    plant(state, 2, 2, reach=9)
    plant(state, 4, 2, owner=1, timer=5, reach=2)
    play(state)
    assert [player.boxes_broken for player in state.players] == [0, 1]
    assert state.bombs == []


def test_a_box_counts_once_for_each_seat_that_hits_it():
    state = state_of("", "", "....1")
    for x, y, owner in (3, 2, 0), (5, 2, 0), (4, 3, 1):
        plant(state, x, y, owner=owner)
    play(state)
    assert [player.boxes_broken for player in state.players] == [1, 1]
    assert state.items == {cell_at(4, 2): 1}


def test_a_falling_box_cannot_be_entered():
    state = state_of(".0")
    plant(state, 2, 0)
    play(state, (False, 1, 0))
    assert (state.boxes_left, state.players[0].cell) == (0, 0)


def test_an_item_that_is_hit_shields_and_is_not_picked_up():
    state = state_of(".....0")
    state.items[cell_at(1, 0)] = 1
    plant(state, 2, 0)
    play(state, (False, 1, 0))
    player = state.players[0]
    assert (player.out_in, player.cell, player.range, state.items) == (None, 1, 3, {})


def test_players_on_one_cell_each_lay_a_bomb_and_each_get_the_item():
    state = state_of(".....0")
    state.players[1].cell = 0
    state.items[cell_at(1, 0)] = 1
    play(state, (True, 1, 0), (True, 1, 0))
    assert state.bombs == [Bomb(0, 0, 9, 3), Bomb(1, 0, 9, 3)]
    assert [player.range for player in state.players] == [4, 4]


@pytest.mark.parametrize(("count", "table_size"), [(12, 16), (13, 32), (24, 32), (25, 64)])
def test_dropped_items_follow_a_hash_table_that_grows(count, table_size):
    state = state_of("", "", "1" * 13, "", "1" * 13, "", "", "", "1" * 13)
    boxes = [(x, y) for y in (2, 8) for x in range(13)][:count]
    for x, y in boxes:
        plant(state, x, y - 1, reach=2)
    state.league = 2
    play(state)
    expected = sorted(boxes, key=lambda box: (961 + 31 * box[0] + box[1]) % table_size)
    assert list(map(position, state.items)) == expected


@pytest.mark.parametrize(
    ("league", "turns", "ending"),
    [(1, 1, "no box left"), (2, 1, "no box left"), (3, 21, "idle"), (4, 20, "countdown")],
)
def test_what_follows_the_last_box(league, turns, ending):
    state = state_of(".....0", league=league)
    plant(state, 6, 0)
    while state.ending is None:
        play(state)
    assert (state.turn - 1, state.ending) == (turns, ending)


def test_a_match_lasts_200_turns_at_most():
    state = state_of(".....0")
    while state.ending is None:
        play(state, (False, state.turn % 2, 0))
    assert (state.turn - 1, state.ending) == (200, "turn limit")


def test_a_fault_ranks_below_a_blast_of_the_same_turn():
    state = state_of(".....0", seats=3)
    play(state, turns=4)
    plant(state, 1, 0, owner=2)
    state.forfeit(1, "timeout")
    play(state)
    assert [player.score() for player in state.players] == [500, 400, 1_000_000]


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(2, 4))
def test_random_play_keeps_the_board_consistent(seed, league, seats):
    engine, rng = GAME.start(seed, seats=seats, options={"league": league}), Random(seed)
    state = engine.state
    while engine.request():
        before = [position(player.cell) for player in state.players]
        engine.reply(engine.random_reply(rng))
        for player, (x, y) in zip(state.players, before, strict=True):
            new_x, new_y = position(player.cell)
            assert abs(new_x - x) + abs(new_y - y) <= 1
            owned = player.stock + sum(bomb.owner == player.seat for bomb in state.bombs)
            assert owned - 1 + player.range - 3 == player.items_taken
        for cell in *state.items, *(thing.cell for thing in state.bombs + state.players):
            assert state.grid[cell] == "."
    fallen = state.boxes_at_start - sum(map(state.grid.count, "012"))
    broken = [player.boxes_broken for player in state.players]
    assert max(broken) <= fallen <= sum(broken)
