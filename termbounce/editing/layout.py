"""Where a scene's things are: what lies under a point, and where a ball would rest."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from termbounce.editing.draft import Ref
from termbounce.editing.measures import PRECISION, bearing, rounded
from termbounce.editing.shapes import AnyShape, Surroundings
from termbounce.editing.tools import TOOLS
from termbounce.scene.errors import SceneError
from termbounce.scene.geometry import nearest_on_segment
from termbounce.scene.resting import length_of, surfaces_by_name, with_bodies_resting
from termbounce.scene.schema import REPEATED_TABLES, Arc, Ball, Scene, Surface, Table, Wall
from termbounce.scene.tables import with_derived

SURFACES = [kind for kind, table in REPEATED_TABLES.items() if issubclass(table, Surface)]
MOST_SLIDES = 20  # to get a ball out of a corner: straight sides need one, and curved ones a few
NARROWEST_WEDGE = 0.2  # the sine of its angle; out of a narrower one a ball would move too far


class Spot(NamedTuple):
    """A part of a thing."""

    ref: Ref
    side: int = 0
    handle: int | None = None  # None for the whole thing


class Support(NamedTuple):
    """How a ball lies to something that it could rest on."""

    gap: float  # negative if they overlap
    centre: complex  # where the ball would just touch it
    normal: complex  # toward the ball
    surface: Ref | None  # None for an edge


class Layout:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.tolerance = PRECISION * max(scene.world.size)  # m: a smaller gap is none
        balls = {ball.name: ball.position for ball in scene.ball} if scene.link else {}
        self.around = Surroundings(scene.world.size, balls)

    def shape(self, ref: Ref) -> AnyShape:
        return self.shape_of(ref.kind, getattr(self.scene, ref.kind)[ref.row])

    def shape_of(self, kind: str, thing: Table) -> AnyShape:
        return TOOLS[kind].shape(thing, self.around)

    def pick(self, point: complex, reach: float) -> Spot | None:
        """The nearest thing within `reach` of `point`, or else a drain that holds it."""
        found = (outlines.nearest(point) for outlines in self._outlines.values())
        gap, spot = min(found, key=lambda candidate: candidate[0], default=(np.inf, None))
        if spot is None or gap > reach:
            return self._drain_around(point)
        distances = np.abs(np.array(self.shape(spot.ref).handles) - point)
        is_on_handle = len(distances) > 1 and distances.min() <= reach
        return spot._replace(handle=int(distances.argmin())) if is_on_handle else spot

    def ball_at(self, point: complex, reach: float) -> Ref | None:
        """The ball that covers `point`, or has its centre within `reach` of it."""
        if not self.scene.ball:
            return None
        gap, spot = self._outlines["ball"].nearest(point)
        return spot.ref if gap <= max(reach - self.scene.ball[spot.ref.row].radius, 0) else None

    def body_named(self, name: str) -> Ref:
        return Ref("ball", [ball.name for ball in self.scene.ball].index(name))

    def resting_on(self, body: Ball, name: str, step: float) -> Ball | None:
        """The body `on` a surface, a whole number of steps along it and near where it is."""
        surfaces = surfaces_by_name(self.scene)
        found = surfaces.get(name) or surfaces.get(name.lower(), [])
        if len(found) != 1:
            return None
        along = _along(found[0], complex(*body.position))
        along = min(rounded(round(along / step) * step), length_of(found[0]))
        body = with_derived(replace(body, on=name, along=along), {"position": body.position})
        try:
            return with_bodies_resting(replace(self.scene, ball=(body,))).ball[0]
        except SceneError:  # That part of the surface is outside the world.
            return None

    def resting_place(self, centre: complex, radius: float, reach: float) -> Support | None:
        """Where a ball touches the nearest surface within `reach` of it, and overlaps none."""
        support = self._nearest_support(centre, radius)
        if support is None or support.gap > reach + self.tolerance:
            return None
        for _ in range(MOST_SLIDES):
            other = self._nearest_support(support.centre, radius)
            if other is None or other.gap >= -self.tolerance:
                width, height = self.scene.world.size
                is_inside = 0 <= support.centre.real <= width and 0 <= support.centre.imag <= height
                return support if is_inside else None
            along = 1j * support.normal  # In a corner it slides along one until clear of the other.
            gain = (along / other.normal).real
            if abs(gain) < NARROWEST_WEDGE:
                break
            support = other._replace(centre=support.centre - along * other.gap / gain)
        return None

    def _nearest_support(self, centre: complex, radius: float) -> Support | None:
        kinds = (kind for kind in SURFACES if kind in self._outlines)
        spots = (self._outlines[kind].nearest(centre)[1] for kind in kinds)
        supports = [self._support(spot, centre, radius) for spot in spots]
        if self.scene.world.edges == "bounce":
            corner = complex(*self.scene.world.size)
            for start, inward in ((0j, 1j), (0j, 1), (corner, -1), (corner, -1j)):
                gap = ((centre - start) / inward).real - radius
                supports.append(Support(gap, centre - gap * inward, inward, None))
        return min(supports, key=lambda support: support.gap, default=None)

    def _support(self, spot: Spot, centre: complex, radius: float) -> Support:
        shape = self.shape(spot.ref)
        foot, away = shape.foot(spot.side, centre)
        distance = abs(centre - foot)
        if distance > self.tolerance:
            away = (centre - foot) / distance
        elif not getattr(shape.thing, "one_way", False):  # Right on its line: go on top of it.
            down = complex(*self.scene.world.gravity) or -1j
            away *= -1 if (away / down).real > 0 else 1
        clearance = shape.thickness + radius
        return Support(distance - clearance, foot + clearance * away, away, spot.ref)

    def _drain_around(self, point: complex) -> Spot | None:
        for row, drain in enumerate(self.scene.drain):
            (left, bottom), (right, top) = drain.region
            if left <= point.real <= right and bottom <= point.imag <= top:
                return Spot(Ref("drain", row))
        return None

    @cached_property
    def _outlines(self) -> dict[str, "_Outlines"]:
        return {kind: _Outlines(kind, self) for kind in TOOLS if getattr(self.scene, kind)}


def _along(surface: Wall | Arc, point: complex) -> float:
    """How far from its start a surface comes nearest to a point."""
    if isinstance(surface, Arc):
        angle = bearing(point - complex(*surface.position)) - surface.angles[0]
        gap = (360 - surface.sweep) / 2
        return surface.radius * math.radians(min(max((angle + gap) % 360 - gap, 0), surface.sweep))
    places, passed = [], 0.0
    for start, end in ((complex(*a), complex(*b)) for a, b in surface.segments):
        foot = nearest_on_segment(point, start, end)
        places.append((abs(point - foot), passed + abs(foot - start)))
        passed += abs(end - start)
    return min(places)[1]


class _Outlines:
    """The sides of all things of one kind as arrays, to search them all at once."""

    def __init__(self, kind: str, layout: Layout) -> None:
        sides, thickness, counts = [], [], []
        for thing in getattr(layout.scene, kind):
            shape = layout.shape_of(kind, thing)
            sides += shape.sides
            thickness.append(shape.thickness)
            counts.append(len(shape.sides))
        self._kind, self._tolerance = kind, layout.tolerance
        self._start, end = np.array(sides).T
        self._thickness = np.repeat(thickness, counts)
        self._first_sides = np.cumsum([0, *counts])
        self._span = end - self._start
        self._length_squared = np.maximum(np.abs(self._span) ** 2, layout.tolerance**2)

    def nearest(self, point: complex) -> tuple[float, Spot]:
        offset = point - self._start
        along = np.clip((offset * self._span.conj()).real / self._length_squared, 0.0, 1.0)
        gaps = np.abs(offset - along * self._span) - self._thickness
        gaps = (gaps / self._tolerance).round() * self._tolerance  # The first of equals wins.
        index = int(gaps.argmin())
        row = int(self._first_sides.searchsorted(index, side="right")) - 1
        return gaps[index], Spot(Ref(self._kind, row), index - int(self._first_sides[row]))
