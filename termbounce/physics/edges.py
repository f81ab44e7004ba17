"""Edges that wrap or are open. Edges that bounce are surfaces like any wall."""

import numpy as np

from termbounce.physics.arrays import NO_INDICES, Indices, dot, where_true
from termbounce.physics.tick import Tick


def wrap_round(tick: Tick) -> None:
    balls, arena = tick.balls, tick.arena
    if arena.edges != "wrap":
        return
    width, height = arena.size.real, arena.size.imag
    shift = balls.position.real // width * width + 1j * (balls.position.imag // height * height)
    balls.position = balls.position - shift
    tick.ledger.added += float((balls.mass * dot(shift, arena.gravity)).sum())


def gone_for_good(tick: Tick) -> Indices:
    """The balls that are wholly past an edge, with neither velocity nor gravity pointing back."""
    balls, arena = tick.balls, tick.arena
    if arena.edges != "open":
        return NO_INDICES
    is_gone = np.zeros(len(balls), bool)
    for part in np.real, np.imag:
        place, speed, pull = part(balls.position), part(balls.velocity), part(arena.gravity)
        is_gone |= (place < -balls.radius) & (speed <= 0) & (pull <= 0)
        is_gone |= (place > part(arena.size) + balls.radius) & (speed >= 0) & (pull >= 0)
    return where_true(is_gone)
