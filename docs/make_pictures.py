"""Makes the README's pictures: `python -m docs.make_pictures [NAME...]`.

Each is a frame of the real app, running in a pseudo-terminal. Use a quiet machine.
"""

import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from docs.screen_svg import svg_of
from tests.terminal.harness import TERMBOUNCE, Terminal

FOLDER = Path(__file__).parent / "pictures"
PATIENCE = 300  # s
SETTLING = 1.0  # s for the last keys to take effect
FRAME_GAP = 0.005  # s of silence that mark the end of a frame
UP, RIGHT = "\x1b[A", "\x1b[C"


class Shot(NamedTuple):
    demo: str
    size: tuple[int, int]
    seconds: float
    first_keys: str = ""
    last_keys: str = ""


SHOTS = {
    "welcome": Shot("welcome", (110, 30), 3.0, "t"),
    "galton": Shot("galton", (110, 35), 45.0),
    "plots": Shot("welcome", (160, 42), 3.8, "pr-B"),
    "editor": Shot("slopes", (110, 30), 0.0, last_keys="e" + UP * 7 + "w" + RIGHT * 10 + UP * 3),
}


def take(shot: Shot, state_folder: str) -> str:
    environment = {"XDG_STATE_HOME": state_folder}  # so that no unsaved edits are offered
    with Terminal([*TERMBOUNCE, shot.demo], shot.size, environment) as terminal:

        def has_run_long_enough() -> bool:
            shown = re.search(r"Time +([\d.]+) s", terminal.text)
            return "AT REST" in terminal.text or bool(shown and float(shown[1]) >= shot.seconds)

        terminal.wait_for_text("Gravity")
        terminal.send(shot.first_keys)
        terminal.wait_for(has_run_long_enough, PATIENCE)
        if shot.last_keys:
            terminal.send(shot.last_keys)
            terminal.wait_for_silence(SETTLING)
        terminal.wait_for_silence(FRAME_GAP)
        return svg_of(terminal.screen)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as state_folder:
        for name in sys.argv[1:] or SHOTS:
            path = FOLDER / f"{name}.svg"
            path.write_text(take(SHOTS[name], state_folder), encoding="utf-8")
            print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
