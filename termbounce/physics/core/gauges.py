"""Reading a world as it is now. Nothing here changes it."""

import math

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.forces.fields import pair_depth, planets_depth
from termbounce.physics.core.shapes.contacts import arm_of
from termbounce.physics.core.shapes.joints import (
    force_of,
    link_length,
    point_of,
    run_of,
    spring_energy,
)
from termbounce.physics.core.state.bodies import (
    ASLEEP,
    DISCRETE,
    GONE,
    HINGE,
    SPRING,
    Body,
    Contact,
    End,
    Island,
    Joint,
)
from termbounce.physics.core.state.queue import UNQUEUED
from termbounce.physics.core.state.space import Space, has_work, work_on
from termbounce.physics.core.tolerances import STILL
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    heading,
    left,
    length,
    rotate,
    scale,
    sub,
    unit,
    zero,
)

Force = tuple[str, Vec, Vec]  # its kind, itself, and the point at which it acts


def is_still(space: Space) -> bool:
    return space.awake == 0 and not _is_stirred(space)


def calm_since(space: Space) -> float:
    """When all motion ended, though a law of time may be keeping bodies awake. Else infinite."""
    since = math.inf if _is_stirred(space) else space.rested_since
    for body in space.bodies if space.awake > 0 else []:
        island = body.island
        if body.mode < ASLEEP:
            if island is None or island.calm_until == math.inf:
                return math.inf
            since = max(since, island.calm_since)
    for mover in space.movers:
        since = max(since, mover.since)
    return since


def _is_stirred(space: Space) -> bool:
    if space.is_tree_new or space.hands or any(each.left > 0.0 for each in space.emitters):
        return True
    return any(mover.rate != 0.0 or mover.ticket != UNQUEUED for mover in space.movers)


def contact_count(space: Space) -> int:
    return sum(len(body.contacts) for body in space.bodies) // 2


def islands_of(space: Space) -> list[Island]:
    islands: dict[int, Island] = {}
    last: Island | None = None
    for body in space.bodies:
        island = body.island
        if island is not None and island is not last:
            islands[island.id] = last = island
    return list(islands.values())


# Totals


def kinetic(space: Space) -> float:
    total = 0.0
    for body in space.bodies:
        if body.mode < ASLEEP:
            total += body.kinetic_at(space.now)
    return total


def potential(space: Space) -> float:
    total, now = 0.0, space.now
    bodies = [body for body in space.bodies if body.mode != GONE]
    for n in range(len(bodies)):
        body = bodies[n]
        depth = dot(space.gravity, body.position_at(now)) + planets_depth(space, body)
        for m in range(n if space.attraction > 0.0 else 0):
            depth += bodies[m].mass * pair_depth(space, body, bodies[m])
        total -= body.mass * depth
    for joint in space.joints.values():
        total += spring_energy(space, joint)
    return total


def moments(space: Space) -> tuple[float, Vec, Vec, float]:
    """The sums of mass, of mass times position, of momentum and of angular momentum."""
    mass, moment, momentum, turning, now = 0.0, zero(), zero(), 0.0, space.now
    for body in space.bodies:
        if body.mode != GONE:
            position, velocity = body.position_at(now), body.velocity_at(now)
            mass, moment = mass + body.mass, add_scaled(moment, position, body.mass)
            momentum = add_scaled(momentum, velocity, body.mass)
            spinning = body.outline.gyration * body.spin_at(now)
            turning += body.mass * (cross(position, velocity) + spinning)
    return mass, moment, momentum, turning


def books(space: Space) -> tuple[float, float]:
    """`lost` and `added`, with what the paths under way have done so far."""
    lost, added, resisted, now = space.lost, space.added, space.given_back, space.now
    for body in space.bodies:
        if body.island is None and body.mode < ASLEEP and has_work(body):
            taken, given = work_on(body, now)
            lost, added = lost + taken, added + given
    for island in islands_of(space):
        if island.span > 0.0:
            work = island.resisted
            resisted += max(
                work.after(now - island.since, island.span),
                min(work.after(island.span, island.span), 0.0),
            )
            added += island.supplied.after(now - island.since, island.span)
    return lost - min(resisted, 0.0), added


def impulses(space: Space) -> vec[float]:
    """On each surface, with the loads that are on it now."""
    totals, now = vec[float](space.impulses), space.now
    for body in space.bodies:
        support = body.support
        if support is not None:
            totals[support.piece.owner] += support.normal_force * (now - body.since)
    for island in islands_of(space):
        for contact in island.held:
            if contact.piece is not None:
                totals[contact.piece.owner] += contact.normal_force * (now - island.since)
    return totals


def surface_forces(space: Space) -> list[Vec]:
    """From each surface, on all bodies."""
    totals = [zero() for _ in space.hits_left]
    for body in space.bodies:
        support = body.support
        if support is not None and body.island is None:
            force = add(
                scale(support.normal, support.normal_force),
                scale(left(support.normal), support.friction_force),
            )
            totals[support.piece.owner] = add(totals[support.piece.owner], force)
    for island in islands_of(space):
        for contact in island.held:
            if contact.piece is not None:
                normal, friction = _forces_of(space, contact)
                owner = contact.piece.owner
                totals[owner] = add(totals[owner], add(normal, friction))
    for joint in space.joints.values():
        piece = joint.last.piece
        if piece is not None:
            totals[piece.owner] = add(totals[piece.owner], joint_force(space, joint)[0])
    return totals


# Forces


def _lead(space: Space, island: Island | None) -> float:
    """How far now is past the middle of its tick, if trends can be followed that far."""
    if island is None or island.is_pile or island.span == 0.0:
        return 0.0
    return space.now - island.since - 0.5 * island.span


def acceleration_of(space: Space, body: Body) -> Vec:
    if body.mode == DISCRETE:
        return body.field
    island = body.island
    lead = _lead(space, island) if island is not None and island.is_predictable else 0.0
    return add_scaled(body.acceleration, body.member.jerk, lead)


def joint_force(space: Space, joint: Joint) -> tuple[Vec, float]:
    return force_of(joint, _lead(space, joint.first.body.island))


def tension(space: Space, joint: Joint) -> float:
    row, now = joint.rows[0], space.now
    if joint.kind != SPRING:
        force = row.force + row.trend * _lead(space, joint.first.body.island)
        return max(force, 0.0) if row.is_one_sided else force
    passing = sub(_velocity_of(space, joint.last), _velocity_of(space, joint.first))
    rate = dot(unit(run_of(space, joint, joint.first, now)), passing)
    return (
        joint.stiffness * (link_length(space, joint, now) - joint.rest_length)
        + joint.damping * rate
    )


def _velocity_of(space: Space, end: End) -> Vec:
    body, now = end.body, space.now
    arm = sub(point_of(space, end, now), body.position_at(now))
    return add_scaled(body.velocity_at(now), left(arm), body.spin_at(now))


def leaving_point(space: Space, joint: Joint, end: End) -> Vec:
    """Where a link leaves its body."""
    side = left(unit(run_of(space, joint, end, space.now)))
    return add_scaled(point_of(space, end, space.now), side, end.drum)


def _forces_of(space: Space, contact: Contact) -> tuple[Vec, Vec]:
    """The normal force on its first body, and the friction."""
    lead, trend = _lead(space, contact.first.island), contact.trend
    load, friction = contact.forces_at(lead)
    normal = rotate(contact.normal, heading(0.0 if trend is None else trend.turning * lead))
    return scale(normal, load), scale(left(normal), friction)


def forces_on(space: Space, body: Body) -> list[Force]:
    """As the last tick or the body's exact path has them."""
    now, support, member = space.now, body.support, body.member
    centre, found = body.position_at(now), list[Force]()
    if body.island is None and support is not None:
        foot = add_scaled(centre, support.normal, -body.radius)
        found.append(("normal", scale(support.normal, support.normal_force), foot))
        found.append(("friction", scale(left(support.normal), support.friction_force), foot))
    for pair in body.contacts:
        if pair.is_loaded():
            found += _contact_forces(space, body, pair)
    for joint in body.joints:
        end = joint.first if joint.first.body is body else joint.last
        if joint.kind >= HINGE:
            force = scale(joint_force(space, joint)[0], 1.0 if end is joint.first else -1.0)
            found.append(("joint", force, point_of(space, end, now)))
        else:
            force = scale(unit(run_of(space, joint, end, now)), tension(space, joint))
            kind = "spring" if joint.kind == SPRING else "tension"
            found.append((kind, force, leaving_point(space, joint, end)))
    driven = body.drive.force if body.island is None else scale(member.driven, body.mass)
    for hand in space.hands.values():
        if hand.body is body:
            found.append(("hand", hand.force, body.point_at(hand.arm, now)))
            driven = sub(driven, hand.force)
    pull = sub(scale(sub(body.field, space.gravity), body.mass), driven)
    found.append(("drag", _drag_on(space, body, found), centre))
    weight = scale(space.gravity, body.mass)
    return [("weight", weight, centre), *found, ("pull", pull, centre), ("applied", driven, centre)]


def _contact_forces(space: Space, body: Body, pair: Contact) -> list[Force]:
    """A side that lies flat has one normal force, which acts where its two points' sum does."""
    normal, friction, arm, total = zero(), zero(), zero(), 0.0
    for contact in [pair] if pair.twin is None else [pair, pair.twin]:
        forces = _forces_of(space, contact)
        normal, friction = add(normal, forces[0]), add(friction, forces[1])
        arm, total = (
            add_scaled(arm, arm_of(contact), contact.normal_force),
            total + contact.normal_force,
        )
    centre, sign = body.position_at(space.now), 1.0 if pair.first is body else -1.0
    place = add_scaled(pair.first.position_at(space.now), arm, 1.0 / total)
    place = add(centre, space.shortest(sub(place, centre)))
    return [("normal", scale(normal, sign), place), ("friction", scale(friction, sign), place)]


def _drag_on(space: Space, body: Body, others: list[Force]) -> Vec:
    material, velocity = body.material, body.velocity_at(space.now)
    speed = length(velocity)
    if speed > STILL * body.top_speed:
        slowing = (
            material.deceleration
            + (material.damping + material.air_drag / body.mass * speed) * speed
        )
        return scale(velocity, -body.mass * slowing / speed)
    if material.deceleration == 0.0:
        return zero()
    drag = scale(sub(body.acceleration, body.field), body.mass)  # it takes what holds it still
    for other in others:
        drag = sub(drag, other[1])
    return drag


# Tables


def motion_table(space: Space) -> vec[float]:
    """Column after column, as `balls.Balls` reads them. A pair takes two columns' room."""
    count, now, row = space.count, space.now, i64(0)
    table = vec[float]([0.0] * (12 * count))
    for body in space.bodies:
        if body.mode != GONE:
            table[2 * row], table[2 * row + 1] = body.position_at(now)
            table[2 * (count + row)], table[2 * (count + row) + 1] = body.velocity_at(now)
            at = 2 * (2 * count + row)
            table[at], table[at + 1] = acceleration_of(space, body)
            table[6 * count + row], table[7 * count + row] = body.spin_at(now), body.angle_at(now)
            table[8 * count + row] = 1.0 if body.mode == ASLEEP else 0.0
            table[9 * count + row] = body.impact_time
            table[10 * count + row] = body.impact_speed_in
            table[11 * count + row] = body.impact_speed_out
            row += 1
    return table


def traits_table(space: Space) -> vec[float]:
    """Likewise for what changes only with the roster."""
    count, row = space.count, i64(0)
    table = vec[float]([0.0] * (12 * count))
    for body in space.bodies:
        if body.mode != GONE:
            outline, material = body.outline, body.material
            table[row], table[count + row] = float(body.id), float(body.label)
            table[2 * count + row], table[3 * count + row] = body.radius, body.mass
            table[4 * count + row] = outline.gyration / (body.radius * body.radius)
            table[5 * count + row] = float(outline.rolls)
            table[6 * count + row], table[7 * count + row] = material.restitution, material.friction
            table[8 * count + row], table[9 * count + row] = material.deceleration, material.damping
            table[10 * count + row] = float(body.is_discrete)
            table[11 * count + row] = float(outline.kind)
            row += 1
    return table
