"""Which cells each side can reach first, by flooding from all units at once."""

from bots.wondev_woman.search.position import LANE, Position
from engines.wondev_woman.grid import ROW

# Climbing has three cases: from anywhere to height 1 or less, from 1 or more to 2 or less,
# and from 2 or more to 3 or less. With a lane for each case and each side, one shift
# of one long integer takes a step in all six.
_SIDE = 3 * LANE
_ALL_CASES = 1 | 1 << LANE | 1 << 2 * LANE
_ONE_SIDE = (1 << _SIDE) - 1
_TWO_LANES = 2 * LANE


def territories(position: Position) -> tuple[int, int]:
    """The cells that the side to play reaches no later than the other, and the reverse.

    Each is that side's territory if it moves first; a cell in both is a tie.
    """
    _, terrain, own, enemies = position
    sources = ~terrain << LANE & _ONE_SIDE | (1 << LANE) - 1
    sources |= sources << _SIDE
    targets = terrain >> LANE
    targets |= targets << _SIDE
    own_front = 1 << own[0] | 1 << own[-1]
    enemy_front = 1 << enemies[0] | 1 << enemies[-1]
    unclaimed = terrain >> _SIDE ^ own_front ^ enemy_front
    own_cells = enemy_cells = 0
    while unclaimed and (own_front or enemy_front):
        spread = (own_front | enemy_front << _SIDE) * _ALL_CASES & sources
        spread |= spread << 1 | spread >> 1
        spread = (spread | spread << ROW | spread >> ROW) & targets
        spread |= spread >> LANE | spread >> _TWO_LANES
        own_front = spread & unclaimed
        enemy_front = spread >> _SIDE & unclaimed
        own_cells |= own_front
        enemy_cells |= enemy_front
        unclaimed ^= own_front | enemy_front
    return own_cells, enemy_cells
