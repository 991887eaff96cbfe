"""For every small cell of the track, the nearest wall, taken as a straight line."""

from functools import cache

import numpy as np

from bots.coderacing.search.arrays import Indices, Reals, Vectors
from bots.coderacing.starter.client import DOWN, EXITS, LEFT, RIGHT, UP
from engines.coderacing.constants import MARGIN, TILE

CELLS_PER_TILE = 20
CELL = TILE / CELLS_PER_TILE


class WallField:
    def __init__(self, tiles: list[bytes]) -> None:
        self._tile_rows = len(tiles[0])
        self._rows = self._tile_rows * CELLS_PER_TILE
        codes = np.array([list(column) for column in tiles])
        columns, rows = np.indices(codes.shape)[..., None, None]
        corners = (columns + 1j * rows) * TILE
        tile_normals, tile_points = _tile_fields()
        normals = tile_normals[codes]
        self._normals: Vectors = _flattened(normals)
        self._offsets: Reals = _flattened(((corners + tile_points[codes]) * normals.conj()).real)
        numbers = (columns * self._tile_rows + rows).astype(np.int16)
        self._tile_numbers: Indices = _flattened(np.broadcast_to(numbers, normals.shape))

    def cells_at(self, points: Vectors) -> Indices:
        scaled = points * (1 / CELL)
        return scaled.real.astype(np.intp) * self._rows + scaled.imag.astype(np.intp)

    def nearest_wall(self, points: Vectors, cells: Indices) -> tuple[Reals, Vectors]:
        """The distance to it, and its normal, which points into the road."""
        normals = self._normals.take(cells, mode="clip")
        return (points * normals.conj()).real - self._offsets.take(cells, mode="clip"), normals

    def tile_numbers(self, cells: Indices) -> Indices:
        return self._tile_numbers.take(cells, mode="clip")

    def tile_number(self, tile: tuple[int, int]) -> int:
        return tile[0] * self._tile_rows + tile[1]


def _flattened(by_tile_and_cell: np.ndarray) -> np.ndarray:
    return by_tile_and_cell.transpose(0, 2, 1, 3).ravel()


@cache
def _tile_fields() -> tuple[Vectors, Vectors]:
    """By tile code and cell: the nearest wall's normal, and a point of it."""
    across, down = (np.indices((CELLS_PER_TILE, CELLS_PER_TILE)) + 0.5) * CELL
    centres = across + 1j * down
    all_normals, all_points = [], []
    for sides in EXITS:
        normals, points = (np.array(part) for part in zip(*_walls(sides, centres), strict=True))
        nearest = ((centres - points) * normals.conj()).real.argmin(axis=0)[None]
        all_normals.append(np.take_along_axis(normals, nearest, axis=0)[0])
        all_points.append(np.take_along_axis(points, nearest, axis=0)[0])
    return np.array(all_normals), np.array(all_points)


def _walls(sides: tuple[tuple[int, int], ...], centres: Vectors) -> list[tuple[Vectors, Vectors]]:
    """A line on each closed side and a post in each corner. Arcs are left out."""
    walls = []
    middle = complex(TILE, TILE) / 2
    for side in (LEFT, RIGHT, UP, DOWN):
        if side not in sides:
            outwards = np.full_like(centres, complex(*side))
            walls.append((-outwards, middle + outwards * (TILE / 2 - MARGIN)))
    for post in (0, TILE, TILE * 1j, 2 * middle):
        away = (centres - post) / abs(centres - post)
        walls.append((away, post + away * MARGIN))
    return walls
