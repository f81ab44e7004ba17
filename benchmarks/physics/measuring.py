"""Timing engines in turns, and judging what they did from positions and velocities alone."""

import gc
from collections.abc import Sequence
from itertools import count

import numpy as np

from benchmarks.physics.engines import Engine, State
from benchmarks.physics.loads import hinge_rows, link_rows
from termbounce.physics.arrays import Floats, Indices
from termbounce.physics.simulation import Simulation


def milliseconds_by_turn(engines: Sequence[Engine], turns: int, steps: int) -> Floats:
    """The mean time of a step, in a row for each engine and a column for each turn.

    Taking turns means that a busy moment of the machine falls on all alike.
    """
    gc.collect()  # or freeing the last load's bodies would be timed with this one
    seconds = [[engine.run(steps) for engine in engines] for _ in range(turns)]
    return 1000 * np.transpose(seconds) / steps


class Judge:
    """Knows a scene in which nothing comes or goes, and the bodies are all of one shape."""

    def __init__(self, start: Simulation) -> None:
        self._scene, self._balls = start.scene, start.balls
        self._size, self._gravity = start.size, start.gravity
        self._ends, self._hinges = link_rows(start.scene), hinge_rows(start)
        self._corners = np.array([start.outline(each)[0] for each in self._balls.id.tolist()])
        self.start = State(
            self._balls.position, self._balls.velocity, self._balls.spin, self._balls.angle
        )
        # Then positions and velocities tell the error in the energy. Otherwise only a ledger can.
        is_elastic = (self._balls.restitution == 1).all() and not self._balls.friction.any()
        self.is_lossless = is_elastic or not start.scene.world.ball_collisions

    def escapes(self, state: State) -> int:
        x, y = state.position.real, state.position.imag
        return int(((x < 0) | (x > self._size.real) | (y < 0) | (y > self._size.imag)).sum())

    def overlap(self, state: State) -> float:
        """The worst, as a share of the smaller radius, or of half the side of a square."""
        if not self._scene.world.ball_collisions:
            return 0.0
        order = state.position.real.argsort()
        at, radius, worst = state.position[order], self._balls.radius[order], 0.0
        for places in count(1):
            apart = at[places:] - at[:-places]
            if not (apart.real < 2 * radius.max()).any():
                break
            depth = radius[places:] + radius[:-places] - np.abs(apart)
            shares = depth / np.minimum(radius[places:], radius[:-places])
            if self._corners.size:
                near = shares > 0
                shares = self._box_overlaps(state, order[places:][near], order[:-places][near])
            worst = max(worst, shares.max(initial=0))
        return worst

    def _box_overlaps(self, state: State, firsts: Indices, seconds: Indices) -> Floats:
        """The least depth along any side of either, as the separating axis theorem has it."""
        corners = state.position[:, None] + self._corners * np.exp(1j * state.angle)[:, None]
        ours, theirs = corners[firsts], corners[seconds]
        sides = np.hstack([np.diff(each[:, :3]) for each in (ours, theirs)])
        ours, theirs = ((each[:, None] / np.sign(sides)[..., None]).real for each in (ours, theirs))
        depths = np.minimum(ours.max(2) - theirs.min(2), theirs.max(2) - ours.min(2))
        return depths.min(axis=1) / (np.abs(sides).min(axis=1) / 2)

    def stretch(self, state: State) -> float:
        """Of the worst rod, as a share of its length; or of the worst hinge, of its bar's."""
        if self._hinges:
            return max(self._play_in(state, *hinge) for hinge in self._hinges)
        is_rod = np.array([link.kind == "rod" for link in self._scene.link], bool)
        return np.abs(self._lengths(state) / self._lengths(self.start) - 1)[is_rod].max(initial=0)

    def _play_in(self, state: State, first: int, second: int | None, at: complex) -> float:
        def carried(row: int) -> complex:
            turn = np.exp(1j * (state.angle[row] - self.start.angle[row]))
            return state.position[row] + (at - self.start.position[row]) * turn

        apart = carried(first) - (at if second is None else carried(second))
        return abs(apart) / abs(2 * self._corners[first, 0])

    def kinetic(self, state: State) -> float:
        squares = (
            np.abs(state.velocity) ** 2
            + self._balls.inertia * (self._balls.radius * state.spin) ** 2
        )
        return float(self._balls.mass @ squares) / 2

    def energy(self, state: State) -> float:
        mass = self._balls.mass
        energy = self.kinetic(state) - mass @ (state.position * self._gravity.conjugate()).real
        for link, length in zip(self._scene.link, self._lengths(state), strict=True):
            if link.kind == "spring":
                energy += link.stiffness * (length - link.length) ** 2 / 2
        if attraction := self._scene.world.attraction:
            a, b = np.triu_indices(len(mass), 1)
            distance = np.abs(state.position[a] - state.position[b])
            energy -= attraction * (mass[a] * mass[b] / distance).sum()
        return float(energy)

    def _lengths(self, state: State) -> Floats:
        def place(end: int | tuple[float, float]) -> complex:
            return state.position[end] if isinstance(end, int) else complex(*end)

        return np.array([abs(place(first) - place(last)) for first, last in self._ends])
