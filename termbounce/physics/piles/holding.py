"""What the contact solver hands to the flight: who is held, and who is being pushed clear."""

from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import (
    NO_INDICES,
    Floats,
    Indices,
    Mask,
    Vectors,
    clamp,
    dot,
    look_up,
    where_true,
)
from termbounce.physics.balls import Balls
from termbounce.physics.flight.legs import Causes, Launch, Legs
from termbounce.physics.piles.loads import pair_keys
from termbounce.physics.tick import Tick


class Holding(NamedTuple):
    """A held ball has had the whole step's gravity and contact forces, and goes straight.

    Drift moves a ball out of an overlap without being part of its velocity. Both last until the
    ball's first event. Balls are given as rows, in order.
    """

    held: Indices = NO_INDICES
    kinetic_taken: Floats = np.empty(0)  # from each held ball, by the solver
    taken_back: Floats = np.empty(0)  # and at its release
    steered: Indices = NO_INDICES  # held or drifting
    drift: Vectors = np.empty(0, complex)  # of the steered
    links: tuple[Indices, Indices] = NO_INDICES, NO_INDICES  # the pairs that the solver kept apart
    crowd: Mask = np.empty(0, bool)  # for every ball; among these there are no single impacts
    were_jammed: Indices = NO_INDICES
    squeezed: Indices = NO_INDICES  # too far into another to be left so

    def steer(self, first: Launch, balls: Balls) -> None:
        """Set the first legs of the balls that are asleep, held or drifting."""
        first.acceleration[balls.asleep] = 0
        if len(self.steered):
            first.acceleration[self.held] = 0
            first.velocity[self.held] = balls.velocity[self.held]
            first.velocity[self.steered] += self.drift

    def unsolved(self, first: Indices, second: Indices, balls: Balls) -> tuple[Indices, Indices]:
        """These pairs of balls, without those whose first legs the solver has settled."""
        if not (len(first) and len(self.steered)):
            return first, second
        first, second = self.outside_crowd(first, second)
        a, b = self.links
        solved = np.sort(pair_keys(a, b)[balls.pressed[a] & balls.pressed[b]])
        found, _ = look_up(pair_keys(first, second), solved)
        return np.delete(first, found), np.delete(second, found)

    def outside_crowd(self, first: Indices, second: Indices) -> tuple[Indices, Indices]:
        if not len(self.steered):
            return first, second
        kept = where_true(~(self.crowd[first] & self.crowd[second]))
        return first[kept], second[kept]

    def release(self, tick: Tick, launch: Launch, causes: Causes) -> None:
        """At an event, take back the drift, and from a moving ball the gravity given in advance."""
        if not len(self.steered):
            return
        balls, gravity, dt = tick.balls, tick.arena.gravity, tick.dt
        which, place = look_up(causes.previous, self.steered)
        launch.velocity[which] -= self.drift[place]
        is_struck = causes.partner != np.arange(len(causes.partner))
        self.crowd[launch.ball[is_struck]] = False  # or it would fly through the others
        which, place = look_up(causes.previous, self.held)
        if gravity and len(which):
            rows, down = launch.ball[which], gravity / abs(gravity)
            fall = dot(launch.velocity[which], down)
            unspent = clamp(abs(gravity) * (dt - launch.time[which]), np.abs(fall))
            unspent *= ~balls.discrete[rows]
            launch.velocity[which] -= unspent * down
            taken = balls.mass[rows] * unspent * (fall - unspent / 2)
            causes.lost[which] += taken
            self.taken_back[place] = taken

    def keep_still(self, launch: Launch, balls: Balls) -> None:
        """A held ball that has passed on the whole of a blow is held as it was."""
        if len(self.held):
            is_still = np.abs(launch.velocity) < tolerances.LEAST_IMPACT_SPEED
            is_still &= balls.pressed[launch.ball] & np.isnan(launch.resting_until)
            launch.acceleration[is_still] = 0

    def remove_drift(self, tick: Tick, velocity: Vectors, legs: Legs) -> None:
        """Take the drift out of the first legs' velocities, and book the height that it gave."""
        if len(rows := self.steered):
            balls, ledger, gravity = tick.balls, tick.ledger, tick.arena.gravity
            velocity[rows] -= self.drift * legs.is_current(rows)
            moved = balls.mass[rows] * self.drift * legs.end[rows]
            ledger.added -= float(dot(moved, gravity).sum())
            # The work of contacts is reckoned along the path, of which drift is no true part.
            ledger.lost += float(dot(moved, legs.acceleration[rows] - gravity).sum())
