"""Which balls are near a box: hashed grids, one for each size of cell that is in use.

A search reads only compact arrays until it has a hit, for a large world's balls outgrow the cache.
"""

import math
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from termbounce.physics.core.bodies import Ball
from termbounce.physics.core.surfaces import Box, box_around, overlap
from termbounce.physics.core.vectors import Vec, dot, is_zero, sub

LEVELS: Final = 40
FINEST: Final = 1 / 1024  # m, the cell of level 0; each level doubles it
LEAST_CELL: Final = 3.0  # radii
FIRST_TABLE: Final = 16  # buckets
FULL_CELL: Final = 32  # balls on one spot; a search sees no more of them
END: Final = -1


@final
class Level:
    """A ball may stray from its cell, so long as all of it stays within half a cell of it."""

    def __init__(self, side: float) -> None:
        self.side, self.per_side = side, 1.0 / side
        self.stride: i64 = 5
        self.buckets = vec[i64]([END] * FIRST_TABLE)  # the first entry in each
        # By entry: its ball, the next in its bucket, and the box that the ball keeps within.
        self.balls: list[Ball] = []
        self.next = vec[i64]()
        self.boxes = vec[float]()
        self.found = vec[i64]([END])  # a search's entries, with room for one more

    def cell(self, place: float) -> i64:
        return i64(math.floor(place * self.per_side))

    def bucket(self, column: i64, row: i64) -> i64:
        return (column + row * self.stride) & (len(self.buckets) - 1)

    def add(self, ball: Ball, box: Box) -> None:
        ball.entry = len(self.balls)
        self.balls.append(ball)
        if ball.entry == len(self.next):
            self.next, self.found = append(self.next, END), append(self.found, END)
            self.boxes = extend(self.boxes, box)
        self.confine(ball.entry, box)
        self._link(ball)
        if 2 * len(self.balls) > len(self.buckets):
            self.buckets = vec[i64]([END] * (2 * len(self.buckets)))
            # An odd stride near the square root keeps both a square and a thin crowd spread out.
            self.stride = i64(int(1.118 * math.sqrt(len(self.buckets)))) | 1
            for each in self.balls:
                self._link(each)

    def remove(self, ball: Ball) -> None:
        """The last ball takes over its entry."""
        self._redirect(ball, self.next[ball.entry])
        last = self.balls.pop()
        if last is not ball:
            self._redirect(last, ball.entry)
            self.balls[ball.entry], self.next[ball.entry] = last, self.next[last.entry]
            for n in range(i64(4)):
                self.boxes[4 * ball.entry + n] = self.boxes[4 * last.entry + n]
            last.entry = ball.entry

    def move(self, ball: Ball, column: i64, row: i64) -> None:
        self._redirect(ball, self.next[ball.entry])
        ball.column, ball.row = column, row
        self._link(ball)

    def _link(self, ball: Ball) -> None:
        at = self.bucket(ball.column, ball.row)
        self.next[ball.entry] = self.buckets[at]
        self.buckets[at] = ball.entry

    def _redirect(self, ball: Ball, entry: i64) -> None:
        """Make what leads to a ball in its bucket lead to another entry."""
        at = self.bucket(ball.column, ball.row)
        before = self.buckets[at]
        if before == ball.entry:
            self.buckets[at] = entry
            return
        while self.next[before] != ball.entry:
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
            for entry in range(i64(len(self.balls))):
                found[entry] = entry
            return len(self.balls)
        for row in range(bottom, top):
            for column in range(left, right):
                found[count] = entry = buckets[(column + row * stride) & mask]
                count += i64(entry != END)
        done, crowd, stacked = i64(0), FULL_CELL * count, i64(0)
        while done < count:
            found[count] = entry = following[found[done]]
            if done > crowd and entry != END and _is_on(self.balls[entry], self.balls[found[done]]):
                stacked += 1
                entry = entry if stacked < FULL_CELL else END
            done, count = done + 1, count + i64(entry != END)
        return count


@final
class Grid:
    def __init__(self, wrap: Vec, is_kept: bool) -> None:
        """`wrap` is zero if the world does not. If balls ignore each other, no lists are kept."""
        self.levels = [Level(math.ldexp(FINEST, level)) for level in range(LEVELS)]
        self.used: list[Level] = []
        self.wrap, self.is_kept = wrap, is_kept
        self.found: list[Ball] = []

    def add(self, ball: Ball, position: Vec, side: float) -> None:
        """Put a ball in a cell at least so wide."""
        ball.level, side = 0, max(side, LEAST_CELL * ball.radius)
        while self.levels[ball.level].side < side and ball.level < LEVELS - 1:
            ball.level += 1
        level = self.levels[ball.level]
        ball.column, ball.row = level.cell(position[0]), level.cell(position[1])
        if self.is_kept:
            level.add(ball, box_around(position, ball.radius))
            if len(level.balls) == 1:
                self.list_used()

    def remove(self, ball: Ball) -> None:
        if self.is_kept:
            level = self.levels[ball.level]
            level.remove(ball)
            if not level.balls:
                self.list_used()

    def list_used(self) -> None:
        self.used = [level for level in self.levels if level.balls]

    def move(self, ball: Ball, position: Vec, side: float) -> Box:
        """Keep a ball in the cell that it is in, and give the box that its centre must stay in."""
        level = self.levels[ball.level]
        side = max(side, LEAST_CELL * ball.radius)
        if side > level.side or 2.0 * side <= level.side:
            self.remove(ball)
            self.add(ball, position, side)
            level = self.levels[ball.level]
        column, row, side = level.cell(position[0]), level.cell(position[1]), level.side
        if self.is_kept and (column != ball.column or row != ball.row):
            level.move(ball, column, row)
        margin, x, y = 0.5 * side - ball.radius, float(column) * side, float(row) * side
        return x - margin, y - margin, x + side + margin, y + side + margin

    def confine(self, ball: Ball, box: Box) -> None:
        """Note all that it covers until its next forecast."""
        self.levels[ball.level].confine(ball.entry, box)

    def search(self, box: Box) -> i64:
        """Put the balls that may reach into a box at the start of `found`, and say how many."""
        count = i64(0)
        for level in self.used:
            for n in range(level.search(box)):
                count = self._take(level.balls[level.found[n]], count)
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
                    ball = level.balls[level.found[n]]
                    if not any(self.found[at] is ball for at in range(count)):
                        count = self._take(ball, count)
        return count

    def _take(self, ball: Ball, count: i64) -> i64:
        if count == len(self.found):
            self.found.append(ball)
        else:
            self.found[count] = ball
        return count + 1


def _is_on(ball: Ball, other: Ball) -> bool:
    apart = sub(ball.position, other.position)
    return dot(apart, apart) < ball.radius * ball.radius
