"""Balls, shaped to look as round as each glyph set allows."""

import math
from collections.abc import Iterable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i32

from termbounce.render.loops.batches import Shapes, unhidden
from termbounce.render.loops.raster import DARK, DOTS_ACROSS, DOTS_DOWN, Raster, snapped

PLAIN: Final = 0  # a disc with no mark of its spin
DISC: Final = 1
HOOP: Final = 2
RIM: Final = 3  # a hoop with no mark of its spin

HALF_BLOCK: Final = 2  # dots each way; any one of them lights it
MAX_LETTER_RADIUS: Final = 2.25  # dots; in ASCII a smaller ball is clearest as one letter o
MIN_MARKED_RADIUS: Final = 2.75  # dots; a hole in a smaller ball spoils its outline
MIN_SPOKED_RADIUS: Final = 4.25  # dots; a smaller ball has room for a single dot only
SPOKE_START: Final = 0.2  # of the radius
SPOKE_END: Final = 0.72
HOOP_RIM: Final = 0.2  # of the radius


def balls(
    raster: Raster, shapes: Shapes, turns: Iterable[float], kinds: Iterable[i32], glyphs: str
) -> None:
    at, radii, inks = shapes.first, shapes.second, shapes.inks
    angles, forms = vec[float](turns), vec[i32](kinds)
    is_braille, is_ascii = glyphs == "braille", glyphs == "ascii"
    pitch = HALF_BLOCK if glyphs == "blocks" else 1
    is_shown = unhidden(raster, at, radii)
    for n in range(len(inks)):
        if not is_shown[n]:
            continue
        x, y, rx, ry = at[2 * n], at[2 * n + 1], radii[2 * n], radii[2 * n + 1]
        form, ink = forms[n], inks[n]
        if is_ascii and rx < MAX_LETTER_RADIUS:
            raster.disc(_mid_cell(x, DOTS_ACROSS), _mid_cell(y, DOTS_DOWN), 1.0, 1.0, ink, 1, 0.0)
        elif form in (HOOP, RIM):
            raster.disc(x, y, rx, ry, ink, pitch, HOOP_RIM * rx)
            if is_braille and form == HOOP and min(rx, ry) >= MIN_SPOKED_RADIUS:
                _spoke(raster, x, y, rx, ry, angles[n], ink)
        else:
            raster.disc(x, y, rx, ry, ink, pitch, 0.0)
            if is_braille and form == DISC and min(rx, ry) >= MIN_MARKED_RADIUS:
                _spoke(raster, x, y, rx, ry, angles[n], DARK)


def _mid_cell(along: float, dots: float) -> float:
    return (float(math.floor(along / dots)) + 0.5) * dots


def _spoke(
    raster: Raster, x: float, y: float, rx: float, ry: float, angle: float, ink: i32
) -> None:
    start, end = SPOKE_START, SPOKE_END
    if min(rx, ry) < MIN_SPOKED_RADIUS:
        start = end = (start + end) / 2
    x, rx = snapped(x, rx)
    y, ry = snapped(y, ry)
    dx, dy = rx * math.cos(angle), -ry * math.sin(angle)
    raster.line(x + start * dx, y + start * dy, x + end * dx, y + end * dy, ink, 0)
