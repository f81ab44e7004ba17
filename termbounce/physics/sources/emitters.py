"""Sources of new balls."""

import copy
import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import Floats, Mask, Vectors, expand_ranges, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.flight.timing import time_to_surface
from termbounce.physics.geometry import circles
from termbounce.scene.schema import Emitter


class Emitters:
    def __init__(self, emitters: Sequence[Emitter], labels: Sequence[int]) -> None:
        self.models = Balls.from_traits(emitters, labels)  # what each one's balls start as
        self.models.position[:] = [complex(*each.position) for each in emitters]
        self._rate = np.array([each.rate for each in emitters], float)
        self._spread = np.radians([each.spread for each in emitters])
        self._left = np.array([math.inf if e.limit is None else e.limit for e in emitters], float)
        self._owed = np.zeros(len(emitters))  # balls; a ball is due whenever this is above zero

    @property
    def are_spent(self) -> bool:
        return not self._left.any()

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def emit(
        self, balls: Balls, room: int, arena: Arena, random: np.random.Generator, dt: float
    ) -> Balls | None:
        """The balls that fell due in the last step and have space, at most `room` of them."""
        self._owed += self._rate * dt
        due = (
            np.minimum(np.ceil(self._owed - tolerances.EMITTER_ROUNDING), self._left)
            .clip(0)
            .astype(np.intp)
        )
        if not due.any():
            return None
        source, place_in_line = expand_ranges(np.zeros_like(due), due)
        new = self.models.select(source)
        new.velocity *= np.exp(1j * self._spread[source] * (random.random(len(new)) - 0.5))
        # Each has flown since the instant when it was due, or as far as a wall.
        age = _flight_time(new, arena, (self._owed[source] - place_in_line) / self._rate[source])
        new.position += (new.velocity + arena.gravity * age / 2) * age
        new.velocity += arena.gravity * age

        kept = np.arange(len(new))
        if arena.ball_collisions:
            is_open = _is_clear(self.models.position, self.models.radius, balls, apart=False)
            kept = where_true(is_open[source])
            kept = kept[_is_clear(new.position[kept], new.radius[kept], balls, apart=True)]
        kept = kept[:room]
        emitted = np.bincount(source[kept], minlength=len(due))
        self._left -= emitted
        self._owed = np.minimum(self._owed - emitted, 0)  # waiting builds no backlog
        return new.select(kept) if len(kept) else None


def _flight_time(balls: Balls, arena: Arena, longest: Floats) -> Floats:
    travel = (np.abs(balls.velocity) + abs(arena.gravity) * longest) * longest
    ball, surface = arena.index.near(balls.position, balls.radius + travel)
    local = arena.surfaces.local(surface, balls.position[ball])
    motion = local, balls.velocity[ball], arena.gravity
    time = time_to_surface(arena.surfaces, surface, *motion, balls.radius[ball], longest[ball])
    soonest = longest.copy()
    np.minimum.at(soonest, ball, time)
    return soonest


def _is_clear(centre: Vectors, radius: Floats, balls: Balls, apart: bool) -> Mask:
    """Whether each circle is clear of the balls and, if `apart`, of the circles before it."""
    if not len(centre):
        return np.empty(0, bool)
    centre, radius = np.append(balls.position, centre), np.append(balls.radius, radius)
    near = circles.within_bounds_of(np.arange(len(centre)) >= len(balls), centre, radius)
    a, b = (near[side] for side in circles.overlapping(centre[near], radius[near]))
    is_clear = np.ones(len(centre), bool)
    is_clear[np.maximum(a, b)[apart | (np.minimum(a, b) < len(balls))]] = False
    return is_clear[len(balls) :]
