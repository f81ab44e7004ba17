"""The demos with sliders keep their promises, at their own values and at others."""

import cmath
import math

import numpy as np
import pytest
from pytest import approx

from termbounce import World, load
from termbounce.scene.demos import demo_paths
from termbounce.scene.overrides import overridden, with_param

G = 9.81
DAY = 86_400


def world(name, **params):
    return World(overridden(load(name), [f"params.{key}={value}" for key, value in params.items()]))


@pytest.mark.parametrize("name", [name for name in demo_paths() if load(name).params])
def test_both_ends_of_every_slider_make_a_world(name):
    scene = load(name)
    for param in (param for param in scene.params if param.min is not None):
        assert param.min <= param.value <= param.max
        for value in (param.min, param.max):
            assert World(with_param(scene, param.name, value)).sample(balls=False)["t"] == 0


@pytest.mark.parametrize(("slope", "push"), [(30, 0), (33, 0), (50, 0), (30, -4)])
def test_the_block_slips_only_past_its_static_friction(slope, push):
    down = cmath.rect(G, math.radians(slope))
    pull = down.imag - push / 2
    gain = pull - 0.5 * down.real if pull > 0.6 * down.real else 0
    speed = world("incline", slope=slope, push=push).run(1, columns="speed")["speed"][-1]
    assert speed == approx(gain, rel=2e-3, abs=1e-4)


def test_complementary_angles_land_together_until_the_air_drags():
    still, airy = world("projectile"), world("projectile", drag=0.05)
    for each in (still, airy):
        each.run(4)
    assert still.positions[:, 0] == approx(1 + 16**2 * math.sin(math.radians(124)) / G, rel=1e-4)
    assert airy.positions[0, 0] < airy.positions[1, 0] < still.positions[1, 0]


def test_each_oscillator_settles_at_the_textbook_amplitude():
    driven, turning = world("resonance", frequency=0.8, damping=2), math.tau * 0.8
    driven.run(9)
    heights = driven.run(1.25, 1 / 60)["y"].reshape(-1, 5)
    stiffness = (math.tau * np.array([0.6, 0.8, 1, 1.2, 1.4])) ** 2
    assert np.ptp(heights, axis=0) / 2 == approx(
        9 / abs(stiffness - turning**2 + 2j * turning), rel=3e-3
    )


def test_the_planets_keep_their_real_years():
    table = world("solar-system").run(700 * DAY, DAY)
    places = (table["x"] + 1j * table["y"]).reshape(-1, 5)
    turns = np.unwrap(np.angle(places[:, 1:] - places[:, :1]), axis=0) / math.tau
    years = [np.interp(1, each - each[0], np.arange(len(each))) for each in turns.T]
    assert years == approx([87.97, 224.70, 365.26, 686.98], rel=1e-3)
