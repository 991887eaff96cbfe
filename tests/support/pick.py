"""A tiny added game for tests of the referee: each seat names a number; the highest sum wins."""

from engines import Game, InvalidReply, LineEngine, Option, Request


class Pick(LineEngine):
    def __init__(self, start):
        self.start = start
        self.sums = [0] * start.seats
        self.out = set()
        self.asked = 0

    def request(self):
        seats, options = self.start.seats, self.start.options
        while self.asked % seats in self.out and len(self.out) < seats:
            self.asked += 1
        turn, seat = self.asked // seats + 1, self.asked % seats
        if turn > options["turns"] or len(self.out) == seats:
            return None
        if self.start.seed == options["breaks_at_seed"] and turn == 2:
            raise ZeroDivisionError("a bug in the engine")
        data = f"{turn} {seat} {self.start.seed}\n" + "padding..\n" * (options["padding"] // 10)
        return Request(seat, turn, data, options["first_ms" if turn == 1 else "turn_ms"])

    def reply(self, message):
        if not (message.isascii() and message.isdigit() and len(message) < 10):
            raise InvalidReply("expected a number")
        self.sums[self.asked % self.start.seats] += int(message)
        self.asked += 1

    def fault(self, kind):
        self.out.add(self.asked % self.start.seats)

    def scores(self):
        return [-1 if seat in self.out else total for seat, total in enumerate(self.sums)]

    def random_reply(self, rng):
        return str(rng.randrange(10))

    def facts(self):
        return {"odd_seed": self.start.seed % 2 == 1}

    def draw(self, width, height, view):
        return [[(f"sums {self.sums}"[:width], "")]]


GAME = Game(
    name="pick",
    title="Pick",
    engine=Pick,
    seats=(2, 1, 3, 4),
    options=(
        Option("turns", int, 3, "turns for each seat"),
        Option("first_ms", int, 20_000, "the first turn's limit"),
        Option("turn_ms", int, 20_000, "a later turn's limit"),
        Option("padding", int, 0, "further bytes of input"),
        Option("breaks_at_seed", int, None, "the seed at which the engine raises"),
    ),
)
