from math import inf
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.environment import Stopwatch, load_parameters
from bots.wondev_woman.search import player
from bots.wondev_woman.search.actions import estimated_actions, shortlist
from bots.wondev_woman.search.alpha_beta import Search
from bots.wondev_woman.search.evaluation import Evaluation, neighbour_kind
from bots.wondev_woman.search.position import (
    NEIGHBOURS,
    Position,
    action_text,
    can_step,
    play,
    read_action,
    skip_turn,
    terrain_of,
)
from bots.wondev_woman.search.territory import territories
from bots.wondev_woman.search.tracker import Tracker
from bots.wondev_woman.turns import RESIGN, read_turns
from engines.wondev_woman.game import GAME
from engines.wondev_woman.grid import HOLE, cell_at, cell_set

# Depth, never the clock, ends these searches.
PARAMETERS = load_parameters(player.__file__) | {"think_ms": inf, "max_depth": 2}
SEEDS = st.integers(0, 10**6)


def position_of(engine, seat):
    heights, units = engine.board.heights.copy(), engine.board.units
    return Position(heights, terrain_of(heights), tuple(units[seat]), tuple(units[1 - seat]))


def turn_of(engine):
    lines = engine.request().data.splitlines()
    opening = [] if engine.round == 1 else [str(engine.board.size), str(len(engine.board.units[0]))]
    return next(read_turns(opening + lines))


def random_positions(seed, league=3):
    engine, rng = GAME.start(seed, options={"league": league}), Random(seed)
    while request := engine.request():
        yield position_of(engine, request.seat)
        engine.reply(engine.random_reply(rng))


@settings(max_examples=15)
@given(SEEDS, st.integers(1, 3))
def test_the_simulation_predicts_the_engine(seed, league):
    engine, rng = GAME.start(seed, options={"league": league}), Random(seed)
    evaluation = Evaluation(PARAMETERS)
    while request := engine.request():
        position = position_of(engine, request.seat)
        actions = shortlist(position, evaluation, None)
        assert sorted(action_text(position, each) for each in actions) == turn_of(engine).actions
        engine.reply(reply := engine.random_reply(rng))
        if actions:
            after = play(position, read_action(position.own, reply))
            assert after == position_of(engine, 1 - request.seat)


def test_a_shortlist_tries_every_step_before_a_second_build():
    position = position_of(GAME.start(1), 0)
    steps = {action[:2] for _, action in estimated_actions(position, Evaluation(PARAMETERS))}
    pushes = sum("PUSH" in action for action in turn_of(GAME.start(1)).actions)
    moves = sum(near not in position.enemies for _, near in steps)
    chosen = shortlist(position, Evaluation(PARAMETERS), pushes + moves)
    assert {action[:2] for action in chosen} == steps


def first_movers_territory(heights, first, second):
    """A plain breadth-first search in which the sides take turns."""
    fronts, claimed, won = [set(first), set(second)], {*first, *second}, set()
    while any(fronts):
        for side in (0, 1):
            fronts[side] = {
                target
                for origin in fronts[side]
                for target in NEIGHBOURS[origin]
                if can_step(heights, origin, target) and target not in claimed
            }
            claimed |= fronts[side]
        won |= fronts[0]
    return cell_set(won)


@settings(max_examples=15)
@given(SEEDS, st.integers(2, 3))
def test_one_flood_gives_both_counts_of_territory(seed, league):
    for position in random_positions(seed, league):
        heights, _, own, enemies = position
        assert territories(position) == (
            first_movers_territory(heights, own, enemies),
            first_movers_territory(heights, enemies, own),
        )


def test_the_kinds_of_neighbour():
    kinds = [neighbour_kind(1, height) for height in (0, 1, 2, 3, 4, HOLE)]
    assert kinds == ["drop", "floor", "stair", "wall", "hole", "hole"]
    assert neighbour_kind(2, 3) == neighbour_kind(3, 3) == "goal"


def test_remembered_spots_change_no_value():
    used = Evaluation(PARAMETERS)
    for seed in range(5):
        for position in random_positions(seed):
            assert used.value(position) == pytest.approx(Evaluation(PARAMETERS).value(position))


def minimax(position, depth, evaluation):
    if depth == 0:
        return evaluation.value(position)
    values = []
    for _, action in estimated_actions(position, evaluation):
        scores = position.heights[action[1]] == 3 and action[1] not in position.enemies
        after = play(position, action)
        values.append(evaluation.point * scores - minimax(after, depth - 1, evaluation))
    return max(values) if values else -minimax(skip_turn(position), depth - 1, evaluation)


@pytest.mark.parametrize("transpositions", [False, True])
@pytest.mark.parametrize("seed", [0, 2, 3, 4])
def test_with_every_action_kept_the_search_equals_minimax(seed, transpositions):
    parameters = PARAMETERS | {"keep_best": False, "transpositions": transpositions}
    evaluation = Evaluation(parameters)
    position = list(random_positions(seed))[-9]
    search = Search(parameters, evaluation, Stopwatch())
    for depth in (1, 2, 3, 4):
        expected = minimax(position, depth, evaluation)
        assert search.value(position, depth, -inf, inf) == pytest.approx(expected)


def test_with_no_time_at_all_there_is_still_an_action():
    engine = GAME.start(1)
    reply = player.Player(PARAMETERS | {"think_ms": 0}).reply(turn_of(engine))
    assert reply.removesuffix(" depth 1") in turn_of(engine).actions


def test_it_shuts_an_enemy_in():
    setup = "03...\n41...\n.00..\n.000.\n.....\n2 3\n0 0"
    engine = GAME.start(0, options={"league": 2}, setup=setup)
    engine.reply(player.Player(PARAMETERS).reply(turn_of(engine)))
    assert turn_of(engine).actions == []


def test_a_lone_unit_takes_the_first_point_at_any_cost_in_territory():
    setup = "32000\n..000\n00000\n00000\n00000\n1 0\n3 2"
    engine = GAME.start(0, options={"league": 1}, setup=setup)
    unhurried = player.Player(PARAMETERS | {"race_point": 4.0, "race_level": 4.0})
    assert not unhurried.reply(turn_of(engine)).startswith("MOVE&BUILD 0 W ")
    assert player.Player(PARAMETERS).reply(turn_of(engine)).startswith("MOVE&BUILD 0 W ")


@settings(max_examples=25)
@given(SEEDS, st.integers(0, 1), st.integers(0, 100))
def test_the_tracker_never_loses_the_true_places(seed, seat, enemy_resigns_at):
    engine, rng, tracker = GAME.start(seed), Random(seed), Tracker()
    while request := engine.request():
        reply = engine.random_reply(rng)
        if request.seat == seat and reply != RESIGN:
            seen = player.sighting_of(turn_of(engine))
            candidates = tracker.candidates(seen)
            assert tuple(engine.board.units[1 - seat]) in candidates
            tracker.note_action(seen, read_action(seen.own, reply))
        elif request.turn >= enemy_resigns_at:
            reply = RESIGN
        engine.reply(reply)


def test_the_tracker_finds_the_unit_that_blocked_a_push():
    engine, tracker = GAME.start(0, setup="00000\n" * 5 + "0 0\n0 4\n1 0\n2 0"), Tracker()
    seen = player.sighting_of(turn_of(engine))
    assert len(tracker.candidates(seen)) == 17
    tracker.note_action(seen, read_action(seen.own, "PUSH&BUILD 0 E E"))
    engine.reply("PUSH&BUILD 0 E E")
    engine.reply("MOVE&BUILD 1 E E")
    candidates = tracker.candidates(player.sighting_of(turn_of(engine)))
    assert candidates == {(cell_at(1, 0), cell_at(3, 0)), (cell_at(1, 0), cell_at(3, 1))}


@pytest.mark.parametrize(
    "switch",
    [
        "keep_best",
        "track_enemies",
        "assume_worst",
        "count_territory",
        "double_territory",
        "score_neighbours",
    ],
)
def test_each_switch_changes_the_play(switch):
    for seed in range(5):
        usual, changed = player.Player(PARAMETERS), player.Player(PARAMETERS | {switch: 0.0})
        engine, rng = GAME.start(seed), Random(seed)
        while engine.request():
            turn = turn_of(engine)
            if engine.request().seat == 1:
                engine.reply(engine.random_reply(rng))
            elif (reply := usual.reply(turn)) == changed.reply(turn):
                engine.reply(reply)
            else:
                return
    pytest.fail(f"{switch} made no difference")
