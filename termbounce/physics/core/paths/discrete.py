"""The classic method: move a whole step, then mend whatever the ball has run into.

Its faults are kept on purpose. A small fast ball steps over a wall, and wall ends are not felt.
"""

import math
from typing import Final

from termbounce.physics.core.forces.drag import slowed
from termbounce.physics.core.forces.fields import attract, planets_field
from termbounce.physics.core.islands.sleep import put_to_sleep
from termbounce.physics.core.paths.impacts import wear
from termbounce.physics.core.state.bodies import DISCRETE, Body
from termbounce.physics.core.state.materials import restitution_between
from termbounce.physics.core.state.recording import Record
from termbounce.physics.core.state.space import Frame, Space
from termbounce.physics.core.state.surfaces import (
    ARC,
    DISC,
    EDGE,
    FACE,
    FIXED,
    Box,
    Piece,
    box_around,
)
from termbounce.physics.core.tolerances import DEEP, SLEEP_DELAY, STILL, TOUCH
from termbounce.physics.core.vectors import Vec, add, add_scaled, dot, length, scale, sub, zero

MOST_WALLS: Final = 8  # that one ball is mended against in a step


def launch_discrete(space: Space, ball: Body) -> None:
    """Within a step it moves in a straight line, and meets other balls as any ball does."""
    if ball.mode != DISCRETE:
        space.set_mode(ball, DISCRETE)
        space.frames[ball.id] = Frame(ball.position, space.now)
    ball.acceleration, ball.spin_rate, ball.path_end, ball.support = zero(), 0.0, math.inf, None


def begin_frame(space: Space) -> None:
    balls = [ball for ball in space.bodies if ball.mode == DISCRETE]
    space.frames = {ball.id: space.frames[ball.id] for ball in balls}
    for ball in balls:
        space.disturb(ball)
        ball.field = add(space.gravity, planets_field(space, ball, space.now, 0.0)[0])
    if space.attraction > 0.0:
        attract(space, None, space.now, 0.0)
    for ball in balls:
        frame = space.frames[ball.id]
        frame.start, frame.unused_drag = ball.position, _drag(space, ball, 0.0)
        ball.velocity = add_scaled(ball.velocity, ball.field, space.frame)
        ball.top_speed = max(ball.top_speed, length(ball.velocity))


def end_frame(space: Space) -> None:
    for ball in space.bodies:
        if ball.mode != DISCRETE:
            continue
        frame = space.frames[ball.id]
        space.disturb(ball)
        _collide_with_walls(space, ball)
        for edge in space.boundary:
            distance, normal, _ = edge.locate(ball.position)
            if distance < ball.radius:
                _mend(space, ball, edge, normal, ball.radius - distance)
        _count_tunnelling(space, ball)
        _drag(space, ball, frame.unused_drag)
        if length(ball.velocity) + abs(ball.spin) * ball.radius > STILL * ball.top_speed:
            frame.calm_since = space.now
        elif space.now - frame.calm_since >= SLEEP_DELAY * space.step and not ball.contacts:
            put_to_sleep(space, ball, frame.calm_since)


def _drag(space: Space, ball: Body, unused: float) -> float:
    """Half a step's worth. The other half takes what this was too slow to, as from rest."""
    if not ball.material.has_drag:
        return 0.0
    before, half = ball.kinetic_at(space.now), 0.5 * space.frame
    braking = ball.material.deceleration * half + unused
    ball.velocity, unused = slowed(ball, ball.velocity, half, braking)
    space.lost += before - ball.kinetic_at(space.now)
    return unused


def _collide_with_walls(space: Space, ball: Body) -> None:
    """It takes them in the scene's order."""
    last = -1
    for _ in range(MOST_WALLS):
        first: Piece | None = None
        for n in range(space.find_pieces(box_around(ball.position, ball.radius))):
            piece = space.nearby[n]
            is_next = piece.number > last and (first is None or piece.number < first.number)
            if is_next and _is_felt(space, piece) and _detect(space, ball, piece)[1] > 0.0:
                first = piece
        if first is None:
            return
        normal, depth = _detect(space, ball, first)
        _mend(space, ball, first, normal, depth)
        last = first.number


def _is_felt(space: Space, piece: Piece) -> bool:
    is_end = piece.shape == DISC and piece.radius == 0.0
    return space.is_solid(piece) and piece.shape != EDGE and not is_end


def _heights(space: Space, ball: Body, piece: Piece) -> tuple[Vec, Vec, float, float]:
    """Its centre before the step and now, as the piece sees them, and their heights."""
    before = space.unplace(piece, space.frames[ball.id].start, space.now - space.frame)
    after = space.unplace(piece, ball.position, space.now)
    return before, after, piece.height(before), piece.height(after)


def _detect(space: Space, ball: Body, piece: Piece) -> tuple[Vec, float]:
    """Step 1: the normal on the side that the ball came from, and the depth, if it is in."""
    distance, normal, is_between = space.locate(piece, ball.position, space.now)
    if piece.shape == DISC:
        return normal, ball.radius - distance
    _start, _end, before, after = _heights(space, ball, piece)
    is_passing = piece.is_one_way and before < (1.0 - DEEP) * ball.radius
    if not is_between or abs(distance) >= ball.radius or is_passing:
        return normal, 0.0
    if (before < 0.0) != (after < 0.0) and not piece.is_one_way:
        return scale(normal, -1.0), ball.radius + distance
    return normal, ball.radius - distance


def _mend(space: Space, ball: Body, piece: Piece, normal: Vec, depth: float) -> None:
    """Steps 2 to 4: go back along the path `h`, correct the speed, and reflect.

    From `v^2 = v'^2 + 2 a.h`, to first order `v' = v (1 - a.h / v^2)`. A ball that began the step
    on the wall goes out along the normal instead: going back would hold it to the spot for ever.
    At an edge it is always just clamped.
    """
    now, surface_velocity = space.now, zero()
    record = Record("impact", now, ball, piece.owner)
    if piece.mover != FIXED:
        surface_velocity = space.movers[piece.mover].velocity_at(piece, ball.position, now)
    velocity = sub(ball.velocity, surface_velocity)
    closing, path = -dot(velocity, normal), scale(normal, -depth)
    if piece.shape != EDGE and depth < closing * space.frame - TOUCH * ball.radius:
        path = scale(velocity, depth / closing)
        velocity = scale(velocity, max(1.0 - dot(path, ball.field) / dot(velocity, velocity), 0.0))
    ball.position = sub(ball.position, path)
    corrected = add_scaled(surface_velocity, velocity, 1.0)

    closing, restitution = (
        max(-dot(velocity, normal), 0.0),
        restitution_between(ball.material, space.materials[piece.owner], True),
    )
    # A resting ball falls into its wall afresh in every step, which is no impact.
    is_impact = closing > abs(dot(normal, ball.field)) * space.frame + STILL * ball.top_speed
    kick = piece.kick if closing > 0.0 else 0.0
    push = ball.mass * ((1.0 + restitution) * closing + kick)
    ball.velocity = add_scaled(corrected, normal, push / ball.mass)
    space.impulses[piece.owner] += push
    space.lost += 0.5 * ball.mass * (1.0 - restitution * restitution) * closing * closing
    space.added += push * dot(normal, surface_velocity)
    space.added += ball.mass * kick * (restitution * closing + 0.5 * kick)
    if not is_impact:
        return
    space.collisions += 1
    ball.impact_time, ball.impact_speed_in = now, length(corrected)
    ball.impact_speed_out = length(ball.velocity)
    if space.is_recording:
        record.normal, record.normal_impulse, record.restitution = normal, push, restitution
        record.depth, record.corrected, record.is_edge = depth, corrected, piece.shape == EDGE
        _keep(space, record, ball)
    wear(space, piece)


def _keep(space: Space, record: Record, ball: Body) -> None:
    record.is_mended, record.before = True, space.frames[ball.id].start
    record.parties[0].finish(ball, space.now)
    space.records.append(record)


def _count_tunnelling(space: Space, ball: Body) -> None:
    """A centre that has changed sides between a wall's ends has gone through it."""
    x, y = space.frames[ball.id].start
    to_x, to_y = ball.position
    box: Box = min(x, to_x), min(y, to_y), max(x, to_x), max(y, to_y)
    for n in range(space.find_pieces(box)):
        piece = space.nearby[n]
        if piece.shape not in (FACE, ARC) or not space.is_solid(piece):
            continue
        start, end, before, after = _heights(space, ball, piece)
        # A ball placed with its centre on a wall is on neither side, and may leave by either.
        is_stopped = before > piece.overrun or (before < -piece.overrun and not piece.is_one_way)
        if not is_stopped or before * after > 0.0:
            continue
        crossing = add_scaled(start, sub(end, start), before / (before - after))
        if piece.locate(crossing)[2]:
            space.tunnelled += 1
            if space.is_recording:
                record = Record("tunnel", space.now, ball, piece.owner)
                record.normal = space.turn(piece, piece.locate(start)[1], space.now)
                record.corrected = ball.velocity
                _keep(space, record, ball)
            return
