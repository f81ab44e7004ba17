"""Without its libraries the same files run as plain Python, say so, and give the same bits."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from termbounce.compiled import is_compiled

ROOT = Path(__file__).parent.parent
RANDOM_SCENES = """
from tests.physics.chance import play
from tests.physics.worlds import bits
for seed in range(8):
    print(bits(play(seed, 8)))
"""

# Gravity is half as strong again within islands, and nowhere else.
SABOTAGE = """
from termbounce.physics.core.islands import integration
from tests.physics.worlds import *

def errors():
    pile = [ball(at, **SAND) for at in (0.7 + 0.25j, 1.3 + 0.25j, 1 + 0.65j)]
    swing = ball(1.2 + 2j, radius=0.1, name="bob"), link("rod", "bob", 0.7 + 2j)
    for things, bound in (pile, PILE_ERROR), (swing, ERROR):
        print(worst_error(world(*things, gravity=EARTH, size=(2, 3)), 0.4) < bound)

def heavier(space, island, *times, honest=integration.apply_forces):
    honest(space, island, *times)
    for body in island.bodies:
        body.member.applied = tuple(1.5 * each for each in body.member.applied)

errors()
integration.apply_forces = heavier
errors()
"""

pytestmark = pytest.mark.skipif(not is_compiled(), reason="there is nothing to compare with")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    libraries = shutil.ignore_patterns("*.so", "*.pyd")
    for part in "termbounce", "tests/physics":
        shutil.copytree(ROOT / part, folder / part, ignore=libraries)
    shutil.copytree(ROOT / "demo_scenes", folder / "termbounce/demo_scenes")  # as in a wheel
    return folder


def output(folder, *arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, text=True)


def test_the_version_says_which_it_is(plain):
    built, unbuilt = (output(folder, "-m", "termbounce", "--version") for folder in (ROOT, plain))
    assert "compiled" in built
    assert ("C compiler" in built, "C compiler" in unbuilt) == (False, True)


@pytest.mark.parametrize("demo", ["welcome", "chaos", "orbits", "pinball"])
def test_a_demo_gives_the_same_numbers(plain, demo):
    command = "-m", "termbounce", "run", demo, "--seconds", "0.5", "--every", "0.25"
    assert output(plain, *command) == output(ROOT, *command) != ""


def test_the_ledgers_error_catches_a_sabotaged_solver(plain):
    """Only plain Python can be patched."""
    assert output(plain, "-c", SABOTAGE).split() == ["True", "True", "False", "False"]


def test_random_mechanisms_give_the_same_bits(plain):
    assert output(plain, "-c", RANDOM_SCENES) == output(ROOT, "-c", RANDOM_SCENES) != ""
