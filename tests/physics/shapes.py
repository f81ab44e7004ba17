"""Every kind of body under one call, and their geometry worked out apart from the core's."""

from itertools import combinations

import numpy as np

from tests.physics.worlds import ball, bar, box, heading, polygon

KINDS = "ball", "box", "bar", "polygon"


def body(kind, centre, velocity=0j, reach=0.4, degrees=0, **keys):
    """Its farthest point is `reach` from its centre, in the direction `degrees`."""
    out = reach * heading(degrees)
    if kind == "ball":
        return ball(centre, velocity, radius=reach, **keys)
    if kind == "box":
        return box(centre, reach * (1 + 1j) * 2**0.5, velocity, rotation=degrees - 45, **keys)
    if kind == "bar":
        ends = centre - 0.9 * out, centre + 0.9 * out
        return bar(*ends, velocity, thickness=0.2 * reach, **keys)
    return polygon([centre + out * heading(turn) for turn in (0, 120, 240)], velocity, **keys)


def row_of(simulation, name):
    ids = simulation.balls.id.tolist()
    return next(row for row, each in enumerate(ids) if simulation.traits_of(each).name == name)


def outlines(simulation):
    """Each body's corners where they are now, and the radius that rounds them."""
    balls, found = simulation.balls, []
    for each, centre, angle in zip(balls.id.tolist(), balls.position, balls.angle, strict=True):
        corners, rounding = simulation.outline(each)
        found.append((centre + np.array(corners or [0j]) * np.exp(1j * angle), rounding))
    return found


def gap(first, second):
    """Between two outlines, and negative if they overlap.

    It is the widest strip that parts them, which lies along a side or across a pair of corners.
    """
    (ours, our_rounding), (theirs, their_rounding) = first, second
    sides = np.concatenate([np.roll(each, 1) - each for each in (ours, theirs)])
    across = np.concatenate([1j * sides, -1j * sides, np.subtract.outer(theirs, ours).ravel()])
    across = np.exp(-1j * np.angle(across))[:, None]
    strips = (across * theirs).real.min(axis=1) - (across * ours).real.max(axis=1)
    return strips.max() - our_rounding - their_rounding


def least_gap(simulation):
    """Between any two bodies, or a body and an edge."""
    shapes, balls, size = outlines(simulation), simulation.balls, simulation.size
    gaps = [
        gap(shapes[a], shapes[b])
        for a, b in combinations(range(len(balls)), 2)
        if abs(balls.position[a] - balls.position[b]) < balls.radius[a] + balls.radius[b]
    ]
    for corners, rounding in shapes:
        gaps.append(np.concatenate([corners, size - corners]).view(float).min() - rounding)
    return min(gaps)
