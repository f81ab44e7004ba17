"""A grid of character cells, and what is done to many of them at once."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

# A colour is 0xRRGGBB, INDEXED + n for an entry of the terminal's own palette, or INHERIT.
INHERIT: Final = -1
INDEXED: Final = 1 << 24

BOLD: Final = 1 << 0
DIM: Final = 1 << 1
ITALIC: Final = 1 << 2
UNDERLINE: Final = 1 << 3
REVERSE: Final = 1 << 4
STRIKE: Final = 1 << 5
WIDE: Final = 1 << 6  # on the left half of a character that takes two cells
SHOW_ON_SPACE: Final = UNDERLINE | REVERSE | STRIKE

# A glyph is a code point, WIDE_TAIL, or the number of a letter with combining marks.
SPACE: Final = 0x20
WIDE_TAIL: Final = 0
FIRST_CLUSTER: Final = 0x110000  # one past the last code point


@final
class Grid:
    """Each plane holds the rows end to end, so a cell's index is `row * width + column`."""

    def __init__(self, width: i64, height: i64) -> None:
        self.width = width
        self.height = height
        self.glyph = vec[i32]([SPACE] * (width * height))
        self.foreground = vec[i32]([INHERIT] * (width * height))
        self.background = vec[i32]([INHERIT] * (width * height))
        self.attributes = vec[i32]([0] * (width * height))

    def is_blank(self, index: i64) -> bool:
        """Whether nothing shows there but the background."""
        return self.glyph[index] == SPACE and self.attributes[index] & SHOW_ON_SPACE == 0

    def set_glyphs(self, glyphs: Iterable[i32]) -> None:
        self.glyph = vec[i32](glyphs)

    def set_colors(self, foregrounds: Iterable[i32], backgrounds: Iterable[i32]) -> None:
        self.foreground = vec[i32](foregrounds)
        self.background = vec[i32](backgrounds)

    def put(self, index: i64, glyph: i32, foreground: i32, background: i32, style: i32) -> None:
        self.glyph[index] = glyph
        self.foreground[index] = foreground
        self.background[index] = background
        self.attributes[index] = style

    def take(self, index: i64, other: "Grid", source: i64) -> None:
        self.glyph[index] = other.glyph[source]
        self.foreground[index] = other.foreground[source]
        self.background[index] = other.background[source]
        self.attributes[index] = other.attributes[source]

    def write(
        self,
        column: i64,
        row: i64,
        text: Iterable[i32],
        foreground: i32,
        background: i32,
        style: i32,
    ) -> None:
        glyphs = vec[i32](text)
        left, right = max(column, 0), min(column + len(glyphs), self.width)
        if not (0 <= row < self.height and left < right):
            return
        for at in range(left - column, right - column):
            is_wide = at + 1 < len(glyphs) and glyphs[at + 1] == WIDE_TAIL
            index = row * self.width + column + at
            self.put(index, glyphs[at], foreground, background, style | WIDE if is_wide else style)
        self._mend(left, row)
        self._mend(right, row)

    def paste(self, column: i64, row: i64, other: "Grid") -> None:
        left, right = max(column, 0), min(column + other.width, self.width)
        if left >= right:
            return
        for y in range(max(row, 0), min(row + other.height, self.height)):
            for x in range(left, right):
                self.take(y * self.width + x, other, (y - row) * other.width + x - column)
            for edge in (left, right):
                self._cut(edge, y)

    def count_inked(self, column: i64, row: i64, length: i64) -> i64:
        """How many of these cells of a row, which lie within the grid, are not blank."""
        count: i64 = 0
        for index in range(row * self.width + column, row * self.width + column + length):
            if not self.is_blank(index):
                count += 1
        return count

    def _mend(self, column: i64, row: i64) -> None:
        """Blank half a wide character, if that is what lies at the left border of `column`."""
        index = row * self.width + column
        head_before = column > 0 and self.attributes[index - 1] & WIDE != 0
        tail_after = column < self.width and self.glyph[index] == WIDE_TAIL
        if head_before != tail_after:
            self._cut(column, row)

    def _cut(self, column: i64, row: i64) -> None:
        """Blank the halves of any wide character that lies across the left border of `column`."""
        index = row * self.width + column
        if column > 0 and self.attributes[index - 1] & WIDE != 0:
            self.glyph[index - 1] = SPACE
            self.attributes[index - 1] &= ~WIDE
        if column < self.width and self.glyph[index] == WIDE_TAIL:
            self.glyph[index] = SPACE


def show_through(
    screen: Grid, layer: Grid, marker: i32, column: i64, row: i64, drawing: Grid
) -> None:
    """Copy a drawing, whose top left corner is here, to wherever `layer` holds the marker.

    The colours that it inherits are the layer's.
    """
    left, right = max(column, 0), min(column + drawing.width, screen.width)
    for y in range(max(row, 0), min(row + drawing.height, screen.height)):
        for x in range(left, right):
            index, source = y * screen.width + x, (y - row) * drawing.width + x - column
            if layer.glyph[index] != marker:
                continue
            glyph, style = drawing.glyph[source], drawing.attributes[source]
            if style & WIDE != 0 and (x + 1 == right or layer.glyph[index + 1] != marker):
                glyph, style = SPACE, style & ~WIDE
            elif glyph == WIDE_TAIL and (x == left or layer.glyph[index - 1] != marker):
                glyph = SPACE
            foreground, background = drawing.foreground[source], drawing.background[source]
            if foreground == INHERIT:
                foreground = layer.foreground[index]
            if background == INHERIT:
                background = layer.background[index]
            screen.put(index, glyph, foreground, background, style)


def differences(wanted: Grid, shown: Grid) -> vec[i64]:
    """The cells that look different. A wide character counts if either half does."""
    changed = vec[i64]()
    for index in range(len(wanted.glyph)):
        glyph = wanted.glyph[index]
        if glyph == shown.glyph[index] and wanted.background[index] == shown.background[index]:
            style, old_style = wanted.attributes[index], shown.attributes[index]
            if glyph == SPACE and (style | old_style) & SHOW_ON_SPACE == 0:
                continue
            if style == old_style and wanted.foreground[index] == shown.foreground[index]:
                continue
        if glyph == WIDE_TAIL and (len(changed) == 0 or changed[-1] != index - 1):
            changed = append(changed, index - 1)
        changed = append(changed, index)
    return changed


def note_sent(shown: Grid, wanted: Grid, cells: Iterable[i64]) -> None:
    indices = vec[i64](cells)
    for index in indices:
        shown.take(index, wanted, index)
