"""A sparse symmetric system, solved directly as `L D L^T`.

Its pattern is worked out once, and its numbers as often as they change.
"""

import heapq
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

SOFTNESS: Final = 1e-10  # of a row's scale, so that redundant rows share their load


def elimination_order(neighbours: list[set[int]]) -> list[int]:
    """Always the row with the fewest neighbours left, which keeps the factor sparse.

    Each set is left holding the neighbours that its row had when its turn came.
    """
    heap = [(len(neighbours[row]), row) for row in range(len(neighbours))]
    heapq.heapify(heap)
    order: list[int] = []
    is_done = [False] * len(neighbours)
    while heap:
        degree, row = heapq.heappop(heap)
        if is_done[row] or degree != len(neighbours[row]):
            continue
        is_done[row] = True
        order.append(row)
        for other in neighbours[row]:
            theirs = neighbours[other]
            theirs |= neighbours[row]
            theirs.discard(row)
            theirs.discard(other)
            heapq.heappush(heap, (len(theirs), other))
    return order


@final
class Factorization:
    """Fill `work` with a row of the matrix and call `eliminate`, for each row in turn."""

    def __init__(self, below: list[list[int]], coupled: list[list[int]]) -> None:
        """`below` has each column's rows in `L`, and `coupled` each row's columns in the matrix."""
        count = len(below)
        self.is_current = False  # its numbers are those of the matrix as it is now
        self.work, self._inverse_pivots = vec[float]([0.0] * count), vec[float]([0.0] * count)
        self.coupled_starts, self.coupled = _flattened(coupled)
        self._column_starts, self._rows = _flattened(below)
        self._values = vec[float]([0.0] * len(self._rows))
        columns: list[list[int]] = [[] for _ in below]
        places: list[list[int]] = [[] for _ in below]
        for column in range(count):
            for place in range(self._column_starts[column], self._column_starts[column + 1]):
                columns[self._rows[place]].append(column)
                places[self._rows[place]].append(place)
        self._row_starts, self._columns = _flattened(columns)
        self._places = _flattened(places)[1]

    def clear(self) -> None:
        work = self.work
        for row in range(i64(len(work))):
            work[row] = 0.0

    def eliminate(self, row: i64, diagonal: float, scale: float) -> None:
        """Its pivot has the sign of `scale`. With no scale it is left out, and solves to zero."""
        work, values, rows, starts = self.work, self._values, self._rows, self._column_starts
        pivot = diagonal
        for entry in range(self._row_starts[row], self._row_starts[row + 1]):
            column, place = self._columns[entry], self._places[entry]
            value, work[column] = work[column], 0.0
            for above in range(starts[column], place):
                work[rows[above]] -= values[above] * value
            values[place] = factor = value * self._inverse_pivots[column]
            pivot -= factor * value
        pivot = (max(pivot, 0.0) if scale > 0.0 else min(pivot, 0.0)) + SOFTNESS * scale
        self._inverse_pivots[row] = 1.0 / pivot if scale != 0.0 else 0.0

    def solve(self) -> None:
        """Turn `work` from the right-hand side into the solution."""
        work, values, rows, starts = self.work, self._values, self._rows, self._column_starts
        count = i64(len(work))
        for column in range(count):
            value = work[column]
            for place in range(starts[column], starts[column + 1]):
                work[rows[place]] -= values[place] * value
        for column in range(count - 1, -1, -1):
            value = work[column] * self._inverse_pivots[column]
            for place in range(starts[column], starts[column + 1]):
                value -= values[place] * work[rows[place]]
            work[column] = value


def _flattened(lists: list[list[int]]) -> tuple[vec[i64], vec[i64]]:
    """Where each list starts, and all their items."""
    starts, items = vec[i64]([0]), vec[i64]()
    for each in lists:
        for item in each:
            items = append(items, item)
        starts = append(starts, len(items))
    return starts, items
