"""Everything at once: mechanisms with piles, the discrete method, wrapping, keys and rewind."""

import pytest

from tests.physics.chance import play


@pytest.mark.parametrize("seed", range(40))
def test_a_random_scene_keeps_the_laws_and_a_copy_repeats_it(seed):
    play(seed, 80)


@pytest.mark.parametrize(
    ("seed", "count"),
    [(305, 150), (447, 600), (909, 290), (820, 180)],
    ids=[
        "heavy ball in a pile",
        "drag after a blow",
        "stall in a tick that is cut short",
        "warm start from a tiny tick",
    ],
)
def test_a_violent_scene_keeps_the_laws(seed, count):
    play(seed, count)
