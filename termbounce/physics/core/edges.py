"""Edges that wrap or are open. Those that bounce are surfaces like any wall."""

import math

from termbounce.physics.core.bodies import GONE, Ball
from termbounce.physics.core.forces import pair_depth, planets_depth
from termbounce.physics.core.space import WRAP, Space
from termbounce.physics.core.timing import time_to_close, time_to_leave
from termbounce.physics.core.tolerances import LONGEST_TICK, MAX_PUSH, OVERRUN
from termbounce.physics.core.vectors import Vec, add, add_scaled, dot, is_zero, scale, sub, zero


def wrapping_horizon(space: Space, speed: float, gain: float) -> float:
    """How long it is sure that the shortest way to another ball is by the same seams."""
    return time_to_close(min(space.size[0], space.size[1]) / 8.0, -speed, -gain)


def time_to_exit(space: Space, ball: Ball) -> float:
    """When it crosses a seam, or is wholly past an open edge with nothing to bring it back."""
    x, y = ball.position_at(space.now)
    vx, vy = ball.path_velocity_at(space.now)
    ax, ay = ball.acceleration
    gx, gy = space.gravity
    width, height = space.size
    if space.edges == WRAP:
        # Drift has some leeway, or it could carry a ball to and fro for ever.
        past = OVERRUN if is_zero(ball.parting) or ball.island is None else MAX_PUSH * ball.radius
        if min(x, y) < -past or x > width + past or y > height + past:
            return 0.0
        return min(
            time_to_leave(x, -past, width + past, vx, ax),
            time_to_leave(y, -past, height + past, vy, ay),
        )
    if ball.links:
        return math.inf
    radius = ball.radius
    across = min(_escape(x + radius, vx, ax, gx), _escape(width + radius - x, -vx, -ax, -gx))
    up = min(_escape(y + radius, vy, ay, gy), _escape(height + radius - y, -vy, -ay, -gy))
    wait, island = min(across, up), ball.island
    is_in_sight = island is None or space.now + wait < island.due
    if wait == math.inf or not is_in_sight or space.now < ball.bound_until:
        return math.inf
    if not _is_bound(space, ball):
        return wait
    if space.attraction > 0.0:  # asking takes a pass over all the balls
        ball.bound_until = space.now + LONGEST_TICK
    return math.inf


def _escape(gap: float, rate: float, gain: float, gravity: float) -> float:
    """Each is measured inward from one edge."""
    if gravity > 0.0:
        return math.inf
    if gap >= 0.0:
        return time_to_close(gap, rate, gain)
    if rate <= 0.0:
        return 0.0
    is_turned_outside = rate * rate < 2.0 * gap * gain
    return rate / -gain if is_turned_outside else time_to_close(gap, rate, gain)


def _is_bound(space: Space, ball: Ball) -> bool:
    """Whether it lacks the energy to leave the planets and the other balls, or any one ball."""
    if not space.planets and space.attraction == 0.0:
        return False
    velocity, depth = ball.velocity_at(space.now), planets_depth(space, ball)
    mass, momentum = 0.0, zero()
    if space.attraction > 0.0:
        for other in space.balls:
            if other is not ball and other.mode != GONE:
                theirs, per_mass = other.velocity_at(space.now), pair_depth(space, ball, other)
                if _is_slower(sub(velocity, theirs), per_mass * (ball.mass + other.mass)):
                    return True
                depth += per_mass * other.mass
                mass, momentum = mass + other.mass, add_scaled(momentum, theirs, other.mass)
    if mass > 0.0 and not space.planets:
        velocity, depth = sub(velocity, scale(momentum, 1.0 / mass)), depth * (1 + ball.mass / mass)
    return _is_slower(velocity, depth)


def _is_slower(velocity: Vec, depth: float) -> bool:
    return 0.5 * dot(velocity, velocity) < depth


def wrap_round(space: Space, ball: Ball) -> None:
    """Bring a ball whose path starts now back over any seam that it has reached."""
    shift = _lap(ball.position[0], space.size[0]), _lap(ball.position[1], space.size[1])
    ball.position, ball.foothold = add(ball.position, shift), add(ball.foothold, shift)
    space.added -= ball.mass * dot(space.gravity, shift)


def _lap(place: float, extent: float) -> float:
    return -extent * float(math.floor(place / extent))
