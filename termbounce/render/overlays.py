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
    angle: Floats
    shape: Indices

    @classmethod
    def of(cls, simulation: Simulation, rows: Indices | Sequence[int] | slice = np.s_[:]) -> Self:
        balls = simulation.balls
        return cls(
            simulation.time,
            balls.id[rows].copy(),
            balls.label[rows].copy(),
            balls.position[rows].copy(),
            balls.radius[rows].copy(),
            balls.angle[rows].copy(),
            balls.shape[rows].copy(),
        )

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self[1:])


class Hand(NamedTuple):
    """It holds a body by the grip, and pulls it toward the target."""

    grip: complex
    target: complex
    name: str = ""  # of another person


class Pointer(NamedTuple):
    at: complex
    tool: str  # hand, pour, wall, rub or burst
    reach: float = 0.0  # m
    name: str = ""  # of another person


class Burst(NamedTuple):
    at: complex
    reach: float  # m
    age: float  # from 0 to 1


class Paths(NamedTuple):
    """Where some bodies went in a run that is over."""

    id: Indices
    label: Indices
    points: Sequence[Vectors]


@dataclass(frozen=True)
class Overlays:
    """Each is off by default, and then costs nothing. Snapshots are in order of time."""

    trails: Sequence[Snapshot] = ()  # each ball's points are joined
    trail_seconds: float = 1.2
    ghosts: Sequence[Snapshot] = ()  # each body in each is drawn in outline
    arrows: bool = False  # velocities
    axes: bool = False
    names: bool = False
    center_of_mass: bool = False
    forces: bool = False  # on the selected ball
    selected: int | None = None  # a ball's id
    preview: ArrayLike | None = None  # the path that a throw would take
    hands: Sequence[Hand] = ()
    pointers: Sequence[Pointer] = ()
    sketch: Sequence[complex] = ()  # a wall that is being drawn
    bursts: Sequence[Burst] = ()
    former: Paths | None = None  # it is drawn again only when it is another object


NO_OVERLAYS = Overlays()
