"""What a command sets going for more than one step: a pour, a burst's ring, a shake."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Vectors
from termbounce.sandbox import spawning
from termbounce.sandbox.state import State

POUR_EVERY = 2  # steps
RING_STEPS = 18
BURST_REACH = 0.35  # world sizes
BURST_SPEED = 1.4  # world sizes a second, at its centre
SHAKE_SPEED = 0.5  # world sizes a second
SHAKE_EVERY = 6  # steps
SHAKE = (0, 0.6 + 1j, -0.6 - 1j, -0.6 + 1j, 0.6 - 1j, 0)  # the world's velocity; it ends in place


class Stream(NamedTuple):
    """Small balls from a point, until the hand lets go."""

    at: complex
    first_step: int

    def act(self, state: State) -> bool:
        age = state.simulation.steps - self.first_step
        if age >= 0 and age % POUR_EVERY == 0 and state.simulation.count < state.most_bodies:
            spawning.pour(state, self.at)
        return True


class Ring(NamedTuple):
    """All that is left of a burst is its picture."""

    at: complex
    reach: float
    first_step: int

    def age(self, state: State) -> float:
        """From just over 0 to 1."""
        return (state.simulation.steps - self.first_step + 1) / RING_STEPS

    def act(self, state: State) -> bool:
        return self.age(state) <= 1


class Shaking(NamedTuple):
    """Seen from inside a shaken box, all bodies take the opposite of each jolt that it gets."""

    first_step: int

    def act(self, state: State) -> bool:
        turn, between = divmod(state.simulation.steps - self.first_step, SHAKE_EVERY)
        if not between:
            upright = cmath.rect(SHAKE_SPEED * state.brisk_speed, math.radians(state.gravity.tilt))
            jolt = upright * (SHAKE[turn + 1] - SHAKE[turn])
            _kick(state, np.full(state.simulation.count, -jolt))
        return turn + 2 < len(SHAKE)


class KeepAwake:
    """It does nothing but keep the steps coming."""

    def act(self, state: State) -> bool:
        return True


def burst_reach(state: State) -> float:
    return BURST_REACH * state.length


def burst(state: State, at: complex) -> Ring:
    """Send the bodies near a point away from it, the nearest fastest."""
    away, reach = state.simulation.balls.position - at, burst_reach(state)
    speed = BURST_SPEED * state.brisk_speed * np.maximum(1 - abs(away) / reach, 0)
    _kick(state, speed * np.exp(1j * np.angle(away)))
    return Ring(at, reach, state.simulation.steps)


def _kick(state: State, changes: Vectors) -> None:
    """Change each body's velocity."""
    simulation, balls = state.simulation, state.simulation.balls
    for body_id, impulse in zip(balls.id.tolist(), (balls.mass * changes).tolist(), strict=True):
        if impulse:
            simulation.apply_impulse(body_id, impulse)
    state.thrown_at = simulation.time
