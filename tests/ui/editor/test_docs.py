import math
import re
from pathlib import Path

import pytest

from termbounce.physics.simulation import STEP, Simulation
from termbounce.scene.loading import load
from termbounce.ui.editor.keys import KEYS
from tests.ui.driving import in_event_loop
from tests.ui.editor.driving import dialog, opened, toast

PAGE = (Path(__file__).parents[3] / "docs" / "editor.md").read_text(encoding="utf-8")
ARROWS = {"←": "left", "→": "right", "↑": "up", "↓": "down"}
G = 9.81


def test_the_table_of_keys_is_the_editors():
    table = PAGE.partition("## Keys")[2].split("\n\n")[2]
    rows = re.findall(r"\| `([^`]+)` \| ([^|]+) (?=\|)", table)
    assert dict(rows) == {key.shown: key.does for key in KEYS}


@in_event_loop
async def test_a_ramp_and_a_ball(path):
    async with opened(path, "e", "n", "w", "right", "right", "enter", "enter") as (app, pilot):
        await pilot.press("down", "down", "down", *"-30", "enter", "left", "b", "s")
        await dialog(app, "Save as")
        await pilot.press("enter")
        await toast(app, "Saved")
        await pilot.press("e")
        assert app.sandbox.scene == load("my-scene.toml")
    (ball,), (ramp,) = app.sandbox.scene.ball, app.sandbox.scene.wall
    assert ramp.points == ((8, 4.5), pytest.approx((8 + math.sqrt(3) / 2, 4)))
    assert ball.position == (8.5, 4.5)  # which is 0.5 sin 30° from the ramp: just touching


async def built(path, *recipes):
    """What runs after the keys of those recipes."""
    keys = []
    for name in recipes:
        (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| {name} |"))
        for word in re.findall("`(.+?)`", row.split("|")[2]):
            is_arrow = word[0] in ARROWS
            keys += [ARROWS[word[0]]] * int(word[1:]) if is_arrow else re.findall("enter|.", word)
    async with opened(path, "e", "n", *keys, "e") as (app, _):
        return Simulation(app.sandbox.scene)


def run(simulation, seconds):
    """The balls' positions after each step."""
    positions, steps = [], math.ceil(seconds / STEP)
    for _ in range(steps):
        simulation.step(seconds / steps)
        positions.append(simulation.balls.position)
    return positions


@in_event_loop
async def test_the_pendulum_swings_to_its_mirror_image(path):
    mean, geometric = 1, math.cos(math.atan2(3, 2) / 2)
    for _ in range(5):  # The period is that of small swings over the arithmetic-geometric mean.
        mean, geometric = (mean + geometric) / 2, math.sqrt(mean * geometric)
    half_period = math.pi * math.sqrt(math.hypot(3, 2) / G) / mean
    (bob,) = run(await built(path, "a pendulum"), half_period)[-1]
    assert bob == pytest.approx(5 + 5.5j, abs=1e-3)


@in_event_loop
async def test_the_atwood_machine_falls_at_a_third_of_g(path):
    light, heavy = run(await built(path, "an Atwood machine"), 1)[-1]
    assert (light, heavy) == pytest.approx((7 + 4.5j + G / 6 * 1j, 9 + 4.5j - G / 6 * 1j), abs=1e-3)


@in_event_loop
async def test_the_seesaw_tips_under_its_box(path):
    simulation = await built(path, "a seesaw")
    box, plank = run(simulation, 0.7)[-1]
    assert plank == pytest.approx(8 + 4.5j, abs=1e-3)
    assert box.imag < 5 and simulation.balls.angle[1] > 0.05


@in_event_loop
async def test_the_flipper_rises_with_its_key(path):
    simulation = await built(path, "a flipper")
    simulation.press("left")
    run(simulation, 0.2)
    (flipper,) = simulation.moving_surfaces()
    assert flipper.turn == pytest.approx(math.radians(60))


@in_event_loop
async def test_the_ball_goes_down_the_slide_and_round_the_loop(path):
    simulation = await built(path, "a slide", "a loop after it")
    spokes = [ball - (10 + 1j) for (ball,) in run(simulation, 2.5)]
    over_the_top = [spoke for spoke in spokes if spoke.imag > 0 and abs(spoke.real) < 0.3]
    assert {spoke.real > 0 for spoke in over_the_top} == {True, False}
    assert [abs(spoke) for spoke in over_the_top] == pytest.approx([0.75] * len(over_the_top), 1e-3)
