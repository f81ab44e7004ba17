"""The plainest solver there is: try every pair, take the first impact, and start again.

It shares no code with the core, and knows nothing of resting, so the balls must keep bouncing.
"""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np


@dataclass
class Disc:
    position: complex
    velocity: complex = 0j
    spin: float = 0.0
    radius: float = 0.0
    mass: float = np.inf
    inertia: float = 1.0
    restitution: float = 1.0
    friction: float = np.inf


def discs_of(balls):
    columns = (getattr(balls, name).tolist() for name in Disc.__annotations__)
    return [Disc(*row) for row in zip(*columns, strict=True)]


def advance(discs, scene, seconds):
    """Move the discs, and return the number of impacts."""
    gravity, (width, height) = complex(*scene.world.gravity), scene.world.size
    box = [0j, width + 0j, complex(width, height), height * 1j, 0j]
    walls = [[complex(*point) for point in wall.points] for wall in scene.wall]
    faces = [face for corners in (box, *walls) for face in pairwise(corners)]
    posts = [Disc(complex(*peg.position), radius=peg.radius) for peg in scene.peg]
    posts += [Disc(corner) for corners in walls for corner in corners]
    impacts = 0
    while True:
        coming = _coming(discs, posts, faces, gravity)
        wait, disc, other = min([(seconds, None, None), *coming], key=lambda each: each[0])
        for each in discs:
            each.position += each.velocity * wait + gravity * wait**2 / 2
            each.velocity += gravity * wait
        if disc is None:
            return impacts
        _collide(disc, other)
        seconds, impacts = seconds - wait, impacts + 1


def _coming(discs, posts, faces, gravity):
    for a, b in combinations(discs, 2):
        yield from ((wait, a, b) for wait in _meetings(a, b, 0j))
    for disc in discs:
        for post in posts:
            yield from ((wait, disc, post) for wait in _meetings(disc, post, gravity))
        for start, end in faces:
            along = (end - start) / abs(end - start)
            path = np.array([gravity / 2, disc.velocity, disc.position - start]) / along
            for side in 1, -1:
                for wait in _falls_to_zero(side * path.imag - [0, 0, disc.radius]):
                    if 0 <= (reach := np.polyval(path.real, wait)) <= abs(end - start):
                        yield wait, disc, Disc(start + reach * along)


def _meetings(a, b, acceleration):
    path = np.array([acceleration / 2, a.velocity - b.velocity, a.position - b.position])
    square = np.convolve(path, path.conj()).real
    return _falls_to_zero(square - [0, 0, 0, 0, (a.radius + b.radius) ** 2])


def _falls_to_zero(polynomial):
    times = [root.real for root in np.roots(polynomial) if root.imag == 0 and root.real > 0]
    return [time for time in times if np.polyval(np.polyder(polynomial), time) < 0]


def _collide(a, b):
    normal = (a.position - b.position) / abs(a.position - b.position)
    relative = (a.velocity - b.velocity) / normal
    push = -(1 + min(a.restitution, b.restitution)) * relative.real / (1 / a.mass + 1 / b.mass)
    slip = relative.imag - a.spin * a.radius - b.spin * b.radius
    grip = min(a.friction, b.friction) * push
    rub = np.clip(-slip / sum((1 + 1 / each.inertia) / each.mass for each in (a, b)), -grip, grip)
    for each, sign in (a, 1), (b, -1):
        if each.mass < np.inf:
            each.velocity += sign * complex(push, rub) * normal / each.mass
            each.spin -= rub / (each.inertia * each.mass * each.radius)
