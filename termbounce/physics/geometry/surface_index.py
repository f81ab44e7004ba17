"""Which surfaces are near a point: one table lookup, whatever the reach."""

import numpy as np

from termbounce.physics.arrays import (
    NO_INDICES,
    Floats,
    Indices,
    Mask,
    Vectors,
    expand_ranges,
    where_true,
)
from termbounce.physics.geometry.surfaces import Surfaces

MAX_LEVEL = 8  # the finest grid is 256 cells wide, so a column or a row is one byte
CELLS = 4**MAX_LEVEL  # in that grid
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
        clearance = np.zeros((2, 1, 1))  # from all surfaces, and from all but the edges
        while len(counts) <= MAX_LEVEL and len(member) <= MAX_LEVEL_ENTRIES:
            side = 1 << len(counts)
            width = span / side
            member, corner = member.repeat(4), (2 * corner[:, None] + QUARTERS).ravel()
            distance = surfaces.distance(member, self._origin + (corner + 0.5 + 0.5j) * width)
            gap = distance - HALF_DIAGONAL * width
            member, corner, gap = member[gap <= width], corner[gap <= width], gap[gap <= width]
            cell = (corner.imag * side + corner.real).astype(np.uint16)
            members.append(member[cell.argsort(kind="stable")])
            counts.append(np.bincount(cell, minlength=side * side))
            nearest = np.full((2, side * side), width)
            np.minimum.at(nearest[0], cell, gap)
            np.minimum.at(nearest[1], cell, np.where(surfaces.is_edge[member], width, gap))
            clearance = np.maximum(_enlarged(clearance, 2), nearest.reshape(2, side, side))

        coarseness = 1 << MAX_LEVEL + 1 - len(counts)
        self._clearance = _enlarged(clearance, coarseness).ravel()
        self._finest, self._span = len(counts) - 1, span
        self._all_pairs = np.divmod(np.arange(FEW_PAIRS), len(surfaces))
        self._members = np.concatenate(members)
        self._count = np.concatenate(counts)
        self._first = self._count.cumsum() - self._count
        self._level_start = (4 ** np.arange(len(counts)) - 1) // 3

    def near(
        self, points: Vectors, reach: Floats, ignore_edges: Mask | bool = False
    ) -> tuple[Indices, Indices]:
        """Pairs (point, surface), by point: all within reach, and some that are not asked for."""
        if not self._surface_count:
            return NO_INDICES, NO_INDICES
        # Moving a point onto the grid takes it no further from any surface.
        place = (points - self._origin).view(float)
        place *= (1 << MAX_LEVEL) / self._span
        cell = place.clip(0.0, (1 << MAX_LEVEL) - 1.0, out=place).astype(np.uint8).view("<u2")
        on_map = cell.astype(np.intp)
        on_map += CELLS * ignore_edges
        close = where_true(self._clearance.take(on_map) < reach)
        if not len(close):
            return NO_INDICES, NO_INDICES
        if len(close) * self._surface_count <= FEW_PAIRS:
            point, surface = (side[: len(close) * self._surface_count] for side in self._all_pairs)
            return close[point], surface

        _, level = np.frexp((self._span / 2) / reach.take(close))
        level, cell = level.clip(0, self._finest), cell.take(close)
        row, column = cell >> MAX_LEVEL, cell & (1 << MAX_LEVEL) - 1
        coarser = MAX_LEVEL - level
        listed = self._level_start.take(level) + (row >> coarser << level) + (column >> coarser)
        point, entry = expand_ranges(self._first.take(listed), self._count.take(listed))
        return close.take(point), self._members.take(entry)


def _enlarged(maps: Floats, factor: int) -> Floats:
    return maps.repeat(factor, axis=1).repeat(factor, axis=2)
