"""A car: its stocks and timers, its controls and its motion."""

from __future__ import annotations

from math import cos, isinf, isnan, sin

from engines.coderacing.bodies import BONUS, CAR, PI, SLICK, TYRE, WALL, WASHER, Box, wrapped
from engines.coderacing.constants import (
    AIR_KEEPS,
    CAR_LENGTH,
    CAR_TYPES,
    CAR_WIDTH,
    CROSSWISE_FRICTION,
    EPSILON,
    LAPS,
    LENGTHWISE_FRICTION,
    NITRO_POWER,
    OILED_ROTARY_FRICTION,
    POWER_RATE,
    ROTARY_FRICTION,
    STEERING,
    SUB_STEP,
    WHEEL_RATE,
)


class Move:
    """What a bot wishes of one car for one tick."""

    def __init__(
        self, power: float, brake: bool, wheel: float, throw: bool, nitro: bool, oil: bool
    ) -> None:
        self.power = power
        self.brake = brake
        self.wheel = wheel
        self.throw = throw
        self.nitro = nitro
        self.oil = oil


class Car(Box):
    def __init__(self, seat: int, teammate: int, car_type: int, x: float, y: float) -> None:
        mass, forward_force, reverse_force = CAR_TYPES[car_type]
        touches = WALL | CAR | BONUS | WASHER | TYRE | SLICK
        super().__init__(CAR, touches, x, y, CAR_LENGTH, CAR_WIDTH, mass)
        self.elasticity = 0.5
        self.grip = 0.25
        self.seat = seat
        self.teammate = teammate
        self.type = car_type
        self.forward_force = forward_force
        self.reverse_force = reverse_force

        self.power = 0.0
        self.wheel = 0.0
        #: The part of the spin that comes from the wheel. Friction takes away only the rest.
        self.steered_spin = 0.0
        #: The velocity that the engine adds in each sub-step of this tick.
        self.push_x = 0.0
        self.push_y = 0.0
        self.lengthwise_friction = LENGTHWISE_FRICTION
        self.crosswise_friction = CROSSWISE_FRICTION
        self.rotary_friction = ROTARY_FRICTION

        self.projectiles = 1
        self.nitro_charges = 1
        self.oil_canisters = 1
        self.throw_cooldown = 0
        self.nitro_cooldown = 0
        self.oil_cooldown = 0
        self.nitro_ticks = 0
        self.oiled_ticks = 0

        self.durability = 1.0
        self.repair_tick: int | None = None
        self.wrecks = 0
        self.next_waypoint = 1
        self.laps = 0
        #: 1 for the first car to finish, and so on; 0 while it races.
        self.place = 0

    def is_wrecked(self) -> bool:
        return self.durability < EPSILON

    def is_finished(self) -> bool:
        return self.laps >= LAPS

    def is_active(self) -> bool:
        return self.durability >= EPSILON and self.laps < LAPS

    def steering_spin(self) -> float:
        return (self.vx * self.heading_x + self.vy * self.heading_y) * self.wheel * STEERING

    def work_pedals(self, wish: float, brake: bool, frozen: bool) -> None:
        if isnan(wish) or isinf(wish):
            return
        self.power = NITRO_POWER if self.nitro_ticks > 0 else _eased(self.power, wish, POWER_RATE)
        grips = brake and self.oiled_ticks == 0
        self.lengthwise_friction = CROSSWISE_FRICTION if grips else LENGTHWISE_FRICTION
        if not brake and not frozen:
            force = self.power * (self.forward_force if self.power >= 0.0 else self.reverse_force)
            self.push_x = force * self.heading_x / self.mass * SUB_STEP
            self.push_y = force * self.heading_y / self.mass * SUB_STEP

    def turn_wheel(self, wish: float) -> None:
        if isnan(wish) or isinf(wish):
            return
        self.wheel = _eased(self.wheel, wish, WHEEL_RATE)
        steered_spin = self.steering_spin()
        self.spin += steered_spin - self.steered_spin
        self.steered_spin = steered_spin

    def start_skid(self, ticks: int, added_spin: float) -> None:
        self.oiled_ticks = ticks
        self.crosswise_friction = LENGTHWISE_FRICTION
        self.rotary_friction = OILED_ROTARY_FRICTION
        self.spin += added_spin

    def end_tick(self) -> None:
        """The engine's push ends, and the timers run down."""
        self.push_x = self.push_y = 0.0
        if self.throw_cooldown > 0:
            self.throw_cooldown -= 1
        if self.nitro_cooldown > 0:
            self.nitro_cooldown -= 1
        if self.oil_cooldown > 0:
            self.oil_cooldown -= 1
        if self.nitro_ticks > 0:
            self.nitro_ticks -= 1
        if self.oiled_ticks > 0:
            self.oiled_ticks -= 1
            if self.oiled_ticks == 0:
                self.crosswise_friction = CROSSWISE_FRICTION
                self.rotary_friction = ROTARY_FRICTION

    def move(self) -> None:
        # Written out in one piece: it runs 40 times a tick, and uncompiled calls are dear.
        vx, vy = self.vx, self.vy
        dx, dy = vx * SUB_STEP, vy * SUB_STEP
        self.x += dx
        self.y += dy

        vx = (vx + self.push_x) * AIR_KEEPS
        vy = (vy + self.push_y) * AIR_KEEPS
        if -EPSILON < vx < EPSILON and -EPSILON < vy < EPSILON:
            vx = vy = 0.0
        cosine, sine = self.heading_x, self.heading_y
        along = vx * cosine + vy * sine
        loss = self.lengthwise_friction * SUB_STEP
        along = along - loss if along > loss else along + loss if along < -loss else 0.0
        across = vy * cosine - vx * sine
        loss = self.crosswise_friction * SUB_STEP
        across = across - loss if across > loss else across + loss if across < -loss else 0.0
        self.vx = cosine * along - sine * across
        self.vy = sine * along + cosine * across

        travel = abs(dx) + abs(dy)
        self.body_slack -= travel
        spin, steered = self.spin, self.steered_spin
        if spin != 0.0:
            turn = spin * SUB_STEP
            travel += abs(turn) * self.reach
            angle = self.angle + turn
            if not -PI <= angle <= PI:
                angle = wrapped(angle)
            self.angle = angle
            self.heading_x = cos(angle)
            self.heading_y = sin(angle)
        self.wall_slack -= travel

        if spin == steered:
            # This can change the sign of a zero, which shows on the wire.
            self.spin = steered
        else:
            # Friction takes more than EPSILON, so the rule that drops less is met as well.
            free = ((spin - steered) * AIR_KEEPS + steered) - steered
            loss = self.rotary_friction * SUB_STEP
            free = free - loss if free > loss else free + loss if free < -loss else 0.0
            self.spin = free + steered


def _eased(value: float, wish: float, rate: float) -> float:
    value = _clamped(value, 1.0)
    return _clamped(value + _clamped(_clamped(wish, 1.0) - value, rate), 1.0)


def _clamped(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value
