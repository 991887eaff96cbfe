"""Lets drivers race without processes or sockets, for tests and benchmarks."""

from collections.abc import Callable
from io import BytesIO

from bots.coderacing.starter.client import VERSION_MESSAGE, Driver, Game, Reader, moves_message
from engines.contract import Engine

NewDriver = Callable[[Game], Driver]


class Seat:
    """Answers one seat's requests as the client would."""

    def __init__(self, new_driver: NewDriver) -> None:
        self._new_driver = new_driver
        self._request = BytesIO()
        self._reader = Reader(lambda count: self._request.read(count))
        self._team_size = 0
        self._drivers: list[Driver] = []

    def answer(self, request: bytes) -> bytes:
        self._request = BytesIO(request)
        if not self._team_size:
            self._team_size = self._reader.team_size()
            return VERSION_MESSAGE
        if not self._drivers:
            game = self._reader.game()
            self._drivers = [self._new_driver(game) for _ in range(self._team_size)]
        world = self._reader.world()
        return moves_message(
            [self._drivers[car.teammate].move(car, world) for car in world.own_cars]
        )


def race(engine: Engine[bytes], *by_seat: NewDriver) -> list[bytes]:
    """Play to the end and return the replies. Seats past the last one given fault at once."""
    seats = [Seat(new_driver) for new_driver in by_seat]
    replies = []
    while (request := engine.request()) is not None:
        if request.seat < len(seats):
            replies.append(seats[request.seat].answer(request.data))
            engine.reply(replies[-1])
        else:
            engine.fault("crash")
    return replies
