"""What the balls move in, which no step changes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.geometry.surface_index import SurfaceIndex
from termbounce.physics.geometry.surfaces import Surfaces
from termbounce.scene.schema import Edges, Scene


@dataclass(frozen=True, slots=True)
class Arena:
    size: complex
    edges: Edges
    ball_collisions: bool
    gravity: complex
    surfaces: Surfaces
    index: SurfaceIndex
    has_walls: bool

    @classmethod
    def from_scene(cls, scene: Scene) -> Self:
        surfaces = Surfaces.from_scene(scene)
        return cls(
            size=complex(*scene.world.size),
            edges=scene.world.edges,
            ball_collisions=scene.world.ball_collisions,
            gravity=complex(*scene.world.gravity),
            surfaces=surfaces,
            index=SurfaceIndex(surfaces),
            has_walls=bool(scene.wall),
        )

    def shortest(self, offset: Vectors) -> Vectors:
        """An offset between two points, by way of a seam where that is shorter."""
        if self.edges != "wrap":
            return offset
        width, height = self.size.real, self.size.imag
        laps = width * np.rint(offset.real / width) + 1j * height * np.rint(offset.imag / height)
        shortest: Vectors = offset - laps
        return shortest

    def clearance(self, points: Vectors, limit: Floats) -> Floats:
        """The distance from each point to the nearest surface, or the limit if that is less."""
        point, surface = self.index.near(points, limit)
        clearance = limit.copy()
        np.minimum.at(clearance, point, self.surfaces.distance(surface, points[point]))
        return clearance
