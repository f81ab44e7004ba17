"""Where a polygon touches anything: a manifold of at most two points.

Two polygons are compared along the normals of their sides. The side that parts them best is the
reference, and the other's nearest side is clipped to its length. A wall's face is a polygon with
two corners.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.surfaces import ARC, EDGE, Piece
from termbounce.physics.core.tolerances import DEEP, SLOP
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    dot,
    left,
    length,
    rotate,
    rotate_back,
    scale,
    sub,
    unit,
    zero,
)

Pose = tuple[Vec, Vec]  # a centre, and the cosine and sine of an angle
Point = tuple[Vec, Vec, float]  # a place, the normal there toward the first shape, and the gap

BIAS: Final = 1e-9  # sizes; of two sides that part equally well, the second shape's is taken


@final
class Manifold:
    def __init__(self) -> None:
        self.count: i64 = 0
        self.near: Point = zero(), zero(), math.inf  # the one with the smaller gap
        self.far: Point = zero(), zero(), math.inf
        self.clearance = math.inf  # either shape can move this far with no new point touching

    def clear(self) -> None:
        self.count, self.clearance = 0, math.inf

    def offer(self, place: Vec, normal: Vec, gap: float) -> None:
        if self.count == 0 or gap < self.near[2]:
            self.near, self.far = (place, normal, gap), self.near
        elif self.count == 1 or gap < self.far[2]:
            self.far = place, normal, gap
        self.count = min(self.count + 1, i64(2))
        self.clearance = min(self.clearance, gap)

    def limit(self, clearance: float) -> None:
        self.clearance = min(self.clearance, clearance)


def placed(pose: Pose, point: Vec) -> Vec:
    return add(pose[0], rotate(point, pose[1]))


def nearest_point(outline: Outline, pose: Pose, point: Vec) -> tuple[float, Vec]:
    """The distance from an outline to a point, negative within it, and the normal toward that."""
    local = rotate_back(sub(point, pose[0]), pose[1])
    side, height = i64(0), -math.inf
    for n in range(outline.count):
        each = dot(sub(local, outline.corner(n)), outline.normal(n))
        if each > height:
            side, height = n, each
    normal = outline.normal(side)
    if height > 0.0 or outline.count == 2:
        start, end = outline.corner(side), outline.corner(outline.after(side))
        is_before = dot(sub(local, start), left(normal)) < 0.0
        if is_before or dot(sub(local, end), left(normal)) > 0.0:
            offset = sub(local, start if is_before else end)
            height, normal = length(offset), unit(offset)
    return height - outline.rounding, rotate(normal, pose[1])


def with_disc(
    manifold: Manifold, outline: Outline, pose: Pose, centre: Vec, radius: float, sign: float
) -> None:
    """`sign` is 1 if the disc is the first shape, and -1 if the polygon is."""
    distance, normal = nearest_point(outline, pose, centre)
    manifold.offer(add_scaled(centre, normal, -radius), scale(normal, sign), distance - radius)


def with_polygon(
    manifold: Manifold, first: Outline, first_pose: Pose, second: Outline, second_pose: Pose
) -> None:
    size = min(first.size, second.size) if second.size > 0.0 else first.size
    first_side, first_gap = _best_side(first, first_pose, second, second_pose)
    second_side, second_gap = _best_side(second, second_pose, first, first_pose)
    if first_gap > second_gap + BIAS * size:
        _clip(manifold, first, first_pose, first_side, second, second_pose, -1.0, size)
    else:
        _clip(manifold, second, second_pose, second_side, first, first_pose, 1.0, size)
    gap = max(first_gap, second_gap) - first.rounding - second.rounding
    manifold.limit(gap if manifold.count > 0 else max(gap, SLOP * size))


def _best_side(outline: Outline, pose: Pose, other: Outline, theirs: Pose) -> tuple[i64, float]:
    """The side that the other's corners are all farthest outside, and how far that is."""
    origin, turn = rotate_back(sub(pose[0], theirs[0]), theirs[1]), rotate_back(pose[1], theirs[1])
    best, best_gap = i64(0), -math.inf
    for n in range(outline.count):
        normal = rotate(outline.normal(n), turn)
        lowest = math.inf
        for m in range(other.count):
            lowest = min(lowest, dot(other.corner(m), normal))
        gap = lowest - dot(origin, normal) - dot(outline.corner(n), outline.normal(n))
        if gap > best_gap:
            best, best_gap = n, gap
    return best, best_gap


def _clip(
    manifold: Manifold,
    reference: Outline,
    pose: Pose,
    side: i64,
    incident: Outline,
    theirs: Pose,
    sign: float,
    size: float,
) -> None:
    """Offer the ends of as much of the incident side as lies over the reference side."""
    normal, origin = rotate(reference.normal(side), pose[1]), placed(pose, reference.corner(side))
    tangent, rounding = left(normal), reference.rounding + incident.rounding
    width = dot(sub(placed(pose, reference.corner(reference.after(side))), origin), tangent)
    facing, local = i64(0), rotate_back(normal, theirs[1])
    for n in range(i64(1), incident.count):
        if dot(incident.normal(n), local) < dot(incident.normal(facing), local):
            facing = n
    # From here on x runs along the reference side, and y out of it.
    low = sub(placed(theirs, incident.corner(incident.after(facing))), origin)
    high = sub(placed(theirs, incident.corner(facing)), origin)
    low, high = (dot(low, tangent), dot(low, normal)), (dot(high, tangent), dot(high, normal))
    if rounding > 0.0:
        for end in range(i64(4)):
            corner, inward = ((0.0, 0.0), 1.0) if end < 2 else ((width, 0.0), -1.0)
            tip, tail = (low, high) if end % 2 == 0 else (high, low)
            offset = sub(tip, corner)
            if offset[0] * inward < -BIAS * size and dot(offset, sub(tail, tip)) >= 0.0:
                way = unit(offset)
                way = add_scaled(scale(tangent, way[0]), normal, way[1])
                place = add_scaled(add_scaled(origin, tangent, corner[0]), way, reference.rounding)
                manifold.offer(place, scale(way, sign), length(offset) - rounding)
                return
    # Sharp corners that only graze pass each other, or a box would trip where two floors meet.
    graze = SLOP * size if rounding == 0.0 else 0.0
    if max(low[0], high[0]) < graze or min(low[0], high[0]) > width - graze:
        return
    for end in range(i64(2)):
        x, y = low if end == 0 else high
        clipped = min(max(x, 0.0), width)
        if clipped != x:
            y += (clipped - x) * (high[1] - low[1]) / (high[0] - low[0])
        place = add_scaled(add_scaled(origin, tangent, clipped), normal, y - incident.rounding)
        manifold.offer(place, scale(normal, sign), y - rounding)


def with_piece(manifold: Manifold, outline: Outline, pose: Pose, piece: Piece) -> None:
    """The pose and the points are as a moving piece would see them from its starting place."""
    face, size = piece.outline, outline.size
    if piece.shape in (ARC, EDGE):
        _with_corners(manifold, outline, pose, piece)
        if piece.shape == ARC and not piece.is_one_way:  # from without, the nearest point
            distance, inward = nearest_point(outline, pose, piece.origin)
            place = add_scaled(piece.origin, inward, -piece.radius)
            if _can_touch(manifold, piece, size, place, distance - piece.radius):
                manifold.offer(place, scale(inward, -1.0), distance - piece.radius)
    elif face is None:
        with_disc(manifold, outline, pose, piece.origin, piece.radius, -1.0)
    elif not piece.is_one_way:
        with_polygon(manifold, outline, pose, face, (piece.origin, piece.direction))
    else:
        _clip(manifold, face, (piece.origin, piece.direction), 1, outline, pose, 1.0, size)
        lowest = math.inf
        for n in range(outline.count):
            lowest = min(lowest, piece.height(placed(pose, outline.corner(n))) - outline.rounding)
        is_past_end = manifold.count > 0 and abs(dot(manifold.near[1], piece.direction)) > SLOP
        if manifold.count == 0 or is_past_end or manifold.near[2] < -DEEP * size:
            manifold.count, manifold.clearance = 0, max(abs(lowest) - DEEP * size, SLOP * size)
        manifold.limit(max(abs(lowest), SLOP * size))


def _with_corners(manifold: Manifold, outline: Outline, pose: Pose, piece: Piece) -> None:
    """Only a corner can touch an edge, or an arc from within.

    Offer the nearest, and then the one that the least turn about that would bring down.
    """
    for _ in range(i64(2)):
        best, least = manifold.near, math.inf
        for n in range(outline.count):
            corner, normal = placed(pose, outline.corner(n)), left(piece.direction)
            if piece.shape == ARC:
                normal = unit(sub(piece.origin, corner))
            place, gap = add_scaled(corner, normal, -outline.rounding), piece.height(corner)
            gap = score = gap - outline.rounding
            if manifold.count > 0:
                apart = length(sub(place, manifold.near[0]))
                score = (gap - manifold.near[2]) / apart if apart > 0.0 else math.inf
            if piece.shape == ARC and dot(normal, sub(corner, pose[0])) >= 0.0:
                manifold.limit(max(abs(gap), SLOP * outline.size))
            elif score < least and _can_touch(manifold, piece, outline.size, place, gap):
                best, least = (place, normal, gap), score
        if least == math.inf:
            return
        manifold.offer(best[0], best[1], best[2])


def _can_touch(manifold: Manifold, piece: Piece, size: float, place: Vec, gap: float) -> bool:
    """A point that is past an arc's end or on its other side only limits the clearance."""
    depth = (DEEP if piece.is_one_way else 0.5) * size
    if piece.shape == EDGE or (gap > -depth and piece.locate(place)[2]):
        return True
    manifold.limit(max(abs(gap) - depth, SLOP * size))
    return False
