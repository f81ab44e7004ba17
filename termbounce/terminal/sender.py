"""Keeps a copy of what the terminal shows, and picks which differences to send next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Indices, Mask
from termbounce.render.cells import WIDE_TAIL, Cells
from termbounce.render.escapes import Encoder, bridged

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
        self._shown = Cells(0, 0)
        self._sent_in: NDArray[np.int64] = np.zeros(0, np.int64)  # each cell's last frame
        self._row_sent_in: NDArray[np.int64] = np.zeros(0, np.int64)  # each picture row's
        self._frames = 0

    def forget(self) -> None:
        """Assume nothing about what the terminal shows."""
        self._shown.glyph[:] = UNKNOWN

    def next_frame(self, wanted: Wanted, encoder: Encoder, budget: float) -> Frame:
        """The changes, or the most pressing rows of them that fit in about `budget` bytes."""
        cells = wanted.cells
        if self._shown.planes.shape != cells.planes.shape:
            self._shown = Cells(cells.width, cells.height)
            self._sent_in = np.zeros(cells.glyph.size, np.int64)
            self._row_sent_in = np.zeros(cells.height, np.int64)
            self.forget()
        is_changed = (cells.planes != self._shown.planes).any(axis=0)
        is_changed[:, :-1] |= is_changed[:, 1:] & (cells.glyph[:, 1:] == WIDE_TAIL)
        changed = chosen = bridged(cells, np.flatnonzero(is_changed))
        data = encoder.encode(cells, changed)
        is_picture, rows = wanted.is_picture.take(changed), changed // max(cells.width, 1)
        picture_rows = sent_rows = np.flatnonzero(np.bincount(rows[is_picture]))
        if len(data) > budget:
            is_chosen = self._choose(changed, rows, is_picture, budget / len(data))
            chosen = changed[is_chosen]
            sent_rows = np.flatnonzero(np.bincount(rows[is_picture & is_chosen]))
            data = encoder.encode(cells, chosen)

        self._frames += 1
        self._shown.planes.reshape(4, -1)[:, chosen] = cells.planes.reshape(4, -1)[:, chosen]
        self._sent_in[chosen] = self._row_sent_in[sent_rows] = self._frames
        share = len(sent_rows) / len(picture_rows) if len(picture_rows) else 1.0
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
