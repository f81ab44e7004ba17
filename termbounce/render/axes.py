"""Axes: numbers along the bottom and the left, and a dot where their lines meet."""

import numpy as np

from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Label
from termbounce.render.palette import Palette
from termbounce.render.units import multiples, round_step, unit_for
from termbounce.render.viewport import Viewport
from termbounce.text import significant

LEAST_SPACING = 6  # columns between lines, or more if their numbers need it
DIGITS = 12  # enough at the deepest zoom, and few enough to hide rounding


def draw_grid(dots: Dots, view: Viewport, palette: Palette) -> None:
    xs, ys = _lines(view)
    dots.points(view.to_dots(np.add.outer(xs, np.multiply(ys, 1j))), palette.edge, Layer.PAPER)


def axis_labels(view: Viewport, palette: Palette) -> list[Label]:
    """Just outside the world where the canvas has room, and otherwise along the canvas's edge."""
    xs, ys = _lines(view)
    left, floor = view.to_cell(complex(-view.dot_size.real, -view.dot_size.imag) / 2)
    bottom = floor + 1 if 0 < floor + 1 < view.rows else view.rows - 1
    labels, free_from = [], 0
    for x, text in zip(xs, _numbers(xs, view), strict=True):
        column = view.to_cell(complex(x))[0] - (len(text.split()[0]) - 1) // 2
        if free_from <= (column := min(max(column, 0), view.columns - len(text))):
            labels.append(Label(column, bottom, (text,), palette.muted, 0))
            free_from = column + len(text) + 1
    ys = [y for y in ys if view.to_cell(y * 1j)[1] != bottom]
    for y, text in zip(ys, _numbers(ys, view), strict=True):
        column = max(left - len(text), 0) if left < view.columns else 0
        labels.append(Label(column, view.to_cell(y * 1j)[1], (text,), palette.muted, 0))
    return labels


def _lines(view: Viewport) -> tuple[list[float], list[float]]:
    """The round x and y that are in sight. The whole world has none outside itself."""
    low, high = view.visible
    if view.zoom == 1 and view.centre is None:
        low, high = 0j, view.world_size
    step = round_step(max(LEAST_SPACING * view.cell_size.real, 2 * view.cell_size.imag))
    longest = max(map(len, _numbers(multiples(step, low.real, high.real), view)), default=0)
    step = round_step(max(step, longest * view.cell_size.real))
    return multiples(step, low.real, high.real), multiples(step, low.imag, high.imag)


def _numbers(values: list[float], view: Viewport) -> list[str]:
    """The last has the unit, which is one for both axes and for any zoom."""
    name, size = unit_for(max(view.world_size.real, view.world_size.imag), "m")
    return [significant(each / size, DIGITS) + f" {name}" * (each == values[-1]) for each in values]
