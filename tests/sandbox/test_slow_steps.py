"""A step that is too slow to take at once, and one that cannot be taken."""

import pytest

from termbounce import World
from termbounce.samples import json_line, sample
from termbounce.sandbox import commands
from termbounce.scene.loading import parse
from tests.sandbox.scenes import Watched
from tests.ui.driving import in_event_loop, playing, words

HOT_GAS = parse("""
world.size = [0.05, 0.05]
swarm = [{count = 100, radius = 0.001, speed = 100, restitution = 1}]
""")
FAILING = parse('[[ball]]\nposition = [8, 8]\nforce = ["sqrt(0.51 - t)", 0]')
CONTRADICTION = parse("""
ball = [{position = [8, 4], name = "a"}]
link = [{ends = ["a", [6, 4]], length = 1.99}, {ends = ["a", [10, 4]], length = 1.99}]
""")


@pytest.fixture
def stepping(monkeypatch):
    """A sandbox in the middle of its first step."""
    monkeypatch.setattr("termbounce.sandbox.sandbox.SLICE", 0.0)
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", 1e-3)
    sandbox = Watched(HOT_GAS, paused=True)
    sandbox.travel(1)
    assert sandbox.simulation.is_mid_step
    return sandbox


def finished(sandbox):
    while sandbox.is_running:
        sandbox.run_due()
    assert sandbox.simulation.steps == 1
    return json_line(sample(sandbox.simulation))


def test_it_is_finished_later_with_the_same_bits(stepping):
    whole = World(HOT_GAS)
    whole.step()
    assert finished(stepping) == json_line(sample(whole._simulation))


def test_no_impact_is_searched_for_among_such_steps(stepping, monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.MOST_SEARCHED_SLICES", 1)
    finished(stepping)
    with pytest.raises(commands.RefusalError, match="too slow"):
        stepping.check_searchable()
    stepping.travel(-1)
    stepping.check_searchable()


def test_a_command_is_done_at_once_at_the_start_of_the_step(stepping):
    stepping.do(commands.Remove(0))
    assert (stepping.simulation.count, stepping.simulation.time) == (99, 0)
    stepping.travel(1)
    whole = World(HOT_GAS)
    whole.remove_ball(0)
    whole.step()
    assert finished(stepping) == json_line(sample(whole._simulation))
    stepping.travel(-1)
    assert (stepping.simulation.count, stepping.simulation.time) == (99, 0)


@in_event_loop
async def test_a_force_law_that_fails_pauses_at_the_last_good_step_and_says_why():
    async with playing(FAILING) as (app, pilot):
        await pilot.press("l")
        assert app.sandbox.simulation.time == pytest.approx(0.5)
        assert all(text in words(app.playground.header) for text in ("TROUBLE", "sqrt"))


@in_event_loop
async def test_one_that_fails_from_the_start_does_not_break_the_readings():
    scene = parse('view.forces = true\n[[ball]]\nposition = [8, 8]\nforce = ["1 / t", 0]')
    async with playing(scene, size=(120, 40)) as (app, pilot):
        await pilot.press("p", "enter", "escape", "l")
        assert "TROUBLE" in words(app.playground.header)


def test_the_api_warns_once_of_what_has_no_solution():
    world = World(CONTRADICTION)
    with pytest.warns(RuntimeWarning) as warned:
        for _ in range(60):
            world.step()
    assert [str(each.message) for each in warned] == [world.trouble]
