"""The plots: one registry of what can be plotted, and the panel that shows some of it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.balls import SHAPES, Balls
from termbounce.physics.simulation import STEP_RATE
from termbounce.render.cells import Cells
from termbounce.render.palette import Palette
from termbounce.sandbox.series import WINDOW_STEPS, Motion, Series, Totals
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.schema import Plot
from termbounce.ui.chart import Axis, Chart, Curve, Model
from termbounce.ui.facts import angular_momentum, pivot_of
from termbounce.ui.sandbox_widget import SandboxWidget
from termbounce.ui.themes import amber, blue, green, red

USUAL_PLOTS: tuple[Plot, ...] = ("height", "velocity", "energy", "speeds")
CROWD_PLOTS: tuple[Plot, ...] = ("speeds", "energy", "height", "velocity")
CROWD = 50  # balls in a scene's swarms; among so many, one ball's height says little
NARROWEST_PLOT = 34  # columns; fewer plots are shown, rather than narrower ones
SHORTEST_SPAN = 2 * STEP_RATE  # steps on the time axis, at the start of a run
GAP = 1  # column after each plot
FEWEST_FOR_MAXWELL = 10  # balls; fewer make no distribution
MOST_MASSES = 200  # that Maxwell's curve is summed over; they stand for the rest


class Run(NamedTuple):
    """The records of one run up to a step, with the colours to plot them in."""

    series: Series
    end: int
    selected: int | None
    name: str  # of the selected body
    color: int
    pivot: complex
    palette: Palette

    @property
    def motion(self) -> Motion:
        return self.series.motion(self.end, self.selected)

    @property
    def totals(self) -> Totals:
        return self.series.totals(self.end)

    def line(self, values_of: Callable[[Motion], Floats]) -> list[Curve]:
        motion = self.motion
        return [Curve(self.name, self.name, self.color, motion.time, values_of(motion))]

    def parts(self, symbol: str, time: Floats, vectors: Vectors) -> list[Curve]:
        x, y = f"{symbol}x", f"{symbol}y"
        return [
            Curve(x, x, amber(self.palette), time, vectors.real, datum="x"),
            Curve(y, y, blue(self.palette), time, vectors.imag, datum="y"),
        ]

    def vector(self, symbol: str, vectors_of: Callable[[Motion], Vectors]) -> list[Curve]:
        motion = self.motion
        return self.parts(symbol, motion.time, vectors_of(motion))


class Subject(NamedTuple):
    """What a plot is drawn from."""

    runs: Sequence[Run]  # the present one, and then any before it
    span: Axis  # of time
    balls: Balls


class Kind(NamedTuple):
    subject: str  # for the command palette
    draw: Callable[[Chart, Subject], None]
    is_of_a_body: bool = True


def _in_time(
    title: str, unit: str, lines_of: Callable[[Run], list[Curve]]
) -> Callable[[Chart, Subject], None]:
    def draw(chart: Chart, subject: Subject) -> None:
        chart.lines(title, unit, subject.span, *map(lines_of, subject.runs))

    return draw


def _energies(run: Run) -> list[Curve]:
    palette, (time, kinetic, potential, lost, total, *_) = run.palette, run.totals
    return [
        Curve("kinetic", "KE", green(palette), time, kinetic),
        Curve("potential", "PE", blue(palette), time, potential, datum="potential"),
        Curve("lost", "lost", red(palette), time, lost),
        Curve("total", "sum", palette.text, time, total, datum="potential"),
    ]


def _momenta(run: Run) -> list[Curve]:
    totals = run.totals
    return run.parts("p", totals.time, totals.momentum)


def _angular_momenta(run: Run) -> list[Curve]:
    totals, pivot = run.totals, run.pivot
    total = angular_momentum(-pivot, totals.momentum, totals.angular_momentum)
    own = run.line(
        lambda m: angular_momentum(m.position - pivot, m.mass * m.velocity, m.spin_momentum)
    )
    return [*own, Curve("total", "sum", run.palette.text, totals.time, total)]


def _phase(chart: Chart, subject: Subject) -> None:
    """Along the axis on which the body has ranged further."""
    run, motions = subject.runs[0], [each.motion for each in subject.runs]
    known = motions[0].position[np.isfinite(motions[0].position)]
    is_level = len(known) and np.ptp(known.real) >= np.ptp(known.imag)
    axis, part = ("x", np.real) if is_level else ("y", np.imag)
    lines = (
        Curve(run.name, run.name, run.color, part(m.position), part(m.velocity)) for m in motions
    )
    chart.orbit(f"Phase v{axis} by {axis}", ("m", "m/s"), *lines)


def _speeds(chart: Chart, subject: Subject) -> None:
    balls, palette, model = subject.balls, subject.runs[0].palette, None
    speeds = np.abs(balls.velocity)
    if len(speeds) >= FEWEST_FOR_MAXWELL and (balls.mass * speeds**2).mean() > 0:
        density = partial(maxwell_density, balls.mass, speeds)
        model = Model("Maxwell", "Maxwell", amber(palette), density)
    chart.histogram("Speeds", "m/s", speeds, green(palette), model)


def maxwell_density(masses: Floats, speeds: Floats, at: Floats) -> Floats:
    """Balls for each m/s in a plane gas in equilibrium, with these masses and this much energy.

    A ball's speed has the density (m v / kT) exp(-m v^2 / 2kT), where kT is the mean of m v^2 / 2.
    """
    temperature = (masses * speeds**2).mean() / 2
    sample = masses[:: len(masses) // MOST_MASSES + 1, None] / temperature
    return np.asarray(len(masses) * (sample * at * np.exp(-sample * at**2 / 2)).mean(axis=0))


# A new plot is a line here, and its name in the schema's `Plot`.
# fmt: off
PLOTS: dict[Plot, Kind] = {
    "height": Kind("the selected body's height",
        _in_time("Height", "m", lambda run: run.line(lambda m: m.position.imag))),
    "position": Kind("the selected body's position",
        _in_time("Position", "m", lambda run: run.vector("", lambda m: m.position))),
    "velocity": Kind("the selected body's velocity",
        _in_time("Velocity", "m/s", lambda run: run.vector("v", lambda m: m.velocity))),
    "acceleration": Kind("the selected body's acceleration",
        _in_time("Acceleration", "m/s²", lambda run: run.vector("a", lambda m: m.acceleration))),
    "force": Kind("the net force on the selected body",
        _in_time("Net force", "N", lambda run: run.vector("F", lambda m: m.mass * m.acceleration))),
    "rotation": Kind("the selected body's rotation",
        _in_time("Rotation", "°", lambda run: run.line(lambda m: np.degrees(m.angle)))),
    "angular_momentum": Kind("angular momentum, of the selected body and of all",
        _in_time("Angular momentum", "kg m²/s", _angular_momenta)),
    "phase": Kind("the selected body's phase space", _phase),
    "momentum": Kind("the total momentum", _in_time("Momentum", "N s", _momenta), False),
    "energy": Kind("the energies", _in_time("Energy", "J", _energies), False),
    "speeds": Kind("the speeds, with Maxwell's curve", _speeds, False),
}
# fmt: on


class Plots(SandboxWidget):
    """As many of the chosen plots as can be read side by side, or any one alone."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._enlarged: Plot | None = None

    @property
    def shown(self) -> tuple[Plot, ...]:
        room = max(self.size.width // NARROWEST_PLOT, 1)
        return self._meaningful((self._enlarged,)) if self._enlarged else self._chosen[:room]

    def enlarge_next(self) -> None:
        """Go through all the plots one at a time, then back to the chosen ones."""
        order = self._meaningful((*self._chosen, *PLOTS))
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
        cells, shown, subject = Cells(width, height), self.shown, self._subject()
        chart_width = max(width // len(shown) - GAP, 1)
        for index, plot in enumerate(shown):
            chart = Chart(chart_width, height, self.palette, self.linked_app.glyphs)
            PLOTS[plot].draw(chart, subject)
            cells.paste(index * (chart_width + GAP), 0, chart.cells)
        return cells

    @property
    def _chosen(self) -> tuple[Plot, ...]:
        is_crowded = sum(swarm.count for swarm in self.sandbox.scene.swarm) >= CROWD
        usual = CROWD_PLOTS if is_crowded else USUAL_PLOTS
        return self._meaningful(self.viewer.view.plots or usual)

    def _meaningful(self, plots: Sequence[Plot]) -> tuple[Plot, ...]:
        """Where there is no gravity there is no height, and the position stands in."""
        height: Plot = "height" if self.sandbox.simulation.gravity else "position"
        return tuple(dict.fromkeys(height if plot == "height" else plot for plot in plots))

    def _subject(self) -> Subject:
        viewer, simulation, palette = self.viewer, self.sandbox.simulation, self.palette
        name, color = "none selected", palette.muted
        if (row := viewer.selected_row) is not None:
            name, color = self.name_and_color(row)
            name = name or f"{SHAPES[simulation.balls.shape[row]]} {viewer.selected}"
        now, former = self.sandbox.shown_step, viewer.former
        run = Run(viewer.series, now, viewer.selected, name, color, pivot_of(simulation), palette)
        # The axis moves by whole seconds of play: one that slid would be sent anew each time.
        last = max(now, SHORTEST_SPAN, min(former.end, WINDOW_STEPS) if former else 0)
        last = math.ceil(last / STEP_RATE) * STEP_RATE
        runs = [run]
        if former:
            runs.append(run._replace(series=former.series, end=min(last, former.end)))
        return Subject(
            runs,
            Axis(max(last - WINDOW_STEPS, 0) * simulation.dt, last * simulation.dt),
            simulation.balls,
        )
