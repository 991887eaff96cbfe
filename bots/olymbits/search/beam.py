"""Beam search over our own keys. The rivals appear only in the prospects' values."""

from collections.abc import Callable

import numpy as np

from bots.olymbits.search.medals import Array
from bots.olymbits.search.prospects import Prospect
from engines.olymbits.mini_games import KEYS


def best_first_key(
    weights: dict[Prospect, float], key_values: Array, depth: int, width: Callable[[], int]
) -> int:
    """The index of the key that begins the best sequence found.

    `key_values` is what a first key earns outside the courses. Every array has an entry for each
    sequence, and a course that has ended is banked, so that more sequences meet in one state.
    """
    first_keys = np.arange(len(KEYS))
    banked = key_values
    states = {game: game.course.moves[0][:, game.state] for game in weights}
    for step in range(1, depth + 1):
        for game in [game for game in states if len(game.course.moves) == step]:
            banked = banked + weights[game] * game.values[step][states.pop(game)]
        scores = banked + sum(weights[game] * game.values[step][states[game]] for game in states)
        if step == depth:
            break
        kept = _best_distinct(scores, states)[: width()]
        first_keys, banked = np.tile(first_keys[kept], len(KEYS)), np.tile(banked[kept], len(KEYS))
        for game, reached in states.items():
            states[game] = game.course.moves[step].take(reached[kept], axis=1).ravel()
    return int(first_keys[scores.argmax()])


def _best_distinct(scores: Array, states: dict[Prospect, Array]) -> Array:
    """Indexes, best first, of the best sequence that leads to each combination of states."""
    combined = np.zeros(len(scores), np.int64)
    for game, reached in states.items():
        combined = combined * len(game.course.results) + reached
    best_first = np.argsort(-scores)
    _, firsts = np.unique(combined[best_first], return_index=True)
    return best_first[np.sort(firsts)]
