"""A line is a whole way to play the match, from the present turn to its end."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from bots.accountant.search.orders import Order, Simulator, State
from bots.accountant.search.rollouts import Intent, Policy, Wish, settle

# Among equal scores the quicker line is better: its spare turns may yet save a shot.
_TURN_COST = 0.001


class Leg(NamedTuple):
    start: State
    intent: Intent
    order: Order


class Line(NamedTuple):
    value: float
    legs: list[Leg]
    #: None if Wolff is cornered in the last leg.
    end: State | None


def play_line(
    simulator: Simulator,
    legs: list[Leg],
    state: State,
    intents: Sequence[Intent],
    policy: Policy,
    floor: float = -math.inf,
) -> Line | None:
    """Add to the legs that led to the state: first the intents, then a roll-out to the end.

    Gives None as soon as the line cannot be worth the floor.
    """
    pending = zip_longest(intents, intents[1:])
    while (ceiling := simulator.ceiling(state)) >= floor:
        if state.is_over:
            value = ceiling - _TURN_COST * state.turn
            return Line(value, legs, state) if value >= floor else None
        intent, following = next(pending, None) or (policy(state), None)
        assert intent is not None
        if isinstance(intent, Wish) and not state.lives[intent.victim]:
            continue
        order = settle(state, intent, following)
        legs.append(Leg(state, intent, order))
        reached = simulator.carry_out(state, order)
        if reached is None:
            # Worse than any line that he survives, and the sooner the worse.
            value = -10 + _TURN_COST * state.turn
            return Line(value, legs, None) if value >= floor else None
        state = reached
    return None
