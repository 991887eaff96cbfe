"""The grid and the units on it, and what the two kinds of action do to them."""

from typing import NamedTuple

from engines.contract import InvalidReply
from engines.wondev_woman.grid import (
    AROUND,
    HOLE,
    PUSH_DIRECTIONS,
    STEPS,
    TOP_HEIGHT,
    cell_set,
    coordinates,
    heights_of,
)

MOVE = "MOVE&BUILD"
PUSH = "PUSH&BUILD"


class Action(NamedTuple):
    keyword: str
    unit: int
    first: str
    second: str

    def __str__(self) -> str:
        return " ".join(map(str, self))


class Effect(NamedTuple):
    """What an action did. A hidden unit can stop a build, or the whole of a push."""

    left: int | None
    reached: int | None
    built: int | None


class Board:
    def __init__(self, rows: list[str], units: list[list[int]], *, pushing: bool, fog: bool):
        self.size = len(rows)
        self.heights = heights_of(rows)
        #: By seat and unit number, the cell on which it stands.
        self.units = units
        self.pushing = pushing
        self.fog = fog
        # Both follow from `heights`; keeping them saves a pass over the grid in every turn.
        self.usable = cell_set(
            cell for cell, height in enumerate(self.heights) if height < TOP_HEIGHT
        )
        self.text = "\n".join(rows) + "\n"

    def sight(self, seat: int) -> int:
        """The set of cells on which the seat would see a unit."""
        if not self.fog:
            return self.usable
        own = self.units[seat]
        return AROUND[own[0]] | AROUND[own[1]] | 1 << own[0] | 1 << own[1]

    def play(self, seat: int, action: Action) -> Effect:
        """Carry out the action, or raise `InvalidReply` and change nothing."""
        own = self.units[seat]
        if action.unit >= len(own):
            numbers = "only unit 0" if len(own) == 1 else "units 0 and 1"
            raise InvalidReply(f"there is no unit {action.unit}; a seat has {numbers}")
        return self._move(seat, action) if action.keyword == MOVE else self._push(seat, action)

    def _move(self, seat: int, action: Action) -> Effect:
        own, enemies = self.units[seat], self.units[1 - seat]
        origin = own[action.unit]
        target = origin + STEPS[action.first]
        self._check_free(seat, target, "move to")
        self._check_climb(origin, target, "move to")
        site = target + STEPS[action.second]
        if site != origin:
            self._check_free(seat, site, "build on")
        own[action.unit] = target
        if site in enemies:
            return Effect(origin, target, None)
        self._build(site)
        return Effect(origin, target, site)

    def _push(self, seat: int, action: Action) -> Effect:
        if not self.pushing:
            raise InvalidReply(f"{PUSH} is not allowed before league 3")
        enemies = self.units[1 - seat]
        victim = self.units[seat][action.unit] + STEPS[action.first]
        if victim not in enemies:
            raise InvalidReply(f"no enemy stands {action.first} of unit {action.unit}")
        if action.second not in (allowed := PUSH_DIRECTIONS[action.first]):
            raise InvalidReply(
                f"an enemy to the {action.first} can be pushed {', '.join(allowed)},"
                f" but not {action.second}"
            )
        target = victim + STEPS[action.second]
        self._check_free(seat, target, "push to")
        self._check_climb(victim, target, "push to")
        if target in enemies:
            return Effect(None, None, None)
        enemies[enemies.index(victim)] = target
        self._build(victim)
        return Effect(victim, target, victim)

    def _check_free(self, seat: int, cell: int, verb: str) -> None:
        if self.heights[cell] == HOLE:
            raise InvalidReply(f"cannot {verb} a hole or a cell outside the grid")
        if self.heights[cell] == TOP_HEIGHT:
            raise InvalidReply(f"cannot {verb} {coordinates(cell)}, which has height {TOP_HEIGHT}")
        if cell in self.units[seat] or (
            cell in self.units[1 - seat] and self.sight(seat) >> cell & 1
        ):
            raise InvalidReply(f"cannot {verb} {coordinates(cell)}, where a unit stands")

    def _check_climb(self, origin: int, target: int, verb: str) -> None:
        climb = self.heights[target] - self.heights[origin]
        if climb > 1:
            raise InvalidReply(
                f"cannot {verb} {coordinates(target)}, which is {climb} higher than"
                f" {coordinates(origin)}; a unit climbs at most 1"
            )

    def _build(self, cell: int) -> None:
        height = self.heights[cell] = self.heights[cell] + 1
        if height == TOP_HEIGHT:
            self.usable ^= 1 << cell
        x, y = coordinates(cell)
        place = y * (self.size + 1) + x
        self.text = f"{self.text[:place]}{height}{self.text[place + 1 :]}"
