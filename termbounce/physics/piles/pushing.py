"""Parting balls that overlap each other or a wall, without giving them any speed."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE, Vectors
from termbounce.physics.piles.contacts import Contacts
from termbounce.physics.piles.solver import Network


def drift_apart(contacts: Contacts, network: Network, velocity: Vectors, dt: float) -> Vectors:
    """For each body, a motion on top of its velocity that lasts for this step only."""
    is_pair = contacts.second != NONE
    room = contacts.gap + network.opening_speed(velocity) * dt
    room += tolerances.SLOP * contacts.radius * is_pair
    if room.min() > -tolerances.TOUCH:
        return np.zeros(len(velocity), complex)
    wanted = room * np.where(is_pair, -tolerances.PUSH_SHARE, -1)
    push = np.minimum(wanted, tolerances.MAX_PUSH * contacts.radius)
    is_squeezed = (room < -tolerances.RESTING_OVERLAP * contacts.radius).any()
    return network.separate(
        np.where(room < 0, -push, room) / dt, tolerances.PUSH_ITERATIONS[int(is_squeezed)]
    )
