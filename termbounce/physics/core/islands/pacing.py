"""How short an island's tick must be.

The error of a tick grows as the square of the angle that anything turns or swings through in it.
So each force gives its rate, and the tick keeps every angle small. Cost never lengthens a tick.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.forces.applied import HAND_RATE
from termbounce.physics.core.forces.drag import drag_rate
from termbounce.physics.core.forces.fields import planets_depth, to_planet
from termbounce.physics.core.islands.direct import coupling, start_rate_of
from termbounce.physics.core.islands.law_pacing import law_rate
from termbounce.physics.core.shapes.contacts import arm_of, curvature
from termbounce.physics.core.shapes.filtering import distance_to_ends
from termbounce.physics.core.shapes.joints import run_of
from termbounce.physics.core.state.bodies import HINGE, SPRING, Body, Contact, End, Island, Joint
from termbounce.physics.core.state.motion import SWING
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import FACE, FIXED, Piece
from termbounce.physics.core.tolerances import (
    MEAN_ANGLE,
    PILE_TICK,
    SKIN,
    SLOP,
    SPRING_ANGLE,
    STILL,
    TURN_ANGLE,
)
from termbounce.physics.core.vectors import add, cross, dot, is_zero, length, sub

TWANG_ANGLE: Final = 0.25  # rad, of a taut link's sideways vibration, which need only be stable
MEMORY: Final = 0.995  # the share of the record of its springs' ringing that outlasts a tick

Rates = tuple[float, float]  # ticks a second, and the square of a rate of turning


def tick_rate(space: Space, island: Island) -> float:
    """The ticks that it needs in a second, for all but its contacts and springs."""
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
            rate = max(rate, law_rate(space, body, island.last_span))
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
    row = joint.rows[0]
    mobility = coupling(row, row, True)
    if row.is_engaged and joint.rest_length > 0.0:
        other = _run_rates(space, joint, joint.first, force * mobility)
        rate, square = max(rate, other[0]), max(square, other[1])
        if joint.last.pulley is not None:
            other = _run_rates(space, joint, joint.last, force * mobility)
            rate, square = max(rate, other[0]), max(square, other[1])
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
    body, row = end.body, joint.rows[0]
    if body is space.ground:
        return 0.0, 0.0
    velocity, acceleration = body.velocity, body.acceleration
    if end.pulley is None:
        other, size = joint.last.body, max(joint.runs[0], SLOP * body.radius)
        velocity, acceleration = (
            sub(velocity, other.velocity),
            sub(acceleration, other.acceleration),
        )
    else:
        size = max(length(run_of(space, joint, end, space.now)), body.radius)
    way, per_size = row.linear_a if end is joint.first else row.linear_b, 1.0 / size
    turning = cross(way, velocity) * per_size
    square = turning * turning + abs(cross(way, acceleration)) * per_size
    fastest = max(square, max(length(body.field), dot(velocity, velocity) * per_size) * per_size)
    twang = pull * per_size * (TURN_ANGLE * TURN_ANGLE / (TWANG_ANGLE * TWANG_ANGLE))
    return math.sqrt(max(fastest, twang)) / TURN_ANGLE, square


def spring_rate(island: Island) -> float:
    """From how fast its springs are seen to ring. A net seldom does so as fast as it could."""
    ringing, damping, gains, speeds = 0.0, 0.0, 0.0, 0.0
    for joint in island.joints:
        if joint.kind == SPRING:
            row, first, last = joint.rows[0], joint.first.body, joint.last.body
            # A body's other springs stiffen it too.
            shared = coupling(row, row, True) * float(max(len(first.joints), len(last.joints)))
            ringing, damping = (
                max(ringing, joint.stiffness * shared),
                max(damping, joint.damping * shared),
            )
            speed = start_rate_of(row)
            change, joint.stretch_rate = speed - joint.stretch_rate, speed
            gains += joint.stiffness * change * change
            speeds += joint.stiffness * speed * speed
    if ringing == 0.0:
        return 0.0
    if island.last_span > 0.0:
        gains = MEMORY * island.ringing[0] + gains / (island.last_span * island.last_span)
        island.ringing = gains, MEMORY * island.ringing[1] + speeds
    gains, speeds = island.ringing
    if gains > 0.0 and 2.0 * gains < ringing * speeds:
        ringing = max(2.0 * gains / speeds, SLOP * ringing)
    return max(math.sqrt(ringing), 0.25 * damping) / SPRING_ANGLE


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
            if piece is not None and piece.is_fixed_line():
                rate = max(rate, _crossing_rate(space, contact, piece))
    return rate


def _crossing_rate(space: Space, contact: Contact, line: Piece) -> float:
    """Ticks close in on where a point slides from one line to another, and so changes friction."""
    body, patches = contact.first, space.tree.patches_on(line)
    has_ends = body.is_polygon and line.shape == FACE
    if not (has_ends or patches) or (contact.normal_force == 0.0 and contact.start_gap > 0.0):
        return 0.0
    point = add(body.position, arm_of(contact))
    room = distance_to_ends(space, line, point) if has_ends else math.inf
    for patch in patches:
        room = min(room, distance_to_ends(space, patch, point))
    return abs(cross(contact.normal, contact.a.start_velocity)) / max(room, SLOP * contact.size)


def _turning_rate(contact: Contact) -> float:
    first, second, piece = contact.first, contact.second, contact.piece
    passing = abs(
        cross(
            contact.normal,
            sub(sub(contact.a.start_velocity, contact.b.start_velocity), contact.surface_velocity),
        )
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
