"""The fading lines that balls leave behind."""

import numpy as np

from termbounce.physics.arrays import Indices, Vectors
from termbounce.render import raster
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.palette import blend
from termbounce.render.viewport import Viewport

LIFETIME = 1.2  # s of simulated time
SOLID_SHARE = 0.5  # of the lifetime; after it every other dot goes out
FADE = 0.45  # the share of the way from the ball's colour to the background
MAX_GAP = 0.5  # s; over a longer time a straight line would not be the path taken
MAX_TRAILED = 2_000  # balls; the trails of more fill the screen all the same


class Trails:
    """Remembers for each dot when it goes out, so the cost is that of the canvas."""

    def __init__(self, view: Viewport, background: int) -> None:
        self._view, self._background = view, background
        canvas = Dots(view.columns, view.rows)
        self._ink = canvas.ink
        self._goes_out_at = np.full(canvas.ink.shape, -np.inf)
        is_early = np.indices(canvas.ink.shape).sum(axis=0) % 2 == 1
        self._lifetime = np.where(is_early, LIFETIME * SOLID_SHARE, LIFETIME)
        self._time = -np.inf
        self._ids: Indices = np.empty(0, np.int64)
        self._positions: Vectors = np.empty(0, np.complex128)

    def extend(
        self, time: float, ids: Indices, positions: Vectors, colors: Ints, wraps: bool
    ) -> None:
        """Join each ball's last position to its present one. `ids` are in rising order."""
        ids, positions = ids[-MAX_TRAILED:].copy(), positions[-MAX_TRAILED:].copy()
        if time < self._time:
            self._goes_out_at[self._goes_out_at > time + self._lifetime] = -np.inf
        elif 0 < time - self._time <= MAX_GAP:
            _, before, now = np.intersect1d(self._ids, ids, assume_unique=True, return_indices=True)
            start, end = self._positions[before], positions[now]
            if wraps:
                size, travel = self._view.world_size, end - start
                is_jump = (abs(travel.real) > size.real / 2) | (abs(travel.imag) > size.imag / 2)
                start[is_jump] = end[is_jump]
            self._mark(time, start, end, blend(colors[-MAX_TRAILED:][now], self._background, FADE))
        self._time, self._ids, self._positions = time, ids, positions

    def draw(self, dots: Dots) -> None:
        np.copyto(dots.ink, self._ink, where=(self._goes_out_at > self._time) & (dots.ink == 0))

    def _mark(self, time: float, start: Vectors, end: Vectors, colors: Ints) -> None:
        height, width = self._ink.shape
        start, end = self._view.to_dots(start), self._view.to_dots(end)
        for line, x, y in raster.lines(start, end, width, height, dash=0):
            self._goes_out_at[y, x] = time + self._lifetime[y, x]
            self._ink[y, x] = ink_of(colors[line], Layer.TRAIL)
