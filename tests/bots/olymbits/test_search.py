from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.environment import Stopwatch, load_parameters
from bots.olymbits.protocol import WORDS, Machine, parse_machines
from bots.olymbits.search import strategy
from bots.olymbits.search.beam import best_first_key
from bots.olymbits.search.courses import COURSES, archery, diving, hurdles
from bots.olymbits.search.medals import achievement_values, achievements_by_leads
from bots.olymbits.search.prospects import Prospect, result_spread
from engines.olymbits.game import GAME
from engines.olymbits.mini_games import KEYS

DEFAULTS = load_parameters(strategy.__file__)
SWITCHES = [
    "beam_search",
    "medal_odds",
    "skating_table",
    "reciprocal_weights",
    "early_correction",
    "win_above_tie",
    "priority",
]


def machine(line, medals=(0, 0, 0)):
    return Machine(line, [list(medals)] * 3)


def machines_of(engine):
    return parse_machines(engine.arcade.input_text().splitlines())


def follow(course, state, keys):
    for moves, key in zip(course.moves, keys, strict=False):
        state = moves[key, state]
    return state


@pytest.mark.parametrize("seed", range(3))
def test_the_courses_predict_the_engine(seed):
    engine, rng = GAME.start(seed), Random(seed)
    while engine.request():
        before, replies = machines_of(engine), [engine.random_reply(rng) for _ in range(3)]
        for reply in replies:
            engine.reply(reply)
        for game, old, new in zip(engine.arcade.machines, before, machines_of(engine), strict=True):
            if game.name in COURSES and not old.over:
                course = COURSES[game.name](old)
                predicted = [
                    follow(course, state, [KEYS.index(reply[0])])
                    for state, reply in zip(course.states, replies, strict=True)
                ]
                new.word = old.word
                assert predicted == COURSES[game.name](new).states
                assert course.turns_left == 1 or not new.over


def test_the_slowest_runner_still_finishes_within_the_course():
    course = hurdles(machine("...#...#...#...#...#...#...... 0 0 0 0 0 0 0"))
    assert follow(course, 0, [KEYS.index("L")] * len(course.moves)) == 29 * 3


@pytest.mark.parametrize(
    ("leads", "value"),
    [((-1, -1), 0), ((0, -1), 1), ((-1, 1), 1.5), ((0, 0), 3), ((1, 0), 3.5), ((1, 1), 4.5)],
)
def test_a_win_is_worth_more_than_a_tie(leads, value):
    assert achievements_by_leads(np.array(leads)) @ achievement_values(0.5) == value


def test_a_rivals_spread_counts_its_key_sequences():
    course = diving(machine("UD 0 0 0 0 0 0 0"))
    best = course.extremes(np.maximum)
    assert (16 * result_spread(course, best, 0, focus=0)[:4]).tolist() == [9, 6, 0, 1]
    assert result_spread(course, best, 0, focus=1)[:4].tolist() == [0, 0, 0, 1]


@given(st.text("123459", min_size=4, max_size=4), st.text(KEYS, min_size=1, max_size=4))
def test_a_wide_beam_finds_the_best_sequence(winds, letters):
    courses = [
        archery(machine(f"{winds} 5 -3 2 2 -6 0 0")),
        diving(machine(f"{letters} 3 4 6 2 1 0 0")),
    ]
    prospects = [Prospect(course, 0, achievement_values(0.5), DEFAULTS) for course in courses]
    weights, key_values = dict(zip(prospects, (1, 0.7), strict=True)), np.array([0, 0.1, 0.2, 0])

    def worth(keys):
        return key_values[keys[0]] + sum(
            weight * game.values[-1][follow(game.course, game.state, keys)]
            for game, weight in weights.items()
        )

    sequences = list(product(range(4), repeat=4))
    chosen = best_first_key(weights, key_values, 4, lambda: 64)
    found = max(worth(keys) for keys in sequences if keys[0] == chosen)
    assert found == pytest.approx(max(map(worth, sequences)))


@pytest.mark.parametrize(("penalty", "key"), [(0, "L"), (1000, "U")])
def test_priority_keeps_a_medal_that_the_odds_would_risk(penalty, key):
    close_dive = diving(machine("UUU 10 9 0 0 0 0 0"))
    prospect = Prospect(close_dive, 0, achievement_values(0.5), {**DEFAULTS, "rival_focus": 0})
    assert prospect.stake == 3
    prospect.give_priority(penalty)
    assert KEYS[best_first_key({prospect: 1}, np.array([0, 0, 1, 0]), 3, lambda: 64)] == key


@pytest.mark.parametrize(
    ("medals", "changes", "weight"),
    [
        ((0, 0, 0), {}, 3 / 16),
        ((1, 0, 2), {}, 3 / 13),
        ((2, 2, 1), {}, 1 / 8),
        ((0, 0, 4), {}, 100),
        ((1, 0, 2), {"early_correction": 0}, 1 / 3),
        ((0, 0, 4), {"reciprocal_weights": 0}, 1),
    ],
)
def test_a_games_weight(medals, changes, weight):
    found = strategy.game_weight(machine("GAME_OVER", medals), 0, DEFAULTS | changes)
    assert found == pytest.approx(weight)


def test_it_still_beats_random_keys_with_every_idea_switched_off():
    bot = strategy.Strategy(DEFAULTS | dict.fromkeys(SWITCHES, 0.0), Stopwatch())
    engine, rng = GAME.start(1), Random(1)
    while request := engine.request():
        if request.seat:
            engine.reply(engine.random_reply(rng))
        else:
            engine.reply(WORDS[bot.choose(0, machines_of(engine))])
    assert engine.ranks()[0] == 0
