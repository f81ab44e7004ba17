"""The one shape: a convex polygon, grown by a rounding radius. A ball is one with no corners."""

import math
from typing import final

from librt.vecs import extend, vec
from mypy_extensions import i64

from termbounce.physics.core.vectors import Vec, dot, left, length, scale, sub, unit


@final
class Outline:
    """Corners go anticlockwise about the centre of mass. It never changes."""

    def __init__(self, corners: list[Vec], rounding: float, gyration: float) -> None:
        self.count: i64 = len(corners)
        self.rounding = rounding
        self.gyration = gyration  # the moment of inertia for each kilogram
        self.rolls = True  # if not, it never turns
        self.kind: i64 = 0  # which of a scene's tables it is from
        self._table = vec[float]()
        farthest, width = 0.0, math.inf if corners else 0.0
        for n in range(len(corners)):
            corner = corners[n]
            normal = scale(left(unit(sub(corners[(n + 1) % len(corners)], corner))), -1.0)
            self._table = extend(self._table, (corner[0], corner[1], normal[0], normal[1]))
            farthest = max(farthest, length(corner))
            width = min(width, max([dot(sub(corner, other), normal) for other in corners]))
        self.radius = farthest + rounding
        self.size = 0.5 * width + rounding  # the length that its tolerances are shares of

    def corner(self, number: i64) -> Vec:
        return self._table[4 * number], self._table[4 * number + 1]

    def normal(self, number: i64) -> Vec:
        """Out of the side that runs from this corner to the next."""
        return self._table[4 * number + 2], self._table[4 * number + 3]

    def after(self, number: i64) -> i64:
        return number + 1 if number + 1 < self.count else i64(0)
