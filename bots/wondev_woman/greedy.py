"""Looks one action ahead: climbs, scores, builds its next step and pushes enemies down."""

import sys
from random import Random

from bots.environment import bot_seed
from bots.wondev_woman.turns import RESIGN, Place, Turn, read_turns, send

SCORING_HEIGHT = 3
TOP_HEIGHT = 4
# Kept here because importing the engines would double this bot's start-up time.
STEPS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}

POINT = 30
LEVEL = 10
STEP_UP = 4
ENEMY_SHARE = 0.8


def step(place: Place, direction: str) -> Place:
    across, down = STEPS[direction]
    return place[0] + across, place[1] + down


def action_value(turn: Turn, heights: dict[Place, int], action: str) -> float:
    keyword, unit, first, second = action.split()
    origin = turn.own[int(unit)]
    near = step(origin, first)
    far = step(near, second)
    if keyword == "PUSH&BUILD":
        drop = heights[near] - heights[far]
        return ENEMY_SHARE * LEVEL * drop + build_value(heights[near] + 1, heights[origin])
    value = LEVEL * (heights[near] - heights[origin]) + POINT * (heights[near] == SCORING_HEIGHT)
    return value + build_value(heights[far] + 1, heights[near])


def build_value(built: int, standing: int) -> float:
    """What a neighbouring cell of the new height is worth to the builder."""
    if built == TOP_HEIGHT or built > standing + 1:
        return -STEP_UP
    return built + STEP_UP * (built > standing or built == SCORING_HEIGHT)


def choose(turn: Turn, rng: Random) -> str:
    if not turn.actions:
        return RESIGN
    heights = {
        (x, y): int(sign)
        for y, row in enumerate(turn.rows)
        for x, sign in enumerate(row)
        if sign != "."
    }
    values = [action_value(turn, heights, action) for action in turn.actions]
    best = max(values)
    return rng.choice(
        [action for action, value in zip(turn.actions, values, strict=True) if value == best]
    )


def main() -> None:
    rng = Random(bot_seed())
    for turn in read_turns(sys.stdin):
        send(choose(turn, rng))


if __name__ == "__main__":
    main()
