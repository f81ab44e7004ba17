"""The impulses that keep many lasting contacts from closing, all found together.

This is Jacobi iteration: every contact corrects itself at once, as if its balls' masses were
shared out among their contacts, which keeps the corrections from overshooting. Nesterov's
momentum carries a load through a pile n deep in about n iterations instead of n^2.
"""

import math
from itertools import count
from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import (
    Floats,
    Indices,
    Vectors,
    clamp,
    dot,
    first_of_each,
    squared,
    sums,
    where_true,
)

CHECK_EVERY = 8  # iterations between tests for convergence


class Motion(NamedTuple):
    velocity: Vectors
    rim_speed: Floats  # spin times radius


class Network:
    """Bodies joined by contacts. One more body than there are masses stands for the ground."""

    def __init__(self, first: Indices, second: Indices, normal: Vectors, mass: Floats) -> None:
        self.first, self.second = first, second
        self._normal, self._to_local = normal, normal.conjugate()
        self._mass, self._inverse_mass = np.append(mass, 0), np.append(1 / mass, 0)
        self._contact_count = self.total(np.ones(len(first)))
        self._grounded = where_true(second == len(mass))

    def total(self, values: Floats) -> Floats:
        """For each body, the sum over its contacts."""
        bodies = len(self._mass)
        return sums(self.first, values, bodies) + sums(self.second, values, bodies)

    def opening_speed(self, velocity: Vectors) -> Floats:
        return self._relative(velocity).real

    def solve(
        self,
        before: Motion,
        fall: complex,
        allowed_closing: Floats,
        friction: Floats,
        rolling_resistance: Floats,
        guess: Vectors,
    ) -> tuple[Vectors, Motion]:
        """The impulses, each in its normal's frame, and the motion after them and gravity's."""
        free = before.velocity + fall * (self._mass > 0)
        grip = self.total(guess.real * (friction > 0)) * self._inverse_mass
        braking, spin_gain = 3 * rolling_resistance * grip, -2 * self._inverse_mass
        inverse_mass = self._inverse_mass.astype(complex)  # so that no iteration has to convert it

        def outcome(impulse: Vectors) -> Motion:
            rim_speed = before.rim_speed + spin_gain * self.total(impulse.imag)
            velocity = free + self._momentum(impulse) * inverse_mass
            return Motion(velocity, rim_speed - clamp(rim_speed, braking))

        step = self._step(self._inverse_mass)
        slip_step, settled = step / 3, self._tolerance(fall) * step
        impulse = ahead = guess
        run_up = 0
        for number in count(1):
            velocity, rim_speed = outcome(ahead)
            relative = self._relative(velocity)
            slip = relative.imag - rim_speed.take(self.first) - rim_speed.take(self.second)
            push = np.maximum(ahead.real - (relative.real + allowed_closing) * step, 0)
            better = push.astype(complex)
            better.imag = clamp(ahead.imag - slip * slip_step, friction * push)
            change, impulse = better - impulse, better
            if number % CHECK_EVERY == 0:
                if (np.abs(change) < settled).all() or number >= self._iterations(push, fall):
                    break
                if (dot(better - ahead, change) / step).sum() < 0:  # momentum has overshot
                    run_up = 0
            ahead = impulse + change * (run_up / (run_up + 3))
            run_up += 1

        after = outcome(impulse)
        self._keep_off_ground(after.velocity, allowed_closing)
        kick = Motion(after.velocity - free, after.rim_speed - before.rim_speed)
        if (share := self._share_without_gain(before, kick, fall)) < 1:
            after = Motion(free + share * kick.velocity, before.rim_speed + share * kick.rim_speed)
            self._keep_off_ground(after.velocity, allowed_closing)
        return impulse * share * (impulse.real > tolerances.CREEP_SPEED * step), after

    def separate(self, allowed_closing: Floats, iterations: int) -> Vectors:
        """The least motion that closes no contact faster than allowed, which may be negative.

        It stands for no momentum, so the bodies count as equal: that converges soonest.
        """
        is_movable = np.sign(self._mass)
        step = self._step(is_movable)
        impulse = ahead = np.maximum(-allowed_closing * step, 0)
        for number in range(iterations):
            opening = self.opening_speed(self._momentum(ahead) * is_movable)
            better = np.maximum(ahead - (opening + allowed_closing) * step, 0)
            impulse, ahead = better, better + (better - impulse) * (number / (number + 3))
        velocity: Vectors = self._momentum(impulse) * is_movable
        self._keep_off_ground(velocity, allowed_closing)
        return velocity

    def _relative(self, velocity: Vectors) -> Vectors:
        return (velocity.take(self.first) - velocity.take(self.second)) * self._to_local

    def _momentum(self, impulse: Vectors | Floats) -> Vectors:
        momentum, push = np.zeros(len(self._mass), complex), impulse * self._normal
        np.add.at(momentum, self.first, push)
        np.subtract.at(momentum, self.second, push)
        return momentum

    def _step(self, inverse_mass: Floats) -> Floats:
        shared = inverse_mass * self._contact_count
        return 1 / (shared[self.first] + shared[self.second])

    def _tolerance(self, fall: complex) -> float:
        if len(self.first) <= tolerances.FEW_CONTACTS:
            return tolerances.CREEP_SPEED
        return tolerances.SOLVED_SHARE * abs(fall) + tolerances.LEAST_IMPACT_SPEED

    def _iterations(self, push: Floats, fall: complex) -> float:
        """The more weight a contact bears, as in a deep pile, the longer it takes to find."""
        least, most = tolerances.SOLVER_ITERATIONS
        wanted = float(most)
        if fall and len(push) > tolerances.FEW_CONTACTS:
            weights = push * self._inverse_mass.take(self.first) / abs(fall)
            wanted = least + tolerances.ITERATIONS_PER_WEIGHT * math.sqrt((weights**2).mean())
        return max(min(wanted, most, tolerances.SOLVER_WORK / len(push)), least)

    def _keep_off_ground(self, velocity: Vectors, allowed_closing: Floats) -> None:
        """Remove exactly what the iteration left of each body's motion into the ground."""
        contacts = self._grounded
        body, normal, allowed = (
            self.first[contacts],
            self._normal[contacts],
            allowed_closing[contacts],
        )
        for _ in range(tolerances.WALL_PASSES):
            spare = dot(velocity[body], normal) + allowed
            broken = where_true(spare < -tolerances.CREEP_SPEED / 2)
            if not len(broken):
                return
            worst = broken[first_of_each(body[broken], spare[broken])]
            velocity[body[worst]] -= spare[worst] * normal[worst]

    def _share_without_gain(self, before: Motion, kick: Motion, fall: complex) -> float:
        """How much of the kick can be given before the step ends with more energy than it began.

        An unfinished solution may push too hard. With a share s of it, and a step's travel at the
        resulting velocity, the energy grows by `a s^2 + b s - c`.
        """
        a = (self._mass * (squared(kick.velocity) / 2 + kick.rim_speed**2 / 4)).sum()
        work = dot(before.velocity, kick.velocity) + before.rim_speed * kick.rim_speed / 2
        b, c = (self._mass * work).sum(), self._mass.sum() * abs(fall) ** 2 / 2
        if a == 0 or a + b - c <= tolerances.ENERGY_ROUNDING * a:
            return 1.0
        return float((math.sqrt(b * b + 4 * a * c) - b) / (2 * a))
