"""Which dots a shape covers. Dot (x, y) is the square from x to x + 1 and y to y + 1.

Shapes are clipped before they are walked, so the cost follows the dots covered and never how
large or far away a shape is.
"""

import math
from collections.abc import Iterable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from termbounce.render.loops.grid import INHERIT, Grid

DOTS_ACROSS: Final = 2
DOTS_DOWN: Final = 4

# A dot's ink is its layer above its colour's bits, or DARK.
DARK: Final = 0
COLOR_BITS: Final = 25  # 0xRRGGBB and the INDEXED flag
COLOR_MASK: Final = (1 << COLOR_BITS) - 1
PAPER_LAYER: Final = 1

CORNER_TRIM: Final = 0.3  # dots^2; over the diameter, it rounds off the 3 x 3 disc and no other
ONE_DOT_RADIUS: Final = 0.75  # dots; a smaller disc rounds to a single dot
FAR: Final = 1e15  # dots; past this a float cannot tell one dot from the next
FULL_TURN: Final = 2 * math.pi


@final
class Raster:
    def __init__(self, columns: i64, rows: i64) -> None:
        self.columns = columns
        self.rows = rows
        self.width = columns * DOTS_ACROSS
        self.height = rows * DOTS_DOWN
        self.ink = vec[i32]([DARK] * (self.width * self.height))
        self.is_touched = vec[bool]([False] * (columns * rows))  # by cell: the rest are skipped
        self.times = vec[float]()  # if it is given a length, `now` is noted at each dot drawn
        self.now = 0.0
        self.left: i64 = 0
        self.top: i64 = 0
        self.right = self.width
        self.bottom = self.height

    def copy(self) -> "Raster":
        twin = Raster(0, 0)
        twin.columns, twin.rows = self.columns, self.rows
        twin.width, twin.height = self.width, self.height
        twin.ink, twin.is_touched = self.ink[:], self.is_touched[:]
        twin.right, twin.bottom = self.width, self.height
        return twin

    def clip(self, left: float, top: float, right: float, bottom: float) -> None:
        """Confine what is drawn next to a rectangle."""
        self.left, self.right = within(left, 0, self.width), within(right, 0, self.width)
        self.top, self.bottom = within(top, 0, self.height), within(bottom, 0, self.height)

    def plot(self, x: i64, y: i64, ink: i32) -> None:
        """A dot keeps the ink of the higher layer, or else the later. DARK ink erases."""
        if self.left <= x < self.right and self.top <= y < self.bottom:
            index = y * self.width + x
            if ink | COLOR_MASK >= self.ink[index] or ink == DARK:
                self.ink[index] = ink
                self.is_touched[(y >> 2) * self.columns + (x >> 1)] = True
                if len(self.times) > 0:
                    self.times[index] = self.now

    def point(self, x: float, y: float, ink: i32) -> None:
        if 0 <= x < float(self.width) and 0 <= y < float(self.height):
            self.plot(int(x), int(y), ink)

    def line(self, x0: float, y0: float, x1: float, y1: float, ink: i32, dash: i64) -> None:
        """One dot in each column (or row, if steep). With `dash`, that many on and as many off."""
        if not abs(x0) + abs(y0) + abs(x1) + abs(y1) < FAR:
            return
        is_steep = abs(y1 - y0) > abs(x1 - x0)
        length, breadth = self.width, self.height
        if is_steep:  # swap the axes, so that every line runs along x
            x0, y0, x1, y1, length, breadth = y0, x0, y1, x1, breadth, length
        if max(y0, y1) < 0 or min(y0, y1) >= float(breadth):
            return
        slope = (y1 - y0) / (x1 - x0) if x1 != x0 else 0.0
        low, high = min(x0, x1), max(x0, x1)
        for along in range(within(low, 0, length), within(high + 1, 0, length)):
            across = y0 + (min(max(float(along) + 0.5, low), high) - x0) * slope
            if across >= 0 and _is_on(along, dash):
                beside: i64 = int(across)
                self.plot(beside if is_steep else along, along if is_steep else beside, ink)

    def arc(
        self, x: float, y: float, rx: float, ry: float, start: float, sweep: float,
        ink: i32, dash: i64,
    ) -> None:  # fmt: skip
        """Part of an ellipse's outline, anticlockwise on the screen from the angle `start`."""
        if min(rx, ry) < 0.5:
            self.point(x, y, ink)
            return
        # It is walked by columns where it is flat and by rows where it is steep.
        for is_steep in (False, True):
            u, ru, rv = (y, ry, rx) if is_steep else (x, rx, ry)
            length = self.height if is_steep else self.width
            reach = min(ru * ru / math.sqrt(ru * ru + rv * rv) + 0.25, ru)
            for along in range(
                within(u - reach + 0.5, 0, length), within(u + reach + 0.5, 0, length)
            ):
                if not _is_on(along, dash):
                    continue
                a = (float(along) + 0.5 - u) / ru
                half = math.sqrt(max(1 - a * a, 0.0))
                for b in (half, -half):
                    dx, dy = (b, a) if is_steep else (a, b)
                    if sweep >= FULL_TURN or (math.atan2(-dy, dx) - start) % FULL_TURN <= sweep:
                        self.point(x + dx * rx, y + dy * ry, ink)

    def ring(self, x: float, y: float, rx: float, ry: float, ink: i32, dash: i64) -> None:
        """The outline of the ellipse that `disc` would fill."""
        x, rx = snapped(x, rx)
        y, ry = snapped(y, ry)
        self.arc(x, y, rx - 0.5, ry - 0.5, 0.0, FULL_TURN, ink, dash)

    def disc(
        self, x: float, y: float, rx: float, ry: float, ink: i32, pitch: i64, rim: float
    ) -> None:
        """A filled ellipse of at least one dot, or with a `rim` only that thick an edge of it.

        It is shaped on a grid `pitch` times coarser than the dots, and lights one dot a square.
        """
        if pitch > 1:
            scale = 1 / float(pitch)
            x, y, rx, ry, rim = x * scale, y * scale, rx * scale, ry * scale, rim * scale
        if max(rx, ry) < ONE_DOT_RADIUS:
            if 0 <= x < FAR and 0 <= y < FAR:
                self.plot(int(x) * pitch, int(y) * pitch, ink)
            return
        width, height = self.width // pitch, self.height // pitch
        if not (-rx - 1 < x < float(width) + rx + 1 and -ry - 1 < y < float(height) + ry + 1):
            return
        x, rx = snapped(x, rx)
        y, ry = snapped(y, ry)
        trim = 1 - CORNER_TRIM / (2 * max(rx * ry, 2.0))
        rim = max(rim, 1.0) if rim > 0 else FAR
        for row in range(within(y - ry, 0, height), within(y + ry, 0, height)):
            rise = float(row) + 0.5 - y
            half = max(_half_chord(rx * trim, ry * trim, rise), 0.5)
            hole = _half_chord(rx - rim, ry - rim, rise)
            first: i64 = width - within(float(width) - (x - half - 0.5), 0, width)
            for column in range(first, within(x + half + 0.5, 0, width)):
                if hole == 0 or abs(float(column) + 0.5 - x) >= hole:
                    self.plot(column * pitch, row * pitch, ink)

    def fill_cells(self, grid: Grid, glyph_table: Iterable[i32]) -> None:
        """Each cell takes the commonest colour of its highest layer."""
        glyph_of_pattern = vec[i32](glyph_table)
        dots = vec[i32]([DARK] * (DOTS_ACROSS * DOTS_DOWN))
        for cell in range(len(self.is_touched)):
            if not self.is_touched[cell]:
                continue
            corner = self.corner_of(cell)
            top: i32 = DARK
            for dot in range(len(dots)):
                dots[dot] = ink = self.ink[corner + (dot >> 1) * self.width + (dot & 1)]
                top = max(top, ink)
            if top == DARK:
                continue
            lowest_shown = min(top & ~COLOR_MASK, (PAPER_LAYER + 1) << COLOR_BITS)
            pattern: i64 = 0
            is_mixed = False
            for dot in range(len(dots)):
                if (ink := dots[dot]) >= lowest_shown:
                    pattern |= 1 << dot
                    is_mixed = is_mixed or (ink != top and ink | COLOR_MASK >= top)
            color = (_commonest(dots, top & ~COLOR_MASK) if is_mixed else top) & COLOR_MASK
            grid.glyph[cell] = glyph_of_pattern[pattern]
            grid.foreground[cell] = INHERIT if color == COLOR_MASK else color

    def top_layer(self, column: i64, row: i64, columns: i64) -> i32:
        """The highest in some cells of a row."""
        top: i32 = DARK
        left, right = (
            max(column * DOTS_ACROSS, 0),
            min((column + columns) * DOTS_ACROSS, self.width),
        )
        for y in range(max(row * DOTS_DOWN, 0), min((row + 1) * DOTS_DOWN, self.height)):
            for x in range(left, right):
                top = max(top, self.ink[y * self.width + x])
        return top >> COLOR_BITS

    def corner_of(self, cell: i64) -> i64:
        """The index of a cell's top left dot."""
        return cell // self.columns * DOTS_DOWN * self.width + cell % self.columns * DOTS_ACROSS


def within(value: float, low: i64, high: i64) -> i64:
    """Rounded down and held between two limits that are not negative."""
    if value >= float(high):
        return high
    return int(value) if value > float(low) else low


def snapped(centre: float, radius: float) -> tuple[float, float]:
    """Moved to span whole dots along one axis, so that a shape stays the same as it moves."""
    radius = max(float(math.floor(2 * radius + 0.5)), 1.0) / 2
    return float(math.floor(centre - radius + 0.5)) + radius, radius


def _is_on(along: i64, dash: i64) -> bool:
    return dash == 0 or along // dash % 2 == 0


def _half_chord(rx: float, ry: float, rise: float) -> float:
    return rx * math.sqrt(1 - (rise / ry) * (rise / ry)) if abs(rise) < ry and rx > 0 else 0.0


def _commonest(inks: vec[i32], lowest: i32) -> i32:
    winner: i32 = DARK
    most: i64 = 0
    for ink in inks:
        if ink >= lowest and ink != winner:
            votes: i64 = 0
            for other in inks:
                if other == ink:
                    votes += 1
            if votes > most:
                winner, most = ink, votes
    return winner
