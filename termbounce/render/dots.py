"""A canvas of coloured dots, two across and four down to a character cell."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Vectors
from termbounce.render import raster
from termbounce.render.cells import INHERIT, Cells, Ints
from termbounce.render.glyphs import DOTS_ACROSS, DOTS_DOWN, glyph_table

COLOR_BITS = 25  # 0xRRGGBB and the INDEXED flag
COLOR_MASK = (1 << COLOR_BITS) - 1
RING_SIDES = (12, 96)  # the fewest and most straight pieces in a ring
DOT_BITS = (1 << np.arange(DOTS_ACROSS * DOTS_DOWN, dtype=np.uint8))[:, None]


class Layer(IntEnum):
    """A cell has one colour, and takes it from the highest layer that has a dot there."""

    TRAIL = 1
    SCENERY = 2
    MARK = 3
    BALL = 4
    CURSOR = 5


class Dots:
    """Points are complex, x to the right and y down. Arguments are scalars or arrays."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self.width, self.height = columns * DOTS_ACROSS, rows * DOTS_DOWN
        # [y, x]: the layer above the colour's bits, or 0 where the dot is dark.
        self.ink: Ints = np.zeros((self.height, self.width), np.int32)

    def copy(self) -> "Dots":
        duplicate = Dots(self.columns, self.rows)
        duplicate.ink[:] = self.ink
        return duplicate

    def points(self, at: ArrayLike, color: ArrayLike, layer: Layer = Layer.BALL) -> None:
        at, _, ink = _shapes(at, 0, color, layer)
        self._paint(raster.points(at, self.width, self.height), ink)

    def lines(
        self,
        start: ArrayLike,
        end: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        dash: int = 0,
    ) -> None:
        """Straight lines; with `dash`, that many dots on and as many off."""
        start, end, ink = _shapes(start, end, color, layer)
        for covered in raster.lines(start, end, self.width, self.height, dash):
            self._paint(covered, ink)

    def polyline(
        self, points: ArrayLike, color: int, layer: Layer = Layer.BALL, dash: int = 0
    ) -> None:
        points = np.asarray(points, np.complex128)
        if len(points) == 1:
            self.points(points, color, layer)
        self.lines(points[:-1], points[1:], color, layer, dash)

    def box(
        self,
        corner: ArrayLike,
        opposite: ArrayLike,
        color: int,
        layer: Layer = Layer.BALL,
        dash: int = 0,
    ) -> None:
        """The outlines of upright rectangles."""
        a, b, _ = _shapes(corner, opposite, color, layer)
        corners = np.stack([a, b.real + 1j * a.imag, b, a.real + 1j * b.imag])
        self.lines(corners, np.roll(corners, 1, axis=0), color, layer, dash)

    def discs(
        self,
        centre: ArrayLike,
        radii: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        pitch: int = 1,
    ) -> None:
        """Filled ellipses with half axes `radii` (across + i down), each at least one dot.

        With a `pitch`, they are shaped on a grid that much coarser, and light one dot a square.
        """
        centre, radii, ink = _shapes(centre, radii, color, layer)
        width, height = self.width // pitch, self.height // pitch
        for shape, x, y in raster.discs(centre * (1 / pitch), radii * (1 / pitch), width, height):
            self._paint(raster.Covered(shape, x * pitch, y * pitch), ink)

    def rings(
        self,
        centre: ArrayLike,
        radii: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        dash: int = 0,
    ) -> None:
        """The outlines of the ellipses that `discs` would fill."""
        centre, radii, ink = _shapes(centre, radii, color, layer)
        centre, radii = raster.snapped(centre, radii)
        sides = 4 * int(np.clip(np.abs(radii).max(initial=0), *RING_SIDES) // 4)
        turn = np.exp(2j * np.pi * np.arange(sides) / sides)[:, None]
        rim = centre + turn.real * (radii.real - 0.5) + 1j * turn.imag * (radii.imag - 0.5)
        self.lines(rim, np.roll(rim, 1, axis=0), ink & COLOR_MASK, layer, dash)

    def erase(self, start: Vectors, end: Vectors) -> None:
        """Darken the dots along lines."""
        for _, x, y in raster.lines(start, end, self.width, self.height, dash=0):
            self.ink[y, x] = 0

    def to_cells(self, glyphs: str) -> Cells:
        by_cell = self.ink.reshape(self.rows, DOTS_DOWN, self.columns, DOTS_ACROSS)
        ink = by_cell.transpose(1, 3, 0, 2).reshape(len(DOT_BITS), -1)  # [dot, cell]
        pattern = np.bitwise_or.reduce((ink != 0) * DOT_BITS, axis=0)
        lit = np.flatnonzero(pattern)
        cells = Cells(self.columns, self.rows)
        cells.glyph.put(lit, glyph_table(glyphs)[pattern[lit]])
        color = _dominant(ink.take(lit, axis=1)) & COLOR_MASK
        cells.foreground.put(lit, np.where(color == INHERIT & COLOR_MASK, INHERIT, color))
        return cells

    def _paint(self, covered: raster.Covered, ink: Ints) -> None:
        self.ink.put(covered.y * self.width + covered.x, ink[covered.shape])


def ink_of(color: ArrayLike, layer: Layer) -> Ints:
    return np.asarray(color, np.int32) & COLOR_MASK | int(layer) << COLOR_BITS


def _shapes(
    first: ArrayLike, second: ArrayLike, color: ArrayLike, layer: Layer
) -> tuple[Vectors, Vectors, Ints]:
    """The arguments of a primitive as flat arrays of one length."""
    ink = ink_of(color, layer)
    arrays = np.broadcast_arrays(np.asarray(first, complex), np.asarray(second, complex), ink)
    return arrays[0].ravel(), arrays[1].ravel(), arrays[2].ravel()


def _dominant(ink: Ints) -> Ints:
    """For ink of shape [dot, cell]: each cell's commonest ink within its highest layer."""
    dominant: Ints = ink.max(axis=0)
    is_top = ink >> COLOR_BITS == dominant >> COLOR_BITS
    mixed = np.flatnonzero((is_top & (ink != dominant)).any(axis=0))
    rivals = ink[:, mixed]
    votes = (rivals[:, None] == rivals).sum(axis=0, dtype=np.uint8) * is_top[:, mixed]
    dominant[mixed] = rivals[votes.argmax(axis=0), np.arange(len(mixed))]
    return dominant
