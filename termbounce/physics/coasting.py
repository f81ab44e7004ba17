"""A short cut for balls that ignore each other: in any one step, most of them meet nothing."""

from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, dot, where_true
from termbounce.physics.flight.support import slide_or_roll
from termbounce.physics.sources.drains import Drains
from termbounce.physics.tick import Tick


class Sorting(NamedTuple):
    busy: Indices  # the rows that need every stage of the step; never none
    is_gliding: Mask  # others that stay on their supports; the rest fall or sleep


def sort_out(tick: Tick, drains: Drains) -> Sorting | None:
    """Find the balls that may do more than sleep, fall or glide. None if that would not pay."""
    balls, arena, dt = tick.balls, tick.arena, tick.dt
    if arena.ball_collisions or len(balls) < tolerances.COASTING_BALLS:
        return None
    is_awake, most = ~balls.asleep, tolerances.BUSY_SHARE * len(balls)
    is_busy = balls.discrete | balls.pressed | balls.jammed
    is_busy |= (balls.deceleration > 0) | (balls.damping > 0)
    if np.count_nonzero(is_busy & is_awake) > most:
        return None

    # A circle about the middle of each path holds the ball all along it.
    middle = balls.velocity * (dt / 2)
    reach = np.abs(middle)
    is_busy |= reach == 0  # it may be due to sleep
    middle += balls.position
    reach += balls.radius + (abs(arena.gravity) * dt * dt / 2 + tolerances.TOUCH)
    reach[balls.asleep] = -np.inf

    is_gliding = is_on_edge = (balls.support != NONE) & ~is_busy
    if np.count_nonzero(is_gliding):
        is_gliding = _stays_on_support(tick, is_gliding, middle, reach)
        is_on_edge = is_gliding & arena.surfaces.is_edge.take(balls.support)
    ball, surface = arena.index.near(middle, reach, ignore_edges=is_on_edge)
    is_near = arena.surfaces.distance(surface, middle[ball]) < reach[ball]
    is_near &= ~is_gliding[ball] | (surface != balls.support[ball])
    is_busy[ball[where_true(is_near)]] = True
    is_busy[drains.index.near(middle, reach)[0]] = True
    is_busy[is_awake.argmax()] = True
    busy = where_true(is_busy & is_awake)
    return Sorting(busy, is_gliding & ~is_busy) if len(busy) <= most else None


def coast(tick: Tick, is_gliding: Mask) -> None:
    """Move every ball as if nothing were in its way."""
    balls, dt, gravity = tick.balls, tick.dt, tick.arena.gravity
    along = tick.arena.surfaces.direction
    gains = np.append(gravity, dot(gravity, along) * along) * dt  # in flight, then on each surface
    gain = gains.take((balls.support + 1) * is_gliding)
    gain[balls.asleep] = 0
    balls.angle += balls.spin * dt
    if len(rough := where_true(is_gliding & (balls.friction > 0))):
        gain[rough] = _roll(tick, rough)
    travel = gain * 0.5
    travel += balls.velocity
    travel *= dt
    balls.position += travel
    balls.velocity += gain
    balls.calm_time *= balls.asleep
    stopped = rough[np.abs(balls.velocity[rough]) < tolerances.CREEP_SPEED]
    balls.velocity[stopped] = 0
    balls.calm_time[stopped] = dt * (np.abs(balls.spin[stopped]) < tolerances.CREEP_SPEED)


def _stays_on_support(tick: Tick, has_one: Mask, middle: Vectors, reach: Floats) -> Mask:
    """Which balls lie on their supports and move along them, clear of the ends."""
    balls, surfaces = tick.balls, tick.arena.surfaces
    # Picking out most of the balls costs more than trying all of them.
    rows = where_true(has_one) if 2 * np.count_nonzero(has_one) < len(balls) else slice(None)
    support, reach, to_local = balls.support[rows], reach[rows], surfaces.direction.conjugate()
    local = surfaces.local(support, middle[rows])
    is_lying = np.abs((balls.velocity[rows] * to_local.take(support)).imag) < tolerances.CREEP_SPEED
    is_lying &= np.abs(local.imag) - balls.radius[rows] < tolerances.TOUCH
    is_lying &= local.imag * (tick.arena.gravity * to_local).imag.take(support) < 0
    is_lying &= (local.real > reach) & (local.real + reach < surfaces.length.take(support))
    stays = has_one.copy()
    stays[rows] &= is_lying
    return stays


def _roll(tick: Tick, rows: Indices) -> Vectors:
    """Spin these gliding balls, book what friction takes, and return the velocity they gain."""
    balls, surfaces, dt = tick.balls, tick.arena.surfaces, tick.dt
    support, radius = balls.support[rows], balls.radius[rows]
    # Gravity presses each ball onto its support, which tells the side that it lies on.
    tangents = surfaces.direction * np.sign(dot(1j * tick.arena.gravity, surfaces.direction))
    tangent, gravity = tangents[support], (tick.arena.gravity * tangents.conjugate())[support]
    speed, rim_speed = dot(balls.velocity[rows], tangent), balls.spin[rows] * radius
    friction = np.minimum(balls.friction[rows], surfaces.friction[support])
    acceleration, rim_acceleration = slide_or_roll(
        speed, rim_speed, gravity, friction, balls.rolling_resistance[rows], dt
    )
    power = (acceleration - gravity.real) * (speed + acceleration * (dt / 2))
    power += rim_acceleration * (rim_speed + rim_acceleration * (dt / 2)) / 2
    tick.ledger.lost -= float((power * balls.mass[rows]).sum()) * dt
    spin_gain = rim_acceleration * dt / radius
    balls.angle[rows] += spin_gain * (dt / 2)
    balls.spin[rows] += spin_gain
    gain: Vectors = acceleration * dt * tangent
    return gain
