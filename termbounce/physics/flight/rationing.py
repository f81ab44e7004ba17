"""Cutting short the inelastic impacts between balls, which can go on for ever."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, dot, where_true
from termbounce.physics.flight.events import Events
from termbounce.physics.flight.legs import Legs
from termbounce.physics.tick import Tick


class Ration:
    """Impacts that it drops are left to the contact solver, in the next step."""

    def __init__(self, tick: Tick, legs: Legs) -> None:
        self._tick, self._legs = tick, legs
        self._rounds = self._impacts = 0
        self._fastest = 0.0

    def spend(self, due: Events) -> None:
        self._rounds += 1
        self._impacts += int(np.count_nonzero(due.first != due.second))

    def affordable(self, events: Events) -> Events:
        """Once it is spent, only a few fast impacts go on, such as a shock along a row."""
        least, usual, most = tolerances.INELASTIC_ROUNDS
        is_cheap = self._rounds < usual and self._impacts < tolerances.INELASTIC_IMPACTS
        if self._rounds < least or is_cheap:
            return events
        restitution = self._tick.balls.restitution
        a, b = self._legs.ball[events.first], self._legs.ball[events.second]
        lossy = where_true((a != b) & (np.minimum(restitution[a], restitution[b]) < 1))
        if not len(lossy):
            return events

        speed = self._closing_speed(events.select(lossy))
        self._fastest = max(self._fastest, float(speed.max()))
        is_slow = speed < tolerances.LEADING_SHARE * self._fastest
        if self._rounds < most and np.count_nonzero(~is_slow) <= tolerances.FEW_LEADING:
            lossy, speed = lossy[is_slow], speed[is_slow]
        self._drop(events.select(lossy), speed)
        is_kept = np.ones(len(a), bool)
        is_kept[lossy] = False
        return events.select(is_kept).still_possible(self._legs)

    def _closing_speed(self, events: Events) -> Floats:
        position_a, velocity_a, _ = self._legs.motion_at(events.first, events.time)
        position_b, velocity_b, _ = self._legs.motion_at(events.second, events.time)
        offset = self._tick.arena.shortest(position_a - position_b)
        return dot(velocity_b - velocity_a, offset) / np.maximum(np.abs(offset), tolerances.TOUCH)

    def _drop(self, events: Events, speed: Floats) -> None:
        """Balls that would sink far into each other wait where they touch."""
        balls = self._tick.balls
        a, b = self._legs.ball[events.first], self._legs.ball[events.second]
        balls.jammed[a] = balls.jammed[b] = True
        depth = speed * (self._tick.dt - events.time)
        is_deep = depth > tolerances.RESTING_OVERLAP * np.minimum(balls.radius[a], balls.radius[b])
        for side in events.first, events.second:
            self._legs.wait(side[is_deep], events.time[is_deep])
