"""How short an island's tick must be.

The error of a tick grows as the square of the angle that anything turns or swings through in it.
So each force gives its rate, and the tick keeps every angle small. No cost is ever weighed.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.forces.applied import HAND_RATE
from termbounce.physics.core.forces.drag import drag_rate
from termbounce.physics.core.forces.fields import planets_depth, to_planet
from termbounce.physics.core.forces.laws import CONSTANT, FIRST_PLACE, FIRST_SPEED, MACHINE
from termbounce.physics.core.islands.direct import coupling
from termbounce.physics.core.shapes.contacts import curvature
from termbounce.physics.core.shapes.joints import run_of
from termbounce.physics.core.state.bodies import HINGE, SPRING, Body, Contact, End, Island, Joint
from termbounce.physics.core.state.motion import SWING
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import FIXED
from termbounce.physics.core.tolerances import (
    FLUSH,
    MEAN_ANGLE,
    PILE_TICK,
    SKIN,
    SLOP,
    SPRING_ANGLE,
    STILL,
    TURN_ANGLE,
)
from termbounce.physics.core.vectors import cross, dot, is_zero, length, sub

TWANG_ANGLE: Final = 0.25  # rad, of a taut link's sideways vibration, which need only be stable

Rates = tuple[float, float]  # ticks a second, and the square of a rate of turning


def tick_rate(space: Space, island: Island) -> float:
    """The ticks that it needs in a second, for all but its contacts."""
    rate, squares, count = 1.0 / space.step, 0.0, 0.0
    if space.attraction > 0.0:
        rate = max(
            rate, max(island.top_field_rate / TURN_ANGLE, island.mean_field_rate / MEAN_ANGLE)
        )
    falling = 0.0
    for body in island.bodies:
        if body.material.has_drag:
            rate = max(rate, drag_rate(body) / SPRING_ANGLE)
        if space.planets:
            rate = max(rate, _orbit_rate(space, body))
        if body.member.is_piled or body.material.deceleration > 0.0:
            falling = max(
                falling, dot(body.field, body.field) / (body.outline.size * body.outline.size)
            )
        if body.drive.laws:
            rate = max(rate, _law_rate(space, body, island.last_span))
    for joint in island.joints:
        each, square = _joint_rates(space, joint)
        rate, squares, count = max(rate, each), squares + square, count + 1.0
    if count > 0.0:
        rate = max(rate, math.sqrt(squares / count) / MEAN_ANGLE)
    if space.hands:
        for hand in space.hands.values():
            if hand.body.island is island:
                mobility = 1.0 + dot(hand.arm, hand.arm) / hand.body.outline.gyration
                rate = max(rate, 2.0 * mobility * HAND_RATE / (space.step * TWANG_ANGLE))
    return max(rate, math.sqrt(math.sqrt(falling)) / PILE_TICK)


def _orbit_rate(space: Space, body: Body) -> float:
    """A deep pass turns a small error of speed into a large one of energy, so it is finer."""
    rate, speed = 0.0, length(body.velocity)
    for piece, pull in space.planets:
        distance = max(length(to_planet(space, body, piece, space.now)), piece.radius)
        rate = max(rate, max(math.sqrt(pull / distance), speed) / distance)
    kinetic = 0.5 * speed * speed
    energy = max(abs(kinetic - planets_depth(space, body)), STILL * kinetic)
    return rate / MEAN_ANGLE * math.sqrt(max(SLOP * kinetic / energy, 1.0) if energy > 0.0 else 1.0)


def _joint_rates(space: Space, joint: Joint) -> Rates:
    force = 0.0
    for row in joint.rows:
        force += abs(row.force)
    rate, square = _arm_rates(space, joint.first, force)
    other = _arm_rates(space, joint.last, force)
    rate, square = max(rate, other[0]), max(square, other[1])
    if joint.kind >= HINGE:
        return rate, square
    row, first, last = joint.rows[0], joint.first.body, joint.last.body
    mobility = coupling(row, row)
    if joint.kind == SPRING:
        # A body's other springs stiffen it too.
        shared = mobility * float(max(len(first.joints), len(last.joints)))
        ringing = math.sqrt(joint.stiffness * shared)
        rate = max(rate, max(ringing, 0.25 * joint.damping * shared) / SPRING_ANGLE)
    if row.is_engaged and joint.rest_length > 0.0:
        for end in (joint.first, joint.last):
            other = _run_rates(space, joint, end, force * mobility)
            rate, square = max(rate, other[0]), max(square, other[1])
            if end.pulley is None:
                break
    return rate, square


def _arm_rates(space: Space, end: End, force: float) -> Rates:
    """Of a body that is held away from its centre, and so swings about that point."""
    body, piece = end.body, end.piece
    if piece is not None and piece.mover != FIXED:
        return _mover_rate(space, piece.mover) / MEAN_ANGLE, 0.0
    if is_zero(end.arm) or body is space.ground:
        return 0.0, 0.0
    arm, square = length(end.arm), body.spin * body.spin + abs(body.spin_rate)
    swing = length(body.field) * arm / (arm * arm + body.outline.gyration)
    twang = math.sqrt(force * arm * body.member.inverse_moment)
    return max(math.sqrt(max(square, swing)) / TURN_ANGLE, twang / TWANG_ANGLE), square


def _run_rates(space: Space, joint: Joint, end: End, pull: float) -> Rates:
    """Of a straight part of a link. `pull` is the acceleration that its tension gives."""
    body, run = end.body, run_of(space, joint, end, space.now)
    if body is space.ground:
        return 0.0, 0.0
    velocity, acceleration = body.velocity, body.acceleration
    size = max(length(run), SLOP * body.radius if end.pulley is None else body.radius)
    if end.pulley is None:
        other = joint.other(body)
        velocity, acceleration = (
            sub(velocity, other.velocity),
            sub(acceleration, other.acceleration),
        )
    turning = cross(run, velocity) / (size * size)
    square = turning * turning + abs(cross(run, acceleration)) / (size * size)
    fastest = max(max(square, length(body.field) / size), dot(velocity, velocity) / (size * size))
    return max(math.sqrt(fastest) / TURN_ANGLE, math.sqrt(pull / size) / TWANG_ANGLE), square


def _mover_rate(space: Space, number: i64) -> float:
    mover = space.movers[number]
    shaking = math.tau * mover.rate if mover.drive == SWING else 0.0
    return max(abs(mover.turn) * mover.limits()[0], shaking)


def contact_rate(space: Space, island: Island) -> float:
    """The ticks that its held contacts need in a second. A pile minds only how they close."""
    rate = island.contact_rate
    for contact in reversed(island.held):
        piece = contact.piece
        if piece is None and island.is_pile:
            break
        if piece is not None and piece.mover != FIXED:
            rate = max(rate, _mover_rate(space, piece.mover) / TURN_ANGLE)
        if not island.is_pile:
            rate = max(rate, _turning_rate(contact))
    return rate


def _turning_rate(contact: Contact) -> float:
    first, second, piece = contact.first, contact.second, contact.piece
    passing = abs(
        cross(contact.normal, sub(sub(contact.a.start, contact.b.start), contact.surface_velocity))
    )
    if first.is_polygon or second.is_polygon:
        spin = max(
            abs(first.spin) if first.is_polygon else 0.0,
            abs(second.spin) if second.is_polygon else 0.0,
        )
        radius = first.radius if piece is not None else min(first.radius, second.radius)
        turning = max(spin, math.sqrt(length(first.field) / radius))
        is_flat = piece is not None and piece.is_fixed_line()
        return max(
            turning / TURN_ANGLE, passing / (SKIN * radius if is_flat else TURN_ANGLE * radius)
        )
    bend = abs(curvature(contact))
    turning = max(passing * bend, math.sqrt(length(first.field) * bend))
    is_moving = piece is not None and piece.mover != FIXED
    return max(turning / TURN_ANGLE, passing / (SKIN * first.radius) if is_moving else 0.0)


def _law_rate(space: Space, body: Body, last_span: float) -> float:
    """From how stiff its laws are, and from how long they go without a jump or much change."""
    now, member = space.now, body.member
    start = _law_values(body, now)
    branches, rate = MACHINE.branches, 0.0
    for variable in range(i64(FIRST_PLACE), i64(CONSTANT)):
        is_angle, is_speed = variable % 3 == 0, variable >= FIRST_SPEED
        # What one radius, or one radius a step, is in the variable's own unit.
        unit = (1.0 if is_speed else math.degrees(1.0)) if is_angle else body.radius
        saved, nudge = MACHINE.variables[variable], FLUSH * unit / (space.step if is_speed else 1.0)
        MACHINE.variables[variable], MACHINE.branches = saved + nudge, 0
        change = _difference(body, _law_results(body), start) / (FLUSH * body.radius)
        MACHINE.variables[variable] = saved
        if MACHINE.branches == branches and change > 0.0:
            rate = max(rate, change * space.step if is_speed else math.sqrt(2.0 * change))
    member.top_force = max(member.top_force, _difference(body, start, (0.0, 0.0, 0.0)))
    span = min(space.step, 2.0 * last_span if last_span > 0.0 else space.step)
    while span > FLUSH * space.step:
        # An uneven share of the span as well, which a wave of just that period cannot hide from.
        change = _difference(body, _law_values(body, now + 0.618 * span), start)
        change += _difference(body, _law_values(body, now + (1.0 - STILL) * span), start)
        if change <= SPRING_ANGLE * member.top_force and MACHINE.branches == branches:
            break
        span *= 0.5
    return max(rate / SPRING_ANGLE, 1.0 / span)


def _law_values(body: Body, time: float) -> tuple[float, float, float]:
    MACHINE.load(body, time)
    return _law_results(body)


def _law_results(body: Body) -> tuple[float, float, float]:
    laws = body.drive.laws
    return MACHINE.evaluate(laws[0]), MACHINE.evaluate(laws[1]), MACHINE.evaluate(laws[2])


def _difference(body: Body, a: tuple[float, float, float], b: tuple[float, float, float]) -> float:
    """Between two values of its laws, as an acceleration of its rim."""
    member = body.member
    moving = (abs(a[0] - b[0]) + abs(a[1] - b[1])) * member.inverse_mass
    return moving + abs(a[2] - b[2]) * member.inverse_moment * body.radius
