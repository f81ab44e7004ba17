"""`termbounce.play`, with a world and callbacks."""

import math
import pickle
import re
import runpy
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import termbounce
from termbounce import World, load, loads
from termbounce.editing import recovery
from termbounce.editing.document import Document
from termbounce.sandbox.sandbox import Sandbox
from termbounce.world import Played
from tests.terminal.harness import Terminal
from tests.ui.driving import in_event_loop, playing, toasts, until, words

DROP = loads("[[ball]]\nposition = [8, 1.25]")
MANUAL = Path(__file__).parent.parent / "docs" / "python.md"


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", math.inf)


def played(world, on_step=None, on_event=None, on_key=None):
    sandbox = Sandbox(DROP, paused=True)
    sandbox.follow(Played(world, on_step, on_event, on_key))
    return sandbox


@asynccontextmanager
async def app_on(world, on_key):
    async with playing(DROP) as (app, pilot):
        app.follow(Played(world, None, None, on_key))
        yield app, pilot


def test_rewind_replays_what_callbacks_changed_without_calling_them():
    world, calls = World(DROP), []

    def push(world):
        calls.append(world.time)
        world.apply_impulse(0, (0.01, 0))

    def split(world, event):
        calls.append(event["with"])
        world.add_link((world.add_ball((2, 5)), (3, 8)))

    sandbox = played(world, push, split)
    sandbox.travel(40)
    assert (len(calls), calls.index("edges")) == (41, math.floor(60 * math.sqrt(2 / 9.81)))
    end = world.sample()
    sandbox.travel(-30)
    assert world.velocities.tolist() == [pytest.approx([0.1, -9.81 / 6])]
    sandbox.travel(30)
    assert (world.sample(), len(calls)) == (end, 41)


def test_steps_keep_coming_in_an_empty_world_and_a_restart_brings_back_the_world_as_given():
    world, times = World(), []
    world.step(0.5)
    sandbox = played(world, lambda world: times.append(world.time))
    sandbox.toggle_pause()
    assert sandbox.is_running
    sandbox.travel(3)
    assert times == pytest.approx([31 / 60, 32 / 60, 33 / 60])
    sandbox.restart()
    assert world.time == 0.5


def test_the_app_keeps_time_and_then_gives_the_world_back():
    world = World(DROP)
    sandbox = played(world)
    sandbox.travel(6)
    with pytest.raises(RuntimeError, match="copy"):
        world.step()
    twins = world.copy(), pickle.loads(pickle.dumps(world))
    sandbox.load(load("slopes"))
    for each in (world, *twins):
        each.step(0.1)
        assert each.velocities[0, 1] == pytest.approx(-9.81 * 0.2)


@in_event_loop
async def test_a_key_is_the_programs_if_it_acts_on_it_and_otherwise_the_apps():
    world, keys = World(DROP), []

    def on_key(world, key):
        keys.append(key)
        if key == "b":
            world.set_velocity(0, (1, 0))
        return key == "c"

    async with app_on(world, on_key) as (_, pilot):
        await pilot.press("b", "c", "left", "g", "!", "space", "space")
        assert keys == ["b", "c", "left", "g", "!", "space", "space"]
        assert (len(world.ids), world.gravity) == (1, (0, -1.62))


@in_event_loop
async def test_no_key_leads_out_of_a_world_with_callbacks():
    async with app_on(World(DROP), lambda world, key: None) as (app, pilot):
        await pilot.press("N", "o", "e")
        assert app.sandbox.script and app.screen is app.playground
        await until(lambda: toasts(app) == ["A program runs this world. q leaves it."])
        assert "edit" not in words(app.playground.key_bar)
        titles = " ".join(command.title for command in app.commands_on(app.playground))
        assert "Save" in titles and not re.search("Edit|demo|New scene", titles)


@pytest.mark.parametrize(("is_steered", "ending"), [(True, "Landed!"), (False, "Crashed.")])
def test_the_manuals_game_can_be_won(monkeypatch, tmp_path, capsys, is_steered, ending):
    def play(world, on_key, on_event):
        """The ship drifts at 1 m/s, so sinking at 0.65 m/s brings it to the pad."""
        sandbox = played(world, None, on_event, on_key)
        while not sandbox.script.failure:
            if is_steered and world.velocities[0, 1] < -0.85:
                sandbox.script.offer_key("up")
            sandbox.travel(1)
        raise sandbox.script.failure

    program = re.search(r"# lander.py\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "lander.py").write_text(program)
    monkeypatch.setattr(termbounce, "play", play)
    runpy.run_path(tmp_path / "lander.py")
    assert capsys.readouterr().out.strip() == ending


def test_play_returns_when_quit_and_raises_what_a_callback_did_on_a_restored_terminal():
    program = """import termbounce as t
t.play(t.load({'title': 'Mine'}))
try:
    t.play(t.load({'title': 'Again'}), on_key=lambda world, key: 1 / 0)
except ZeroDivisionError:
    print('Caught it')"""
    with Terminal([sys.executable, "-c", program]) as terminal:
        terminal.wait_for_text("Mine")
        terminal.send("q")
        terminal.wait_for_text("Again")
        terminal.send("x")
        assert (terminal.wait_for_exit(), terminal.left_behind()) == (0, [])
        assert "Caught it" in terminal.text


def test_play_needs_a_terminal():
    with pytest.raises(RuntimeError, match="terminal"):
        termbounce.play(load("slopes"))


def test_a_program_is_not_asked_about_the_work_of_an_earlier_run():
    kept = recovery.keep(Document.from_text("title = 'Earlier'"))
    program = "import termbounce as t; t.play(t.load({'title': 'Mine'}))"
    with Terminal([sys.executable, "-c", program]) as terminal:
        terminal.wait_for_text("Mine")
        terminal.send(" ")
        terminal.wait_for_text("PAUSED")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert recovery.kept_files() == [kept]
