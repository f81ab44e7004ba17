"""Line charts and histograms with labelled axes, drawn in dots."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from termbounce.physics.arrays import Floats
from termbounce.render.cells import BOLD, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.glyphs import DOTS_ACROSS, DOTS_DOWN
from termbounce.render.palette import Palette, blend
from termbounce.render.units import NOISE, multiples, round_step, unit_for
from termbounce.text import significant

DIGITS = 8  # of a label: enough for the least range that is not flat
FLAT = 1e-5  # of their size; values that differ by less are plotted as a constant
FAR_FROM_ZERO = 1  # in their own range; an axis leaves out zero for values that are further off
LEAST_GAIN = 4  # in magnification, for which lines are measured from a datum
FADE = 0.55  # of the way to the background, for the lines of a former run
SMALLEST_CHART = (14, 3)  # columns and rows; less than this shows only the title
ROWS_PER_TICK = 3
COLUMNS_PER_TICK = 6
SHORTEST_FOR_LABEL_ROW = 9  # rows; in fewer, the x labels stand on the axis itself
DOTS_PER_BAR = 4  # across, with the gap
BLOB = 1.5 + 1.5j  # its radii, in dots
FEWEST_INTERVALS = 4  # on an axis; with fewer, rounding its ends wastes too much of it


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Floats, intervals: int) -> "Axis":
        """From one round number to another, taking in the values, and zero if it is near."""
        low, high = _extent(values)
        if _is_flat(low, high) or min(abs(low), abs(high)) <= FAR_FROM_ZERO * (high - low):
            low, high = min(low, 0), max(high, 0)
        if high - low < sys.float_info.min:
            return cls(0.0, 1.0)
        step = round_step((high - low) / intervals)
        below, above = math.floor(low / step + NOISE), math.ceil(high / step - NOISE)
        return cls(below * step, above * step)

    def share(self, values: Floats | float) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        return (np.asarray(values, np.float64) - self.low) / (self.high - self.low)

    def ticks(self, intervals: int) -> list[float]:
        """Round numbers on the axis; its two ends if there is no room for more."""
        step = round_step((self.high - self.low) / max(intervals, 1))
        ticks = multiples(step, self.low, self.high)
        return ticks if len(ticks) > 1 else [self.low, self.high]


class Curve(NamedTuple):
    name: str
    short_name: str
    color: int
    x: Floats
    y: Floats  # NaN leaves a gap
    datum: str = ""  # lines that share one may be measured from the same round number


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

    def lines(
        self, title: str, si: str, span: Axis, lines: Sequence[Curve], former: Sequence[Curve] = ()
    ) -> None:
        """Against time. Those of a former run are faint."""
        shown = [
            line._replace(y=np.where(line.x >= span.low, line.y, np.nan))
            for line in (*lines, *former)
        ]
        self._draw_lines(title, ("s", si), span, _from_datums(shown, si), len(lines))

    def orbit(self, title: str, units: tuple[str, str], *lines: Curve) -> None:
        """One quantity against another, with a blob where it ends. All but the first are faint."""
        x_axis = Axis.around(np.concatenate([line.x for line in lines]), FEWEST_INTERVALS)
        self._draw_lines(title, units, x_axis, lines, 1, marks_end=True)

    def histogram(
        self, title: str, si: str, values: Floats, color: int, model: Model | None = None
    ) -> None:
        self._write_title(title, "balls", [model] if model else [])
        if self._is_too_small:
            return
        unit, size = unit_for(values.max(initial=0), si)
        values = values / size
        x_axis = Axis.around(np.append(values, 0), FEWEST_INTERVALS)
        # The y labels' width depends on the counts, so leave room for the largest possible.
        left = min(len(significant(2 * len(values))) + 1, self.cells.width // 2)
        dots = self._plot_area(left, unit)
        bars = max(dots.width // DOTS_PER_BAR, 1)
        counts = np.histogram(np.minimum(values, x_axis.high), bars, x_axis)[0].astype(float)
        x = np.arange(dots.width)
        expected = np.empty(0)
        if model:
            highest = x_axis.high * size
            expected = model.density((x + 0.5) / dots.width * highest) * highest / bars
            expected = np.minimum(expected, len(values))  # a peak that is narrower than a bar
        tops = np.concatenate([[0], counts, expected])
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
        self,
        title: str,
        units: tuple[str, str],
        x_axis: Axis,
        lines: Sequence[Curve],
        present: int,
        marks_end: bool = False,
    ) -> None:
        """The first `present` lines are of the present run."""
        values = np.concatenate([line.y for line in lines])
        x_unit = unit_for(max(map(abs, x_axis)), units[0])
        y_unit = unit_for(max(map(abs, _extent(values))), units[1])
        self._write_title(title, y_unit.name, lines[:present])
        if self._is_too_small:
            return
        x_axis = Axis(x_axis.low / x_unit.size, x_axis.high / x_unit.size)
        y_axis = Axis.around(values / y_unit.size, self._y_intervals)
        left = self._write_y_axis(y_axis)
        dots = self._plot_area(left, x_unit.name)
        for number, line in enumerate(lines):
            color, layer = line.color, Layer.MARK if number else Layer.BALL
            if number >= present:
                color = int(blend(np.array(color), self._palette.background, FADE))
                layer = Layer.PAPER
            across = x_axis.share(line.x / x_unit.size) * (dots.width - 1) + 0.5
            points = across + 1j * _down(dots, y_axis, line.y / y_unit.size)
            is_drawn = np.isfinite(points)
            is_joined = is_drawn[:-1] & is_drawn[1:]
            dots.points(points[is_drawn], color, layer)
            dots.lines(points[:-1][is_joined], points[1:][is_joined], color, layer)
            if marks_end and number < present:
                dots.discs(points[is_drawn][-1:], BLOB, self._palette.accent, Layer.CURSOR)
        self._finish(dots, left, x_axis, x_unit.name)

    @property
    def _y_intervals(self) -> int:
        return max(self._rows // ROWS_PER_TICK, FEWEST_INTERVALS)

    def _plot_area(self, left: int, x_unit: str) -> Dots:
        """The unit stands to the right of the x axis, so that each number is under its tick."""
        return Dots(max(self.cells.width - left - len(x_unit) - 1, 1), self._rows)

    def _write_title(self, title: str, unit: str, lines: Sequence[Curve | Model]) -> None:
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
            ticks = [
                min(max(0.0, axis.low), axis.high),
                *axis,
            ]  # of two on one row, the later is shown
        last_dot = DOTS_DOWN * self._rows - 1
        rows = (int((1 - axis.share(tick)) * last_dot + 0.5) // DOTS_DOWN for tick in ticks)
        labels = dict(zip(rows, (significant(tick, DIGITS) for tick in ticks), strict=True))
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
            label = significant(tick, DIGITS)
            column = left + int(x_axis.share(tick) * (dots.width - 1) + 0.5) // DOTS_ACROSS
            start = min(max(column - len(label) // 2, left), left + plot.width - len(label))
            if start + len(label) <= right:
                cells.write(column, row, "┬", muted)
                cells.write(start, label_row, label, muted)
                right = start - 1


def _from_datums(lines: Sequence[Curve], si: str) -> Sequence[Curve]:
    """Lines that vary little and lie far apart are each measured from a round number nearby."""
    extents = {
        datum: _extent(np.concatenate([line.y for line in lines if line.datum == datum]))
        for datum in {line.datum for line in lines} - {""}
    }
    if all(_is_flat(*extent) for extent in extents.values()):
        return lines
    step = round_step(max(high - low for low, high in extents.values()))
    zeros = {datum: round((low + high) / 2 / step) * step for datum, (low, high) in extents.items()}
    moved = [_measured_from(zeros.get(line.datum, 0), line, si) for line in lines]
    before, after = (
        np.ptp(_extent(np.concatenate([n.y for n in each]))) for each in (lines, moved)
    )
    return moved if before > LEAST_GAIN * after else lines


def _measured_from(zero: float, line: Curve, si: str) -> Curve:
    if not zero:
        return line
    unit = unit_for(zero, si)
    datum = f"{'−' if zero > 0 else '+'}{significant(abs(zero) / unit.size, DIGITS)} {unit.name}"
    return line._replace(name=line.name + datum, short_name=f"Δ{line.short_name}", y=line.y - zero)


def _extent(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    return (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)


def _is_flat(low: float, high: float) -> bool:
    return high - low <= max(FLAT * max(-low, high), sys.float_info.min)


def _down(dots: Dots, axis: Axis, values: Floats) -> Floats:
    """How many dots below the top the values lie."""
    return (1 - axis.share(values)) * (dots.height - 1) + 0.5
