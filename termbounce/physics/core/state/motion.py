"""What moves a surface: its drive, and where that has taken it."""

import math
from typing import Final, final

from mypy_extensions import i64

from termbounce.physics.core.state.queue import Timer
from termbounce.physics.core.state.surfaces import Piece
from termbounce.physics.core.tolerances import CLOCK, ROUNDING
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    left,
    length,
    rotate,
    rotate_back,
    scale,
    sub,
)

STEADY: Final = 0
ONCE: Final = 1
SWING: Final = 2
FLIP: Final = 3
STEER: Final = 4


@final
class Mover(Timer):
    """Its phase changes at a constant rate from one of its events to the next."""

    def __init__(
        self, id: i64, drive: i64, period: float, shift: Vec, turn: float, side: float, hold: float
    ) -> None:
        super().__init__(id)
        self.drive, self.period, self.shift, self.turn = drive, period, shift, turn
        self.owner: i64 = 0
        self.side = side  # of its key: -1 for left, 1 for right
        self.hold = hold
        self.since, self.phase, self.rate = 0.0, 0.0, 0.0
        self.goal = 0.0  # the phase that the last key asks for
        self.key_up = -math.inf
        self.stalled_until = -math.inf  # for ever, once its surface has gone
        self._angle, self._turned = 0.0, (1.0, 0.0)

    def press(self, side: float, now: float) -> bool:
        """Whether the key is one of its own."""
        is_mine = self.drive == STEER or (self.drive == FLIP and side == self.side)
        if not is_mine or self.stalled_until == math.inf:
            return False
        goal = side if self.drive == STEER else 1.0
        if goal != self.goal or now >= self.key_up:
            self.stalled_until = -math.inf
        self.goal, self.key_up = goal, now + self.hold
        return True

    def steer(self, now: float) -> float:
        """Set the rate from now on, and say until when it holds."""
        self.phase += self.rate * (now - self.since)
        self.since, self.rate = now, 0.0
        if now < self.stalled_until:
            return self.stalled_until
        if self.drive in (STEADY, SWING):
            self.rate = 1.0 / self.period
            return math.inf
        is_down = now < self.key_up
        idle = 1.0 if self.drive == ONCE else 0.0 if self.drive == FLIP else self.phase
        goal = self.goal if is_down else idle
        until = self.key_up if is_down else math.inf
        wait = abs(goal - self.phase) * self.period
        if wait < ROUNDING * self.period + CLOCK * now:
            self.phase = goal
            return until
        self.rate = math.copysign(1.0 / self.period, goal - self.phase)
        return min(until, now + wait)

    def progress(self, time: float) -> tuple[float, float]:
        """The `s` of the scene file, and how fast it is changing."""
        phase = self.phase + self.rate * (time - self.since)
        if self.drive != SWING:
            return phase, self.rate
        angle = math.tau * phase
        return 0.5 - 0.5 * math.cos(angle), math.pi * self.rate * math.sin(angle)

    def limits(self) -> tuple[float, float]:
        """The most that the first and second derivatives of `s` can be."""
        if self.drive != SWING:
            return abs(self.rate), 0.0
        return math.pi * self.rate, math.tau * math.pi * self.rate * self.rate

    def fastest(self, piece: Piece) -> float:
        """No point of the piece ever moves faster at the present rate."""
        reach = length(sub(piece.origin, piece.pivot)) + piece.length + piece.radius
        return self.limits()[0] * (length(self.shift) + abs(self.turn) * reach)

    def velocity_at(self, piece: Piece, point: Vec, time: float) -> Vec:
        progress, rate = self.progress(time)
        arm = sub(point, add_scaled(piece.pivot, self.shift, progress))
        return scale(add_scaled(self.shift, left(arm), self.turn), rate)

    def place(self, piece: Piece, point: Vec, time: float) -> Vec:
        """Where a point of the piece has been taken."""
        progress = self.progress(time)[0]
        arm = rotate(sub(point, piece.pivot), self._rotation(progress))
        return add_scaled(add(piece.pivot, arm), self.shift, progress)

    def unplace(self, piece: Piece, point: Vec, time: float) -> Vec:
        """Where a point would be if it were taken back with the piece to its start."""
        progress = self.progress(time)[0]
        arm = sub(point, add_scaled(piece.pivot, self.shift, progress))
        return add(piece.pivot, rotate_back(arm, self._rotation(progress)))

    def locate(self, piece: Piece, point: Vec, time: float) -> tuple[float, Vec, bool]:
        """As `Piece.locate`, with the piece where it is at that time."""
        progress = self.progress(time)[0]
        rotation = self._rotation(progress)
        arm = rotate_back(sub(point, add_scaled(piece.pivot, self.shift, progress)), rotation)
        distance, normal, is_between = piece.locate(add(piece.pivot, arm))
        return distance, rotate(normal, rotation), is_between

    def rotation_at(self, time: float) -> Vec:
        return self._rotation(self.progress(time)[0])

    def _rotation(self, progress: float) -> Vec:
        angle = progress * self.turn
        if angle != self._angle:  # every piece and every ball asks at the same instant
            self._angle, self._turned = angle, (math.cos(angle), math.sin(angle))
        return self._turned
