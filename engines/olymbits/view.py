"""The picture of a match: each machine, and the medals won on it."""

from __future__ import annotations

from engines.olymbits.arcade import Arcade
from engines.picture import Canvas, Picture


def draw_arcade(
    arcade: Arcade, in_play: list[int], last_keys: dict[int, str], width: int, height: int
) -> Picture:
    canvas = Canvas(width, height)
    for row, line in enumerate(arcade.input_text().splitlines()):
        canvas.write(0, row, line)
    return canvas.picture()
