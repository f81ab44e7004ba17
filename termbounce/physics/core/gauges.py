"""Reading a world as it is now. Nothing here changes it."""

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.bodies import ASLEEP, GONE, SLIDING, SPRING, Ball, Link
from termbounce.physics.core.forces import (
    link_arms,
    link_length,
    pair_depth,
    planets_depth,
    spring_energy,
)
from termbounce.physics.core.queue import UNQUEUED
from termbounce.physics.core.space import Space, work_on
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    dot,
    left,
    length,
    scale,
    sub,
    unit,
    zero,
)


def is_still(space: Space) -> bool:
    if space.awake > 0 or space.is_tree_new:
        return False
    if any(emitter.left > 0.0 for emitter in space.emitters):
        return False
    return all(mover.rate == 0.0 and mover.ticket == UNQUEUED for mover in space.movers)


def contact_count(space: Space) -> int:
    return sum(len(ball.contacts) for ball in space.balls) // 2


def potential(space: Space) -> float:
    total, now = 0.0, space.now
    balls = [ball for ball in space.balls if ball.mode != GONE]
    for n in range(len(balls)):
        ball = balls[n]
        depth = dot(space.gravity, ball.position_at(now)) + planets_depth(space, ball)
        for m in range(n if space.attraction > 0.0 else 0):
            depth += balls[m].mass * pair_depth(space, ball, balls[m])
        total -= ball.mass * depth
    for link in space.links.values():
        total += spring_energy(link, now)
    return total


def moments(space: Space) -> tuple[float, Vec, Vec]:
    """The sums of mass, of mass times position, and of momentum."""
    mass, moment, momentum = 0.0, zero(), zero()
    for ball in space.balls:
        if ball.mode != GONE:
            mass += ball.mass
            moment = add_scaled(moment, ball.position_at(space.now), ball.mass)
            momentum = add_scaled(momentum, ball.velocity_at(space.now), ball.mass)
    return mass, moment, momentum


def books(space: Space) -> tuple[float, float]:
    """`lost` and `added`, with what the paths under way have done so far."""
    lost, added, now = space.lost, space.added, space.now
    seen: set[int] = set()
    for ball in space.balls:
        island = ball.island
        if island is None:
            if ball.mode == SLIDING or (ball.mode != GONE and ball.deceleration > 0.0):
                lost -= min(work_on(ball, now), 0.0)
        elif island.since < now and not island.is_asleep and island.id not in seen:
            seen.add(island.id)
            work, supplied = island.work, island.power * (now - island.since)
            for member in island.balls:
                work += 0.0 if member.mode == GONE else work_on(member, now)
            work = 0.0 if island.is_lossless else work
            lost += max(supplied - work, 0.0)
            added += max(supplied, work) + island.field_power * (now - island.since)
    return lost, added


def impulses(space: Space) -> vec[float]:
    """On each surface, with the loads that are on it now."""
    totals, now = vec[float](space.impulses), space.now
    for ball in space.balls:
        support, island = ball.support, ball.island
        if support is not None and ball.mode != GONE:
            totals[support.owner] += ball.load * (now - ball.since)
        if island is not None:
            for contact in ball.contacts:
                if contact.piece is not None:
                    totals[contact.piece.owner] += contact.load * (now - island.since)
    return totals


def tension(link: Link, now: float) -> float:
    if link.kind != SPRING:
        return link.tension
    first, last = link.first, link.last
    arm = link_arms(link, first.position_at(now), last.position_at(now))[0]
    rate = dot(unit(arm), sub(first.velocity_at(now), last.velocity_at(now)))
    return link.stiffness * (link_length(link, now) - link.rest_length) + link.damping * rate


def forces(space: Space, ball: Ball) -> dict[str, Vec]:
    """Each kind's sum, as the last tick or the ball's exact path has them."""
    now, normal, friction, taut, spring = space.now, zero(), zero(), zero(), zero()
    if ball.island is None and ball.support is not None:
        normal, friction = scale(ball.normal, ball.load), scale(left(ball.normal), ball.grip)
    for contact in ball.contacts:
        toward = contact.normal if contact.first is ball else scale(contact.normal, -1.0)
        normal = add_scaled(normal, toward, contact.load)
        friction = add_scaled(friction, left(toward), contact.grip)
    for link in ball.links:
        arms = link_arms(link, link.first.position_at(now), link.last.position_at(now))
        force = scale(unit(arms[0] if link.first is ball else arms[1]), -tension(link, now))
        taut, spring = (
            (taut, add(spring, force)) if link.kind == SPRING else (add(taut, force), spring)
        )
    velocity = ball.velocity_at(now)
    speed, drag = length(velocity), zero()
    if speed > 0.0:
        slowing = ball.deceleration + (ball.damping + ball.air_drag / ball.mass * speed) * speed
        drag = scale(velocity, -ball.mass * slowing / speed)
    elif ball.deceleration > 0.0:  # it takes whatever holds the ball still
        others = add(add(normal, friction), add(taut, spring))
        drag = sub(scale(sub(ball.acceleration, ball.field), ball.mass), others)
    return {
        "weight": scale(space.gravity, ball.mass),
        "normal": normal,
        "friction": friction,
        "tension": taut,
        "spring": spring,
        "drag": drag,
        "pull": scale(sub(ball.field, space.gravity), ball.mass),
    }


def motion_table(space: Space) -> vec[float]:
    """Column after column, as `balls.Balls` reads them. A pair takes two columns' room."""
    count, now, row = space.count, space.now, i64(0)
    table = vec[float]([0.0] * (10 * count))
    for ball in space.balls:
        if ball.mode != GONE:
            table[2 * row], table[2 * row + 1] = ball.position_at(now)
            table[2 * (count + row)], table[2 * (count + row) + 1] = ball.velocity_at(now)
            table[4 * count + row], table[5 * count + row] = ball.spin_at(now), ball.angle_at(now)
            table[6 * count + row] = 1.0 if ball.mode == ASLEEP else 0.0
            table[7 * count + row] = ball.impact_time
            table[8 * count + row] = ball.impact_speed_in
            table[9 * count + row] = ball.impact_speed_out
            row += 1
    return table


def traits_table(space: Space) -> vec[float]:
    """Likewise for what changes only with the roster."""
    count, row = space.count, i64(0)
    table = vec[float]([0.0] * (11 * count))
    for ball in space.balls:
        if ball.mode != GONE:
            table[row], table[count + row] = float(ball.id), float(ball.label)
            table[2 * count + row], table[3 * count + row] = ball.radius, ball.mass
            table[4 * count + row], table[5 * count + row] = ball.inertia, float(ball.rolls)
            table[6 * count + row], table[7 * count + row] = ball.restitution, ball.friction
            table[8 * count + row], table[9 * count + row] = ball.deceleration, ball.damping
            table[10 * count + row] = float(ball.is_discrete)
            row += 1
    return table
