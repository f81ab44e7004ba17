"""The shapes of a scene's things: how each is drawn, taken hold of and measured.

A shape never checks what it gives. The scene's own validation does, once an edit is made.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from termbounce.editing.draft import Values
from termbounce.editing.measures import (
    ROUNDING,
    aimed,
    bearing,
    coordinates,
    measure,
    pair,
    rounded,
)
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.kinds import with_points
from termbounce.scene.links import link_path
from termbounce.scene.schema import (
    Arc,
    Ball,
    Drain,
    Emitter,
    Gate,
    Link,
    Peg,
    Point,
    Region,
    Swarm,
    Table,
    Wall,
    body_at,
)
from termbounce.scene.tables import with_derived

CHORD = 3.0  # degrees of an arc that one side of its outline spans, at most

T = TypeVar("T", bound=Table)
Side = tuple[complex, complex]


class Surroundings(NamedTuple):
    """All that a thing's shape depends on besides the thing."""

    size: Point
    bodies: Mapping[str, Point]  # the centre of each, by name


class Shape(Generic[T]):
    """A thing's geometry. Its handles are the points that can be moved one by one."""

    MOST_POINTS: ClassVar[float] = 1  # that drawing one can take
    MEASURED_KEYS: ClassVar[tuple[str, ...]] = ()  # those that `measures` stands for in a form
    IS_SOLID: ClassVar[bool] = False  # whether a point inside its outline is on it

    handles: list[complex]
    sides: list[Side]  # its outline; never empty
    thickness = 0.0  # how far it reaches to either side of that

    def __init__(self, thing: T, around: Surroundings) -> None:
        self.thing, self.around = thing, around

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        """The fields of a new one that was drawn through these points."""
        raise NotImplementedError

    @property
    def middle(self) -> complex:
        """What it turns about, and where a link holds it."""
        return self.handles[0]

    def describe(self, side: int) -> str:
        raise NotImplementedError

    def name_of_side(self, side: int) -> str:
        """Words for a side, where it has measures of its own."""
        return ""

    def name_of_handle(self, handle: int) -> str:
        return f"point {handle + 1}"

    def shifted(self, shift: complex) -> T:
        return with_points(self.thing, lambda point: pair(complex(*point) + shift))

    def turned(self, degrees: float, pivot: complex) -> T:
        turn = cmath.rect(1, math.radians(degrees))
        return with_points(self.thing, lambda point: pair(pivot + turn * (complex(*point) - pivot)))

    def with_handle(self, handle: int, point: complex) -> T:
        return self.shifted(point - self.handles[handle])

    def with_point(self, side: int, point: complex) -> T:
        """With a new handle after the one that `side` starts from."""
        raise SceneError("only a wall, a gate, a polygon, a rail or a string takes more points")

    def without(self, handle: int) -> T | None:
        """None if it cannot spare that handle."""
        return None

    def foot(self, side: int, point: complex) -> tuple[complex, complex]:
        """The nearest point of its outline, given the nearest side, and the way to its left."""
        start, end = self.sides[side]
        if start == end:
            return start, 1j
        along = min(max(((point - start) / (end - start)).real, 0.0), 1.0)
        return start + along * (end - start), 1j * (end - start) / abs(end - start)

    def measures(self, side: int) -> Values:
        """Its geometry as a person would type it."""
        return {}

    def homes(self, side: int) -> dict[str, Keys]:
        """Where in its table a measure is written, for those that are."""
        return {}

    def remeasured(self, side: int, typed: Values) -> T:
        """With some of its measures retyped."""
        return self.thing

    def _place(self, point: complex) -> str:
        return coordinates(point, self.around.size)


class DiscShape(Shape[Ball | Peg | Emitter]):
    def __init__(self, thing: Ball | Peg | Emitter, around: Surroundings) -> None:
        super().__init__(thing, around)
        centre = complex(*thing.position)
        self.handles, self.sides, self.thickness = [centre], [(centre, centre)], thing.radius

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        return {"position": pair(points[0])}

    def describe(self, side: int) -> str:
        return f"at {self._place(self.handles[0])}  radius {measure(self.thing.radius)}"


class LineShape(Shape[Wall | Gate]):
    MOST_POINTS = math.inf
    MEASURED_KEYS = ("points", "start", "length", "angle")

    def __init__(self, thing: Wall | Gate, around: Surroundings) -> None:
        super().__init__(thing, around)
        segments = thing.segments or [(thing.points[0],) * 2]  # One being drawn has no length yet.
        self.sides = [(complex(*start), complex(*end)) for start, end in segments]
        self._points = [start for start, _ in segments]
        if not (isinstance(thing, Wall) and thing.closed):
            self._points.append(segments[-1][1])
        self.handles = [complex(*point) for point in self._points]

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        return {"points": tuple(map(pair, points))}

    def describe(self, side: int) -> str:
        start, end = self.sides[side]
        return f"{length_and_angle(start, end)}  {self._place(start)} to {self._place(end)}"

    def name_of_side(self, side: int) -> str:
        return f"side {side + 1} of {len(self.sides)}" if len(self.sides) > 1 else ""

    def with_handle(self, handle: int, point: complex) -> Wall | Gate:
        return self._spliced(handle, handle + 1, pair(point))

    def with_point(self, side: int, point: complex) -> Wall | Gate:
        return self._spliced(side + 1, side + 1, pair(point))

    def without(self, handle: int) -> Wall | Gate | None:
        return self._spliced(handle, handle + 1) if len(self.handles) > 2 else None

    def measures(self, side: int) -> Values:
        start, end = self.sides[side]
        ends, stated_angle = {"from": pair(start), "to": pair(end)}, getattr(self.thing, "angle", 0)
        return ends | {"length": abs(end - start), "angle": stated_angle or bearing(end - start)}

    def homes(self, side: int) -> dict[str, Keys]:
        if self._has_start:
            return {"from": ("start",), "length": ("length",), "angle": ("angle",)}
        if len(self._points) < len(self.thing.points):  # It repeats a point, so its rows differ.
            return {}
        return {"from": ("points", side), "to": ("points", (side + 1) % len(self._points))}

    def by_its_start(self, line: Wall | Gate) -> Wall | Gate:
        """A changed version of it, given by start, length and angle if it can be."""
        if not isinstance(line, Wall) or len(line.points) != 2:
            return line
        start, end = (complex(*point) for point in line.points)
        length, angle = abs(end - start), bearing(end - start)
        if line.length and math.isclose(line.length, length, rel_tol=ROUNDING):
            length = line.length
        else:
            length = rounded(length)
        if line.angle and abs(math.remainder(line.angle - angle, 360)) < 360 * ROUNDING:
            angle = line.angle
        line = replace(line, start=line.points[0], length=length, angle=angle)
        return with_derived(line, {"points": line.points})

    def shifted(self, shift: complex) -> Wall | Gate:
        return self._as_written(super().shifted(shift))

    def turned(self, degrees: float, pivot: complex) -> Wall | Gate:
        return self._as_written(super().turned(degrees, pivot))

    def remeasured(self, side: int, typed: Values) -> Wall | Gate:
        """A retyped length or angle turns the side about its start; else `to` is its end."""
        points, following = list(self._points), (side + 1) % len(self._points)
        points[side] = tuple(typed.get("from", points[side]))
        points[following] = tuple(typed.get("to", points[following]))
        if typed.keys() & {"length", "angle"} or (self._has_start and "to" not in typed):
            start, (was_from, was_to) = complex(*points[side]), self.sides[side]
            span = complex(*typed["to"]) - start if "to" in typed else was_to - was_from
            points[following] = pair(start + aimed(span, typed.get("length"), typed.get("angle")))
        return self._as_written(replace(self.thing, points=tuple(points)))

    def _spliced(self, start: int, end: int, *points: Point) -> Wall | Gate:
        spliced = (*self._points[:start], *points, *self._points[end:])
        return self._as_written(replace(self.thing, points=spliced))

    @property
    def _has_start(self) -> bool:
        return isinstance(self.thing, Wall) and self.thing.start is not None

    def _as_written(self, line: Wall | Gate) -> Wall | Gate:
        return self.by_its_start(line) if self._has_start else line


class RegionShape(Shape[Swarm | Drain]):
    """Its handles are its corners, anticlockwise from the bottom left."""

    MOST_POINTS = 2
    MEASURED_KEYS = ("region",)

    def __init__(self, thing: Swarm | Drain, around: Surroundings) -> None:
        super().__init__(thing, around)
        (left, bottom), (right, top) = thing.region or ((0.0, 0.0), around.size)
        corners = (left, bottom), (right, bottom), (right, top), (left, top)
        self.handles = [complex(*corner) for corner in corners]
        self.sides = list(pairwise(self.handles + self.handles[:1]))

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        return {"region": _region(points[0], points[-1])}

    def describe(self, side: int) -> str:
        corner, _, opposite, _ = self.handles
        size = f"{measure((opposite - corner).real)} by {measure((opposite - corner).imag)}"
        return f"{size}  {self._place(corner)} to {self._place(opposite)}"

    def name_of_handle(self, handle: int) -> str:
        return "corner"

    def shifted(self, shift: complex) -> Swarm | Drain:
        return replace(self.thing, region=_region(self.handles[0] + shift, self.handles[2] + shift))

    def with_handle(self, handle: int, point: complex) -> Swarm | Drain:
        return replace(self.thing, region=_region(point, self.handles[handle - 2]))

    def measures(self, side: int) -> Values:
        return {"from": pair(self.handles[0]), "to": pair(self.handles[2])}

    def homes(self, side: int) -> dict[str, Keys]:
        return {"from": ("region", 0), "to": ("region", 1)}

    def remeasured(self, side: int, typed: Values) -> Swarm | Drain:
        corners = self.measures(side) | typed
        return replace(self.thing, region=(tuple(corners["from"]), tuple(corners["to"])))


class ArcShape(Shape[Arc]):
    """Its handles are its start and its end, which set its angles, and its middle: the radius."""

    MOST_POINTS = 3
    START, MIDDLE, END = range(3)

    def __init__(self, thing: Arc, around: Surroundings) -> None:
        super().__init__(thing, around)
        self.centre = complex(*thing.position)
        self.handles = [self._at(share) for share in (0, 0.5, 1)]
        count = math.ceil(thing.sweep / CHORD)
        self.sides = list(pairwise(self._at(index / count) for index in range(count + 1)))

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        """From its centre to where it starts, and then round to where it ends, if it does."""
        centre, *spokes = points[0], *(point - points[0] for point in points[1:])
        circle = {"position": pair(centre), "radius": rounded(abs(spokes[0]))}
        return circle | ({"angles": tuple(map(bearing, spokes))} if len(spokes) > 1 else {})

    def describe(self, side: int) -> str:
        arc = self.thing
        angles = "" if arc.sweep == 360 else "  {:.4g}° to {:.4g}°".format(*arc.angles)
        return f"radius {measure(arc.radius)}{angles}  about {self._place(self.centre)}"

    def name_of_handle(self, handle: int) -> str:
        return ("start", "radius", "end")[handle]

    @property
    def middle(self) -> complex:
        return self.centre

    def turned(self, degrees: float, pivot: complex) -> Arc:
        start = rounded(math.remainder(self.thing.angles[0] + degrees, 360))
        return replace(self.thing, angles=(start, rounded(start + self.thing.sweep)))

    def with_handle(self, handle: int, point: complex) -> Arc:
        spoke, (start, end) = point - self.centre, self.thing.angles
        if handle == self.MIDDLE:
            return replace(self.thing, radius=rounded(abs(spoke)))
        angles = (bearing(spoke), end) if handle == self.START else (start, bearing(spoke))
        return replace(self.thing, angles=angles)

    def foot(self, side: int, point: complex) -> tuple[complex, complex]:
        share = (bearing(point - self.centre) - self.thing.angles[0]) % 360 / self.thing.sweep
        ends = self.handles[self.START], self.handles[self.END]
        foot = self._at(share) if share <= 1 else min(ends, key=lambda end: abs(end - point))
        return foot, (self.centre - foot) / self.thing.radius

    def _at(self, share: float) -> complex:
        angle = math.radians(self.thing.angles[0] + share * self.thing.sweep)
        return self.centre + cmath.rect(self.thing.radius, angle)


class LinkShape(Shape[Link]):
    """Its handles are one end, its pulleys and the other end. A moved end lets go of its body."""

    MOST_POINTS = math.inf
    MEASURED_KEYS = ("ends",)

    def __init__(self, thing: Link, around: Surroundings) -> None:
        super().__init__(thing, around)
        self.handles = [complex(*point) for point in link_path(thing, around.bodies)]
        self.sides = list(pairwise(self.handles))
        self.span = sum(abs(end - start) for start, end in self.sides)
        self._stops = [thing.ends[0], *thing.over, thing.ends[1]]

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        first, *over, last = map(pair, points)
        return {"ends": (first, last), "over": tuple(over)}

    def describe(self, side: int) -> str:
        link = self.thing
        if link.over:
            pulleys = "a pulley" if len(link.over) == 1 else f"{len(link.over)} pulleys"
            extent = f"length {measure(self.span)} over {pulleys}"
        else:
            extent = length_and_angle(*self._toward_body())
        places = zip(link.ends, (self.handles[0], self.handles[-1]), strict=True)
        ends = (body_at(end) or self._place(place) for end, place in places)
        return f"{link.kind}  {extent}  {' to '.join(ends)}"

    def name_of_handle(self, handle: int) -> str:
        return "pulley" if 0 < handle < len(self.sides) else "end"

    def with_handle(self, handle: int, point: complex) -> Link:
        return self._spliced(handle, handle + 1, pair(point))

    def with_point(self, side: int, point: complex) -> Link:
        if self.thing.kind != "string":
            raise SceneError("only a string runs over pulleys", cure="Press k to make it one.")
        return self._spliced(side + 1, side + 1, pair(point))

    def without(self, handle: int) -> Link | None:
        return self._spliced(handle, handle + 1) if 0 < handle < len(self.sides) else None

    def measures(self, side: int) -> Values:
        start, end = self._toward_body()
        return (
            {} if self.thing.over else {"distance": abs(end - start), "angle": bearing(end - start)}
        )

    def aim(self, typed: Values) -> tuple[str, complex]:
        """The body that a retyped distance or angle moves about the other end, and by how much."""
        start, end = self._toward_body()
        name = next(filter(None, map(body_at, reversed(self.thing.ends))))
        return name, start - end + aimed(end - start, typed.get("distance"), typed.get("angle"))

    def _toward_body(self) -> Side:
        first, last = map(body_at, self.thing.ends)
        start, end = self.handles[0], self.handles[-1]
        return (end, start) if first and not last else (start, end)

    def _spliced(self, start: int, end: int, *points: Point) -> Link:
        stops: list[Any] = [*self._stops[:start], *points, *self._stops[end:]]
        first, *over, last = stops
        return replace(self.thing, ends=(first, last), over=tuple(over))


AnyShape = Shape[Any]


def length_and_angle(start: complex, end: complex) -> str:
    return f"length {measure(abs(end - start))}  angle {bearing(end - start):.1f}°"


def _region(one: complex, other: complex) -> Region:
    left, right = sorted((one.real, other.real))
    bottom, top = sorted((one.imag, other.imag))
    return pair(complex(left, bottom)), pair(complex(right, top))
