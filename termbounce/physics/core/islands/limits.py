"""Where forces change at a stroke: at a taut string, a rail's end, a break, a slip's end."""

import math

from termbounce.physics.core.islands.direct import start_rate_of
from termbounce.physics.core.islands.membership import wake
from termbounce.physics.core.shapes.joints import (
    corner_of,
    follow_drums,
    force_of,
    nearer_end,
    overshoot,
    spring_energy,
)
from termbounce.physics.core.state.bodies import RAIL, Contact, Island, Joint
from termbounce.physics.core.state.recording import Record
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.timing import time_to_close
from termbounce.physics.core.tolerances import FLUSH, LANDING_HOP, STILL, TOUCH
from termbounce.physics.core.vectors import add_scaled, cross, dot, length, scale, sub, unit


def turn_corners(space: Space, island: Island) -> None:
    for joint in island.joints:
        follow_drums(space, joint)
        if joint.kind == RAIL and _turn_corner(space, joint):
            island.is_jolted = True


def _turn_corner(space: Space, joint: Joint) -> bool:
    """A body goes on to the next segment at the same speed, unless it has come to rest between."""
    body = joint.first.body
    corner, outward = nearer_end(joint, body.position)
    beyond = corner + (1 if corner > joint.segment else -1)
    past = dot(sub(body.position, corner_of(joint, corner)), outward)
    if past < -FLUSH * body.radius or not 0 <= beyond < len(joint.track):
        return False
    onward, speed = (
        unit(sub(corner_of(joint, beyond), corner_of(joint, corner))),
        dot(body.velocity, outward),
    )
    pull = dot(body.member.applied, sub(onward, scale(outward, max(dot(onward, outward), 0.0))))
    pull += (joint.rows[2].force / body.mass) * max(dot(onward, outward), 0.0)
    creep = space.creep(body)
    is_fast = (
        speed > creep and speed * speed > -2.0 * dot(body.field, onward) * LANDING_HOP * body.radius
    )
    if not is_fast and (speed < -creep or pull <= 0.0):
        return False
    joint.segment, joint.rows[2].force = min(corner, beyond), 0.0
    place = add_scaled(corner_of(joint, corner), onward, max(past, 0.0))
    # It is moved to the corner by no more than rounding, with the energy that it would have there.
    square = speed * speed + 2.0 * dot(body.field, sub(place, body.position))
    body.position, body.velocity = place, scale(onward, math.sqrt(max(square, 0.0)))
    return True


def engage(island: Island) -> None:
    """Note which strings are taut and which rails are at a stop. Joints must be aimed."""
    for row in island.rows:
        if row.is_one_sided:
            is_arriving = row.error >= -FLUSH * row.size and start_rate_of(row) > 0.0
            is_engaged = row.force > 0.0 or is_arriving or row.error >= -TOUCH * row.size
            island.is_jolted |= is_engaged and row.force == 0.0 and start_rate_of(row) > 0.0
            row.is_engaged, row.is_active = is_engaged, row.force > 0.0


def time_to_limit(space: Space, island: Island, span: float) -> float:
    """When the first slack string of this tick will be taut, or a rail's segment will end."""
    soonest, now = span, space.now
    for joint in island.joints:
        row = joint.rows[-1]
        if joint.kind == RAIL:  # its last row watches only the nearer end
            body, segment = joint.first.body, joint.segment
            far = length(sub(corner_of(joint, segment + 1), corner_of(joint, segment))) + row.error
            rate, gain = dot(body.velocity, row.linear_a), dot(body.acceleration, row.linear_a)
            soonest = min(soonest, time_to_close(far, rate, gain))
        if row.is_one_sided and not row.is_engaged:
            end = overshoot(space, joint, now + span) - row.error
            if row.error + end > 0.0:
                middle = overshoot(space, joint, now + 0.5 * span) - row.error
                rate, gain = (4.0 * middle - end) / span, 4.0 * (end - 2.0 * middle) / (span * span)
                wait = time_to_close(-row.error, -rate, -gain)
                if joint.kind != RAIL:  # a net's strings go taut in batches, to bound its ticks
                    wait = max(wait, span * min(float(len(island.rows)) / 256.0, 0.25))
                soonest = min(soonest, wait)
    return soonest


def time_to_threshold(island: Island, span: float) -> float:
    """When the last tick's trends would stop a slip, start one, or break a joint; at most `span`.

    The forces of a tick are constant, so it must end there.
    """
    if island.is_jolted:
        return span
    soonest, lead = span, 0.5 * island.last_span
    for contact in island.held:
        if contact.normal_force > 0.0 and contact.static_friction > 0.0:
            soonest = _sooner(soonest, _time_to_stick_or_slip(contact, lead, span), span)
    for body in island.braked:
        square, slowing = dot(body.velocity, body.velocity), dot(body.velocity, body.acceleration)
        if square > STILL * STILL * body.top_speed * body.top_speed:
            soonest = _sooner(soonest, _time_to_zero(square, square + slowing * span, span), span)
    for joint in island.joints:
        if joint.strength < math.inf:
            start = joint.strength - length(force_of(joint, lead)[0])
            end = joint.strength - length(force_of(joint, lead + span)[0])
            soonest = _sooner(soonest, _time_to_zero(start, end, span), span)
    return soonest


def _time_to_stick_or_slip(contact: Contact, lead: float, span: float) -> float:
    first, second, slip = contact.first, contact.second, contact.start_slip
    if abs(contact.friction_force) >= (1.0 - FLUSH) * contact.friction * contact.normal_force:
        gain = cross(contact.normal, sub(first.acceleration, second.acceleration))
        gain += first.spin_rate * contact.tangent_lever_a
        gain -= second.spin_rate * contact.tangent_lever_b
        is_moving = abs(slip) > STILL * max(first.top_speed, second.top_speed)
        return _time_to_zero(slip, slip + gain * span, span) if is_moving else math.inf
    if contact.friction == contact.kinetic_friction:
        return math.inf
    start, end = contact.forces_at(lead), contact.forces_at(lead + span)
    grip = contact.friction * start[0] - abs(start[1])
    return _time_to_zero(grip, contact.friction * end[0] - abs(end[1]), span)


def _time_to_zero(start: float, end: float, span: float) -> float:
    return span * start / (start - end) if start * end < 0.0 else math.inf


def _sooner(soonest: float, wait: float, span: float) -> float:
    """What is all but due falls at the start of the tick."""
    return min(soonest, wait) if wait > FLUSH * span else soonest


def break_weakest(space: Space, island: Island) -> bool:
    """Break the joint that is most overloaded, if any is. A blow counts as if it took a step."""
    weakest: Joint | None = None
    most = 1.0
    for joint in island.joints:
        if joint.strength < math.inf:
            load = (length(force_of(joint, 0.0)[0]) + joint.blow / space.step) / joint.strength
            joint.blow = 0.0
            if load > most:
                weakest, most = joint, load
    if weakest is None:
        return False
    if space.is_recording:
        space.records.append(Record("break", space.now, weakest.first.body, -1))
        space.records[-1].name = weakest.name
    stored = spring_energy(space, weakest)
    remove_joint(space, weakest)
    space.added, space.lost = space.added + stored, space.lost + stored
    return True


def remove_joint(space: Space, joint: Joint) -> None:
    island = joint.first.body.island
    for body in (joint.first.body, joint.last.body):
        if body is not space.ground:
            wake(space, body)
            body.joints = [each for each in body.joints if each is not joint]
            body.member.listed_until = -math.inf
    if island is not None:
        island.joints.remove(joint)
        island.factorization = None
    del space.joints[joint.id]
    space.added -= spring_energy(space, joint)
