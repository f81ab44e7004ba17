"""Figures made of a few lines: arrowheads, springs and slack strings. All lengths are in dots."""

import math
from typing import Final

from mypy_extensions import i32, i64

from termbounce.render.loops.batches import Shapes
from termbounce.render.loops.raster import Raster

BARB_COS: Final = 0.79  # a barb lies 38 degrees off the shaft
BARB_SIN: Final = 0.62

SPRING_LEAD: Final = 0.15  # of its length is straight, at each end
COIL_PITCH: Final = 5.0  # at rest, until there are as many as MAX_COILS
MAX_COILS: Final = 12
COIL_WIDTH: Final = 0.06  # of the rest length, to each side
MIN_COIL_WIDTH: Final = 2.0
SHORTEST_COILED: Final = 6.0  # the zigzag of a shorter spring would be a blot

SAG_PIECES: Final = 24
SAG_HALVINGS: Final = 12


def arrowheads(raster: Raster, shapes: Shapes, barb: float) -> None:
    tails, tips, inks = shapes.first, shapes.second, shapes.inks
    for n in range(len(inks)):
        x, y, ink = tips[2 * n], tips[2 * n + 1], inks[n]
        dx, dy = tails[2 * n] - x, tails[2 * n + 1] - y
        if (length := _length(dx, dy)) > 0:
            share = min(barb / length, 0.5)
            for sin in (BARB_SIN, -BARB_SIN):
                across, down = dx * BARB_COS - dy * sin, dy * BARB_COS + dx * sin
                raster.line(x + share * across, y + share * down, x, y, ink, 0)


def spring(
    raster: Raster, x0: float, y0: float, x1: float, y1: float, rest_length: float, ink: i32
) -> None:
    """A zigzag with a fixed number of coils, which part and close up as it stretches."""
    dx, dy = x1 - x0, y1 - y0
    length = _length(dx, dy)
    x, y = x0, y0
    if length > 0 and max(length, rest_length) >= SHORTEST_COILED:
        coiled = 1 - 2 * SPRING_LEAD
        coils: i64 = int(min(max(rest_length * coiled / COIL_PITCH, 2.0), MAX_COILS))
        width = max(COIL_WIDTH * rest_length, min(MIN_COIL_WIDTH, length / 8)) / length
        for corner in range(2 * coils + 2):
            along = SPRING_LEAD + coiled * min(max((float(corner) - 0.5) / float(2 * coils), 0), 1)
            side = 0.0 if corner in (0, 2 * coils + 1) else width if corner % 2 else -width
            next_x, next_y = x0 + along * dx - side * dy, y0 + along * dy + side * dx
            raster.line(x, y, next_x, next_y, ink, 0)
            x, y = next_x, next_y
    raster.line(x, y, x1, y1, ink, 0)


def slack_string(
    raster: Raster, x0: float, y0: float, x1: float, y1: float, length: float,
    down_x: float, down_y: float, ink: i32,
) -> None:  # fmt: skip
    """A parabola of this length. `down` is a unit vector, or zero where there is no gravity."""
    dx, dy = x1 - x0, y1 - y0
    chord = _length(dx, dy)
    # It bulges to the side as well as down, or an upright string would show no slack.
    side_x, side_y = (-dy / chord, dx / chord) if chord > 0 else (1.0, 0.0)
    sign = -1.0 if side_x * down_x + side_y * down_y < 0 else 1.0
    bulge_x, bulge_y = down_x + sign * side_x, down_y + sign * side_y
    low, high = 0.0, length
    for _ in range(SAG_HALVINGS):
        sag = (low + high) / 2
        if _parabola_length(dx, dy, sag * bulge_x, sag * bulge_y) > length:
            high = sag
        else:
            low = sag
    x, y = x0, y0
    for piece in range(SAG_PIECES):
        step_x, step_y = _piece(dx, dy, low * bulge_x, low * bulge_y, piece)
        raster.line(x, y, x + step_x, y + step_y, ink, 0)
        x, y = x + step_x, y + step_y


def _parabola_length(dx: float, dy: float, sag_x: float, sag_y: float) -> float:
    total = 0.0
    for piece in range(SAG_PIECES):
        step_x, step_y = _piece(dx, dy, sag_x, sag_y, piece)
        total += _length(step_x, step_y)
    return total


def _piece(dx: float, dy: float, sag_x: float, sag_y: float, piece: i64) -> tuple[float, float]:
    """One step along the curve `t d + 4 t (1 - t) sag`, as t goes from 0 to 1."""
    rate = 4 - 8 * (float(piece) + 0.5) / SAG_PIECES
    return (dx + rate * sag_x) / SAG_PIECES, (dy + rate * sag_y) / SAG_PIECES


def _length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)
