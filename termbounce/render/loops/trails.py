"""Lines that join each ball's places, and fade."""

from collections.abc import Iterable
from typing import final

from librt.vecs import vec
from mypy_extensions import i32, i64

from termbounce.render.loops.raster import DARK, DOTS_ACROSS, DOTS_DOWN, Raster


@final
class Head:
    """The newest end of one ball's trail."""

    def __init__(self, x: float, y: float, time: float) -> None:
        self.x = x
        self.y = y
        self.time = time


@final
class Tracks:
    """Keeps for each dot its ink and when it was last drawn, so its size is that of the canvas."""

    def __init__(
        self, columns: i64, rows: i64, seam_across: float, seam_down: float, gap: float
    ) -> None:
        """Places are not joined over a seam, in dots, or over a gap, in time."""
        self._gap = gap
        self._raster = Raster(columns, rows)
        self._raster.times = vec[float]([0.0] * len(self._raster.ink))
        self._seam_across = seam_across
        self._seam_down = seam_down
        self._heads: dict[int, Head] = {}
        self._swept_at = 0.0

    def extend(
        self,
        instants: Iterable[float],
        balls: Iterable[i64],
        places: Iterable[float],
        colors: Iterable[i32],
    ) -> None:
        """A row is one ball at one time, and they come in order of time."""
        raster, times, ids = self._raster, vec[float](instants), vec[i64](balls)
        at, inks = vec[float](places), vec[i32](colors)
        for row in range(len(ids)):
            x, y, time = at[2 * row], at[2 * row + 1], times[row]
            head = self._heads.get(ids[row])
            if head is None:
                self._heads[ids[row]] = Head(x, y, time)
                continue
            is_near = abs(x - head.x) < self._seam_across and abs(y - head.y) < self._seam_down
            raster.now = time
            if is_near and time - head.time <= self._gap:
                raster.line(head.x, head.y, x, y, inks[row], 0)
            head.x, head.y, head.time = x, y, time
        if raster.now > self._swept_at + 2 * self._gap:  # forget the balls that are gone
            self._swept_at, since = raster.now, raster.now - self._gap
            self._heads = {ball: last for ball, last in self._heads.items() if last.time >= since}

    def copy_to(self, raster: Raster, solid: float, oldest: float) -> None:
        """The dots drawn after the time `solid`, and every other one drawn after `oldest`."""
        own = self._raster
        for cell in range(len(own.is_touched)):
            if not own.is_touched[cell]:
                continue
            corner, is_alive = own.corner_of(cell), False
            for dot in range(DOTS_ACROSS * DOTS_DOWN):
                index = corner + (dot >> 1) * own.width + (dot & 1)
                if own.ink[index] != DARK and (time := own.times[index]) > oldest:
                    is_alive = True
                    if raster.ink[index] == DARK and (time > solid or ((dot >> 1) + dot) & 1 == 0):
                        raster.ink[index] = own.ink[index]
                        raster.is_touched[cell] = True
            own.is_touched[cell] = is_alive
