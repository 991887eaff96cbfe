"""A tick's sub-steps: all bodies move, then each in its turn meets those within its reach.

Most turns would do nothing, and are skipped without changing a bit of the result. A body has
two kinds of slack, which its travel uses up and which are measured afresh once they are gone:
with wall slack left it touches no wall, and with body slack left it has nothing else in reach.
"""

from __future__ import annotations

from math import inf, sqrt

from engines.coderacing import hits
from engines.coderacing.bodies import BONUS, SLICK, WALL, Body, Slick
from engines.coderacing.bounce import bounce, relative_velocity
from engines.coderacing.car import Car
from engines.coderacing.constants import EPSILON, SUB_STEPS, TILE
from engines.coderacing.contacts import SURELY_APART, Contact, find_contact
from engines.coderacing.race import Race
from engines.coderacing.walls import HORIZON, Wall


def run_physics(race: Race) -> None:
    race.arrange()
    for _ in range(SUB_STEPS):
        if _move_all(race) or not race.bonuses_settled:
            take_turns(race, not race.bonuses_settled)


def _move_all(race: Race) -> bool:
    """Returns whether any body may now touch something."""
    crowded = False
    for body in race.move_order:
        if body.removed:
            continue
        body.move()
        left, top = body.tile_left, body.tile_top
        if not (left <= body.x < left + TILE and top <= body.y < top + TILE):
            race.note_arrival(body)
        if body.wall_slack <= 0.0 and _measure_wall_slack(race, body) <= 0.0:
            crowded = True
        if body.body_slack <= 0.0 and _measure_body_slack(race, body) <= 0.0:
            crowded = True
    return crowded


def take_turns(race: Race, skip_nothing: bool) -> None:
    race.bonuses_settled = True
    met: set[tuple[int, int]] = set()
    for body in race.turn_order:
        if skip_nothing:
            body.body_slack = 0.0
        if (body.body_slack <= 0.0 or body.wall_slack <= 0.0) and not body.removed:
            _take_turn(race, body, met)
            if body.kind == BONUS:
                # It lies still, and a car that is near takes its slack again in each sub-step.
                body.body_slack = body.wall_slack = inf


def _take_turn(race: Race, body: Body, met: set[tuple[int, int]]) -> None:
    half_x, half_y = body.half_spans()
    for other in _candidates(race, body):
        if body.removed:
            return
        if isinstance(other, Wall):
            if other.gap(body, half_x, half_y) > SURELY_APART:
                continue
        elif isinstance(other, Slick):
            assert isinstance(body, Car)
            hits.cross_slick(race, body, other)
            continue
        elif other.removed or (other.id, body.id) in met:
            continue
        else:
            met.add((body.id, other.id))
            if hits.passes_through(body, other) or hits.passes_through(other, body):
                continue
        contact = find_contact(body, other)
        if contact is not None:
            _collide(race, contact)


def _candidates(race: Race, body: Body) -> list[Body]:
    candidates: list[Body] = []
    if body.touches & WALL:
        for wall in race.walls.around(body.x, body.y):
            if _within_reach(body, wall):
                candidates.append(wall)
    if body.body_slack <= 0.0:
        for other in race.bodies:
            can_touch = body.touches & other.kind and other.touches & body.kind
            if can_touch and other is not body and _within_reach(body, other):
                _insert_in_order(candidates, other)
    return candidates


def _within_reach(body: Body, other: Body) -> bool:
    dx, dy, reaches = other.x - body.x, other.y - body.y, body.reach + other.reach
    return dx * dx + dy * dy <= reaches * reaches


def _insert_in_order(candidates: list[Body], body: Body) -> None:
    index = len(candidates)
    while index > 0 and _comes_before(body, candidates[index - 1]):
        index -= 1
    candidates.insert(index, body)


def _comes_before(body: Body, other: Body) -> bool:
    if body.column != other.column:
        return body.column < other.column
    return body.row < other.row if body.row != other.row else body.arrival < other.arrival


def _collide(race: Race, contact: Contact) -> None:
    first, second = contact.first, contact.second
    vx, vy = relative_velocity(contact)
    impact = -(vx * contact.normal_x + vy * contact.normal_y)
    if isinstance(first, Car):
        hits.before_bounce(race, first, second, contact, impact)
    if isinstance(second, Car):
        hits.before_bounce(race, second, first, contact, impact)
    bounce(contact, vx, vy)
    if contact.depth >= EPSILON:
        distance = contact.depth + EPSILON
        if first.kind != WALL and second.kind != WALL:
            distance /= 2
        _push(race, first, contact, distance)
        _push(race, second, contact, -distance)
    hits.after_bounce(race, first, second)
    hits.after_bounce(race, second, first)


def _push(race: Race, body: Body, contact: Contact, distance: float) -> None:
    if body.kind == WALL:
        return
    body.x += contact.normal_x * distance
    body.y += contact.normal_y * distance
    left, top = body.tile_left, body.tile_top
    if not (left <= body.x < left + TILE and top <= body.y < top + TILE):
        race.note_arrival(body)
    body.wall_slack -= abs(distance)
    body.body_slack -= abs(distance)
    if body.kind == BONUS:
        race.bonuses_settled = race.arranged = False
        body.body_slack = 0.0
    if body.body_slack <= 0.0:
        _measure_body_slack(race, body)


def _measure_wall_slack(race: Race, body: Body) -> float:
    slack = inf
    if body.touches & WALL:
        slack = HORIZON
        half_x, half_y = body.half_spans()
        for wall in race.walls.around(body.x, body.y):
            gap = wall.gap(body, half_x, half_y)
            if gap < slack:
                slack = gap
    body.wall_slack = slack - SURELY_APART
    return body.wall_slack


def _measure_body_slack(race: Race, body: Body) -> float:
    """Share out the gap to each other body, so that neither can close it unnoticed."""
    slack = inf
    x, y, reach = body.x, body.y, body.reach + SURELY_APART
    for other in race.bodies:
        if body.touches & other.kind and other.touches & body.kind and other is not body:
            dx, dy = other.x - x, other.y - y
            share = sqrt(dx * dx + dy * dy) - reach - other.reach
            if not other.kind & (BONUS | SLICK):
                share /= 2
            if share < slack:
                slack = share
            if share < other.body_slack:
                other.body_slack = share
    body.body_slack = slack
    return slack
