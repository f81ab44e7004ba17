"""Between Textual's strips of styled text and rows of cells."""

from functools import lru_cache

from rich.color import Color
from rich.style import Style
from textual.strip import Strip

from termbounce.render.cells import Cells
from termbounce.render.loops.grid import (
    INDEXED,
    INHERIT,
    REVERSE,
)
from termbounce.render.palette import packed
from termbounce.render.rich_text import ATTRIBUTE_BITS, segments_of


def write_strip(cells: Cells, column: int, row: int, strip: Strip) -> None:
    for text, style, control in strip:
        if not control:
            column = cells.write(column, row, text, *_unpack(style))


def strip_of(cells: Cells, row: int, base: Style) -> Strip:
    """One row, with `base` for the colours that it inherits."""
    return Strip(segments_of(cells, row, base), cells.width)


def color_code(color: Color | None) -> int:
    if color is None or color.is_default:
        return INHERIT
    return packed(*color.get_truecolor()) if color.number is None else INDEXED + color.number


@lru_cache(maxsize=4096)
def _unpack(style: Style | None) -> tuple[int, int, int]:
    if style is None:
        return INHERIT, INHERIT, 0
    foreground, background = color_code(style.color), color_code(style.bgcolor)
    attributes = sum(bit for name, bit in ATTRIBUTE_BITS.items() if getattr(style, name))
    if attributes & REVERSE and INHERIT not in (foreground, background):
        return background, foreground, attributes & ~REVERSE
    return foreground, background, attributes
