"""One demo for a long time, with its history, its series and its picture, as in the app."""

import time
import traceback

import numpy as np

from benchmarks.soak.outcome import Outcome, peak_megabytes
from termbounce.physics.simulation import STEP_RATE
from termbounce.render.overlays import Overlays
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport
from termbounce.sandbox import commands
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.loading import load

COLUMNS = ("demo", "balls at the end", "tunnelled", "MB at half time", "MB at the end", "CPU s")
CANVAS = (120, 40)  # cells
ALLOWED_GROWTH = 0.05  # of the memory at half time: the allocator's slack
SHORTEST_FOR_MEMORY = 6  # minutes; in a shorter run the past is still filling at half time


def run(name: str, minutes: float) -> Outcome:
    started, faults = time.process_time(), []
    sandbox, painter = Sandbox(load(name)), Painter()
    viewer = Viewer(sandbox)
    steps, half_time = round(minutes * 60 * STEP_RATE), 0.0
    try:
        _play(viewer, painter, steps // 2)
        half_time = peak_megabytes()
        _play(viewer, painter, steps)
        at_end, count = peak_megabytes(), len(sandbox.simulation.balls)
        if sandbox.state.method != "continuous":
            # The counter does not say whose ball it was, so ask again with none discrete.
            sandbox.restart()
            sandbox.do(commands.SwitchMethod())
            _play(viewer, painter, steps)
    except Exception as error:
        traceback.print_exc()
        return Outcome((name, *["-"] * (len(COLUMNS) - 1)), [repr(error)])
    tunnelled = sandbox.simulation.ledger.tunnelled
    if tunnelled:
        faults.append("a continuous ball went through a wall")
    if minutes >= SHORTEST_FOR_MEMORY and at_end > half_time * (1 + ALLOWED_GROWTH):
        faults.append("memory grows")
    figures = (count, tunnelled, half_time, at_end, time.process_time() - started)
    return Outcome((name, *(f"{figure:.0f}" for figure in figures)), faults)


def _play(viewer: Viewer, painter: Painter, last_step: int) -> None:
    sandbox = viewer.sandbox
    while (steps_left := last_step - sandbox.simulation.steps) > 0:
        sandbox.travel(min(steps_left, STEP_RATE // 2))
        simulation = sandbox.simulation
        if not np.isfinite(simulation.balls.position + simulation.balls.velocity).all():
            raise ArithmeticError(f"a ball's state is not finite at {simulation.time:.2f} s")
        view = Viewport(simulation.size, *CANVAS)
        painter.paint(simulation, view, DARK, "braille", Overlays(selected=viewer.selected))
