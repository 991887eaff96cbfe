"""Start positions from a seed. The contest had only fixed cases; these families imitate them.

The order of the draws is part of the rules: changing it changes what every seed means.
"""

from __future__ import annotations

from collections.abc import Callable

from engines.accountant.rules import HEIGHT, WIDTH, Board, Enemy, Spot, clamp, squared_distance
from engines.java_random import JavaRandom

_Draft = tuple[Spot, list[Spot], list[Enemy]]

_USUAL_LIFE = 10
# With this much room, turn 1 takes no data point and cannot kill a Wolff who stands still.
_ROOM_FOR_WOLFF, _ROOM_FOR_DATA = 3000, 1000
_RING_DIRECTIONS = (
    *((5, 0), (4, 3), (3, 4), (0, 5), (-3, 4), (-4, 3)),
    *((-5, 0), (-4, -3), (-3, -4), (0, -5), (3, -4), (4, -3)),
)


class _Dice:
    def __init__(self, seed: int) -> None:
        # Not a subclass, which a compiled generator would refuse.
        self.below = JavaRandom(seed).below

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def times(self, low: int, high: int) -> range:
        return range(self.between(low, high))

    def spot(self, xs: tuple[int, int], ys: tuple[int, int]) -> Spot:
        return self.between(*xs), self.between(*ys)

    def anywhere(self) -> Spot:
        return self.below(WIDTH), self.below(HEIGHT)

    def near(self, centre: Spot, reach: int) -> Spot:
        x, y = centre
        return clamp(self.spot((x - reach, x + reach), (y - reach, y + reach)))


def _scatter(dice: _Dice) -> _Draft:
    wolff = dice.anywhere()
    points = [dice.anywhere() for _ in dice.times(2, 12)]
    return wolff, points, [Enemy(dice.anywhere(), _USUAL_LIFE) for _ in dice.times(3, 14)]


def _rows(dice: _Dice) -> _Draft:
    wolff = dice.spot((0, 1500), (0, HEIGHT - 1))
    points = [dice.spot((500, 4500), (500, 8500)) for _ in dice.times(2, 4)]
    enemies = []
    for pair in dice.times(3, 7):
        x, y = 6000 + 1500 * pair, dice.between(500, 4000)
        enemies += [Enemy((x, y), _USUAL_LIFE), Enemy((x, HEIGHT - 1 - y), _USUAL_LIFE)]
    return wolff, points, enemies


def _ring(dice: _Dice) -> _Draft:
    x, y = wolff = dice.spot((6000, 10_000), (3500, 5500))
    points = [dice.near(wolff, 1500)]
    points += [dice.anywhere() for _ in dice.times(1, 3)]
    enemies = []
    for dx, dy in _RING_DIRECTIONS:
        scale = dice.between(700, 1100)
        if dice.below(10) < 5:
            enemies.append(Enemy(clamp((x + scale * dx, y + scale * dy)), _USUAL_LIFE))
    return wolff, points, enemies


def _armour(dice: _Dice) -> _Draft:
    wolff = dice.anywhere()
    points = [dice.anywhere() for _ in dice.times(3, 15)]
    enemies = [Enemy(dice.anywhere(), dice.between(20, 60)) for _ in dice.times(1, 3)]
    enemies += [Enemy(dice.anywhere(), dice.between(1, 14)) for _ in dice.times(0, 2)]
    return wolff, points, enemies


def _clusters(dice: _Dice) -> _Draft:
    wolff = dice.anywhere()
    points = []
    for _ in dice.times(4, 12):
        centre = dice.anywhere()
        points += [dice.near(centre, 600) for _ in range(5)]
    enemies = [Enemy(dice.anywhere(), 5 * dice.between(1, 3)) for _ in dice.times(8, 16)]
    return wolff, points, enemies


def _grid(dice: _Dice) -> _Draft:
    wolff = dice.spot((0, 1000), (0, HEIGHT - 1))
    points = [dice.spot((0, 4000), (0, HEIGHT - 1))]
    x, top = dice.spot((8000, 15_000), (500, 4000))
    gap = dice.between(1, 120)
    points += [(x, top + gap * index) for index in dice.times(5, 40)]
    columns, rows = dice.times(4, 8), dice.times(3, 7)
    enemies = [
        Enemy((4500 + 1500 * column, 500 + 1300 * row), (1, 5, 15)[dice.below(3)])
        for row in rows
        for column in columns
    ]
    return wolff, points, enemies


_DRAFTS: dict[str, Callable[[_Dice], _Draft]] = {
    "scatter": _scatter,
    "rows": _rows,
    "ring": _ring,
    "armour": _armour,
    "clusters": _clusters,
    "grid": _grid,
}
FAMILIES = tuple(_DRAFTS)
MIXED = "mixed"


def family_of(layout: str, seed: int) -> str:
    return FAMILIES[seed % len(FAMILIES)] if layout == MIXED else layout


def generate(family: str, seed: int) -> Board:
    dice = _Dice(seed)
    enemies: list[Enemy] = []
    while not enemies:
        wolff, points, drafted = _DRAFTS[family](dice)
        enemies = [enemy for enemy in drafted if _leaves_room(enemy.spot, wolff, points)]
    mirroring = dice.below(100)

    def mirrored(spot: Spot) -> Spot:
        x, y = spot
        return WIDTH - 1 - x if mirroring % 2 else x, HEIGHT - 1 - y if mirroring >= 50 else y

    return Board(
        mirrored(wolff),
        dict(enumerate(map(mirrored, dict.fromkeys(points)))),
        dict(enumerate(Enemy(mirrored(spot), life) for spot, life in enemies)),
    )


def _leaves_room(enemy: Spot, wolff: Spot, points: list[Spot]) -> bool:
    return squared_distance(enemy, wolff) > _ROOM_FOR_WOLFF**2 and all(
        squared_distance(enemy, point) > _ROOM_FOR_DATA**2 for point in points
    )
