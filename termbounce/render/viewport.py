"""Where the world lies on the canvas: to scale, and either whole or zoomed in on a point."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, isclose

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Vectors
from termbounce.render.glyphs import DOTS_ACROSS, DOTS_DOWN

EDGE_DOTS = 1  # kept free on each side, for the line that marks the world's edge
MIN_ZOOM = 1 / 16  # out far enough to follow what leaves an open world
MAX_ZOOM = 2**20  # the smallest ball then shows round in the largest world


@dataclass(frozen=True)
class Viewport:
    """Maps metres (y up) to dots and cells (y down)."""

    world_size: complex
    columns: int
    rows: int
    cell_aspect: float = 2.0
    zoom: float = 1.0  # at 1 the world is as large as fits
    centre: complex | None = None  # the point in the middle of the canvas; None for the world's

    @cached_property
    def dot_size(self) -> complex:
        """The metres that a dot covers: across + i down."""
        room = _room(self.columns, self.rows)
        dot_aspect = _dot_aspect(self.cell_aspect)
        across = max(
            self.world_size.real / room.real, self.world_size.imag / (room.imag * dot_aspect)
        )
        return complex(across, across * dot_aspect) / self.zoom

    @property
    def cell_size(self) -> complex:
        return complex(self.dot_size.real * DOTS_ACROSS, self.dot_size.imag * DOTS_DOWN)

    @property
    def middle(self) -> complex:
        return self.world_size / 2 if self.centre is None else self.centre

    @cached_property
    def origin(self) -> complex:
        """The world's bottom left corner, on a corner of the dots so that floors look level."""
        left = self.columns * DOTS_ACROSS / 2 - self.middle.real / self.dot_size.real
        below = self.rows * DOTS_DOWN / 2 - self.middle.imag / self.dot_size.imag
        return complex(round(left), self.rows * DOTS_DOWN - round(below))

    @property
    def far_corner(self) -> complex:
        """The world's top right corner, on a corner of the dots too."""
        dot = self.to_dot(self.world_size)
        return complex(round(dot.real), round(dot.imag))

    @property
    def visible(self) -> tuple[complex, complex]:
        """The points of the world at the canvas's bottom left and top right corners."""
        return self.from_cell(-0.5, self.rows - 0.5), self.from_cell(self.columns - 0.5, -0.5)

    def shows(self, point: complex) -> bool:
        column, row = self.to_cell(point)
        return 0 <= column < self.columns and 0 <= row < self.rows

    def zoomed(self, factor: float, about: complex | None = None) -> "Viewport":
        """Magnified, with the point `about` staying where it is. It stops at the whole world."""
        zoom = min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        if isclose(zoom, 1) or (zoom - 1) * (self.zoom - 1) < 0:
            return replace(self, zoom=1.0, centre=None)
        about = self.middle if about is None else about
        return replace(self, zoom=zoom, centre=about + (self.middle - about) * self.zoom / zoom)

    def panned(self, columns: float, rows: float) -> "Viewport":
        """Looking this many cells to the right and down."""
        cell = self.cell_size
        return self.centred_on(self.middle + complex(columns * cell.real, -rows * cell.imag))

    def centred_on(self, point: complex) -> "Viewport":
        return replace(self, centre=complex(point))

    def to_dot(self, point: complex) -> complex:
        size = self.dot_size
        return self.origin + complex(point.real / size.real, -point.imag / size.imag)

    def to_dots(self, points: ArrayLike) -> Vectors:
        points = np.asarray(points, np.complex128)
        dots = np.empty_like(points)
        dots.real = self.origin.real + points.real / self.dot_size.real
        dots.imag = self.origin.imag - points.imag / self.dot_size.imag
        return dots

    def radii(self, metres: ArrayLike) -> Vectors:
        """A circle's half axes in dots: across + i down."""
        per_metre = complex(1 / self.dot_size.real, 1 / self.dot_size.imag)
        return np.asarray(np.multiply(metres, per_metre), np.complex128)

    def to_cell(self, point: complex) -> tuple[int, int]:
        dot = self.to_dot(point)
        return floor(dot.real / DOTS_ACROSS), floor(dot.imag / DOTS_DOWN)

    def from_cell(self, column: float, row: float) -> complex:
        """The world point at the middle of a cell."""
        dot = complex((column + 0.5) * DOTS_ACROSS, (row + 0.5) * DOTS_DOWN) - self.origin
        return complex(dot.real * self.dot_size.real, -dot.imag * self.dot_size.imag)


def canvas_aspect(columns: int, rows: int, cell_aspect: float) -> float:
    """The width over the height of a world that fills a canvas exactly."""
    room = _room(columns, rows)
    return room.real / (room.imag * _dot_aspect(cell_aspect))


def _room(columns: int, rows: int) -> complex:
    across, down = columns * DOTS_ACROSS, rows * DOTS_DOWN
    return complex(max(across - 2 * EDGE_DOTS, 1), max(down - 2 * EDGE_DOTS, 1))


def _dot_aspect(cell_aspect: float) -> float:
    return cell_aspect * DOTS_ACROSS / DOTS_DOWN
