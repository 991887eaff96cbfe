"""The legal actions, each with an estimate that is far cheaper than playing it."""

from bots.wondev_woman.search.evaluation import Evaluation
from bots.wondev_woman.search.position import NEIGHBOURS, PUSH_STEPS, Action, Position, can_step
from engines.wondev_woman.grid import CELL_COUNT, SCORING_HEIGHT, TOP_HEIGHT

Estimated = tuple[float, Action]


def estimated_actions(position: Position, evaluation: Evaluation) -> list[Estimated]:
    """Every action, best first, by its effect on points and on the units' surroundings."""
    heights, _, own, enemies = position
    harm = [0.0] * CELL_COUNT
    for enemy in enemies:
        _add_build_gains(harm, heights, enemy, evaluation, -1)
    actions: list[Estimated] = []
    for unit in range(len(own)):
        site_values = harm.copy()
        if len(own) > 1:
            _add_build_gains(site_values, heights, own[1 - unit], evaluation, 1)
        actions += _moves(position, unit, site_values, evaluation)
        # A seat with one unit is in a league without pushing.
        if len(own) > 1:
            actions += _pushes(position, unit, site_values, evaluation)
    actions.sort(key=lambda estimated: estimated[0], reverse=True)
    return actions


def shortlist(position: Position, evaluation: Evaluation, count: int | None) -> list[Action]:
    """The actions worth a full evaluation; None asks for all.

    The estimate is blind to territory, which depends more on the step than on the build.
    So the pushes and every step's best build come before any step's second best.
    """
    firsts, others = [], []
    steps_seen: tuple[set[int], ...] = (set(), set())
    for _, action in estimated_actions(position, evaluation):
        unit, near, _ = action
        if near in steps_seen[unit]:
            others.append(action)
        else:
            firsts.append(action)
            if near not in position.enemies:
                steps_seen[unit].add(near)
    return (firsts + others)[:count]


def _add_build_gains(
    site_values: list[float], heights: list[int], cell: int, evaluation: Evaluation, sign: int
) -> None:
    gains = evaluation.build_gains[heights[cell]]
    for site in NEIGHBOURS[cell]:
        if heights[site] < TOP_HEIGHT:
            site_values[site] += sign * gains[heights[site]]


def _moves(
    position: Position, unit: int, site_values: list[float], evaluation: Evaluation
) -> list[Estimated]:
    heights, terrain, own, enemies = position
    origin = own[unit]
    # With the other units' cells closed, one look at a height settles each step and build.
    open_heights = heights.copy()
    for cell in own + enemies:
        if cell != origin:
            open_heights[cell] = TOP_HEIGHT
    reach = min(heights[origin] + 1, SCORING_HEIGHT)
    before = evaluation.spot(heights, terrain, origin)
    moves = []
    for target in NEIGHBOURS[origin]:
        if (standing := open_heights[target]) <= reach:
            value = evaluation.spot(heights, terrain, target) - before
            if standing == SCORING_HEIGHT:
                value += evaluation.point
            gains = evaluation.build_gains[standing]
            for site in NEIGHBOURS[target]:
                if (height := open_heights[site]) < TOP_HEIGHT:
                    moves.append((value + gains[height] + site_values[site], (unit, target, site)))
    return moves


def _pushes(
    position: Position, unit: int, site_values: list[float], evaluation: Evaluation
) -> list[Estimated]:
    heights, terrain, own, enemies = position
    origin = own[unit]
    pushes = []
    for victim in enemies:
        for step in PUSH_STEPS.get(victim - origin, ()):
            landing = victim + step
            if can_step(heights, victim, landing) and landing not in own + enemies:
                value = (
                    evaluation.spot(heights, terrain, victim)
                    - evaluation.spot(heights, terrain, landing)
                    + evaluation.build_gains[heights[origin]][heights[victim]]
                    - evaluation.build_gains[heights[landing]][heights[victim]]
                    + site_values[victim]
                )
                pushes.append((value, (unit, victim, landing)))
    return pushes
