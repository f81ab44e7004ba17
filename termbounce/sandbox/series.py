"""The measurements that the plots show, one record for each active step."""

from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Vectors
from termbounce.physics.simulation import STEP, STEP_RATE
from termbounce.sandbox.history import PAST_STEPS
from termbounce.sandbox.state import State

WINDOW_STEPS = 10 * STEP_RATE  # how much of the past a plot shows
CAPACITY = PAST_STEPS + WINDOW_STEPS  # so that a plot is full at the far end of a rewind too
TRACKED_BALLS = 16  # the selected ball and its neighbours, so a newly selected one has a past
UNKNOWN = complex(np.nan, np.nan)


class Energies(NamedTuple):
    time: Floats
    kinetic: Floats
    potential: Floats
    lost: Floats
    total: Floats  # their sum; unless surfaces do work, plus all added since, so a constant


class Motion(NamedTuple):
    """One ball's motion: NaN wherever it did not exist or was not tracked."""

    time: Floats
    position: Vectors
    velocity: Vectors
    acceleration: Vectors  # the mean since the record before; NaN across an impact or a throw


class Series:
    """A ring of records indexed by active step. A new future simply writes over the old one."""

    def __init__(self) -> None:
        self._active_steps = np.full(CAPACITY, -1)
        self._step = np.zeros(CAPACITY, np.int64)
        self._totals = np.zeros((CAPACITY, 6))  # four energies, and the momentum
        self._count = np.zeros(CAPACITY, np.int8)  # of the tracked balls
        # Ball by ball, so that the room for balls that a scene lacks is never touched.
        self._id = np.zeros((TRACKED_BALLS, CAPACITY), np.int64)
        self._motion = np.zeros((2, TRACKED_BALLS, CAPACITY), np.complex64)
        self._jolted = np.zeros((TRACKED_BALLS, CAPACITY), np.float32)  # when last hit or thrown

    def record(self, state: State, rows: slice) -> None:
        """Note the present totals, and the motion of at most TRACKED_BALLS rows."""
        simulation = state.simulation
        slot, balls, ledger = state.active_steps % CAPACITY, simulation.balls, simulation.ledger
        momentum, count = simulation.momentum(), rows.stop - rows.start
        energies = simulation.kinetic(), simulation.potential(), ledger.lost, ledger.added
        self._active_steps[slot], self._step[slot] = state.active_steps, state.last_active_step
        self._totals[slot] = *energies, momentum.real, momentum.imag
        self._count[slot] = count
        self._id[:count, slot] = balls.id[rows]
        self._motion[0, :count, slot] = balls.position[rows]
        self._motion[1, :count, slot] = balls.velocity[rows]
        self._jolted[:count, slot] = np.fmax(balls.impact_time[rows], state.thrown_at)

    def skip(self, state: State) -> None:
        """Leave this step without a record: the one before it stands in."""
        self._active_steps[state.active_steps % CAPACITY] = -1

    def energies(self, state: State, end: int) -> Energies:
        """Over the window that ends with the step `end`."""
        time, slots, held = self._window(state, end)
        kinetic, potential, lost, added = self._totals[slots[held], :4].T
        total = kinetic + potential + lost
        # Where surfaces do work, that work is what there is to see.
        if not any(each.motion or each.kick for each in state.simulation.scene.surfaces):
            total += added[-1] - added
        return Energies(time, kinetic, potential, lost, total)

    def momenta(self, state: State, end: int) -> tuple[Floats, Vectors]:
        """The times, and the momentum of all balls together."""
        time, slots, held = self._window(state, end)
        x, y = self._totals[slots[held], 4:].T
        return time, x + 1j * y

    def motion(self, state: State, end: int, ball_id: int | None) -> Motion:
        time, slots, held = self._window(state, end)
        is_tracked = np.arange(TRACKED_BALLS)[:, None] < self._count[slots]
        is_ball = is_tracked & (self._id[:, slots] == ball_id)
        rows = is_ball.argmax(axis=0)
        position, velocity = np.where(is_ball.any(axis=0), self._motion[:, rows, slots], UNKNOWN)
        acceleration = np.diff(velocity) / (np.diff(self._step[slots]) * STEP)
        acceleration[np.diff(self._jolted[rows, slots]) != 0] = UNKNOWN
        return Motion(time, position[held], velocity[held], np.append(UNKNOWN, acceleration)[held])

    def _window(self, state: State, end: int) -> tuple[Floats, Indices, Indices]:
        """Each step's time, the records' slots, and which of the records holds at each step."""
        active = np.arange(max(state.active_steps - WINDOW_STEPS, 0), state.active_steps + 1)
        slots = active[self._active_steps[active % CAPACITY] == active] % CAPACITY
        recorded = self._step[slots]
        steps = np.arange(max(end - WINDOW_STEPS, recorded[0]), end + 1)
        return steps * STEP, slots, recorded.searchsorted(steps, "right") - 1
