"""The pairs of balls that can meet in one step."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NO_INDICES, Floats, Indices, Vectors, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.geometry import circles

BRISK = 2.5  # mean speeds; under one ball in a hundred of a gas is faster
HEADROOM = 1.5  # on a speed; an impact between equals gives at most the root of 2
FEW_GROWN = 24  # circles; testing more against every ball is slower than searching afresh


def brisk_speed(speeds: Floats, awake: int) -> float:
    """What an impact is unlikely to take a ball past. One very fast ball barely raises it."""
    return float(min(HEADROOM * speeds.max(), BRISK * speeds.sum() / awake))


class Neighbours:
    """Each ball has a circle, about its starting point, that holds it for the whole step.

    Two balls are neighbours if their circles overlap. A circle allows for the speed that an
    impact is likely to give, and grows if the ball outruns it.
    """

    def __init__(self, balls: Balls, arena: Arena, dt: float) -> None:
        self._balls, self._arena = balls, arena
        self.first = self.second = NO_INDICES
        self.gap: Floats = np.empty(0)  # between each pair, at the start of the step
        if arena.ball_collisions:
            speed = np.abs(balls.velocity)
            brisk = brisk_speed(speed, len(balls) - int(np.count_nonzero(balls.asleep)))
            self._awake_leeway = (np.maximum(speed, brisk) + abs(arena.gravity) * dt) * dt
            self._awake_leeway += tolerances.CONTACT_MARGIN * balls.radius
            self.include_woken()

    def include_woken(self) -> None:
        self._leeway = self._awake_leeway * ~self._balls.asleep
        self._search()

    def cover(self, rows: Indices, points: Vectors, travel: Floats) -> None:
        """Grow circles to hold paths that go so far from these points."""
        needed = np.abs(points - self._balls.position[rows]) + travel
        escapes = where_true(needed > self._leeway[rows])
        if not len(escapes):
            return
        rows = rows[escapes]
        self._leeway[rows] = HEADROOM * needed[escapes]
        if len(rows) > FEW_GROWN:
            self._search()
            return
        centre, reach = self._balls.position, self._balls.radius + self._leeway
        distance = np.abs(self._arena.shortest(centre[rows, None] - centre))
        which, other = (distance < reach[rows, None] + reach).nonzero()
        has_grown = np.zeros(len(centre), bool)
        has_grown[rows] = True
        is_new = ~has_grown[other] | (other > rows[which])
        is_kept = ~(has_grown[self.first] | has_grown[self.second])
        self._keep(
            np.concatenate((self.first[is_kept], rows[which[is_new]])),
            np.concatenate((self.second[is_kept], other[is_new])),
        )

    def within(self, travel: Floats) -> tuple[Indices, Indices]:
        """The pairs that could touch if each ball went so far."""
        near = where_true(self.gap < travel.take(self.first) + travel.take(self.second))
        return self.first[near], self.second[near]

    def of(self, rows: Indices) -> tuple[Indices, Indices]:
        """Pairs (one of these balls, a neighbour). Two of these balls pair up both ways round."""
        is_asked = np.zeros(len(self._balls), bool)
        is_asked[rows] = True
        forward, backward = (where_true(is_asked.take(side)) for side in (self.first, self.second))
        return (
            np.concatenate((self.first[forward], self.second[backward])),
            np.concatenate((self.second[forward], self.first[backward])),
        )

    def _search(self) -> None:
        centre, reach = self._balls.position, self._balls.radius + self._leeway
        is_moving = self._leeway > 0
        if self._arena.edges == "wrap":
            first, second = circles.overlapping_on_torus(centre, reach, self._arena.size)
        elif is_moving.all():
            self._keep(*circles.overlapping(centre, reach))
            return
        else:
            rows = circles.within_bounds_of(is_moving, centre, reach)
            first, second = (rows[side] for side in circles.overlapping(centre[rows], reach[rows]))
        can_meet = is_moving[first] | is_moving[second]
        self._keep(first[can_meet], second[can_meet])

    def _keep(self, first: Indices, second: Indices) -> None:
        self.first, self.second = first, second
        position, radius = self._balls.position, self._balls.radius
        distance = np.abs(self._arena.shortest(position.take(first) - position.take(second)))
        self.gap = distance - radius.take(first) - radius.take(second)
