"""Which bodies are near a box: hashed grids, one for each size of cell that is in use.

A search reads only compact arrays until it has a hit, for a large world's bodies outgrow the cache.
"""

import math
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.state.surfaces import Box, box_around, overlap
from termbounce.physics.core.vectors import Vec, dot, is_zero, sub

LEAST_CELL: Final = 3.0  # radii
FIRST_TABLE: Final = 16  # buckets
FULL_CELL: Final = 32  # bodies on one spot; a search sees no more of them
END: Final = -1


@final
class Level:
    """A body may stray from its cell, so long as all of it stays within half a cell of it."""

    def __init__(self, side: float) -> None:
        self.side, self.per_side = side, 1.0 / side
        self.stride: i64 = 5
        self.buckets = vec[i64]([END] * FIRST_TABLE)  # the first entry in each
        # By entry: its body, the next in its bucket, and the box that the body keeps within.
        self.bodies: list[Body] = []
        self.next = vec[i64]()
        self.boxes = vec[float]()
        self.found = vec[i64]([END])  # a search's entries, with room for one more

    def suits(self, side: float) -> bool:
        return side <= self.side < 2.0 * side

    def cell(self, place: float) -> i64:
        return i64(math.floor(place * self.per_side))

    def bucket(self, column: i64, row: i64) -> i64:
        return (column + row * self.stride) & (len(self.buckets) - 1)

    def add(self, body: Body, box: Box) -> None:
        body.entry = len(self.bodies)
        self.bodies.append(body)
        if body.entry == len(self.next):
            self.next, self.found = append(self.next, END), append(self.found, END)
            self.boxes = extend(self.boxes, box)
        self.confine(body.entry, box)
        self._link(body)
        if 2 * len(self.bodies) > len(self.buckets):
            self.buckets = vec[i64]([END] * (2 * len(self.buckets)))
            # An odd stride near the square root keeps both a square and a thin crowd spread out.
            self.stride = i64(int(1.118 * math.sqrt(len(self.buckets)))) | 1
            for each in self.bodies:
                self._link(each)

    def remove(self, body: Body) -> None:
        """The last body takes over its entry."""
        self._redirect(body, self.next[body.entry])
        last = self.bodies.pop()
        if last is not body:
            self._redirect(last, body.entry)
            self.bodies[body.entry], self.next[body.entry] = last, self.next[last.entry]
            for n in range(i64(4)):
                self.boxes[4 * body.entry + n] = self.boxes[4 * last.entry + n]
            last.entry = body.entry

    def move(self, body: Body, column: i64, row: i64) -> None:
        self._redirect(body, self.next[body.entry])
        body.column, body.row = column, row
        self._link(body)

    def _link(self, body: Body) -> None:
        at = self.bucket(body.column, body.row)
        self.next[body.entry] = self.buckets[at]
        self.buckets[at] = body.entry

    def _redirect(self, body: Body, entry: i64) -> None:
        """Make what leads to a body in its bucket lead to another entry."""
        at = self.bucket(body.column, body.row)
        before = self.buckets[at]
        if before == body.entry:
            self.buckets[at] = entry
            return
        while self.next[before] != body.entry:
            before = self.next[before]
        self.next[before] = entry

    def confine(self, entry: i64, box: Box) -> None:
        at = 4 * entry
        self.boxes[at], self.boxes[at + 1], self.boxes[at + 2], self.boxes[at + 3] = box

    def search(self, box: Box) -> i64:
        """Put the entries whose boxes meet a box at the start of `found`, and say how many.

        Each is written whether it is wanted or not, and only the count depends on that. With no
        branch to guess, the processor fetches many entries at once.
        """
        found, boxes, hits = self.found, self.boxes, i64(0)
        for n in range(self._candidates(box)):
            found[hits] = entry = found[n]
            at = 4 * entry
            across = max(boxes[at] - box[2], box[0] - boxes[at + 2])
            up = max(boxes[at + 1] - box[3], box[1] - boxes[at + 3])
            hits += i64(max(across, up) <= 0.0)
        return hits

    def _candidates(self, box: Box) -> i64:
        """Likewise all those in the cells around it."""
        found, buckets, following, count = self.found, self.buckets, self.next, i64(0)
        reach, stride, mask = 0.5 * self.side, self.stride, i64(len(buckets) - 1)
        left, bottom = self.cell(box[0] - reach), self.cell(box[1] - reach)
        right, top = self.cell(box[2] + reach) + 1, self.cell(box[3] + reach) + 1
        if right - left > stride or (top - bottom) * stride > len(buckets):  # they share buckets
            for entry in range(i64(len(self.bodies))):
                found[entry] = entry
            return len(self.bodies)
        for row in range(bottom, top):
            for column in range(left, right):
                found[count] = entry = buckets[(column + row * stride) & mask]
                count += i64(entry != END)
        done, crowd, stacked = i64(0), FULL_CELL * count, i64(0)
        while done < count:
            found[count] = entry = following[found[done]]
            if (
                done > crowd
                and entry != END
                and _is_on(self.bodies[entry], self.bodies[found[done]])
            ):
                stacked += 1
                entry = entry if stacked < FULL_CELL else END
            done, count = done + 1, count + i64(entry != END)
        return count


@final
class Grid:
    def __init__(self, wrap: Vec, is_kept: bool) -> None:
        """`wrap` is zero if the world does not. If bodies ignore each other, no lists are kept."""
        self.levels: list[Level] = []  # their sides are powers of two
        self._used: list[Level] = []
        self.wrap, self.is_kept = wrap, is_kept
        self.found: list[Body] = []

    def add(self, body: Body, position: Vec, side: float) -> None:
        """Put a body in a cell at least so wide."""
        body.level, side = 0, max(side, LEAST_CELL * body.radius)
        while body.level < len(self.levels) and not self.levels[body.level].suits(side):
            body.level += 1
        if body.level == len(self.levels):
            fraction, exponent = math.frexp(side)
            self.levels.append(Level(side if fraction == 0.5 else math.ldexp(1.0, exponent)))
        level = self.levels[body.level]
        body.column, body.row = level.cell(position[0]), level.cell(position[1])
        if self.is_kept:
            level.add(body, box_around(position, body.radius))
            if len(level.bodies) == 1:
                self._list_used()

    def remove(self, body: Body) -> None:
        if self.is_kept:
            level = self.levels[body.level]
            level.remove(body)
            if not level.bodies:
                self._list_used()

    def _list_used(self) -> None:
        self._used = [level for level in self.levels if level.bodies]

    def move(self, body: Body, position: Vec, side: float) -> Box:
        """Keep a body in the cell that it is in, and give the box that its centre must stay in."""
        level = self.levels[body.level]
        side = max(side, LEAST_CELL * body.radius)
        if not level.suits(side):
            self.remove(body)
            self.add(body, position, side)
            level = self.levels[body.level]
        column, row, side = level.cell(position[0]), level.cell(position[1]), level.side
        if self.is_kept and (column != body.column or row != body.row):
            level.move(body, column, row)
        margin, x, y = 0.5 * side - body.radius, float(column) * side, float(row) * side
        return x - margin, y - margin, x + side + margin, y + side + margin

    def confine(self, body: Body, box: Box) -> None:
        """Note all that it covers until its next forecast."""
        self.levels[body.level].confine(body.entry, box)

    def search(self, box: Box) -> i64:
        """Put the bodies that may reach into a box at the start of `found`, and say how many."""
        count = i64(0)
        for level in self._used:
            for n in range(level.search(box)):
                count = self._take(level.bodies[level.found[n]], count)
            if not is_zero(self.wrap):
                count = self._search_over_seams(level, box, count)
        return count

    def _search_over_seams(self, level: Level, box: Box, count: i64) -> i64:
        """Search the eight copies of the world that lie around it."""
        width, height = self.wrap
        reach = 1.5 * level.side
        world = -reach, -reach, width + reach, height + reach
        for copy in range(i64(9)):
            x, y = float(copy % 3 - 1) * width, float(copy // 3 - 1) * height
            image = box[0] + x, box[1] + y, box[2] + x, box[3] + y
            if copy != 4 and overlap(image, world):
                for n in range(level.search(image)):
                    body = level.bodies[level.found[n]]
                    if not any(self.found[at] is body for at in range(count)):
                        count = self._take(body, count)
        return count

    def _take(self, body: Body, count: i64) -> i64:
        if count == len(self.found):
            self.found.append(body)
        else:
            self.found[count] = body
        return count + 1


def _is_on(body: Body, other: Body) -> bool:
    apart = sub(body.position, other.position)
    return dot(apart, apart) < body.radius * body.radius
