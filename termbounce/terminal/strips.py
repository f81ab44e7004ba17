"""Between Textual's strips of styled text and rows of cells."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from termbounce.render.cells import Cells
from termbounce.render.loops.grid import (
    BOLD,
    DIM,
    INDEXED,
    INHERIT,
    ITALIC,
    REVERSE,
    STRIKE,
    UNDERLINE,
    WIDE,
)
from termbounce.render.palette import channels, packed

ATTRIBUTE_BITS = {
    "bold": BOLD,
    "dim": DIM,
    "italic": ITALIC,
    "underline": UNDERLINE,
    "reverse": REVERSE,
    "strike": STRIKE,
}


def write_strip(cells: Cells, column: int, row: int, strip: Strip) -> None:
    for text, style, control in strip:
        if not control:
            column = cells.write(column, row, text, *_unpack(style))


def strip_of(cells: Cells, row: int, base: Style) -> Strip:
    """One row, with `base` for the colours that it inherits."""
    styles = np.stack([cells.foreground[row], cells.background[row], cells.attributes[row] & ~WIDE])
    changes = np.flatnonzero(np.diff(styles).any(axis=0)) + 1
    segments = [
        Segment(cells.line(row, start, end), base + _style(*styles[:, start].tolist()))
        for start, end in pairwise([0, *changes.tolist(), cells.width])
    ]
    return Strip(segments, cells.width)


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


@lru_cache(maxsize=4096)
def _style(foreground: int, background: int, attributes: int) -> Style:
    colors = (
        None if c == INHERIT else Color.from_rgb(*channels(c)) for c in (foreground, background)
    )
    names = " ".join(name for name, bit in ATTRIBUTE_BITS.items() if attributes & bit)
    return Style.from_color(*colors) + Style.parse(names)
