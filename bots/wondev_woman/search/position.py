"""The game without fog, as the search plays it: always from the side whose turn it is."""

from typing import NamedTuple

from engines.wondev_woman.grid import CELL_COUNT, PUSH_DIRECTIONS, STEPS, TOP_HEIGHT, cell_set

#: A terrain is four sets of cells in one integer, this many bits apart.
#: Lane `n` holds the cells of height `n` or less, so a build clears one bit.
LANE = 64

Units = tuple[int, ...]
#: The acting unit's number, then the two cells that the directions lead to.
#: It is a push if an enemy stands on the nearer one.
Action = tuple[int, int, int]

NEIGHBOURS = [[cell + step for step in STEPS.values()] for cell in range(CELL_COUNT)]
#: By the step from a pusher to its victim, the steps that the victim can be made to take.
PUSH_STEPS = {
    STEPS[facing]: [STEPS[direction] for direction in directions]
    for facing, directions in PUSH_DIRECTIONS.items()
}
_DIRECTIONS = {step: direction for direction, step in STEPS.items()}


class Position(NamedTuple):
    #: The heights twice: a list is quick for one cell, a terrain for many at once.
    heights: list[int]
    terrain: int
    own: Units
    enemies: Units


def terrain_of(heights: list[int]) -> int:
    return cell_set(
        cell + lane * LANE
        for cell, height in enumerate(heights)
        for lane in range(height, TOP_HEIGHT)
    )


def can_step(heights: list[int], origin: int, target: int) -> bool:
    return heights[target] < TOP_HEIGHT and heights[target] <= heights[origin] + 1


def replaced(units: Units, unit: int, cell: int) -> Units:
    return (units[0], cell) if unit else (cell, *units[1:])


def play(position: Position, action: Action) -> Position:
    """The position after the action, as the other side sees it."""
    heights, terrain, own, enemies = position
    unit, near, far = action
    if near in enemies:
        enemies, site = replaced(enemies, enemies.index(near), far), near
    else:
        own, site = replaced(own, unit, near), far
    terrain ^= 1 << site + LANE * heights[site]
    heights = heights.copy()
    heights[site] += 1
    return Position(heights, terrain, enemies, own)


def skip_turn(position: Position) -> Position:
    return Position(position.heights, position.terrain, position.enemies, position.own)


def action_text(position: Position, action: Action) -> str:
    unit, near, far = action
    keyword = "PUSH&BUILD" if near in position.enemies else "MOVE&BUILD"
    return f"{keyword} {unit} {_DIRECTIONS[near - position.own[unit]]} {_DIRECTIONS[far - near]}"


def read_action(own: Units, text: str) -> Action:
    _, number, first, second = text.split()
    near = own[int(number)] + STEPS[first]
    return int(number), near, near + STEPS[second]
