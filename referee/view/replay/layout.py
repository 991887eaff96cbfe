"""The full screen as rows: title, seats, picture, time line, pane and a last row for the keys."""

from __future__ import annotations

from collections import Counter

from engines.picture import Picture, seat_style
from referee.view.replay.drawing import LEGIBLE_HEIGHT, draw
from referee.view.replay.frame import FAULT_STYLE, seats_row, title, turn_in_words
from referee.view.replay.keys import KEY_HELP, Keyboard
from referee.view.replay.pane import show_pane
from referee.view.replay.rows import Row, clipped, padded, shortened, width_of
from referee.view.text import one_line

#: The title, the seats, the time line and the last row.
_FIXED_ROWS = 4
_LEAST_PANE_HEIGHT = 2
#: From this width on, the pane stands beside the picture.
_WIDE = 140
_HINTS = "space play  ←→ step  ↑↓ scroll  e event  / search  ? keys  q quit"


class Layout:
    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self._player = keyboard.player
        self._timeline = keyboard.player.timeline
        #: By size and view, so that the pane stays put when a picture loses a row.
        self._tallest_picture: Counter[tuple[int, int, int]] = Counter()

    def rows(self, width: int, height: int) -> list[Row]:
        rows = _help_rows() if self._player.shows_help else self._match_rows(width, height)
        return [clipped(row, width) for row in rows[:height]]

    def _match_rows(self, width: int, height: int) -> list[Row]:
        frame = self._timeline.frame(self._player.position)
        room = max(height - _FIXED_ROWS, 1)
        lay_out = self._side_by_side if width >= _WIDE else self._stacked
        body, extent = lay_out(width, room)
        return [
            self._title_row(width),
            seats_row(self._timeline.billing.bots, frame.banks_ms, width),
            *body,
            _spread(self._last_row(width), [(extent, "dim")], width),
        ]

    def _stacked(self, width: int, room: int) -> tuple[list[Row], str]:
        most = min(max(room * 2 // 3, LEGIBLE_HEIGHT), room - _LEAST_PANE_HEIGHT)
        picture = self._picture(width, most)
        pane = show_pane(self._player, width, room - len(picture))
        below = _filled(pane.rows, room - len(picture))
        return [*picture, self._time_line(width), *below], pane.extent

    def _side_by_side(self, width: int, room: int) -> tuple[list[Row], str]:
        left = width * 3 // 5
        if not (picture := self._picture(left, room)):
            return self._stacked(width, room)
        pane = show_pane(self._player, width - left - 2, room)
        halves = zip(_filled(picture, room), _filled(pane.rows, room), strict=True)
        rows = [[*padded(drawn, left + 2), *told] for drawn, told in halves]
        return [*rows, self._time_line(width)], pane.extent

    def _picture(self, width: int, height: int) -> Picture:
        player = self._player
        if player.is_pane_alone:
            return []
        picture = draw(self._timeline.frame(player.position).engine, width, height, player.view)
        key = width, height, player.view
        self._tallest_picture[key] = max(self._tallest_picture[key], len(picture))
        return _filled(picture, self._tallest_picture[key])

    def _title_row(self, width: int) -> Row:
        player, views = self._player, self._timeline.views
        chosen: Row = []
        if player.seat is not None:
            chosen.append((f"  seat {player.seat} only", seat_style(player.seat)))
        if len(views) > 1:
            name = one_line(views[player.view])
            chosen.append((f"  view {player.view + 1}/{len(views)}: {name}", ""))
        heading = shortened(title(self._timeline.billing), width - width_of(chosen))
        return _spread([(heading, "bold")], chosen, width)

    def _time_line(self, width: int) -> Row:
        player, timeline = self._player, self._timeline
        longest = len(turn_in_words(timeline, timeline.outlines[timeline.end - 1]))
        turn = turn_in_words(timeline, timeline.outlines[player.position])
        state = "playing" if player.is_playing else "paused"
        left = [(f"{turn:{longest}} ", "bold")]
        right = [(f" {state:>7} {player.speed:2}/s", "")]
        cells = max(width - width_of(left) - width_of(right), 1)

        def cell_of(position: int) -> int:
            return position * (cells - 1) // max(timeline.end, 1)

        here = cell_of(player.position)
        bar = [("━", "")] * here + [("─", "dim")] * (cells - here)
        for positions, mark in (
            (timeline.moments, ("◆", "yellow")),
            (timeline.faults, ("✕", FAULT_STYLE)),
            ([player.position], ("█", "")),
        ):
            for position in positions:
                bar[cell_of(position)] = mark
        return [*left, *bar, *right]

    def _last_row(self, width: int) -> Row:
        if prompt := self._keyboard.prompt:
            typed = one_line(prompt.typed)[-max(width // 2, 1) :]
            return [(prompt.question, "bold"), (typed, ""), (" ", "reverse")]
        if self._player.message:
            return [(self._player.message, "bold")]
        return [(_HINTS, "dim")]


def _help_rows() -> list[Row]:
    keys = (*KEY_HELP, ("q", "quit"))
    return [
        [("Keys", "bold")],
        [],
        *([(f"  {key:16}", "bold"), (action, "")] for key, action in keys),
        [],
        [("The picture is the state as the turn begins. Beside a seat's name is what is", "")],
        [("left of its time bank, if the game has one.", "")],
        [],
        [("Press any key to go back.", "dim")],
    ]


def _filled(rows: list[Row], height: int) -> list[Row]:
    return rows + [[]] * (height - len(rows))


def _spread(left: Row, right: Row, width: int) -> Row:
    """The right part gives way if there is no room for both."""
    return [*padded(left, max(width - width_of(right), width_of(left))), *right]
