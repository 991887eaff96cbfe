"""What the bombs will do if nobody interferes.

Players block nothing, so the board's future does not depend on where they walk, only on the
bombs that they lay and the items that they take. Each board is therefore played out once, to its
last blast, and shared by every line of play that meets it.
"""

from __future__ import annotations

from bots.hypersonic.protocol import Bomb, Sight
from bots.hypersonic.terrain import Terrain
from engines.hypersonic.blasts import FUSE
from engines.hypersonic.grid import spread

#: The bombs by timer: first those that explode in this turn, last those just laid.
Fuses = tuple[tuple[Bomb, ...], ...]


class Board:
    """Boxes, items and bombs as a turn begins, and what comes of them. Cells are in bit boards."""

    __slots__ = (
        "boxes",
        "broken",
        "burning",
        "fuses",
        "havens",
        "items",
        "lasting_boxes",
        "mined",
        "next",
        "open",
        "prospect",
        "returned",
    )

    def __init__(self, boxes: int, items: int, fuses: Fuses, mined: int, ground: int) -> None:
        self.boxes = boxes
        self.items = items
        self.fuses = fuses
        self.mined = mined
        self.open = ground ^ (boxes | mined)
        #: In this turn: the cells covered, the boxes that my bombs hit, my bombs that come back.
        self.burning = 0
        self.broken = 0
        self.returned = 0
        #: The board a turn later.
        self.next = self
        #: Where a player can stand now and outlive all these bombs, if it takes no item.
        self.havens = ground
        #: The boxes that outlast all these bombs.
        self.lasting_boxes = boxes
        #: The boxes that my bombs will hit, discounted for each turn of waiting.
        self.prospect = 0.0

    def leading_to(self, cells: int) -> int:
        """Where a player can stand now and be alive in one of those cells a turn later."""
        return (cells | spread(cells & self.open)) & ~self.burning


class Forecast:
    """The present board, and all that are derived from it during one turn's thinking."""

    def __init__(self, terrain: Terrain, sight: Sight, discount: float = 1.0) -> None:
        terrain.forget_blasts()
        self.terrain = terrain
        self._full_boxes = sight.full_boxes
        self._discount = discount
        self._boards: dict[tuple[int, int, Fuses], Board] = {}
        self._with_bomb: dict[tuple[Board, int, int, bool], Board] = {}
        fuses = tuple(
            tuple(bomb for timer, bomb in sight.bombs if timer == slot + 1) for slot in range(FUSE)
        )
        mined = sum({1 << bomb.cell for _, bomb in sight.bombs})
        self.now = self._board(sight.boxes, sight.loose_items, fuses, mined)

    def with_bomb(self, board: Board, cell: int, reach: int, is_mine: bool) -> Board:
        """That board with one more bomb, laid in the turn before."""
        key = board, cell, reach, is_mine
        changed = self._with_bomb.get(key)
        if changed is None:
            fuses = (*board.fuses[:-1], (*board.fuses[-1], Bomb(cell, reach, is_mine)))
            changed = self._board(board.boxes, board.items, fuses, board.mined | 1 << cell)
            self._with_bomb[key] = changed
        return changed

    def without_item(self, board: Board, bit: int) -> Board:
        """That board once an item is taken, and so stops no blast."""
        return self._board(board.boxes, board.items & ~bit, board.fuses, board.mined)

    def _board(self, boxes: int, items: int, fuses: Fuses, mined: int) -> Board:
        key = boxes, items, fuses
        board = self._boards.get(key)
        if board is None:
            board = self._boards[key] = Board(boxes, items, fuses, mined, self.terrain.ground)
            if mined:
                if fuses[0]:
                    after = self._explode(board)
                else:
                    after = self._board(boxes, items, (*fuses[1:], ()), mined)
                board.next = after
                board.havens = board.leading_to(after.havens)
                board.lasting_boxes = after.lasting_boxes
                board.prospect = board.broken + self._discount * after.prospect
        return board

    def _explode(self, board: Board) -> Board:
        """Note this turn's blasts on the board, and give the next one."""
        obstacles = board.boxes | board.items | board.mined
        wave, waiting = board.fuses[0], (*board.fuses[1:], ())
        unlit = board.mined
        burning = burnt_by_me = 0
        while wave:
            for cell, reach, is_mine in wave:
                covered = self.terrain.blast(cell, reach, obstacles)
                burning |= covered
                unlit &= ~(1 << cell)
                if is_mine:
                    burnt_by_me |= covered
                    board.returned += 1
            if not burning & unlit:
                break
            wave, waiting = _set_off(waiting, burning)
        board.burning = burning
        board.broken = (burnt_by_me & board.boxes).bit_count()
        items = board.items & ~burning | board.boxes & burning & self._full_boxes
        return self._board(board.boxes & ~burning, items, waiting, unlit)


def _set_off(fuses: Fuses, burning: int) -> tuple[tuple[Bomb, ...], Fuses]:
    """The bombs that lie in the fire, and the rest."""
    lit: list[Bomb] = []
    waiting = list(fuses)
    for slot, bombs in enumerate(fuses):
        if bombs and (hit := [bomb for bomb in bombs if burning >> bomb.cell & 1]):
            lit += hit
            waiting[slot] = tuple(bomb for bomb in bombs if bomb not in hit)
    return tuple(lit), tuple(waiting)
