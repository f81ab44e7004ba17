"""The geometry of joints: how long a link is, and which rows hold each kind together.

Over a span of time a row takes the direction with which its rate, at the mean velocities, is
exactly the change of what it measures. A row that keeps that rate at zero does no work.
"""

import math

from mypy_extensions import i64

from termbounce.physics.core.state.bodies import (
    HINGE,
    RAIL,
    SPRING,
    STRING,
    WELD,
    End,
    Joint,
    Row,
)
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import FIXED
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    heading,
    is_zero,
    left,
    length,
    rotate,
    rotate_back,
    scale,
    sub,
    unit,
    zero,
)


def make_rows(joint: Joint) -> None:
    """A link has one. A joint has one for each way that it holds, and a rail one for its ends."""
    kind = joint.kind
    for number in range(1 if kind < HINGE else 2 if kind == HINGE else 3):
        row = Row(kind == STRING or (kind == RAIL and number == 2))
        row.size = joint.rest_length if kind < SPRING else joint.first.body.radius
        row.is_engaged = row.is_active = not row.is_one_sided
        joint.rows.append(row)


def point_of(space: Space, end: End, time: float) -> Vec:
    body, piece = end.body, end.piece
    if body is space.ground:
        return end.arm if piece is None else space.place(piece, end.arm, time)
    return body.position_at(time) if is_zero(end.arm) else body.point_at(end.arm, time)


def angle_of(space: Space, end: End, time: float) -> float:
    piece = end.piece
    if piece is None or piece.mover == FIXED:
        return end.body.angle_at(time)
    mover = space.movers[piece.mover]
    return mover.turn * mover.progress(time)[0]


def _mean_arm(space: Space, end: End, start: float, span: float) -> Vec:
    """Turned a quarter turn and multiplied by the change of angle, it is the arm's own change."""
    if is_zero(end.arm) or end.body is space.ground:
        return zero()
    before = end.body.angle_at(start)
    half = 0.5 * (end.body.angle_at(start + span) - before)
    arm = rotate(end.arm, heading(before + half))
    return arm if half == 0.0 else scale(arm, math.sin(half) / half)


# Links


def run_of(space: Space, joint: Joint, end: End, time: float) -> Vec:
    """The straight part of a link that leaves one end, for a pulley or for the other end."""
    other, pulley, drums = joint.last if end is joint.first else joint.first, end.pulley, end.drum
    if pulley is None:
        offset, drums = point_of(space, other, time), drums + other.drum
    else:
        offset = pulley.origin
    offset = sub(offset, point_of(space, end, time))
    if drums == 0.0 or is_zero(offset):
        return offset
    square = dot(offset, offset)
    run = math.sqrt(max(square - drums * drums, 0.0))  # it leaves a drum along a tangent
    return scale(rotate_back(offset, (run, drums)), run / square)


def link_length(space: Space, joint: Joint, time: float) -> float:
    """With what is wound on its drums since the start."""
    first, last = joint.first, joint.last
    run = run_of(space, joint, first, time)
    total = length(run) + _wound(first, run, time)
    if first.pulley is None:
        return total + _wound(last, scale(run, -1.0), time)
    run = run_of(space, joint, last, time)
    return total + joint.fixed_length + length(run) + _wound(last, run, time)


def _wound(end: End, run: Vec, time: float) -> float:
    return 0.0 if end.drum == 0.0 else end.drum * (end.body.angle_at(time) - _turned(end, run))


def _turned(end: End, run: Vec) -> float:
    if is_zero(end.direction) or is_zero(run):
        return end.turned
    return end.turned + math.atan2(cross(end.direction, run), dot(end.direction, run))


def follow_drums(space: Space, joint: Joint) -> None:
    """Keep count of the turns, which one direction alone does not show."""
    if joint.first.drum != 0.0 or joint.last.drum != 0.0:
        for end in (joint.first, joint.last):
            run = run_of(space, joint, end, space.now)
            end.direction, end.turned = run, _turned(end, run)


def spring_energy(space: Space, joint: Joint) -> float:
    if joint.kind != SPRING:
        return 0.0
    stretch = link_length(space, joint, space.now) - joint.rest_length
    return 0.5 * joint.stiffness * stretch * stretch


def _mean_direction(space: Space, joint: Joint, end: End, start: float, span: float) -> Vec:
    """In which the end would lengthen the link."""
    before = run_of(space, joint, end, start)
    after = before if span == 0.0 else run_of(space, joint, end, start + span)
    near = math.sqrt(dot(before, before))
    far = near if span == 0.0 else math.sqrt(dot(after, after))
    joint.runs = near, far
    return scale(add(before, after), -1.0 / (near + far)) if near + far > 0.0 else zero()


def _aim_link(space: Space, joint: Joint, start: float, span: float) -> None:
    first, last, row = joint.first, joint.last, joint.rows[0]
    if first.pulley is not None:
        row.linear_b = _mean_direction(space, joint, last, start, span)
    row.linear_a = _mean_direction(space, joint, first, start, span)
    if first.pulley is None:
        row.linear_b = scale(row.linear_a, -1.0)
    row.angular_a, row.angular_b = first.drum, last.drum
    if not is_zero(first.arm):
        row.angular_a += cross(_mean_arm(space, first, start, span), row.linear_a)
    if not is_zero(last.arm):
        row.angular_b += cross(_mean_arm(space, last, start, span), row.linear_b)
    if span == 0.0:
        is_plain = first.pulley is None and first.drum == 0.0 == last.drum
        row.error = (
            joint.runs[0] if is_plain else link_length(space, joint, start)
        ) - joint.rest_length


# Hinges, welds and rails


def _aim_pivot(space: Space, joint: Joint, start: float, span: float) -> None:
    first, last = joint.first, joint.last
    arm_a, arm_b = _mean_arm(space, first, start, span), _mean_arm(space, last, start, span)
    velocity, piece = zero(), last.piece
    if piece is not None and piece.mover != FIXED:
        middle = start + 0.5 * span
        velocity = space.movers[piece.mover].velocity_at(
            piece, point_of(space, last, middle), middle
        )
    apart = zero()
    if span == 0.0:
        apart = space.shortest(sub(point_of(space, first, start), point_of(space, last, start)))
    for number in range(i64(2)):
        row, axis = joint.rows[number], (1.0, 0.0) if number == 0 else (0.0, 1.0)
        row.linear_a, row.angular_a = axis, cross(arm_a, axis)
        row.linear_b, row.angular_b = scale(axis, -1.0), -cross(arm_b, axis)
        row.bias = -dot(velocity, axis)
        if span == 0.0:
            row.error = dot(apart, axis)


def _aim_angle(space: Space, joint: Joint, row: Row, start: float, span: float) -> None:
    """It is measured as an arc at the body's radius, so that every row is a length."""
    row.angular_a, row.angular_b, piece = row.size, -row.size, joint.last.piece
    if piece is not None and piece.mover != FIXED:
        mover = space.movers[piece.mover]
        row.bias = -row.size * mover.turn * mover.progress(start + 0.5 * span)[1]
    if span == 0.0:
        angle = angle_of(space, joint.first, start) - angle_of(space, joint.last, start)
        row.error = row.size * (angle - joint.rest_angle)


def corner_of(joint: Joint, number: i64) -> Vec:
    return joint.track[number]


def nearer_end(joint: Joint, position: Vec) -> tuple[i64, Vec]:
    """The corner of its rail's segment that a body is nearer to, and the way to it."""
    start, end = corner_of(joint, joint.segment), corner_of(joint, joint.segment + 1)
    along = unit(sub(end, start))
    if dot(sub(position, add_scaled(start, sub(end, start), 0.5)), along) > 0.0:
        return joint.segment + 1, along
    return joint.segment, scale(along, -1.0)


def _aim_rail(joint: Joint, start: float) -> None:
    position, across, stop = joint.first.body.position_at(start), joint.rows[0], joint.rows[2]
    corner, stop.linear_a = nearer_end(joint, position)
    offset = sub(position, corner_of(joint, corner))
    across.linear_a = scale(left(stop.linear_a), 1.0 if corner > joint.segment else -1.0)
    across.error, stop.error = dot(offset, across.linear_a), dot(offset, stop.linear_a)


def aim(space: Space, joint: Joint, start: float, span: float) -> None:
    """Set its rows for a span of its bodies' paths. With no span, measure their errors too."""
    if joint.kind < HINGE:
        _aim_link(space, joint, start, span)
    elif joint.kind == RAIL:
        if span == 0.0:
            _aim_rail(joint, start)
        _aim_angle(space, joint, joint.rows[1], start, span)
    else:
        _aim_pivot(space, joint, start, span)
        if joint.kind == WELD:
            _aim_angle(space, joint, joint.rows[2], start, span)


def overshoot(space: Space, joint: Joint, time: float) -> float:
    """By how much a string is too long, or a body is past the nearer end of its rail's segment."""
    if joint.kind == STRING:
        return link_length(space, joint, time) - joint.rest_length
    stop, body = joint.rows[2], joint.first.body
    return stop.error + dot(sub(body.position_at(time), body.position), stop.linear_a)


def force_of(joint: Joint, lead: float) -> tuple[Vec, float]:
    """The force on its first body, so long after the middle of the tick, and any couple."""
    force, couple = zero(), 0.0
    for row in joint.rows:
        size = row.force + row.trend * lead
        force = add_scaled(force, row.linear_a, -size)
        if is_zero(row.linear_a):
            couple -= size * row.angular_a
    return force, couple
