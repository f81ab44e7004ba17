"""The pairs of balls that can meet in one step."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NO_INDICES, Floats, Indices, Vectors, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.geometry import circles

BRISK = 2.5  # mean speeds; under one ball in a hundred of a gas is faster
HEADROOM = 1.5  # on a speed; an impact between equals gives at most the root of 2
FEW_GROWN = 32  # circles; testing more against every ball is slower than searching afresh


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
            self._roamed = np.zeros(len(balls))  # how far from its start any known path goes
            speed = np.abs(balls.velocity)
            brisk = brisk_speed(speed, len(balls) - int(np.count_nonzero(balls.asleep)))
            self._awake_leeway = (np.maximum(speed, brisk) + abs(arena.gravity) * dt) * dt
            self._awake_leeway += tolerances.CONTACT_MARGIN * balls.radius
            self.include_woken()

    def include_woken(self) -> None:
        self._leeway = self._awake_leeway * ~self._balls.asleep
        self._search()

    def set_out(self, travel: Floats, steered: Indices) -> tuple[Indices, Indices]:
        """Take note of how far each ball's first path goes, and give the pairs that could meet."""
        if not self._arena.ball_collisions:
            return NO_INDICES, NO_INDICES
        self._roamed[:] = travel
        if len(steered):  # only these can be faster than their circles allow
            self.cover(steered, self._balls.position[steered], travel[steered])
        return self.within(travel)

    def cover(self, rows: Indices, points: Vectors, travel: Floats) -> None:
        """Grow circles to hold paths that go so far from these points."""
        needed = np.abs(points - self._balls.position[rows]) + travel
        self._roamed[rows] = np.maximum(self._roamed[rows], needed)
        escapes = where_true(needed > self._leeway[rows])
        if not len(escapes):
            return
        rows, old_leeway = rows[escapes], self._leeway.copy()
        self._leeway[rows] = HEADROOM * needed[escapes]
        if len(rows) > FEW_GROWN or self._arena.edges == "wrap":
            self._search()
            return
        reach = self._balls.radius + self._leeway
        first, second = circles.in_line_with(rows, self._balls.position, reach)
        gap = self._gap_between(first, second)
        is_near = gap < self._leeway[first] + self._leeway[second]
        old_room = old_leeway[first] + old_leeway[second]
        is_listed = (gap < old_room - tolerances.TOUCH) & (old_room > 0)  # twice does no harm
        is_twice = (self._leeway[second] > old_leeway[second]) & (second <= first)
        new = where_true(is_near & ~(is_listed | is_twice))
        self.first = np.concatenate((self.first, first[new]))
        self.second = np.concatenate((self.second, second[new]))
        self.gap = np.concatenate((self.gap, gap[new]))

    def within(self, travel: Floats) -> tuple[Indices, Indices]:
        """The pairs that could touch if each ball went so far."""
        near = where_true(self.gap < travel.take(self.first) + travel.take(self.second))
        return self.first[near], self.second[near]

    def of(self, rows: Indices) -> tuple[Indices, Indices]:
        """Pairs (one of these balls, a neighbour that their paths so far could bring it to).

        Two of these balls pair up both ways round.
        """
        is_asked = np.zeros(len(self._balls), bool)
        is_asked[rows] = True
        forward, backward = (where_true(is_asked.take(side)) for side in (self.first, self.second))
        own = np.concatenate((self.first[forward], self.second[backward]))
        other = np.concatenate((self.second[forward], self.first[backward]))
        gap = self.gap[np.concatenate((forward, backward))]
        near = where_true(gap < self._roamed[own] + self._roamed[other])
        return own[near], other[near]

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
        self.first, self.second, self.gap = first, second, self._gap_between(first, second)

    def _gap_between(self, first: Indices, second: Indices) -> Floats:
        position, radius = self._balls.position, self._balls.radius
        gap: Floats = np.abs(self._arena.shortest(position.take(first) - position.take(second)))
        return gap - radius.take(first) - radius.take(second)
