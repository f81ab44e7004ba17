"""Which circles overlap: a uniform grid made by sorting."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, Indices, Mask, Vectors, expand_ranges, where_true

FEW = 48  # circles; up to here, trying every pair takes fewer NumPy calls than a grid
OUTSIZED = 1.5  # mean radii; a larger circle stays out of the grid, which it would coarsen
BITS = 20  # of a sort key, for each of row, column and circle
EVERY_PAIR = np.tril_indices(FEW, -1)  # its first n (n - 1) / 2 entries pair up n circles


def overlapping(centre: Vectors, radius: Floats) -> tuple[Indices, Indices]:
    """Each overlapping pair of circles, once and in no order."""
    count = len(centre)
    if count <= FEW:
        first, second = (side[: count * (count - 1) // 2] for side in EVERY_PAIR)
        return _confirmed(first, second, centre, radius)
    is_outsized = radius > OUTSIZED * radius.sum() / count
    if not is_outsized.any():
        return _Grid(centre, radius).pairs()

    large, small = where_true(is_outsized), where_true(~is_outsized)
    small_a, small_b = overlapping(centre[small], radius[small])
    large_a, large_b = overlapping(centre[large], radius[large])
    asker, found = _Grid(centre[small], radius[small]).around(centre[large], radius[large])
    mixed_a, mixed_b = _confirmed(large[asker], small[found], centre, radius)
    return (
        np.concatenate((small[small_a], large[large_a], mixed_a)),
        np.concatenate((small[small_b], large[large_b], mixed_b)),
    )


def overlapping_on_torus(centre: Vectors, radius: Floats, size: complex) -> tuple[Indices, Indices]:
    """As `overlapping`, in a world whose opposite edges are joined."""
    margin = radius + radius.max(initial=0)
    is_left, is_low = centre.real < margin, centre.imag < margin
    copies = [np.arange(len(centre)), *map(where_true, (is_left, is_low, is_left & is_low))]
    shift = np.repeat([0, size.real, 1j * size.imag, size], [len(rows) for rows in copies])
    original = np.concatenate(copies)
    a, b = (original[side] for side in overlapping(centre[original] + shift, radius[original]))
    keys = np.unique((np.minimum(a, b) << BITS | np.maximum(a, b))[a != b])
    return keys >> BITS, keys & (1 << BITS) - 1


def within_bounds_of(chosen: Mask, centre: Vectors, reach: Floats) -> Indices:
    """The circles that reach into the box around the chosen ones."""
    is_within = np.ones(len(centre), bool)
    for middle in centre.real, centre.imag:
        low, high = middle - reach, middle + reach
        is_within &= (high > low[chosen].min()) & (low < high[chosen].max())
    return where_true(is_within)


def in_line_with(chosen: Indices, centre: Vectors, radius: Floats) -> tuple[Indices, Indices]:
    """Pairs (one of a few chosen circles, any circle) of which one is above the other."""
    left, right = centre.real - radius, centre.real + radius
    is_in_line = (left[chosen, None] < right) & (right[chosen, None] > left)
    which, other = np.divmod(where_true(is_in_line.ravel()), len(centre))
    return chosen[which], other


def _confirmed(a: Indices, b: Indices, centre: Vectors, radius: Floats) -> tuple[Indices, Indices]:
    distance = np.abs(centre.take(a) - centre.take(b))
    overlaps = where_true(distance < radius.take(a) + radius.take(b))
    return a.take(overlaps), b.take(overlaps)


class _Grid:
    """Circles sorted by cell, row after row, so that cells side by side make one range."""

    def __init__(self, centre: Vectors, radius: Floats) -> None:
        x, y = centre.real.copy(), centre.imag.copy()
        self._left, self._bottom = x.min(), y.min()
        width, height = x.max() - self._left, y.max() - self._bottom
        self._largest = radius.max()
        self._scale = 1 / max(2 * self._largest, max(width, height) / (1 << BITS - 1))
        # A spare column keeps a row's end from being next to the start of the following row.
        self._columns = int(width * self._scale) + 2
        self._rows = int(height * self._scale) + 1
        column = ((x - self._left) * self._scale).astype(np.intp)
        row = ((y - self._bottom) * self._scale).astype(np.intp)
        keys = (row * self._columns + column) << BITS | np.arange(len(centre))
        keys.sort()
        self._cell, self._order = keys >> BITS, keys & (1 << BITS) - 1
        self._centre, self._radius = centre[self._order], radius[self._order]

        cells = (self._rows + 1) * self._columns + 2
        self._table = None
        if cells < 32 * len(centre):  # else the table would be mostly empty
            self._table = np.bincount(self._cell + 1, minlength=cells).cumsum()

    def pairs(self) -> tuple[Indices, Indices]:
        """Each circle meets the rest of its cell, the next cell, and three in the next row."""
        count, above = len(self._cell), self._cell + self._columns
        first = np.concatenate((np.arange(1, count + 1), self._start_of(above - 1)))
        stop = self._start_of(np.concatenate((self._cell, above)) + 2)
        lengths = stop - first
        if lengths.sum() > tolerances.MAX_PAIRS:
            share = max(tolerances.MAX_PAIRS // count, tolerances.MAX_CONTACTS)
            np.minimum(lengths, share, out=lengths, where=lengths > tolerances.FULL_STRIP)
        a, b = expand_ranges(first, lengths)
        a[a.searchsorted(count) :] -= count
        a, b = _confirmed(a, b, self._centre, self._radius)
        return self._order[a], self._order[b]

    def around(self, centre: Vectors, radius: Floats) -> tuple[Indices, Indices]:
        """Pairs (one of these circles, one of the grid's) that may overlap."""

        def span(middle: Floats, cells: int) -> tuple[Indices, Indices]:
            reach = radius + self._largest
            low, high = (middle - reach) * self._scale, (middle + reach) * self._scale + 1
            return low.clip(0, cells).astype(np.intp), high.clip(0, cells).astype(np.intp)

        left, right = span(centre.real - self._left, self._columns)
        bottom, top = span(centre.imag - self._bottom, self._rows)
        asker, row = expand_ranges(bottom, top - bottom)
        row_start = row * self._columns
        first = self._start_of(row_start + left[asker])
        strip, found = expand_ranges(first, self._start_of(row_start + right[asker]) - first)
        return asker[strip], self._order[found]

    def _start_of(self, cell: Indices) -> Indices:
        return self._cell.searchsorted(cell) if self._table is None else self._table.take(cell)
