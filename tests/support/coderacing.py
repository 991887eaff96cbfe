"""Small races for the CodeRacing tests, with the cars put where a test wants them."""

from engines.coderacing.car import Move
from engines.coderacing.game import GAME
from engines.coderacing.replies import moves_message, version_message
from engines.coderacing.rules import play_tick

RING = """\
4 3
╔══╗
║██║
╚══╝
4
1 0
3 0
3 2
0 2
RIGHT
"""
FORKS = """\
5 4
╔═╦═╗
╠═╬╗║
║█╠╩╣
╚═╩═╝
4
1 0
4 2
2 3
0 2
RIGHT
"""
IDLE = Move(0.0, False, 0.0, False, False, False)


def move(power=0.0, wheel=0.0, *, brake=False, throw=False, nitro=False, oil=False):
    return Move(power, brake, wheel, throw, nitro, oil)


def started(seed=1, *, seats=4, setup=RING, version=2, **options):
    """An engine whose handshakes are done."""
    engine = GAME.start(seed, seats=seats, options=options, setup=setup)
    while engine.in_handshake:
        engine.reply(version_message(version))
    return engine


def reply_idly(engine):
    engine.reply(moves_message([IDLE] * engine.team_size))


def bare_race(**options):
    """The ring after the freeze, with no bonus, and all cars but seat 0's far from its top side."""
    race = started(**options).race
    for bonus in race.bonuses:
        race.remove(bonus)
    race.road = []  # so that the quota of bonuses is 0
    race.arrange()
    race.tick = 200
    for index, car in enumerate(body for body in race.bodies[1:]):
        place(race, car, 900 + 500 * index, 2000)
    place(race, race.bodies[0], 1200, 400)
    return race


def place(race, body, x, y, *, vx=0.0, vy=0.0):
    body.x, body.y, body.vx, body.vy = float(x), float(y), float(vx), float(vy)
    body.wall_slack = body.body_slack = 0.0
    race.note_arrival(body)


def run_ticks(race, count, first_move=None):
    """Only the first car has a move."""
    for _ in range(count):
        play_tick(race, [first_move])
