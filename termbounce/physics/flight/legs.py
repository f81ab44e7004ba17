"""The paths of the balls through one step, as legs of constant acceleration."""

from dataclasses import dataclass

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, Indices, Mask, Vectors, where_true
from termbounce.physics.balls import Balls

Times = Floats | float  # one for each leg, or one for all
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
    resting_until: Floats  # when it runs off the end of its support; NaN if it is not resting

    def travel(self, dt: float) -> Floats:
        """The most that each ball can move in the rest of the step."""
        left = dt - self.time
        travel: Floats = np.abs(self.acceleration)  # in place, which a large scene feels
        travel *= left / 2
        travel += np.abs(self.velocity)
        travel *= left
        travel += tolerances.TOUCH
        return travel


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

    start: Floats
    end: Floats
    # As in Launch
    ball: Indices
    position: Vectors
    velocity: Vectors
    acceleration: Vectors
    spin: Floats
    spin_rate: Floats
    support: Indices
    resting_until: Floats
    # As in Causes
    previous: Indices
    partner: Indices
    lost: Floats
    speed_in: Floats
    stalls: Indices

    def __init__(self, balls: Balls, gravity: complex, dt: float) -> None:
        """Every ball starts in free fall. `first` is a view through which to change that."""
        self.dt, self.has_waiting = dt, False
        self.count = self._ball_count = len(balls)
        self.current: Indices = np.arange(len(balls))
        self._allocate(2 * len(balls) + 32)
        first = slice(len(balls))
        self.ball[first], self.support[first], self.stalls[first] = self.current, balls.support, 0
        self.start[first], self.end[first], self.resting_until[first] = 0, dt, np.nan
        self.position[first], self.velocity[first] = balls.position, balls.velocity
        self.acceleration[first], self.spin[first], self.spin_rate[first] = gravity, balls.spin, 0
        self.first = self._as_stored(first)

    def launch_of(self, legs: Indices) -> Launch:
        launch = self._as_stored(legs)
        launch.position, launch.velocity, _ = self.motion_at(legs, launch.time)
        launch.spin = self.spin_at(legs, launch.time)
        return launch

    def motion_at(self, legs: Indices | slice, time: Times) -> tuple[Vectors, Vectors, Vectors]:
        """Position, velocity and acceleration."""
        return advanced(self.position[legs], self.velocity[legs], self.acceleration[legs], time)

    def spin_at(self, legs: Indices | slice, time: Times) -> Floats:
        return self.spin[legs] + self.spin_rate[legs] * time

    def is_current(self, legs: Indices) -> Mask:
        return np.equal(self.current[self.ball[legs]], legs)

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
        self.support[new], self.resting_until[new] = launch.support, launch.resting_until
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
        np.minimum.at(last_kept, self.ball[legs], legs)
        undone = later[:0]
        while len(found := later[later > last_kept[self.ball[later]]]) > len(undone):
            undone, partners = found, self.partner[found]
            np.minimum.at(last_kept, self.ball[partners], self.previous[partners])
        self.end[undone] = UNDONE
        resumed = self.previous[undone]
        resumed = resumed[where_true(self.end[resumed] != UNDONE)]
        self.end[resumed] = self.dt
        self.current[self.ball[resumed]] = resumed
        return resumed

    def wait(self, legs: Indices, time: Floats) -> None:
        """End these legs with nothing to follow: their balls stand until the step is over."""
        is_current = self.is_current(legs)
        np.minimum.at(self.end, legs[is_current], time[is_current])
        self.has_waiting |= len(legs) > 0

    def stop_at(self, time: Floats) -> None:
        """Have each ball wait from its time on. Balls that have met must have the same time."""
        later = self.later()
        too_late = self.previous[later[self.start[later] > time[self.ball[later]]]]
        self.undo_after(too_late)
        self.wait(self.current, time)

    def _as_stored(self, legs: Indices | slice) -> Launch:
        motion = self.position[legs], self.velocity[legs], self.acceleration[legs]
        turning = self.spin[legs], self.spin_rate[legs]
        resting = self.support[legs], self.resting_until[legs]
        return Launch(self.ball[legs], self.start[legs], *motion, *turning, *resting)

    def _allocate(self, size: int) -> None:
        self._tables = np.empty((3, size), complex), np.empty((7, size)), np.empty((5, size), int)
        vectors, floats, indices = self._tables
        self.position, self.velocity, self.acceleration = vectors
        self.start, self.end, self.spin, self.spin_rate, self.resting_until = floats[:5]
        self.lost, self.speed_in = floats[5:]
        self.ball, self.support, self.previous, self.partner, self.stalls = indices

    def _make_room(self, needed: int) -> None:
        old_tables = self._tables
        self._allocate(2 * needed)
        for old, new in zip(old_tables, self._tables, strict=True):
            new[:, : self.count] = old[:, : self.count]


def advanced(
    position: Vectors, velocity: Vectors, acceleration: Vectors, time: Times
) -> tuple[Vectors, Vectors, Vectors]:
    final = acceleration * time
    final += velocity
    moved = final + velocity
    moved *= time / 2
    moved += position
    return moved, final, acceleration


def free_fall(
    ball: Indices,
    time: Floats,
    position: Vectors,
    velocity: Vectors,
    spin: Floats,
    support: Indices,
    gravity: complex,
) -> Launch:
    count = len(ball)
    falling, flying = np.full(count, gravity), np.full(count, np.nan)
    return Launch(ball, time, position, velocity, falling, spin, np.zeros(count), support, flying)
