"""How each mini-game is drawn. A seat is always marked by its number."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from engines.olymbits.mini_games import (
    FINISH,
    TARGET_EDGE,
    Archery,
    Diving,
    Hurdles,
    Skating,
)
from engines.picture import Canvas, seat_style

ARROWS = {"U": "↑", "D": "↓", "L": "←", "R": "→"}
MEDALS_WIDTH = 9
#: From this height on, a blank row parts the seats' rows.
SPACED_HEIGHT = 9
#: The ends of the bars' scales.
FARTHEST_SKATE = 33
BEST_DIVE = 120


class Panel(NamedTuple):
    """A machine's part of the canvas: a title, what lies ahead, then a row for each seat."""

    canvas: Canvas
    left: int
    top: int
    width: int
    height: int

    @property
    def room(self) -> int:
        """The width to the left of the medals."""
        return self.width - MEDALS_WIDTH

    def row_of(self, seat: int) -> int:
        return 1 + (1 + seat) * (2 if self.height >= SPACED_HEIGHT else 1)

    def write(self, x: int, y: int, text: str, style: str = "") -> None:
        self.canvas.write(self.left + x, self.top + y, text, style)


def _draw_hurdles(panel: Panel, race: Hurdles) -> None:
    cell_width = panel.room // len(race.track)
    for cell in (0, 10, 20):
        panel.write(cell * cell_width, 1, str(cell), "dim")
    panel.write(FINISH * cell_width - 1, 1, str(FINISH), "dim")
    for seat, position in enumerate(race.positions):
        row, style = panel.row_of(seat), seat_style(seat)
        panel.write(0, row, "─" * (position * cell_width), style)
        for cell, sign in enumerate(race.track[:FINISH] + "|"):
            if sign != ".":
                panel.write(cell * cell_width, row, sign, "bold" if cell > position else "dim")
            elif cell > position:
                panel.write(cell * cell_width, row, "·", "dim")
        panel.write(position * cell_width, row, f"{seat}{'z' * race.stuns[seat]}", f"bold {style}")


def _draw_archery(panel: Panel, archery: Archery) -> None:
    if archery.winds:
        _draw_ahead(panel, "wind", archery.winds)
    for seat, (x, y) in enumerate(archery.cursors):
        text = f"{seat} {x:3},{y:3} {abs(complex(x, y)):4.1f} off"
        panel.write(0, panel.row_of(seat), text, seat_style(seat))
    _draw_target(panel, archery.cursors, left=21)


def _draw_target(panel: Panel, cursors: list[tuple[int, int]], left: int) -> None:
    """Cells are twice as tall as wide, so a square target has twice as many columns as rows."""
    half_height = min(panel.height - 2, (panel.room - left - 1) // 2) // 2
    half_width = 2 * half_height
    middle, centre = 1 + half_height, (left + panel.room) // 2
    for row in range(-half_height, half_height + 1):
        panel.write(centre - half_width, middle + row, " ".join("·" * (half_width + 1)), "dim")
    panel.write(centre, middle, "+", "bold")
    taken = set()
    for seat, (x, y) in enumerate(cursors):
        column = centre + round(x * half_width / TARGET_EDGE)
        row = middle + round(y * half_height / TARGET_EDGE)
        # Cursors in one cell stand side by side.
        while (column, row) in taken:
            column += -1 if x > 0 else 1
        taken.add((column, row))
        panel.write(column, row, str(seat), f"bold {seat_style(seat)}")


def _draw_skating(panel: Panel, skating: Skating) -> None:
    if not skating.over:
        order = " ".join(ARROWS[key] for key in skating.order)
        panel.write(0, 1, f"safe {order} fast   {skating.turns_left} left")
    for seat, risk in enumerate(skating.risks):
        mark = "!" * risk if risk > 0 else "z" * -risk
        _draw_bar(panel, seat, skating.distances[seat], FARTHEST_SKATE, mark)


def _draw_diving(panel: Panel, diving: Diving) -> None:
    if diving.letters:
        _draw_ahead(panel, "goal", "".join(ARROWS[letter] for letter in diving.letters))
    for seat, combo in enumerate(diving.combos):
        _draw_bar(panel, seat, diving.totals[seat], BEST_DIVE, f"×{combo}" if combo else "")


def _draw_ahead(panel: Panel, label: str, signs: str) -> None:
    panel.write(0, 1, f"{label} {signs}")
    panel.write(len(label) + 1, 1, signs[0], "bold underline")


def _draw_bar(panel: Panel, seat: int, value: int, most: int, mark: str) -> None:
    figures = f" {value:3} {mark:4}"
    full = panel.room - len(figures) - 2
    length = min(round(full * value / most), full)
    row = panel.row_of(seat)
    panel.write(0, row, f"{seat} {'━' * length:{full}}{figures}", seat_style(seat))
    panel.write(2 + length, row, "·" * (full - length), "dim")


PAINTERS: dict[str, Callable[[Panel, Any], None]] = {
    "hurdles": _draw_hurdles,
    "archery": _draw_archery,
    "skating": _draw_skating,
    "diving": _draw_diving,
}
