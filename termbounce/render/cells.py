"""A grid of character cells, held in NumPy so that two grids compare in one call."""

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rich.cells import split_graphemes

Ints = NDArray[np.int32]

# A colour is 0xRRGGBB, INDEXED + n for an entry of the terminal's own palette, or INHERIT.
INHERIT = -1
INDEXED = 1 << 24

BOLD, DIM, ITALIC, UNDERLINE, REVERSE, STRIKE = (1 << bit for bit in range(6))
WIDE = 1 << 6  # on the left half of a character that takes two cells

# A glyph is a code point, WIDE_TAIL, or the number of a letter with combining marks.
SPACE = ord(" ")
WIDE_TAIL = 0
FIRST_CLUSTER = 0x110000  # one past the last code point
MAX_MARKS = 4  # on one letter: enough for any script, and about as many as terminals keep

_clusters: list[str] = []
_cluster_glyphs: dict[str, int] = {}


class Cells:
    """Glyph, foreground, background and attributes, each an array indexed [row, column]."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.planes: Ints = np.empty((4, height, width), np.int32)
        self.glyph, self.foreground, self.background, self.attributes = self.planes
        self.glyph[:] = SPACE
        self.foreground[:] = self.background[:] = INHERIT
        self.attributes[:] = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and np.array_equal(self.planes, other.planes)

    def copy(self) -> "Cells":
        duplicate = Cells(self.width, self.height)
        duplicate.planes[:] = self.planes
        return duplicate

    def write(
        self,
        column: int,
        row: int,
        text: str,
        foreground: int = INHERIT,
        background: int = INHERIT,
        attributes: int = 0,
        limit: int | None = None,
    ) -> int:
        """Write plain text, shortened to `limit` cells, and return the column after it."""
        glyphs = glyphs_of(text)
        if limit is not None and len(glyphs) > limit:
            glyphs = _shortened(glyphs, limit)
        end = column + len(glyphs)
        left, right = max(column, 0), min(end, self.width)
        if 0 <= row < self.height and left < right:
            self.glyph[row, left:right] = glyphs[left - column : right - column]
            self.foreground[row, left:right] = foreground
            self.background[row, left:right] = background
            self.attributes[row, left:right] = attributes
            if not text.isascii():
                is_wide = glyphs[left - column + 1 : right - column + 1] == WIDE_TAIL
                self.attributes[row, left : left + len(is_wide)][is_wide] |= WIDE
            self._mend_at(row, left)
            self._mend_at(row, right)
        return end

    def paste(self, column: int, row: int, other: "Cells") -> None:
        """Copy another grid in with its top left corner here, clipped to this one."""
        left, right = max(column, 0), min(column + other.width, self.width)
        top, bottom = max(row, 0), min(row + other.height, self.height)
        if left < right and top < bottom:
            self.planes[:, top:bottom, left:right] = other.planes[
                :, top - row : bottom - row, left - column : right - column
            ]
            self.mend()

    def mend(self) -> None:
        """Blank the half that is left of any wide character that lost its other half."""
        is_head = (self.attributes & WIDE) != 0
        is_tail = self.glyph == WIDE_TAIL
        if is_head.any() or is_tail.any():
            is_pair = is_head[:, :-1] & is_tail[:, 1:]
            is_orphan = is_head | is_tail
            is_orphan[:, :-1] &= ~is_pair
            is_orphan[:, 1:] &= ~is_pair
            self.glyph[is_orphan] = SPACE
            self.attributes[is_orphan] &= ~WIDE

    def line(self, row: int) -> str:
        return text_of(self.glyph[row])

    def text(self) -> str:
        return "\n".join(self.line(row) for row in range(self.height))

    def _mend_at(self, row: int, column: int) -> None:
        """Like `mend`, for the one boundary to the left of `column`."""
        head_before = column > 0 and bool(self.attributes[row, column - 1] & WIDE)
        tail_after = column < self.width and self.glyph[row, column] == WIDE_TAIL
        if head_before and not tail_after:
            self.glyph[row, column - 1] = SPACE
            self.attributes[row, column - 1] &= ~WIDE
        elif tail_after and not head_before:
            self.glyph[row, column] = SPACE


@lru_cache(maxsize=1024)
def glyphs_of(text: str) -> Ints:
    """One glyph for each cell that Rich gives the text. Control characters get none.

    Terminals disagree on the width of joined emoji and of emoji variants, so those are cut
    down to their first character, which every terminal keeps within the cells set aside.
    """
    if text.isascii() and text.isprintable():
        return np.frombuffer(text.encode(), np.uint8).astype(np.int32)
    glyphs = []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            glyphs.append(_glyph_of(text[start], text[start + 1 : end]))
        if width == 2:
            glyphs.append(WIDE_TAIL if split_graphemes(text[start])[1] == 2 else SPACE)
    return np.array(glyphs, np.int32)


def text_of(glyphs: Ints) -> str:
    return "".join(map(text_of_glyph, glyphs.tolist()))


def text_of_glyph(glyph: int) -> str:
    if glyph >= FIRST_CLUSTER:
        return _clusters[glyph - FIRST_CLUSTER]
    return "" if glyph == WIDE_TAIL else chr(glyph)


def _glyph_of(base: str, rest: str) -> int:
    if unicodedata.category(base) == "Cs":  # a byte of a file name that is not UTF-8
        return ord("?")
    marks = "".join(filter(_is_mark, rest))[:MAX_MARKS]
    if not marks:
        return ord(base)
    cluster = base + marks
    if cluster not in _cluster_glyphs:
        _cluster_glyphs[cluster] = FIRST_CLUSTER + len(_clusters)
        _clusters.append(cluster)
    return _cluster_glyphs[cluster]


def _is_mark(character: str) -> bool:
    is_variant = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    return unicodedata.category(character) in ("Mn", "Mc") and not is_variant


def _shortened(glyphs: Ints, limit: int) -> Ints:
    if limit <= 0:
        return glyphs[:0]
    kept = glyphs[:limit].copy()
    if kept[-1] == WIDE_TAIL:
        kept[-2] = SPACE
    kept[-1] = ord("…")
    return kept
