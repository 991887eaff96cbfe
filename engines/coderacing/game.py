"""CodeRacing as the referee knows it."""

from engines.coderacing.engine import CAR_NAMES, CodeRacing
from engines.coderacing.transcript import MovesFormat
from engines.contract import Game
from engines.options import Option

GAME = Game(
    name="coderacing",
    title="CodeRacing",
    engine=CodeRacing,
    seats=(4, 2),
    options=(
        Option("car", str, "buggy", "each seat's first car; a second is the other type", CAR_NAMES),
        Option("fog", bool, None, "hide the tiles that a seat has not been near; on with 2 seats"),
        Option(
            "ticks", int, None, "the longest that a race lasts; set by the track", range(1, 2**31)
        ),
        Option("car_collisions", bool, True, "false lets cars pass through each other"),
        Option("map_name", str, "track", "the name that bots are told the track has"),
    ),
    takes_setup=True,
    transcript_format=MovesFormat(),
)
