"""What is asked of an engine, and termbounce as one.

This file also runs with other checkouts, so it uses only the public API.
"""

import gc
import time
import tracemalloc
from typing import Any, NamedTuple

import msgspec

from termbounce import World, load
from termbounce.physics.arrays import Floats, Vectors


class State(NamedTuple):
    position: Vectors
    velocity: Vectors
    spin: Floats
    books: float | None = None  # J: energy + lost - added, if the engine keeps a ledger
    impacts: int = 0


class Engine:
    def step(self) -> None:
        """Advance by 1/60 s."""
        raise NotImplementedError

    def state(self) -> State:
        raise NotImplementedError

    def run(self, steps: int) -> float:
        """The CPU seconds that they took."""
        step, began = self.step, time.process_time()
        for _ in range(steps):
            step()
        return time.process_time() - began


class Termbounce(Engine):
    def __init__(self, scene: dict[str, Any]) -> None:
        gc.collect()  # or freeing the last load would be timed with this one
        self._world = World(load(scene))
        self.step = self._world.step

    def state(self) -> State:
        sample = self._world.sample(balls=False)
        return State(
            self._world.positions @ [1, 1j],
            self._world.velocities @ [1, 1j],
            self._world.spins,
            sample["energy"] + sample["lost"] - sample["added"],
            sample["collisions"],
        )

    def peak_megabytes(self, steps: int) -> float:
        """Of a copy of the world, and of what stepping it allocates."""
        tracemalloc.start()
        twin = self._world.copy()
        for _ in range(steps):
            twin.step()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1e6


def demo_in_full(path: str) -> dict[str, Any]:
    """With this checkout's defaults filled in, so that another checkout plays the same world."""
    return msgspec.to_builtins(load(path))


def stated(value: Any) -> Any:
    """A scene as a file would hold it: without the defaults, whose keys an older version lacks."""
    if isinstance(value, msgspec.Struct):
        pairs = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
        return {field.name: stated(given) for field, given in pairs if given != field.default}
    return list(map(stated, value)) if isinstance(value, tuple) else value
