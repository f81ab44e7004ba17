"""The points and sides of a scene's things, and how to move them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termbounce.editing.draft import Ref, Values
from termbounce.scene.schema import Ball, Drain, Emitter, Peg, Scene, Swarm, Wall

Thing = Ball | Wall | Peg | Swarm | Emitter | Drain

DECIMALS = 9  # of a metre in a moved point: finer than any scene, coarser than rounding noise


class Spot(NamedTuple):
    """A part of a thing."""

    ref: Ref
    side: int = 0  # the side that runs from this handle to the next
    handle: int | None = None  # a wall's point or a region's corner; None for the whole thing


def thing_at(scene: Scene, ref: Ref) -> Thing:
    thing: Thing = getattr(scene, ref.kind)[ref.row]
    return thing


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
    if isinstance(thing, Wall):
        path = np.array(thing.points)
        chosen = slice(None) if handle is None else handle
        path[chosen] = (path[chosen] + (shift.real, shift.imag)).round(DECIMALS) + 0.0
        return {"points": path.tolist()}
    points = handles(thing, scene)
    if not isinstance(thing, Swarm | Drain):
        return {"position": pair(points[0] + shift)}
    if handle is None:
        return {"region": region_between(points[0] + shift, points[2] + shift)}
    return {"region": region_between(points[handle] + shift, points[handle - 2])}
