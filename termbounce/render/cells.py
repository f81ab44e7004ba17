"""A grid of character cells, and text as the glyphs that fill them."""

import unicodedata
from functools import lru_cache

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32
from numpy.typing import NDArray
from rich.cells import split_graphemes

from termbounce.render.loops.grid import (
    BOLD,
    DIM,
    FIRST_CLUSTER,
    INHERIT,
    REVERSE,
    SPACE,
    UNDERLINE,
    WIDE_TAIL,
    Grid,
)

__all__ = [
    "BOLD",
    "DIM",
    "INHERIT",
    "REVERSE",
    "SPACE",
    "UNDERLINE",
    "Cells",
    "Ints",
    "text_of_glyph",
]

Ints = NDArray[np.int32]

MAX_MARKS = 4  # on one letter: enough for any script, and about as many as terminals keep

_clusters: list[str] = []
_cluster_glyphs: dict[str, int] = {}


class Cells:
    """Glyph, foreground, background and attributes. As arrays [row, column] they are read-only."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.grid = Grid(width, height)

    @property
    def glyph(self) -> Ints:
        return self._array(self.grid.glyph)

    @property
    def foreground(self) -> Ints:
        return self._array(self.grid.foreground)

    @property
    def background(self) -> Ints:
        return self._array(self.grid.background)

    @property
    def attributes(self) -> Ints:
        return self._array(self.grid.attributes)

    @property
    def planes(self) -> Ints:
        return np.stack([self.glyph, self.foreground, self.background, self.attributes])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and np.array_equal(self.planes, other.planes)

    def copy(self) -> "Cells":
        duplicate = Cells(self.width, self.height)
        duplicate.paste(0, 0, self)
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
        self.grid.write(column, row, glyphs, foreground, background, attributes)
        return column + len(glyphs)

    def paste(self, column: int, row: int, other: "Cells") -> None:
        """Copy another grid in with its top left corner here, clipped to this one."""
        self.grid.paste(column, row, other.grid)

    def line(self, row: int, start: int = 0, end: int | None = None) -> str:
        glyphs = self.grid.glyph[row * self.width : (row + 1) * self.width]
        return "".join(map(text_of_glyph, glyphs[start:end]))

    def text(self) -> str:
        return "\n".join(self.line(row) for row in range(self.height))

    def _array(self, plane: vec[i32]) -> Ints:
        return np.frombuffer(memoryview(plane), np.int32).reshape(self.height, self.width)


@lru_cache(maxsize=1024)
def glyphs_of(text: str) -> vec[i32]:
    """One glyph for each cell that Rich gives the text. Control characters get none.

    Terminals disagree on the width of joined emoji and of emoji variants, so those are cut
    down to their first character, which every terminal keeps within the cells set aside.
    """
    if text.isascii() and text.isprintable():
        return vec[i32](list(text.encode()))
    glyphs = []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            glyphs.append(_glyph_of(text[start], text[start + 1 : end]))
        if width == 2:
            glyphs.append(WIDE_TAIL if split_graphemes(text[start])[1] == 2 else SPACE)
    return vec[i32](glyphs)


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


def _shortened(glyphs: vec[i32], limit: int) -> vec[i32]:
    if limit <= 0:
        return glyphs[:0]
    kept = glyphs[:limit]
    if kept[-1] == WIDE_TAIL:
        kept[-2] = SPACE
    kept[-1] = ord("…")
    return kept
