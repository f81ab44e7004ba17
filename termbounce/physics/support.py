"""A ball that rests on one surface: it slides or rolls with a constant acceleration."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NO_INDICES, Floats, Indices, Mask, Vectors, clamp, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.legs import Launch
from termbounce.physics.timing import time_to_close


def rest_on_supports(
    launch: Launch, balls: Balls, arena: Arena, dt: float, has_landed: Mask | None = None
) -> Indices:
    """Change the acceleration of the balls that lie on their supports, and say which they are.

    A ball that has just landed on a peg or a wall's end slides a little along the tangent. That
    does no work, but lifts it clear, so it keeps landing until it is fast enough to fly off.
    """
    which = where_true(launch.support >= 0)
    if not len(which):
        return which
    surfaces, surface, rows = arena.surfaces, launch.support[which], launch.ball[which]
    local, length = surfaces.local(surface, launch.position[which]), surfaces.length[surface]
    is_on_face = (local.real >= 0) & (local.real <= length)
    side = np.where(local.imag < 0, -1.0, 1.0)
    tangent = surfaces.direction[surface] * side  # the ball is to its left
    is_touching = is_on_face & (local.imag * side - balls.radius[rows] < tolerances.TOUCH)
    rounding = NO_INDICES
    if has_landed is not None:
        is_touching |= has_landed[which]
        if len(rounding := where_true(has_landed[which] & ~is_on_face)):
            normal, _ = surfaces.facing(surface[rounding], launch.position[which[rounding]])
            tangent[rounding] = normal * -1j

    to_local = tangent.conjugate()
    velocity, gravity = launch.velocity[which] * to_local, arena.gravity * to_local
    is_resting = is_touching & (np.abs(velocity.imag) < tolerances.CREEP_SPEED) & (gravity.imag < 0)
    duration = np.maximum(dt - launch.time[which], tolerances.INSTANT)
    radius = balls.radius[rows]
    acceleration, rim_acceleration = slide_or_roll(
        velocity.real,
        launch.spin[which] * radius,
        gravity,
        np.minimum(balls.friction[rows], surfaces.friction[surface]),
        balls.rolling_resistance[rows],
        duration,
    )

    travel = (np.abs(velocity.real) + np.abs(acceleration) * duration) * duration
    near_end = np.minimum(local.real, length - local.real) <= travel
    launch.resting_until[which[is_resting]] = np.inf
    leaving = where_true(is_resting & is_on_face & near_end)
    if len(leaving):
        launch.resting_until[which[leaving]] = launch.time[which[leaving]] + _time_to_leave(
            local.real[leaving],
            velocity.real[leaving] * side[leaving],
            acceleration[leaving] * side[leaving],
            length[leaving],
        )

    if len(rounding := rounding[is_resting[rounding]]):
        curve_radius = radius[rounding] + surfaces.thickness[surface[rounding]]
        share = _share_of_weight(velocity.real[rounding], gravity.imag[rounding], curve_radius)
        launch.resting_until[which[rounding]] = launch.time[which[rounding]] + share * dt

    resting = where_true(is_resting)
    which = which[resting]
    launch.acceleration[which] = (acceleration * tangent)[resting]
    launch.spin_rate[which] = (rim_acceleration / radius)[resting]
    return which


def slide_or_roll(
    speed: Floats,
    rim_speed: Floats,
    gravity: Vectors,
    friction: Floats,
    rolling_resistance: Floats,
    duration: Floats,
) -> tuple[Floats, Floats]:
    """The accelerations of the centre and of the rim, for a disc on top of the real axis.

    With f for the friction and b for the braking of the spin, both over the mass, the centre
    gains `g + f` and the rim `2 f + b`. Friction tries to end the slip, `speed + rim_speed`, by
    the end of the duration, and braking tries to end the spin; each has its limit. A rolling disc
    has `3 f = -g - b`, so it gains two thirds of g, and braking of `3 c N` slows it at `c N`.
    """
    load, downhill = -gravity.imag, gravity.real
    most_braking = 3 * rolling_resistance * load * (friction > 0)
    centre_stop, rim_stop = -speed / duration - downhill, -rim_speed / duration
    braking = clamp(rim_stop - 2 * centre_stop, most_braking)
    grip = clamp((centre_stop + rim_stop - braking) / 3, friction * load)
    return downhill + grip, 2 * grip + clamp(rim_stop - 2 * grip, most_braking)


def _share_of_weight(speed: Floats, gravity: Floats, curve_radius: Floats) -> Floats:
    """What a curve bears of a ball's weight. Bearing all for that share of a step is as good."""
    weight = np.maximum(-gravity, tolerances.CREEP_ACCELERATION)
    return np.maximum(1 - speed**2 / (curve_radius * weight), tolerances.LEAST_SLIDE)


def _time_to_leave(along: Floats, speed: Floats, acceleration: Floats, length: Floats) -> Floats:
    return np.minimum(
        time_to_close(along + tolerances.OVERRUN, speed, acceleration),
        time_to_close(length - along + tolerances.OVERRUN, -speed, -acceleration),
    )
