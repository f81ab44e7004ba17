"""Many shapes of one kind at once."""

import math
from collections.abc import Iterable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from termbounce.render.loops.raster import Raster

MAX_OVERDRAW: Final = 8  # canvases' worth of dots; past it, mostly hidden discs are left out
ALWAYS_AFFORDABLE: Final = 250_000  # dots
BUCKET_SPAN: Final = 1 << 20  # more than the buckets across any canvas


@final
class Shapes:
    """Each has two pairs and an ink: a line's ends, or a centre and radii. Pairs are x, then y."""

    def __init__(
        self, first: Iterable[float], second: Iterable[float], inks: Iterable[i32]
    ) -> None:
        self.first = vec[float](first)
        self.second = vec[float](second)
        self.inks = vec[i32](inks)


def points(raster: Raster, shapes: Shapes) -> None:
    at, inks = shapes.first, shapes.inks
    for n in range(len(inks)):
        raster.point(at[2 * n], at[2 * n + 1], inks[n])


def lines(raster: Raster, shapes: Shapes, dash: i64) -> None:
    start, end, inks = shapes.first, shapes.second, shapes.inks
    for n in range(len(inks)):
        raster.line(start[2 * n], start[2 * n + 1], end[2 * n], end[2 * n + 1], inks[n], dash)


def rings(raster: Raster, shapes: Shapes, dash: i64) -> None:
    at, radii, inks = shapes.first, shapes.second, shapes.inks
    is_shown = unhidden(raster, at, radii)
    for n in range(len(inks)):
        if is_shown[n]:
            raster.ring(at[2 * n], at[2 * n + 1], radii[2 * n], radii[2 * n + 1], inks[n], dash)


def unhidden(raster: Raster, at: vec[float], radii: vec[float]) -> vec[bool]:
    """The discs worth drawing: those on the canvas.

    In a crowd, of those of about one size within half a radius of each other, only the last.
    """
    count = len(at) // 2
    is_shown = vec[bool]([False] * count)
    width, height, area = float(raster.width), float(raster.height), 0.0
    for n in range(count):
        rx, ry = radii[2 * n], radii[2 * n + 1]
        if abs(2 * at[2 * n] - width) < width + 2 * rx + 2 and (
            abs(2 * at[2 * n + 1] - height) < height + 2 * ry + 2
        ):
            is_shown[n] = True
            area += min(2 * rx + 1, width) * min(2 * ry + 1, height)
    if area > max(MAX_OVERDRAW * width * height, ALWAYS_AFFORDABLE):
        taken: set[int] = set()
        for n in range(count - 1, -1, -1):
            if is_shown[n] and radii[2 * n] > 2:
                size: i64 = int(2 * math.log(radii[2 * n]) / math.log(2) + 0.5)
                pitch = math.pow(2, float(size) / 2 - 1)
                column: i64 = math.floor(at[2 * n] / pitch)
                row: i64 = math.floor(at[2 * n + 1] / pitch)
                bucket: int = (size * BUCKET_SPAN + row) * BUCKET_SPAN + column
                is_shown[n] = bucket not in taken
                taken.add(bucket)
    return is_shown
