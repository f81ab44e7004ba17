"""The bytes that put a set of cells on a terminal, and as few of them as is practical.

A change of colour costs more than a move of the cursor, so cells are sent grouped by colour.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from termbounce.render.cells import (
    FIRST_CLUSTER,
    INHERIT,
    REVERSE,
    SPACE,
    STRIKE,
    UNDERLINE,
    WIDE,
    WIDE_TAIL,
    Cells,
    Ints,
    text_of_glyph,
)
from termbounce.render.pens import ColorDepth, Pen, pen_for
from termbounce.render.raster import Indices
from termbounce.render.symbols import StandIns

Strings = NDArray[np.object_]
Flags = NDArray[np.bool_]

SHOW_ON_SPACE = UNDERLINE | REVERSE | STRIKE
MIN_ERASED_RUN = 12  # cells; spaces are cheaper than an erase code and a move below this
COLOR_SPAN = 1 << 26  # more than the count of colours


def is_blank(glyph: Ints, attributes: Ints) -> Flags:
    """Where nothing shows but the background."""
    return np.asarray((glyph == SPACE) & (attributes & SHOW_ON_SPACE == 0))


@dataclass(frozen=True)
class Encoder:
    depth: ColorDepth = ColorDepth.TRUECOLOR
    glyphs: str = "braille"
    has_unicode: bool = True
    erases_in_color: bool = True  # erased cells take the pen's background
    base_background: int = INHERIT

    def encode(self, cells: Cells, indices: Indices) -> bytes:
        """Draw the cells at these flat indices, in rising order. Line wrap must be off."""
        indices = indices[cells.glyph.take(indices) != WIDE_TAIL]
        if not len(indices):
            return b""
        glyph, foreground, background, attributes = cells.planes.reshape(4, -1).take(indices, 1)
        blank = is_blank(glyph, attributes)
        # Terminals disagree on how far these move the cursor.
        loses_cursor = (glyph >= FIRST_CLUSTER) | (attributes & WIDE != 0)
        attributes &= ~WIDE
        _lend_pens(indices, blank, foreground, background, attributes)
        pens, pen = self._pens(foreground, background, attributes)
        text = _texts(glyph)
        advance = np.ones(len(indices), np.intp)
        order = np.arange(len(indices))
        if self.erases_in_color and self.depth is not ColorDepth.NONE:
            order = _erase_runs(indices, cells.width, blank, background, text, advance)
        order = order[np.argsort(pen[order], kind="stable")]

        pieces = np.full((len(order), 4), "", object)  # pen, two halves of a move, glyph
        for start, previous, current in zip(*_pen_changes(pen[order], pens), strict=True):
            pieces[start, 0] = current.after(previous)
        _move(pieces[:, 1:3], indices[order], advance[order], loses_cursor[order], cells)
        pieces[:, 3] = text[order]
        frame = "".join(pieces.ravel().tolist())
        if self.glyphs != "braille":
            frame = frame.translate(_stand_ins(self.glyphs, self.has_unicode))
        return frame.encode()

    def _pens(self, foreground: Ints, background: Ints, attributes: Ints) -> tuple[list[Pen], Ints]:
        """The distinct pens, ordered so that changing from one to the next is short."""
        key = (attributes.astype(np.int64) * COLOR_SPAN + background) * COLOR_SPAN + foreground
        _, firsts, style = np.unique(key, return_index=True, return_inverse=True)
        styles = zip(
            *(a[firsts].tolist() for a in (foreground, background, attributes)), strict=True
        )
        pen_of_style = [pen_for(f, b, a, self.depth, self.base_background) for f, b, a in styles]
        numbers = {pen: number for number, pen in enumerate(sorted(set(pen_of_style)))}
        return list(numbers), np.array([numbers[pen] for pen in pen_of_style], np.int32)[style]


def _lend_pens(
    indices: Indices, blank: Flags, foreground: Ints, background: Ints, attributes: Ints
) -> None:
    """Give each blank the pen of the nearest glyph, so that the two are sent as one run."""
    inked, blanks = np.flatnonzero(~blank), np.flatnonzero(blank)
    if not len(inked):
        return
    following = np.searchsorted(inked, blanks)
    before, after = inked.take(following - 1, mode="clip"), inked.take(following, mode="clip")
    is_before_nearer = indices[blanks] - indices[before] <= indices[after] - indices[blanks]
    lender = np.where(is_before_nearer, before, after)
    fits = (background[lender] == background[blanks]) & (attributes[lender] & SHOW_ON_SPACE == 0)
    foreground[blanks[fits]] = foreground[lender[fits]]
    attributes[blanks[fits]] = attributes[lender[fits]]


def _erase_runs(
    indices: Indices, width: int, blank: Flags, background: Ints, text: Strings, advance: Indices
) -> Indices:
    """Start each long run of blanks with an erase code. Returns the cells still to send."""
    continues = (np.diff(indices) == 1) & (indices[1:] % width != 0)
    continues &= blank[1:] & blank[:-1] & (background[1:] == background[:-1])
    is_start = np.append(True, ~continues)
    starts = np.flatnonzero(is_start)
    lengths = np.diff(starts, append=len(indices))
    is_long = lengths >= MIN_ERASED_RUN
    text[starts[is_long]] = _codes("\x1b[{}X", width)[lengths[is_long]]
    advance[starts[is_long]] = 0
    return np.flatnonzero(is_start | ~np.repeat(is_long, lengths))


def _pen_changes(pen: Ints, pens: list[Pen]) -> tuple[list[int], list[Pen | None], list[Pen]]:
    """Where the pen changes, from what, and to what."""
    starts = np.flatnonzero(np.diff(pen, prepend=-1))
    used = [pens[number] for number in pen[starts]]
    return starts.tolist(), [None, *used[:-1]], used


def _move(
    moves: Strings, indices: Indices, advance: Indices, loses_cursor: Flags, cells: Cells
) -> None:
    """Fill in the move before each cell: none, one along the row, or one to a row and column."""
    row, column = np.divmod(indices, cells.width)
    gap = column[1:] - (column + advance)[:-1]
    is_along = np.append(False, (row[1:] == row[:-1]) & (gap >= 0) & ~loses_cursor[:-1])
    moves[is_along, 0] = _codes("\x1b[{}C", cells.width)[gap[is_along[1:]]]
    moves[~is_along, 0] = _codes("\x1b[{}", cells.height)[row[~is_along] + 1]
    moves[~is_along, 1] = _codes(";{}H", cells.width)[column[~is_along] + 1]


@lru_cache(maxsize=16)
def _codes(template: str, largest: int) -> Strings:
    """A code for each number. Terminals take 1 where none is given, and 0 needs no code."""
    numbered = (template.format(number) for number in range(2, largest + 1))
    return np.array(["", template.format("").lstrip(";"), *numbered], object)


def _texts(glyph: Ints) -> Strings:
    is_cluster = glyph >= FIRST_CLUSTER
    text = np.where(is_cluster, SPACE, glyph).view("U1").astype(object)
    text[is_cluster] = [text_of_glyph(cluster) for cluster in glyph[is_cluster].tolist()]
    return text


@cache
def _stand_ins(glyphs: str, has_unicode: bool) -> StandIns:
    return StandIns(glyphs, has_unicode)
