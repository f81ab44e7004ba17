"""Boxes, bars and other convex shapes."""

import math
from collections.abc import Iterable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

from termbounce.render.loops.raster import FAR, ONE_DOT_RADIUS, Raster, within

INSET: Final = 0.3  # dots left dark inside each side, so that shapes that touch can be told apart
THINNEST_FILLED: Final = 2.0  # dots; filling would leave gaps in a thinner shape


def polygons(
    raster: Raster, corners: Iterable[float], counts: Iterable[i64], radii: Iterable[float],
    colors: Iterable[i32], pitch: i64,
) -> None:  # fmt: skip
    """Each takes the next `count` corners, or is a bar with two and the next radii to round it.

    Pairs are x, then y. The shapes are filled on a grid `pitch` times coarser than the dots.
    """
    at, sizes = vec[float](corners), vec[i64](counts)
    rounding, inks = vec[float](radii), vec[i32](colors)
    first: i64 = 0
    for n in range(len(sizes)):
        own = at[first : first + 2 * sizes[n]]
        first += len(own)
        if sizes[n] == 2:
            _bar(raster, own, rounding[2 * n], rounding[2 * n + 1], inks[n], pitch)
        else:
            _polygon(raster, own, inks[n], pitch)


def _bar(raster: Raster, ends: vec[float], rx: float, ry: float, ink: i32, pitch: i64) -> None:
    x0, y0, x1, y1 = ends[0], ends[1], ends[2], ends[3]
    raster.line(x0, y0, x1, y1, ink, 0)
    if rx < ONE_DOT_RADIUS * float(pitch):
        return
    across, down = (x1 - x0) / rx, (y1 - y0) / ry
    if (length := math.sqrt(across * across + down * down)) > 0:
        dx, dy = -rx * down / length, ry * across / length
        sides = [x0 + dx, y0 + dy, x1 + dx, y1 + dy, x1 - dx, y1 - dy, x0 - dx, y0 - dy]
        _fill(raster, vec[float](sides), 0.0, ink, pitch)
    raster.disc(x0, y0, rx, ry, ink, pitch, 0.0)
    raster.disc(x1, y1, rx, ry, ink, pitch, 0.0)


def _polygon(raster: Raster, at: vec[float], ink: i32, pitch: i64) -> None:
    """One that is too thin to fill is drawn as the line between its ends."""
    longest, start = 0.0, 0
    for n in range(0, len(at), 2):
        dx, dy = _side(at, n)
        if (length := math.sqrt(dx * dx + dy * dy)) > longest:
            longest, start = length, n
    x, y = at[start], at[start + 1]
    dx, dy = _side(at, start)
    depth = 0.0  # from the longest side, to its left or right
    for n in range(0, len(at), 2):
        aside = ((at[n + 1] - y) * dx - (at[n] - x) * dy) / longest if longest > 0 else 0.0
        depth = aside if abs(aside) > abs(depth) else depth
    if abs(depth) >= THINNEST_FILLED * float(pitch):
        _fill(raster, at, INSET, ink, pitch)
        return
    if longest > 0:
        x, y = x - dy / longest * depth / 2, y + dx / longest * depth / 2
    trim = min(0.5 / longest, 0.5) if longest > 0 else 0.0
    raster.line(x + trim * dx, y + trim * dy, x + dx - trim * dx, y + dy - trim * dy, ink, 0)


def _fill(raster: Raster, at: vec[float], inset: float, ink: i32, pitch: i64) -> None:
    """Row by row, the dots whose centres lie inside every side."""
    top, bottom, area, size = FAR, -FAR, 0.0, float(pitch)
    for n in range(0, len(at), 2):
        dx, dy = _side(at, n)
        top, bottom = min(top, at[n + 1]), max(bottom, at[n + 1])
        area += (at[n] - at[0]) * dy - (at[n + 1] - at[1]) * dx
    turn = 1.0 if area > 0 else -1.0
    width, height = raster.width // pitch, raster.height // pitch
    for row in range(within(top / size, 0, height), within(bottom / size + 1, 0, height)):
        y, left, right = (float(row) + 0.5) * size, -FAR, FAR
        for n in range(0, len(at), 2):
            dx, dy = _side(at, n)
            room = turn * dx * (y - at[n + 1]) - inset * math.sqrt(dx * dx + dy * dy)
            if turn * dy > 0:
                right = min(right, at[n] + room / (turn * dy))
            elif turn * dy < 0:
                left = max(left, at[n] + room / (turn * dy))
            elif room < 0:
                right = -FAR
        for column in range(
            within(left / size + 0.5, 0, width), within(right / size + 0.5, 0, width)
        ):
            raster.plot(column * pitch, row * pitch, ink)


def _side(at: vec[float], n: i64) -> tuple[float, float]:
    following = (n + 2) % len(at)
    return at[following] - at[n], at[following + 1] - at[n + 1]
