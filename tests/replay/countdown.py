"""A tiny added game with all that a replay can show: views, events and a time bank."""

from engines import Game, InvalidReply, LineEngine, Option, Request
from engines.contract import Event


class Countdown(LineEngine):
    """Each seat names a number in each turn, and a 7 is an event."""

    time_bank_ms = 100_000

    def __init__(self, start):
        self.last_turn = start.options["turns"]
        self.sums = [0] * start.seats
        self.waiting = [(turn, seat) for turn in range(1, self.last_turn + 1) for seat in (0, 1)]
        self.sevens = []

    def request(self):
        if not self.waiting:
            return None
        turn, seat = self.waiting[0]
        return Request(seat, turn, f"{turn} {seat} {sum(self.sums)}\n", 20_000)

    def reply(self, message):
        if not message.isdecimal():
            raise InvalidReply("expected a number")
        turn, seat = self.waiting.pop(0)
        self.sums[seat] += int(message)
        if message == "7":
            self.sevens.append(Event(turn, f"seat {seat} says seven"))

    def fault(self, kind):
        self.waiting = [asked for asked in self.waiting if asked[1] != self.waiting[0][1]]

    def scores(self):
        return self.sums

    def random_reply(self, rng):
        return str(rng.randrange(7))

    def events(self):
        return self.sevens

    def views(self):
        return ("sums", "seat 0's share", "seat 1's share")

    def draw(self, width, height, view):
        if view == 2 and not self.waiting and self.last_turn == 13:
            raise ZeroDivisionError("a bug in the picture")
        drawn = f"share {self.sums[view - 1]}" if view else f"sums {self.sums}"
        return [[(drawn, "bold red")], [(f"room {width}×{height}", "no such style")]]


GAME = Game("countdown", "Countdown", Countdown, (2,), (Option("turns", int, 40, "for each seat"),))
