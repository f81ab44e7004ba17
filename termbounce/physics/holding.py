"""What the contact solver hands to the flight: who is held, and who is being pushed clear."""

from dataclasses import dataclass, field

import numpy as np

from termbounce.physics.arrays import NO_INDICES, Indices, Vectors, dot, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.ledger import Ledger
from termbounce.physics.legs import Causes, Launch, Legs


@dataclass(frozen=True, slots=True)
class Holding:
    """A held ball has had the whole step's gravity and contact forces, and goes straight.

    Drift moves a ball out of an overlap without being part of its velocity. Both last until the
    ball's first event.
    """

    dt: float
    held: Indices = field(default_factory=lambda: NO_INDICES)
    rows: Indices = field(default_factory=lambda: NO_INDICES)  # held or drifting, in order
    drift: Vectors = field(default_factory=lambda: np.empty(0, complex))  # of those rows
    solved_keys: Indices = field(default_factory=lambda: NO_INDICES)

    def steer(self, launch: Launch, balls: Balls) -> None:
        """Set the first legs of the balls that are asleep, held or drifting."""
        launch.acceleration[balls.asleep] = 0
        if len(self.rows):
            launch.acceleration[self.held] = 0
            launch.velocity[self.held] = balls.velocity[self.held]
            launch.velocity[self.rows] += self.drift

    def unsolved(self, first: Indices, second: Indices) -> tuple[Indices, Indices]:
        """These pairs of balls, without those that the solver has kept apart."""
        if not len(self.solved_keys):
            return first, second
        keys = pair_keys(first, second)
        found = self.solved_keys.take(self.solved_keys.searchsorted(keys), mode="clip")
        return first[found != keys], second[found != keys]

    def release(self, launch: Launch, causes: Causes, balls: Balls, gravity: complex) -> None:
        """At an event, take back the drift, and the gravity that was given in advance."""
        if not len(self.rows):
            return
        which, place = _find(causes.previous, self.rows)
        launch.velocity[which] -= self.drift[place]
        if gravity and len(self.held):
            which, _ = _find(causes.previous, self.held)
            which = which[~balls.discrete[launch.ball[which]]]
            down = gravity / abs(gravity)
            fall = np.maximum(dot(launch.velocity[which], down), 0)
            unspent = abs(gravity) * (self.dt - launch.time[which])
            slower = np.sqrt(np.maximum(fall * (fall - 2 * unspent), 0))
            launch.velocity[which] -= (fall - slower) * down
            causes.lost[which] += balls.mass[launch.ball[which]] * (fall**2 - slower**2) / 2

    def remove_drift(
        self, velocity: Vectors, legs: Legs, balls: Balls, gravity: complex, ledger: Ledger
    ) -> None:
        """Take the drift out of the first legs' velocities, and book the height that it gave."""
        if not len(self.rows):
            return
        velocity[self.rows] -= self.drift
        moved = balls.mass[self.rows] * self.drift * legs.end[self.rows]
        ledger.added -= float(dot(moved, gravity).sum())
        # The work of contacts is reckoned along the path, of which the drift is no true part.
        ledger.lost += float(dot(moved, legs.acceleration[self.rows] - gravity).sum())


def pair_keys(a: Indices, b: Indices) -> Indices:
    """One number for each pair, whichever way round it is."""
    return np.minimum(a, b) << 32 | np.maximum(a, b)


def _find(wanted: Indices, among: Indices) -> tuple[Indices, Indices]:
    """Which of the wanted are in a sorted array, and where."""
    place = among.searchsorted(wanted)
    which = where_true(among.take(place, mode="clip") == wanted)
    return which, place[which]
