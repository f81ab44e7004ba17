"""When a step has to be taken in pieces."""

import math
from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.balls import Balls
from termbounce.physics.geometry.neighbours import brisk_speed

SAMPLE = 64  # balls, about, from which to judge how crowded they all are


class Substeps(NamedTuple):
    """Past the work budget they add up to less than the step: balls lag, but miss nothing."""

    number: int
    length: float
    rounds: int  # of events, for each


def plan_substeps(balls: Balls, arena: Arena, dt: float) -> Substeps:
    """Nearly always one piece will do."""
    # The discrete method is defined by the step's length, however long.
    least_rate = 0 if np.count_nonzero(balls.discrete) else 1 / tolerances.LONGEST_PIECE
    rate = max(
        least_rate,
        float(balls.damping.max()) / tolerances.MAX_DAMPING_PER_STEP,
        _rate_for_seams(balls, arena, dt),
        _rate_for_crowding(balls, arena),
    )
    needed = max(math.ceil(rate * dt), 1)
    cost = len(balls) + tolerances.PIECE_OVERHEAD
    affordable = max(tolerances.SUBSTEP_WORK // cost, tolerances.LEAST_SUBSTEPS)
    number = min(needed, affordable)
    rounds = int(tolerances.MAX_ROUNDS * max(least_rate * dt, 1)) // number
    return Substeps(number, dt / needed, max(rounds, tolerances.LEAST_ROUNDS))


def _rate_for_seams(balls: Balls, arena: Arena, dt: float) -> float:
    if arena.edges != "wrap":
        return 0.0
    fastest = float(np.abs(balls.velocity).max()) + abs(arena.gravity) * dt
    return fastest / (tolerances.MAX_WRAP_TRAVEL * min(arena.size.real, arena.size.imag))


def _rate_for_crowding(balls: Balls, arena: Arena) -> float:
    """Steps a second that keep fast balls from all being each other's neighbours."""
    count = len(balls)
    pairs = tolerances.USUAL_PAIRS + tolerances.USUAL_PAIRS_PER_BALL * count
    if not arena.ball_collisions or count * count <= 2 * pairs:
        return 0.0
    sample = slice(None, None, count // SAMPLE)
    position, diameter = balls.position[sample], 2 * float(balls.radius[sample].min())
    area = math.prod(part.max() - part.min() + diameter for part in (position.real, position.imag))
    # Balls within a distance d of each other make count^2 pi d^2 / (2 area) pairs.
    distance = math.sqrt(diameter**2 + 2 * area * pairs / (math.pi * count * count))
    travel = max(distance - diameter, diameter) / 2
    return brisk_speed(np.abs(balls.velocity), count) / travel
