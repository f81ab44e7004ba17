"""What a picture may show besides the world itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Floats, Indices, Vectors
from termbounce.physics.simulation import Simulation


class Snapshot(NamedTuple):
    """Where some balls were at one instant. The arrays have a row a ball."""

    time: float
    id: Indices
    label: Indices
    position: Vectors
    radius: Floats

    @classmethod
    def of(cls, simulation: Simulation, rows: Indices | Sequence[int] | slice = np.s_[:]) -> Self:
        balls = simulation.balls
        return cls(
            simulation.time,
            balls.id[rows].copy(),
            balls.label[rows].copy(),
            balls.position[rows].copy(),
            balls.radius[rows].copy(),
        )

    @property
    def nbytes(self) -> int:
        return self.id.nbytes + self.label.nbytes + self.position.nbytes + self.radius.nbytes


@dataclass(frozen=True)
class Overlays:
    """Each is off by default, and then costs nothing. Snapshots are in order of time."""

    trails: Sequence[Snapshot] = ()  # each ball's points are joined
    trail_seconds: float = 1.2
    ghosts: Sequence[Snapshot] = ()  # each ball in each is drawn as a ring
    arrows: bool = False  # velocities
    axes: bool = False
    names: bool = False
    center_of_mass: bool = False
    forces: bool = False  # on the selected ball
    selected: int | None = None  # a ball's id
    preview: ArrayLike | None = None  # a path of points in the world


NO_OVERLAYS = Overlays()
