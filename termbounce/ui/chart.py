"""Line charts and histograms with labelled axes, drawn in dots."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from termbounce.physics.arrays import Floats
from termbounce.render.cells import BOLD, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.glyphs import DOTS_ACROSS, DOTS_DOWN
from termbounce.render.palette import Palette
from termbounce.text import significant
from termbounce.ui.axis import Axis

TIME_UNIT = "s"
TIME_DIGITS = 7  # enough to tell the seconds apart for months
SMALLEST_CHART = (14, 3)  # columns and rows; less than this shows only the title
ROWS_PER_TICK = 3
COLUMNS_PER_TICK = 6
SHORTEST_FOR_LABEL_ROW = 9  # rows; in fewer, the x labels stand on the axis itself
DOTS_PER_BAR = 4  # across, with the gap
BLOB = 1.5 + 1.5j  # its radii, in dots
FEWEST_INTERVALS = 4  # on an axis; with fewer, rounding its ends wastes too much of it


class Line(NamedTuple):
    name: str
    short_name: str
    color: int
    values: Floats  # NaN leaves a gap


class Model(NamedTuple):
    """What theory expects of a histogram."""

    name: str
    short_name: str
    color: int
    density: Callable[[Floats], Floats]  # the count for each unit along the axis


class Chart:
    """One chart, drawn into `cells` by calling `lines`, `orbit` or `histogram` once."""

    def __init__(self, width: int, height: int, palette: Palette, glyphs: str) -> None:
        self.cells = Cells(width, height)
        self._palette = palette
        self._glyphs = glyphs
        self._is_too_small = width < SMALLEST_CHART[0] or height < SMALLEST_CHART[1]
        self._has_label_row = height >= SHORTEST_FOR_LABEL_ROW
        self._rows = height - 2 - self._has_label_row  # between the title and the x axis

    def lines(self, title: str, unit: str, time: Floats, span: Axis, lines: Sequence[Line]) -> None:
        self._write_title(title, unit, lines)
        if not self._is_too_small:
            self._draw_lines(np.where(time >= span.low, time, np.nan), span, TIME_UNIT, lines)

    def orbit(self, title: str, units: tuple[str, str], x: Floats, line: Line) -> None:
        """One quantity against another, with a blob where it ends."""
        self._write_title(title, units[1], [line])
        if not self._is_too_small:
            x_axis = Axis.around(x, FEWEST_INTERVALS, with_zero=False)
            self._draw_lines(x, x_axis, units[0], [line], marks_end=True)

    def histogram(
        self, title: str, unit: str, values: Floats, color: int, model: Model | None = None
    ) -> None:
        self._write_title(title, "balls", [model] if model else [])
        if self._is_too_small:
            return
        x_axis = Axis.around(values, FEWEST_INTERVALS)
        # The y labels' width depends on the counts, so leave room for the largest possible.
        left = min(len(significant(2 * len(values))) + 1, self.cells.width // 2)
        dots = self._plot_area(left, unit)
        bars = max(dots.width // DOTS_PER_BAR, 1)
        counts = np.histogram(np.minimum(values, x_axis.high), bars, x_axis)[0].astype(float)
        x = np.arange(dots.width)
        expected = np.empty(0)
        if model:
            expected = model.density((x + 0.5) / dots.width * x_axis.high) * x_axis.high / bars
            expected = np.minimum(expected, len(values))  # a peak that is narrower than a bar
        tops = np.append(counts, expected)
        y_axis = Axis.around(tops, min(self._y_intervals, max(int(tops.max()), 1)))
        self._write_y_axis(y_axis, left, is_whole=True)
        bar = x * bars // dots.width
        heights = np.ceil(y_axis.share(counts[bar]) * dots.height)
        is_inked = (heights > 0) & (bar == (x + 1) * bars // dots.width)
        feet = (x + 0.5 + 1j * (dots.height - 0.5))[is_inked]
        dots.lines(feet, feet - 1j * (heights[is_inked] - 1), color, Layer.MARK)
        if model:
            dots.polyline(x + 0.5 + 1j * _down(dots, y_axis, expected), model.color)
        self._finish(dots, left, x_axis, unit)

    def _draw_lines(
        self, x: Floats, x_axis: Axis, x_unit: str, lines: Sequence[Line], marks_end: bool = False
    ) -> None:
        y_axis = Axis.around(np.concatenate([line.values for line in lines]), self._y_intervals)
        left = self._write_y_axis(y_axis)
        dots = self._plot_area(left, x_unit)
        across = x_axis.share(x) * (dots.width - 1) + 0.5
        for line in lines:
            layer = Layer.BALL if line is lines[0] else Layer.MARK  # the first keeps its colour
            points = across + 1j * _down(dots, y_axis, line.values)
            is_drawn = np.isfinite(points)
            is_joined = is_drawn[:-1] & is_drawn[1:]
            dots.points(points[is_drawn], line.color, layer)
            dots.lines(points[:-1][is_joined], points[1:][is_joined], line.color, layer)
            if marks_end:
                dots.discs(points[is_drawn][-1:], BLOB, self._palette.accent, Layer.CURSOR)
        self._finish(dots, left, x_axis, x_unit)

    @property
    def _y_intervals(self) -> int:
        return max(self._rows // ROWS_PER_TICK, FEWEST_INTERVALS)

    def _plot_area(self, left: int, x_unit: str) -> Dots:
        """The unit stands to the right of the x axis, so that each number is under its tick."""
        return Dots(max(self.cells.width - left - len(x_unit) - 1, 1), self._rows)

    def _write_title(self, title: str, unit: str, lines: Sequence[Line | Model]) -> None:
        cells = self.cells
        column = cells.write(0, 0, title, attributes=BOLD)
        column = cells.write(column + 1, 0, unit, self._palette.muted)
        is_roomy = column + sum(cell_len(line.name) + 1 for line in lines) <= cells.width
        for line in lines:
            name = f" {line.name if is_roomy else line.short_name}"
            column = cells.write(column, 0, name, line.color, limit=max(cells.width - column, 0))

    def _write_y_axis(self, axis: Axis, left: int = 0, is_whole: bool = False) -> int:
        """Returns the first column to the right of the axis."""
        intervals = min(self._rows // 2, self._y_intervals + 1)
        ticks = axis.ticks(min(intervals, int(axis.high)) if is_whole else intervals)
        if not self._has_label_row or not np.allclose((ticks[0], ticks[-1]), axis, atol=0):
            ticks = [0.0, axis.low, axis.high]  # of two on one row, the later is shown
        last_dot = DOTS_DOWN * self._rows - 1
        rows = (int((1 - axis.share(tick)) * last_dot + 0.5) // DOTS_DOWN for tick in ticks)
        labels = dict(zip(rows, map(significant, ticks), strict=True))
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
            label = significant(tick, TIME_DIGITS)
            column = left + int(x_axis.share(tick) * (dots.width - 1) + 0.5) // DOTS_ACROSS
            start = min(max(column - len(label) // 2, left), left + plot.width - len(label))
            if start + len(label) <= right:
                cells.write(column, row, "┬", muted)
                cells.write(start, label_row, label, muted)
                right = start - 1


def _down(dots: Dots, axis: Axis, values: Floats) -> Floats:
    """How many dots below the top the values lie."""
    return (1 - axis.share(values)) * (dots.height - 1) + 0.5
