"""A replay as one web page. Its frames are drawn and worded here; its script only shows them."""

from __future__ import annotations

import base64
import gzip
import json
import math
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich.color import Color
from rich.style import Style
from rich.terminal_theme import TerminalTheme

from engines.picture import seat_style
from referee.view.replay.drawing import draw
from referee.view.replay.frame import pane_lines, title, turn_in_words
from referee.view.replay.keys import KEY_HELP
from referee.view.replay.player import SPEEDS, Choice, usual_speed
from referee.view.replay.rows import Row, style_of, width_of
from referee.view.replay.timeline import Frame, OnProgress, Timeline
from referee.view.text import one_line

#: Over all views. A match with more has its pictures and inputs for every few turns only.
MOST_PICTURES = 4000
_PICTURE_SIZE = 96, 26
_TEMPLATES = Environment(
    loader=PackageLoader("referee.view.replay", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_COLOURS = [
    (40, 44, 52),
    (240, 113, 120),
    (152, 205, 121),
    (229, 192, 123),
    (97, 165, 239),
    (208, 130, 231),
    (86, 192, 204),
    (220, 223, 228),
]
#: The terminal that the page imitates; page.css has its first two colours as well.
THEME = TerminalTheme((22, 24, 29), _COLOURS[-1], _COLOURS, [(125, 133, 148), *_COLOURS[1:]])


def make_page(timeline: Timeline, choice: Choice, on_progress: OnProgress = lambda _: None) -> str:
    stride = max(math.ceil(timeline.end * len(timeline.views) / MOST_PICTURES), 1)
    drawn = {*range(0, timeline.end, stride), *timeline.moments, choice.position, timeline.end}
    packer, frames = _Packer(timeline), []
    for outline in timeline.outlines:
        is_drawn = outline.position in drawn
        frames.append(packer.pack(timeline.frame(outline.position) if is_drawn else outline))
        on_progress(len(frames) / len(timeline.outlines))
    match = {
        "frames": frames,
        "moments": timeline.moments,
        "faults": timeline.faults,
        "choice": choice._asdict(),
    }
    billing = timeline.billing
    seats = [(one_line(bot), packer.style(seat_style(at))) for at, bot in enumerate(billing.bots)]
    return _TEMPLATES.get_template("page.html").render(
        title=title(billing),
        seats=seats,
        views=[one_line(view) for view in timeline.views],
        timeline=timeline,
        speeds=SPEEDS,
        usual_speed=usual_speed(timeline.end),
        stride=stride,
        keys=KEY_HELP,
        styles=[_css(name) for name in packer.styles],
        picture_columns=packer.columns,
        picture_rows=packer.rows,
        packed_match=_compressed(match),
    )


class _Packer:
    """Turns frames into JSON, and notes the styles and the room that they need."""

    def __init__(self, timeline: Timeline) -> None:
        self.styles: dict[str, int] = {}
        self.columns = self.rows = 0
        self._timeline = timeline

    def style(self, name: str) -> int:
        return self.styles.setdefault(name, len(self.styles))

    def pack(self, frame: Frame) -> dict[str, Any]:
        views = range(len(self._timeline.views) if frame.engine else 0)
        return {
            "turn": frame.turn,
            "caption": turn_in_words(self._timeline, frame),
            "banks": [round(bank_ms / 1000, 1) for bank_ms in frame.banks_ms],
            "lines": [
                (line.kind, line.seat, *self._spans([line.label, (line.text, line.style)]))
                for line in pane_lines(self._timeline, frame)
            ],
            "pictures": [self._picture(frame, view) for view in views],
        }

    def _picture(self, frame: Frame, view: int) -> list[list[tuple[str, int]]]:
        picture = draw(frame.engine, *_PICTURE_SIZE, view)
        self.columns = max([self.columns, *map(width_of, picture)])
        self.rows = max(self.rows, len(picture))
        return [self._spans(row) for row in picture]

    def _spans(self, row: Row) -> list[tuple[str, int]]:
        return [(text, self.style(style)) for text, style in row]


def _css(name: str) -> str:
    style = style_of(name)
    if style.reverse:
        # Swapping takes two colours.
        usual = map(Color.from_triplet, (THEME.foreground_color, THEME.background_color))
        style = Style.from_color(*usual) + style
    return style.get_html_style(THEME)


def _compressed(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
