"""Where balls have been: the lines that they leave behind, and their ghosts."""

from collections.abc import Callable, Sequence
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Indices
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.loops.batches import copy_recent
from termbounce.render.overlays import Snapshot
from termbounce.render.palette import blend
from termbounce.render.viewport import Viewport

Colorer = Callable[[Indices, Indices], Ints]  # from balls' ids and labels

FADE = 0.45  # the share of the way from the ball's colour to the background
SOLID_SHARE = 0.5  # of a trail's length in time; after it every other dot goes out
MAX_GAP = 0.5  # s; over a longer time a straight line would not be the path taken
TICK = 1 / 240  # s; the unit in which a dot's time is kept, in the place of a colour
MAX_TICKS = 1 << 23  # which leaves it within a colour's bits
MAX_GHOSTS = 5_000  # the newest; more fill the screen all the same
POINT = np.dtype(
    list(zip(Snapshot._fields, (float, np.intp, np.intp, complex, float), strict=True))
)


class Trails:
    """Keeps for each dot when it was last drawn, so that a frame adds only the newest lines."""

    def __init__(self, view: Viewport, wraps: bool, colors: Colorer, background: int) -> None:
        self._view, self._wraps, self._colors, self._background = view, wraps, colors, background
        self._newest: Snapshot | None = None  # of those drawn
        self._oldest = 0.0
        self._start_afresh(0.0)

    def draw(self, dots: Dots, snapshots: Sequence[Snapshot], now: float, seconds: float) -> None:
        oldest = max(now - seconds, snapshots[0].time)
        fresh = list(takewhile(lambda each: each is not self._newest, reversed(snapshots)))
        if len(fresh) == len(snapshots) or self._ticks(now) > MAX_TICKS or oldest < self._oldest:
            self._start_afresh(oldest)
            fresh = list(takewhile(lambda each: each.time >= oldest, reversed(snapshots)))
        if fresh:
            self._extend(fresh[::-1])
        self._newest, self._oldest = snapshots[-1], oldest
        solid = max(now - SOLID_SHARE * seconds, oldest)
        limits = (ink_of(self._ticks(time), Layer.TRAIL) for time in (solid, oldest))
        copy_recent(dots.raster, self._marks.raster, self._times.raster, *limits)

    def _start_afresh(self, time: float) -> None:
        self._marks = Dots(self._view.columns, self._view.rows)
        self._times = self._marks.copy()
        self._epoch = time
        self._heads = np.empty(0, POINT)  # each ball's last point

    def _ticks(self, time: float) -> int:
        return round((time - self._epoch) / TICK)

    def _extend(self, snapshots: Sequence[Snapshot]) -> None:
        points = np.concatenate([self._heads, _points(snapshots)])
        by_ball = np.argsort(points["id"], kind="stable")
        is_same_ball = np.diff(points["id"][by_ball], append=-1) == 0
        heads = points[by_ball[~is_same_ball]]
        self._heads = heads[heads["time"] >= snapshots[-1].time - MAX_GAP]

        previous = np.full(len(points), -1)
        previous[by_ball[1:]] = np.where(is_same_ball[:-1], by_ball[:-1], -1)
        start, end = points[previous[previous >= 0]], points[previous >= 0]  # in order of time
        is_joined = end["time"] - start["time"] <= MAX_GAP
        if self._wraps:
            size, travel = self._view.world_size, end["position"] - start["position"]
            is_joined &= (abs(travel.real) < size.real / 2) & (abs(travel.imag) < size.imag / 2)
        start, end = start[is_joined], end[is_joined]
        lines = self._view.to_dots(start["position"]), self._view.to_dots(end["position"])
        colors = blend(self._colors(end["id"], end["label"]), self._background, FADE)
        self._marks.lines(*lines, colors, Layer.TRAIL)
        self._times.lines(*lines, np.rint((end["time"] - self._epoch) / TICK), Layer.TRAIL)


def draw_ghosts(
    dots: Dots, view: Viewport, snapshots: Sequence[Snapshot], colors: Colorer, background: int
) -> None:
    shown, count = [], 0
    for snapshot in reversed(snapshots):
        shown.append(snapshot)
        if (count := count + len(snapshot.id)) >= MAX_GHOSTS:
            break
    ghosts = _points(shown[::-1])[-MAX_GHOSTS:]
    faded = blend(colors(ghosts["id"], ghosts["label"]), background, FADE)
    dots.rings(view.to_dots(ghosts["position"]), view.radii(ghosts["radius"]), faded, Layer.TRAIL)


def _points(snapshots: Sequence[Snapshot]) -> NDArray[np.void]:
    """A row for each ball of each snapshot."""
    times, *columns = zip(*snapshots, strict=True)
    counts = [len(ids) for ids in columns[0]]
    points = np.empty(sum(counts), POINT)
    points["time"] = np.repeat(times, counts)
    for name, column in zip(Snapshot._fields[1:], columns, strict=True):
        points[name] = np.concatenate(column)
    return points
