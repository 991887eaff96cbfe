"""Rules of thumb that finish a match from any state, one victim at a time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bots.accountant.search.damage import damage_at, fewest_shots
from bots.accountant.search.orders import UNTIL_DEAD, Hunt, Order, State, Walk
from bots.accountant.search.steering import STEP
from engines.accountant.rules import MOST_DAMAGE

# An enemy walks on between shots, so several in a row seldom deal more than this each.
_SUSTAINED_DAMAGE = 12


class Wish(NamedTuple):
    """A hunt whose open details are settled when its time comes, so it suits a changed line."""

    victim: int
    power: int | None = None
    lean: complex | None = None
    turns: int = UNTIL_DEAD


Intent = Wish | Walk
Policy = Callable[[State], Wish]


def shoot_nearest(state: State) -> Wish:
    """Fire from where Wolff stands, and back away when he cannot stay."""
    victim = _nearest(state)
    return Wish(victim, power=1, lean=2 * (state.wolff - state.frame.places[victim]))


def walk_up(state: State) -> Wish:
    """Go as near to the nearest enemy as there is time for, and only then shoot."""
    return Wish(_nearest(state))


def intercept_urgent(state: State) -> Wish:
    """Cut off the enemy that will be the first to reach a data point."""
    strides = state.frame.strides
    return Wish(min(state.alive, key=lambda enemy: strides[enemy].turns_left))


def chosen_policies(parameters: Mapping[str, float]) -> list[Policy]:
    """Those that are switched on, the soundest first. A match must be finished somehow."""
    policies: list[Policy] = [walk_up, intercept_urgent, shoot_nearest]
    return [policy for policy in policies if parameters[policy.__name__]] or [shoot_nearest]


def settle(state: State, intent: Intent, following: Intent | None) -> Order:
    if isinstance(intent, Walk):
        return intent
    victim, power, lean, turns = intent
    if power is None:
        power = _power_in_time(state, victim)
    if lean is None:
        lean = 0j
        # When one shot will do, any spare walking goes towards the next victim.
        if power >= state.lives[victim] and isinstance(following, Wish):
            places = state.frame.places
            lean = places[following.victim] - places[victim]
    return Hunt(victim, power, lean, turns)


def _nearest(state: State) -> int:
    places, wolff = state.frame.places, state.wolff
    return min(state.alive, key=lambda enemy: abs(places[enemy] - wolff))


def _power_in_time(state: State, victim: int) -> int:
    """The hardest shots that Wolff can wait for and still kill before the victim arrives."""
    life, wolff = state.lives[victim], state.wolff
    hardest = life if life <= MOST_DAMAGE else _SUSTAINED_DAMAGE
    stride = state.frame.strides[victim]
    least_shots, best_shots = fewest_shots(life), 0
    walk = 0.0
    for turns in range(stride.turns_left + 1, least_shots - 1, -1):
        damage = damage_at(abs(stride.place - wolff) - walk)
        shots = -(-life // min(damage, hardest))
        if shots <= turns:
            best_shots = shots
        if damage >= hardest:
            break
        stride = stride.next
        walk += STEP
    # If the data point is past saving, there is no hurry.
    return -(-life // best_shots) if best_shots else hardest
