"""What does not collide: bodies that are joined, a surface at a hinge, and one under another."""

import math

from mypy_extensions import i64

from termbounce.physics.core.shapes.manifolds import Manifold, nearest_point
from termbounce.physics.core.state.bodies import HINGE, WELD, Body, Joint
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import DISC, FIXED, Piece
from termbounce.physics.core.tolerances import SLOP
from termbounce.physics.core.vectors import Vec, cross, dot, length, sub, zero


def passes_through(body: Body, other: Body) -> bool:
    group = body.material.group
    if group is not None and group == other.material.group:
        return True
    return len(body.joints) > 0 and any(
        joint.kind >= HINGE and joint.other(body) is other for joint in body.joints
    )


def feels(space: Space, body: Body, piece: Piece) -> bool:
    if not space.is_solid(piece) or (body.is_polygon and piece.is_wall_corner):
        return False
    for joint in body.joints:
        stuck_to = joint.last.piece
        if stuck_to is not None and stuck_to.owner == piece.owner:
            return False
        is_fixed = stuck_to is None and joint.last.body is space.ground and piece.mover == FIXED
        if is_fixed and (joint.kind == WELD or _carries_axle(piece, joint)):
            return False
    return True


def _carries_axle(piece: Piece, joint: Joint) -> bool:
    """Whether a piece reaches a hinge that is within its body, as a post does to a wheel's.

    A hinge at a corner does not count, since the rest of that body can swing into the piece.
    """
    if joint.kind != HINGE:
        return False
    outline, arm = joint.first.body.outline, joint.first.arm
    distance, slack = piece.locate(joint.last.arm)[0], SLOP * outline.size
    if piece.shape == DISC and distance < -slack:
        return True
    if outline.count == 0:
        return abs(distance) <= slack and length(arm) < outline.radius - slack
    for n in range(outline.count):
        if length(sub(arm, outline.corner(n))) <= outline.rounding + slack:
            return False
    is_inside = nearest_point(outline, (zero(), (1.0, 0.0)), arm)[0] < -slack
    return is_inside and abs(distance) <= max(0.5 * outline.rounding, slack)


def top_piece(space: Space, piece: Piece, point: Vec, normal: Vec) -> Piece:
    """The patch that lies on a piece at a point, on the side of a normal; or else the piece."""
    if piece.is_fixed_line():
        for patch in space.tree.patches_on(piece):
            along = dot(patch.direction, sub(point, patch.origin))
            is_over = -patch.overrun <= along <= patch.length + patch.overrun
            if is_over and is_exposed(space, patch, normal):
                return patch
    return piece


def is_exposed(space: Space, patch: Piece, normal: Vec) -> bool:
    return space.is_solid(patch) and (not patch.is_one_way or cross(patch.direction, normal) > 0.0)


def recess(space: Space, piece: Piece, point: Vec, normal: Vec, size: float) -> float:
    """Under a patch a piece counts as lying a little deeper, so that the patch bears the load."""
    return 0.0 if top_piece(space, piece, point, normal) is piece else SLOP * size


def filter_manifold(space: Space, body: Body, piece: Piece, manifold: Manifold) -> None:
    """Widen the gaps of a polygon's points that lie on a patch, or at its hinge with the world."""
    count, near, far = manifold.count, manifold.near, manifold.far
    size, manifold.count = body.outline.size, 0
    for number in range(count):
        place, normal, gap = near if number == i64(0) else far
        if _distance_to_hinge(space, body, place) <= body.outline.rounding + SLOP * size:
            gap = max(gap, size)
        manifold.offer(place, normal, gap + recess(space, piece, place, normal, size))


def _distance_to_hinge(space: Space, body: Body, place: Vec) -> float:
    distance = math.inf
    for joint in body.joints:
        if joint.kind == HINGE and joint.last.body is space.ground:
            distance = min(distance, length(sub(place, joint.last.arm)))
    return distance
