"""Line charts and histograms with labelled axes, drawn in dots."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from termbounce.render.cells import BOLD, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.palette import Palette
from termbounce.ui.numbers import significant

Floats = NDArray[np.float64]

TIME_UNIT = "s"
SMALLEST_CHART = (14, 3)  # columns and rows; less than this shows only the title
ROWS_PER_TICK = 3
COLUMNS_PER_TICK = 6
SHORTEST_FOR_LABEL_ROW = 9  # rows; in fewer, the x labels stand on the axis itself
DOTS_PER_BAR = 4  # across, with the gap
SMALLEST_SPAN = 1e-6  # of an axis, in its own unit: less than this is rounding noise


class Line(NamedTuple):
    name: str
    short_name: str
    color: int
    values: Floats  # NaN leaves a gap


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Floats, intervals: int) -> "Axis":
        """From one round number to another, taking in the values and zero."""
        low, high = np.nanmin(values, initial=0.0), np.nanmax(values, initial=0.0)
        if high - low < SMALLEST_SPAN:
            return cls(0.0, 1.0)
        step = round_step((high - low) / intervals)
        # Rounding first stops noise in the last digits from adding an interval.
        below, above = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return cls(below * step, above * step)

    def share(self, values: Floats | float) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        return (np.asarray(values, np.float64) - self.low) / (self.high - self.low)

    def ticks(self, intervals: int) -> list[float]:
        """Round numbers on the axis; its two ends if there is no room for more."""
        step = round_step((self.high - self.low) / max(intervals, 1))
        first, last = math.ceil(round(self.low / step, 6)), math.floor(round(self.high / step, 6))
        ticks = [index * step for index in range(first, last + 1)]
        return ticks if len(ticks) > 1 else [self.low, self.high]


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20, ... (or their tenths) that is at least this large."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * digit for digit in (1, 2, 5, 10) if decade * digit >= least * (1 - 1e-9))


class Chart:
    """One chart, drawn into `cells` by calling either `lines` or `histogram` once."""

    def __init__(self, width: int, height: int, palette: Palette, glyphs: str) -> None:
        self.cells = Cells(width, height)
        self._palette = palette
        self._glyphs = glyphs
        self._is_too_small = width < SMALLEST_CHART[0] or height < SMALLEST_CHART[1]
        self._has_label_row = height >= SHORTEST_FOR_LABEL_ROW
        self._rows = height - 2 - self._has_label_row  # between the title and the x axis

    def lines(self, title: str, unit: str, time: Floats, span: Axis, lines: Sequence[Line]) -> None:
        self._write_title(title, unit, lines)
        if self._is_too_small:
            return
        values = np.concatenate([line.values for line in lines])
        y_axis = Axis.around(values, self._y_intervals)
        left = self._write_y_axis(y_axis)
        dots = self._plot_area(left, TIME_UNIT)
        x = span.share(time) * (dots.width - 1) + 0.5
        for line in lines:
            layer = Layer.BALL if line is lines[0] else Layer.MARK  # the first keeps its colour
            points = x + 1j * ((1 - y_axis.share(line.values)) * (dots.height - 1) + 0.5)
            is_drawn = np.isfinite(points) & (time >= span.low)
            is_joined = is_drawn[:-1] & is_drawn[1:]
            dots.points(points[is_drawn], line.color, layer)
            dots.lines(points[:-1][is_joined], points[1:][is_joined], line.color, layer)
        self._finish(dots, left, span, TIME_UNIT)

    def histogram(self, title: str, unit: str, values: Floats, color: int) -> None:
        self._write_title(title, "balls", ())
        if self._is_too_small:
            return
        x_axis = Axis.around(values, 4)
        # The y labels' width depends on the counts, so leave room for the largest possible.
        left = min(len(significant(2 * len(values))) + 1, self.cells.width // 2)
        dots = self._plot_area(left, unit)
        bars = max(dots.width // DOTS_PER_BAR, 1)
        counts = np.histogram(np.minimum(values, x_axis.high), bars, x_axis)[0].astype(float)
        y_axis = Axis.around(counts, min(self._y_intervals, max(int(counts.max()), 1)))
        self._write_y_axis(y_axis, left, most_intervals=int(y_axis.high))
        x = np.arange(dots.width)
        bar = x * bars // dots.width
        heights = np.ceil(y_axis.share(counts[bar]) * dots.height)
        is_inked = (heights > 0) & (bar == (x + 1) * bars // dots.width)
        feet = (x + 0.5 + 1j * (dots.height - 0.5))[is_inked]
        dots.lines(feet, feet - 1j * (heights[is_inked] - 1), color)
        self._finish(dots, left, x_axis, unit)

    @property
    def _y_intervals(self) -> int:
        return max(self._rows // ROWS_PER_TICK, 4)

    def _plot_area(self, left: int, x_unit: str) -> Dots:
        """The unit stands to the right of the x axis, so that each number is under its tick."""
        return Dots(max(self.cells.width - left - len(x_unit) - 1, 1), self._rows)

    def _write_title(self, title: str, unit: str, lines: Sequence[Line]) -> None:
        cells = self.cells
        column = cells.write(0, 0, title, attributes=BOLD)
        column = cells.write(column + 1, 0, unit, self._palette.muted)
        is_roomy = column + sum(cell_len(line.name) + 1 for line in lines) <= cells.width
        for line in lines:
            name = f" {line.name if is_roomy else line.short_name}"
            column = cells.write(column, 0, name, line.color, limit=max(cells.width - column, 0))

    def _write_y_axis(self, axis: Axis, left: int = 0, most_intervals: int = 100) -> int:
        """Returns the first column to the right of the axis."""
        ticks = [0.0, axis.low, axis.high]  # of two on one row, the later is shown
        if self._has_label_row:
            ticks[:0] = axis.ticks(min(self._rows // 2, self._y_intervals + 1, most_intervals))
        last_dot = 4 * self._rows - 1
        labels = {
            int((1 - axis.share(tick)) * last_dot + 0.5) // 4: significant(tick) for tick in ticks
        }
        left = left or min(max(map(len, labels.values())) + 1, self.cells.width - 1)
        for row in range(self._rows):
            text = f"{labels[row]}┤" if row in labels else "│"
            self.cells.write(0, row + 1, text.rjust(left), self._palette.muted)
        return left

    def _finish(self, dots: Dots, left: int, x_axis: Axis, unit: str) -> None:
        """Put the dots in place, and the x axis under them."""
        cells, muted, row = self.cells, self._palette.muted, self._rows + 1
        plot = dots.to_cells(self._glyphs)
        cells.paste(left, 1, plot)
        right, label_row = left + plot.width, row + self._has_label_row
        cells.write(left - 1, row, "└" + "─" * plot.width, muted)
        cells.write(right + 1, label_row, unit, muted)
        for tick in reversed(x_axis.ticks(plot.width // COLUMNS_PER_TICK)):
            label = significant(tick, 7)
            column = left + int(x_axis.share(tick) * (dots.width - 1) + 0.5) // 2
            start = min(max(column - len(label) // 2, left), left + plot.width - len(label))
            if start + len(label) <= right:
                cells.write(column, row, "┬", muted)
                cells.write(start, label_row, label, muted)
                right = start - 1
