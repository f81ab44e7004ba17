"""When a ball's path next brings it to a surface, and a body's to a gate or a drain."""

import math
from typing import Final

from termbounce.physics.core.shapes.contacts import find
from termbounce.physics.core.state.bodies import SLIDING, Body, Support
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import ARC, DISC, EDGE, FIXED, Piece
from termbounce.physics.core.timing import time_to_circle, time_to_close
from termbounce.physics.core.tolerances import CLOCK, DEEP, FLUSH, ROUNDING, STILL, TOUCH
from termbounce.physics.core.vectors import Vec, add_scaled, cross, dot, length, snap, sub

ADVANCES: Final = 64  # and then the ball looks again from where they have brought it
LONGEST_ADVANCE: Final = 3.0  # steps; the bounds on a moving surface are loose for longer
ARRIVAL: Final = 1e-12  # radii


def time_to_surface(space: Space, ball: Body, piece: Piece, horizon: float) -> tuple[float, bool]:
    """Also whether it then touches, or has only come as far as can be foreseen."""
    now, radius = space.now, ball.radius
    position = ball.position_at(now)
    within = math.inf  # how far off a piece can be, and still be touched by the horizon
    if piece.mover != FIXED:
        speed = length(ball.path_velocity_at(now)) + length(ball.acceleration) * horizon
        within = radius + (speed + space.movers[piece.mover].fastest(piece)) * horizon
        apart, most = sub(position, space.place(piece, piece.origin, now)), within + piece.length
        if dot(apart, apart) > (most + piece.radius) * (most + piece.radius):
            return math.inf, False
    if ball.contacts:
        contact = find(ball, space.ground, piece)
        if contact is not None and contact.is_held:
            return math.inf, False
    distance, _normal, is_between = space.locate(piece, position, now)
    if distance > within:
        return math.inf, False
    gap, support = distance - radius, ball.support
    is_deep = gap < -(DEEP if ball.member.is_piled else FLUSH) * radius
    if is_deep and is_between and not piece.is_one_way:
        return 0.0, True
    if piece.shape == ARC or space.is_moving(piece):
        return _advance(space, ball, piece, horizon)
    if ball.mode == SLIDING and support is not None and _is_underfoot(support, piece, radius):
        return math.inf, False
    origin, creep = space.place(piece, piece.origin, now), space.creep(ball)
    offset, velocity = sub(position, origin), ball.path_velocity_at(now)
    if piece.shape == DISC:
        # Where a face and its end are both touched, the face is first.
        reach = piece.radius + radius + min(gap, 0.0) - (0.0 if piece.radius else ROUNDING * radius)
        reach = max(reach, TOUCH * radius)
        return time_to_circle(offset, velocity, ball.acceleration, reach, horizon, creep), True
    direction = space.turn(piece, piece.direction, now)
    return _time_to_line(ball, piece, offset, velocity, direction, creep), True


def _is_underfoot(support: Support, piece: Piece, radius: float) -> bool:
    """Whether it is flush with the line that the ball slides on, or below that."""
    if piece is support.piece:
        return True
    if piece.shape == EDGE or piece.mover != FIXED:
        return False
    top = dot(sub(piece.origin, support.centre), support.normal) + piece.radius
    top += max(piece.length * dot(piece.direction, support.normal), 0.0)
    return top <= (10.0 * ROUNDING - 1.0) * radius


def _time_to_line(
    ball: Body, piece: Piece, offset: Vec, velocity: Vec, direction: Vec, creep: float
) -> float:
    """The first touch, on either side that is solid, that falls between the ends."""
    radius, acceleration = ball.radius, ball.acceleration
    rate = snap(cross(direction, velocity), 0.0, creep)
    least = ROUNDING * (abs(ball.field[0]) + abs(ball.field[1]))
    gain, soonest, side = snap(cross(direction, acceleration), 0.0, least), math.inf, 1.0
    while True:
        gap = side * cross(direction, offset) - radius
        depth = DEEP if piece.is_one_way else 1.0
        if gap > -depth * radius or piece.shape == EDGE:
            gap = gap if gap > ARRIVAL * radius else 0.0
        wait = time_to_close(gap, side * rate, side * gain)
        if piece.shape == EDGE:
            return wait
        if wait < soonest:
            travel = add_scaled(velocity, acceleration, 0.5 * wait)
            along = dot(direction, add_scaled(offset, travel, wait))
            if -piece.overrun <= along <= piece.length + piece.overrun:
                soonest = wait
        if side < 0.0 or piece.is_one_way:
            return soonest
        side = -1.0


def _advance(space: Space, ball: Body, piece: Piece, horizon: float) -> tuple[float, bool]:
    """Conservative advancement: go ahead by a time in which the gap cannot close, and repeat."""
    radius, elapsed, floor, creep = ball.radius, 0.0, -math.inf, space.creep(ball)
    if piece.mover != FIXED:
        creep += ROUNDING * space.movers[piece.mover].fastest(piece)
    for _ in range(ADVANCES):
        time, ahead = space.now + elapsed, horizon - elapsed
        ahead = min(ahead, LONGEST_ADVANCE * space.step) if space.is_moving(piece) else ahead
        position, velocity = ball.position_at(time), ball.path_velocity_at(time)
        distance, normal, is_between = space.locate(piece, position, time)
        speed, unknown = _bounds(space, ball, piece, time, ahead)
        gap = distance - radius
        behind = -gap - DEEP * radius if piece.is_one_way else -1.0
        if gap > speed * ahead:
            wait = math.inf
        elif not is_between or behind > 0.0:
            floor, room = -math.inf, max(behind if is_between else gap, DEEP * radius)
            wait = room / speed if speed > 0.0 else math.inf
        else:
            floor = max(floor, min(gap, 0.0))
            if piece.mover != FIXED:
                velocity = sub(
                    velocity, space.movers[piece.mover].velocity_at(piece, position, time)
                )
            room, rate, gain = gap - floor, dot(velocity, normal), dot(ball.acceleration, normal)
            if rate < -creep and room <= ARRIVAL * radius - rate * time * CLOCK:
                return elapsed, True
            if rate >= -creep:
                room = max(room, 0.5 * TOUCH * radius)  # or a ball that rests would never advance
            if piece.shape == ARC and piece.height(space.unplace(piece, position, time)) > 0.0:
                # Inside a circle the square of the distance from its centre is what is bounded.
                reach = max(piece.radius - radius - floor, room)
                share = 1.0 - room / reach
                room, rate, gain = room * 0.5 * (1.0 + share), rate * share, gain * share
                unknown += speed * (speed + length(ball.acceleration) * ahead) / reach
            wait = time_to_close(room, rate, gain - unknown)
            is_coming_out = piece.is_one_way and gap < -TOUCH * radius and rate > creep
            if is_coming_out and gain < unknown:
                wait = min(wait, rate / (unknown - gain))  # the soonest that it can turn back
        elapsed += min(wait, ahead)
        if elapsed >= horizon:
            return math.inf, False
    return max(elapsed, STILL * space.step), False  # so that the clock always moves on


def _bounds(
    space: Space, ball: Body, piece: Piece, time: float, ahead: float
) -> tuple[float, float]:
    """The most that the piece can see of its speed, and of acceleration that is not its own."""
    velocity, pull = ball.path_velocity_at(time), length(ball.acceleration)
    if not space.is_moving(piece):
        return length(velocity) + pull * ahead, 0.0
    mover = space.movers[piece.mover]
    progress, rate = mover.progress(time)
    most_rate, most_gain = mover.limits()
    shaking, spin = length(mover.shift) * most_gain, abs(mover.turn) * most_rate
    speed = length(add_scaled(velocity, mover.shift, -rate)) + (pull + shaking) * ahead
    pivot = add_scaled(piece.pivot, mover.shift, progress)
    arm = length(sub(ball.position_at(time), pivot)) + speed * ahead
    turning = (abs(mover.turn) * most_gain + spin * spin) * arm + 2.0 * spin * speed
    return speed + spin * arm, shaking + turning + pull * min(spin * ahead, 2.0)


def time_to_gate(space: Space, body: Body, gate: Piece) -> float:
    """The first crossing since its last. One that a new path starts on is not missed."""
    offset, velocity = sub(body.position, gate.origin), body.velocity
    height, rate = cross(gate.direction, offset), cross(gate.direction, velocity)
    gain, instant = cross(gate.direction, body.acceleration), space.instant(body)
    square = rate * rate - 2.0 * gain * height
    if square <= STILL * STILL * body.top_speed * body.top_speed:
        return math.inf
    total = -rate - math.copysign(math.sqrt(square), rate)
    earliest, soonest = max(-instant, body.gate_time + instant - body.since), math.inf
    for root in (2.0 * height / total, total / gain if gain != 0.0 else math.inf):
        if earliest <= root < soonest:
            place = add_scaled(offset, add_scaled(velocity, body.acceleration, 0.5 * root), root)
            if -gate.overrun <= dot(gate.direction, place) <= gate.length + gate.overrun:
                soonest = root
    return max(body.since + soonest - space.now, 0.0)


def time_to_drain(body: Body, drain: Piece, now: float) -> float:
    x, y = body.position_at(now)
    vx, vy = body.path_velocity_at(now)
    ax, ay = body.acceleration
    left, bottom, right, top = drain.bounds
    if left <= x <= right and bottom <= y <= top:
        return 0.0
    soonest = math.inf
    for wait in (time_to_close(left - x, -vx, -ax), time_to_close(x - right, vx, ax)):
        if wait < soonest and bottom <= y + (vy + 0.5 * ay * wait) * wait <= top:
            soonest = wait
    for wait in (time_to_close(bottom - y, -vy, -ay), time_to_close(y - top, vy, ay)):
        if wait < soonest and left <= x + (vx + 0.5 * ax * wait) * wait <= right:
            soonest = wait
    return soonest
