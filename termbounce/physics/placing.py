"""Setting a body down on the fixed surfaces and the edges that it was typed on or into.

A body is the convex hull of its corners, grown by a rounding radius. A ball has one corner, its
centre. The body is moved, without turning, by the least that clears everything.
"""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Mask, Vectors
from termbounce.scene.geometry import cross, dot, nearest_on_segment, sides_of
from termbounce.scene.schema import Arc, BodyTraits, Peg, Wall, WorldSettings

ON_THE_LINE = 0.01  # of a body's reach: a centre this near a line was meant to be on it
ROUNDING_ERROR = 1e-14  # of the coordinates: a shallower overlap is none
FARTHEST = 10  # times its reach and its overlap; a body that must go farther has no room
MOST_MOVES = 64
ROW_LENGTH = 10  # numbers that describe a piece
BATCH = 64  # bodies whose bounds are compared with the surfaces' at once


class Overlap(NamedTuple):
    depth: float
    normal: complex  # the way out


class Hull(NamedTuple):
    """A body where it was typed."""

    centre: complex
    corners: tuple[complex, ...]  # anticlockwise, from the centre
    rounding: float
    up: complex  # the side to take when the centre is on a line

    @property
    def reach(self) -> float:
        return max(map(abs, self.corners)) + self.rounding

    def depth_past(self, point: complex, normal: complex, centre: complex) -> Overlap:
        """How far it reaches behind the line through `point`."""
        lowest = min(dot(centre + corner - point, normal) for corner in self.corners)
        return Overlap(self.rounding - lowest, normal)


class Segment(NamedTuple):
    """A piece of a wall or, with both ends in one place, a peg or the end of an arc."""

    start: complex
    end: complex
    radius: float = 0.0
    is_one_way: bool = False

    def overlap(self, hull: Hull, centre: complex) -> Overlap | None:
        start, end = self.start, self.end
        options = []
        if start != end:
            normal = 1j * (end - start) / abs(end - start)
            is_beside = _is_beside(hull.centre, start, end)
            height = dot((hull.centre if is_beside else centre) - start, normal)
            is_on = abs(height) <= ON_THE_LINE * hull.reach
            if self.is_one_way:
                if not is_beside or (height < 0 and not is_on):
                    return None
            elif (dot(normal, hull.up) if is_on else height) < 0:
                normal = -normal
            options.append(hull.depth_past(start, normal, centre))
            foot = nearest_on_segment(hull.centre, start, end) - hull.centre
            if is_beside and centre == hull.centre and _is_inside(foot, hull):
                return options[0]  # off the face, though past its end might be nearer
            if is_beside and len(hull.corners) == 1 and _is_beside(centre, start, end):
                return options[0]  # even if another surface has pushed it through this one
        # Convex shapes are apart if they are so along a side's normal or between two corners.
        ways = [1j * (b - a) for a, b in sides_of(hull.corners)]
        ways += [centre + corner - tip for corner in hull.corners for tip in (start, end)]
        for way in [way for way in ways if way] or [hull.up]:
            normal = way / abs(way)
            tip = max(start, end, key=lambda point: dot(point, normal))
            options.append(hull.depth_past(tip + self.radius * normal, normal, centre))
        return min(options, key=lambda option: option.depth)


class Curve(NamedTuple):
    """An arc, without its ends."""

    arc: Arc

    def overlap(self, hull: Hull, centre: complex) -> Overlap | None:
        origin, radius = complex(*self.arc.position), self.arc.radius
        height = abs(hull.centre - origin) - radius
        if abs(height) <= ON_THE_LINE * hull.reach:
            height = -1 if self.arc.one_way else dot(hull.centre - origin, hull.up)
        if height > 0:
            outside = Segment(origin, origin, radius).overlap(hull, centre)
            is_solid = outside and self._spans(outside.normal) and not self.arc.one_way
            return outside if is_solid else None
        rays = [ray for corner in hull.corners if self._spans(ray := centre + corner - origin)]
        ray = max(rays, key=abs, default=0j)
        return Overlap(abs(ray) + hull.rounding - radius, -ray / abs(ray)) if ray else None

    def _spans(self, ray: complex) -> bool:
        return (math.degrees(cmath.phase(ray)) - self.arc.angles[0]) % 360 <= self.arc.sweep


def _is_beside(point: complex, start: complex, end: complex) -> bool:
    return 0 <= dot(point - start, end - start) <= dot(end - start, end - start)


def _is_inside(offset: complex, hull: Hull) -> bool:
    sides = list(sides_of(hull.corners))
    if len(sides) > 2:
        return all(cross(b - a, offset - a) >= 0 for a, b in sides)
    return abs(offset) <= max(hull.rounding, ON_THE_LINE * hull.reach)


class Ground:
    """The fixed surfaces and the edges of a world."""

    def __init__(
        self,
        world: WorldSettings,
        surfaces: Iterable[Wall | Peg | Arc],
        earlier: "Ground | None" = None,
    ) -> None:
        """The work of an `earlier` one is kept if surfaces have only been added since."""
        self._size, self._has_edges = complex(*world.size), world.edges == "bounce"
        self._surfaces = list(surfaces)
        if earlier and earlier._surfaces != self._surfaces[: len(earlier._surfaces)]:
            earlier = None
        added = self._surfaces[len(earlier._surfaces) if earlier else 0 :]
        pieces = [piece for each in added if not each.motion for piece in _pieces(each)]
        rows = np.array([*map(_row, pieces)]).reshape(-1, ROW_LENGTH).T
        self._pieces: list[Segment | Curve] = earlier._pieces + pieces if earlier else pieces
        self._rows: Floats = np.hstack((earlier._rows, rows)) if earlier else rows

    def set_down(
        self,
        bodies: Sequence[BodyTraits],
        centres: Sequence[complex],
        gravity: complex,
        angles: Sequence[float] = (),
    ) -> list[complex]:
        """Where each body's centre starts. One that has no room stays where it was typed."""
        places = list(centres)
        reaches = [body.reach for body in bodies]
        for row in self._near_anything(places, reaches):
            body, centre = bodies[row], places[row]
            turn = cmath.rect(1, angles[row] if angles else body.start_angle)
            corners = tuple(corner * turn for corner in body.corners) or (0j,)
            up = self._up(centre, reaches[row], gravity, body.launch_velocity)
            places[row] += self._way_out(Hull(centre, corners, body.rounding, up))
        return places

    def _up(self, centre: complex, reach: float, gravity: complex, velocity: complex) -> complex:
        """Against gravity; along a line that this leaves undecided, the way that it moves."""
        inward = self._size / 2 - centre
        ways = (-gravity, velocity, inward, 1 + 2j)
        up = sum(way / abs(way) * 1e-4**rank for rank, way in enumerate(filter(None, ways)))
        ahead = centre + reach * up
        is_inside = 0 <= ahead.real <= self._size.real and 0 <= ahead.imag <= self._size.imag
        return up if is_inside or not self._has_edges or not inward else inward

    def _near_anything(self, centres: list[complex], reaches: list[float]) -> list[int]:
        """The bodies whose bounding circles touch a surface or an edge. Most do not."""
        width, height = self._size.real, self._size.imag
        near = {
            row
            for row, (at, reach) in enumerate(zip(centres, reaches, strict=True))
            if self._has_edges and min(at.real, at.imag, width - at.real, height - at.imag) < reach
        }
        if len(centres) == 1:
            return [0] if near or self._pieces_near(centres[0], reaches[0]) else []
        points, radii = np.array(centres, complex), np.array(reaches)
        order = points.real.argsort()
        for first in range(0, len(order) if self._pieces else 0, BATCH):
            rows = order[first : first + BATCH]
            box = _box_around(points[rows].tolist(), radii[rows].max())
            pieces = self._rows[:, _meet(self._rows, box), None]
            near.update(rows[(_distances(pieces, points[rows]) < radii[rows]).any(axis=0)].tolist())
        return sorted(near)

    def _pieces_near(self, centre: complex, reach: float) -> list[Segment | Curve]:
        if not self._pieces:
            return []
        rows = _meet(self._rows, _box_around([centre], reach)).nonzero()[0]
        return [self._pieces[row] for row in rows.tolist()]

    def _way_out(self, hull: Hull) -> complex:
        """Each overlap found rules out a half-plane of moves. The shortest that is left wins."""
        least = ROUNDING_ERROR * (abs(hull.centre) + hull.reach)
        move, limits = 0j, list[Overlap]()
        for _ in range(MOST_MOVES):
            overlaps = self._overlaps(hull, hull.centre + move)
            depth, normal = max(overlaps, key=lambda each: each.depth, default=(0.0, 0j))
            if depth <= least:
                break
            limits.append(Overlap(depth + dot(move, normal), normal))
            shortest = _shortest_move(limits, least)
            if shortest is None or abs(shortest) > FARTHEST * (hull.reach + limits[0].depth):
                return 0j
            move = shortest
        return move

    def _overlaps(self, hull: Hull, centre: complex) -> Iterator[Overlap]:
        if self._has_edges:
            for point, normal in ((0j, 1j), (0j, 1), (self._size, -1), (self._size, -1j)):
                yield hull.depth_past(point, normal, centre)
        for piece in self._pieces_near(centre, hull.reach):
            if overlap := piece.overlap(hull, centre):
                yield overlap


def _shortest_move(limits: list[Overlap], slack: float) -> complex | None:
    """It lies on the newest limit's line, since the last one broke that limit."""
    *others, (depth, normal) = limits
    foot, along, low, high = depth * normal, 1j * normal, -math.inf, math.inf
    for other in others:
        lack, rate = other.depth - dot(foot, other.normal), dot(along, other.normal)
        if abs(rate) <= ROUNDING_ERROR:
            if lack > slack:
                return None
        elif rate > 0:
            low = max(low, lack / rate)
        else:
            high = min(high, lack / rate)
    return foot + along * min(max(0.0, low), high) if low <= high + slack else None


def _pieces(surface: Wall | Peg | Arc) -> Iterator[Segment | Curve]:
    if isinstance(surface, Wall):
        for start, end in surface.segments:
            yield Segment(complex(*start), complex(*end), 0.0, surface.one_way)
        return
    centre = complex(*surface.position)
    if isinstance(surface, Peg):
        yield Segment(centre, centre, surface.radius)
        return
    yield Curve(surface)
    for angle in () if surface.one_way or surface.sweep == 360 else surface.angles:
        tip = centre + cmath.rect(surface.radius, math.radians(angle))
        yield Segment(tip, tip)


def _row(piece: Segment | Curve) -> list[float]:
    """Its bounds; the start and the span of its core; its radius; and whether it is hollow."""
    is_hollow = isinstance(piece, Curve)
    if isinstance(piece, Curve):
        centre = complex(*piece.arc.position)
        piece = Segment(centre, centre, piece.arc.radius)
    start, span = piece.start, piece.end - piece.start
    bounds = _box_around([start, piece.end], piece.radius)
    return [*bounds, start.real, start.imag, span.real, span.imag, piece.radius, is_hollow]


def _distances(rows: Floats, points: Vectors) -> Floats:
    """From each piece to each point, counting an arc as a whole circle."""
    x, y, dx, dy, radius, is_hollow = rows[4:]
    offset, span = points - (x + 1j * y), dx + 1j * dy
    share = (offset / np.where(span == 0, 1, span)).real.clip(0, 1)
    height = abs(offset - share * span) - radius
    return np.asarray(np.where(is_hollow, abs(height), height))


def _box_around(points: list[complex], margin: float) -> list[float]:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return [min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin]


def _meet(rows: Floats, box: list[float]) -> Mask:
    """Which pieces' bounds overlap a box: its left, bottom, right and top."""
    left, bottom, right, top = box
    return np.asarray((rows[0] < right) & (rows[2] > left) & (rows[1] < top) & (rows[3] > bottom))
