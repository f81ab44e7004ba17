"""The exact paths: free flight, and sliding or rolling along a fixed line."""

import math

from termbounce.physics.core.bodies import ASLEEP, FLYING, SLIDING, Ball
from termbounce.physics.core.space import Space
from termbounce.physics.core.surfaces import EDGE, Piece
from termbounce.physics.core.timing import time_to_leave
from termbounce.physics.core.tolerances import (
    CREEP_ACCELERATION,
    CREEP_SPEED,
    FOLLOWING_GAP,
    OVERRUN,
    SLEEP_DELAY,
    SURFACE_DEEP,
    TOUCH,
)
from termbounce.physics.core.vectors import (
    Vec,
    clamp,
    cross,
    dot,
    is_zero,
    left,
    length,
    scale,
    sub,
    zero,
)


def launch(space: Space, ball: Ball) -> bool:
    """Give a ball that leans on no other an exact path, if it has one."""
    if not space.is_steady(ball):
        return False
    piece = ball.support
    if piece is not None and rests_on(space, ball, piece, ball.normal):
        space.set_mode(ball, SLIDING)
        _slide(space, ball, piece)
    elif ball.deceleration == 0.0 or is_zero(space.gravity):
        space.set_mode(ball, FLYING)
        _fly(space, ball)
    else:
        return False
    ball.field = ball.applied = ball.smooth = space.gravity
    ball.is_piled = False
    if _is_at_rest(ball):
        ball.calm_since, ball.leg_end = space.now, space.now + SLEEP_DELAY
    return True


def end_leg(space: Space, ball: Ball) -> None:
    """Its acceleration changes, or it has come to the end of its line, or has rested for long."""
    if _is_at_rest(ball):
        space.set_mode(ball, ASLEEP)
        ball.leg_end = math.inf
        return
    space.disturb(ball)
    piece = ball.support
    if ball.mode != SLIDING or piece is None or piece.shape == EDGE:
        return
    ball.foothold = ball.position
    along = dot(piece.direction, sub(ball.position, piece.origin))
    low, high = _span(piece, ball, ball.normal)
    following = piece.before if along < low else piece.after if along > high else None
    if following is not None:
        normal = scale(left(following.direction), cross(piece.direction, ball.normal))
        if _stays_over_ridge(space, ball, piece, normal):
            turn(space, ball, following, normal, 0.0)


def take_support(ball: Ball, piece: Piece, normal: Vec) -> None:
    ball.support, ball.normal, ball.foothold = piece, normal, ball.position


def turn(space: Space, ball: Ball, piece: Piece, normal: Vec, friction: float) -> None:
    """Go on along a piece at the same speed. Friction uses the impulse that the turn takes."""
    tangent = left(normal)
    push = max(-dot(ball.velocity, normal), 0.0)
    speed = math.copysign(length(ball.velocity), dot(ball.velocity, tangent))
    slip, spin_share = speed - ball.spin * ball.radius, _spin_share(ball)
    rub = clamp(-slip / (1.0 + spin_share), friction * push)
    ball.velocity = scale(tangent, speed + rub)
    ball.spin -= spin_share * rub / ball.radius
    space.lost -= ball.mass * rub * (slip + 0.5 * rub * (1.0 + spin_share))
    take_support(ball, piece, normal)


def _is_at_rest(ball: Ball) -> bool:
    is_unmoved = is_zero(ball.velocity) and is_zero(ball.acceleration)
    return is_unmoved and ball.spin == 0.0 and ball.spin_rate == 0.0


def _spin_share(ball: Ball) -> float:
    """The rim speed that a rub gives, for each m/s that it gives the centre."""
    return 1.0 / ball.inertia if ball.rolls else 0.0


def rests_on(space: Space, ball: Ball, piece: Piece, normal: Vec) -> bool:
    if not piece.is_fixed_line() or not space.is_solid(piece):
        return False
    offset = sub(ball.position, piece.origin)
    gap = dot(offset, normal) / ball.radius - 1.0
    rising = abs(dot(ball.velocity, normal))
    if not -SURFACE_DEEP <= gap <= 2.0 * TOUCH or rising > CREEP_SPEED:
        return False
    low, high = _span(piece, ball, normal)
    if not low <= dot(piece.direction, offset) <= high:
        return False
    weight = -dot(space.gravity, normal)
    return weight >= 0.0 or _load(space, ball, piece, normal) > CREEP_ACCELERATION


def _span(piece: Piece, ball: Ball, normal: Vec) -> tuple[float, float]:
    """Where along a line the centre can be. At a gentle ridge that is up to the mitre."""
    if piece.shape == EDGE:
        return -math.inf, math.inf
    low, high = -OVERRUN, piece.length + OVERRUN
    before, after = piece.before, piece.after
    if before is not None:
        rise = max(dot(before.direction, normal), 0.0)
        low -= ball.radius * rise / (1.0 + dot(before.direction, piece.direction))
    if after is not None:
        fall = max(-dot(after.direction, normal), 0.0)
        high += ball.radius * fall / (1.0 + dot(after.direction, piece.direction))
    return low, high


def _load(space: Space, ball: Ball, piece: Piece, normal: Vec) -> float:
    """The normal force for each kilogram: its weight, and what holds it to the line's curve."""
    bend = piece.bend * cross(piece.direction, normal)
    curvature = bend / max(1.0 - bend * ball.radius, 0.1)
    return curvature * dot(ball.velocity, ball.velocity) - dot(space.gravity, normal)


def _stays_over_ridge(space: Space, ball: Ball, piece: Piece, normal: Vec) -> bool:
    if (
        piece.bend * cross(piece.direction, ball.normal) < 0.0
        and _load(space, ball, piece, ball.normal) <= 0.0
    ):
        return False
    rising = max(dot(ball.velocity, normal) - CREEP_SPEED, 0.0)
    return rising * rising <= -2.0 * dot(space.gravity, normal) * FOLLOWING_GAP * ball.radius


def _fly(space: Space, ball: Ball) -> None:
    ball.acceleration, ball.spin_rate, ball.leg_end = space.gravity, 0.0, math.inf
    ball.load = ball.grip = 0.0
    if ball.deceleration > 0.0:
        speed = length(ball.velocity)
        if speed <= _rounding(ball.deceleration, space.now):
            ball.velocity = zero()
        else:
            ball.acceleration = scale(ball.velocity, -ball.deceleration / speed)
            ball.leg_end = space.now + speed / ball.deceleration


def _slide(space: Space, ball: Ball, piece: Piece) -> None:
    """The textbook's accelerations, for each kilogram, and how long they hold.

    With q for `1 / inertia`, a friction f gives the centre `f` and the rim `-q f`. So a ball
    rolls with `q / (1 + q)` of the pull along the line, if friction can supply the difference.
    """
    tangent, share = left(ball.normal), _spin_share(ball)
    rounding = _rounding(length(ball.acceleration) + abs(ball.spin_rate) * ball.radius, space.now)
    speed = _snap(dot(ball.velocity, tangent), 0.0, rounding)
    rim = _snap(_snap(ball.spin * ball.radius, 0.0, rounding), speed, rounding) * float(ball.rolls)
    load = max(_load(space, ball, piece, ball.normal), 0.0)
    pull = _snap(dot(space.gravity, tangent), 0.0, CREEP_ACCELERATION)
    most_friction = ball.friction_on(piece) * load
    resistance = ball.rolling_resistance * load if most_friction > 0.0 and ball.rolls else 0.0

    slip = speed - rim
    friction = -math.copysign(most_friction, slip)
    acceleration, rim_rate, is_skidding = 0.0, 0.0, True
    if slip == 0.0:
        free, limit = pull * share / (1.0 + share), ball.deceleration + resistance
        holding = _oppose(speed, -free, limit)
        acceleration = rim_rate = free + holding
        friction = free - pull + (holding * resistance / limit if limit > 0.0 else 0.0)
        is_skidding = abs(friction) > most_friction
        friction = clamp(friction, most_friction)
    if is_skidding:
        acceleration = pull + friction
        acceleration += _oppose(speed, -acceleration, ball.deceleration)
        rim_rate = _oppose(rim, share * friction, resistance * (1.0 + share)) - share * friction
        if slip == 0.0 and (acceleration - rim_rate) * friction > 0.0:
            rim_rate = acceleration * float(ball.rolls)  # friction never drives a slip

    wait = _time_to_stop(slip, acceleration - rim_rate) if most_friction > 0.0 else math.inf
    if ball.deceleration > 0.0:
        wait = min(wait, _time_to_stop(speed, acceleration))
    if resistance > 0.0:
        wait = min(wait, _time_to_stop(rim, rim_rate))
    if piece.shape != EDGE:
        low, high = _span(piece, ball, ball.normal)
        along = dot(piece.direction, sub(ball.position, piece.origin))
        way = dot(piece.direction, tangent)
        leaving = time_to_leave(
            along, low - OVERRUN, high + OVERRUN, way * speed, way * acceleration
        )
        wait = min(wait, leaving)
    ball.velocity, ball.acceleration = scale(tangent, speed), scale(tangent, acceleration)
    ball.spin, ball.spin_rate = rim / ball.radius, rim_rate / ball.radius
    ball.load, ball.grip = ball.mass * load, ball.mass * friction
    ball.foothold, ball.leg_end = ball.position, space.now + wait


def _oppose(motion: float, needed: float, limit: float) -> float:
    """Dry friction: all of its limit against a motion, or what is needed to prevent one."""
    return clamp(needed, limit) if motion == 0.0 else -math.copysign(limit, motion)


def _time_to_stop(speed: float, acceleration: float) -> float:
    return -speed / acceleration if speed * acceleration < 0.0 else math.inf


def _rounding(acceleration: float, now: float) -> float:
    """What is left of a speed that should be zero, for the clock has only sixteen digits."""
    return CREEP_SPEED + 1e-15 * acceleration * now


def _snap(value: float, to: float, within: float) -> float:
    return to if abs(value - to) <= within else value
