"""A short cut for balls that ignore each other: in any one step, most of them meet nothing."""

from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, where_true
from termbounce.physics.sources.drains import Drains
from termbounce.physics.tick import Tick


class Sorting(NamedTuple):
    busy: Indices  # the rows that need every stage of the step; never none
    acceleration: Vectors | complex  # which the others keep for the whole step


def sort_out(tick: Tick, drains: Drains) -> Sorting | None:
    """Find the balls that may do more than sleep, fall or glide. None if that would not pay."""
    balls, arena, dt = tick.balls, tick.arena, tick.dt
    if arena.ball_collisions or len(balls) < tolerances.COASTING_BALLS:
        return None
    is_awake, is_supported = ~balls.asleep, balls.support != NONE
    is_busy = balls.discrete | balls.pressed | balls.jammed | (is_supported & (balls.friction > 0))
    is_busy |= (balls.deceleration > 0) | (balls.damping > 0)
    most = tolerances.BUSY_SHARE * len(balls)
    if np.count_nonzero(is_busy & is_awake) > most:
        return None

    # A circle about the middle of each path holds the ball all along it.
    middle = balls.velocity * (dt / 2)
    reach = np.abs(middle)
    is_busy |= reach == 0  # it may be due to sleep
    middle += balls.position
    reach += balls.radius + (abs(arena.gravity) * dt * dt / 2 + tolerances.TOUCH)
    reach[balls.asleep] = -np.inf

    is_gliding = is_supported & is_awake & ~is_busy
    acceleration: Vectors | complex = arena.gravity
    is_on_edge = is_gliding
    if np.count_nonzero(is_gliding):
        is_gliding, acceleration = _glides(tick, is_gliding, middle, reach)
        is_on_edge = is_gliding & arena.surfaces.is_edge.take(balls.support)
    ball, surface = arena.index.near(middle, reach, ignore_edges=is_on_edge)
    is_near = arena.surfaces.distance(surface, middle[ball]) < reach[ball]
    is_near &= ~is_gliding[ball] | (surface != balls.support[ball])
    is_busy[ball[where_true(is_near)]] = True
    is_busy[drains.index.near(middle, reach)[0]] = True
    is_busy[is_awake.argmax()] = True
    busy = where_true(is_busy & is_awake)
    return Sorting(busy, acceleration) if len(busy) <= most else None


def coast(tick: Tick, acceleration: Vectors | complex) -> None:
    """Move every waking ball as if nothing were in its way."""
    balls, dt = tick.balls, tick.dt
    rows = where_true(~balls.asleep) if np.count_nonzero(balls.asleep) else slice(None)
    gain = (acceleration if isinstance(acceleration, complex) else acceleration[rows]) * dt
    travel = balls.velocity[rows] + gain * 0.5
    travel *= dt
    balls.position[rows] += travel
    balls.velocity[rows] += gain
    balls.angle[rows] += balls.spin[rows] * dt
    balls.calm_time[rows] = 0


def _glides(tick: Tick, is_slippery: Mask, middle: Vectors, reach: Floats) -> tuple[Mask, Vectors]:
    """Which balls slide along their supports, clear of the ends; and every ball's acceleration."""
    balls, surfaces, gravity = tick.balls, tick.arena.surfaces, tick.arena.gravity
    support, to_local = balls.support, surfaces.direction.conjugate()
    pull = gravity * to_local  # for each surface
    local = middle - surfaces.start.take(support)
    local *= (turn := to_local.take(support))
    turn *= balls.velocity
    is_gliding = is_slippery & (np.abs(turn.imag) < tolerances.CREEP_SPEED)
    is_gliding &= np.abs(local.imag) - balls.radius < tolerances.TOUCH
    is_gliding &= local.imag * pull.imag.take(support) < 0
    is_gliding &= (local.real > reach) & (local.real + reach < surfaces.length.take(support))
    accelerations = np.append(pull.real * surfaces.direction, gravity)
    return is_gliding, accelerations.take(np.where(is_gliding, support, NONE))
