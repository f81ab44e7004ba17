"""Where the balls' centres went in a step, and a check that none went through a wall."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import Indices, Vectors, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.legs import Legs
from termbounce.physics.surface_index import SurfaceIndex


class Tracks(NamedTuple):
    """A straight line for each leg."""

    leg: Indices
    ball: Indices
    start: Vectors
    end: Vectors

    @classmethod
    def of(cls, legs: Legs, balls: Balls) -> Self:
        """The balls must have arrived: each one's last track ends where it is now."""
        later = legs.later()
        leg = np.concatenate((where_true(~balls.asleep), later))
        ball = legs.ball.take(leg)
        start, end = legs.position.take(leg), balls.position.take(ball)
        start[len(leg) - len(later) :] = turns = legs.position_at(later, legs.start[later])
        track_of = np.empty(legs.count, np.intp)
        track_of[leg] = np.arange(len(leg))
        end[track_of[legs.previous[later]]] = turns
        return cls(leg, ball, start, end)

    def near(self, index: SurfaceIndex) -> tuple[Indices, Indices]:
        half = (self.end - self.start) * 0.5
        return index.near(self.start + half, np.abs(half) + tolerances.TOUCH)


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def count_tunnelled(tracks: Tracks, legs: Legs, arena: Arena) -> int:
    """How often a centre changed sides between a wall's ends. It uses nothing of the solver's."""
    surfaces = arena.surfaces
    track, surface = tracks.near(arena.index)
    start = surfaces.local(surface, tracks.start.take(track))
    end = surfaces.local(surface, tracks.end.take(track))
    crossing = where_true(end.imag / start.imag <= 0)
    if not len(crossing):
        return 0
    surface, start, end = surface[crossing], start[crossing], end[crossing]

    # The leg is a parabola, which may clear an end that its chord does not.
    leg = tracks.leg[track[crossing]]
    bow = legs.acceleration[leg] * surfaces.direction[surface].conjugate()
    bow *= (legs.end[leg] - legs.start[leg]) ** 2 / 2
    slope = (end - start - bow).imag
    root = np.sqrt(np.maximum(slope**2 - 4 * bow.imag * start.imag, 0))
    share = 2 * np.abs(start.imag) / (root - slope * np.sign(start.imag))
    foot = (start + (end - start - bow * (1 - share)) * share).real
    is_through = (foot >= 0) & (foot < surfaces.length[surface]) & ~surfaces.is_edge[surface]
    return int(np.count_nonzero(is_through))
