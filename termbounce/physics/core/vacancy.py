"""Which of many places have room for a new ball. Places are given as x, y, x, y and so on."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.shapes.contacts import pose_at
from termbounce.physics.core.shapes.manifolds import nearest_point
from termbounce.physics.core.state.bodies import GONE, Body
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import box_around
from termbounce.physics.core.tolerances import ROUNDING
from termbounce.physics.core.vectors import Vec, length, sub

END: Final = -1


def off_surfaces(space: Space, places: list[float], radius: float) -> bytearray:
    flags = bytearray(b"\1") * (len(places) // 2)
    for at in range(len(flags)):
        place = places[2 * at], places[2 * at + 1]
        for n in range(space.find_pieces(box_around(place, radius))):
            piece = space.nearby[n]
            if space.is_solid(piece):
                distance = space.locate(piece, place, space.now)[0]
                if (abs(distance) if piece.is_one_way else distance) < radius - ROUNDING * radius:
                    flags[at] = 0
    return flags


def off_balls(space: Space, places: list[float], radius: float) -> bytearray:
    """A place must also be clear of all those before it, whether they are free or not."""
    flags = bytearray(b"\1") * (len(places) // 2)
    if not flags:
        return flags
    cells = _Cells(places, radius)
    for at in range(len(flags)):
        if cells.first_within(cells.place(at), 2.0 * radius) != END:
            flags[at] = 0
        cells.add(at)
    if space.count == 0:
        return flags
    cells = _Cells(places, radius)
    for at in range(len(flags)):
        if flags[at]:
            cells.add(at)
    for ball in space.bodies:
        if ball.mode != GONE:
            for taken in cells.all_within(ball.position_at(space.now), radius + ball.radius):
                if not ball.is_polygon or _is_near(ball, cells.place(taken), radius, space.now):
                    flags[taken] = 0
    return flags


def _is_near(body: Body, place: Vec, radius: float, now: float) -> bool:
    return nearest_point(body.outline, pose_at(body, now), place)[0] < radius


@final
class _Cells:
    """A grid over the places, with about as many cells as there are of them."""

    def __init__(self, places: list[float], radius: float) -> None:
        self._places, count = places, len(places) // 2
        xs, ys = places[::2], places[1::2]
        self._left, self._bottom = min(xs), min(ys)
        width, height = max(xs) - self._left, max(ys) - self._bottom
        side = max(2.0 * radius, max(math.sqrt(width * height / count), (width + height) / count))
        self._per_side = 1.0 / side
        self._columns: i64 = int(width / side) + 1
        self._rows: i64 = int(height / side) + 1
        self._first = vec[i64]([END] * (self._columns * self._rows))
        self._next = vec[i64]([END] * count)

    def place(self, at: i64) -> Vec:
        return self._places[2 * at], self._places[2 * at + 1]

    def add(self, at: i64) -> None:
        x, y = self.place(at)
        cell = self._row(y) * self._columns + self._column(x)
        self._next[at] = self._first[cell]
        self._first[cell] = at

    def first_within(self, point: Vec, reach: float) -> i64:
        found = self._within(point, reach, 1)
        return found[0] if found else END

    def all_within(self, point: Vec, reach: float) -> list[int]:
        return self._within(point, reach, len(self._next))

    def _within(self, point: Vec, reach: float, most: i64) -> list[int]:
        x, y = point
        found: list[int] = []
        for row in range(self._row(y - reach), self._row(y + reach) + 1):
            for column in range(self._column(x - reach), self._column(x + reach) + 1):
                at = self._first[row * self._columns + column]
                while at != END:
                    if length(sub(self.place(at), point)) < reach:
                        found.append(at)
                        if len(found) == most:
                            return found
                    at = self._next[at]
        return found

    def _column(self, x: float) -> i64:
        return i64(min(max((x - self._left) * self._per_side, 0.0), float(self._columns - 1)))

    def _row(self, y: float) -> i64:
        return i64(min(max((y - self._bottom) * self._per_side, 0.0), float(self._rows - 1)))
