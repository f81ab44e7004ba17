"""The exact paths: free flight, and a ball's sliding or rolling along a fixed line."""

import math

from termbounce.physics.core.islands.sleep import put_to_sleep
from termbounce.physics.core.shapes.filtering import distance_to_ends, is_exposed, top_piece
from termbounce.physics.core.state.bodies import FLYING, SLIDING, Body, Support
from termbounce.physics.core.state.materials import NO_DRIVE, coulomb, frictions_between
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import EDGE, FIXED, Piece, extent_along
from termbounce.physics.core.timing import time_to_close
from termbounce.physics.core.tolerances import (
    CLOCK,
    FLUSH,
    ROUNDING,
    SKIN,
    SLEEP_DELAY,
    SLOP,
    TOUCH,
)
from termbounce.physics.core.vectors import (
    Vec,
    add_scaled,
    cross,
    dot,
    is_zero,
    left,
    length,
    scale,
    snap,
    sub,
    zero,
)


def steady_field(space: Space, body: Body) -> Vec:
    if body.drive is NO_DRIVE:
        return space.gravity
    return add_scaled(space.gravity, body.drive.force, 1.0 / body.mass)


def has_exact_path(space: Space, body: Body, is_sliding: bool) -> bool:
    """Whether the forces on it are the same wherever it is and however fast it goes."""
    material = body.material
    if body.joints or body.drive.laws or space.planets or space.attraction > 0.0:
        return False
    if material.damping + material.air_drag > 0.0 or space.hand_on(body):
        return False
    if is_sliding:
        return not body.is_polygon and body.drive.torque == 0.0
    return material.deceleration == 0.0 or is_zero(steady_field(space, body))


def launch(space: Space, body: Body) -> bool:
    """Give a body that leans on no other an exact path, if it has one."""
    support, field = body.support, steady_field(space, body)
    if field != body.field:
        body.field = field
        body.top_speed = max(body.top_speed, math.sqrt(length(field) * body.outline.size))
    if (
        support is not None
        and has_exact_path(space, body, True)
        and rests_on(space, body, support.piece, support.normal)
    ):
        space.set_mode(body, SLIDING)
        _slide(space, body, support)
    elif has_exact_path(space, body, False):
        space.set_mode(body, FLYING)
        _fly(space, body)
    else:
        return False
    if _is_at_rest(body):
        body.path_end = space.now + SLEEP_DELAY * space.step
    return True


def end_path(space: Space, body: Body) -> None:
    """Its acceleration changes, or it has come to the end of its line, or has rested for long."""
    if _is_at_rest(body):
        put_to_sleep(space, body, body.since)
        return
    space.disturb(body)
    body.top_speed, support = max(body.top_speed, length(body.velocity)), body.support
    if body.mode != SLIDING or support is None or support.piece.shape == EDGE:
        return
    piece, support.centre = support.piece, body.position
    along = dot(piece.direction, sub(body.position, piece.origin))
    low, high = _span(piece, body, support.normal)
    following = piece.before if along < low else piece.after if along > high else None
    if following is not None:
        normal = scale(left(following.direction), cross(piece.direction, support.normal))
        if _stays_over_ridge(space, body, support, normal):
            turn(space, body, following, normal, 0.0)


def take_support(ball: Body, piece: Piece, normal: Vec) -> None:
    ball.support = Support(piece, normal, ball.position)


def turn(space: Space, ball: Body, piece: Piece, normal: Vec, friction: float) -> None:
    """Go on along a piece at the same speed. Friction uses the impulse that the turn takes."""
    tangent = left(normal)
    push = max(-dot(ball.velocity, normal), 0.0)
    speed = math.copysign(length(ball.velocity), dot(ball.velocity, tangent))
    slip, spin_share = speed - ball.spin * ball.radius, _spin_share(ball)
    rub = coulomb(-slip / (1.0 + spin_share), push, friction)
    ball.velocity = scale(tangent, speed + rub)
    ball.spin -= spin_share * rub / ball.radius
    space.lost -= ball.mass * rub * (slip + 0.5 * rub * (1.0 + spin_share))
    take_support(ball, piece, normal)


def _is_at_rest(body: Body) -> bool:
    is_unmoved = is_zero(body.velocity) and is_zero(body.acceleration)
    return is_unmoved and body.spin == 0.0 and body.spin_rate == 0.0


def _spin_share(ball: Body) -> float:
    """The rim speed that friction gives, for each m/s that it gives the centre."""
    return ball.radius * ball.radius / ball.outline.gyration if ball.outline.rolls else 0.0


def rests_on(space: Space, ball: Body, piece: Piece, normal: Vec) -> bool:
    if not piece.is_fixed_line() or not space.is_solid(piece):
        return False
    offset = sub(ball.position, piece.origin)
    gap = dot(offset, normal) / ball.radius - 1.0
    rising = abs(dot(ball.velocity, normal))
    rounding = 2.0 * TOUCH + CLOCK * length(ball.position) / ball.radius
    if not -FLUSH <= gap <= rounding or rising > space.creep(ball):
        return False
    low, high = _span(piece, ball, normal)
    if not low <= dot(piece.direction, offset) <= high:
        return False
    if top_piece(space, piece, ball.position, normal) is not piece:
        return False
    least = ROUNDING * length(ball.field)
    return dot(ball.field, normal) <= least or _load(ball, piece, normal) > least


def _span(piece: Piece, ball: Body, normal: Vec) -> tuple[float, float]:
    """Where along a line the centre can be. At a gentle ridge that is up to the mitre."""
    if piece.shape == EDGE:
        return -math.inf, math.inf
    low, high = -piece.overrun, piece.length + piece.overrun
    before, after = piece.before, piece.after
    if before is not None:
        rise = max(dot(before.direction, normal), 0.0)
        low -= ball.radius * rise / (1.0 + dot(before.direction, piece.direction))
    if after is not None:
        fall = max(-dot(after.direction, normal), 0.0)
        high += ball.radius * fall / (1.0 + dot(after.direction, piece.direction))
    return low, high


def _load(ball: Body, piece: Piece, normal: Vec) -> float:
    """The normal force for each kilogram: its weight, and what holds it to the line's curve."""
    bend = piece.bend * cross(piece.direction, normal)
    curvature = bend / max(1.0 - bend * ball.radius, 0.1)
    return curvature * dot(ball.velocity, ball.velocity) - dot(ball.field, normal)


def _stays_over_ridge(space: Space, ball: Body, support: Support, normal: Vec) -> bool:
    piece = support.piece
    is_convex = piece.bend * cross(piece.direction, support.normal) < 0.0
    if is_convex and _load(ball, piece, support.normal) <= 0.0:
        return False
    rising = max(dot(ball.velocity, normal) - space.creep(ball), 0.0)
    return rising * rising <= -2.0 * dot(ball.field, normal) * SKIN * ball.radius


def _fly(space: Space, body: Body) -> None:
    support, deceleration, creep = body.support, body.material.deceleration, space.creep(body)
    body.acceleration, body.path_end = body.field, math.inf
    body.spin_rate = 0.0 if body.drive is NO_DRIVE else body.drive.torque * body.inverse_moment()
    if support is not None:
        support.normal_force = support.friction_force = 0.0
    if deceleration > 0.0:
        speed = length(body.velocity)
        if speed <= creep:
            body.velocity = zero()
        else:
            body.acceleration = scale(body.velocity, -deceleration / speed)
            body.path_end = space.now + speed / deceleration


def _slide(space: Space, ball: Body, support: Support) -> None:
    """The textbook's accelerations, for each kilogram, and how long they hold.

    With q for `1 / inertia`, a friction f gives the centre `f` and the rim `-q f`. So a ball
    rolls with `q / (1 + q)` of the pull along the line, if friction can supply the difference.
    """
    piece, tangent, share = support.piece, left(support.normal), _spin_share(ball)
    material, rolls = ball.material, float(ball.outline.rolls)
    rounding = space.creep(ball) + CLOCK * space.now * abs(ball.spin_rate) * ball.radius
    speed = snap(dot(ball.velocity, tangent), 0.0, rounding)
    rim = snap(snap(ball.spin * ball.radius, 0.0, rounding), speed, rounding) * rolls
    load = max(_load(ball, piece, support.normal), 0.0)
    pull = snap(dot(ball.field, tangent), 0.0, ROUNDING * length(ball.field))
    kinetic, static = frictions_between(material, space.materials[piece.owner], True)
    resistance = material.rolling_resistance * load * rolls if static * load > 0.0 else 0.0

    slip, acceleration, rim_rate = speed - rim, 0.0, 0.0
    needed = -math.copysign(math.inf, slip)
    if slip == 0.0:
        free, limit = pull * share / (1.0 + share), material.deceleration + resistance
        holding = _oppose(speed, -free, limit)
        acceleration = rim_rate = free + holding
        needed = free - pull + (holding * resistance / limit if limit > 0.0 else 0.0)
    friction = coulomb(needed, load, static)
    if friction != needed:
        friction = coulomb(needed, load, kinetic)
        acceleration = pull + friction
        acceleration += _oppose(speed, -acceleration, material.deceleration)
        rim_rate = _oppose(rim, share * friction, resistance * (1.0 + share)) - share * friction
        if slip == 0.0 and (acceleration - rim_rate) * friction > 0.0:
            rim_rate = acceleration * rolls  # friction never drives a slip

    wait = _time_to_stop(slip, acceleration - rim_rate) if static * load > 0.0 else math.inf
    if material.deceleration > 0.0:
        wait = min(wait, _time_to_stop(speed, acceleration))
    if resistance > 0.0:
        wait = min(wait, _time_to_stop(rim, rim_rate))
    wait = min(wait, _time_on_line(space, ball, support, speed, acceleration))
    ball.velocity, ball.acceleration = scale(tangent, speed), scale(tangent, acceleration)
    ball.spin, ball.spin_rate = rim / ball.radius, rim_rate / ball.radius
    support.normal_force, support.friction_force = ball.mass * load, ball.mass * friction
    support.centre, ball.path_end = ball.position, space.now + wait


def _time_on_line(space: Space, ball: Body, support: Support, speed: float, gain: float) -> float:
    """Until it runs off an end, or onto a patch."""
    piece = support.piece
    along = dot(piece.direction, sub(ball.position, piece.origin))
    low, high = _span(piece, ball, support.normal)
    low, high = low - piece.overrun, high + piece.overrun
    way, wait = dot(piece.direction, left(support.normal)), math.inf
    for patch in space.tree.patches_on(piece):
        if not is_exposed(space, patch, support.normal):
            continue
        if patch.mover == FIXED:
            start, end = extent_along(piece, patch)
            low = max(low, end) if end < along else low
            high = min(high, start) if start > along else high
        elif speed != 0.0 or gain != 0.0:  # look again when the two could have met
            room = max(distance_to_ends(space, patch, ball.position), SLOP * ball.radius)
            closing = abs(speed) + space.movers[patch.mover].fastest(patch)
            wait = min(wait, time_to_close(room, -closing, -abs(gain)))
    if low > -math.inf:
        wait = min(wait, time_to_close(max(along - low, 0.0), way * speed, way * gain))
    if high < math.inf:
        wait = min(wait, time_to_close(max(high - along, 0.0), -way * speed, -way * gain))
    return wait


def _oppose(motion: float, needed: float, limit: float) -> float:
    """A resistance that acts as dry friction does."""
    return coulomb(needed if motion == 0.0 else -math.copysign(math.inf, motion), limit, 1.0)


def _time_to_stop(speed: float, acceleration: float) -> float:
    return -speed / acceleration if speed * acceleration < 0.0 else math.inf
