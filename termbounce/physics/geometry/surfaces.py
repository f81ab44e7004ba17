"""Walls, pegs and edges, all as one shape: a segment with a thickness."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, Indices, Mask, Vectors
from termbounce.scene.schema import Scene, Surface

Piece = tuple[complex, complex, float, Surface | None]  # start, end, thickness, material


@dataclass(frozen=True, slots=True)
class Surfaces:
    """A wall's segment has no thickness, and a peg has no length."""

    start: Vectors
    direction: Vectors  # of length 1
    length: Floats
    thickness: Floats
    restitution: Floats  # infinite where the ball's own counts
    friction: Floats
    is_edge: Mask

    @classmethod
    def from_pieces(cls, pieces: list[Piece]) -> Self:
        """A piece with no material is an edge of the world."""
        start = np.array([piece[0] for piece in pieces], complex)
        span = np.array([piece[1] for piece in pieces], complex) - start
        length = np.abs(span)

        def material(name: str) -> Floats:
            stated = (getattr(piece[3], name, None) for piece in pieces)
            return np.array([np.inf if value is None else value for value in stated], float)

        direction = np.ones_like(span)
        for part, whole in (direction.real, span.real), (direction.imag, span.imag):
            np.divide(whole, length, out=part, where=length > 0)  # exact for level and upright
        return cls(
            start=start,
            direction=direction,
            length=length,
            thickness=np.array([piece[2] for piece in pieces], float),
            restitution=material("restitution"),
            friction=material("friction"),
            is_edge=np.array([piece[3] is None for piece in pieces], bool),
        )

    @classmethod
    def from_scene(cls, scene: Scene) -> Self:
        width, height = scene.world.size
        pieces = list(_obstacles(scene))
        if scene.world.edges == "bounce":
            corners = [0j, complex(width, 0), complex(width, height), complex(0, height), 0j]
            pieces += [(start, end, 0.0, None) for start, end in pairwise(corners)]
        elif scene.world.edges == "wrap":
            pieces = [
                (start + by, end + by, size, of)
                for by in tiles(scene)
                for start, end, size, of in pieces
            ]
        return cls.from_pieces(pieces)

    def __len__(self) -> int:
        return len(self.start)

    def local(self, which: Indices, points: Vectors) -> Vectors:
        """Points as (distance along the surface from its start, height to its left)."""
        return (points - self.start.take(which)) * self.direction.take(which).conjugate()

    def offset(self, which: Indices, points: Vectors) -> Vectors:
        """From the nearest point of each segment to each point, in the segment's own frame."""
        return from_segment(self.local(which, points), self.length.take(which))

    def distance(self, which: Indices, points: Vectors) -> Floats:
        return np.abs(self.offset(which, points)) - self.thickness[which]

    def facing(self, which: Indices, points: Vectors) -> tuple[Vectors, Floats]:
        """The unit normal toward each point, and the point's distance from the surface."""
        offset = self.offset(which, points)
        distance = np.abs(offset)
        on_face = (offset.real == 0) | (distance < tolerances.ROOT_GAP)
        normal = np.where(offset.imag < 0, -1j, 1j)  # exact, and defined on the line itself
        np.divide(offset, distance, out=normal, where=~on_face)
        return normal * self.direction[which], distance - self.thickness[which]


def from_segment(points: Vectors, length: Floats) -> Vectors:
    """To each point from the nearest one between 0 and the length."""
    return points - np.minimum(np.maximum(points.real, 0), length)


def tiles(scene: Scene) -> list[complex]:
    """The shifts of the copies of the world that a ball can reach into across a seam."""
    width, height = scene.world.size
    laps = (0, -1, 1) if scene.world.edges == "wrap" else (0,)
    return [complex(x * width, y * height) for x in laps for y in laps]


def _obstacles(scene: Scene) -> Iterator[Piece]:
    for wall in scene.wall:
        points = [complex(*point) for point in wall.points]
        if wall.closed and len(points) > 2:
            points.append(points[0])
        for start, end in pairwise(points):
            if abs(end - start) > tolerances.ROOT_GAP:
                yield start, end, 0.0, wall
    for peg in scene.peg:
        yield complex(*peg.position), complex(*peg.position), peg.radius, peg
