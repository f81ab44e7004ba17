"""Where the things of a scene are, what lies under a point, and how to move it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termbounce.editing.draft import KINDS, Kind, Ref, Values
from termbounce.scene.schema import Ball, Drain, Emitter, Peg, Scene, Swarm, Wall

Thing = Ball | Wall | Peg | Swarm | Emitter | Drain

DECIMALS = 9  # of a metre in a moved point: finer than any scene, coarser than rounding noise

# Of things equally near, the small ones are meant: a large one can be picked somewhere else.
_PICKING_ORDER: tuple[Kind, ...] = ("ball", "emitter", "peg", "wall", "drain", "swarm")


class Spot(NamedTuple):
    """A part of a thing."""

    ref: Ref
    side: int = 0  # the side that runs from this handle to the next
    handle: int | None = None  # a wall's point or a region's corner; None for the whole thing


def thing_at(scene: Scene, ref: Ref) -> Thing:
    thing: Thing = getattr(scene, ref.kind)[ref.row]
    return thing


def refs(scene: Scene, kinds: tuple[Kind, ...] = KINDS) -> Iterator[Ref]:
    return (Ref(kind, row) for kind in kinds for row in range(len(getattr(scene, kind))))


def pair(point: complex) -> list[float]:
    """A point as a file holds it. Adding zero turns -0.0 into 0.0."""
    return [round(point.real, DECIMALS) + 0.0, round(point.imag, DECIMALS) + 0.0]


def region_between(one: complex, other: complex) -> list[list[float]]:
    left, right = sorted((one.real, other.real))
    bottom, top = sorted((one.imag, other.imag))
    return [pair(complex(left, bottom)), pair(complex(right, top))]


def handles(thing: Thing, scene: Scene) -> list[complex]:
    """A wall's points, a region's corners anticlockwise, or a round thing's centre."""
    if isinstance(thing, Wall):
        return [complex(*point) for point in thing.points]
    if isinstance(thing, Swarm | Drain):
        (left, bottom), (right, top) = thing.region or ((0.0, 0.0), scene.world.size)
        corners = (left, bottom), (right, bottom), (right, top), (left, top)
        return [complex(*corner) for corner in corners]
    return [complex(*thing.position)]


def sides(thing: Thing, scene: Scene) -> list[tuple[complex, complex]]:
    """The outline from handle to handle. A round thing has one side, of no length."""
    points = handles(thing, scene)
    is_open = isinstance(thing, Wall) and not thing.closed
    return list(pairwise(points if is_open else [*points, points[0]]))


def moved(thing: Thing, scene: Scene, handle: int | None, shift: complex) -> Values:
    """The change of values that shifts one handle of `thing`, or with None all of it."""
    points = handles(thing, scene)
    if isinstance(thing, Wall):
        return {
            "points": [
                pair(point + shift) if handle in (None, index) else [point.real, point.imag]
                for index, point in enumerate(points)
            ]
        }
    if not isinstance(thing, Swarm | Drain):
        return {"position": pair(points[0] + shift)}
    if handle is None:
        return {"region": region_between(points[0] + shift, points[2] + shift)}
    return {"region": region_between(points[handle] + shift, points[handle - 2])}


class Outlines:
    """Every side of every thing in a scene as arrays, to search them all at once."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._spots: list[Spot] = []
        ends: list[tuple[complex, complex]] = []
        radii: list[float] = []
        for ref in refs(scene, _PICKING_ORDER):
            thing = thing_at(scene, ref)
            outline = sides(thing, scene)
            radius = thing.radius if isinstance(thing, Ball | Peg | Emitter) else 0.0
            self._spots += [Spot(ref, side) for side in range(len(outline))]
            ends += outline
            radii += [radius] * len(outline)
        self._start, end = np.array(ends, dtype=complex).reshape(-1, 2).T
        self._span = end - self._start
        self._radius = np.array(radii)

    def pick(self, point: complex, reach: float) -> Spot | None:
        """The nearest thing within `reach` of `point`, or else a drain that holds it."""
        if not self._spots:
            return None
        offset = point - self._start
        length_squared = np.maximum(np.abs(self._span) ** 2, np.finfo(float).eps)
        along = np.clip((offset * self._span.conj()).real / length_squared, 0.0, 1.0)
        gap = np.abs(offset - along * self._span) - self._radius
        nearest = int(gap.round(DECIMALS).argmin())
        if gap[nearest] > reach:
            return self._drain_around(point)
        return self._with_handle(self._spots[nearest], point, reach)

    def _with_handle(self, spot: Spot, point: complex, reach: float) -> Spot:
        points = handles(thing_at(self.scene, spot.ref), self.scene)
        ends = spot.side, (spot.side + 1) % len(points)
        handle = min(ends, key=lambda index: abs(points[index] - point))
        is_on_handle = len(points) > 1 and abs(points[handle] - point) <= reach
        return spot._replace(handle=handle) if is_on_handle else spot

    def _drain_around(self, point: complex) -> Spot | None:
        for row, drain in enumerate(self.scene.drain):
            (left, bottom), (right, top) = drain.region
            if left <= point.real <= right and bottom <= point.imag <= top:
                return Spot(Ref("drain", row))
        return None
