"""Where the world lies on the canvas: to scale, as large as fits, and centred."""

from dataclasses import dataclass
from functools import cached_property
from math import floor

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Vectors
from termbounce.render.glyphs import DOTS_ACROSS, DOTS_DOWN

EDGE_DOTS = 1  # kept free on each side, for the line that marks the world's edge


@dataclass(frozen=True)
class Viewport:
    """Maps metres (y up) to dots and cells (y down)."""

    world_size: complex
    columns: int
    rows: int
    cell_aspect: float = 2.0

    @cached_property
    def dot_size(self) -> complex:
        """The metres that a dot covers: across + i down."""
        room = _room(self.columns, self.rows)
        dot_aspect = _dot_aspect(self.cell_aspect)
        across = max(
            self.world_size.real / room.real, self.world_size.imag / (room.imag * dot_aspect)
        )
        return complex(across, across * dot_aspect)

    @property
    def cell_size(self) -> complex:
        return complex(self.dot_size.real * DOTS_ACROSS, self.dot_size.imag * DOTS_DOWN)

    @cached_property
    def origin(self) -> complex:
        """The world's bottom left corner, on a corner of the dots so that floors look level."""
        spare_across = self.columns * DOTS_ACROSS - self.world_size.real / self.dot_size.real
        spare_down = self.rows * DOTS_DOWN - self.world_size.imag / self.dot_size.imag
        return complex(round(spare_across / 2), self.rows * DOTS_DOWN - round(spare_down / 2))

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
        dot = complex(self.to_dots(point))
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
