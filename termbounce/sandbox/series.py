"""The measurements that the plots show, one record a step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import Simulation
from termbounce.sandbox.history import PAST_STEPS
from termbounce.sandbox.state import STEP, STEP_RATE

WINDOW_STEPS = 10 * STEP_RATE  # how much of the past a plot shows
CAPACITY = PAST_STEPS + WINDOW_STEPS  # so that a plot is full at the far end of a rewind too
TRACKED_BALLS = 16  # the selected ball and its neighbours, so a newly selected one has a past


class Energies(NamedTuple):
    time: Floats
    kinetic: Floats
    potential: Floats
    lost: Floats
    total: Floats  # the sum of those, plus all that has been added since: a constant


class Motion(NamedTuple):
    """One ball's motion: NaN wherever it did not exist or was not tracked."""

    time: Floats
    height: Floats
    vx: Floats
    vy: Floats


class Series:
    """A ring of records indexed by step. A new future simply writes over the old one."""

    def __init__(self) -> None:
        self._step = np.full(CAPACITY, -1)
        self._energy = np.zeros((CAPACITY, 4))
        self._id = np.zeros((CAPACITY, TRACKED_BALLS), np.int64)
        self._height = np.zeros((CAPACITY, TRACKED_BALLS), np.float32)
        self._velocity = np.zeros((CAPACITY, TRACKED_BALLS), np.complex64)

    def record(self, simulation: Simulation, rows: slice) -> None:
        """Note the present energies, and the motion of at most TRACKED_BALLS rows."""
        slot, balls, ledger = simulation.steps % CAPACITY, simulation.balls, simulation.ledger
        kinetic, potential = simulation.kinetic(), simulation.potential()
        ids = balls.id[rows]
        self._step[slot] = simulation.steps
        self._energy[slot] = kinetic, potential, ledger.lost, ledger.added
        self._id[slot] = -1
        self._id[slot, : len(ids)] = ids
        self._height[slot, : len(ids)] = balls.position[rows].imag
        self._velocity[slot, : len(ids)] = balls.velocity[rows]

    def energy(self, now: int) -> float:
        """Kinetic plus potential energy, without summing over the balls again."""
        return float(self._energy[now % CAPACITY, :2].sum())

    def energies(self, now: int) -> Energies:
        time, slots = self._window(now)
        kinetic, potential, lost, added = self._energy[slots].T
        total = kinetic + potential + lost + (added[-1] - added)
        return Energies(time, kinetic, potential, lost, total)

    def motion(self, now: int, ball_id: int) -> Motion:
        time, slots = self._window(now)
        is_ball = self._id[slots] == ball_id
        column = is_ball.argmax(axis=1)
        gap = np.where(is_ball.any(axis=1), 0.0, np.nan)
        velocity = self._velocity[slots, column]
        return Motion(
            time, self._height[slots, column] + gap, velocity.real + gap, velocity.imag + gap
        )

    def _window(self, now: int) -> tuple[Floats, NDArray[np.int64]]:
        steps = np.arange(max(now - WINDOW_STEPS, 0), now + 1)
        steps = steps[self._step[steps % CAPACITY] == steps]
        return steps * STEP, steps % CAPACITY
