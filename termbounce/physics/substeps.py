"""When a step has to be taken in pieces."""

import math

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.balls import Balls


def substeps(balls: Balls, arena: Arena, dt: float) -> tuple[int, float]:
    """How many pieces, and how long each is. Nearly always the answer is (1, dt).

    Past the most pieces they add up to less than dt: the balls fall behind, but miss nothing.
    """
    needed = float(balls.damping.max()) * dt / tolerances.MAX_DAMPING_PER_STEP
    if arena.edges == "wrap":
        travel = (float(np.abs(balls.velocity).max()) + abs(arena.gravity) * dt) * dt
        shorter_side = min(arena.size.real, arena.size.imag)
        needed = max(needed, travel / (tolerances.MAX_WRAP_TRAVEL * shorter_side))
    count = max(math.ceil(needed), 1)
    return min(count, tolerances.MAX_SUBSTEPS), dt / count
