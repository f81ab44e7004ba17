"""Regions that swallow balls."""

import numpy as np

from termbounce.physics.arrays import NO_INDICES, Indices, first_of_each, where_true
from termbounce.physics.flight.tracks import Tracks
from termbounce.physics.geometry.surface_index import SurfaceIndex
from termbounce.physics.geometry.surfaces import Piece, Surfaces, tiles
from termbounce.scene.schema import Scene


class Drains:
    def __init__(self, scene: Scene) -> None:
        self.names = scene.drain_names
        regions = np.array([drain.region for drain in scene.drain], float).reshape(-1, 2, 2)
        corners = np.concatenate([np.add(regions, (by.real, by.imag)) for by in tiles(scene)])
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)  # (drains, 2)
        middle = (self._low + self._high).view(complex).ravel() / 2
        radius = np.hypot(*(self._high - self._low).T) / 2
        discs: list[Piece] = [(at, at, size, None) for at, size in zip(middle, radius, strict=True)]
        self.index = SurfaceIndex(Surfaces.from_pieces(discs))

    @np.errstate(divide="ignore", invalid="ignore", over="ignore")
    def entered(self, tracks: Tracks) -> tuple[Indices, Indices]:
        """The balls whose centres entered a drain, however briefly, and the first one each did."""
        if not self.names:
            return NO_INDICES, NO_INDICES
        track, drain = tracks.near(self.index)
        if not len(track):
            return track, drain
        start = tracks.start[track].view(float).reshape(-1, 2)
        travel = tracks.end[track].view(float).reshape(-1, 2) - start
        # The shares of the track at which it meets each pair of sides.
        low, high = (self._low[drain] - start) / travel, (self._high[drain] - start) / travel
        enters = np.fmax.reduce(np.minimum(low, high), axis=1, initial=0)
        leaves = np.fmin.reduce(np.maximum(low, high), axis=1, initial=1)
        inside = where_true(enters <= leaves)
        leg, drain = tracks.leg[track[inside]], drain[inside]
        ball = tracks.ball_of_leg[leg]
        soonest = first_of_each(ball, 2 * leg + enters[inside])
        return ball[soonest], drain[soonest] % len(self.names)
