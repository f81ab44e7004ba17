"""The bytes that put a set of cells on a terminal, and as few of them as is practical.

A change of colour costs more than a move of the cursor, so cells are sent grouped by colour.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Indices, Mask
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
from termbounce.render.symbols import StandIns

Strings = NDArray[np.object_]

SHOW_ON_SPACE = UNDERLINE | REVERSE | STRIKE
MIN_ERASED_RUN = 12  # cells; spaces are cheaper than an erase code and a move below this
MAX_BRIDGE = 3  # cells of one byte each; the move over them would take four
MAX_BACKSPACES = 3  # a longer way to the left is cheaper by a code
ASCII_END = 0x80
LINE_FEEDS = np.array(["", "\n", "\n\n"], object)  # in raw mode these keep the column
COLOR_SPAN = 1 << 26  # more than the count of colours


def is_blank(glyph: Ints, attributes: Ints) -> Mask:
    """Where nothing shows but the background."""
    return np.asarray((glyph == SPACE) & (attributes & SHOW_ON_SPACE == 0))


def bridged(cells: Cells, indices: Indices) -> Indices:
    """These flat indices, and those in gaps that cost less to write again than to step over."""
    glyph, foreground, background, attributes = cells.planes.reshape(4, -1).take(indices, 1)
    _lend_pens(indices, is_blank(glyph, attributes), foreground, background, attributes)
    gaps = np.diff(indices) - 1
    shares_pen = np.diff(foreground) == 0  # or else a move follows the bridge all the same
    short = np.flatnonzero((gaps > 0) & (gaps <= MAX_BRIDGE) & shares_pen)
    left, right = indices[short], indices[short + 1]
    spans = np.minimum(left + np.arange(MAX_BRIDGE + 2)[:, None], right)  # [cell, gap], ends too
    glyph, foreground, background, attributes = cells.planes.reshape(4, -1).take(spans, 1)
    blank = is_blank(glyph, attributes)
    ink = np.where(blank, INHERIT, foreground)
    fits = (background == background[0]) & (blank | (ink == ink.max(axis=0)))
    fits &= (attributes == attributes[0]) & (
        (glyph < ASCII_END) | (spans == left) | (spans == right)
    )
    is_bridge = fits.all(axis=0) & (left // cells.width == right // cells.width)
    is_sent = np.zeros(cells.glyph.size, bool)
    is_sent[indices] = is_sent[spans[:, is_bridge]] = True
    return np.flatnonzero(is_sent)


@dataclass(frozen=True)
class Encoder:
    depth: ColorDepth = ColorDepth.TRUECOLOR
    glyphs: str = "braille"
    has_unicode: bool = True
    erases_in_color: bool = True  # erased cells take the pen's background
    base_background: int = INHERIT

    def encode(self, cells: Cells, indices: Indices) -> bytes:
        """Draw the cells at these flat indices, in rising order. Needs raw mode and no wrap."""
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
    indices: Indices, blank: Mask, foreground: Ints, background: Ints, attributes: Ints
) -> None:
    """Give each run of blanks the pen of the nearest glyph, so that the two are sent together."""
    inked, blanks = np.flatnonzero(~blank), np.flatnonzero(blank)
    if not len(inked) or not len(blanks):
        return
    starts = np.flatnonzero(np.diff(indices[blanks], prepend=-2) > 1)
    lengths = np.diff(starts, append=len(blanks))
    first = indices[blanks[starts]]
    following = np.searchsorted(inked, blanks[starts])
    before, after = inked.take(following - 1, mode="clip"), inked.take(following, mode="clip")
    is_before_nearer = first - indices[before] <= indices[after] - (first + lengths - 1)
    lender = np.where(is_before_nearer, before, after).repeat(lengths)
    fits = (background[lender] == background[blanks]) & (attributes[lender] & SHOW_ON_SPACE == 0)
    foreground[blanks[fits]] = foreground[lender[fits]]
    attributes[blanks[fits]] = attributes[lender[fits]]


def _erase_runs(
    indices: Indices, width: int, blank: Mask, background: Ints, text: Strings, advance: Indices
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
    moves: Strings, indices: Indices, advance: Indices, loses_cursor: Mask, cells: Cells
) -> None:
    """Fill in the move before each cell: down and across, or else to a row and a column."""
    row, column = np.divmod(indices, cells.width)
    leaves_at = column + advance
    down, across = np.diff(row), column[1:] - leaves_at[:-1]
    is_known = ~loses_cursor[:-1] & (leaves_at[:-1] < cells.width)
    is_near = is_known & (down >= 0) & (down < len(LINE_FEEDS))
    moves[1:, 0] = LINE_FEEDS.take(down, mode="clip")
    moves[1:, 1] = _sideways(cells.width).take(across + cells.width)
    back = np.flatnonzero((across < -MAX_BACKSPACES) & (column[1:] < -across)) + 1
    moves[back, 1] = _codes("\x1b[{}G", cells.width)[column[back] + 1]
    far = np.flatnonzero(np.append(True, ~is_near))
    moves[far, 0] = _codes("\x1b[{}", cells.height)[row[far] + 1]
    moves[far, 1] = _codes(";{}H", cells.width)[column[far] + 1]


@lru_cache(maxsize=4)
def _sideways(width: int) -> Strings:
    """The code for each move along a row, from `width` to the left to `width` to the right."""
    left = [min("\b" * n, code, key=len) for n, code in enumerate(_codes("\x1b[{}D", width))]
    return np.array([*left[:0:-1], *_codes("\x1b[{}C", width)], object)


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
