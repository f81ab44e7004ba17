"""A batch of things that are due to happen to legs."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics.arrays import NO_INDICES, Floats, Indices, Mask, where_true
from termbounce.physics.flight.legs import Legs


class Events(NamedTuple):
    """Two legs meet; or one leg, given twice, meets a surface or just needs a fresh start."""

    time: Floats
    first: Indices
    second: Indices
    surface: Indices  # or NONE

    def select(self, which: Indices | Mask) -> Self:
        time, first, second, surface = self
        return type(self)(time[which], first[which], second[which], surface[which])

    def still_possible(self, legs: Legs) -> Self:
        """Those that come before both their legs end."""
        end = np.minimum(legs.end[self.first], legs.end[self.second])
        return self.select(where_true(self.time < end))

    def first_for_their_balls(self, legs: Legs) -> Self:
        """Those that no other event of either ball comes before. No two of them share a ball."""
        if len(self.time) == 1:
            return self
        order = self.time.argsort(kind="stable")
        a, b = legs.ball[self.first[order]], legs.ball[self.second[order]]
        both, rank = np.concatenate((a, b)), np.arange(len(order))
        soonest = np.empty(len(legs.current), np.intp)
        soonest[both] = len(order)
        np.minimum.at(soonest, both, np.concatenate((rank, rank)))
        return self.select(order[(soonest[a] == rank) & (soonest[b] == rank)])


NO_EVENTS = Events(np.empty(0), NO_INDICES, NO_INDICES, NO_INDICES)


def merged(*batches: Events) -> Events:
    filled = [batch for batch in batches if len(batch.time)]
    if len(filled) < 2:
        return filled[0] if filled else NO_EVENTS
    return Events(*map(np.concatenate, zip(*filled, strict=True)))
