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
for seed in range(12):
    print(bits(play(seed, 30)))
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
    command = "-m", "termbounce", "run", demo, "--seconds", "2", "--every", "1"
    assert output(plain, *command) == output(ROOT, *command) != ""


def test_random_mechanisms_give_the_same_bits(plain):
    assert output(plain, "-c", RANDOM_SCENES) == output(ROOT, "-c", RANDOM_SCENES) != ""
