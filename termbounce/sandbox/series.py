"""The measurements that the plots show, one record for each active step."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Mask, Vectors
from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.render.overlays import Paths
from termbounce.sandbox.history import PAST_STEPS
from termbounce.sandbox.state import State

WINDOW_STEPS = 10 * STEP_RATE  # how much of the past a plot shows
CAPACITY = PAST_STEPS + WINDOW_STEPS  # so that a plot is full at the far end of a rewind too
TRACKED_BALLS = 16  # the selected body and its neighbours, so a newly selected one has a past
UNKNOWN = complex(np.nan, np.nan)
NOISE = 1e-9  # of the terms of a sum; a smaller sum is rounding
RESOLUTION = 1e-12  # of the world's size, or of a radian; less motion in a step is rounding


class Totals(NamedTuple):
    """Of all bodies together."""

    time: Floats
    kinetic: Floats
    potential: Floats
    lost: Floats
    total: Floats  # their sum; unless surfaces do work, plus all added since, so a constant
    momentum: Vectors
    angular_momentum: Floats  # about the origin


class Motion(NamedTuple):
    """One body's motion: NaN wherever it did not exist or was not tracked."""

    time: Floats
    position: Vectors
    velocity: Vectors
    acceleration: Vectors  # the mean since the record before; NaN across an impact or a throw
    angle: Floats
    mass: Floats
    spin_momentum: Floats  # I times its spin


def motion_of(simulation: Simulation, rows: slice) -> tuple[Vectors, Floats, Floats]:
    """Velocity, angle and spin, with zero for what is only rounding."""
    balls, least = simulation.balls, RESOLUTION / simulation.dt
    velocity, angle, spin = balls.velocity[rows], balls.angle[rows], balls.spin[rows]
    return (
        velocity * (abs(velocity) > least * abs(simulation.size)),
        angle * (abs(angle) > NOISE),
        spin * (abs(spin) > least),
    )


class Series:
    """A ring of records indexed by active step. A new future simply writes over the old one."""

    def __init__(self) -> None:
        self.top_speed = 0.0  # of the tracked bodies, so far
        self._newest, self._step_time, self._is_worked_on = 0, 0.0, False
        self._active_steps = np.full(CAPACITY, -1)
        self._step = np.zeros(CAPACITY, np.int64)
        self._totals = np.zeros((CAPACITY, 7))  # four energies, and the two momenta
        self._count = np.zeros(CAPACITY, np.int8)  # of the tracked bodies
        # Body by body, so that the room for bodies that a scene lacks is never touched.
        self._id = np.zeros((2, TRACKED_BALLS, CAPACITY), np.int64)  # and the label
        self._vectors = np.zeros((2, TRACKED_BALLS, CAPACITY), complex)
        self._scalars = np.zeros((4, TRACKED_BALLS, CAPACITY))

    def record(self, state: State, rows: slice) -> None:
        """Note the present totals, and the motion of at most TRACKED_BALLS rows."""
        simulation = state.simulation
        slot, balls, ledger = state.active_steps % CAPACITY, simulation.balls, simulation.ledger
        if not self._newest:
            self._is_worked_on = any(s.motion or s.kick for s in simulation.scene.surfaces)
        self._newest, self._step_time = state.active_steps, simulation.dt
        momentum, kinetic = simulation.momentum(), simulation.kinetic()
        if abs(momentum) < NOISE * math.sqrt(kinetic * balls.mass.sum()):
            momentum = 0j
        spins = balls.inertia * balls.radius**2 * balls.spin  # for each kilogram
        turning = balls.mass @ (spins + (balls.position.conjugate() * balls.velocity).imag)
        energies = kinetic, simulation.potential(), ledger.lost, ledger.added
        self._active_steps[slot], self._step[slot] = state.active_steps, state.last_active_step
        self._totals[slot] = *energies, momentum.real, momentum.imag, turning
        self._count[slot] = count = rows.stop - rows.start
        mass, (velocity, angle, spin) = balls.mass[rows], motion_of(simulation, rows)
        spin_momentum = mass * balls.inertia[rows] * balls.radius[rows] ** 2 * spin
        jolted = np.fmax(balls.impact_time[rows], state.thrown_at)
        self._id[:, :count, slot] = balls.id[rows], balls.label[rows]
        self._vectors[:, :count, slot] = balls.position[rows], velocity
        self._scalars[:, :count, slot] = angle, mass, spin_momentum, jolted
        self.top_speed = float(abs(velocity).max(initial=self.top_speed))

    def skip(self, state: State) -> None:
        """Leave this step without a record: the one before it stands in."""
        self._newest = state.active_steps
        self._active_steps[state.active_steps % CAPACITY] = -1

    def finished(self) -> "FormerRun":
        return FormerRun(self, int(self._step[self._slots()[-1]]))

    def totals(self, end: int) -> Totals:
        """Over the window that ends with the step `end`."""
        time, slots, held = self._window(end)
        kinetic, potential, lost, added, x, y, turning = self._totals[slots[held]].T
        total = kinetic + potential + lost
        if not self._is_worked_on:  # where surfaces do work, that work is what there is to see
            total += added[-1:] - added
        return Totals(time, kinetic, potential, lost, total, x + 1j * y, turning)

    def motion(self, end: int, ball_id: int | None) -> Motion:
        time, slots, held = self._window(end)
        is_body = self._is_tracked(slots) & (self._id[0][:, slots] == ball_id)
        rows, is_known = is_body.argmax(axis=0), is_body.any(axis=0)
        position, velocity = np.where(is_known, self._vectors[:, rows, slots], UNKNOWN)
        *scalars, jolted = np.where(is_known, self._scalars[:, rows, slots], np.nan)
        change = np.diff(velocity)
        change[abs(change) < NOISE * abs(velocity[1:])] = 0
        acceleration = change / (np.diff(self._step[slots]) * self._step_time)
        acceleration[np.diff(jolted) != 0] = UNKNOWN
        vectors = position, velocity, np.append(UNKNOWN, acceleration)
        return Motion(time, *(each[held] for each in (*vectors, *scalars)))

    def paths(self) -> Paths:
        """Those of the bodies that are tracked at the end, as far back as the records go."""
        slots = self._slots()
        ids, labels = self._id[:, : self._count[slots[-1]], slots[-1]]
        is_tracked, tracked = self._is_tracked(slots).T, self._id[0][:, slots].T
        positions = self._vectors[0][:, slots].T
        return Paths(ids, labels, [positions[is_tracked & (tracked == each)] for each in ids])

    def _is_tracked(self, slots: Indices) -> Mask:
        return np.arange(TRACKED_BALLS)[:, None] < self._count[slots]

    def _slots(self) -> Indices:
        """Of all the records, the oldest first."""
        active = np.arange(max(self._newest - CAPACITY + 1, 0), self._newest + 1)
        slots: Indices = active[self._active_steps[active % CAPACITY] == active] % CAPACITY
        return slots

    def _window(self, end: int) -> tuple[Floats, Indices, Indices]:
        """Each step's time, the records' slots, and which of the records holds at each step."""
        slots = self._slots()
        recorded = self._step[slots]
        steps = np.arange(max(end - WINDOW_STEPS, recorded[0]), end + 1)
        held = recorded.searchsorted(steps, "right") - 1
        first, last = (held[0], held[-1]) if len(held) else (0, 0)
        return steps * self._step_time, slots[first : last + 1], held - first


class FormerRun:
    """A run that a slider has restarted, kept for comparison."""

    def __init__(self, series: Series, end: int) -> None:
        self.series = series
        self.end = end  # its last step

    @cached_property
    def paths(self) -> Paths:
        return self.series.paths()
