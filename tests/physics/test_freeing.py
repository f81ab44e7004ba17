"""Worlds are freed cleanly, wherever they are held."""

import os
import subprocess
import sys
from pathlib import Path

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
