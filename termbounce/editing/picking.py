"""Find the thing under a point."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from termbounce.editing.draft import Kind, Ref
from termbounce.editing.shapes import DECIMALS, Spot, handles, sides, thing_at
from termbounce.scene.schema import Scene

ROUND_KINDS: tuple[Kind, ...] = ("ball", "emitter", "peg")
# Of things equally near, the first of these is meant: a large one can be picked somewhere else.
PICKING_ORDER: tuple[Kind, ...] = (*ROUND_KINDS, "wall", "drain", "swarm")


class Outlines:
    """Every side of every thing in a scene as arrays, to search them all at once."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._sides = [_Sides(kind, scene) for kind in PICKING_ORDER if getattr(scene, kind)]

    def pick(self, point: complex, reach: float) -> Spot | None:
        """The nearest thing within `reach` of `point`, or else a drain that holds it."""
        found = (of_kind.nearest(point) for of_kind in self._sides)
        gap, spot = min(found, key=lambda candidate: candidate[0], default=(np.inf, None))
        if spot is None or gap > reach:
            return self._drain_around(point)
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


class _Sides:
    """The sides of all things of one kind. A round thing is a thick side of no length."""

    def __init__(self, kind: Kind, scene: Scene) -> None:
        self._kind = kind
        things: Sequence[Any] = getattr(scene, kind)
        if kind in ROUND_KINDS:
            self._start = end = np.array([complex(*thing.position) for thing in things])
            self._radius = np.array([thing.radius for thing in things])
            self._first_sides = np.arange(len(things))
        else:
            outlines = [sides(thing, scene) for thing in things]
            self._start, end = np.array([side for outline in outlines for side in outline]).T
            self._radius = np.zeros(len(end))
            self._first_sides = np.cumsum([0, *map(len, outlines)])
        self._span = end - self._start
        self._length_squared = np.maximum(np.abs(self._span) ** 2, np.finfo(float).eps)

    def nearest(self, point: complex) -> tuple[float, Spot]:
        offset = point - self._start
        along = np.clip((offset * self._span.conj()).real / self._length_squared, 0.0, 1.0)
        gaps = (np.abs(offset - along * self._span) - self._radius).round(DECIMALS)
        index = int(gaps.argmin())
        row = int(self._first_sides.searchsorted(index, side="right")) - 1
        return gaps[index], Spot(Ref(self._kind, row), index - int(self._first_sides[row]))
