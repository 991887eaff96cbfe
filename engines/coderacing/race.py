"""The state of a race: what is on the track, in which order, and the scores."""

from __future__ import annotations

from copy import copy
from math import floor

from mypy_extensions import mypyc_attr

from engines.coderacing.bodies import BONUS, SLICK, Body, Bonus, Projectile, Slick
from engines.coderacing.car import Car
from engines.coderacing.constants import TILE
from engines.coderacing.track import Track
from engines.coderacing.walls import Walls
from engines.contract import Event
from engines.java_random import Sha1Random


@mypyc_attr(serializable=True)
class Race:
    """An empty track at first; `start.start_race` fills it."""

    def __init__(self, track: Track, seed: int, seats: int, tick_count: int) -> None:
        self.track = track
        self.walls = Walls(track)
        self.road = track.road_tiles()
        self.random = Sha1Random(seed)
        self.tick = 0
        self.tick_count = tick_count
        self.last_tick = tick_count - 1
        self.scores = [0] * seats
        self.faulted = [False] * seats
        #: By seat, the seed that its bot is told.
        self.bot_seeds: list[int] = []
        self.events: list[Event] = []

        #: All but the walls, by id.
        self.bodies: list[Body] = []
        #: These lists follow from `bodies`. `arrange` replaces them, and nothing changes them.
        self.teams: list[list[Car]] = []
        self.cars: list[Car] = []
        self.projectiles: list[Projectile] = []
        self.bonuses: list[Bonus] = []
        self.slicks: list[Slick] = []
        self.turn_order: list[Body] = []
        self.move_order: list[Body] = []
        self.arranged = False
        #: Whether every bonus is known to lie clear of the walls and of the other bonuses.
        self.bonuses_settled = False

        self._next_id = self.walls.count + self.walls.post_count + 1
        self._next_arrival = 0
        self._table_size = 16

    def add(self, body: Body) -> None:
        body.id = self._next_id
        self._next_id += 1
        self.note_arrival(body)
        self.bodies.append(body)
        while 4 * (self.walls.count + len(self.bodies)) > 3 * self._table_size:
            self._table_size *= 2
        self.arranged = False
        if body.kind == BONUS:
            self.bonuses_settled = False
        for car in self.cars:
            car.body_slack = 0.0

    def remove(self, body: Body) -> None:
        body.removed = True
        self.bodies.remove(body)
        self.arranged = False

    def note_arrival(self, body: Body) -> None:
        """The body has just come onto the tile that it is on."""
        body.column = floor(body.x / TILE)
        body.row = floor(body.y / TILE)
        body.tile_left = body.column * TILE
        body.tile_top = body.row * TILE
        body.arrival = self._next_arrival
        self._next_arrival += 1

    def arrange(self) -> None:
        """Bring the lists up to date.

        The organiser's runner keeps objects in one hash table and bodies in another, whose ids
        count a post once instead of twice. The orders of the two show in the results.
        """
        if self.arranged:
            return
        self.arranged = True
        size, posts = self._table_size, self.walls.post_count
        listed = sorted(self.bodies, key=lambda body: body.id % size)
        self.cars = [body for body in listed if isinstance(body, Car)]
        self.projectiles = [body for body in listed if isinstance(body, Projectile)]
        self.bonuses = [body for body in listed if isinstance(body, Bonus)]
        self.slicks = [body for body in listed if isinstance(body, Slick)]
        loose = [body for body in self.bodies if body.kind != SLICK]
        self.turn_order = sorted(loose, key=lambda body: (body.id - posts) % size)
        self.move_order = [body for body in self.turn_order if body.kind != BONUS]
        self.teams = [[] for _ in self.scores]
        for body in self.bodies:
            if isinstance(body, Car):
                self.teams[body.seat].append(body)

    def is_over(self) -> bool:
        return self.tick > self.last_tick or not self.anyone_racing()

    def anyone_racing(self) -> bool:
        return any(not car.is_finished() and not self.faulted[car.seat] for car in self.cars)

    def name_of(self, car: Car) -> str:
        which = f"'s car {car.teammate}" if len(self.teams[car.seat]) > 1 else ""
        return f"seat {car.seat}{which}"

    def announce(self, car: Car, news: str) -> None:
        self.events.append(Event(self.tick, f"{self.name_of(car)} {news}"))

    def clone(self) -> Race:
        twin = copy(self)
        twin.random = copy(self.random)
        twin.scores = self.scores.copy()
        twin.faulted = self.faulted.copy()
        twin.events = self.events.copy()
        twin.bodies = [copy(body) for body in self.bodies]
        twin.arranged = False
        twin.arrange()
        return twin
