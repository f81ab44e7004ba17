"""Makes the manual's pictures: `python -m docs.make_pictures [FILE...]`.

All but the strobe figure show the real app, running in a pseudo-terminal. Use a quiet machine.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from docs.screen_gif import Frame, gif_of
from docs.screen_svg import rows_of, svg_of
from tests.terminal.harness import TERMBOUNCE, Terminal

FOLDER = Path(__file__).parent / "pictures"
PATIENCE = 300  # s
SETTLING = 1.0  # s for the last keys to take effect
FRAME_GAP = 0.005  # s of silence that mark the end of a frame
SHORTEST_FRAME = 0.025  # s: browsers slow down a GIF whose frames come much sooner
UP, RIGHT = "\x1b[A", "\x1b[C"


class Shot(NamedTuple):
    demo: str
    size: tuple[int, int]
    seconds: float  # of the scene, before the camera starts
    first_keys: str = ""
    last_keys: str = ""


FILM_SIZE = 80, 24
FILM = (  # each shot, and how many seconds of it
    (Shot("welcome", FILM_SIZE, 0.0), 4),
    (Shot("tower", FILM_SIZE, 1.0), 3),
    (Shot("galton", FILM_SIZE, 20.0), 2),
)

THROW = """
title = "A bouncing ball"
world = { size = [12, 4] }
ball = [{ position = [0.5, 2], speed = 6, angle = 65, radius = 0.12, restitution = 0.75 }]
"""


@contextmanager
def app_at(shot: Shot) -> Iterator[Terminal]:
    with Terminal([*TERMBOUNCE, shot.demo, "--fps", "20"], shot.size) as terminal:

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
        yield terminal


def still(shot: Shot, path: Path) -> None:
    with app_at(shot) as terminal:
        path.write_text(svg_of(terminal.screen), encoding="utf-8")


def film(path: Path) -> None:
    frames = []
    for shot, seconds in FILM:
        with app_at(shot) as terminal:
            start = shown_at = time.monotonic()
            while shown_at < start + seconds:
                rows = rows_of(terminal.screen)
                if not terminal.run_for(shown_at + SHORTEST_FRAME - time.monotonic()):
                    terminal.pump(SETTLING)
                terminal.wait_for_silence(FRAME_GAP)
                frames.append(Frame(rows, time.monotonic() - shown_at))
                shown_at += frames[-1].seconds
    path.write_bytes(gif_of(frames))


def strobe(path: Path) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as scene:
        print(THROW, file=scene, flush=True)
        subprocess.run([*TERMBOUNCE, "picture", scene.name, "-o", path, "--seconds=5"], check=True)


DRAWING_A_WALL = "e" + UP * 7 + "w" + RIGHT * 10 + UP * 3
PICTURES = {
    "termbounce.gif": film,
    "galton.svg": partial(still, Shot("galton", (110, 35), 42.0)),
    "plots.svg": partial(still, Shot("welcome", (160, 42), 3.8, "pr-B")),
    "editor.svg": partial(still, Shot("slopes", (110, 30), 0.0, last_keys=DRAWING_A_WALL)),
    "strobe.svg": strobe,
}


def main() -> None:
    with tempfile.TemporaryDirectory() as state_folder:
        os.environ["XDG_STATE_HOME"] = state_folder  # so that no unsaved edits are offered
        for name in sys.argv[1:] or PICTURES:
            PICTURES[name](FOLDER / name)
            print(f"{name}: {(FOLDER / name).stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
