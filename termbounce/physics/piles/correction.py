"""Putting right the contact solver's error in energy, where it would show.

The solver is of first order. Its error is nearly always a small loss, which in a sand pile is
hidden among the real ones. But no pile may gain energy, and elastic, frictionless balls that
lean on each other may not lose any.
"""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, dot, lowest_linked, squared, sums
from termbounce.physics.flight.legs import Legs
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick


def correct_energy(tick: Tick, legs: Legs, holding: Holding) -> None:
    """Scale the motion of each island of held balls, keeping the momentum that nothing acts on."""
    if not len(rows := holding.held):
        return
    balls, gravity = tick.balls, tick.arena.gravity
    mass, velocity, is_lossless = balls.mass[rows], balls.velocity[rows], balls.is_lossless(rows)
    drift = holding.drift[holding.steered.searchsorted(rows)]
    fall = dot(legs.velocity[rows] - drift, gravity) * legs.end[rows]
    own_loss = holding.kinetic_taken + holding.taken_back * ~legs.is_current(rows) + mass * fall
    if own_loss.sum() >= 0 and not is_lossless.any():
        return
    root = lowest_linked(len(balls), *holding.links)[rows]

    def total(values: Floats) -> Floats:
        return sums(root, values, len(balls))[root]

    loss = total(own_loss)
    is_ideal = total((~is_lossless | np.isin(rows, holding.squeezed)) * 1.0) == 0
    kept = total(mass * velocity.real).astype(complex)
    kept.imag = total(mass * velocity.imag)
    kept /= total(mass)
    if gravity:
        kept -= ~is_ideal * gravity * dot(kept, gravity) / abs(gravity) ** 2
    energy = mass * squared(velocity - kept) / 2
    scalable = total(energy)

    is_due = (is_ideal | (loss < 0)) & (loss < tolerances.MAX_REFUND * scalable) & (scalable > 0)
    growth = np.zeros(len(rows))
    np.divide(np.maximum(loss, -scalable), scalable, out=growth, where=is_due)
    balls.velocity[rows] += (velocity - kept) * (np.sqrt(1 + growth) - 1)
    tick.ledger.lost -= float((energy * growth).sum())
