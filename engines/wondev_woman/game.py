"""Wondev Woman's fixed facts."""

from engines.contract import Game
from engines.options import Option
from engines.wondev_woman.match import WondevWoman

GAME = Game(
    name="wondev-woman",
    title="Wondev Woman",
    engine=WondevWoman,
    seats=(2,),
    options=(
        Option(
            "league",
            int,
            4,
            "1: the first point wins; 2: most points; 3: two units and pushing; 4: fog as well",
            values=range(1, 5),
        ),
        Option(
            "map",
            int,
            None,
            "0: square; 1: diamond; 2: generated; without it the seed chooses",
            values=range(3),
            aliases=("mapIndex",),
        ),
        Option("symmetric", bool, False, "seat 1's units start as the mirror image of seat 0's"),
    ),
    takes_setup=True,
)
