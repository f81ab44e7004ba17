"""The public face of the physics."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Vectors
from termbounce.physics.simulation import Simulation
from termbounce.samples import ALL_BALLS, sample
from termbounce.scene import limits
from termbounce.scene.errors import SceneError, span
from termbounce.scene.explanations import shown
from termbounce.scene.rules import check_ball_fits
from termbounce.scene.schema import Ball, Scene, WorldSettings
from termbounce.scene.tables import table_from_data
from termbounce.scene.validation import check_totals

Vector = Sequence[float] | NDArray[np.number[Any]]


class World:
    """A running scene, in SI units with y up. With no scene it is an empty 16 by 9 m box.

    A value that a scene file could not hold raises `SceneError` and changes nothing.
    """

    def __init__(self, scene: Scene | None = None) -> None:
        if not isinstance(scene, Scene | None):
            raise TypeError(f'World takes a scene, as in World(load("slopes")), not {shown(scene)}')
        self._running = Simulation(scene or Scene())
        self._arrivals: list[Ball] = []

    @property
    def _simulation(self) -> Simulation:
        """Added balls join in one batch, since each joining copies every array."""
        if self._arrivals:
            self._running.add_balls(self._arrivals)
            self._arrivals = []
        return self._running

    def __repr__(self) -> str:
        return f"<World of {len(self._simulation.balls)} balls at t = {self.time:g} s>"

    def step(self, dt: float = 1 / 60) -> None:
        """Advance by `dt` seconds."""
        shortest, longest = 1 / limits.MAX_STEP_RATE, 1 / limits.MIN_STEP_RATE
        if isinstance(dt, bool) or not isinstance(dt, Real) or not shortest <= dt <= longest:
            cure = f"Give a number {span(shortest, longest, 's')}."
            raise SceneError(f"{shown(dt)} is not the length of a step", place="dt", cure=cure)
        self._simulation.step(float(dt))

    def add_ball(self, position: Vector, **keys: Any) -> int:
        """Add a ball, described by the keys of a scene's `[[ball]]`, and return its id."""
        data = {key: _plain(value) for key, value in {"position": position, **keys}.items()}
        ball = table_from_data(Ball, data)
        check_ball_fits(ball, self._running.scene.world)
        check_totals(balls=len(self._running.balls) + len(self._arrivals) + 1)
        self._arrivals.append(ball)
        return self._running.next_id + len(self._arrivals) - 1

    def remove_ball(self, ball_id: int) -> None:
        """Take a ball out. Its id is never used again."""
        is_whole = isinstance(ball_id, Integral) and not isinstance(ball_id, bool)
        if not is_whole or ball_id not in self._simulation.balls.id:
            cure = "World.ids lists the balls that there are."
            raise SceneError(f"there is no ball with the id {shown(ball_id)}", cure=cure)
        self._simulation.remove_balls([int(ball_id)])

    @property
    def gravity(self) -> tuple[float, float]:
        """In m/s^2. Assign a pair to change it."""
        gravity = self._simulation.gravity
        return float(gravity.real), float(gravity.imag)

    @gravity.setter
    def gravity(self, gravity: Vector) -> None:
        settings = table_from_data(WorldSettings, {"gravity": _plain(gravity)})
        self._simulation.set_gravity(complex(*settings.gravity))

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return float(self._simulation.time)

    @property
    def ids(self) -> NDArray[np.int64]:
        """Shape (n,), ascending: whose each row of `positions` and `velocities` is."""
        return self._simulation.balls.id.astype(np.int64)

    @property
    def positions(self) -> NDArray[np.float64]:
        """Shape (n, 2), in order of id. A copy."""
        return _as_pairs(self._simulation.balls.position)

    @property
    def velocities(self) -> NDArray[np.float64]:
        """Shape (n, 2), in order of id. A copy."""
        return _as_pairs(self._simulation.balls.velocity)

    def sample(self, *, balls: bool = True) -> dict[str, Any]:
        """What a line of `termbounce run` holds: energies, counts and, if asked, every ball."""
        line = msgspec.json.encode(sample(self._simulation, ALL_BALLS if balls else None))
        return msgspec.json.decode(line, type=dict[str, Any])

    def copy(self) -> Self:
        """An independent world in the same state, with the same future."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _running=self._simulation.copy(), _arrivals=[])
        return twin

    __copy__ = copy


def _as_pairs(vectors: Vectors) -> NDArray[np.float64]:
    return np.column_stack((vectors.real, vectors.imag))


def _plain(value: object) -> object:
    """NumPy's numbers and arrays as Python's own, which is all that msgspec takes."""
    if isinstance(value, list | tuple):
        return [each.tolist() if hasattr(each, "tolist") else each for each in value]
    return value.tolist() if hasattr(value, "tolist") else value
