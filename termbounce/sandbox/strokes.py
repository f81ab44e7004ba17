"""A stroke of the pointer: the wall that it draws, what it rubs, and where it grips."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Arc, Peg, Wall

ARC_PIECES = 48
MOST_SAMPLES = 32  # along one move of the pointer


def simplified(points: Sequence[complex], tolerance: float) -> list[complex]:
    """Douglas-Peucker: few of the points, with the rest within the tolerance of their line."""
    path, kept = np.array(points), {0, len(points) - 1}
    spans = [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        distances = _distances(path[first:last], path[first], path[last])
        if len(distances) and distances.max() > tolerance:
            kept.add(farthest := first + int(distances.argmax()))
            spans += (first, farthest), (farthest, last)
    return [points[index] for index in sorted(kept)]


def surfaces_near(simulation: Simulation, start: complex, end: complex, reach: float) -> list[int]:
    """The ids of those that come within reach of a straight stroke."""
    pieces = [
        (each.place(first), each.place(last), thickness, each.id)
        for each in simulation.surfaces()
        for first, last, thickness in _pieces(each.table)
    ]
    if not pieces:
        return []
    first, last, thickness, ids = map(np.array, zip(*pieces, strict=True))
    samples = 2 + int(min(abs(end - start) / reach, MOST_SAMPLES))
    gaps = _distances(np.linspace(start, end, samples)[:, None], first, last) - thickness
    return sorted(set(ids[gaps.min(axis=0) <= reach].tolist()))


def grip_on(simulation: Simulation, body_id: int, point: complex) -> complex:
    """The point itself if it is on the body, and else the body's nearest."""
    balls, row = simulation.balls, simulation.balls.row_of(body_id)
    corners, rounding = simulation.outline(body_id)
    first = balls.position[row] + np.array(corners or [0j]) * np.exp(1j * balls.angle[row])
    last = np.roll(first, -1)
    if len(first) > 2 and (((point - first) / (last - first)).imag >= 0).all():
        return point
    feet = _feet(np.array(point), first, last)
    foot = complex(feet[abs(feet - point).argmin()])
    gap = abs(point - foot)
    return point if gap <= rounding else foot + (point - foot) * rounding / gap


def _pieces(surface: Wall | Peg | Arc) -> list[tuple[complex, complex, float]]:
    """Segments, each with how far the surface reaches beyond it."""
    if isinstance(surface, Wall):
        return [(complex(*first), complex(*last), 0.0) for first, last in surface.segments]
    centre = complex(*surface.position)
    if isinstance(surface, Peg):
        return [(centre, centre, surface.radius)]
    angles = math.radians(surface.angles[0]) + np.radians(np.linspace(0, surface.sweep, ARC_PIECES))
    rim = centre + surface.radius * np.exp(1j * angles)
    return [(first, last, 0.0) for first, last in pairwise(rim)]


def _distances(points: Vectors, first: Vectors, last: Vectors) -> Floats:
    """From points to segments."""
    return np.abs(points - _feet(points, first, last))


def _feet(points: Vectors, first: Vectors, last: Vectors) -> Vectors:
    """The places on segments that are nearest to points."""
    along = last - first
    share = ((points - first) / np.where(along == 0, 1, along)).real.clip(0, 1)
    feet: Vectors = first + share * along
    return feet
