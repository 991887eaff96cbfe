"""What one seat has seen of the track."""

from __future__ import annotations

from typing import Final

from engines.coderacing.bodies import Body
from engines.coderacing.car import Car
from engines.coderacing.track import UNKNOWN, Track

_SIGHT: Final = 2


class Fog:
    def __init__(self, track: Track) -> None:
        self._track = track
        self._unknown = {
            (column, row) for column in range(track.width) for row in range(track.height)
        }
        self._visited: set[tuple[int, int]] = set()

    def reveal(self, cars: list[Car]) -> bool:
        """Lift the fog around these cars. Returns whether that showed a new tile."""
        unknown_before = len(self._unknown)
        for car in cars:
            if (car.column, car.row) not in self._visited:
                self._visited.add((car.column, car.row))
                for across in range(-_SIGHT, _SIGHT + 1):
                    for down in range(abs(across) - _SIGHT, _SIGHT - abs(across) + 1):
                        self._unknown.discard((car.column + across, car.row + down))
        return len(self._unknown) < unknown_before

    def hides(self, body: Body) -> bool:
        return (body.column, body.row) in self._unknown

    def columns(self) -> list[bytes]:
        return [
            bytes(
                UNKNOWN if (column, row) in self._unknown else code
                for row, code in enumerate(codes)
            )
            for column, codes in enumerate(self._track.columns)
        ]

    def clone(self) -> Fog:
        twin = Fog(self._track)
        twin._unknown = self._unknown.copy()
        twin._visited = self._visited.copy()
        return twin
