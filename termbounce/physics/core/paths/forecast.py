"""Finding each body's next event, and putting it in the queue.

A body looks no further ahead than its own next event or tick, nor than that of the body that it
is looking at. That is enough, because each of those ends in a new forecast.
"""

import math
from typing import Final

from termbounce.physics.core.islands.neighbours import (
    bounds_of,
    is_beyond_lists,
    is_within_margin,
    list_neighbours,
)
from termbounce.physics.core.paths.approach import time_to_drain, time_to_gate, time_to_surface
from termbounce.physics.core.paths.edges import time_to_exit, wrapping_horizon
from termbounce.physics.core.paths.tumbling import time_to_touch
from termbounce.physics.core.shapes.bouncing import is_crowded
from termbounce.physics.core.shapes.contacts import find
from termbounce.physics.core.shapes.filtering import feels, passes_through
from termbounce.physics.core.state.bodies import (
    DISCRETE,
    EXIT,
    EXPIRE,
    LOOK,
    MEET,
    REACH,
    Body,
    Island,
)
from termbounce.physics.core.state.space import BOUNCE, WRAP, Space
from termbounce.physics.core.state.surfaces import DRAIN, FIXED, GATE, Box
from termbounce.physics.core.timing import time_to_circle, time_to_leave
from termbounce.physics.core.tolerances import CLOCK, DEEP, ROUNDING
from termbounce.physics.core.vectors import Vec, add_scaled, dot, is_zero, length, sub, zero

FURTHEST: Final = 1e8  # steps
# A fast body with room to fly takes a large cell, so that it need not look again so often.
CELL_STEPS: Final = 0.6  # of travel,
CELL_SHARE: Final = 0.25  # or this share of its flight so far,
LARGEST_CELL: Final = 256.0  # or so many radii, whichever is least.
GHOST_CELL: Final = 32.0  # radii, for bodies that ignore each other,
GHOST_CELL_STEPS: Final = 3.0  # or of travel if that is more.


def forecast(space: Space, body: Body) -> None:
    now, island = space.now, body.island
    position, velocity = body.position_at(now), body.path_velocity_at(now)
    speed, instant = length(velocity), space.instant(body)
    body.event, body.is_tied, body.partner = LOOK, False, None
    if island is None:
        _look_at_cell(space, body, position, velocity, speed)
        if _is_sooner(body, body.path_end, instant):
            body.event = EXPIRE
    elif not _look_at_margin(space, island, body):
        return
    if space.edges == WRAP and speed > 0.0:
        body.due = min(body.due, now + wrapping_horizon(space, speed, length(body.acceleration)))
    if space.edges != BOUNCE and _is_sooner(body, now + time_to_exit(space, body), instant):
        body.event = EXIT
    _look_at_pieces(space, body, _sweep(space, body, position, velocity), instant)
    if space.has_collisions:
        _look_at_bodies(space, body, position, velocity, instant)
        if island is None:
            space.grid.confine(body, _sweep(space, body, position, velocity))
    if island is not None and body.due >= island.due:
        space.queue.cancel(body)
    else:
        space.queue.schedule(body, body.due)


def _look_at_cell(space: Space, body: Body, position: Vec, velocity: Vec, speed: float) -> None:
    """It must look again when it leaves its cell of the grid."""
    now, acceleration = space.now, body.acceleration
    if space.has_collisions:
        travel = speed * min(CELL_STEPS * space.step, CELL_SHARE * (now - body.touched))
        side = min(travel, LARGEST_CELL * body.radius)
    else:
        side = max(GHOST_CELL * body.radius, GHOST_CELL_STEPS * space.step * speed)
    left, bottom, right, top = space.grid.move(body, position, max(side, space.least_cell))
    horizon = min(
        time_to_leave(position[0], left, right, velocity[0], acceleration[0]),
        time_to_leave(position[1], bottom, top, velocity[1], acceleration[1]),
    )
    is_turning = body.is_polygon and (body.spin != 0.0 or body.spin_rate != 0.0)
    is_at_rest = speed == 0.0 and is_zero(acceleration) and not is_turning
    horizon = max(min(horizon, FURTHEST * space.step), CLOCK * now)
    body.due = math.inf if is_at_rest else now + horizon


def _look_at_margin(space: Space, island: Island, body: Body) -> bool:
    """Say whether it has a path to forecast, and is not waiting for its island's tick."""
    member = body.member
    if island.span == 0.0 and not island.is_asleep:
        member.is_threatened = True
        space.queue.cancel(body)
        return False
    if not island.is_asleep and not is_within_margin(body, island.due):
        list_neighbours(space, island, body, island.due - space.now)
    member.is_exposed, body.due = is_beyond_lists(space, bounds_of(body)), island.due
    return True


def _is_sooner(body: Body, due: float, instant: float) -> bool:
    """Whether an event is the body's next so far. If so it takes that time."""
    if due <= body.due + instant:
        body.is_tied = due >= body.due - instant and body.event in (MEET, REACH)
    if due >= body.due:
        return False
    body.due = due
    return True


def _horizon(space: Space, due: float, instant: float) -> float:
    return min(due - space.now + instant, FURTHEST * space.step)


def _sweep(space: Space, body: Body, position: Vec, velocity: Vec) -> Box:
    """Around all that the body covers until it is due. A parabola lies within three points."""
    if body.island is not None:
        return bounds_of(body)
    horizon, radius = _horizon(space, body.due, space.instant(body)), body.radius
    x, y = position
    turn_x, turn_y = add_scaled(position, velocity, 0.5 * horizon)
    end_x, end_y = add_scaled(
        position, add_scaled(velocity, body.acceleration, 0.5 * horizon), horizon
    )
    return (
        min(x, min(turn_x, end_x)) - radius,
        min(y, min(turn_y, end_y)) - radius,
        max(x, max(turn_x, end_x)) + radius,
        max(y, max(turn_y, end_y)) + radius,
    )


def _look_at_pieces(space: Space, body: Body, box: Box, instant: float) -> None:
    now = space.now
    body.is_near_mover = False
    for n in range(space.find_obstacles(body, box)):
        piece, wait, is_touch = space.nearby[n], math.inf, True
        if piece.shape >= GATE:
            if body.island is not None:
                body.member.is_exposed = True
            is_drain = piece.shape == DRAIN
            wait = time_to_drain(body, piece, now) if is_drain else time_to_gate(space, body, piece)
        elif body.mode != DISCRETE and feels(space, body, piece):
            body.is_near_mover |= piece.mover != FIXED
            horizon = _horizon(space, body.due, instant)
            if body.is_polygon:
                wait, is_touch = time_to_touch(space, body, space.ground, piece, horizon)
            else:
                wait, is_touch = time_to_surface(space, body, piece, horizon)
            if wait == math.inf and body.due == math.inf and space.is_moving(piece):
                wait, is_touch = horizon, False
        if _is_sooner(body, now + wait, instant):
            body.event, body.piece = REACH if is_touch else LOOK, piece


def _look_at_bodies(space: Space, body: Body, position: Vec, velocity: Vec, instant: float) -> None:
    now, found, island = space.now, space.grid.found, body.island
    for n in range(space.grid.search(_sweep(space, body, position, velocity))):
        other = found[n]
        if other is body:
            continue
        theirs, due = other.island, other.due
        if theirs is not None:
            other.member.is_exposed |= theirs is not island
            due = theirs.due
        if island is not None:
            body.member.is_exposed |= theirs is not island
        if other.is_pending:  # it will look at this one
            continue
        horizon, wait, is_touch = _horizon(space, min(body.due, due), instant), math.inf, True
        if body.is_polygon or other.is_polygon:
            if not passes_through(body, other):
                wait, is_touch = time_to_touch(space, body, other, None, horizon)
        else:
            wait = _time_to_ball(space, body, other, position, velocity, horizon)
        if wait <= horizon and not _expects(other, body) and _is_sooner(body, now + wait, instant):
            body.event, body.partner = MEET if is_touch else LOOK, other
            body.partner_stamp = other.stamp


def _time_to_ball(
    space: Space, ball: Body, other: Body, position: Vec, velocity: Vec, horizon: float
) -> float:
    offset = space.shortest(sub(position, other.position_at(space.now)))
    passing = sub(velocity, other.path_velocity_at(space.now))
    gain, reach = sub(ball.acceleration, other.acceleration), ball.radius + other.radius
    if abs(gain[0]) + abs(gain[1]) <= ROUNDING * (abs(ball.field[0]) + abs(ball.field[1])):
        gain = zero()
    if ball.contacts and other.contacts:
        contact = find(ball, other, None)
        if contact is not None and contact.is_held:
            return math.inf
    deep = reach - DEEP * min(ball.radius, other.radius)
    if dot(offset, offset) < deep * deep:
        wait = math.inf if is_crowded(ball, other) else 0.0
    else:
        creep = space.creep(ball) + ROUNDING * other.top_speed
        wait = time_to_circle(offset, passing, gain, reach, horizon, creep)
    return math.inf if wait > horizon or passes_through(ball, other) else wait


def _expects(body: Body, other: Body) -> bool:
    is_queued = body.due < math.inf and body.ticket >= 0
    return (
        body.partner is other
        and body.event == MEET
        and body.partner_stamp == other.stamp
        and is_queued
    )
