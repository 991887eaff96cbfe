"""Searches for the best plan at the start of every step, and follows it until the next search."""

from collections.abc import Mapping

import numpy as np

from bots.coderacing.backing_out import forward_speed
from bots.coderacing.search import plans
from bots.coderacing.search.evaluation import evaluate
from bots.coderacing.search.navigator import Navigator
from bots.coderacing.search.plans import MANOEUVRING_STEPS, RACING_STEPS, STEP_TICKS, Plans
from bots.coderacing.search.rescue import Rescue
from bots.coderacing.search.simulation import Simulation
from bots.coderacing.search.weapons import shot_worth, skid_speed
from bots.coderacing.starter.client import Car, Game, Move, World
from bots.environment import Stopwatch

#: What each car adds to its seat's time bank.
BANK_MS_PER_TICK = 15


class SearchDriver:
    def __init__(self, game: Game, parameters: Mapping[str, float], seed: int | None) -> None:
        self._start_tick = game.frozen_ticks + parameters["start_delay"]
        self._parameters = parameters
        self._random = np.random.default_rng(None if seed is None else abs(seed))
        self._stopwatch = Stopwatch(bool(parameters["cpu_clock"]))
        self._used_ms = 0.0
        self._navigator: Navigator | None = None
        self._rescue = Rescue()
        self._plan = plans.straight_on()
        self._held_move = Move(power=1.0)
        self.searches = 0

    def move(self, car: Car, world: World) -> Move:
        is_waiting = world.tick < self._start_tick
        if is_waiting or car.finished or car.durability == 0:
            self._forget_plan()
            return Move(power=1.0, brake=is_waiting)
        self._stopwatch.restart()
        move = self._race(car, world)
        self._used_ms += self._stopwatch.elapsed_ms()
        return move

    def _race(self, car: Car, world: World) -> Move:
        if self._parameters["back_out"] and (rescue := self._rescue.move(car, world)):
            self._forget_plan()
            return rescue
        if world.tick % STEP_TICKS:
            return self._held_move
        self._plan = self._plan.one_step_later(self._steps_to_plan(car))
        nitro = throw = oil = False
        if self._has_time(world.tick):
            navigator = self._navigator_for(world)
            nitro = self._search(car, world, navigator)
            throw, oil = self._should_throw(car, world, navigator), self._should_oil(car, world)
        self._held_move = self._plan.first_move(car)
        return self._held_move._replace(throw=throw, nitro=nitro, oil=oil)

    def _forget_plan(self) -> None:
        self._plan, self._held_move = plans.straight_on(), Move(power=1.0)

    def _steps_to_plan(self, car: Car) -> int:
        is_slow = forward_speed(car) < self._parameters["manoeuvre_speed"]
        return MANOEUVRING_STEPS if is_slow and self._parameters["back_out"] else RACING_STEPS

    def _has_time(self, tick: int) -> bool:
        allowed_ms = self._parameters["bank_share"] * BANK_MS_PER_TICK * tick
        return not self._parameters["mind_the_bank"] or self._used_ms <= allowed_ms

    def _navigator_for(self, world: World) -> Navigator:
        if self._navigator is None or self._navigator.tiles is not world.tiles:
            self._navigator = Navigator(world, self._parameters)
        return self._navigator

    def _search(self, car: Car, world: World, navigator: Navigator) -> bool:
        """Adopt the best plan. Returns whether it begins with nitro."""
        self.searches += 1
        candidates = self._candidates()
        nitro = np.zeros(candidates.size, bool)
        if self._parameters["use_nitro"] and car.nitro_charges and not car.nitro_cooldown:
            # Some of the plans ask what nitro would gain. The kept one, the first, does not.
            nitro[1:] = self._random.random(candidates.size - 1) < 0.4
            nitro &= candidates.reverse[0] == 0
        distances = navigator.distances(car.waypoint)
        simulation = Simulation(
            car, candidates.size, navigator.walls, self._parameters["wall_margin"]
        )
        paths = simulation.run(candidates, nitro, distances.goals)
        values = evaluate(paths, car, world, distances, self._parameters)
        values[nitro & (values < self._parameters["nitro_least_value"])] = -np.inf
        values -= self._parameters["reverse_cost"] * (candidates.reverse[0] > self._plan.reverse[0])
        best = int((values - nitro * self._parameters["nitro_threshold"]).argmax())
        self._plan = candidates.pick([best])
        return bool(nitro[best])

    def _candidates(self) -> Plans:
        braking = bool(self._parameters["enumerate_brakes"])
        batches = [plans.turning(self._random, braking, self._plan.steps)]
        if self._plan.steps == MANOEUVRING_STEPS:
            batches.append(plans.reversing(self._random))
        if self._parameters["keep_best_plan"]:
            count = max(round(self._parameters["variations"]), 0)
            batches[:0] = self._plan, plans.variations(self._random, self._plan, count, braking)
            batches.append(plans.new_endings(self._random, self._plan, braking))
        return plans.join(batches)

    def _should_throw(self, car: Car, world: World, navigator: Navigator) -> bool:
        if not self._parameters["use_shots"] or not car.projectiles or car.throw_cooldown:
            return False
        threshold = self._parameters["shot_threshold"] / car.projectiles
        return shot_worth(car, world, navigator.walls) >= threshold

    def _should_oil(self, car: Car, world: World) -> bool:
        if not self._parameters["use_oil"] or not car.oil_canisters or car.oil_cooldown:
            return False
        return skid_speed(car, world) >= self._parameters["oil_threshold"]
