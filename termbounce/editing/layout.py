"""Where a scene's things are: what lies under a point, and where a body would rest."""

import math
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
from msgspec.structs import replace

from termbounce.editing.draft import Ref
from termbounce.editing.measures import PRECISION, bearing, rounded
from termbounce.editing.shapes import AnyShape, Surroundings
from termbounce.editing.tools import TOOLS
from termbounce.physics.arrays import Floats, Mask
from termbounce.scene.errors import SceneError
from termbounce.scene.geometry import nearest_on_segment
from termbounce.scene.kinds import KIND_NAMES
from termbounce.scene.resting import length_of, surfaces_by_name, with_bodies_resting
from termbounce.scene.schema import REPEATED_TABLES, Arc, Body, Placed, Scene, Surface, Table, Wall
from termbounce.scene.tables import with_derived

SURFACES = [kind for kind, table in REPEATED_TABLES.items() if issubclass(table, Surface)]
BODIES = [kind for kind, table in REPEATED_TABLES.items() if issubclass(table, Body)]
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
        named = [body for body in scene.bodies if body.name] if scene.link or scene.joint else []
        centres = {body.name: (body.centre.real, body.centre.imag) for body in named}
        self.around = Surroundings(scene.world.size, centres)

    def shape(self, ref: Ref) -> AnyShape:
        return self.shape_of(ref.kind, getattr(self.scene, ref.kind)[ref.row])

    def shape_of(self, kind: str, thing: Table) -> AnyShape:
        return TOOLS[kind].shape(thing, self.around)

    def pick(self, point: complex, reach: float) -> Spot | None:
        """The nearest thing within `reach` of `point`, or else a drain that holds it."""
        found = (outlines.nearest(point) for outlines in self._outlines.values())
        gap, spot = min(found, key=lambda candidate: candidate[0], default=(np.inf, None))
        if self.scene.joint:  # A hinge lies inside its bodies, and must not be hidden by them.
            joint_gap, joint = self._outlines["joint"].nearest(point)
            if joint_gap <= reach / 2 and not self.scene.joint[joint.ref.row].points:
                return joint
        if spot is None or gap > reach:
            return self._drain_around(point)
        shape = self.shape(spot.ref)
        distances = np.abs(np.array(shape.handles) - point)
        if shape.IS_SOLID:  # or a small one would be all corners
            reach = min(reach, abs(point - shape.middle))
        is_on_handle = len(distances) > 1 and distances.min() <= reach
        return spot._replace(handle=int(distances.argmin())) if is_on_handle else spot

    def bodies_at(self, point: complex, reach: float) -> list[Ref]:
        """Those that cover `point`, or are too thin to and come within `reach`. Nearest first."""
        found = []
        for kind in (kind for kind in BODIES if kind in self._outlines):
            gaps = self._outlines[kind].gaps(point)
            for row in np.flatnonzero(gaps <= reach).tolist():
                body = getattr(self.scene, kind)[row]
                if gaps[row] <= max(reach - (body.rounding or reach / 2), 0):
                    found.append((gaps[row], Ref(kind, row)))
        return [ref for _, ref in sorted(found)]

    def grip(self, body: Ref, point: complex, reach: float, *, is_hinge: bool = False) -> complex:
        """The point of a body that is meant. A link takes a ball by its centre."""
        shape = self.shape(body)
        mark = min((shape.middle, *shape.handles), key=lambda mark: abs(mark - point))
        if abs(mark - point) <= reach or not (shape.IS_SOLID or is_hinge):
            return mark
        if not shape.IS_SOLID or self._outlines[body.kind].holds(point)[body.row]:
            return point
        feet = (nearest_on_segment(point, *side) for side in shape.sides)
        return min(feet, key=lambda foot: abs(foot - point))

    def pivot_of(self, ref: Ref) -> complex:
        """Where a thing is hinged to the world, or else its middle."""
        shape = self.shape(ref)
        held = (joint for joint in self.scene.joint if joint.bodies == (shape.thing.name,))
        places = [joint.position for joint in held if ref.kind in BODIES and joint.position]
        return complex(*places[0]) if len(places) == 1 else shape.middle

    def body_named(self, name: str) -> Ref:
        return self.bodies[[body.name for body in self.scene.bodies].index(name)]

    @cached_property
    def bodies(self) -> list[Ref]:
        return [Ref(kind, row) for kind in BODIES for row in range(len(getattr(self.scene, kind)))]

    def resting_on(self, body: Placed, name: str, step: float) -> Placed | None:
        """The body `on` a surface, a whole number of steps along it and near where it is."""
        surfaces = surfaces_by_name(self.scene)
        found = surfaces.get(name) or surfaces.get(name.lower(), [])
        if len(found) != 1:
            return None
        along = min(
            rounded(round(_along(found[0], body.centre) / step) * step), length_of(found[0])
        )
        body = with_derived(replace(body, on=name, along=along), {"position": body.position})
        alone = dict.fromkeys(BODIES, ()) | {KIND_NAMES[type(body)]: (body,)}
        try:
            (resting,) = with_bodies_resting(replace(self.scene, **alone)).bodies
        except SceneError:  # That part of the surface is outside the world.
            return None
        return cast(Placed, resting)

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
        gaps = self._side_gaps(point)
        by_thing = self._by_thing(gaps, point)
        row = int(by_thing.argmin())
        side = int(gaps[self._first_sides[row] : self._first_sides[row + 1]].argmin())
        return by_thing[row], Spot(Ref(self._kind, row), side)

    def gaps(self, point: complex) -> Floats:
        """From each thing to the point. It is 0 or less where the point is on the thing."""
        return self._by_thing(self._side_gaps(point), point)

    def holds(self, point: complex) -> Mask:
        """For each thing, whether the point is inside it: on the same hand of all its sides."""
        hands = ((point - self._start) * self._span.conj()).imag
        least, most = (
            each.reduceat(hands, self._first_sides[:-1]) for each in (np.minimum, np.maximum)
        )
        holds: Mask = ((least >= 0) != (most <= 0)) & (np.diff(self._first_sides) > 2)
        return holds

    def _by_thing(self, side_gaps: Floats, point: complex) -> Floats:
        gaps: Floats = np.minimum.reduceat(side_gaps, self._first_sides[:-1])
        return np.where(self.holds(point), 0.0, gaps) if TOOLS[self._kind].shape.IS_SOLID else gaps

    def _side_gaps(self, point: complex) -> Floats:
        """Rounded, so that the first of equals wins."""
        offset = point - self._start
        along = np.clip((offset * self._span.conj()).real / self._length_squared, 0.0, 1.0)
        gaps: Floats = np.abs(offset - along * self._span) - self._thickness
        return (gaps / self._tolerance).round() * self._tolerance
