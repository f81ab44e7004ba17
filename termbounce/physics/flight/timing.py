"""When things touch. Each function gives a time from now, or infinity for never."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, Indices, Vectors, dot, squared, where_true
from termbounce.physics.geometry.surfaces import Surfaces


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def time_to_close(gap: Floats, rate: Floats, acceleration: Floats) -> Floats:
    """When `gap + rate t + acceleration t^2 / 2` next falls through zero.

    It does so at the speed `s = sqrt(rate^2 - 2 acceleration gap)`. The time is then
    `2 gap / (s - rate)` or, equally, `(s + rate) / -acceleration`. Each form is used where it
    adds numbers of one sign, and so loses no digits.
    """
    speed = np.sqrt(rate * rate - 2 * acceleration * gap)
    time = np.where(rate < 0, 2 * gap / (speed - rate), (speed + rate) / -acceleration)
    is_real = (speed > tolerances.CREEP_SPEED) | (acceleration < -tolerances.CREEP_ACCELERATION)
    return np.where(is_real & (time >= 0), time, np.inf)


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def time_to_disc_straight(offset: Vectors, velocity: Vectors, distance: Floats) -> Floats:
    """When a point at `offset + velocity t` comes within a distance of the origin.

    This is the smaller root of `|offset + velocity t|^2 = distance^2`. A point that is already
    nearer touches at once, unless it is on its way out.
    """
    approach = -dot(offset, velocity)
    excess = np.maximum(squared(offset) - distance * distance, 0.0)
    root = np.sqrt(approach * approach - squared(velocity) * excess)
    hits = np.minimum(approach, root) > tolerances.CREEP_SPEED * distance
    return np.where(hits, excess / (approach + root), np.inf)


def time_to_disc(
    offset: Vectors, velocity: Vectors, acceleration: Vectors, distance: Floats, horizon: Floats
) -> Floats:
    """As `time_to_disc_straight`, for a point on a parabola, looking no further than a horizon.

    With p, v and a for the offset, velocity and acceleration, the squared distance is

        |p|^2 + 2 (p.v) t + (p.a + |v + a t / 2|^2) t^2.

    Putting in a lower bound for `|v + a t / 2|^2` leaves a quadratic whose root is never late.
    Moving there and repeating closes in on the instant from before, so no impact is missed.
    A graze may run out of steps, and then gives a time at which the gap is still open.
    """
    result = np.full(len(offset), np.inf)
    rows, elapsed = np.arange(len(offset)), np.zeros(len(offset))
    excess = np.maximum(squared(offset) - distance * distance, 0)
    for _ in range(tolerances.ROOT_STEPS):
        left = horizon - elapsed
        slowest = squared(velocity) + np.minimum(dot(velocity, acceleration), 0) * left
        curve = dot(offset, acceleration) + np.maximum(slowest, 0)
        wait = time_to_close(
            excess / (2 * distance), dot(offset, velocity) / distance, curve / distance
        )
        is_in_time = wait <= left
        wait[~is_in_time] = 0
        elapsed = elapsed + wait
        result[rows] = np.where(is_in_time, elapsed, np.inf)
        offset = offset + (velocity + acceleration * (wait / 2)) * wait
        excess = squared(offset) - distance * distance
        going = where_true(is_in_time & (excess > 2 * tolerances.ROOT_GAP * distance))
        if not len(going):
            break
        velocity = (velocity + acceleration * wait)[going]
        rows, elapsed, offset, excess = rows[going], elapsed[going], offset[going], excess[going]
        acceleration, distance, horizon = acceleration[going], distance[going], horizon[going]
    return result


def time_to_surface(
    surfaces: Surfaces,
    which: Indices,
    local: Vectors,
    velocity: Vectors,
    acceleration: Vectors | complex,
    radius: Floats,
    horizon: Floats,
) -> Floats:
    """When balls touch these surfaces. `local` is their position as `Surfaces.local` gives it."""
    to_local = surfaces.direction[which].conjugate()
    motion = local, velocity * to_local, acceleration * to_local
    distance = radius + surfaces.thickness[which]
    return time_to_segment(*motion, surfaces.length[which], distance, horizon)


def time_to_segment(
    position: Vectors,
    velocity: Vectors,
    acceleration: Vectors,
    length: Floats,
    distance: Floats,
    horizon: Floats,
) -> Floats:
    """When a point on a parabola comes within a distance of the segment from 0 to `length`.

    Like `time_to_disc`, it may name an earlier time at which to look again.
    """
    side = np.where(position.imag < 0, -1.0, 1.0)
    gap = position.imag * side - distance
    rate, pull = velocity.imag * side, acceleration.imag * side
    # Off an end, a point can be nearer to the line than the distance and touch nothing.
    is_level = (gap < -tolerances.TOUCH) & ((position.real < 0) | (position.real > length))
    time = time_to_close(np.where(is_level, gap, np.maximum(gap, 0)), rate, pull)

    is_in_time = time <= horizon
    if not np.count_nonzero(is_in_time | is_level):
        return time
    wait = np.where(is_in_time, time, 0)
    foot = position.real + (velocity.real + acceleration.real * (wait / 2)) * wait
    hits_face = is_in_time & (foot >= 0) & (foot <= length)
    time[~hits_face] = np.inf

    passing = where_true(is_level | (is_in_time & ~hits_face))
    if len(passing):
        both = np.concatenate((passing, passing))
        offset = np.concatenate((position[passing], position[passing] - length[passing]))
        ends = time_to_disc(
            offset, velocity[both], acceleration[both], distance[both], horizon[both]
        )
        turn = _time_to_turn_back((gap + 2 * distance)[passing], rate[passing], pull[passing])
        time[passing] = np.minimum(np.minimum(time[passing], turn), ends.reshape(2, -1).min(axis=0))
    return time


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def _time_to_turn_back(depth: Floats, rate: Floats, pull: Floats) -> Floats:
    """When a point that is thrown past a segment's end, by over a depth, starts to fall back."""
    turns = (rate < 0) & (pull > 0) & (rate * rate > 2 * pull * depth)
    return np.where(turns, -rate / pull, np.inf)
