"""The same picture drawn the plain way, with `Static.update`: `baseline SCENE`."""

import sys
from itertools import cycle
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from benchmarks.drawing import CELL_ASPECT, STEPS_PER_FRAME
from benchmarks.ssh.remote import GRAVITIES
from termbounce.physics.simulation import Simulation
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport, canvas_aspect
from termbounce.scene.loading import load
from termbounce.scene.stretching import stretched
from termbounce.terminal.strips import strip_of


class Baseline(App[None]):
    CSS = "#status { height: 1; } #canvas { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [("q", "quit"), ("g", "gravity")]

    def compose(self) -> ComposeResult:
        self.status, self.canvas = Static(id="status"), Static(id="canvas")
        yield from (self.status, self.canvas)

    def on_mount(self) -> None:
        columns, rows = self.size.width, self.size.height - 1
        aspect = canvas_aspect(columns, rows, CELL_ASPECT)
        self.simulation = Simulation(stretched(load(sys.argv[1]), aspect))
        self.view = Viewport(self.simulation.size, columns, rows, CELL_ASPECT)
        self.painter = Painter()
        self.gravities = cycle(GRAVITIES)
        self.action_gravity()
        self.set_interval(1 / 30, self.show_frame)

    def action_gravity(self) -> None:
        self.gravity = next(self.gravities)

    def show_frame(self) -> None:
        for _ in range(STEPS_PER_FRAME):
            self.simulation.step()
        cells = self.painter.paint(self.simulation, self.view, DARK, "braille")
        strips = (strip_of(cells, row, Style()) for row in range(cells.height))
        lines = (Text.assemble(*((s.text, s.style or "") for s in strip)) for strip in strips)
        self.canvas.update(Text("\n").join(lines), layout=False)
        status = f"Gravity {self.gravity} Time {self.simulation.time:.2f} s".rjust(self.size.width)
        self.status.update(status, layout=False)


if __name__ == "__main__":
    Baseline().run()
