"""Timing engines in turns, and judging what they did."""

import gc
import time
import tracemalloc
from dataclasses import dataclass

import numpy as np

from benchmarks.physics.engines import Engine
from termbounce.physics.geometry import circles
from termbounce.physics.simulation import Simulation

TURN = 10  # steps that an engine takes before the next one has its turn


@dataclass(frozen=True)
class Accuracy:
    escapes: int
    energy_change: float  # as a share of the start
    overlap: float  # the worst, in radii


def milliseconds_per_step(engines: list[Engine], steps: int) -> list[float]:
    """Taking turns means that a busy moment of the machine falls on all alike."""
    gc.collect()  # or freeing the last load's pymunk bodies would be timed with this one
    spent = [0.0] * len(engines)
    for _ in range(steps // TURN):
        for number, engine in enumerate(engines):
            began = time.process_time()
            for _ in range(TURN):
                engine.step()
            spent[number] += time.process_time() - began
    return [1000 * seconds / steps for seconds in spent]


def accuracy(engine: Engine, start: Simulation) -> Accuracy:
    end = start.copy().balls
    end.position, end.velocity, end.spin = engine.motion()
    x, y = end.position.real, end.position.imag
    is_out = (x < 0) | (x > start.size.real) | (y < 0) | (y > start.size.imag)
    overlap = 0.0
    if start.scene.world.ball_collisions:
        a, b = circles.overlapping(end.position, end.radius)
        depth = end.radius[a] + end.radius[b] - np.abs(end.position[a] - end.position[b])
        overlap = float((depth / np.minimum(end.radius[a], end.radius[b])).max(initial=0))
    change = end.energy(start.gravity) / start.balls.energy(start.gravity) - 1
    return Accuracy(int(is_out.sum()), change, overlap)


def peak_megabytes(start: Simulation, steps: int) -> float:
    """Of the state and of what stepping allocates."""
    tracemalloc.start()
    simulation = start.copy()
    for _ in range(steps):
        simulation.step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
