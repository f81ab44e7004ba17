"""Screens as a looping GIF, drawn like those of `screen_svg`."""

import io
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont
from pyte.screens import Char

from docs.screen_svg import BASELINE, CELL_HEIGHT, CELL_WIDTH, DOT_DIAMETER, DOT_PITCH, FONT_SIZE
from termbounce.render.glyphs import BRAILLE_BITS, BRAILLE_BLANK

FINE = 4  # a cell is drawn this many times too large, and shrunk to smooth its edges
TICK = 10  # ms: the unit of a GIF's delays


class Frame(NamedTuple):
    rows: list[list[Char]]
    seconds: float  # on show


def gif_of(frames: Sequence[Frame]) -> bytes:
    """For screens of one size, drawn in true colours, with no wide characters."""
    cells = sorted({cell for frame in frames for row in frame.rows for cell in row})
    # One palette for all frames, so that nothing flickers and only what moves is stored.
    sheet = Image.fromarray(np.vstack(list(map(_tile, cells))))
    sheet = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    tiles = dict(zip(cells, np.vsplit(np.asarray(sheet), len(cells)), strict=True))
    images = []
    for frame in frames:
        images.append(Image.fromarray(np.block([[tiles[c] for c in row] for row in frame.rows])))
        images[-1].putpalette(sheet.getpalette())
    ends = np.round(np.cumsum([frame.seconds for frame in frames]) * 1000 / TICK) * TICK
    delays, file = np.diff(ends, prepend=0).tolist(), io.BytesIO()
    images[0].save(file, "gif", save_all=True, append_images=images[1:], duration=delays, loop=0)
    return file.getvalue()


def _tile(cell: Char) -> Image.Image:
    ink, paper = f"#{cell.fg}", f"#{cell.bg}"
    if cell.reverse:
        ink, paper = paper, ink
    tile = Image.new("RGB", (FINE * CELL_WIDTH, FINE * CELL_HEIGHT), paper)
    draw = ImageDraw.Draw(tile)
    if 0 <= (bits := ord(cell.data) - BRAILLE_BLANK) < 256:
        for row, column in np.argwhere((bits & np.array(BRAILLE_BITS)).reshape(4, 2)):
            centre = FINE * DOT_PITCH * (np.array([column, row]) + 0.5)
            draw.circle(centre.tolist(), FINE * DOT_PITCH * DOT_DIAMETER / 2, ink)
    elif cell.data != " ":
        draw.text((0, FINE * BASELINE), cell.data, ink, _font(cell.bold), anchor="ls")
    return tile.reduce(FINE)


@cache
def _font(is_bold: bool) -> ImageFont.FreeTypeFont:
    """One that comes with Matplotlib."""
    wanted = FontProperties("DejaVu Sans Mono", weight="bold" if is_bold else "normal")
    return ImageFont.truetype(findfont(wanted), FINE * FONT_SIZE)
