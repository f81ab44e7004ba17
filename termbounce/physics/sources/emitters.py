"""Sources of new balls."""

import copy
import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from termbounce.physics.arena import Arena
from termbounce.physics.arrays import Mask, expand_ranges, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.geometry import circles
from termbounce.scene.schema import Emitter

ROUNDING = 1e-9  # balls; one due exactly at the end of a step belongs to the next


class Emitters:
    def __init__(self, emitters: Sequence[Emitter], labels: Sequence[int]) -> None:
        self.models = Balls.from_traits(emitters, labels)  # what each one's balls start as
        self.models.position[:] = [complex(*each.position) for each in emitters]
        self._rate = np.array([each.rate for each in emitters], float)
        self._spread = np.radians([each.spread for each in emitters])
        self._left = np.array([math.inf if e.limit is None else e.limit for e in emitters], float)
        self._left[self._rate == 0] = 0
        self._owed = np.zeros(len(emitters))  # balls; a ball is due whenever this is above zero

    @property
    def are_spent(self) -> bool:
        return not self._left.any()

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def emit(
        self, balls: Balls, room: int, arena: Arena, random: np.random.Generator, dt: float
    ) -> Balls | None:
        """The balls that are due in this step and have space, at most `room` of them."""
        self._owed += self._rate * dt
        due = np.minimum(np.ceil(self._owed - ROUNDING), self._left).clip(0).astype(np.intp)
        if not due.any():
            return None
        source, place_in_line = expand_ranges(np.zeros_like(due), due)
        new = self.models.select(source)
        new.velocity *= np.exp(1j * self._spread[source] * (random.random(len(new)) - 0.5))
        # Several in one step are strung out along their way, unless a wall is that near.
        lead = new.velocity * (place_in_line / self._rate[source])
        needed = np.abs(lead) + new.radius
        new.position += lead * (arena.clearance(new.position, needed) >= needed)

        kept = np.arange(len(new))
        if arena.ball_collisions:
            kept = where_true(_is_unblocked(new, balls))
        kept = kept[:room]
        emitted = np.bincount(source[kept], minlength=len(due))
        self._left -= emitted
        self._owed = np.minimum(self._owed - emitted, 0)  # waiting builds no backlog
        return new.select(kept) if len(kept) else None


def _is_unblocked(new: Balls, balls: Balls) -> Mask:
    centre, radius = np.append(balls.position, new.position), np.append(balls.radius, new.radius)
    near = circles.within_bounds_of(np.arange(len(centre)) >= len(balls), centre, radius)
    is_free = np.ones(len(centre), bool)
    is_free[near[np.maximum(*circles.overlapping(centre[near], radius[near]))]] = False
    return is_free[len(balls) :]
