"""Tables that depend on the walls alone, and so last for a whole match."""

from engines.hypersonic.grid import DIRECTIONS, each_cell, holds


class Terrain:
    def __init__(self, ground: int) -> None:
        self.ground = ground
        #: By cell: itself and its neighbours, each as a cell and as a bit board.
        self.steps: dict[int, list[tuple[int, int]]] = {}
        self._rays: dict[int, list[list[int]]] = {}
        self._crosses: dict[int, int] = {}
        self._blasts: dict[tuple[int, int, int], int] = {}
        for cell in each_cell(ground):
            around = [cell + step for step in (0, *DIRECTIONS)]
            self.steps[cell] = [(near, 1 << near) for near in around if holds(ground, near)]
            self._rays[cell] = [self._ray(cell, step) for step in DIRECTIONS]
            self._crosses[cell] = sum(map(sum, self._rays[cell]))

    def blast(self, cell: int, reach: int, obstacles: int) -> int:
        """The cells that a bomb of that range covers. A ray ends on its first obstacle."""
        key = cell, reach, obstacles & self._crosses[cell]
        covered = self._blasts.get(key)
        if covered is None:
            covered = 1 << cell
            for ray in self._rays[cell]:
                for bit in ray[: reach - 1]:
                    covered |= bit
                    if bit & obstacles:
                        break
            self._blasts[key] = covered
        return covered

    def forget_blasts(self) -> None:
        """Keep the cache small: growing a large one can stall a turn."""
        self._blasts.clear()

    def _ray(self, cell: int, step: int) -> list[int]:
        bits = []
        while holds(self.ground, cell := cell + step):
            bits.append(1 << cell)
        return bits
