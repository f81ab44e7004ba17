"""Keeping the energy of elastic, frictionless balls that lean on each other.

The contact solver is of first order, and loses a little whenever it moves a ball. In a sand pile
that is lost among the real losses. Here there are none, so it is paid back.
"""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, dot, lowest_linked, squared, sums
from termbounce.physics.balls import Balls
from termbounce.physics.holding import Holding
from termbounce.physics.ledger import Ledger
from termbounce.physics.legs import Legs


def refund_solver_loss(
    balls: Balls, legs: Legs, holding: Holding, gravity: complex, ledger: Ledger
) -> None:
    """Scale each island's motion about its centre of mass, which leaves its momentum alone."""
    rows = holding.held
    if not len(rows) or not (is_lossless := balls.is_lossless(rows)).any():
        return
    root = lowest_linked(len(balls), *holding.links)[rows]
    _, island = np.unique(root, return_inverse=True)

    def total(values: Floats) -> Floats:
        return sums(island, values, 0)[island]

    mass, velocity = balls.mass[rows], balls.velocity[rows]
    drift = holding.drift[holding.steered.searchsorted(rows)]
    fall = dot(legs.velocity[rows] - drift, gravity) * legs.end[rows]
    loss = total(holding.kinetic_taken + mass * fall)
    mean = (total(mass * velocity.real) + 1j * total(mass * velocity.imag)) / total(mass)
    own = mass * squared(velocity - mean) / 2
    internal = total(own)

    is_due = total((~is_lossless | np.isin(rows, holding.squeezed)) * 1.0) == 0
    is_due &= np.abs(loss) < tolerances.MAX_REFUND * internal
    growth = np.maximum(np.divide(loss, internal, out=np.zeros(len(rows)), where=is_due), -1)
    balls.velocity[rows] += (velocity - mean) * (np.sqrt(1 + growth) - 1)
    ledger.lost -= float((own * growth).sum())
