"""Where the enemies will be, worked out once for all lines of play.

Enemies ignore Wolff, so he changes their paths only by saving a data point. Here the dead walk
on as ghosts, and the future branches only where a data point may or may not be taken.
"""

from __future__ import annotations

from collections.abc import Sequence

from bots.accountant.search.deadline import Deadline
from engines.accountant.rules import ENEMY_SPEED, Spot, nearest, step

# Rounding a step brings a rival data point at most this much closer, compared with the target.
_DRIFT_PER_STEP = 3
_MOST_CACHED_WALKS = 20_000


class Stride:
    """An enemy's place in one turn of its walk to a data point. Sets of points are bit masks."""

    __slots__ = ("covers", "next", "place", "target", "turns_left")

    def __init__(self, place: complex, covers: int, target: int, following: Stride | None) -> None:
        self.place = place
        #: The data points at this very place.
        self.covers = covers
        #: `next` holds for as long as these data points are left. The last stride has none.
        self.target = target
        self.next: Stride = following or self
        self.turns_left: int = following.turns_left + 1 if following else 0


#: Where a ghost rests once it has failed to take a data point, and so is dead in every line.
_RESTING = Stride(0j, covers=0, target=-1, following=None)


class Frame:
    """Every enemy after its step of one turn, and the data points before any is taken."""

    __slots__ = ("arrivals", "followers", "places", "points", "strides")

    def __init__(self, strides: list[Stride], points: int) -> None:
        self.strides = strides
        self.points = points
        self.places = [stride.place for stride in strides]
        self.arrivals = [enemy for enemy, stride in enumerate(strides) if stride.covers & points]
        #: The next turn's frames, by the data points left.
        self.followers: dict[int, Frame] = {}


class Forecast:
    def __init__(self, data_points: Sequence[Spot], deadline: Deadline) -> None:
        self._deadline = deadline
        self._all_points = (1 << len(data_points)) - 1
        self._points_at: dict[Spot, int] = {}
        for index, spot in enumerate(data_points):
            self._points_at[spot] = self._points_at.get(spot, 0) | 1 << index
        self._sites = [(complex(*spot), spot, mask) for spot, mask in self._points_at.items()]
        self._walks: dict[tuple[complex, int], Stride] = {}

    def first_frame(self, enemies: Sequence[Spot]) -> Frame:
        points = self._all_points
        return Frame([self._walk(complex(*spot), points) for spot in enemies], points)

    def after(self, frame: Frame, lives: Sequence[int]) -> Frame:
        """The next turn's frame, given the lives after this turn's shot."""
        points = frame.points
        for enemy in frame.arrivals:
            if lives[enemy]:
                points &= ~frame.strides[enemy].covers
        return frame.followers.get(points) or self._extend(frame, points)

    def trim(self) -> None:
        """Freeing takes time, so the planner asks for it as a turn begins."""
        if len(self._walks) > _MOST_CACHED_WALKS:
            self._walks.clear()

    def _extend(self, frame: Frame, points: int) -> Frame:
        self._deadline.check()
        strides = [
            stride.next if stride.target & points else self._turn_about(stride, points)
            for stride in (frame.strides if points else ())
        ]
        following = frame.followers[points] = Frame(strides, points)
        return following

    def _turn_about(self, stride: Stride, points: int) -> Stride:
        if stride.covers & points:
            return _RESTING
        key = stride.place, points
        walk = self._walks.get(key)
        if walk is None:
            walk = self._walks[key] = self._walk(*key)
        return walk

    def _walk(self, origin: complex, points: int) -> Stride:
        """The first stride of the walk from there to a data point."""
        rivals = self._rival_targets(origin, points)
        spot = int(origin.real), int(origin.imag)
        path = []
        covers = 0
        while not covers:
            target = nearest(spot, rivals) if len(rivals) > 1 else rivals[0]
            spot = step(spot, target, ENEMY_SPEED)
            covers = self._points_at.get(spot, 0) & points
            path.append((spot, self._points_at[target]))

        spot, target_points = path.pop()
        stride = Stride(complex(*spot), covers, 0, None)
        for spot, earlier_target in reversed(path):
            stride = Stride(complex(*spot), 0, target_points, stride)
            target_points = earlier_target
        return stride

    def _rival_targets(self, origin: complex, points: int) -> list[Spot]:
        """The nearest data point, and those that rounding could make the nearest on the way."""
        sites = [(abs(place - origin), spot) for place, spot, mask in self._sites if mask & points]
        least = min(sites)[0]
        limit = least + _DRIFT_PER_STEP * (least / ENEMY_SPEED + 2)
        return [spot for distance, spot in sites if distance <= limit]
