import math

import pytest

from termbounce.sandbox.gravity import Gravity

EARTH = Gravity.of(-9.81j)


def test_presets_go_round_and_keep_the_tilt_through_zero():
    gravity, seen = EARTH.tilted(30), []
    for _ in range(5):
        gravity = gravity.next_preset()
        seen.append((gravity.name, gravity.strength))
    assert seen == [
        ("Moon", 1.62),
        ("Mars", 3.71),
        ("Jupiter", 24.79),
        ("None", 0),
        ("Earth", 9.81),
    ]
    assert gravity.vector == pytest.approx(9.81 * complex(0.5, -math.sqrt(3) / 2))


@pytest.mark.parametrize(("presses", "vector"), [(6, 9.81), (12, 9.81j), (18, -9.81), (24, -9.81j)])
def test_quarter_turns_are_exact(presses, vector):
    gravity = EARTH
    for _ in range(presses):
        gravity = gravity.tilted(15)
    assert gravity.vector == vector


def test_stronger_and_then_weaker_is_earth_again():
    stronger = EARTH.strengthened(1)
    assert (stronger.name, stronger.strength) == ("Custom", 10.81)
    assert stronger.strengthened(-1) == EARTH
    assert stronger.next_preset() == EARTH


def test_strength_stays_within_its_limits():
    assert str(EARTH.strengthened(-10).vector) == "0j"
    assert EARTH.strengthened(1e6).strength == 1000


@pytest.mark.parametrize(
    ("vector", "name", "tilt"),
    [(6.94 - 6.94j, "Earth", 45), (0, "None", 0), (1.62j, "Moon", 180), (-0.001, "Custom", -90)],
)
def test_a_scenes_vector_is_named(vector, name, tilt):
    gravity = Gravity.of(complex(vector))
    assert (gravity.name, gravity.tilt) == (name, tilt)
