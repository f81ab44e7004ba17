"""Edges that wrap or are open. Those that bounce are surfaces like any wall."""

import math

from termbounce.physics.core.forces.fields import pair_depth, planets_depth
from termbounce.physics.core.paths.sliding import steady_field
from termbounce.physics.core.state.bodies import GONE, Body
from termbounce.physics.core.state.space import WRAP, Space
from termbounce.physics.core.timing import time_to_close, time_to_leave
from termbounce.physics.core.tolerances import ROUNDING, SKIN
from termbounce.physics.core.vectors import Vec, add, add_scaled, dot, is_zero, scale, sub, zero


def wrapping_horizon(space: Space, speed: float, gain: float) -> float:
    """How long it is sure that the shortest way to another body is by the same seams."""
    return time_to_close(min(space.size[0], space.size[1]) / 8.0, -speed, -gain)


def time_to_exit(space: Space, body: Body) -> float:
    """When it crosses a seam, or is wholly past an open edge with nothing to bring it back."""
    x, y = body.position_at(space.now)
    vx, vy = body.path_velocity_at(space.now)
    ax, ay = body.acceleration
    gx, gy = steady_field(space, body)
    width, height = space.size
    if space.edges == WRAP:
        # Drift has some leeway, or it could carry a body to and fro for ever.
        past = ROUNDING * (width + height) if is_zero(body.member.drift) else SKIN * body.radius
        if min(x, y) < -past or x > width + past or y > height + past:
            return 0.0
        return min(
            time_to_leave(x, -past, width + past, vx, ax),
            time_to_leave(y, -past, height + past, vy, ay),
        )
    if body.joints or body.drive.laws or space.hand_on(body):
        return math.inf
    radius = body.radius
    across = min(_escape(x + radius, vx, ax, gx), _escape(width + radius - x, -vx, -ax, -gx))
    up = min(_escape(y + radius, vy, ay, gy), _escape(height + radius - y, -vy, -ay, -gy))
    wait, island = min(across, up), body.island
    is_in_sight = island is None or space.now + wait < island.due
    if wait == math.inf or not is_in_sight or space.now < body.member.bound_until:
        return math.inf
    if not _is_bound(space, body):
        return wait
    if island is not None and space.attraction > 0.0:  # asking takes a pass over all the bodies
        body.member.bound_until = space.now + space.step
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


def _is_bound(space: Space, body: Body) -> bool:
    """Whether it lacks the energy to leave the planets and the other bodies, or any one body."""
    if not space.planets and space.attraction == 0.0:
        return False
    velocity, depth = body.velocity_at(space.now), planets_depth(space, body)
    mass, momentum = 0.0, zero()
    if space.attraction > 0.0:
        for other in space.bodies:
            if other is not body and other.mode != GONE:
                theirs, per_mass = other.velocity_at(space.now), pair_depth(space, body, other)
                if _is_slower(sub(velocity, theirs), per_mass * (body.mass + other.mass)):
                    return True
                depth += per_mass * other.mass
                mass, momentum = mass + other.mass, add_scaled(momentum, theirs, other.mass)
    if mass > 0.0 and not space.planets:
        velocity, depth = sub(velocity, scale(momentum, 1.0 / mass)), depth * (1 + body.mass / mass)
    return _is_slower(velocity, depth)


def _is_slower(velocity: Vec, depth: float) -> bool:
    return 0.5 * dot(velocity, velocity) < depth


def wrap_round(space: Space, body: Body) -> None:
    """Bring a body whose path starts now back over any seam that it has reached."""
    shift = _lap(body.position[0], space.size[0]), _lap(body.position[1], space.size[1])
    body.position, support, frame = (
        add(body.position, shift),
        body.support,
        space.frames.get(body.id),
    )
    if support is not None:
        support.centre = add(support.centre, shift)
    if frame is not None:
        frame.start = add(frame.start, shift)
    if body.island is not None:
        body.member.listed_until = -math.inf
    space.added -= body.mass * dot(space.gravity, shift)


def _lap(place: float, extent: float) -> float:
    return -extent * float(math.floor(place / extent))
