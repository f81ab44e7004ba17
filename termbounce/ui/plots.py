"""The plots: the selected ball's motion, the world's energy and momentum, and the speeds."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.simulation import STEP_RATE
from termbounce.render.cells import Cells
from termbounce.sandbox.series import WINDOW_STEPS, Motion
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.schema import Plot
from termbounce.ui.axis import Axis
from termbounce.ui.chart import Chart, Line, Model
from termbounce.ui.sandbox_widget import SandboxWidget
from termbounce.ui.themes import amber, blue, green, red

PLOT_SUBJECTS: dict[Plot, str] = {
    "height": "the selected ball's height",
    "position": "the selected ball's position",
    "velocity": "the selected ball's velocity",
    "acceleration": "the selected ball's acceleration",
    "phase": "the selected ball's phase space",
    "momentum": "the total momentum",
    "energy": "the energies",
    "speeds": "the speeds, with Maxwell's curve",
}
PLOTS_OF_A_BALL: tuple[Plot, ...] = ("height", "position", "velocity", "acceleration", "phase")
USUAL_PLOTS: tuple[Plot, ...] = ("height", "velocity", "energy", "speeds")
CROWD_PLOTS: tuple[Plot, ...] = ("speeds", "energy", "height", "velocity")
CROWD = 50  # balls in a scene's swarms; among so many, one ball's height says little
NARROWEST_PLOT = 34  # columns; fewer plots are shown, rather than narrower ones
SHORTEST_SPAN = 2  # s on the time axis, at the start of a run
LONGEST_SPAN = WINDOW_STEPS // STEP_RATE  # s
GAP = 1  # column after each plot
FEWEST_FOR_MAXWELL = 10  # balls; fewer make no distribution
MOST_MASSES = 200  # that Maxwell's curve is summed over; they stand for the rest


class Plots(SandboxWidget):
    """As many of the chosen plots as can be read side by side, or any one alone."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._enlarged: Plot | None = None
        self._drawers: dict[Plot, Callable[[Chart], None]] = {
            "height": self._height,
            "position": self._position,
            "velocity": self._velocity,
            "acceleration": self._acceleration,
            "phase": self._phase,
            "momentum": self._momentum,
            "energy": self._energy,
            "speeds": self._speeds,
        }

    @property
    def shown(self) -> tuple[Plot, ...]:
        room = max(self.size.width // NARROWEST_PLOT, 1)
        return (self._enlarged,) if self._enlarged else self._chosen[:room]

    def enlarge_next(self) -> None:
        """Go through all the plots one at a time, then back to the chosen ones."""
        order = list(dict.fromkeys((*self._chosen, *PLOT_SUBJECTS)))
        is_one_alone = self.display and len(self.shown) == 1
        following = order.index(self.shown[0]) + 1 if is_one_alone else 0
        self._enlarged = order[following] if following < len(order) else None

    def show_all(self) -> None:
        self._enlarged = None

    def put_first(self, plot: Plot) -> None:
        others = tuple(other for other in self._chosen if other != plot)
        chosen = (plot, *others)[: max(len(self._chosen), len(USUAL_PLOTS))]
        self.viewer.look(replace(self.viewer.view, plots=chosen))
        self.show_all()

    def draw(self, width: int, height: int) -> Cells:
        cells, shown = Cells(width, height), self.shown
        chart_width = max(width // len(shown) - GAP, 1)
        for index, plot in enumerate(shown):
            chart = Chart(chart_width, height, self.palette, self.linked_app.glyphs)
            self._drawers[plot](chart)
            cells.paste(index * (chart_width + GAP), 0, chart.cells)
        return cells

    @property
    def _chosen(self) -> tuple[Plot, ...]:
        is_crowded = sum(swarm.count for swarm in self.sandbox.scene.swarm) >= CROWD
        return self.viewer.view.plots or (CROWD_PLOTS if is_crowded else USUAL_PLOTS)

    def _height(self, chart: Chart) -> None:
        motion = self._motion()
        line = self._line_of_ball(motion.position.imag)
        chart.lines("Height", "m", motion.time, self._time_axis(), [line])

    def _position(self, chart: Chart) -> None:
        motion = self._motion()
        self._components(chart, "Position", "m", "", motion.time, motion.position)

    def _velocity(self, chart: Chart) -> None:
        motion = self._motion()
        self._components(chart, "Velocity", "m/s", "v", motion.time, motion.velocity)

    def _acceleration(self, chart: Chart) -> None:
        motion = self._motion()
        self._components(chart, "Acceleration", "m/s²", "a", motion.time, motion.acceleration)

    def _phase(self, chart: Chart) -> None:
        """Along the axis on which the ball has ranged further."""
        _, position, velocity, _ = self._motion()
        known = position[np.isfinite(position)]
        is_level = len(known) and np.ptp(known.real) >= np.ptp(known.imag)
        axis, part = ("x", np.real) if is_level else ("y", np.imag)
        line = self._line_of_ball(part(velocity))
        chart.orbit(f"Phase v{axis} by {axis}", ("m", "m/s"), part(position), line)

    def _momentum(self, chart: Chart) -> None:
        sandbox = self.sandbox
        time, momenta = self.viewer.series.momenta(sandbox.state, sandbox.shown_step)
        self._components(chart, "Momentum", "kg m/s", "p", time, momenta)

    def _energy(self, chart: Chart) -> None:
        sandbox, palette = self.sandbox, self.palette
        energies = self.viewer.series.energies(sandbox.state, sandbox.shown_step)
        lines = [
            Line("kinetic", "KE", green(palette), energies.kinetic),
            Line("potential", "PE", blue(palette), energies.potential),
            Line("lost", "lost", red(palette), energies.lost),
            Line("total", "sum", palette.text, energies.total),
        ]
        chart.lines("Energy", "J", energies.time, self._time_axis(), lines)

    def _speeds(self, chart: Chart) -> None:
        balls, model = self.sandbox.simulation.balls, None
        speeds = np.abs(balls.velocity)
        if len(speeds) >= FEWEST_FOR_MAXWELL and (balls.mass * speeds**2).mean() > 0:
            density = partial(maxwell_density, balls.mass, speeds)
            model = Model("Maxwell", "Maxwell", amber(self.palette), density)
        chart.histogram("Speeds", "m/s", speeds, green(self.palette), model)

    def _components(
        self, chart: Chart, title: str, unit: str, symbol: str, time: Floats, vectors: Vectors
    ) -> None:
        lines = [
            Line(f"{symbol}x", f"{symbol}x", amber(self.palette), vectors.real),
            Line(f"{symbol}y", f"{symbol}y", blue(self.palette), vectors.imag),
        ]
        chart.lines(title, unit, time, self._time_axis(), lines)

    def _line_of_ball(self, values: Floats) -> Line:
        row = self.viewer.selected_row
        if row is None:
            return Line("no ball", "no ball", self.palette.muted, values)
        name, color = self.name_and_color(row)
        name = name or f"ball {self.viewer.selected}"
        return Line(name, name, color, values)

    def _motion(self) -> Motion:
        sandbox = self.sandbox
        return self.viewer.series.motion(sandbox.state, sandbox.shown_step, self.viewer.selected)

    def _time_axis(self) -> Axis:
        """It moves by whole seconds: a plot that slid would be sent anew with every update."""
        end = max(math.ceil(self.sandbox.shown_step / STEP_RATE), SHORTEST_SPAN)
        return Axis(max(end - LONGEST_SPAN, 0), end)


def maxwell_density(masses: Floats, speeds: Floats, at: Floats) -> Floats:
    """Balls for each m/s in a plane gas in equilibrium, with these masses and this much energy.

    A ball's speed has the density (m v / kT) exp(-m v^2 / 2kT), where kT is the mean of m v^2 / 2.
    """
    temperature = (masses * speeds**2).mean() / 2
    sample = masses[:: len(masses) // MOST_MASSES + 1, None] / temperature
    return np.asarray(len(masses) * (sample * at * np.exp(-sample * at**2 / 2)).mean(axis=0))
