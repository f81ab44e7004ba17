"""Where the balls' centres went in a step."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices, Vectors
from termbounce.physics.balls import Balls
from termbounce.physics.flight.legs import Legs
from termbounce.physics.geometry.surface_index import SurfaceIndex


class Tracks(NamedTuple):
    """A straight line for each leg."""

    leg: Indices
    ball_of_leg: Indices
    start: Vectors
    end: Vectors

    @classmethod
    def of(cls, legs: Legs, balls: Balls) -> Self:
        """The balls must have arrived: each one's last track ends where it is now."""
        first, later = slice(len(balls)), legs.later()
        turns, _, _ = legs.motion_at(later, legs.start[later])
        leg = np.concatenate((legs.ball[first], later))
        start = np.concatenate((legs.position[first], turns))
        end = np.concatenate((balls.position, balls.position[legs.ball[later]]))
        end[leg.searchsorted(legs.previous[later])] = turns
        return cls(leg, legs.ball, start, end)

    def near(self, index: SurfaceIndex, ignore_edges: bool = False) -> tuple[Indices, Indices]:
        half = self.end - self.start
        half *= 0.5
        reach = np.abs(half) + tolerances.TOUCH
        return index.near(np.add(self.start, half, out=half), reach, ignore_edges)
