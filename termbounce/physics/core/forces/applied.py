"""All the forces on an island that are known before it is solved."""

from typing import Final

from termbounce.physics.core.forces.drag import slowed
from termbounce.physics.core.forces.fields import attract, planets_field
from termbounce.physics.core.forces.laws import mean_drive
from termbounce.physics.core.state.bodies import SPRING, Body, Island, Joint, Member
from termbounce.physics.core.state.materials import NO_DRIVE
from termbounce.physics.core.state.space import Hand, Space
from termbounce.physics.core.tolerances import SLOP
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    cross,
    heading,
    left,
    length,
    limited,
    rotate,
    scale,
    sub,
    zero,
)

HAND_RATE: Final = 0.4  # rad a step: the frequency of the spring by which a hand holds
HAND_STRETCH: Final = 0.02  # of the world's size; stretched further, it pulls no harder
HAND_FRICTION: Final = 0.1  # of that rate, with which it damps a swing


def apply_forces(space: Space, island: Island, start: float, span: float) -> None:
    """Set each member's mean accelerations over a span of its path. Joints must be aimed."""
    middle = start + 0.5 * span
    island.supplied.clear()
    for body in island.bodies:
        body.field = space.gravity
    if space.attraction > 0.0:
        attract(space, island, start, span)
    for body in island.bodies:
        member = body.member
        member.driven = member.damped = zero()
        member.driven_spin = member.damped_spin = 0.0
        if space.planets:
            field, power = planets_field(space, body, start, span)
            body.field = add(body.field, field)
            island.supplied.add(power, power)
        if body.drive is not NO_DRIVE:
            x, y, torque = mean_drive(body, start, span)
            member.driven = scale((x, y), member.inverse_mass)
            member.driven_spin = torque * member.inverse_moment
            body.field = add(body.field, member.driven)
        member.applied, member.applied_spin = body.field, member.driven_spin
    for joint in island.joints:
        if joint.kind == SPRING:
            _stretch(joint, span)
    if space.hands:
        for hand in space.hands.values():
            if hand.body.island is island:
                _carry(space, hand, middle)
    if span > 0.0:
        for body in island.bodies:
            if body.material.has_drag:
                _drag(body, span)


def _stretch(joint: Joint, span: float) -> None:
    """With the mean of its lengths at the two ends, its work is exactly what it stores."""
    row = joint.rows[0]
    before, after = joint.runs
    damper = joint.damping * (after - before) / span if span > 0.0 else 0.0
    row.force = joint.stiffness * (0.5 * (before + after) - joint.rest_length) + damper
    _pull(joint.first.body.member, row.linear_a, row.angular_a, row.force, damper)
    _pull(joint.last.body.member, row.linear_b, row.angular_b, row.force, damper)


def _pull(member: Member, linear: Vec, angular: float, force: float, damper: float) -> None:
    member.applied = add_scaled(member.applied, linear, -force * member.inverse_mass)
    member.applied_spin -= force * angular * member.inverse_moment
    if damper != 0.0:
        member.damped = add_scaled(member.damped, linear, -damper * member.inverse_mass)
        member.damped_spin -= damper * angular * member.inverse_moment


def _carry(space: Space, hand: Hand, time: float) -> None:
    """A critically damped spring of limited force, so that it cannot pull through a wall."""
    body, rate = hand.body, HAND_RATE / space.step
    member, arm, spin = (
        body.member,
        rotate(hand.arm, heading(body.angle_at(time))),
        body.spin_at(time),
    )
    stretch = space.shortest(sub(hand.target, add(body.position_at(time), arm)))
    velocity = add_scaled(body.velocity_at(time), left(arm), spin)
    wanted = sub(add_scaled(scale(stretch, rate * rate), velocity, -2.0 * rate), body.field)
    most = rate * rate * HAND_STRETCH * max(space.size[0], space.size[1]) + length(body.field)
    pull = limited(wanted, most)
    hand.force = scale(pull, body.mass)
    turning = cross(arm, hand.force) * member.inverse_moment - HAND_FRICTION * rate * spin
    member.driven, member.driven_spin = add(member.driven, pull), member.driven_spin + turning
    member.applied, member.applied_spin = add(member.applied, pull), member.applied_spin + turning


def _drag(body: Body, span: float) -> None:
    """Half before the other forces and half after. The solver sees to `deceleration`."""
    member, half = body.member, 0.5 * span
    others = scale(add(member.applied, member.reaction), span)
    end = slowed(body, add(slowed(body, member.start_velocity, half, 0.0)[0], others), half, 0.0)[0]
    drag = scale(sub(sub(end, others), member.start_velocity), 1.0 / span)
    member.damped, member.applied = add(member.damped, drag), add(member.applied, drag)
    speed = length(member.start_velocity)
    if body.contacts and abs(abs(member.start_spin) * body.radius - speed) < SLOP * speed:
        # A rolling ball's spin slows with it, so that it goes on rolling.
        slowing = min(length(drag) + body.material.deceleration, speed / span)
        member.damped_spin -= member.start_spin * slowing / speed
        member.applied_spin -= member.start_spin * slowing / speed
