"""Rows of styled text, in the form that engines draw, fitted to a number of cells."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from rich.cells import cell_len, set_cell_size
from rich.errors import StyleSyntaxError
from rich.style import Style
from rich.text import Text

from engines.picture import Span

Row = list[Span]


@cache
def style_of(name: str) -> Style:
    """An added engine may name a style that does not exist; its text is still worth showing."""
    try:
        return Style.parse(name)
    except StyleSyntaxError:
        return Style.null()


def width_of(row: Row) -> int:
    return sum(cell_len(text) for text, _ in row)


def clipped(row: Row, width: int) -> Row:
    kept: Row = []
    for text, style in row:
        if (cells := cell_len(text)) > width:
            return [*kept, (set_cell_size(text, max(width, 0)), style)]
        kept.append((text, style))
        width -= cells
    return kept


def padded(row: Row, width: int) -> Row:
    return [*clipped(row, width), (" " * (width - width_of(row)), "")]


def shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def as_text(rows: Iterable[Row]) -> Text:
    return Text("\n").join(
        Text.assemble(*((text, style_of(style)) for text, style in row)) for row in rows
    )
