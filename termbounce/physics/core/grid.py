"""Which balls are near a box: hashed grids, one for each size of cell that is in use."""

import math
from typing import Final, final

from mypy_extensions import i64

from termbounce.physics.core.bodies import Ball
from termbounce.physics.core.surfaces import Box
from termbounce.physics.core.vectors import Vec, dot, sub

LEVELS: Final = 40
FINEST: Final = 1 / 1024  # m, the cell of level 0; each level doubles it
LEAST_CELL: Final = 3.0  # radii
FIRST_TABLE: Final = 16  # buckets
FULL_CELL: Final = 32  # balls on one spot; a search sees no more of them


@final
class Level:
    """A ball may stray from its cell, so long as all of it stays within half a cell of it."""

    def __init__(self, side: float, wrap: Vec) -> None:
        self.side = side
        # In a world that wraps, a whole number of cells spans it.
        self.columns: i64 = max(int(wrap[0] / side), 1) if wrap[0] > 0.0 else 0
        self.rows: i64 = max(int(wrap[1] / side), 1) if wrap[1] > 0.0 else 0
        self.width = wrap[0] / float(self.columns) if self.columns else side
        self.height = wrap[1] / float(self.rows) if self.rows else side
        self.per_width, self.per_height = 1.0 / self.width, 1.0 / self.height
        self.count: i64 = 0
        self.buckets: list[Ball | None] = [None] * FIRST_TABLE
        self.stride: i64 = 5

    def bucket(self, column: i64, row: i64) -> i64:
        return (column + row * self.stride) & (i64(len(self.buckets)) - 1)

    def link(self, ball: Ball) -> None:
        at = self.bucket(ball.column, ball.row)
        ball.next = self.buckets[at]
        self.buckets[at] = ball

    def unlink(self, ball: Ball) -> None:
        at = self.bucket(ball.column, ball.row)
        before = self.buckets[at]
        if before is ball:
            self.buckets[at] = ball.next
        else:
            while before is not None and before.next is not ball:
                before = before.next
            assert before is not None
            before.next = ball.next
        ball.next = None

    def empty(self) -> list[Ball]:
        """Take all the balls out, in the order in which to link them again."""
        balls: list[Ball] = []
        for at in range(len(self.buckets)):
            ball = self.buckets[at]
            self.buckets[at] = None
            while ball is not None:
                balls.append(ball)
                ball = ball.next
        for each in balls:
            each.next = None
        balls.reverse()
        return balls

    def grow(self) -> None:
        balls = self.empty()
        self.buckets = [None] * (2 * len(self.buckets))
        # An odd stride near the square root keeps both a square and a thin crowd spread out.
        self.stride = i64(int(1.118 * math.sqrt(len(self.buckets)))) | 1
        for ball in balls:
            self.link(ball)


@final
class Grid:
    def __init__(self, wrap: Vec, is_kept: bool) -> None:
        """`wrap` is zero if the world does not. If balls ignore each other, no lists are kept."""
        self.levels = [Level(math.ldexp(FINEST, level), wrap) for level in range(LEVELS)]
        self.used: list[Level] = []
        self.is_kept = is_kept
        self.found: list[Ball] = []

    def add(self, ball: Ball, position: Vec, side: float) -> None:
        """Put a ball in a cell at least so wide."""
        ball.level, side = 0, max(side, LEAST_CELL * ball.radius)
        while self.levels[ball.level].side < side and ball.level < LEVELS - 1:
            ball.level += 1
        level = self.levels[ball.level]
        ball.column = _wrapped(_floor(position[0] * level.per_width), level.columns)
        ball.row = _wrapped(_floor(position[1] * level.per_height), level.rows)
        if self.is_kept:
            level.link(ball)
            level.count += 1
            if level.count == 1:
                self.list_used()
            elif 2 * level.count > len(level.buckets):
                level.grow()

    def remove(self, ball: Ball) -> None:
        if self.is_kept:
            level = self.levels[ball.level]
            level.unlink(ball)
            level.count -= 1
            if level.count == 0:
                self.list_used()

    def list_used(self) -> None:
        self.used = [level for level in self.levels if level.count > 0]

    def move(self, ball: Ball, position: Vec, side: float) -> Box:
        """Keep a ball in the cell that it is in, and give the box that its centre must stay in."""
        level = self.levels[ball.level]
        side = max(side, LEAST_CELL * ball.radius)
        if side > level.side or 2.0 * side <= level.side:
            self.remove(ball)
            self.add(ball, position, side)
            level = self.levels[ball.level]
        column = _floor(position[0] * level.per_width)
        row = _floor(position[1] * level.per_height)
        home_column, home_row = _wrapped(column, level.columns), _wrapped(row, level.rows)
        if self.is_kept and (home_column != ball.column or home_row != ball.row):
            level.unlink(ball)
            ball.column, ball.row = home_column, home_row
            level.link(ball)
        margin = 0.5 * level.side - ball.radius
        x, y = float(column) * level.width, float(row) * level.height
        return x - margin, y - margin, x + level.width + margin, y + level.height + margin

    def search(self, box: Box) -> i64:
        """Put the balls that may reach into a box at the start of `found`, and say how many."""
        count = i64(0)
        for level in self.used:
            reach = 0.5 * level.side
            left = _floor((box[0] - reach) * level.per_width)
            bottom = _floor((box[1] - reach) * level.per_height)
            columns = _floor((box[2] + reach) * level.per_width) - left + 1
            rows = _floor((box[3] + reach) * level.per_height) - bottom + 1
            if level.columns:
                columns, rows = min(columns, level.columns), min(rows, level.rows)
            if float(columns) * float(rows) > float(len(level.buckets)):
                count = self._take_all(level, count)
                continue
            for row in range(bottom, bottom + rows):
                home_row = _wrapped(row, level.rows)
                for column in range(left, left + columns):
                    home_column = _wrapped(column, level.columns)
                    ball = level.buckets[level.bucket(home_column, home_row)]
                    if ball is not None:
                        count = self._take_cell(ball, home_column, home_row, count)
        return count

    def _take_cell(self, first: Ball, column: i64, row: i64, count: i64) -> i64:
        ball: Ball | None = first
        enough, stacked = count + FULL_CELL, 0
        while ball is not None and stacked < FULL_CELL:
            if ball.column == column and ball.row == row:
                if count > enough:
                    apart = sub(ball.position, self.found[count - 1].position)
                    stacked += dot(apart, apart) < ball.radius * ball.radius
                count = self._take(ball, count)
            ball = ball.next
        return count

    def _take_all(self, level: Level, count: i64) -> i64:
        for ball in level.buckets:
            while ball is not None:
                count = self._take(ball, count)
                ball = ball.next
        return count

    def _take(self, ball: Ball, count: i64) -> i64:
        if count == len(self.found):
            self.found.append(ball)
        else:
            self.found[count] = ball
        return count + 1


def _floor(value: float) -> i64:
    return i64(math.floor(value))


def _wrapped(index: i64, count: i64) -> i64:
    return index if count == 0 or 0 <= index < count else index % count
