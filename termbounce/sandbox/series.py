"""The measurements that the plots show, one record for each active step."""

from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Indices
from termbounce.sandbox.history import PAST_STEPS
from termbounce.sandbox.state import STEP, STEP_RATE, State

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
    """A ring of records indexed by active step. A new future simply writes over the old one."""

    def __init__(self) -> None:
        self._active_steps = np.full(CAPACITY, -1)
        self._step = np.zeros(CAPACITY, np.int64)
        self._energy = np.zeros((CAPACITY, 4))
        self._id = np.zeros((CAPACITY, TRACKED_BALLS), np.int64)
        self._height = np.zeros((CAPACITY, TRACKED_BALLS), np.float32)
        self._velocity = np.zeros((CAPACITY, TRACKED_BALLS), np.complex64)

    def record(self, state: State, rows: slice) -> None:
        """Note the present energies, and the motion of at most TRACKED_BALLS rows."""
        simulation = state.simulation
        slot, balls, ledger = state.active_steps % CAPACITY, simulation.balls, simulation.ledger
        kinetic, potential = simulation.kinetic(), simulation.potential()
        ids = balls.id[rows]
        self._active_steps[slot], self._step[slot] = state.active_steps, state.last_active_step
        self._energy[slot] = kinetic, potential, ledger.lost, ledger.added
        self._id[slot] = -1
        self._id[slot, : len(ids)] = ids
        self._height[slot, : len(ids)] = balls.position[rows].imag
        self._velocity[slot, : len(ids)] = balls.velocity[rows]

    def energy(self, state: State) -> float:
        """Kinetic plus potential energy, without summing over the balls again."""
        return float(self._energy[state.active_steps % CAPACITY, :2].sum())

    def energies(self, state: State, end: int) -> Energies:
        """Over the window that ends with the step `end`."""
        time, slots = self._window(state, end)
        kinetic, potential, lost, added = self._energy[slots].T
        total = kinetic + potential + lost + (added[-1] - added)
        return Energies(time, kinetic, potential, lost, total)

    def motion(self, state: State, end: int, ball_id: int) -> Motion:
        time, slots = self._window(state, end)
        is_ball = self._id[slots] == ball_id
        column = is_ball.argmax(axis=1)
        gap = np.where(is_ball.any(axis=1), 0.0, np.nan)
        velocity = self._velocity[slots, column]
        return Motion(
            time, self._height[slots, column] + gap, velocity.real + gap, velocity.imag + gap
        )

    def _window(self, state: State, end: int) -> tuple[Floats, Indices]:
        """Each step's time, and the slot of its record: in a rest, the last one before it."""
        active = np.arange(max(state.active_steps - WINDOW_STEPS, 0), state.active_steps + 1)
        slots = active[self._active_steps[active % CAPACITY] == active] % CAPACITY
        recorded = self._step[slots]
        steps = np.arange(max(end - WINDOW_STEPS, recorded[0]), end + 1)
        return steps * STEP, slots[recorded.searchsorted(steps, "right") - 1]
