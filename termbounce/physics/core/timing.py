"""When things touch. Each function gives a time from now, or infinity for never."""

import math
from typing import Final

from termbounce.physics.core.tolerances import ROUNDING
from termbounce.physics.core.vectors import Vec, add_scaled, dot, is_zero, length, snap

ROOT_GAP: Final = 1e-13  # of the distance; the search for an instant ends this near
ROOT_STEPS: Final = 16  # it triples its digits at each step, so only a graze needs over four


def time_to_close(gap: float, rate: float, acceleration: float) -> float:
    """When `gap + rate t + acceleration t^2 / 2` next falls through zero.

    It does so at the speed `s = sqrt(rate^2 - 2 acceleration gap)`. The time is then
    `2 gap / (s - rate)` or, equally, `(s + rate) / -acceleration`. Each form is used where it
    adds numbers of one sign, and so loses no digits.
    """
    square = rate * rate - 2.0 * acceleration * gap
    if square < 0.0 or (rate >= 0.0 and acceleration >= 0.0) or (rate < 0.0 and gap < 0.0):
        return math.inf
    speed = math.sqrt(square)
    if speed == 0.0 and acceleration >= 0.0:
        return math.inf
    return 2.0 * gap / (speed - rate) if rate < 0.0 else (speed + rate) / -acceleration


def time_to_leave(place: float, low: float, high: float, rate: float, acceleration: float) -> float:
    """When a point on a line leaves the range that it is in."""
    return min(
        time_to_close(max(place - low, 0.0), rate, acceleration),
        time_to_close(max(high - place, 0.0), -rate, -acceleration),
    )


def time_to_circle(
    offset: Vec, velocity: Vec, acceleration: Vec, distance: float, horizon: float, creep: float
) -> float:
    """When a point on a parabola comes within a distance of the origin, if it does by a horizon.

    With p, v and a for the offset, velocity and acceleration, the squared distance is

        |p|^2 + 2 (p.v) t + (p.a + |v + a t / 2|^2) t^2.

    Putting in a lower bound for `|v + a t / 2|^2` leaves a quadratic whose root is never late,
    and is exact on a straight path. Moving there and repeating closes in on the instant from
    before, so no impact is missed. A graze may run out of steps, and then gives a time at which
    the gap is still open. A point that is already nearer touches at once, unless it is leaving.
    An approach that is no faster than `creep` is rounding.
    """
    excess = dot(offset, offset) - distance * distance
    excess = excess if excess > 2.0 * ROOT_GAP * distance * distance else 0.0
    if is_zero(acceleration):
        approach = -dot(offset, velocity)
        square = approach * approach - dot(velocity, velocity) * excess
        least = creep * distance
        if approach <= least or square <= least * least:
            return math.inf
        return excess / (approach + math.sqrt(square))
    elapsed, per_distance = 0.0, 1.0 / distance
    for _ in range(ROOT_STEPS):
        ahead = horizon - elapsed
        slowest = dot(velocity, velocity) + min(dot(velocity, acceleration), 0.0) * ahead
        curve = dot(offset, acceleration) + max(slowest, 0.0)
        rate = snap(dot(offset, velocity) * per_distance, 0.0, creep)
        gain = snap(curve * per_distance, 0.0, ROUNDING * length(acceleration))
        wait = time_to_close(0.5 * excess * per_distance, rate, gain)
        if wait > ahead:
            return math.inf
        elapsed += wait
        offset = add_scaled(offset, add_scaled(velocity, acceleration, 0.5 * wait), wait)
        velocity = add_scaled(velocity, acceleration, wait)
        excess = dot(offset, offset) - distance * distance
        if excess <= 2.0 * ROOT_GAP * distance * distance:
            break
    return elapsed
