"""The message that asks a seat for its moves: the world as that seat sees it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Final

from mypy_extensions import mypyc_attr

from engines.coderacing import wire
from engines.coderacing.bodies import Body, Bonus
from engines.coderacing.fog import Fog
from engines.coderacing.race import Race

_WORLD_OPENING: Final = bytes([wire.WORLD, True])
_EMPTY_ARRAY: Final = wire.array([])


@mypyc_attr(serializable=True)
class WorldWriter:
    """Encodes each object once a tick; the seats' messages are made of those records."""

    def __init__(self, race: Race, map_name: str, fog: bool) -> None:
        seats = len(race.scores)
        self.race = race
        #: By seat, the protocol version that it gave.
        self.versions = [0] * seats
        self._map_name = map_name
        self._fogs = [Fog(race.track) if fog else None for _ in range(seats)]
        self._welcomed = [False] * seats

        self._head = b""
        self._cars: list[bytes] = []
        self._projectiles: list[bytes] = []
        self._slicks: list[bytes] = []
        # Bonuses and players seldom change, so their records are kept with what they came from.
        self._bonuses: list[bytes] = []
        self._bonuses_source: list[Bonus] = []
        self._players: list[bytes] = []
        self._players_source: tuple[list[int], list[bool]] = ([], [])

    def begin_tick(self) -> None:
        race, track = self.race, self.race.track
        self._head = wire.WORLD_HEAD.pack(
            True, race.tick, race.tick_count, race.last_tick, track.width, track.height
        )
        self._cars = [wire.car_record(race, car) for car in race.cars]
        self._projectiles = [wire.projectile_record(shot) for shot in race.projectiles]
        self._slicks = [wire.slick_record(slick) for slick in race.slicks]
        if self._bonuses_source is not race.bonuses:
            self._bonuses_source = race.bonuses
            self._bonuses = [wire.bonus_record(bonus) for bonus in race.bonuses]
        if self._players_source != (race.scores, race.faulted):
            self._players_source = race.scores.copy(), race.faulted.copy()
            self._players = [self._players_for(seat) for seat in range(len(race.scores))]
        # The organiser's runner shuffles a view for its display too, from the same stream.
        for records in (self._cars, self._projectiles, self._bonuses, self._slicks):
            race.random.shuffle(records.copy())

    def message(self, seat: int) -> bytes:
        """Draws from the race's random stream, so it is made once for each seat and tick."""
        race, fog = self.race, self._fogs[seat]
        revealed = fog is not None and fog.reveal(race.teams[seat])
        own_cars, cars = self._cars_for(seat)
        parts = [
            _WORLD_OPENING,
            wire.array(own_cars),
            self._head,
            self._players[seat],
            self._seen(cars, race.cars, fog),
            self._seen(self._projectiles, race.projectiles, fog),
            self._seen(self._bonuses, race.bonuses, fog),
            self._seen(self._slicks, race.slicks, fog),
        ]
        if not self._welcomed[seat]:
            self._welcomed[seat] = True
            parts.insert(0, wire.game_message(race, seat))
            parts += [wire.text(self._map_name), self._tiles(fog), wire.route(race)]
        elif self.versions[seat] > 1:
            parts.append(self._tiles(fog) if revealed else _EMPTY_ARRAY)
        return b"".join(parts)

    def clone(self) -> WorldWriter:
        twin = copy(self)
        twin.race = self.race.clone()
        twin.versions = self.versions.copy()
        twin._fogs = [None if fog is None else fog.clone() for fog in self._fogs]
        twin._welcomed = self._welcomed.copy()
        return twin

    def _players_for(self, seat: int) -> bytes:
        seats = range(len(self.race.scores))
        return wire.array([wire.player_record(self.race, other, other == seat) for other in seats])

    def _cars_for(self, seat: int) -> tuple[list[bytes], list[bytes]]:
        """The seat's own cars by teammate index, and all cars."""
        if self.versions[seat] == 1:
            cars = [wire.as_version_1(record) for record in self._cars]
        else:
            cars = self._cars.copy()
        own_cars = []
        for car in self.race.teams[seat]:
            index = self.race.cars.index(car)
            cars[index] = wire.as_own(cars[index])
            own_cars.append(cars[index])
        return own_cars, cars

    def _seen(self, records: list[bytes], bodies: Sequence[Body], fog: Fog | None) -> bytes:
        if not records:
            return _EMPTY_ARRAY
        if fog is None:
            seen = records.copy()
        else:
            seen = [records[index] for index, body in enumerate(bodies) if not fog.hides(body)]
        self.race.random.shuffle(seen)
        return wire.array(seen)

    def _tiles(self, fog: Fog | None) -> bytes:
        return wire.tiles(self.race.track.columns if fog is None else fog.columns())
