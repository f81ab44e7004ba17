"""Bytes and CPU time for a frame: `python -m benchmarks.drawing`.

The canvas fills the whole terminal. A frame is painted, compared with the last and encoded;
the physics between frames is not timed.
"""

import argparse
import statistics
import time
from collections import deque
from dataclasses import dataclass
from math import inf

import numpy as np

from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.render.escapes import Encoder
from termbounce.render.overlays import Overlays, Snapshot
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport, canvas_aspect
from termbounce.scene.loading import load, parse
from termbounce.scene.schema import Scene
from termbounce.scene.stretching import stretched
from termbounce.terminal.replies import probe
from termbounce.terminal.sender import Sender, Wanted

STEPS_PER_FRAME = 2
TRAIL_SECONDS = 1.2
CELL_ASPECT = 2.0
HEAVY_FRAMES = 10  # at most, for the loads whose physics is slow


@dataclass(frozen=True)
class Load:
    name: str
    scene: Scene
    size: tuple[int, int]
    target: str = ""
    has_marks: bool = False  # trails and arrows
    is_heavy: bool = False


def gas(count: int, radius: float, collisions: bool = True) -> str:
    """A scene file of elastic balls that fill the screen and never come to rest."""
    return f"""
        [world]
        stretch = true
        ball_collisions = {str(collisions).lower()}

        [[swarm]]
        count = {count}
        radius = {radius}
        speed = 3.0
        restitution = 1.0
        friction = 0.0
    """


def loads() -> list[Load]:
    angles = np.linspace(0, 40 * np.pi, 20_001)
    spiral = 8 + 4.5j + (0.5 + angles / 35) * np.exp(1j * angles)
    walls = f"[[wall]]\npoints = {np.column_stack([spiral.real, spiral.imag]).tolist()}"
    boxes = "".join(
        f"[[box]]\nposition = [{0.5 + n % 25 * 0.62}, {0.5 + n // 25 * 0.42}]\nsize = [0.3, 0.2]\n"
        f"spin = {n % 7}\n"
        for n in range(500)
    )
    welcome, crowd = load("welcome"), parse(gas(2_000, 0.04))
    return [
        Load("10 balls with trails", welcome, (80, 24), "775 B"),
        Load("10 balls with trails and arrows", welcome, (80, 24), has_marks=True),
        Load("200 balls", parse(gas(200, 0.12)), (80, 24)),
        Load("2,000 balls", crowd, (200, 50), "22,000 B, 5 ms"),
        Load("2,000 balls, trails and arrows", crowd, (200, 50), has_marks=True),
        Load("200,000 balls", parse(gas(200_000, 0.003, False)), (200, 50), is_heavy=True),
        Load("20,000 wall segments", parse(gas(10, 0.04) + walls), (200, 50), is_heavy=True),
        Load("500 boxes", parse(boxes), (200, 50), is_heavy=True),
        Load("one ball, 9 m across", parse(gas(1, 4.4)), (200, 50)),
    ]


def measure(case: Load, frames: int) -> tuple[float, float]:
    """The mean bytes and the median CPU milliseconds of a frame, after the first."""
    columns, rows = case.size
    simulation = Simulation(stretched(case.scene, canvas_aspect(columns, rows, CELL_ASPECT)))
    view = Viewport(simulation.size, columns, rows, CELL_ASPECT)
    painter, sender, encoder = Painter(), Sender(), Encoder()
    is_picture = np.ones((rows, columns), bool)
    seconds = case.scene.view.trails or TRAIL_SECONDS * case.has_marks
    trails = deque(maxlen=round(seconds * STEP_RATE))
    overlays = Overlays(trails=trails, trail_seconds=seconds, arrows=case.has_marks)
    sizes, times = [], []
    for _ in range(1 + (min(frames, HEAVY_FRAMES) if case.is_heavy else frames)):
        for _ in range(STEPS_PER_FRAME):
            simulation.step()
            if seconds:
                trails.append(Snapshot.of(simulation))
        start = time.process_time()
        cells = painter.paint(simulation, view, DARK, "braille", overlays)
        frame = sender.next_frame(Wanted(cells, is_picture), encoder, inf)
        times.append(time.process_time() - start)
        sizes.append(len(frame.data) + len(probe(columns)))
    return statistics.mean(sizes[1:]), 1000 * statistics.median(times[1:])


def table_row(case: Load, frames: int) -> str:
    size, milliseconds = measure(case, frames)
    terminal = "{}x{}".format(*case.size)
    return f"| {case.name} | {terminal} | {size:,.0f} | {milliseconds:.1f} | {case.target} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=300, help="frames for each load (300)")
    frames = parser.parse_args().frames
    print("| load | terminal | bytes a frame | CPU ms a frame | target |\n|---|---|---|---|---|")
    for case in loads():
        print(table_row(case, frames), flush=True)


if __name__ == "__main__":
    main()
