"""Finding each ball's next event, and putting it in the queue.

A ball looks no further ahead than its own next event, nor than that of the ball that it is
looking at. That is enough, because every event ends in a new forecast.
"""

import math
from typing import Final

from termbounce.physics.core.approach import time_to_drain, time_to_gate, time_to_surface
from termbounce.physics.core.bodies import DISCRETE, EXIT, LEG, LOOK, MEET, REACH, Ball
from termbounce.physics.core.contacts import find, is_crowded
from termbounce.physics.core.edges import time_to_exit, wrapping_horizon
from termbounce.physics.core.space import BOUNCE, WRAP, Space
from termbounce.physics.core.surfaces import DRAIN, FIXED, GATE, Box
from termbounce.physics.core.timing import time_to_circle, time_to_leave
from termbounce.physics.core.tolerances import DEEP, INSTANT, LONGEST_TICK, SINK, SKIN, SLOP
from termbounce.physics.core.vectors import Vec, add_scaled, dot, is_zero, length, sub

FURTHEST: Final = 1e6  # s
# A fast ball with room to fly takes a large cell, so that it need not look again so often.
CELL_TIME: Final = 0.01  # s of travel,
CELL_SHARE: Final = 0.25  # or this share of its flight so far,
LARGEST_CELL: Final = 256.0  # or so many radii, whichever is least.
GHOST_CELL: Final = 32.0  # radii, for balls that ignore each other,
GHOST_CELL_TIME: Final = 0.05  # or s of travel if that is more.


def forecast(space: Space, ball: Ball) -> None:
    now, island = space.now, ball.island
    position, velocity = ball.position_at(now), ball.path_velocity_at(now)
    acceleration, speed = ball.acceleration, length(velocity)
    left, bottom, right, top = space.grid.move(ball, position, _cell_side(space, ball, speed))
    horizon = min(
        time_to_leave(position[0], left, right, velocity[0], acceleration[0]),
        time_to_leave(position[1], bottom, top, velocity[1], acceleration[1]),
    )
    if space.edges == WRAP:
        horizon = min(horizon, wrapping_horizon(space, speed, length(acceleration)))
    is_at_rest = speed == 0.0 and is_zero(acceleration)
    ball.due = math.inf if is_at_rest else now + max(min(horizon, FURTHEST), 1e-15 * now)
    ball.event, ball.is_tied, ball.partner = LOOK, False, None
    if island is not None:
        ball.due = min(ball.due, island.due)
    elif _is_sooner(ball, ball.leg_end):
        ball.event = LEG
    if space.edges != BOUNCE and _is_sooner(ball, now + time_to_exit(space, ball)):
        ball.event = EXIT
    _look_at_pieces(space, ball, _sweep(ball, position, velocity, now))
    if space.has_collisions:
        _look_at_balls(space, ball, position, velocity)
        space.grid.confine(ball, _sweep(ball, position, velocity, now))
    if island is not None and ball.due >= island.due:
        space.queue.cancel(ball)
    else:
        space.queue.schedule(ball, ball.due)


def _cell_side(space: Space, ball: Ball, speed: float) -> float:
    if not space.has_collisions:
        return max(GHOST_CELL * ball.radius, GHOST_CELL_TIME * speed)
    travel = speed * min(CELL_TIME, CELL_SHARE * (space.now - ball.touched))
    return min(travel, LARGEST_CELL * ball.radius)


def _is_sooner(ball: Ball, due: float) -> bool:
    """Whether an event is the ball's next so far. If so it takes that time."""
    if due <= ball.due + INSTANT:
        ball.is_tied = due >= ball.due - INSTANT and ball.event in (MEET, REACH)
    if due >= ball.due:
        return False
    ball.due = due
    return True


def _horizon(due: float, now: float) -> float:
    return min(due - now + INSTANT, FURTHEST)


def _sweep(ball: Ball, position: Vec, velocity: Vec, now: float) -> Box:
    """Around all that the ball covers until it is due. A parabola lies within three points."""
    horizon, radius = _horizon(ball.due, now), ball.radius
    x, y = position
    turn_x, turn_y = add_scaled(position, velocity, 0.5 * horizon)
    end_x, end_y = add_scaled(
        position, add_scaled(velocity, ball.acceleration, 0.5 * horizon), horizon
    )
    return (
        min(x, min(turn_x, end_x)) - radius,
        min(y, min(turn_y, end_y)) - radius,
        max(x, max(turn_x, end_x)) + radius,
        max(y, max(turn_y, end_y)) + radius,
    )


def _look_at_pieces(space: Space, ball: Ball, box: Box) -> None:
    now = space.now
    ball.is_near_mover = False
    for n in range(space.find_obstacles(ball, box)):
        piece, wait, is_touch = space.nearby[n], math.inf, True
        if piece.shape == GATE:
            wait = time_to_gate(ball, piece, now)
        elif piece.shape == DRAIN:
            wait = time_to_drain(ball, piece, now)
        elif ball.mode != DISCRETE and space.is_solid(piece):
            ball.is_near_mover |= piece.mover != FIXED
            wait, is_touch = time_to_surface(space, ball, piece, _horizon(ball.due, now))
            if wait == math.inf and ball.due == math.inf and space.is_moving(piece):
                wait, is_touch = FURTHEST, False
        if _is_sooner(ball, now + wait):
            ball.event, ball.piece = REACH if is_touch else LOOK, piece


def _look_at_balls(space: Space, ball: Ball, position: Vec, velocity: Vec) -> None:
    now, found = space.now, space.grid.found
    for n in range(space.grid.search(_sweep(ball, position, velocity, now))):
        other = found[n]
        if other is ball or other.due < now:  # one that is pending will look at this one
            continue
        passing = sub(velocity, other.path_velocity_at(now))
        gain = sub(ball.acceleration, other.acceleration)
        horizon = _horizon(min(ball.due, other.due), now)
        if ball.is_piled and _is_creeping(ball, other, passing, gain, horizon):
            continue
        offset = space.shortest(sub(position, other.position_at(now)))
        distance, square = ball.radius + other.radius, dot(offset, offset)
        if square < (1.0 + SKIN) * distance * distance:
            distance = _nearest_allowed(ball, other, math.sqrt(square))
            if distance <= 0.0:
                continue
        wait = 0.0
        if distance < math.inf:
            wait = time_to_circle(offset, passing, gain, distance, horizon)
        if wait <= horizon and not _expects(other, ball) and _is_sooner(ball, now + wait):
            ball.event, ball.partner, ball.partner_stamp = MEET, other, other.stamp


def _is_creeping(ball: Ball, other: Ball, passing: Vec, gain: Vec, horizon: float) -> bool:
    """Whether two balls of one pile move so little that they can wait for its next tick."""
    if not other.is_piled or other.island is not ball.island or ball.island is None:
        return False
    speed = abs(passing[0]) + abs(passing[1]) + (abs(gain[0]) + abs(gain[1])) * horizon
    return speed * LONGEST_TICK < SLOP * min(ball.radius, other.radius)


def _nearest_allowed(ball: Ball, other: Ball, distance: float) -> float:
    """How near two close centres come before that is an event; infinity if it is one already."""
    touching, radius = ball.radius + other.radius, min(ball.radius, other.radius)
    if ball.contacts and other.contacts:
        contact = find(ball, other, None)
        if contact is not None and contact.is_held:
            return min(distance, touching) - SINK * radius
    if distance >= touching - DEEP * radius:
        return touching
    return 0.0 if is_crowded(ball, other) else math.inf


def _expects(ball: Ball, other: Ball) -> bool:
    return ball.partner is other and ball.event == MEET and ball.partner_stamp == other.stamp
