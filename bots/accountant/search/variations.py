"""Small random changes to the intents of a line."""

from __future__ import annotations

from cmath import rect
from math import tau
from random import Random

from bots.accountant.search.damage import fewest_shots
from bots.accountant.search.lines import Leg
from bots.accountant.search.orders import Hunt, Walk
from bots.accountant.search.rollouts import Intent, Wish
from bots.accountant.search.steering import STEP
from engines.accountant.rules import MOST_DAMAGE


def vary(legs: list[Leg], rng: Random) -> tuple[int, list[Intent]]:
    """How many legs stay as they are, and the intents that follow them."""
    # The early legs matter most: the later ones can still be mended in later turns.
    index = int(len(legs) * rng.random() ** 1.3)
    intents = [leg.intent for leg in legs[index:]]
    rng.choice(_CHANGES)(intents, legs[index], rng)
    if intents and rng.random() < 0.15:
        _hurry(intents, legs[index], rng)
    if index and intents[:1] != [legs[index].intent] and _looks_ahead(legs[index - 1].intent):
        return index - 1, [legs[index - 1].intent, *intents]
    return index, intents


def any_power(life: int, rng: Random) -> int:
    """Mostly one that just kills in some small number of shots."""
    if rng.random() < 0.3:
        return rng.randint(1, min(life, MOST_DAMAGE))
    return -(-life // (fewest_shots(life) + int(rng.expovariate(0.8))))


def _looks_ahead(intent: Intent) -> bool:
    return isinstance(intent, Wish) and intent.lean is None


def _any_direction(length: float, rng: Random) -> complex:
    return rect(length, tau * rng.random())


def _any_later(intents: list[Intent], rng: Random) -> int:
    span = len(intents) if rng.random() < 0.5 else min(4, len(intents))
    return rng.randrange(1, span) if span > 1 else 0


def _loosened(intent: Intent, rng: Random) -> Intent:
    """An intent in a new position, where its details may no longer fit."""
    if isinstance(intent, Walk):
        return intent
    power = intent.power if rng.random() < 0.5 else None
    return Wish(intent.victim, power, None, intent.turns)


def _bring_forward(intents: list[Intent], leg: Leg, rng: Random) -> None:
    intents.insert(0, _loosened(intents.pop(_any_later(intents, rng)), rng))


def _put_off(intents: list[Intent], leg: Leg, rng: Random) -> None:
    position = _any_later(intents, rng)
    intents.insert(position, _loosened(intents.pop(0), rng))


def _reverse(intents: list[Intent], leg: Leg, rng: Random) -> None:
    last = _any_later(intents, rng)
    intents[: last + 1] = [_loosened(intent, rng) for intent in intents[last::-1]]


def _roll_out_afresh(intents: list[Intent], leg: Leg, rng: Random) -> None:
    intents[:] = [Wish(rng.choice(leg.start.alive))]


def _rescue(intents: list[Intent], leg: Leg, rng: Random) -> None:
    """Turn first to one of the enemies who are closest to a data point."""
    strides = leg.start.frame.strides
    urgent = sorted(leg.start.alive, key=lambda enemy: strides[enemy].turns_left)
    intents.insert(0, Wish(rng.choice(urgent[:3])))
    if rng.random() < 0.5:
        _relax(intents, leg, rng)


def _hurry(intents: list[Intent], leg: Leg, rng: Random) -> None:
    """Spend shots to win turns, which the hunts after these may put to better use."""
    _relax(intents, leg, rng)
    for index, intent in enumerate(intents[: rng.randint(1, 4)]):
        if isinstance(intent, Wish) and (life := leg.start.lives[intent.victim]):
            shots = fewest_shots(life) + rng.randint(1, 3)
            intents[index] = intent._replace(power=-(-life // shots))


def _relax(intents: list[Intent], leg: Leg, rng: Random) -> None:
    """Keep only the order of the victims."""
    intents[:] = [Wish(intent.victim) for intent in intents if isinstance(intent, Wish)]


def _change_power(intents: list[Intent], leg: Leg, rng: Random) -> None:
    if isinstance(leg.intent, Walk):
        del intents[0]
    else:
        power = any_power(leg.start.lives[leg.intent.victim], rng) if rng.random() < 0.8 else None
        intents[0] = leg.intent._replace(power=power)


def _change_place(intents: list[Intent], leg: Leg, rng: Random) -> None:
    if isinstance(leg.order, Walk):
        intents[0] = Walk(leg.order.heading + _any_direction(rng.expovariate(1 / 400), rng))
        return
    assert isinstance(leg.intent, Wish)
    lean = leg.order.lean + _any_direction(rng.expovariate(1 / 1000), rng)
    anywhere = _any_direction(rng.uniform(2000, 6000), rng)
    intents[0] = leg.intent._replace(lean=rng.choice((lean, lean, anywhere, anywhere, 0j, None)))


def _interrupt(intents: list[Intent], leg: Leg, rng: Random) -> None:
    """Put in one step or one shot, before the order or part of the way through it."""
    shot = Wish(rng.choice(leg.start.alive), power=1, turns=1)
    intents.insert(0, shot if rng.random() < 0.3 else Walk(_any_direction(STEP, rng)))
    turns = int(rng.expovariate(0.5))
    if turns and isinstance(leg.order, Hunt):
        intents.insert(0, Wish(*leg.order._replace(turns=turns)))


def _drop(intents: list[Intent], leg: Leg, rng: Random) -> None:
    del intents[0]


#: Listed as often as each should be tried.
_CHANGES = (
    *[_bring_forward] * 3,
    *[_put_off] * 2,
    _reverse,
    _roll_out_afresh,
    *[_rescue] * 2,
    _hurry,
    *[_change_power] * 3,
    *[_change_place] * 4,
    *[_interrupt] * 2,
    _drop,
)
