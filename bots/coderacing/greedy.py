"""Follows the shortest route through the waypoints, brakes for corners and backs out when stuck.

Points and directions are complex numbers: x + yj.
"""

from cmath import phase, rect
from itertools import pairwise
from math import pi, sqrt

from bots.coderacing.backing_out import BackingOut, forward_speed
from bots.coderacing.roads import Tile, find_route, tile_at
from bots.coderacing.starter.client import TILE_SIZE, Car, Game, Move, World, play

WAYPOINTS_AHEAD = 3
#: The car steers at the point of its line that is this far off, plus so many ticks of travel.
LOOK_DISTANCE = 420
LOOK_TICKS = 22
STEERING_GAIN = 4.0
#: The wheel turns slowly, so the car steers for where its spin will point it after this long.
SPIN_TICKS = 7
CORNER_SPEED = 14.0
HAIRPIN_SPEED = 10.0
#: How far the line swings out on entering and leaving a hairpin.
HAIRPIN_SWING = 200
BRAKING = 0.35
NITRO_STRAIGHT = 5 * TILE_SIZE
SHOT_RANGE = 1000
OIL_RANGE = 1200


class Greedy:
    def __init__(self, game: Game) -> None:
        self._frozen_ticks = game.frozen_ticks
        self._backing_out = BackingOut()
        self._planned_for: object = None
        #: Where the route crosses from tile to tile, and the speed to have there if it matters.
        self._gates: list[complex] = []
        self._corners: list[tuple[complex, float]] = []

    def move(self, car: Car, world: World) -> Move:
        if world.tick < self._frozen_ticks or car.finished or car.durability == 0:
            return Move(power=1.0)
        self._plan(car, world)
        position, speed = complex(car.x, car.y), forward_speed(car)
        target = self._target(position, LOOK_DISTANCE + LOOK_TICKS * speed)
        turn = phase((target - position) * rect(1, -car.angle))
        if backing := self._backing_out.move(car, turn):
            return backing
        wheel = max(-1.0, min(STEERING_GAIN * (turn - SPIN_TICKS * car.spin), 1.0))
        straight = abs(self._corners[0][0] - position) if self._corners else 0
        return Move(
            power=1.0,
            brake=speed > self._speed_limit(position) or (car.power < 0 and speed < 0),
            # Round numbers keep the stored race small.
            wheel=round(wheel * 4) / 4 if speed > -1 else -round(wheel),
            throw=_rival_in_line(car, world, SHOT_RANGE),
            nitro=straight > NITRO_STRAIGHT and abs(turn) < 0.1,
            oil=_rival_in_line(car, world, -OIL_RANGE),
        )

    def _plan(self, car: Car, world: World) -> None:
        tile = tile_at(car.x, car.y)
        if self._planned_for == (tile, car.waypoint, world.tiles):
            return
        self._planned_for = tile, car.waypoint, world.tiles
        goals = (world.waypoints * 2)[car.waypoint :][:WAYPOINTS_AHEAD]
        route = find_route(world.tiles, tile, self._facing(car), goals)
        self._lay_line([complex(column + 0.5, row + 0.5) * TILE_SIZE for column, row in route])

    def _facing(self, car: Car) -> Tile:
        facing = 1j ** round(car.angle / (pi / 2))
        return round(facing.real), round(facing.imag)

    def _lay_line(self, centres: list[complex]) -> None:
        ways = [(after - before) / TILE_SIZE for before, after in pairwise(centres)]
        self._gates = [(before + after) / 2 for before, after in pairwise(centres)] or centres
        self._corners = []
        for index, (way, next_way) in enumerate(pairwise(ways)):
            if way != next_way:
                is_hairpin = ways[index + 2 : index + 3] == [-way]
                if is_hairpin:
                    self._gates[index] -= HAIRPIN_SWING * next_way
                speed = HAIRPIN_SPEED if is_hairpin else CORNER_SPEED
                self._corners.append((self._gates[index], speed))

    def _target(self, position: complex, distance: float) -> complex:
        """The first point of the line of gates that is this far from the car."""
        near = position
        for gate in self._gates:
            if abs(gate - position) >= distance:
                nearness = abs(near - position)
                return near + (gate - near) * (distance - nearness) / (
                    abs(gate - position) - nearness
                )
            near = gate
        return near

    def _speed_limit(self, position: complex) -> float:
        limits = [
            sqrt(speed * speed + 2 * BRAKING * abs(gate - position))
            for gate, speed in self._corners[:3]
        ]
        return min(limits, default=CORNER_SPEED)


def _rival_in_line(car: Car, world: World, reach: float) -> bool:
    """Whether a rival is straight ahead within reach, or straight behind if that is negative."""
    for rival in world.cars:
        if not rival.own and not rival.finished and rival.durability > 0:
            offset = complex(rival.x - car.x, rival.y - car.y) * rect(1, -car.angle)
            if 0.25 < offset.real / reach < 1 and abs(offset.imag) < rival.width / 2:
                return True
    return False


if __name__ == "__main__":
    play(Greedy)
