"""A client for CodeRacing's binary protocol. Write a driver, and hand its class to `play`.

Lengths are in the track's units (a tile is 800 wide), times in ticks and angles in radians.
x runs to the right and y downwards, so angles grow clockwise.
"""

import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

TILE_SIZE = 800
LEFT, RIGHT, UP, DOWN = (-1, 0), (1, 0), (0, -1), (0, 1)
#: By tile code, the ways that lead out of the tile. The last code is a tile still under fog.
EXITS: tuple[tuple[tuple[int, int], ...], ...] = (
    (),
    (UP, DOWN),
    (LEFT, RIGHT),
    (RIGHT, DOWN),
    (LEFT, DOWN),
    (RIGHT, UP),
    (LEFT, UP),
    (LEFT, UP, DOWN),
    (RIGHT, UP, DOWN),
    (LEFT, RIGHT, UP),
    (LEFT, RIGHT, DOWN),
    (LEFT, RIGHT, UP, DOWN),
    (LEFT, RIGHT, UP, DOWN),
)
BUGGY, JEEP = range(2)
WASHER, TYRE = range(2)
REPAIR_KIT, AMMUNITION, NITRO, OIL, POINTS = range(5)


class Move(NamedTuple):
    """Power and wheel are wishes from -1 to 1, which the car follows gradually."""

    power: float = 0.0
    brake: bool = False
    wheel: float = 0.0
    throw: bool = False
    nitro: bool = False
    oil: bool = False


class Game(NamedTuple):
    """The head of the game's description. The rest, which is the same in every race, is skipped."""

    random_seed: int
    tick_count: int
    width: int
    height: int
    tile_size: float
    tile_margin: float
    laps: int
    lap_time: int
    frozen_ticks: int


class Player(NamedTuple):
    id: int
    own: bool
    name: str
    faulted: bool
    score: int


class Car(NamedTuple):
    id: int
    mass: float
    x: float
    y: float
    vx: float
    vy: float
    angle: float
    spin: float
    length: float
    width: float
    player: int
    teammate: int
    own: bool
    type: int
    projectiles: int
    nitro_charges: int
    oil_canisters: int
    throw_cooldown: int
    nitro_cooldown: int
    oil_cooldown: int
    nitro_ticks: int
    oiled_ticks: int
    durability: float
    power: float
    wheel: float
    waypoint: int
    waypoint_column: int
    waypoint_row: int
    finished: bool


class Projectile(NamedTuple):
    id: int
    mass: float
    x: float
    y: float
    vx: float
    vy: float
    angle: float
    spin: float
    radius: float
    thrower: int
    player: int
    type: int


class Bonus(NamedTuple):
    id: int
    x: float
    y: float
    type: int


class Slick(NamedTuple):
    id: int
    x: float
    y: float
    radius: float
    life: int


class World(NamedTuple):
    tick: int
    last_tick: int
    own_cars: list[Car]
    players: list[Player]
    cars: list[Car]
    projectiles: list[Projectile]
    bonuses: list[Bonus]
    slicks: list[Slick]
    map_name: str
    #: Tile codes, as `tiles[column][row]`. It stays the same list until the fog reveals a tile.
    tiles: list[bytes]
    waypoints: list[tuple[int, int]]
    start_direction: tuple[int, int]


class Driver(Protocol):
    """Drives one car for the whole race."""

    def move(self, car: Car, world: World) -> Move: ...


_GAME_OVER, _TOKEN, _TEAM_SIZE, _VERSION, _GAME, _WORLD, _MOVES = range(1, 8)
# Every record opens with a flag "present", and "x" skips a byte.
_GAME_LAYOUT = "<xq3i2d3i332x"
_CAR_LAYOUT = "<xq9dqi?b8i3d3i?"
_PROJECTILE_LAYOUT = "<xq8d2qb"
_BONUS_LAYOUT = "<xq8x2d48xb"
_SLICK_LAYOUT = "<xq8x2d32xdi"


class Reader:
    """Reads the referee's messages. Raises `EOFError` once the race is over."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._last_world: World | None = None

    def team_size(self) -> int:
        self._expect(_TEAM_SIZE)
        return self._int()

    def game(self) -> Game:
        self._expect(_GAME)
        return Game._make(self._fields(_GAME_LAYOUT))

    def world(self) -> World:
        self._expect(_WORLD)
        self._bytes(1)
        own_cars = self._records(Car._make, _CAR_LAYOUT)
        tick, last_tick = self._fields("<xi4xi8x")
        players = [self._player() for _ in range(self._int())]
        cars = self._records(Car._make, _CAR_LAYOUT)
        projectiles = self._records(Projectile._make, _PROJECTILE_LAYOUT)
        bonuses = self._records(Bonus._make, _BONUS_LAYOUT)
        slicks = self._records(Slick._make, _SLICK_LAYOUT)
        self._last_world = World(
            tick, last_tick, own_cars, players, cars, projectiles, bonuses, slicks, *self._track()
        )
        return self._last_world

    def _track(self) -> tuple[str, list[bytes], list[tuple[int, int]], tuple[int, int]]:
        """Sent whole with the first world; after that, only tiles, when they change."""
        if last := self._last_world:
            return last.map_name, self._tiles() or last.tiles, last.waypoints, last.start_direction
        name, tiles, waypoints = self._text(), self._tiles(), self._records(tuple, "<4x2i")
        return name, tiles, waypoints, (LEFT, RIGHT, UP, DOWN)[self._bytes(1)[0]]

    def _player(self) -> Player:
        player, own = self._fields("<xq?")
        return Player(player, own, self._text(), *self._fields("<?i"))

    def _tiles(self) -> list[bytes]:
        return [self._bytes(self._int()) for _ in range(self._int())]

    def _records(self, make: Callable[[Any], Any], layout: str) -> list[Any]:
        data = self._bytes(self._int() * struct.calcsize(layout))
        return list(map(make, struct.iter_unpack(layout, data)))

    def _fields(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self._bytes(struct.calcsize(layout)))

    def _text(self) -> str:
        return self._bytes(self._int()).decode()

    def _int(self) -> int:
        return int.from_bytes(self._bytes(4), "little")

    def _expect(self, wanted: int) -> None:
        message_type = self._bytes(1)[0]
        if message_type == _GAME_OVER:
            raise EOFError
        if message_type != wanted:
            raise ValueError(f"expected a message of type {wanted}, not {message_type}")

    def _bytes(self, count: int) -> bytes:
        data = self._read(count)
        if len(data) < count:
            raise EOFError
        return data


def moves_message(moves: list[Move]) -> bytes:
    records = [struct.pack("<?d?d???", True, *move) for move in moves]
    return struct.pack("<bi", _MOVES, len(moves)) + b"".join(records)


VERSION_MESSAGE = struct.pack("<bi", _VERSION, 2)


def play(new_driver: Callable[[Game], Driver]) -> None:
    """Connect to the referee that the command line names, and drive until the race is over."""
    if len(sys.argv) < 4:
        sys.exit("the referee starts this bot with three arguments: HOST PORT TOKEN")
    host, port, token = sys.argv[-3:]
    with socket.create_connection((host, int(port))) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        with connection.makefile("rb") as stream, suppress(EOFError, ConnectionError):
            reader = Reader(stream.read)
            connection.sendall(struct.pack("<bi", _TOKEN, len(token)) + token.encode())
            team_size = reader.team_size()
            connection.sendall(VERSION_MESSAGE)
            game = reader.game()
            drivers = [new_driver(game) for _ in range(team_size)]
            while True:
                world = reader.world()
                moves = [drivers[car.teammate].move(car, world) for car in world.own_cars]
                connection.sendall(moves_message(moves))
