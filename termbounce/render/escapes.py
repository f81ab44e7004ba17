"""The bytes that put a set of cells on a terminal, and as few of them as is practical.

A change of colour costs more than a move of the cursor, so cells are sent grouped by colour.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from termbounce.render.cells import INHERIT, Cells, text_of_glyph
from termbounce.render.loops.escapes import Script, parts_of
from termbounce.render.pens import ColorDepth, Pen, pen_for
from termbounce.render.symbols import StandIns

_pen_change = lru_cache(maxsize=4096)(Pen.after)


@dataclass(frozen=True)
class Encoder:
    depth: ColorDepth = ColorDepth.TRUECOLOR
    glyphs: str = "braille"
    has_unicode: bool = True
    erases_in_color: bool = True  # erased cells take the pen's background
    base_background: int = INHERIT

    def encode(self, cells: Cells, indices: Iterable[int]) -> bytes:
        """Draw the cells at these flat indices, in rising order. Needs raw mode and no wrap."""
        can_erase = self.erases_in_color and self.depth is not ColorDepth.NONE
        script = Script(cells.grid, indices, can_erase)
        pen_of_style = [
            pen_for(*parts_of(style), self.depth, self.base_background) for style in script.styles
        ]
        pens = sorted(set(pen_of_style))  # so that changing from one to the next is short
        numbers = {pen: number for number, pen in enumerate(pens)}
        changes = list(map(_pen_change, pens, [None, *pens]))
        frame = script.text([numbers[pen] for pen in pen_of_style], changes, text_of_glyph)
        if self.glyphs != "braille":
            frame = frame.translate(_stand_ins(self.glyphs, self.has_unicode))
        return frame.encode()


@cache
def _stand_ins(glyphs: str, has_unicode: bool) -> StandIns:
    return StandIns(glyphs, has_unicode)
