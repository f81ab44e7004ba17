"""A ball that rests on one surface: it slides or rolls with a constant acceleration."""

from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NO_INDICES, Floats, Indices, Mask, Vectors, clamp, where_true
from termbounce.physics.flight.legs import Launch
from termbounce.physics.flight.timing import time_to_close
from termbounce.physics.geometry.surfaces import Surfaces
from termbounce.physics.tick import Tick


class _Perch(NamedTuple):
    """How balls stand to their supports."""

    is_touching: Mask
    tangent: Vectors  # with the ball to its left
    behind: Floats  # the distances along the tangent to the support's two ends
    ahead: Floats
    rounding: Indices  # those that have landed on a peg or an end


def rest_on_supports(tick: Tick, launch: Launch, has_landed: Mask | None = None) -> Indices:
    """Change the acceleration of the balls that lie on their supports, and say which they are.

    A ball that has just landed on a peg or a wall's end slides a little along the tangent. That
    does no work, but lifts it clear, so it keeps landing until it is fast enough to fly off.
    """
    which = where_true(launch.support >= 0)
    if not len(which):
        return which
    balls, surface, rows = tick.balls, launch.support[which], launch.ball[which]
    radius, time = balls.radius[rows], launch.time[which]
    landed = NO_INDICES if has_landed is None else where_true(has_landed[which])
    perch = _perch(tick.arena.surfaces, surface, launch.position[which], radius, landed)
    to_local = perch.tangent.conjugate()
    velocity, gravity = launch.velocity[which] * to_local, tick.arena.gravity * to_local
    is_level = np.abs(velocity.imag) < tolerances.CREEP_SPEED
    resting = where_true(perch.is_touching & is_level & (gravity.imag < 0))

    duration = np.maximum(tick.dt - time, tolerances.INSTANT)
    acceleration, rim_acceleration = slide_or_roll(
        velocity.real,
        launch.spin[which] * radius,
        gravity,
        np.minimum(balls.friction[rows], tick.arena.surfaces.friction[surface]),
        balls.rolling_resistance[rows],
        duration,
    )
    stay = _time_to_leave(perch, velocity.real, acceleration, duration)
    if len(rounding := perch.rounding):
        curve_radius = radius[rounding] + tick.arena.surfaces.thickness[surface[rounding]]
        share = _share_of_weight(velocity.real[rounding], gravity.imag[rounding], curve_radius)
        stay[rounding] = share * tick.dt

    which = which[resting]
    launch.acceleration[which] = (acceleration * perch.tangent)[resting]
    launch.spin_rate[which] = (rim_acceleration / radius)[resting]
    launch.resting_until[which] = (time + stay)[resting]
    return which


def slide_or_roll(
    speed: Floats,
    rim_speed: Floats,
    gravity: Vectors,
    friction: Floats,
    rolling_resistance: Floats,
    duration: Floats | float,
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


def _perch(
    surfaces: Surfaces, surface: Indices, position: Vectors, radius: Floats, landed: Indices
) -> _Perch:
    local, length = surfaces.local(surface, position), surfaces.length.take(surface)
    is_on_face = (local.real >= 0) & (local.real <= length)
    is_touching = is_on_face & (np.abs(local.imag) - radius < tolerances.TOUCH)
    is_touching[landed] = True
    tangent, behind = surfaces.direction.take(surface), local.real
    below = where_true(local.imag < 0)
    tangent[below] *= -1
    behind[below] = length[below] - behind[below]
    if len(rounding := landed[~is_on_face[landed]]):
        tangent[rounding] = -1j * surfaces.facing(surface[rounding], position[rounding])[0]
    return _Perch(is_touching, tangent, behind, length - behind, rounding)


def _share_of_weight(speed: Floats, gravity: Floats, curve_radius: Floats) -> Floats:
    """What a curve bears of a ball's weight. Bearing all for that share of a step is as good."""
    weight = np.maximum(-gravity, tolerances.CREEP_ACCELERATION)
    return np.maximum(1 - speed**2 / (curve_radius * weight), tolerances.LEAST_SLIDE)


def _time_to_leave(perch: _Perch, speed: Floats, acceleration: Floats, duration: Floats) -> Floats:
    time = np.full(len(speed), np.inf)
    travel = (np.abs(speed) + np.abs(acceleration) * duration) * duration
    near_end = where_true(perch.is_touching & (np.minimum(perch.behind, perch.ahead) <= travel))
    if len(near_end):
        speed, acceleration = speed[near_end], acceleration[near_end]
        time[near_end] = np.minimum(
            time_to_close(perch.behind[near_end] + tolerances.OVERRUN, speed, acceleration),
            time_to_close(perch.ahead[near_end] + tolerances.OVERRUN, -speed, -acceleration),
        )
    return time
