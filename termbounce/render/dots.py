"""A canvas of coloured dots, two across and four down to a character cell."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from termbounce.render.cells import Cells, Ints
from termbounce.render.glyphs import glyph_table
from termbounce.render.loops import balls, batches, figures, polygons
from termbounce.render.loops.batches import Shapes
from termbounce.render.loops.raster import COLOR_BITS, COLOR_MASK, PAPER_LAYER, Raster

BARB_LENGTH = 3.6  # dots


class Layer(IntEnum):
    """A dot keeps its highest layer. A cell has one colour, and takes it from its highest dots."""

    PAPER = PAPER_LAYER  # shows only in cells that hold nothing else
    TRAIL = 2
    SCENERY = 3
    MARK = 4
    BALL = 5
    CURSOR = 6


class Dots:
    """Points are complex, x to the right and y down. Arguments are scalars or arrays."""

    def __init__(self, columns: int, rows: int) -> None:
        self.raster = Raster(columns, rows)

    @property
    def width(self) -> int:
        return self.raster.width

    @property
    def height(self) -> int:
        return self.raster.height

    @property
    def ink(self) -> Ints:
        """[y, x], to read: the layer above the colour's bits, or 0 where the dot is dark."""
        return np.frombuffer(memoryview(self.raster.ink), np.int32).reshape(self.height, self.width)

    def copy(self) -> "Dots":
        duplicate = Dots(0, 0)
        duplicate.raster = self.raster.copy()
        return duplicate

    def points(self, at: ArrayLike, color: ArrayLike, layer: Layer = Layer.BALL) -> None:
        batches.points(self.raster, _shapes(at, at, color, layer))

    def lines(
        self,
        start: ArrayLike,
        end: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        dash: int = 0,
    ) -> None:
        """Straight lines; with `dash`, that many dots on and as many off."""
        batches.lines(self.raster, _shapes(start, end, color, layer), dash)

    def arrows(
        self, tail: ArrayLike, tip: ArrayLike, color: ArrayLike, layer: Layer = Layer.MARK
    ) -> None:
        shapes = _shapes(tail, tip, color, layer)
        batches.lines(self.raster, shapes, 0)
        figures.arrowheads(self.raster, shapes, BARB_LENGTH)

    def arrowheads(
        self, tail: ArrayLike, tip: ArrayLike, color: int, layer: Layer, barb: float
    ) -> None:
        figures.arrowheads(self.raster, _shapes(tail, tip, color, layer), barb)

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
        a, b = np.broadcast_arrays(np.asarray(corner, complex), np.asarray(opposite, complex))
        corners = np.stack([a, b.real + 1j * a.imag, b, a.real + 1j * b.imag, a])
        self.lines(corners[:-1], corners[1:], color, layer, dash)

    def discs(
        self,
        centre: ArrayLike,
        radii: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        glyphs: str = "braille",
        forms: ArrayLike = balls.PLAIN,
        angles: ArrayLike = 0.0,
    ) -> None:
        """Filled ellipses with half axes `radii` (across + i down), each at least one dot.

        They are shaped for the glyph set. `forms` makes them balls or hoops.
        """
        shapes = _shapes(centre, radii, color, layer)
        each = (len(shapes.inks),)
        turns, kinds = _flat(angles, each, np.float64), _flat(forms, each, np.int32)
        balls.balls(self.raster, shapes, turns, kinds, glyphs)

    def polygons(
        self,
        corners: ArrayLike,
        counts: ArrayLike,
        radii: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        glyphs: str = "braille",
    ) -> None:
        """Filled convex shapes, with `counts` corners each. Two make a bar, which `radii` round."""
        each = (np.size(counts),)
        polygons.polygons(
            self.raster,
            np.ascontiguousarray(corners, np.complex128).view(np.float64),
            _flat(counts, each, np.int64),
            _flat(radii, each, np.complex128).view(np.float64),
            inks_of(_flat(color, each, np.int32), layer),
            balls.HALF_BLOCK if glyphs == "blocks" else 1,
        )

    def rings(
        self,
        centre: ArrayLike,
        radii: ArrayLike,
        color: ArrayLike,
        layer: Layer = Layer.BALL,
        dash: int = 0,
    ) -> None:
        """The outlines of the ellipses that `discs` would fill."""
        batches.rings(self.raster, _shapes(centre, radii, color, layer), dash)

    def to_cells(self, glyphs: str) -> Cells:
        cells = Cells(self.raster.columns, self.raster.rows)
        self.raster.fill_cells(cells.grid, glyph_table(glyphs))
        return cells


def ink_of(color: int, layer: Layer) -> int:
    return color & COLOR_MASK | layer << COLOR_BITS


def inks_of(colors: Ints, layer: Layer) -> Ints:
    return colors & COLOR_MASK | ink_of(0, layer)


def _shapes(first: ArrayLike, second: ArrayLike, color: ArrayLike, layer: Layer) -> Shapes:
    shape = np.broadcast(first, second, color).shape
    return Shapes(
        _flat(first, shape, np.complex128).view(np.float64),
        _flat(second, shape, np.complex128).view(np.float64),
        inks_of(_flat(color, shape, np.int32), layer),
    )


def _flat(values: ArrayLike, shape: tuple[int, ...], kind: type[np.generic]) -> NDArray[Any]:
    array = np.asarray(values, kind)
    return (array if array.shape == shape else np.full(shape, array)).ravel()
