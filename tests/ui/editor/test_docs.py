import math
import re
from pathlib import Path

import pytest

from termbounce.scene.loading import load
from termbounce.ui.editor.keys import KEYS
from tests.ui.driving import in_event_loop
from tests.ui.editor.driving import dialog, opened, toast

PAGE = Path(__file__).parents[3] / "docs" / "editor.md"


def test_the_table_of_keys_is_the_editors():
    rows = re.findall(r"\| `([^`]+)` \| ([^|]+) (?=\|)", PAGE.read_text(encoding="utf-8"))
    assert dict(rows) == {key.shown: key.does for key in KEYS}


@in_event_loop
async def test_a_ramp_and_a_ball(path):
    async with opened(path, "e", "n", "w", "right", "right", "enter", "enter") as (app, pilot):
        await pilot.press("down", "down", "down", *"-30", "enter", "up", "left", "b", "s")
        await dialog(app, "Save as")
        await pilot.press("enter")
        await toast(app, "Saved")
        await pilot.press("e")
        assert app.sandbox.scene == load("my-scene.toml")
    (ball,), (ramp,) = app.sandbox.scene.ball, app.sandbox.scene.wall
    assert ramp.points == ((8, 4.5), pytest.approx((8 + math.sqrt(3) / 2, 4)))
    assert ball.position == (8.5, 5)
