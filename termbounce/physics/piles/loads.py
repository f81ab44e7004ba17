"""The forces at lasting contacts, kept from step to step as the solver's first guess."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics.arrays import NO_INDICES, Indices, Vectors, look_up
from termbounce.physics.balls import Balls

KEY_BITS = 32
SURFACE_KEYS = 1 << KEY_BITS - 1  # in a key, surfaces are numbered from here, above any ball


def pair_keys(a: Indices, b: Indices) -> Indices:
    """One number for each pair, whichever way round it is."""
    keys: Indices = np.minimum(a, b) << KEY_BITS | np.maximum(a, b)
    return keys


class Loads(NamedTuple):
    key: Indices = NO_INDICES  # of the two ids, sorted
    force: Vectors = np.empty(0, complex)  # in the frame of the contact's normal

    def of(self, keys: Indices) -> Vectors:
        force = np.zeros(len(keys), complex)
        which, place = look_up(keys, self.key)
        force[which] = self.force[place]
        return force

    def followed_by(self, new: Self, balls: Balls) -> Self:
        """The new loads, along with these where they are a sleeper's, for when it wakes."""
        key, force = new
        if len(self.key) and np.count_nonzero(balls.asleep):
            is_asleep = balls.asleep.take(balls.id.searchsorted(self.key >> KEY_BITS), mode="clip")
            if not len(key) and is_asleep.all():
                return self
            key, force = (
                np.append(key, self.key[is_asleep]),
                np.append(force, self.force[is_asleep]),
            )
        order = key.argsort(kind="stable")
        return type(self)(key[order], force[order])
