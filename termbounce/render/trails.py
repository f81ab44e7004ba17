"""Where balls have been: the lines that they leave behind, and their ghosts."""

from collections.abc import Sequence
from itertools import takewhile
from math import inf

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render.bodies import rim_of
from termbounce.render.dots import Dots, Layer, inks_of
from termbounce.render.loops.trails import Tracks
from termbounce.render.overlays import Paths, Snapshot
from termbounce.render.palette import BallColors
from termbounce.render.viewport import Viewport

LONGEST_GAP = 30  # steps; over more, a straight line would not be the path taken
SOLID_SHARE = 0.5  # of a trail's length in time; after it every other dot goes out
MAX_GHOSTS = 5_000  # the newest; more fill the screen all the same


class Trails:
    """A frame adds only the newest lines, unless the past has changed."""

    def __init__(self, view: Viewport, wraps: bool, colors: BallColors, step: float) -> None:
        self._view, self._colors, self._gap = view, colors, LONGEST_GAP * step
        half_world = (view.far_corner - view.origin).conjugate() / 2
        self._seams = (half_world.real, half_world.imag) if wraps else (inf, inf)
        self._tracks = Tracks(0, 0, inf, inf, inf)
        self._newest: Snapshot | None = None  # of those drawn
        self._oldest = inf  # s

    def draw(self, dots: Dots, snapshots: Sequence[Snapshot], now: float, seconds: float) -> None:
        oldest = max(now - seconds, snapshots[0].time)
        fresh = list(takewhile(lambda each: each is not self._newest, reversed(snapshots)))
        if len(fresh) == len(snapshots) or oldest < self._oldest:
            self._tracks = Tracks(self._view.columns, self._view.rows, *self._seams, self._gap)
            fresh = list(takewhile(lambda each: each.time >= oldest, reversed(snapshots)))
        if fresh:
            self._extend(fresh[::-1])
        self._newest, self._oldest = snapshots[-1], oldest
        self._tracks.copy_to(dots.raster, now - SOLID_SHARE * seconds, oldest)

    def _extend(self, snapshots: Sequence[Snapshot]) -> None:
        times, ids, labels, positions, *_ = zip(*snapshots, strict=True)
        balls = np.concatenate(ids)
        self._tracks.extend(
            np.repeat(np.array(times, float), list(map(len, ids))),
            balls,
            self._view.to_dots(np.concatenate(positions)).view(np.float64),
            inks_of(self._colors(balls, np.concatenate(labels)), Layer.TRAIL),
        )


def draw_ghosts(
    dots: Dots,
    view: Viewport,
    snapshots: Sequence[Snapshot],
    colors: BallColors,
    simulation: Simulation,
) -> None:
    """A box, a bar or a polygon has ghosts only while it is in the world, which knows its shape."""
    shown, count = [], 0
    for snapshot in reversed(snapshots):
        shown.append(snapshot[1:])
        if (count := count + len(snapshot.id)) >= MAX_GHOSTS:
            break
    columns = (np.concatenate(each)[-MAX_GHOSTS:] for each in zip(*reversed(shown), strict=True))
    ids, labels, positions, radii, angles, shapes = columns
    inks, is_ball = colors(ids, labels), shapes == 0
    centres = view.to_dots(positions[is_ball])
    dots.rings(centres, view.radii(radii[is_ball]), inks[is_ball], Layer.TRAIL)
    for body in np.intersect1d(ids[~is_ball], simulation.balls.id).tolist():
        corners, rounding = simulation.outline(body)
        own = np.flatnonzero(ids == body)[:, None]
        rim = rim_of(corners, rounding) if len(corners) > 2 else np.array(corners)
        points = view.to_dots(positions[own] + rim * np.exp(1j * angles[own]))
        dots.lines(points[:, :-1], points[:, 1:], inks[own], Layer.TRAIL)


def draw_former_paths(
    dots: Dots, view: Viewport, paths: Paths, wraps: bool, colors: BallColors
) -> None:
    half_world = view.world_size / 2 if wraps else complex(inf, inf)
    for color, points in zip(colors(paths.id, paths.label), paths.points, strict=True):
        moves, at = np.diff(points), view.to_dots(points)
        is_near = (abs(moves.real) < half_world.real) & (abs(moves.imag) < half_world.imag)
        dots.lines(at[:-1][is_near], at[1:][is_near], color, Layer.PAPER, dash=1)
