"""Worlds are freed cleanly, wherever they are held."""

import gc
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from termbounce import load
from termbounce.physics.simulation import Simulation

ROOT = Path(__file__).parents[2]

# CPython puts off freeing what lies some fifty containers deep, by way of a header that the core's
# classes lack. So every depth is tried, and the debug allocator notices a write out of bounds.
NESTED = """
from tests.physics.chance import play

worlds = [play(seed, 4) for seed in range(2)]
for wrap in (lambda *both: both), (lambda *both: list(both)), (lambda a, b: {0: a, 1: b}):
    for simulation in worlds:
        past = None
        for _ in range(70):
            past = wrap(simulation.copy(), past)
        del past
print("freed")
"""


def test_worlds_deep_in_containers_are_freed_without_harm():
    ended = subprocess.run(
        [sys.executable, "-c", NESTED],
        cwd=ROOT,
        env=os.environ | {"PYTHONMALLOC": "debug"},
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "freed\n", "")


@pytest.mark.parametrize("demo", ["drum", "bridge", "coaster", "resonance"])
@pytest.mark.parametrize(
    "remake",
    [
        Simulation.copy,
        lambda simulation: pickle.loads(pickle.dumps(simulation)),
        lambda simulation: Simulation(simulation.scene),
    ],
    ids=["copy", "pickle", "restart"],
)
def test_a_world_that_is_dropped_leaves_nothing_behind(demo, remake):
    def blocks_after(count):
        for _ in range(count):
            remake(simulation)
        gc.collect()
        sys._clear_type_cache()
        return sys.getallocatedblocks()

    simulation = Simulation(load(demo))
    simulation.step()
    before = blocks_after(20)
    assert blocks_after(40) - before < 40
