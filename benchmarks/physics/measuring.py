"""Timing engines in turns, and judging what they did from positions and velocities alone."""

import gc
from collections.abc import Sequence
from itertools import count

import numpy as np

from benchmarks.physics.engines import Engine, State
from benchmarks.physics.loads import link_rows
from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import Simulation


def milliseconds_by_turn(engines: Sequence[Engine], turns: int, steps: int) -> Floats:
    """The mean time of a step, in a row for each engine and a column for each turn.

    Taking turns means that a busy moment of the machine falls on all alike.
    """
    gc.collect()  # or freeing the last load's bodies would be timed with this one
    seconds = [[engine.run(steps) for engine in engines] for _ in range(turns)]
    return 1000 * np.transpose(seconds) / steps


class Judge:
    """Knows the balls and links of a scene in which none come or go."""

    def __init__(self, start: Simulation) -> None:
        self._scene, self._balls = start.scene, start.balls
        self._size, self._gravity = start.size, start.gravity
        self._ends = link_rows(start.scene)
        self.start = State(self._balls.position, self._balls.velocity, self._balls.spin)
        # Then positions and velocities tell the error in the energy. Otherwise only a ledger can.
        is_elastic = (self._balls.restitution == 1).all() and not self._balls.friction.any()
        self.is_lossless = is_elastic or not start.scene.world.ball_collisions

    def escapes(self, state: State) -> int:
        x, y = state.position.real, state.position.imag
        return int(((x < 0) | (x > self._size.real) | (y < 0) | (y > self._size.imag)).sum())

    def overlap(self, state: State) -> float:
        """The worst, as a share of the smaller radius."""
        if not self._scene.world.ball_collisions:
            return 0.0
        order = state.position.real.argsort()
        at, radius, worst = state.position[order], self._balls.radius[order], 0.0
        for places in count(1):
            apart = at[places:] - at[:-places]
            if not (apart.real < 2 * radius.max()).any():
                break
            depth = radius[places:] + radius[:-places] - np.abs(apart)
            worst = max(worst, (depth / np.minimum(radius[places:], radius[:-places])).max())
        return worst

    def stretch(self, state: State) -> float:
        """Of the worst rod, as a share of its length."""
        is_rod = np.array([link.kind == "rod" for link in self._scene.link], bool)
        return np.abs(self._lengths(state) / self._lengths(self.start) - 1)[is_rod].max(initial=0)

    def kinetic(self, state: State) -> float:
        """Every load's balls are discs."""
        squares = np.abs(state.velocity) ** 2 + (self._balls.radius * state.spin) ** 2 / 2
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
