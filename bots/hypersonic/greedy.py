"""Walks to the cell whose bomb would break most boxes, bombs it, and keeps out of blasts."""

import sys
from random import Random

from bots.environment import bot_seed
from bots.hypersonic.forecast import Board, Forecast
from bots.hypersonic.protocol import Action, Player, Sight, read_turns
from bots.hypersonic.terrain import Terrain
from engines.hypersonic.grid import holds

#: Both are measured in boxes.
STEP_COST = 0.3
ITEM_WORTH = 1.5


def choose(terrain: Terrain, sight: Sight, rng: Random) -> Action:
    forecast = Forecast(terrain, sight)
    me, board = sight.me, forecast.now
    goal = _best_cell(forecast, me)
    after = board.next
    lays = goal == me.cell and me.stock > 0 and _boxes_hit(forecast, me, goal) > 0
    if lays:
        after = forecast.with_bomb(after, me.cell, me.range, is_mine=True)
    steps = [
        cell
        for cell, bit in terrain.steps[me.cell]
        if bit & (board.open | 1 << me.cell) & forecast.without_item(after, bit).havens
    ]
    if not steps:
        return Action(False, me.cell)
    rng.shuffle(steps)
    distances = _distances(terrain, board, goal)
    return Action(lays, min(steps, key=lambda cell: distances.get(cell, sys.maxsize)))


def _best_cell(forecast: Forecast, me: Player) -> int:
    worths = {}
    for cell, distance in _distances(forecast.terrain, forecast.now, me.cell).items():
        gain = ITEM_WORTH if holds(forecast.now.items, cell) else _boxes_hit(forecast, me, cell)
        if gain:
            worths[cell] = gain - STEP_COST * distance
    return max(worths, key=worths.__getitem__, default=me.cell)


def _boxes_hit(forecast: Forecast, me: Player, cell: int) -> int:
    """By a bomb laid there now; 0 if it cannot be laid or fled."""
    board = forecast.now
    armed = forecast.with_bomb(board.next, cell, me.range, is_mine=True)
    if not holds(board.open & board.leading_to(armed.havens), cell):
        return 0
    return (board.lasting_boxes & ~armed.lasting_boxes).bit_count()


def _distances(terrain: Terrain, board: Board, start: int) -> dict[int, int]:
    """Steps from the start to each cell that can be reached."""
    distances = {start: 0}
    queue = [start]
    for cell in queue:
        for near, bit in terrain.steps[cell]:
            if bit & board.open and near not in distances:
                distances[near] = distances[cell] + 1
                queue.append(near)
    return distances


def main() -> None:
    rng = Random(bot_seed())
    terrain = None
    for sight in read_turns(sys.stdin):
        terrain = terrain or Terrain(sight.ground)
        print(choose(terrain, sight, rng).reply(), flush=True)


if __name__ == "__main__":
    main()
