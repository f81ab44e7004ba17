"""The forces that need no contact: gravity, planets, attraction, springs and drag."""

import math

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.bodies import GONE, SPRING, Ball, Island, Link
from termbounce.physics.core.space import Space
from termbounce.physics.core.surfaces import Piece
from termbounce.physics.core.tolerances import CREEP_SPEED, LEAST_SPEED
from termbounce.physics.core.vectors import Vec, add, add_scaled, dot, length, scale, sub, zero


def apply_forces(space: Space, island: Island) -> None:
    """Set each ball's `field` and `applied` as they are now, and measure the links."""
    island.field_power = 0.0
    for ball in island.balls:
        if ball.mode != GONE:
            ball.applied = ball.field = field_on(space, ball)
            for piece, pull in space.planets:
                if space.is_moving(piece):
                    centre = space.place(piece, piece.origin, space.now)
                    velocity = space.movers[piece.mover].velocity_at(piece, centre, space.now)
                    force = scale(_toward_planet(space, ball, piece, pull), ball.mass)
                    island.field_power += dot(force, velocity)
    for link in island.links:
        measure_link(link, space.now)
        if link.kind == SPRING:
            first, last = link.first, link.last
            force_size = link.stiffness * (link.rest_length - link.length)
            first.applied = add_scaled(first.applied, link.first_away, force_size / first.mass)
            last.applied = add_scaled(last.applied, link.last_away, force_size / last.mass)


def field_on(space: Space, ball: Ball) -> Vec:
    field = space.gravity
    for piece, pull in space.planets:
        field = add(field, _toward_planet(space, ball, piece, pull))
    if space.attraction == 0.0:
        return field
    if not ball.is_discrete:  # a discrete ball keeps the pull that its step began with
        attract(space)
    return add(field, ball.attraction)


def to_planet(space: Space, ball: Ball, piece: Piece) -> Vec:
    return sub(space.place(piece, piece.origin, space.now), ball.position_at(space.now))


def _toward_planet(space: Space, ball: Ball, piece: Piece, pull: float) -> Vec:
    offset = to_planet(space, ball, piece)
    distance = max(length(offset), piece.radius)
    return scale(offset, pull / (distance * distance * distance))


def well(distance: float, radius: float) -> float:
    """`1 / distance`, but finite within the radius, where the pull falls as inside the Earth."""
    if distance >= radius:
        return 1.0 / distance
    return (1.5 - 0.5 * distance * distance / (radius * radius)) / radius


def planets_depth(space: Space, ball: Ball) -> float:
    """The energy, for each kilogram, that it would take to get away from the planets."""
    depth = 0.0
    for piece, pull in space.planets:
        depth += pull * well(length(to_planet(space, ball, piece)), piece.radius)
    return depth


def pair_depth(space: Space, ball: Ball, other: Ball) -> float:
    """Likewise from another ball, for each kilogram of both."""
    distance = length(sub(ball.position_at(space.now), other.position_at(space.now)))
    return space.attraction * well(distance, max(ball.radius, other.radius))


def energy_of(space: Space, ball: Ball) -> float:
    """All the energy that comes or goes with a ball that has no links."""
    depth = dot(space.gravity, ball.position_at(space.now)) + planets_depth(space, ball)
    if space.attraction > 0.0:
        for other in space.balls:
            if other is not ball and other.mode != GONE:
                depth += other.mass * pair_depth(space, ball, other)
    return ball.kinetic_at(space.now) - ball.mass * depth


def attract(space: Space) -> None:
    """Newton's law over every pair. It runs on plain arrays, which is several times quicker."""
    if space.attraction == 0.0 or space.field_time == space.now:
        return
    balls = [ball for ball in space.balls if ball.mode != GONE]
    count = i64(len(balls))
    xs, ys, radii, pulls = _zeros(count), _zeros(count), _zeros(count), _zeros(count)
    vxs, vys, axs, ays = _zeros(count), _zeros(count), _zeros(count), _zeros(count)
    for n in range(count):
        ball = balls[n]
        xs[n], ys[n] = ball.position_at(space.now)
        vxs[n], vys[n] = ball.velocity_at(space.now)
        radii[n], pulls[n] = ball.radius, space.attraction * ball.mass
    fastest = 0.0
    for n in range(count):
        position, velocity, field = (xs[n], ys[n]), (vxs[n], vys[n]), zero()
        radius, pull = radii[n], pulls[n]
        for m in range(n):
            offset, theirs = sub((xs[m], ys[m]), position), pulls[m]
            distance = math.sqrt(dot(offset, offset))  # `length` is not inlined here
            nearness = 1.0 / max(distance, max(radius, radii[m]))
            cube = nearness * nearness * nearness
            field = add_scaled(field, offset, theirs * cube)
            axs[m], ays[m] = add_scaled((axs[m], ays[m]), offset, -pull * cube)
            passing = scale(sub((vxs[m], vys[m]), velocity), nearness)
            fastest = max(fastest, max((pull + theirs) * cube, dot(passing, passing)))
        axs[n], ays[n] = field
    for n in range(count):
        balls[n].attraction = axs[n], ays[n]
    space.field_time, space.field_rate = space.now, math.sqrt(fastest)


def _zeros(count: i64) -> vec[float]:
    return vec[float]([0.0] * count)


def link_arms(link: Link, first: Vec, last: Vec) -> tuple[Vec, Vec]:
    """With its ends at these places, the way to each from what that end pulls toward."""
    if link.is_direct:
        arm = sub(sub(first, last), link.first_aim)
        return arm, scale(arm, -1.0)
    return sub(first, link.first_aim), sub(last, link.last_aim)


def link_length(link: Link, time: float) -> float:
    first, last = link_arms(link, link.first.position_at(time), link.last.position_at(time))
    return length(first) if link.is_direct else length(first) + link.fixed_length + length(last)


def measure_link(link: Link, time: float) -> None:
    first, last = link_arms(link, link.first.position_at(time), link.last.position_at(time))
    first_size, last_size = length(first), length(last)
    link.length = first_size if link.is_direct else first_size + link.fixed_length + last_size
    link.first_away = scale(first, 1.0 / first_size) if first_size > 0.0 else zero()
    link.last_away = scale(last, 1.0 / last_size) if last_size > 0.0 else zero()


def spring_energy(link: Link, time: float) -> float:
    if link.kind != SPRING:
        return 0.0
    stretch = link_length(link, time) - link.rest_length
    return 0.5 * link.stiffness * stretch * stretch


def drag_rate(ball: Ball) -> float:
    """How quickly drag evens out a change of speed, in 1/s, at its own or its terminal speed."""
    if ball.air_drag == 0.0:
        return ball.damping
    per_metre = ball.air_drag * ball.inverse_mass
    speed = max(length(ball.velocity), math.sqrt(length(ball.field) / per_metre))
    return ball.damping + 2.0 * per_metre * speed


def slow(ball: Ball, duration: float, unused: float) -> tuple[float, float]:
    """Apply the exact solution of each law of drag, and give the share of the speed that is left.

    Also gives the slowing that the ball was too slow to take. The other half of the tick applies
    that, so that from rest a ball gains `pull - deceleration`.
    """
    speed = length(ball.velocity)
    decay = ball.damping * duration
    decayed = -math.expm1(-decay) if decay > 0.0 else 0.0
    braking = ball.deceleration * duration * (decayed / decay if decay > 0.0 else 1.0)
    slower = speed / (1.0 + ball.air_drag * ball.inverse_mass * speed * duration)
    slower = slower * (1.0 - decayed) - braking - unused
    is_stopped = slower < (LEAST_SPEED if decay > 0.0 else CREEP_SPEED)
    share = 1.0 if speed == 0.0 else 0.0 if is_stopped else slower / speed
    ball.velocity = scale(ball.velocity, share)
    return share, max(-slower, 0.0)
