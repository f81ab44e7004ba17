"""What is asked of an engine, and termbounce as one.

This file also runs with other checkouts, so it uses only the public API.
"""

import gc
import time
import tracemalloc
from typing import Any, NamedTuple

import msgspec
import numpy as np

from termbounce import World, __version__, load
from termbounce.physics.arrays import Floats, Vectors


class State(NamedTuple):
    position: Vectors
    velocity: Vectors
    spin: Floats
    angle: Floats
    books: float | None = None  # J: energy + lost - added, if the engine keeps a ledger
    impacts: int = 0


class Engine:
    def step(self) -> None:
        """Advance by 1/60 s."""
        raise NotImplementedError

    def state(self) -> State:
        raise NotImplementedError

    def keep_awake(self) -> None:
        raise NotImplementedError

    def run(self, steps: int) -> float:
        """The CPU seconds that they took."""
        step, began = self.step, time.process_time()
        for _ in range(steps):
            step()
        return time.process_time() - began


class Termbounce(Engine):
    def __init__(self, scene: dict[str, Any] | str) -> None:
        gc.collect()  # or freeing the last load would be timed with this one
        self._world = World(load(scene))
        self.step = self._world.step

    def state(self) -> State:
        sample = self._world.sample(balls=False)
        return State(
            self._world.positions @ [1, 1j],
            self._world.velocities @ [1, 1j],
            self._world.spins,
            np.radians(getattr(self._world, "rotations", 0)),  # a checkout of balls alone has none
            sample["energy"] + sample["lost"] - sample["added"],
            sample["collisions"],
        )

    def keep_awake(self) -> None:
        """There is no switch for that, so a push of nothing wakes the first body at each step."""

        def step() -> None:
            self._world.apply_impulse(0, (0, 0))
            self._world.step()

        self.step = step

    def peak_megabytes(self, steps: int) -> float:
        """Of a copy of the world, and of what stepping it allocates."""
        tracemalloc.start()
        twin = self._world.copy()
        for _ in range(steps):
            twin.step()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1e6


def demo_in_full(path: str) -> dict[str, Any] | str:
    """The defaults of version 1 are spelt out, so that a later checkout plays the same world."""
    return msgspec.to_builtins(load(path)) if __version__.startswith("1.") else path
