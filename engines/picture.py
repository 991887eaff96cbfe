"""What an engine draws: rows of styled text, free of any terminal or library."""

from __future__ import annotations

#: Plain text and a style such as "bold red" or "black on yellow"; "" is the usual one.
Span = tuple[str, str]
Picture = list[list[Span]]

#: Every game and table gives a seat the same colour. Colour is never the only mark.
SEAT_STYLES = ("cyan", "magenta", "yellow", "green")

_BRAILLE = 0x2800
_DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def seat_style(seat: int) -> str:
    return SEAT_STYLES[seat % len(SEAT_STYLES)]


class Canvas:
    """A grid of single-width cells. Whatever falls outside it is dropped."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self._signs = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]

    def write(self, x: int, y: int, text: str, style: str = "") -> None:
        if 0 <= y < self.height:
            for column, sign in enumerate(text, x):
                if 0 <= column < self.width:
                    self._signs[y][column] = sign
                    self._styles[y][column] = style

    def dot(self, x: int, y: int, style: str = "") -> None:
        """Set a Braille dot. A cell has 2 × 4 of them, so dots are about square. Text stays."""
        column, row = x >> 1, y >> 2
        if 0 <= column < self.width and 0 <= row < self.height:
            sign = self._signs[row][column]
            code = _BRAILLE if sign == " " else ord(sign)
            if code & ~0xFF == _BRAILLE:
                self._signs[row][column] = chr(code | _DOT_BITS[y & 3][x & 1])
                self._styles[row][column] = style

    def picture(self) -> Picture:
        rows: Picture = []
        for signs, styles in zip(self._signs, self._styles, strict=True):
            text = "".join(signs).rstrip()
            row: list[Span] = []
            begin = 0
            for end in range(1, len(text) + 1):
                if end == len(text) or styles[end] != styles[begin]:
                    row.append((text[begin:end], styles[begin]))
                    begin = end
            rows.append(row)
        while rows and not rows[-1]:
            rows.pop()
        return rows


def plain_rows(picture: Picture) -> list[str]:
    return ["".join(text for text, _ in row) for row in picture]
