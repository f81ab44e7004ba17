"""Which dots a shape covers. Dot (x, y) is the square from x to x + 1 and y to y + 1.

Shapes come as arrays and are clipped to a canvas of the given width and height, so the cost
follows the dots covered and never how large or far away a shape is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Vectors

BATCH_DOTS = 250_000  # rasterised at once, which bounds the memory to some 20 MB
MAX_OVERDRAW = 8  # canvases' worth of dots; past it, discs that are mostly hidden are left out
CORNER_TRIM = 0.3  # dots^2; over the diameter, it rounds off the 3 x 3 disc and spares the rest
ONE_DOT_RADIUS = 0.75  # dots; a smaller disc rounds to a single dot
FAR = 1e9  # dots; anything farther is off every canvas, and the squares of this stay finite


class Covered(NamedTuple):
    """Dots, in the order of the shapes that cover them."""

    shape: Indices
    x: Indices
    y: Indices


def points(at: Vectors, width: int, height: int) -> Covered:
    x, y = at.real, at.imag
    shape = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    return Covered(shape, x[shape].astype(np.intp), y[shape].astype(np.intp))


def lines(start: Vectors, end: Vectors, width: int, height: int, dash: int) -> Iterator[Covered]:
    """Lines one dot thick, with one dot in each column (or row, if steep) that they cross."""
    shape, start, end = _clipped(start, end, width, height)
    is_steep = np.abs(end.imag - start.imag) > np.abs(end.real - start.real)
    # Swap the axes of the steep lines, so that every line runs along the real axis.
    start, end = (np.where(is_steep, 1j * point.conj(), point) for point in (start, end))
    run = end.real - start.real
    slope = (end.imag - start.imag) / np.where(run == 0, 1, run)
    low, high = np.minimum(start.real, end.real), np.maximum(start.real, end.real)
    first = np.floor(low).astype(np.intp)
    counts = np.floor(high).astype(np.intp) - first + 1
    for batch in _batches(counts):
        line, along = _ranges(first[batch], counts[batch])
        line += batch.start
        middle = np.clip(along + 0.5, low[line], high[line])
        across = start.imag[line] + (middle - start.real[line]) * slope[line]
        beside = np.floor(across).astype(np.intp)
        x = np.where(is_steep[line], beside, along)
        y = np.where(is_steep[line], along, beside)
        is_drawn = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        if dash:
            is_drawn &= along // dash % 2 == 0
        yield Covered(shape[line[is_drawn]], x[is_drawn], y[is_drawn])


def discs(centre: Vectors, radii: Vectors, width: int, height: int) -> Iterator[Covered]:
    """Filled ellipses, each at least one dot."""
    if len(centre) and max(radii.real.max(), radii.imag.max()) < ONE_DOT_RADIUS:
        yield points(centre, width, height)
        return
    reach_x, reach_y = radii.real + 1, radii.imag + 1
    shape = np.flatnonzero(
        (np.abs(centre.real - width / 2) < width / 2 + reach_x)
        & (np.abs(centre.imag - height / 2) < height / 2 + reach_y)
    )
    areas = np.minimum(2 * reach_x[shape], width) * np.minimum(2 * reach_y[shape], height)
    if areas.sum() > max(MAX_OVERDRAW * width * height, BATCH_DOTS):
        kept = _topmost(centre[shape], radii[shape])
        shape, areas = shape[kept], areas[kept]
    for batch in _batches(areas):
        drawn = shape[batch]
        disc, x, y = _filled(*snapped(centre[drawn], radii[drawn]), width, height)
        yield Covered(drawn[disc], x, y)


def snapped(centre: Vectors, radii: Vectors) -> tuple[Vectors, Vectors]:
    """Ellipses moved to span whole dots, so that they keep one symmetric shape as they move."""
    across, down = (np.maximum(np.rint(2 * half), 1) for half in (radii.real, radii.imag))
    x = np.floor(centre.real - across / 2 + 0.5) + across / 2
    y = np.floor(centre.imag - down / 2 + 0.5) + down / 2
    return x + 1j * y, (across + 1j * down) / 2


def _filled(centre: Vectors, radii: Vectors, width: int, height: int) -> Covered:
    top = np.clip(centre.imag - radii.imag, 0, height).astype(np.intp)
    bottom = np.clip(centre.imag + radii.imag, 0, height).astype(np.intp)
    disc, y = _ranges(top, bottom - top)
    trim = 1 - CORNER_TRIM / (2 * np.maximum(radii.real * radii.imag, 2))
    rise = (y + 0.5 - centre.imag[disc]) / (radii.imag * trim)[disc]
    half_chord = np.maximum((radii.real * trim)[disc] * np.sqrt(1 - np.minimum(rise**2, 1)), 0.5)
    left = np.clip(np.ceil(centre.real[disc] - half_chord - 0.5), 0, width).astype(np.intp)
    right = np.clip(np.floor(centre.real[disc] + half_chord + 0.5), 0, width).astype(np.intp)
    chord, x = _ranges(left, right - left)
    return Covered(disc[chord], x, y[chord])


def _topmost(centre: Vectors, radii: Vectors) -> Indices:
    """Of discs of about one size within half a radius of each other, the one drawn last."""
    size_class = np.rint(2 * np.log2(np.maximum(radii.real, 1)))
    pitch = np.maximum(2 ** (size_class / 2) / 2, 1)
    x, y = np.floor(centre.real / pitch), np.floor(centre.imag / pitch)
    x, y = x - x.min(), y - y.min()
    bucket = ((size_class * (y.max() + 1) + y) * (x.max() + 1) + x).astype(np.intp)
    _, from_the_end = np.unique(bucket[::-1], return_index=True)
    return np.sort(len(bucket) - 1 - from_the_end)


def _clipped(
    start: Vectors, end: Vectors, width: int, height: int
) -> tuple[Indices, Vectors, Vectors]:
    """The lines that touch the canvas, and their parts inside it (Liang and Barsky)."""
    shape = np.flatnonzero((np.abs(start) < FAR) & (np.abs(end) < FAR))
    start, travel = start[shape], end[shape] - start[shape]
    enter, leave = np.zeros(len(shape)), np.ones(len(shape))
    for origin, step, size in ((start.real, travel.real, width), (start.imag, travel.imag, height)):
        step = np.where(np.abs(step) < 1 / FAR, 1 / FAR, step)
        near, far = -origin / step, (size - origin) / step
        enter = np.maximum(enter, np.minimum(near, far))
        leave = np.minimum(leave, np.maximum(near, far))
    kept = enter <= leave
    return shape[kept], (start + enter * travel)[kept], (start + leave * travel)[kept]


def _ranges(first: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Many `range(first, first + count)` end to end, and which of them each number is from."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first + counts - np.cumsum(counts))[owner]


def _batches(costs: Indices | Floats) -> Iterator[slice]:
    """Consecutive slices that each cost about BATCH_DOTS."""
    spent = np.cumsum(costs)
    start = 0
    while start < len(costs):
        stop = max(int(np.searchsorted(spent, spent[start] + BATCH_DOTS)), start + 1)
        yield slice(start, stop)
        start = stop
