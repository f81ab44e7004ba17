"""Keeps a copy of what the terminal shows, and picks which differences to send next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Indices, Mask
from termbounce.render.cells import Cells
from termbounce.render.escapes import Encoder
from termbounce.render.loops.escapes import bridged
from termbounce.render.loops.grid import Grid, differences, note_sent

UNKNOWN = -1  # a glyph that differs from every real one
TEXT_SHARE = 0.5  # of a frame at most, while the picture waits too: neither starves the other
GLYPH_COST, MOVE_COST = 3, 6  # bytes, roughly; only their ratio matters


class Wanted(NamedTuple):
    """What the screen should show."""

    cells: Cells
    is_picture: Mask  # [row, column]: the canvas, as against text and panels


class Frame(NamedTuple):
    data: bytes
    picture_share: float  # of the picture's changed rows, the part that is in `data`
    is_complete: bool


class Sender:
    def __init__(self) -> None:
        self._shown = Grid(0, 0)
        self._sent_in: NDArray[np.int64] = np.zeros(0, np.int64)  # each cell's last frame
        self._row_sent_in: NDArray[np.int64] = np.zeros(0, np.int64)  # each picture row's
        self._frames = 0

    def forget(self) -> None:
        """Assume nothing about what the terminal shows."""
        self._shown.set_glyphs([UNKNOWN] * len(self._shown.glyph))

    def next_frame(self, wanted: Wanted, encoder: Encoder, budget: float) -> Frame:
        """The changes, or the most pressing rows of them that fit in about `budget` bytes."""
        cells, grid = wanted.cells, wanted.cells.grid
        if (self._shown.width, self._shown.height) != (cells.width, cells.height):
            self._shown = Grid(cells.width, cells.height)
            self._sent_in = np.zeros(len(grid.glyph), np.int64)
            self._row_sent_in = np.zeros(cells.height, np.int64)
            self.forget()
        self._frames += 1
        indices = memoryview(bridged(grid, differences(grid, self._shown)))
        changed = chosen = np.frombuffer(indices, np.int64)
        data, share = encoder.encode(cells, changed), 1.0
        if data and len(data) > budget:
            is_picture, rows = wanted.is_picture.take(changed), changed // cells.width
            is_chosen = self._choose(changed, rows, is_picture, budget / len(data))
            chosen = changed[is_chosen]
            data = encoder.encode(cells, chosen)
            sent_rows = np.flatnonzero(np.bincount(rows[is_picture & is_chosen]))
            self._row_sent_in[sent_rows] = self._frames
            if picture_rows := np.count_nonzero(np.bincount(rows[is_picture])):
                share = len(sent_rows) / picture_rows
        note_sent(self._shown, grid, chosen)
        self._sent_in[chosen] = self._frames
        return Frame(data, share, is_complete=len(chosen) == len(changed))

    def _choose(self, changed: Indices, rows: Indices, is_picture: Mask, share: float) -> Mask:
        """Whole rows of text, then of the picture, that make up a share of the changes.

        Text that has stood longest goes first, which puts the answer to a key ahead of figures
        that always tick. The picture's rows take turns, so a band sweeps down it.
        """
        height, is_text = self._shown.height, ~is_picture
        cost = GLYPH_COST + MOVE_COST * (np.diff(changed, prepend=-2) != 1)
        text_costs = np.bincount(rows[is_text], cost[is_text], height)
        picture_costs = np.bincount(rows[is_picture], cost[is_picture], height)
        text_sent_in = np.full(height, self._frames)
        np.minimum.at(text_sent_in, rows[is_text], self._sent_in[changed[is_text]])

        allowance = share * cost.sum()
        for_text = max(allowance * TEXT_SHARE, allowance - picture_costs.sum())
        text_rows = _oldest_rows(text_sent_in, text_costs, for_text)
        for_picture = allowance - text_costs[text_rows].sum()
        picture_rows = _oldest_rows(self._row_sent_in, picture_costs, for_picture)
        return np.where(is_picture, picture_rows[rows], text_rows[rows])


def _oldest_rows(sent_in: NDArray[np.int64], costs: NDArray[np.intp], allowance: float) -> Mask:
    """The rows that have waited longest, as many as come nearest the allowance, at least one."""
    waiting = np.flatnonzero(costs)
    waiting = waiting[np.argsort(sent_in[waiting], kind="stable")]
    count = np.searchsorted(np.cumsum(costs[waiting]) - costs[waiting] / 2, allowance)
    is_chosen = np.zeros(len(costs), bool)
    is_chosen[waiting[: max(count, 1)]] = True
    return is_chosen
