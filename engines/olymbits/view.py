"""The picture of a match: the seats' points, then a panel for each machine with its medals."""

from __future__ import annotations

from engines.olymbits.arcade import MEDALS, Arcade
from engines.olymbits.mini_games import SEATS, Archery
from engines.olymbits.panels import ARROWS, MEDALS_WIDTH, PAINTERS, SPACED_HEIGHT, Panel
from engines.picture import Canvas, Picture, seat_style

LEGEND = "↑ last key  # hurdle  z stun  + target  ! risk  × combo  G S B medals, * new"
MEDAL_STYLES = ("bold yellow", "bold", "red")
GUTTER = 2
SEAT_COLUMN = 27
PANEL_WIDTHS = (39, 79)
PANEL_HEIGHTS = (5, 19)


def draw_arcade(
    arcade: Arcade, in_play: list[int], last_keys: dict[int, str], width: int, height: int
) -> Picture:
    canvas = Canvas(width, height)
    _draw_points(canvas, arcade, in_play, last_keys)
    panels = _lay_out(canvas, arcade)
    for index, (panel, machine) in enumerate(zip(panels, arcade.machines, strict=True)):
        _draw_medals(panel, arcade, index)
        PAINTERS[machine.name](panel, machine)
    canvas.write(0, panels[-1].top + panels[-1].height, LEGEND, "dim")
    return canvas.picture()


def _lay_out(canvas: Canvas, arcade: Arcade) -> list[Panel]:
    """Two rows of two panels, or a single one, between the points and the legend."""
    side = 1 if len(arcade.machines) == 1 else 2
    width = _clamp((canvas.width + GUTTER) // side - GUTTER, PANEL_WIDTHS)
    room = canvas.height - 2
    lower = _clamp(room // side, (PANEL_HEIGHTS[0], SPACED_HEIGHT))
    # Only the target has a use for more rows than spaced lanes take.
    has_target = any(isinstance(machine, Archery) for machine in arcade.machines)
    upper = _clamp(room - lower, PANEL_HEIGHTS) if has_target else lower
    return [
        Panel(canvas, column * (width + GUTTER), top, width, height)
        for top, height in [(1, upper), (1 + upper, lower)][:side]
        for column in range(side)
    ]


def _draw_points(
    canvas: Canvas, arcade: Arcade, in_play: list[int], last_keys: dict[int, str]
) -> None:
    for seat in range(SEATS):
        standing = f"score {arcade.points(seat)}" if seat in in_play else "out of play"
        arrow = ARROWS[last_keys[seat]] if seat in last_keys else ""
        text = f"seat {seat}: {standing} {arrow}"
        canvas.write(SEAT_COLUMN * seat, 0, text, f"bold {seat_style(seat)}")


def _draw_medals(panel: Panel, arcade: Arcade, index: int) -> None:
    """The title and the medal table, in which a round that has just ended stars its medals."""
    over = arcade.machines[index].over
    title = f" {arcade.machine_names()[index].capitalize()}{': round over' if over else ''} "
    panel.write(0, 0, "─" * panel.width, "dim")
    panel.write(1, 0, title, "bold")
    podiums = [podium for _, machine, podium in arcade.podiums if machine == index]
    for medal, name in enumerate(MEDALS):
        x = panel.width - MEDALS_WIDTH + 3 * medal
        panel.write(x, 1, f"{name[0].upper():>3}", MEDAL_STYLES[medal])
        for seat in range(SEATS):
            count = arcade.medals[seat][index][medal]
            fresh = over and podiums[-1][seat] == medal
            text = f"*{count}" if fresh else str(count or "·")
            style = f"bold {seat_style(seat)}" if fresh else seat_style(seat) if count else "dim"
            panel.write(x, panel.row_of(seat), f"{text:>3}", style)


def _clamp(value: int, bounds: tuple[int, int]) -> int:
    return max(bounds[0], min(value, bounds[1]))
