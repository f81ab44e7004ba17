"""Which surfaces are near a point: one table lookup, whatever the reach."""

import numpy as np

from termbounce.physics.arrays import (
    NO_INDICES,
    Floats,
    Indices,
    Vectors,
    expand_ranges,
    where_true,
)
from termbounce.physics.surfaces import Surfaces

MAX_LEVEL = 8  # the finest grid is 256 cells wide
MAX_LEVEL_ENTRIES = 1_000_000  # bounds the memory that thousands of long walls take
FEW_PAIRS = 512  # up to here, naming every surface takes fewer NumPy calls than looking them up
HALF_DIAGONAL = 0.5**0.5  # of a cell, in widths
QUARTERS = np.array([0, 1, 1j, 1 + 1j])


class SurfaceIndex:
    """A stack of grids, each twice as fine as the last.

    A cell lists every surface within one cell's width of it. A query reads one cell, of the
    finest grid whose cells are as wide as its reach, so a fast ball costs the others nothing.
    Most queries end sooner, at a map of how far each of the finest cells is from any surface.
    """

    def __init__(self, surfaces: Surfaces) -> None:
        self._surface_count = len(surfaces)
        if not len(surfaces):
            return
        ends = np.append(surfaces.start, surfaces.start + surfaces.direction * surfaces.length)
        rim = float(surfaces.thickness.max())
        self._origin = complex(ends.real.min() - rim, ends.imag.min() - rim)
        span = float(max(np.ptp(ends.real), np.ptp(ends.imag))) + 2 * rim

        member: Indices = np.arange(len(surfaces))
        corner = np.zeros(len(surfaces), complex)  # of each entry's cell, in cells
        members, counts = [member], [np.array([len(member)])]
        clearance = np.zeros((1, 1))
        while len(counts) <= MAX_LEVEL and len(member) <= MAX_LEVEL_ENTRIES:
            side = 1 << len(counts)
            width = span / side
            member, corner = member.repeat(4), (2 * corner[:, None] + QUARTERS).ravel()
            distance = surfaces.distance(member, self._origin + (corner + 0.5 + 0.5j) * width)
            gap = distance - HALF_DIAGONAL * width
            member, corner, gap = member[gap <= width], corner[gap <= width], gap[gap <= width]
            cell = (corner.imag * side + corner.real).astype(np.uint16)
            members.append(member[cell.argsort(kind="stable")].astype(np.int32))
            counts.append(np.bincount(cell, minlength=side * side))
            nearest = np.full(side * side, width)
            np.minimum.at(nearest, cell, gap)
            inherited = clearance.repeat(2, axis=0).repeat(2, axis=1)
            clearance = np.maximum(inherited, nearest.reshape(side, side))

        self._clearance, self._finest = clearance.ravel(), len(counts) - 1
        self._width = span / len(clearance)
        self._members = np.concatenate(members, dtype=np.int32)
        self._count = np.concatenate(counts)
        self._first = self._count.cumsum() - self._count
        self._level_start = (4 ** np.arange(len(counts)) - 1) // 3

    def near(self, points: Vectors, reach: Floats) -> tuple[Indices, Indices]:
        """Pairs (point, surface), by point: all within reach, and some that are further."""
        if not self._surface_count:
            return NO_INDICES, NO_INDICES
        # Moving a point onto the grid takes it no further from any surface.
        place = (points - self._origin).view(float)
        place *= 1 / self._width
        np.minimum(np.maximum(place, 0, out=place), (1 << self._finest) - 1, out=place)
        cell = place.astype(np.intp)
        column, row = cell[::2], cell[1::2]
        close = where_true(self._clearance.take((row << self._finest) + column) < reach)
        if len(close) * self._surface_count <= FEW_PAIRS:
            point, surface = np.divmod(
                np.arange(len(close) * self._surface_count), self._surface_count
            )
            return close[point], surface

        _, doublings = np.frexp(reach[close] * (1 / self._width))
        doublings = np.minimum(np.maximum(doublings, 0), self._finest).astype(np.intp)
        level = self._finest - doublings
        cell = (row[close] >> doublings << level) + (column[close] >> doublings)
        cell += self._level_start[level]
        point, entry = expand_ranges(self._first[cell], self._count[cell])
        return close[point], self._members[entry].astype(np.intp)
