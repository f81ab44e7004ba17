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
LISTED_WITHIN = 1 + 0.5**0.5  # cells from the centre: one of reach, and half a diagonal
QUARTERS = np.array([0, 1, 1j, 1 + 1j])


class SurfaceIndex:
    """A stack of grids, each twice as fine as the last.

    A cell lists every surface within one cell's width of it. A query reads one cell, of the
    finest grid whose cells are as wide as its reach, so a fast ball costs the others nothing.
    """

    def __init__(self, surfaces: Surfaces) -> None:
        self._is_empty = not len(surfaces)
        if self._is_empty:
            return
        ends = np.append(surfaces.start, surfaces.start + surfaces.direction * surfaces.length)
        rim = float(surfaces.thickness.max())
        self._origin = complex(ends.real.min() - rim, ends.imag.min() - rim)
        self._span = float(max(np.ptp(ends.real), np.ptp(ends.imag))) + 2 * rim

        member: Indices = np.arange(len(surfaces))
        corner = np.zeros(len(surfaces), complex)  # of each entry's cell, in cells
        members, counts = [], []
        for level in range(MAX_LEVEL + 1):
            side = 1 << level
            cell = (corner.imag * side + corner.real).astype(np.uint16)
            members.append(member[cell.argsort(kind="stable")].astype(np.int32))
            counts.append(np.bincount(cell, minlength=side * side))
            if level == MAX_LEVEL or len(member) > MAX_LEVEL_ENTRIES:
                break
            member, corner = member.repeat(4), (2 * corner[:, None] + QUARTERS).ravel()
            width = self._span / (2 * side)
            centre = self._origin + (corner + 0.5 + 0.5j) * width
            is_near = surfaces.distance(member, centre) <= LISTED_WITHIN * width
            member, corner = member[is_near], corner[is_near]

        self._members = np.concatenate(members)
        self._count = np.concatenate(counts)
        self._first = self._count.cumsum() - self._count
        self._side = 1 << np.arange(len(counts))
        self._level_start = (self._side**2 - 1) // 3

    def near(self, points: Vectors, reach: Floats) -> tuple[Indices, Indices]:
        """Pairs (point, surface), by point: all within reach, and some that are further."""
        if self._is_empty:
            return NO_INDICES, NO_INDICES
        _, level = np.frexp((0.5 * self._span) / reach)
        side = self._side.take(level, mode="clip")
        # Moving a point onto the grid takes it no further from any surface.
        share = ((points - self._origin) * (1 / self._span)).view(float)
        np.minimum(np.maximum(share, 0, out=share), 1 - 1e-12, out=share)
        column, row = (share[::2] * side).astype(np.intp), (share[1::2] * side).astype(np.intp)
        cell = self._level_start.take(level, mode="clip") + row * side + column
        count = self._count[cell]
        listed = where_true(count > 0)
        if not len(listed):
            return NO_INDICES, NO_INDICES
        point, entry = expand_ranges(self._first[cell[listed]], count[listed])
        return listed[point], self._members[entry].astype(np.intp)
