"""No threshold has a unit: a scene runs the same course at any scale of length, time and mass."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import asdict, replace
from pytest import approx

from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Link
from tests.physics.chance import random_scene
from tests.physics.test_invariance import PLAIN, SCENES, SECONDS
from tests.physics.worlds import EARTH, SAND, scene, swarm

# The powers of length, time and mass in each key's unit.
POWERS = {
    (1, 0, 0): "size position points radius region shift pivot ends over length thickness at",
    (0, 1, 0): "time_scale period hold",
    (0, 0, 1): "mass",
    (0, -1, 0): "spin rate damping",
    (1, -1, 0): "velocity speed kick",
    (1, -2, 0): "gravity deceleration",
    (-1, 0, 1): "air_drag",
    (0, -2, 1): "stiffness",
    (1, -2, 1): "force breaks",
    (2, -2, 1): "torque",
    (3, -2, 0): "pull",
    (3, -2, -1): "attraction",
}


def rescaled(value, scales, factor=1):
    """A scene, or a part of one, with its lengths, times and masses multiplied by `scales`."""
    if isinstance(value, tuple):
        return tuple(rescaled(each, scales, factor) for each in value)
    if not isinstance(value, Struct):
        return value * factor if factor != 1 and isinstance(value, int | float) else value
    units = {key: powers for powers, keys in POWERS.items() for key in keys.split()}
    keys = asdict(value)
    if "mass" in keys:
        keys["mass"] = value.actual_mass
    if isinstance(value, Link) and value.kind == "spring":
        keys["stiffness"], units["damping"] = value.actual_stiffness, (0, -1, 1)
    factors = {key: float(np.prod(np.power(scales, units.get(key, 0)))) for key in keys}
    return replace(value, **{key: rescaled(keys[key], scales, factors[key]) for key in keys})


def course(plain, scales, seconds):
    """How it ends, in the units of the plain scene."""
    length, time, mass = scales
    simulation = Simulation(rescaled(plain, scales))
    for _ in range(round(60 * seconds)):
        simulation.step()
    balls, ledger, joule = simulation.balls, simulation.ledger, mass * (length / time) ** 2
    return {
        "position": balls.position / length,
        "velocity": balls.velocity * time / length,
        "rim": balls.spin * balls.radius * time / length,
        "asleep": balls.asleep.astype(float),
        "books": np.array([ledger.lost / joule, ledger.added / joule]),
    }


def assert_same_course(plain, scales, seconds, **tolerance):
    wanted = course(plain, (1.0, 1.0, 1.0), seconds)
    for name, reading in course(plain, scales, seconds).items():
        assert reading == approx(wanted[name], **tolerance), name


EXTREMES = [
    *(
        tuple(np.where(np.arange(3) == axis, each, 1.0))
        for axis in range(3)
        for each in (1e-9, 1e9)
    ),
    (1e-9, 1e-12, 1e-26),  # atoms
    (1e11, 1e7, 1e30),  # planets
]


@pytest.mark.parametrize(
    "scales", EXTREMES, ids=lambda each: "{:g} m, {:g} s, {:g} kg".format(*each)
)
def test_orderly_scenes_run_the_same_course_at_a_billion_times_the_scale_or_a_billionth(scales):
    for things, tolerance in SCENES.items():
        plain = scene(*things(PLAIN), gravity=EARTH, size=(40, 40))
        assert_same_course(plain, scales, SECONDS, abs=tolerance, rel=tolerance)


# Multiplying by a power of four rounds nothing, even under a square root. So chaos has no
# difference to grow from, unless some threshold has a unit.
exact_scales = st.tuples(*[st.sampled_from([4.0**15, 4.0**-15, 1.0, 4.0**3])] * 3)


@settings(max_examples=20)
@given(st.integers(0, 1000), exact_scales)
def test_any_scene_runs_the_same_course_at_any_scale(seed, scales):
    assert_same_course(random_scene(seed), scales, 0.75, rel=1e-6, abs=1e-6)


@settings(max_examples=6)
@given(st.integers(0, 1000), exact_scales)
def test_a_pile_settles_and_sleeps_alike_at_any_scale(seed, scales):
    grains = swarm(25, radius=0.12, **SAND | {"rolling_resistance": 0.1})
    pile = scene(grains, gravity=EARTH, size=(1.5, 2), seed=seed)
    assert_same_course(pile, scales, 4, rel=1e-6, abs=1e-6)
