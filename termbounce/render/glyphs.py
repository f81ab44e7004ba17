"""The character that stands for each of the 256 patterns of a cell's 2 x 4 dots.

A pattern has bit `2 * row + column` set for each lit dot.
"""

from functools import cache

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32

from termbounce.render.loops import raster
from termbounce.render.loops.grid import SPACE

GLYPH_SETS = ("braille", "blocks", "ascii")
DOTS_ACROSS, DOTS_DOWN = raster.DOTS_ACROSS, raster.DOTS_DOWN

BRAILLE_BLANK = 0x2800
BRAILLE_BITS = (0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80)  # Unicode's, in our dots' order

# The shapes that an ASCII character can stand for, as rows of dots. The first wins a tie.
ASCII_SHAPES = (
    ("#", "## ## ## ##"),
    ("-", ".. ## .. .."),
    ("-", ".. .. ## .."),
    ("_", ".. .. .. ##"),
    ("~", "## .. .. .."),
    ("|", "#. #. #. #."),
    ("|", ".# .# .# .#"),
    ("/", ".# .# #. #."),
    ("\\", "#. #. .# .#"),
    ("o", ".. .. ## ##"),
    ("o", ".. ## ## .."),
    ('"', "## ## .. .."),
    ("#", ".. ## ## ##"),
    ("#", "## ## ## .."),
    ("'", "#. .. .. .."),
    ("'", ".# .. .. .."),
    ("'", "#. #. .. .."),
    ("'", ".# .# .. .."),
    ("-", ".. #. .# .."),
    ("-", ".. .# #. .."),
    (".", ".. .. #. .."),
    (".", ".. .. .# .."),
    (".", ".. .. .. #."),
    (".", ".. .. .. .#"),
    (".", ".. #. .. .."),
    (".", ".. .# .. .."),
)


@cache
def glyph_table(glyph_set: str) -> vec[i32]:
    """Code points indexed by pattern. Only the empty pattern is a space."""
    is_lit = (np.arange(256)[:, None] >> np.arange(8)) & 1  # [pattern, dot]
    if glyph_set == "braille":
        table = BRAILLE_BLANK + is_lit @ BRAILLE_BITS
    elif glyph_set == "blocks":
        # Half blocks only: the fonts that lack braille lack the quadrants too.
        halves = is_lit[:, :4].any(axis=1) + 2 * is_lit[:, 4:].any(axis=1)
        table = np.array([ord(block) for block in " ▀▄█"])[halves]
    else:
        shapes = [[dot == "#" for dot in rows.replace(" ", "")] for _, rows in ASCII_SHAPES]
        nearest = (is_lit[:, None] != np.array(shapes)).sum(axis=2).argmin(axis=1)
        table = np.array([ord(character) for character, _ in ASCII_SHAPES])[nearest]
    table[0] = SPACE
    return vec[i32](table.tolist())
