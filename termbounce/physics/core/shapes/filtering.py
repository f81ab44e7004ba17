"""What does not collide: bodies that are joined, a surface at a hinge, and one under another."""

from mypy_extensions import i64

from termbounce.physics.core.shapes.manifolds import Manifold, Pose, nearest_point, placed
from termbounce.physics.core.state.bodies import HINGE, WELD, Body, Joint
from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import (
    DISC,
    EDGE,
    FACE,
    FIXED,
    Piece,
    box_around,
    is_along,
)
from termbounce.physics.core.tolerances import SLOP
from termbounce.physics.core.vectors import Vec, add_scaled, cross, dot, length, scale, sub, zero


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
    """Whether a piece runs into a body to its hinge, as a post does to a wheel's.

    One that only meets the body there still stops the rest of it: see `filter_manifold`.
    """
    if joint.kind != HINGE:
        return False
    outline, hinge, depth = joint.first.body.outline, joint.last.arm, _depth_of(joint)
    distance, slack = piece.locate(hinge)[0], SLOP * outline.size
    if piece.shape == DISC and distance < -slack:
        return True
    if outline.count == 0:
        return depth > slack and abs(distance) <= slack
    if piece.shape == DISC:
        return depth > slack and distance <= depth + slack
    if piece.shape == EDGE or abs(distance) > 0.5 * depth - slack:
        return False
    if outline.count > 2:
        return True
    room = min(piece.room(hinge, piece.direction), piece.room(hinge, scale(piece.direction, -1.0)))
    return room > depth and length(joint.first.arm) < outline.radius - 2.0 * depth


def _depth_of(joint: Joint) -> float:
    """How far its point is within its first body."""
    outline, arm = joint.first.body.outline, joint.first.arm
    if outline.count == 0:
        return outline.radius - length(arm)
    return max(-nearest_point(outline, (zero(), (1.0, 0.0)), arm)[0], 0.0)


def filter_manifold(space: Space, body: Body, pose: Pose, piece: Piece, manifold: Manifold) -> None:
    """Widen the gaps of a polygon's points that are at its hinge with the world, or bear no load.

    Where lines lie on or follow each other, it stands on its corners, each on what is under that.
    """
    count, near, far = manifold.count, manifold.near, manifold.far
    size, manifold.count = body.outline.size, 0
    for number in range(count):
        place, normal, gap = near if number == i64(0) else far
        if _is_at_hinge(space, body, place):
            gap = max(gap, size)
        elif piece.shape == FACE and _is_bridged(space, body.outline, pose, piece, place, normal):
            gap += SLOP * size
        manifold.offer(place, normal, gap + recess(space, piece, place, normal, size))


def _is_at_hinge(space: Space, body: Body, place: Vec) -> bool:
    for joint in body.joints:
        if joint.kind == HINGE and joint.last.body is space.ground:
            reach = _depth_of(joint) + SLOP * body.outline.size
            if length(sub(place, joint.last.arm)) <= reach:
                return True
    return False


def _is_bridged(
    space: Space, outline: Outline, pose: Pose, face: Piece, place: Vec, normal: Vec
) -> bool:
    """Whether a point is at a face's end, and the polygon goes on from there over another line."""
    along, slack = dot(face.direction, sub(place, face.origin)), SLOP * outline.size
    if slack < along < face.length - slack:
        return False
    way = 1.0 if along > 0.5 * face.length else -1.0
    end, overhang = add_scaled(face.origin, face.direction, max(way, 0.0) * face.length), 0.0
    for n in range(outline.count):
        corner = placed(pose, outline.corner(n))
        overhang = max(overhang, way * dot(face.direction, sub(corner, end)))
    if overhang <= 2.0 * slack:
        return False
    beyond, lines = add_scaled(end, face.direction, way * slack), list[Piece]()
    space.tree.search(box_around(beyond, slack), lines)
    for line in lines + space.boundary:
        is_there = line.is_fixed_line() and is_along(face, line) and line.locate(beyond)[2]
        if is_there and is_exposed(space, line, normal):
            return True
    return False


def recess(space: Space, piece: Piece, point: Vec, normal: Vec, size: float) -> float:
    """Under a patch a piece counts as lying a little deeper, so that the patch bears the load."""
    return 0.0 if top_piece(space, piece, point, normal) is piece else SLOP * size


def top_piece(space: Space, piece: Piece, point: Vec, normal: Vec) -> Piece:
    """The patch that lies on a piece at a point, on the side of a normal; or else the piece."""
    if piece.is_fixed_line():
        for patch in space.tree.patches_on(piece):
            along = _along(space, patch, point)
            is_over = -patch.overrun <= along <= patch.length + patch.overrun
            if is_over and is_exposed(space, patch, normal):
                return patch
    return piece


def is_exposed(space: Space, patch: Piece, normal: Vec) -> bool:
    return space.is_solid(patch) and (not patch.is_one_way or cross(patch.direction, normal) > 0.0)


def distance_to_ends(space: Space, face: Piece, point: Vec) -> float:
    """Along it, to the nearer."""
    along = _along(space, face, point)
    return min(abs(along), abs(face.length - along))


def _along(space: Space, face: Piece, point: Vec) -> float:
    return dot(face.direction, sub(space.unplace(face, point, space.now), face.origin))
