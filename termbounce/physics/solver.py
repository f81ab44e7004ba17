"""The impulses that keep many lasting contacts from closing, all found together.

This is Jacobi iteration: every contact corrects itself at once, as if its balls' masses were
shared out among their contacts, which keeps the corrections from overshooting. Nesterov's
momentum carries a load through a pile n deep in about n iterations instead of n^2.
"""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import (
    Floats,
    Indices,
    Vectors,
    clamp,
    dot,
    first_of_each,
    where_true,
)

CHECK_EVERY = 8  # iterations between tests for convergence


class Network:
    """Bodies joined by contacts. The last body is the ground, with an inverse mass of zero."""

    def __init__(self, first: Indices, second: Indices, normal: Vectors, inverse_mass: Floats):
        self.first, self.second, self.normal = first, second, normal
        self.inverse_mass = inverse_mass
        self._to_local = normal.conjugate()
        shared = inverse_mass * self.total(np.ones(len(first)))
        self._step = 1 / (shared[first] + shared[second])

    def total(self, values: Floats) -> Floats:
        """For each body, the sum over its contacts."""
        bodies = len(self.inverse_mass)
        return np.bincount(self.first, values, bodies) + np.bincount(self.second, values, bodies)

    def velocity_gain(self, impulse: Vectors) -> Vectors:
        """Impulses are in the frames of their normals."""
        momentum, push = np.zeros(len(self.inverse_mass), complex), impulse * self.normal
        np.add.at(momentum, self.first, push)
        np.subtract.at(momentum, self.second, push)
        return momentum * self.inverse_mass

    def solve(
        self,
        velocity: Vectors,
        rim_speed: Floats,
        allowed_closing: Floats,
        friction: Floats,
        braking: Floats,
        guess: Vectors,
    ) -> tuple[Vectors, Vectors, Floats]:
        """The impulses, and the velocities and rim speeds that they leave.

        `braking` is the most rim speed that rolling resistance can take from each body.
        """

        def outcome(impulse: Vectors) -> tuple[Vectors, Floats]:
            rim = rim_speed - 2 * self.inverse_mass * self.total(impulse.imag)
            return velocity + self.velocity_gain(impulse), rim - clamp(rim, braking)

        least, most = tolerances.SOLVER_ITERATIONS
        iterations = min(max(tolerances.SOLVER_WORK // len(guess), least), most)
        impulse = ahead = guess
        slip_step = self._step / 3
        for number in range(iterations):
            moving, rim = outcome(ahead)
            relative = (moving[self.first] - moving[self.second]) * self._to_local
            slip = relative.imag - rim[self.first] - rim[self.second]
            better = np.empty_like(impulse)
            push = np.maximum(ahead.real - (relative.real + allowed_closing) * self._step, 0)
            better.real, better.imag = push, clamp(ahead.imag - slip * slip_step, friction * push)
            change, impulse = better - impulse, better
            if number % CHECK_EVERY == 0 and self._is_settled(change):
                break
            ahead = impulse + change * (number / (number + 3))
        return impulse, *outcome(impulse)

    def separate(self, velocity: Vectors, allowed_closing: Floats) -> Vectors:
        """The least change of velocity, without friction, that closes no faster than allowed."""
        shortfall = (
            -dot(velocity[self.first] - velocity[self.second], self.normal) - allowed_closing
        )
        impulse = ahead = np.maximum(shortfall * self._step, 0)
        for number in range(tolerances.PUSH_ITERATIONS):
            gain = self.velocity_gain(ahead)
            opening = ((gain[self.first] - gain[self.second]) * self._to_local).real
            better = np.maximum(ahead + (shortfall - opening) * self._step, 0)
            impulse, ahead = better, better + (better - impulse) * (number / (number + 3))
        return self.velocity_gain(impulse)

    def _is_settled(self, change: Vectors) -> bool:
        return bool((np.abs(change) < tolerances.SOLVED_SPEED * self._step).all())


def keep_off_surfaces(
    velocity: Vectors, body: Indices, normal: Vectors, allowed_closing: Floats
) -> None:
    """Remove exactly what the iteration left of each body's motion into surfaces."""
    for _ in range(tolerances.WALL_PASSES):
        spare = dot(velocity[body], normal) + allowed_closing
        broken = where_true(spare < -tolerances.CREEP_SPEED / 2)
        if not len(broken):
            return
        worst = broken[first_of_each(body[broken], spare[broken])]
        velocity[body[worst]] -= spare[worst] * normal[worst]
