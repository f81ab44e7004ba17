"""The paths of the balls through one step, as legs of constant acceleration."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Floats, Indices, Vectors, where_true

UNDONE = -1.0  # the end of a leg that turned out never to happen


@dataclass(slots=True)
class Launch:
    """Some balls, each at the moment when it starts a leg."""

    ball: Indices
    time: Floats
    position: Vectors
    velocity: Vectors
    acceleration: Vectors
    spin: Floats
    spin_rate: Floats
    support: Indices
    expiry: Floats  # when it runs off the end of its support


@dataclass(slots=True)
class Causes:
    """For each leg that an event began: what the event was and what it did."""

    previous: Indices  # the leg that it ended
    partner: Indices  # the other ball's new leg, or else this leg itself
    lost: Floats
    speed_in: Floats  # NaN unless it counts as an impact
    stalls: Indices  # events in a row that made no headway


class Legs:
    """A log in which leg i is the first of ball i, and each event adds a leg for its balls.

    Motion is stored as it would have been at the start of the step, so the difference of two
    legs is their relative motion. Nothing is overwritten, so events can be undone.
    """

    def __init__(self, first: Launch, dt: float) -> None:
        count = len(first.ball)
        self.dt, self.count = dt, count
        self.current = first.ball.copy()
        self.ball, self.start, self.end = first.ball, first.time, np.full(count, dt)
        self.position, self.velocity = first.position, first.velocity
        self.acceleration = first.acceleration
        self.spin, self.spin_rate = first.spin, first.spin_rate
        self.support, self.expiry = first.support, first.expiry
        self.previous = self.partner = self.stalls = np.zeros(count, np.intp)
        self.lost = self.speed_in = np.zeros(count)
        self._ball_count = count

    def position_at(self, legs: Indices | slice, time: Floats) -> Vectors:
        mean_velocity = self.velocity[legs] + self.acceleration[legs] * (time / 2)
        return self.position[legs] + mean_velocity * time

    def motion_at(self, legs: Indices | slice, time: Floats) -> tuple[Vectors, Vectors, Vectors]:
        """Position, velocity and acceleration."""
        return advanced(self.position[legs], self.velocity[legs], self.acceleration[legs], time)

    def spin_at(self, legs: Indices | slice, time: Floats) -> Floats:
        return self.spin[legs] + self.spin_rate[legs] * time

    def later(self) -> Indices:
        """The legs that events began and that still stand, in order for each ball."""
        return where_true(self.end[self._ball_count : self.count] >= 0) + self._ball_count

    def add(self, launch: Launch, causes: Causes) -> Indices:
        new = slice(self.count, self.count + len(launch.ball))
        if new.stop > len(self.ball):
            self._make_room(new.stop)
        self.count = new.stop
        self.ball[new], self.start[new], self.end[new] = launch.ball, launch.time, self.dt
        self.position[new], self.velocity[new], self.acceleration[new] = advanced(
            launch.position, launch.velocity, launch.acceleration, -launch.time
        )
        self.spin[new] = launch.spin - launch.spin_rate * launch.time
        self.spin_rate[new] = launch.spin_rate
        self.support[new], self.expiry[new] = launch.support, launch.expiry
        self.previous[new], self.partner[new] = causes.previous, causes.partner + new.start
        self.lost[new], self.speed_in[new] = causes.lost, causes.speed_in
        self.stalls[new] = causes.stalls
        self.end[causes.previous] = launch.time
        self.current[launch.ball] = legs = np.arange(new.start, new.stop)
        return legs

    def undo_after(self, legs: Indices) -> Indices:
        """Undo all that followed from the ends of these legs. Returns the legs that now go on."""
        later = self.later()
        last_kept = np.full(self._ball_count, self.count)
        last_kept[self.ball[legs]] = legs
        undone = later[:0]
        while len(found := later[later > last_kept[self.ball[later]]]) > len(undone):
            undone, partners = found, self.partner[found]
            np.minimum.at(last_kept, self.ball[partners], self.previous[partners])
        self.end[undone] = UNDONE
        resumed = self.previous[undone]
        resumed = resumed[self.end[resumed] != UNDONE]
        self.end[resumed] = self.dt
        self.current[self.ball[resumed]] = resumed
        return resumed

    def _make_room(self, needed: int) -> None:
        size = needed + 2 * (needed - self._ball_count) + 64

        def grown(column: NDArray[Any]) -> NDArray[Any]:
            larger = np.empty(size, column.dtype)
            larger[: self.count] = column[: self.count]
            return larger

        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and name != "current":
                setattr(self, name, grown(value))


def advanced(
    position: Vectors, velocity: Vectors, acceleration: Vectors, time: Floats
) -> tuple[Vectors, Vectors, Vectors]:
    gain = acceleration * time
    return position + (velocity + gain * 0.5) * time, velocity + gain, acceleration


def coasting(
    ball: Indices,
    time: Floats,
    position: Vectors,
    velocity: Vectors,
    spin: Floats,
    support: Indices,
    gravity: complex,
) -> Launch:
    """A launch into free fall."""
    count = len(ball)
    falling, never = np.full(count, gravity), np.full(count, np.inf)
    return Launch(ball, time, position, velocity, falling, spin, np.zeros(count), support, never)
