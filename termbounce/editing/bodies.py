"""The shapes of boxes, bars, polygons and joints, and what moves with a body."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from msgspec.structs import replace

from termbounce.editing.draft import Values
from termbounce.editing.measures import ROUNDING, aimed, bearing, measure, pair, rounded
from termbounce.editing.shapes import Shape, Surroundings, length_and_angle
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.geometry import nearest_on_segment, sides_of
from termbounce.scene.kinds import Move, with_points
from termbounce.scene.schema import Attachment, Bar, Body, Box, Joint, Link, Point, Polygon
from termbounce.scene.tables import with_derived

B = TypeVar("B", bound=Box | Bar | Polygon)
NEW_RAIL = 0.125  # of the world's width, to each side of its body


class ConvexShape(Shape[B]):
    """A body whose handles are its corners."""

    IS_SOLID = True

    def __init__(self, thing: B, around: Surroundings, corners: Sequence[complex]) -> None:
        super().__init__(thing, around)
        self.handles, self.sides = list(corners), list(sides_of(corners))

    @property
    def middle(self) -> complex:
        return self.thing.centre

    def name_of_handle(self, handle: int) -> str:
        return "corner"


class BoxShape(ConvexShape[Box]):
    MOST_POINTS = 2

    def __init__(self, thing: Box, around: Surroundings) -> None:
        self._turn = cmath.rect(1, thing.start_angle)
        corners = [complex(*pair(thing.centre + each * self._turn)) for each in thing.corners]
        super().__init__(thing, around, corners)

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        """From corner to corner."""
        return {
            "position": pair((points[0] + points[-1]) / 2),
            "size": _size(points[-1] - points[0]),
        }

    def describe(self, side: int) -> str:
        box = self.thing
        size = " by ".join(map(measure, box.size))
        rotation = f"  turned {box.rotation:.4g}°" if box.rotation else ""
        return f"{size}{rotation}  at {self._place(box.centre)}"

    def with_handle(self, handle: int, point: complex) -> Box:
        """The opposite corner stays."""
        opposite = self.handles[handle - 2]
        size, centre = _size((point - opposite) / self._turn), pair((point + opposite) / 2)
        box = replace(self.thing, size=size, position=centre)
        return with_derived(box, {"position": centre}) if box.on else box

    def turned(self, degrees: float, pivot: complex) -> Box:
        rotation = rounded(math.remainder(self.thing.rotation + degrees, 360))
        return replace(super().turned(degrees, pivot), rotation=rotation)


class BarShape(ConvexShape[Bar]):
    MOST_POINTS = 2
    MEASURED_KEYS = ("points",)

    def __init__(self, thing: Bar, around: Surroundings) -> None:
        super().__init__(thing, around, [complex(*point) for point in thing.points])
        self.sides, self.thickness = self.sides[:1], thing.rounding

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        return {"points": (pair(points[0]), pair(points[-1]))}

    def describe(self, side: int) -> str:
        return length_and_angle(*self.handles)

    def name_of_handle(self, handle: int) -> str:
        return "end"

    def with_handle(self, handle: int, point: complex) -> Bar:
        return replace(self.thing, points=_spliced(self.thing.points, handle, 1, pair(point)))

    def measures(self, side: int) -> Values:
        """Its `angle` is that of its speed, as for any body."""
        (first, last), span = self.thing.points, self.handles[1] - self.handles[0]
        return {"from": first, "to": last, "length": abs(span), "tilt": bearing(span)}

    def homes(self, side: int) -> dict[str, Keys]:
        return {"from": ("points", 0), "to": ("points", 1)}

    def remeasured(self, side: int, typed: Values) -> Bar:
        start, end = (complex(*(self.measures(side) | typed)[key]) for key in ("from", "to"))
        if typed.keys() & {"length", "tilt"}:
            span = end - (start if "to" in typed else self.handles[0])
            end = start + aimed(span, typed.get("length"), typed.get("tilt"))
        return replace(self.thing, points=(pair(start), pair(end)))


class PolygonShape(ConvexShape[Polygon]):
    """One that is being drawn may have no area, and so no centre."""

    MOST_POINTS = math.inf

    def __init__(self, thing: Polygon, around: Surroundings) -> None:
        super().__init__(thing, around, [complex(*point) for point in thing.points])

    @staticmethod
    def drawn(points: Sequence[complex]) -> Values:
        return {"points": tuple(dict.fromkeys(map(pair, points)))}

    def describe(self, side: int) -> str:
        last_drawn = self.sides[side if side >= 0 else max(len(self.sides) - 2, 0)]
        return f"{len(self.handles)} corners  side's {length_and_angle(*last_drawn)}"

    def with_handle(self, handle: int, point: complex) -> Polygon:
        return replace(self.thing, points=_spliced(self.thing.points, handle, 1, pair(point)))

    def with_point(self, side: int, point: complex) -> Polygon:
        """On that side, since a corner inside it would make it concave."""
        corner = pair(nearest_on_segment(point, *self.sides[side]))
        return replace(self.thing, points=_spliced(self.thing.points, side + 1, 0, corner))

    def without(self, handle: int) -> Polygon | None:
        points = _spliced(self.thing.points, handle, 1)
        return replace(self.thing, points=points) if len(points) > 2 else None


class JointShape(Shape[Joint]):
    """A hinge or a weld has one handle, and a rail one for each of its points."""

    def __init__(self, thing: Joint, around: Surroundings) -> None:
        super().__init__(thing, around)
        points = thing.points or [thing.position or around.bodies[thing.bodies[0]]]
        self.handles = [complex(*point) for point in points]
        self.sides = list(pairwise(self.handles)) or [(self.handles[0], self.handles[0])]

    def describe(self, side: int) -> str:
        joint = self.thing
        if joint.kind == "rail":
            return f"rail for {joint.bodies[0]}  {length_and_angle(*self.sides[side])}"
        first, second = (*joint.bodies, "the world")[:2]
        return f"{joint.kind}  {first} to {second}  at {self._place(self.handles[0])}"

    def shifted(self, shift: complex) -> Joint:
        if self.thing.points:
            return super().shifted(shift)
        return replace(self.thing, position=pair(self.handles[0] + shift))

    def with_handle(self, handle: int, point: complex) -> Joint:
        return replace(self.thing, points=_spliced(self.thing.points, handle, 1, pair(point)))

    def with_point(self, side: int, point: complex) -> Joint:
        if not self.thing.points:
            raise SceneError("of joints, only a rail has points", cure="Press k to make it one.")
        return replace(self.thing, points=_spliced(self.thing.points, side + 1, 0, pair(point)))

    def without(self, handle: int) -> Joint | None:
        points = _spliced(self.thing.points, handle, 1)
        return replace(self.thing, points=points) if len(points) > 1 else None

    def of_next_kind(self) -> Joint:
        """A rail carries only one body."""
        joint = self.thing
        if joint.kind == "weld" and len(joint.bodies) == 1:
            return replace(joint, kind="rail", position=None, points=self.level_rail())
        return replace(joint, kind="weld" if joint.kind == "hinge" else "hinge", points=())

    def level_rail(self) -> tuple[Point, Point]:
        (x, y), width = self.around.bodies[self.thing.bodies[0]], self.around.size[0]
        left, right = max(x - NEW_RAIL * width, 0), min(x + NEW_RAIL * width, width)
        return pair(complex(left, y)), pair(complex(right, y))


def _size(diagonal: complex) -> Point:
    return pair(complex(abs(diagonal.real), abs(diagonal.imag)))


def _spliced(points: Sequence[Point], row: int, gone: int, *new: Point) -> tuple[Point, ...]:
    return (*points[:row], *new, *points[row + gone :])


def move_between(old: Body, new: Body) -> Move | None:
    """What takes the points of a body along with it, unless it has stayed or changed its form."""
    before, after = (
        [corner * cmath.rect(1, body.start_angle) for corner in body.corners] for body in (old, new)
    )
    factor = after[0] / before[0] if before and before[0] else 1
    pairs = zip(before, after, strict=False)
    is_similar = all(abs(factor * was - now) <= 100 * ROUNDING * new.reach for was, now in pairs)
    if len(before) != len(after) or not is_similar or (old.centre, before) == (new.centre, after):
        return None
    return lambda point: pair(new.centre + factor * (complex(*point) - old.centre))


def link_following(link: Link, name: str, move: Move) -> Link:
    first, last = (
        with_points(end, move) if isinstance(end, Attachment) and end.body == name else end
        for end in link.ends
    )
    return replace(link, ends=(first, last))


def joint_following(joint: Joint, body: Body, move: Move) -> Joint:
    """A joint to the world goes with its body, but for a rail that the body is still on."""
    if joint.bodies != (body.name,):
        return joint
    if not joint.points:
        return with_points(joint, move)
    sides = pairwise(complex(*point) for point in joint.points)
    gap = min((body.centre - nearest_on_segment(body.centre, *side) for side in sides), key=abs)
    is_on = abs(gap) <= ROUNDING * body.reach
    return joint if is_on else with_points(joint, lambda point: pair(complex(*point) + gap))
