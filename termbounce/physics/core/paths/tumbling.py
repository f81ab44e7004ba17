"""When a polygon, which spins as it flies, next touches something.

No formula gives that. The search goes ahead by a time in which no gap can close, and repeats:
conservative advancement.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.shapes.contacts import find, find_manifold, pose_at
from termbounce.physics.core.shapes.manifolds import Point
from termbounce.physics.core.state.bodies import Body, Contact
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import ARC, FIXED, Piece
from termbounce.physics.core.timing import time_to_circle, time_to_close
from termbounce.physics.core.tolerances import CLOCK, DEEP, ROUNDING, SKIN, TOUCH
from termbounce.physics.core.vectors import add_scaled, dot, left, length, snap, sub

ADVANCES: Final = 48  # and then the body looks again from where they have brought it
ARRIVAL: Final = 1e-11  # sizes
MOST_TURN: Final = 0.2  # rad; in more, a corner that is not in the manifold could come first


def time_to_touch(
    space: Space, body: Body, other: Body, piece: Piece | None, horizon: float
) -> tuple[float, bool]:
    """Gives a wait, and whether it ends in a touch. If not, the body must look again then."""
    elapsed = _time_to_be_near(space, body, other, piece, horizon)
    if elapsed > horizon:
        return math.inf, False
    resting, listed = i64(0), find(body, other, piece) if body.contacts else None
    if listed is not None and listed.is_held:  # so many of its points are held by an island
        island = body.island
        resting = i64(2) if island is None or island.is_pile else listed.held_points
    if resting == 2 or (listed is not None and _is_clear_in_pile(space, listed)):
        return math.inf, False
    size = body.outline.size if piece is not None else min(body.outline.size, other.outline.size)
    least = min(body.radius, other.radius) if piece is None else body.radius
    creep = space.creep(body) + space.creep(other)
    for _ in range(i64(ADVANCES)):
        time = space.now + elapsed
        speed, gain, spin, ahead = _bounds(space, body, other, piece, time, horizon - elapsed)
        mine, theirs = pose_at(body, time), pose_at(other, time)
        manifold = find_manifold(space, body, other, piece, mine, theirs, time)
        is_one_way = piece is not None and piece.is_one_way
        if manifold.count > 0 and manifold.near[2] < -DEEP * size and not (is_one_way or resting):
            return elapsed, True
        if speed == 0.0:
            return math.inf, False
        wait = max(manifold.clearance, 0.0) / speed
        if wait < ahead and manifold.count > 0:
            near, far = manifold.near, manifold.far
            near_rate = _opening(space, body, other, piece, near, time)
            far_rate = _opening(space, body, other, piece, far, time) if manifold.count > 1 else 0.0
            is_far_aloof = manifold.count == 1 or far[2] > DEEP * size
            is_near_resting = is_far_aloof or abs(near_rate) <= abs(far_rate)
            # These points say nothing of those that a turn or a slide would bring.
            sure = min(MOST_TURN / spin if spin > 0.0 else math.inf, SKIN * least / speed)
            for number in range(manifold.count):
                if resting == 1 and is_near_resting == (number == 0):
                    continue
                point, rate = near if number == 0 else far, near_rate if number == 0 else far_rate
                gap, pull = point[2], dot(sub(body.acceleration, other.acceleration), point[1])
                is_pressed = rate <= creep and pull - gain < -ROUNDING * abs(pull)
                if (rate < -creep or is_pressed) and gap <= ARRIVAL * size - rate * time * CLOCK:
                    return elapsed, True
                room = gap if rate < -creep else max(gap, 0.5 * TOUCH * size)
                sure = min(sure, time_to_close(room, snap(rate, 0.0, creep), pull - gain))
            wait = max(wait, sure)
        elapsed += min(wait, ahead)
        if elapsed >= horizon:
            return math.inf, False
    return max(elapsed, space.instant(body)), False


def _time_to_be_near(
    space: Space, body: Body, other: Body, piece: Piece | None, horizon: float
) -> float:
    """Nothing can touch before the circle round the polygon does."""
    now = space.now
    position, velocity = body.position_at(now), body.path_velocity_at(now)
    if piece is not None:
        distance = space.locate(piece, position, now)[0]
        room = (abs(distance) if piece.is_one_way else distance) - body.radius
        speed = space.movers[piece.mover].fastest(piece) if piece.mover != FIXED else 0.0
        if room <= 0.0:
            return 0.0
        return time_to_close(room, -speed - length(velocity), -length(body.acceleration))
    offset, reach = (
        space.shortest(sub(position, other.position_at(now))),
        body.radius + other.radius,
    )
    if dot(offset, offset) <= reach * reach:
        return 0.0
    passing = sub(velocity, other.path_velocity_at(now))
    gain = sub(body.acceleration, other.acceleration)
    return time_to_circle(offset, passing, gain, reach, horizon, 0.0)


def _is_clear_in_pile(space: Space, contact: Contact) -> bool:
    """Whether the tick has measured more room than the two can use in it, give or take a little."""
    body, island = contact.first, contact.first.island
    if island is None or not island.is_pile or not contact.is_enrolled or island.is_asleep:
        return False
    speed = _bounds(space, body, contact.second, contact.piece, space.now, island.span)[0]
    return contact.clearance + DEEP * contact.size > speed * island.span and contact.clearance > 0.0


def _opening(
    space: Space, body: Body, other: Body, piece: Piece | None, point: Point, time: float
) -> float:
    place, normal = point[0], point[1]
    arm = sub(place, body.position_at(time))
    velocity = add_scaled(body.path_velocity_at(time), left(arm), body.path_spin_at(time))
    if piece is None:
        arm = space.shortest(sub(place, other.position_at(time)))
        theirs = add_scaled(other.path_velocity_at(time), left(arm), other.path_spin_at(time))
        velocity = sub(velocity, theirs)
    elif piece.mover != FIXED:
        velocity = sub(velocity, space.movers[piece.mover].velocity_at(piece, place, time))
    return dot(velocity, normal)


def _bounds(
    space: Space, body: Body, other: Body, piece: Piece | None, time: float, ahead: float
) -> tuple[float, float, float, float]:
    """Bounds on closing speed, acceleration by turning and spin, and how long they hold."""
    ahead = min(ahead, 4.0 * space.step)
    pull = length(sub(body.acceleration, other.acceleration))
    speed = length(sub(body.path_velocity_at(time), other.path_velocity_at(time))) + pull * ahead
    spin, spin_rate, reach, shaking = 0.0, 0.0, body.radius + other.radius, 0.0
    for number in range(i64(2)):
        each = body if number == 0 else other
        if each.is_polygon:
            most = abs(each.path_spin_at(time)) + abs(each.spin_rate) * ahead
            speed, spin = speed + most * each.radius, spin + most
            spin_rate += abs(each.spin_rate)
    if piece is not None and piece.mover != FIXED:
        mover = space.movers[piece.mover]
        most_rate, most_gain = mover.limits()
        speed, spin = speed + mover.fastest(piece), spin + abs(mover.turn) * most_rate
        arm = length(sub(piece.origin, piece.pivot)) + piece.length + piece.radius
        turning = abs(mover.turn) * (most_gain + abs(mover.turn) * most_rate * most_rate)
        shaking = length(mover.shift) * most_gain + turning * arm
    gain = (spin * spin + spin_rate) * reach + 2.0 * spin * speed + pull * spin * ahead + shaking
    if piece is not None and piece.shape == ARC:
        gain += speed * speed / piece.radius
    return speed, gain, spin, ahead
