"""Makes the README's pictures from the real app: `python -m docs.make_pictures`."""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from docs.screen_svg import svg_of
from termbounce.options import AppOptions
from termbounce.sandbox.state import STEP_RATE
from termbounce.scene.loading import load, locate
from termbounce.ui.app import TermbounceApp

FOLDER = Path(__file__).parent / "pictures"
TRAIL_STEPS = 2 * STEP_RATE  # the last steps are drawn one by one, so that they leave trails


class Shot(NamedTuple):
    demo: str
    size: tuple[int, int]
    seconds: float
    keys_before: tuple[str, ...] = ()
    keys_after: tuple[str, ...] = ()


SHOTS = {
    "welcome": Shot("welcome", (110, 30), 3.0, ("t",)),
    "galton": Shot("galton", (110, 44), 45.0),
    "plots": Shot("slopes", (140, 40), 6.0, ("p", "t", "v")),
    "editor": Shot("slopes", (110, 30), 0.0, (), ("e", "w", *["right"] * 8, *["up"] * 3)),
}


async def take(shot: Shot) -> str:
    app = TermbounceApp(load(shot.demo), locate(shot.demo), AppOptions(paused=True))
    async with app.run_test(size=shot.size) as pilot:
        await pilot.press(*shot.keys_before)
        for steps_left in range(round(shot.seconds * STEP_RATE), 0, -1):
            app.sandbox.travel(1)
            if steps_left <= TRAIL_STEPS:
                app.playground.canvas.draw(*app.playground.canvas.size)
        app.playground.show_changes()
        await pilot.press(*shot.keys_after)
        await pilot.pause()
        return svg_of(app.screen)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state  # no offer of your own unsaved edits in the pictures
        for name, shot in SHOTS.items():
            path = FOLDER / f"{name}.svg"
            path.write_text(asyncio.run(take(shot)), encoding="utf-8")
            print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
