"""A check, apart from the solver, that no ball went through a wall."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import where_true
from termbounce.physics.flight.legs import Legs
from termbounce.physics.flight.tracks import Tracks


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def count_tunnelled(tracks: Tracks, legs: Legs, arena: Arena) -> int:
    """How often a centre changed sides between a wall's ends."""
    if not arena.has_walls:
        return 0
    surfaces = arena.surfaces
    track, surface = tracks.near(arena.index, ignore_edges=True)
    start = surfaces.local(surface, tracks.start.take(track))
    end = surfaces.local(surface, tracks.end.take(track))
    # A ball placed with its centre on a wall is on neither side, and may leave by either.
    is_off_the_line = np.abs(start.imag) > tolerances.ROOT_GAP
    crossing = where_true(is_off_the_line & (end.imag * np.sign(start.imag) <= tolerances.ROOT_GAP))
    if not len(crossing):
        return 0
    surface, start, end = surface[crossing], start[crossing], end[crossing]

    # The leg is a parabola, which may clear an end that its chord does not.
    leg = tracks.leg[track[crossing]]
    bow = legs.acceleration[leg] * surfaces.direction[surface].conjugate()
    bow *= (legs.end[leg] - legs.start[leg]) ** 2 / 2
    slope = (end - start - bow).imag
    root = np.sqrt(np.maximum(slope**2 - 4 * bow.imag * start.imag, 0))
    share = 2 * np.abs(start.imag) / (root - slope * np.sign(start.imag))
    foot = (start + (end - start - bow * (1 - share)) * share).real
    is_through = (foot >= 0) & (foot < surfaces.length[surface]) & ~surfaces.is_edge[surface]
    return int(np.count_nonzero(is_through))
