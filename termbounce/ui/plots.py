"""The plots: the selected ball's height and velocity, the energies, and the speeds."""

import math
from collections.abc import Callable

import numpy as np

from termbounce.render.cells import Cells
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.series import WINDOW_STEPS, Motion
from termbounce.sandbox.state import STEP_RATE
from termbounce.ui.axis import Axis
from termbounce.ui.chart import Chart, Line
from termbounce.ui.layout import FOUR_PLOTS_ACROSS
from termbounce.ui.sandbox_widget import SandboxWidget
from termbounce.ui.themes import amber, blue, green, red

SHORTEST_SPAN = 2  # s on the time axis, at the start of a run
LONGEST_SPAN = WINDOW_STEPS // STEP_RATE  # s
SMALLEST_GRID = (36, 8)  # columns and rows; a smaller panel shows one plot
GAP = 1  # column after each plot
NO_BALL = -2  # an id that no record holds


class Plots(SandboxWidget):
    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._plots = (self._height, self._velocity, self._energy, self._speeds)
        self._enlarged: int | None = None

    def enlarge_next(self) -> None:
        """Go through the plots one at a time, then back to all four."""
        following = 0 if self._enlarged is None else self._enlarged + 1
        self._enlarged = following if following < len(self._plots) else None

    def draw(self, width: int, height: int) -> Cells:
        plots: tuple[Callable[[Chart], None], ...] = self._plots
        across, down = (4, 1) if width + 1 >= FOUR_PLOTS_ACROSS else (2, 2)
        is_cramped = width < SMALLEST_GRID[0] or (down > 1 and height < SMALLEST_GRID[1])
        if self._enlarged is not None or is_cramped:
            plots, across, down = (plots[self._enlarged or 0],), 1, 1
        cells = Cells(width, height)
        chart_width, chart_height = max(width // across - GAP, 1), height // down
        for index, plot in enumerate(plots):
            chart = Chart(chart_width, chart_height, self.palette, self.linked_app.glyphs)
            plot(chart)
            row, column = divmod(index, across)
            cells.paste(column * (chart_width + GAP), row * chart_height, chart.cells)
        return cells

    def _height(self, chart: Chart) -> None:
        motion, row = self._motion(), self.sandbox.selected_row
        line = Line("no ball", "no ball", self.palette.muted, motion.height)
        if row is not None:
            name, color = self.name_and_color(row)
            name = name or f"ball {self.sandbox.selected}"
            line = Line(name, name, color, motion.height)
        chart.lines("Height", "m", motion.time, self._time_axis(), [line])

    def _velocity(self, chart: Chart) -> None:
        motion, palette = self._motion(), self.palette
        lines = [
            Line("vx", "vx", amber(palette), motion.vx),
            Line("vy", "vy", blue(palette), motion.vy),
        ]
        chart.lines("Velocity", "m/s", motion.time, self._time_axis(), lines)

    def _energy(self, chart: Chart) -> None:
        sandbox, palette = self.sandbox, self.palette
        energies = sandbox.series.energies(sandbox.state, sandbox.shown_step)
        lines = [
            Line("kinetic", "KE", green(palette), energies.kinetic),
            Line("potential", "PE", blue(palette), energies.potential),
            Line("lost", "lost", red(palette), energies.lost),
            Line("total", "sum", palette.text, energies.total),
        ]
        chart.lines("Energy", "J", energies.time, self._time_axis(), lines)

    def _speeds(self, chart: Chart) -> None:
        speeds = np.abs(self.sandbox.simulation.balls.velocity)
        chart.histogram("Speeds", "m/s", speeds, green(self.palette))

    def _motion(self) -> Motion:
        sandbox = self.sandbox
        ball_id = NO_BALL if sandbox.selected is None else sandbox.selected
        return sandbox.series.motion(sandbox.state, sandbox.shown_step, ball_id)

    def _time_axis(self) -> Axis:
        """It moves by whole seconds: a plot that slid would be sent anew with every update."""
        end = max(math.ceil(self.sandbox.shown_step / STEP_RATE), SHORTEST_SPAN)
        return Axis(max(end - LONGEST_SPAN, 0), end)
