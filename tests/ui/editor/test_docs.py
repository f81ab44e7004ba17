import math
import re
from pathlib import Path

import pytest

from termbounce.scene.loading import load
from termbounce.scene.schema import Arc, Link, Motion, Wall
from termbounce.ui.editor.keys import KEYS
from tests.ui.driving import in_event_loop
from tests.ui.editor.driving import dialog, edited, opened, toast

PAGE = (Path(__file__).parents[3] / "docs" / "editor.md").read_text(encoding="utf-8")
ARROWS = {"←": "left", "→": "right", "↑": "up", "↓": "down"}
BUILT = {
    "a pendulum": Link(ends=((8, 7.5), "ball1")),
    "an Atwood machine": Link(kind="string", ends=("ball1", "ball2"), over=((7, 7.5), (9, 7.5))),
    "a bowl": Arc(position=(8, 4.5), radius=3, angles=(180, 0)),
    "a flipper": Wall(
        points=((8, 4.5), (10, 3.5)), motion=Motion(drive="flip", period=0.1, turn=60)
    ),
}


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


@pytest.mark.parametrize("name", BUILT)
@in_event_loop
async def test_a_recipe_builds_what_it_says(path, name):
    (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| {name} |"))
    keys = []
    for word in re.findall("`(.+?)`", row.split("|")[2]):
        is_arrow = word[0] in ARROWS
        keys += [ARROWS[word[0]]] * int(word[1:]) if is_arrow else re.findall("enter|.", word)
    async with opened(path, "e", "n", *keys) as (app, _):
        scene = edited(app)
        assert (*scene.link, *scene.surfaces) == (BUILT[name],)
