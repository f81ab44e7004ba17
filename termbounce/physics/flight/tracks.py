"""Where the balls' centres went in a step."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices, Vectors, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.flight.legs import Legs
from termbounce.physics.geometry.surface_index import SurfaceIndex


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
