"""When a polygon, which spins as it flies, next touches something.

No formula gives that. The search goes ahead by a time in which no gap can close, and repeats:
conservative advancement.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.shapes.contacts import find, find_manifold, pose_at
from termbounce.physics.core.shapes.manifolds import Point
from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import ARC, FIXED, Piece
from termbounce.physics.core.timing import time_to_close
from termbounce.physics.core.tolerances import CLOCK, DEEP, ROUNDING, SKIN, TOUCH
from termbounce.physics.core.vectors import add_scaled, dot, left, length, sub

ADVANCES: Final = 48  # and then the body looks again from where they have brought it
ARRIVAL: Final = 1e-11  # sizes
MOST_TURN: Final = 0.2  # rad; in more, a corner that is not in the manifold could come first


def time_to_touch(
    space: Space, body: Body, other: Body, piece: Piece | None, horizon: float
) -> tuple[float, bool]:
    """Gives a wait, and whether it ends in a touch. If not, the body must look again then."""
    resting = _resting_points(body, other, piece)
    if resting == 2:
        return math.inf, False
    size = body.outline.size if piece is not None else min(body.outline.size, other.outline.size)
    elapsed, creep = 0.0, space.creep(body) + space.creep(other)
    for _ in range(ADVANCES):
        time = space.now + elapsed
        speed, gain, spin, ahead = _bounds(space, body, other, piece, time, horizon - elapsed)
        manifold = find_manifold(
            space, body, other, piece, (pose_at(body, time), pose_at(other, time)), time
        )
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
            # These points say nothing of those that a turn or a slide would bring.
            least = min(body.radius, other.radius) if piece is None else body.radius
            sure = min(MOST_TURN / spin if spin > 0.0 else math.inf, SKIN * least / speed)
            for number in range(manifold.count):
                gap, rate = (near[2], near_rate) if number == 0 else (far[2], far_rate)
                is_slower = (
                    abs(near_rate) <= abs(far_rate) or manifold.count == 1 or far[2] > DEEP * size
                )
                if resting == 1 and is_slower == (number == 0):
                    continue
                normal = near[1] if number == 0 else far[1]
                pull = dot(sub(body.acceleration, other.acceleration), normal)
                is_closing = rate < -creep or (
                    rate <= creep and pull - gain < -ROUNDING * abs(pull)
                )
                if is_closing and gap <= ARRIVAL * size - rate * time * CLOCK:
                    return elapsed, True
                room = gap if rate < -creep else max(gap, 0.5 * TOUCH * size)
                sure = min(
                    sure, time_to_close(room, rate if abs(rate) > creep else 0.0, pull - gain)
                )
            wait = max(wait, sure)
        elapsed += min(wait, ahead)
        if elapsed >= horizon:
            return math.inf, False
    return max(elapsed, space.instant(body)), False


def _resting_points(body: Body, other: Body, piece: Piece | None) -> i64:
    """How many of the pair's two points are held by an island. In a pile both are."""
    contact = find(body, other, piece) if body.contacts else None
    if contact is None or not contact.is_held:
        return 0
    island = body.island
    return i64(2) if island is None or island.is_pile else contact.held_points


def _opening(
    space: Space, body: Body, other: Body, piece: Piece | None, point: Point, time: float
) -> float:
    place, normal, _ = point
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
