"""Sliders, and worlds of another scale than the everyday one."""

import math

import numpy as np
import pytest

from termbounce import World
from termbounce.sandbox import commands
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import parse
from tests.sandbox.scenes import Watched
from tests.ui.driving import in_event_loop, playing

SHOT = parse("""
[params]
speed = { value = 4, min = 0, max = 10 }
load = { value = 1, min = 0, max = 3, step = 0.1 }
[[ball]]
position = [1, 8]
velocity = ["speed", 0]
mass = "load"
""")
SLOW = parse("""
world = { gravity = [0, 0], time_scale = 100 }
view.repeat = 500
ball = [{ position = [1, 4], velocity = [0.01, 0] }]
""")


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", math.inf)
    monkeypatch.setattr("termbounce.sandbox.tracks.LONGEST_REFILL", math.inf)


@in_event_loop
async def test_a_slider_that_moves_the_start_restarts_and_keeps_the_last_real_run():
    async with playing(SHOT) as (app, pilot):
        await pilot.press("l", ")", ")", "r")
        simulation = app.sandbox.simulation
        assert (simulation.time, simulation.balls.velocity[0]) == (0, 5)
        [path] = app.viewer.former.paths.points
        t = np.arange(61) / 60
        assert path == pytest.approx(1 + 8j + 4 * t - 9.81j * t**2 / 2)
        await pilot.press("}", ")", ")")
        assert [slider.value for slider in app.sandbox.sliders] == [5, 1.2]


def test_a_mass_changes_in_the_running_world_and_rewind_replays_it():
    sandbox = Watched(SHOT)
    sandbox.do(commands.NextGravity())
    sandbox.travel(30)
    sandbox.viewer.set_param("load", 2)
    for steps, load in ((30, 2), (-40, 1), (40, 2)):
        sandbox.travel(steps)
        assert sandbox.sliders[1].value == sandbox.simulation.balls.mass[0] == load
    assert sandbox.simulation.balls.position[0] == pytest.approx(5 + 8j - 0.81j)


def test_a_value_that_the_scene_cannot_take_changes_nothing():
    sandbox = Watched(SHOT)
    with pytest.raises(SceneError, match="mass"):
        sandbox.viewer.set_param("load", 0)
    assert sandbox.sliders[1].value == sandbox.simulation.balls.mass[0] == 1


def test_a_second_of_play_is_the_time_scale():
    sandbox = Watched(SLOW)
    sandbox.travel(120)
    sandbox.viewer.toggle_trails()
    assert sandbox.simulation.balls.position[0] == pytest.approx(3 + 4j)
    assert sandbox.viewer.trails.shown()[0].time == pytest.approx(200 - 120)
    sandbox.travel(-60)
    sandbox.toggle_pause()
    assert (sandbox.seconds_rewound, sandbox.seconds_to_repeat) == pytest.approx((100, 4))


def test_the_defaults_and_limits_of_a_world_go_with_the_time_scale():
    world = World(SLOW)
    assert world.run()["t"] == pytest.approx(np.arange(101) * 10)
    world.step()
    world.step(100)
    assert world.time == pytest.approx(1100 + 100 / 60)
    with pytest.raises(SceneError, match="dt"):
        world.step(101)


def test_the_keys_play_as_in_an_everyday_world():
    """Time is 100 times slower, so speeds are a 100th and gravity a 10,000th."""
    slow, usual = Watched(SLOW), Watched(parse("world.gravity = [0, 0]"))
    slow.do(commands.Clear())
    for sandbox in (slow, usual):
        for command in (commands.NextGravity(), commands.Strengthen(1), commands.Spawn()):
            sandbox.do(command)
        sandbox.travel(20)
    assert slow.simulation.gravity == pytest.approx(-10.81e-4j)
    assert slow.simulation.balls.position == pytest.approx(usual.simulation.balls.position)
