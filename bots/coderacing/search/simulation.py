"""One car driven through many plans at once, with its bounces off walls.

The engine takes ten sub-steps a tick. This takes one step for several ticks, with the forces
as they are at its middle. In the open it stays within half a car's width of the engine over
a whole plan; a bounce is only roughly right.
"""

from typing import NamedTuple

import numpy as np

from bots.coderacing.search.arrays import Flags, Indices, Reals, Vectors, clamp
from bots.coderacing.search.plans import LEAST_BRAKING_SPEED, STEP_TICKS, Plans
from bots.coderacing.search.wall_field import WallField
from bots.coderacing.starter.client import Car
from engines.coderacing import constants as rules

_AIR_KEEPS = (1 - rules.AIR_FRICTION) ** STEP_TICKS
#: The mean of a control over a step's ticks, as a share of its change in that step.
_MEAN_SHARE = (STEP_TICKS + 1) / (2 * STEP_TICKS)
#: A box's moment of inertia over its mass.
_GYRATION = (rules.CAR_LENGTH**2 + rules.CAR_WIDTH**2) / 12
#: Of a car against a wall: 1 plus the product of their elasticities, and their grip times √2.
_REBOUND = 1.25
_RUBBING = 0.25 * 2**0.5


class Paths(NamedTuple):
    """The state after each step, by step and then by plan."""

    position: Vectors
    velocity: Vectors
    angle: Reals
    #: The number of goals passed.
    leg: Indices
    #: The speed at which the car met a wall in that step.
    impact: Reals


class Simulation:
    def __init__(self, car: Car, count: int, walls: WallField, margin: float) -> None:
        self._car = car
        self._walls = walls
        self._margin = margin
        self.position = np.full(count, complex(car.x, car.y))
        self.velocity = np.full(count, complex(car.vx, car.vy))
        self.angle = np.full(count, car.angle)
        self._heading = np.exp(1j * self.angle)
        self._wheel = np.full(count, car.wheel)
        forward_speed = (self.velocity * self._heading.conj()).real
        #: The spin that does not come from the wheel, but from a knock or a skid.
        self._free_spin = car.spin - forward_speed * car.wheel * rules.STEERING

    def run(self, plans: Plans, nitro: Flags, goals: list[tuple[int, int]]) -> Paths:
        """`nitro` tells which plans begin by using a charge."""
        paths = Paths(
            *(np.zeros(plans.wheel.shape, kind) for kind in (complex, complex, float, int, float))
        )
        goal_tiles = np.array([*map(self._walls.tile_number, goals), -1])
        leg = np.zeros(plans.size, np.intp)
        thrusts = self._thrusts(plans, nitro)
        changing_gear = (thrusts > 0) == (plans.reverse > 0)
        for step in range(plans.steps):
            oiled = step * STEP_TICKS < self._car.oiled_ticks
            wished = plans.brake[step] * (abs(self.velocity) > LEAST_BRAKING_SPEED)
            brake = np.maximum(wished, changing_gear[step])
            self._drive(plans.wheel[step], brake, thrusts[step] * (1 - brake), oiled)
            cells = self._walls.cells_at(self.position)
            self._bounce(cells, paths.impact[step])
            leg += self._walls.tile_numbers(cells) == goal_tiles[leg]
            paths.position[step], paths.velocity[step] = self.position, self.velocity
            paths.angle[step], paths.leg[step] = self.angle, leg
        return paths

    def _thrusts(self, plans: Plans, nitro: Flags) -> Reals:
        """The speed that the engine adds in each step, if the brake is off."""
        steps = np.arange(plans.steps)[:, None]
        rate = rules.POWER_RATE * STEP_TICKS
        in_reverse = np.minimum(plans.reverse.sum(axis=0), steps + _MEAN_SHARE)
        lowest = np.maximum(min(self._car.power, 1) - rate * in_reverse, -1)
        revving = np.minimum(lowest + rate * (steps + _MEAN_SHARE - in_reverse), 1)
        nitro_ticks = np.where(nitro, rules.NITRO_TICKS, self._car.nitro_ticks)
        boosted = np.clip(nitro_ticks / STEP_TICKS - steps, 0, 1)
        powers = revving + boosted * (rules.NITRO_POWER - revving)
        mass, forward_force, reverse_force = rules.CAR_TYPES[self._car.type]
        forces = powers * np.where(powers > 0, forward_force, reverse_force)
        thrusts: Reals = forces * (STEP_TICKS * _AIR_KEEPS**0.5 / mass)
        return thrusts

    def _drive(self, wheel_wish: Reals, brake: Reals, thrust: Reals, oiled: bool) -> None:
        grip = (rules.LENGTHWISE_FRICTION if oiled else rules.CROSSWISE_FRICTION) * STEP_TICKS
        wheel_change = clamp(wheel_wish - self._wheel, rules.WHEEL_RATE * STEP_TICKS)
        wheel = self._wheel + _MEAN_SHARE * wheel_change
        self._wheel += wheel_change

        coasting = self.velocity * _AIR_KEEPS
        speed = (self.velocity * self._heading.conj()).real
        friction = brake * grip + rules.LENGTHWISE_FRICTION * STEP_TICKS
        gain = thrust - clamp(speed, friction)
        mean_speed = speed + (1 - _MEAN_SHARE) * (gain - speed * (1 - _AIR_KEEPS))
        turn = mean_speed * wheel * (rules.STEERING * STEP_TICKS) + self._spin_down(oiled)
        half_turn = np.exp(0.5j * turn)
        midway = self._heading * half_turn
        self._heading = midway * half_turn
        self.angle += turn

        pushed = coasting + gain * midway
        sliding = (pushed * self._heading.conj()).imag
        velocity = pushed - 1j * midway * clamp(sliding, grip)
        self.position += (self.velocity + velocity) * (STEP_TICKS / 2)
        self.velocity = velocity

    def _spin_down(self, oiled: bool) -> Reals:
        """Returns the angle through which the free spin turns the car in this step."""
        friction = rules.OILED_ROTARY_FRICTION if oiled else rules.ROTARY_FRICTION
        loss = clamp(self._free_spin, friction * STEP_TICKS)
        turn: Reals = (self._free_spin - loss / 2) * (np.abs(loss) / friction)
        self._free_spin = (self._free_spin - loss) * _AIR_KEEPS
        return turn

    def _bounce(self, cells: Indices, impacts: Reals) -> None:
        """The corner that is deepest in the nearest wall takes the impulse."""
        distance, normals = self._walls.nearest_wall(self.position, cells)
        facing = normals * self._heading.conj()
        extent = np.abs(facing.real) * (rules.CAR_LENGTH / 2) + np.abs(facing.imag) * (
            rules.CAR_WIDTH / 2
        )
        depth = extent + self._margin - distance
        [hit] = (depth > 0).nonzero()
        if not hit.size:
            return
        normal, facing = normals[hit], facing[hit]
        arm = np.sign(facing.imag) * facing.real * (rules.CAR_WIDTH / 2) - np.sign(
            facing.real
        ) * facing.imag * (rules.CAR_LENGTH / 2)
        against_wall = self.velocity[hit] * normal.conj()
        impact = np.maximum(-against_wall.real, 0.0)
        impulse = _REBOUND * impact / (1 + arm * arm / _GYRATION)
        rubbing = _RUBBING / 2 * impact * np.sign(against_wall.imag)
        self.velocity[hit] += normal * (impulse - 1j * rubbing)
        self._free_spin[hit] += arm * impulse / _GYRATION
        self.position[hit] += normal * depth[hit]
        impacts[hit] = impact
