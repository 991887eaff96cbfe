"""What Wolff can be told to do, and its exact outcome.

A state is taken in the middle of a turn, after the enemies' step and before Wolff acts. What is
safe and what a shot deals can then be read off without moving anybody.
"""

from __future__ import annotations

from typing import NamedTuple

from bots.accountant.protocol import Turn
from bots.accountant.search.damage import DEADLY_DISTANCE, REACH, damage_at, fewest_shots
from bots.accountant.search.deadline import Deadline
from bots.accountant.search.forecast import Forecast, Frame
from bots.accountant.search.steering import STEP, THREAT_RANGE, firing_place, safe_step
from engines.accountant import rules

UNTIL_DEAD = 10_000
# Far enough to take in whoever may be a threat after one more step of theirs.
_ALERT_RANGE = THREAT_RANGE + rules.ENEMY_SPEED + 2


class State(NamedTuple):
    frame: Frame
    wolff: complex
    #: By enemy, as listed in turn 1; 0 for the dead.
    lives: list[int]
    alive: list[int]
    #: The shots fired, and the fewest that could kill all who are left.
    shots_due: int
    turn: int

    @property
    def is_over(self) -> bool:
        return not (self.alive and self.frame.points)


class Hunt(NamedTuple):
    """Shoot the victim whenever that is safe and hurts enough; otherwise close in."""

    victim: int
    #: The least damage that is worth a shot, unless less would kill.
    power: int
    #: Where Wolff would like to stand, seen from the victim. 0 is as near as can be.
    lean: complex = 0j
    turns: int = UNTIL_DEAD


class Walk(NamedTuple):
    """One step, bent round any enemy in the way."""

    heading: complex


Order = Hunt | Walk


class Simulator:
    def __init__(self, turn: Turn, deadline: Deadline) -> None:
        self._first_turn = turn
        _, data_points, enemies = turn
        self.enemy_ids = [enemy_id for enemy_id, *_ in enemies]
        self.forecast = Forecast([(x, y) for _, x, y in data_points], deadline)
        self._total_life = sum(life for *_, life in enemies)

    def first_state(self) -> State:
        wolff, _, enemies = self._first_turn
        frame = self.forecast.first_frame([(x, y) for _, x, y, _ in enemies])
        lives = [life for *_, life in enemies]
        alive = list(range(len(lives)))
        return State(frame, complex(*wolff), lives, alive, sum(map(fewest_shots, lives)), 0)

    def input_between(self, played: State, reached: State) -> Turn:
        """What the referee sends between two states that are one turn apart."""
        _, data_points, _ = self._first_turn
        places, points = played.frame.places, reached.frame.points
        return (
            coordinates(reached.wolff),
            [row for index, row in enumerate(data_points) if points >> index & 1],
            [
                [self.enemy_ids[enemy], *coordinates(places[enemy]), reached.lives[enemy]]
                for enemy in reached.alive
            ],
        )

    def ceiling(self, state: State) -> int:
        """No line from here scores more. Once the match is over, this is its score."""
        points = state.frame.points.bit_count()
        kills = len(state.lives) - (0 if points else len(state.alive))
        return rules.score(points, kills, self._total_life, state.shots_due)

    def carry_out(self, state: State, order: Order) -> State | None:
        """The state after the order, or None if Wolff is cornered on the way."""
        if isinstance(order, Hunt):
            return self._hunt(state, order)
        frame, wolff, lives, alive, shots_due, turn = state
        place = safe_step(wolff, wolff + order.heading, [frame.places[enemy] for enemy in alive])
        if place is None:
            return None
        return State(self.forecast.after(frame, lives), place, lives, alive, shots_due, turn + 1)

    def _hunt(self, state: State, hunt: Hunt) -> State | None:
        frame, wolff, lives, alive, shots_due, turn = state
        victim, power, _, turns = hunt
        lives = lives.copy()
        life = lives[victim]
        last_turn = turn + turns
        after = self.forecast.after
        while life and frame.points and turn < last_turn:
            turn += 1
            places = frame.places
            near = [enemy for enemy in alive if abs(places[enemy] - wolff) < _ALERT_RANGE]
            damage = damage_at(abs(places[victim] - wolff))
            if (damage >= power or damage >= life) and _can_stand(wolff, places, near):
                left = lives[victim] = life - damage if life > damage else 0
                shots_due += 1 + fewest_shots(left) - fewest_shots(life)
                life = left
                frame = after(frame, lives)
            else:
                following = after(frame, lives)
                place = _close_in(wolff, hunt, life, near, frame, following)
                if place is None:
                    return None
                wolff, frame = place, following
        if not life:
            alive = alive.copy()
            alive.remove(victim)
        return State(frame, wolff, lives, alive, shots_due, turn)


def coordinates(place: complex) -> list[int]:
    return [int(place.real), int(place.imag)]


def _can_stand(wolff: complex, places: list[complex], near: list[int]) -> bool:
    for enemy in near:  # noqa: SIM110 - `all` over a generator is slower, and this is the hot loop.
        if abs(places[enemy] - wolff) < DEADLY_DISTANCE:
            return False
    return True


def _close_in(
    wolff: complex, hunt: Hunt, life: int, near: list[int], frame: Frame, following: Frame
) -> complex | None:
    """A step towards the earliest place from which the victim is worth a shot."""
    places = frame.places
    threats = [places[enemy] for enemy in near]
    if not following.points:
        return safe_step(wolff, wolff, threats)

    victim, power, lean, _ = hunt
    reach = REACH[power if power < life else life]
    stride = following.strides[victim]
    walk = STEP
    while abs(stride.place - wolff) > reach + walk:
        stride = stride.next
        walk += STEP
    wanted = stride.place
    if lean:
        wanted = firing_place(wolff, walk, wanted, reach, wanted + lean)

    if walk == STEP and near:
        # He means to shoot next turn, so the place must stay safe: longer, if one shot won't do.
        places = following.places
        coming = [places[enemy] for enemy in near]
        if life > power and not lean:
            coming.append(stride.next.place)
        place = safe_step(wolff, wanted, coming + threats)
        if place is not None:
            return place
    return safe_step(wolff, wanted, threats)
