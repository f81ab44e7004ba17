"""Still figures: a world as it is now, and a strobe picture of a run."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from termbounce.physics.readings import SurfaceReading
from termbounce.physics.simulation import Simulation
from termbounce.pictures import MOST_IMAGES, ink
from termbounce.pictures.instants import Instant, draw_names
from termbounce.pictures.scenery import draw_gate_readings, draw_stage, draw_surfaces
from termbounce.pictures.traces import Traces
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Scene
from termbounce.text import printable

PLOT_SIZE = 6.3  # inches along the world's longer side: with the margins, a page's text width
SMALLEST_PLOT = 3.6 + 0.8j  # inches, to leave room for the captions
MARGINS = 0.7 + 0.85j  # inches
PRINT_DPI, NOTEBOOK_DPI = 300, 100
FIRST_ALPHA, LAST_ALPHA = 0.45, 0.85  # of the flashes before the final one, which is solid
BROKEN_ALPHA = 0.2  # of a surface that has gone by the end
LONGEST_TITLE = 40  # characters

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "svg.fonttype": "none",  # text stays text, in any script
    "pdf.fonttype": 42,  # TrueType, which publishers ask for
    "svg.hashsalt": "termbounce",  # this and no dates: the same run gives the same file
}
NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw_world(ax: Axes, simulation: Simulation) -> None:
    draw_stage(ax, simulation.scene)
    draw_surfaces(ax, fixed_surfaces(simulation))
    Instant.of(simulation).draw(ax)
    draw_gate_readings(ax, simulation)
    draw_names(ax, simulation)


def fixed_surfaces(simulation: Simulation) -> list[SurfaceReading]:
    return [surface for surface in simulation.surfaces() if surface.table.motion is None]


def snapshot(simulation: Simulation) -> bytes:
    """The world as it is now, as a PNG for a screen."""
    with page(simulation.scene, NOTEBOOK_DPI) as (figure, ax):
        draw_world(ax, simulation)
        set_caption(ax, f"t = {ink.measure(simulation.time, 's')}")
        return _file_of(figure, "png")


def strobe(simulation: Simulation, run: Iterable[bool], every: float, form: str) -> bytes:
    """A file with every flash in one picture. `run` steps the world and says when one is due."""
    at_first = fixed_surfaces(simulation)
    traces = Traces(simulation)
    flashes, images = [], 0
    for is_due in run:
        traces.extend()
        if is_due:
            flashes.append(Instant.of(simulation))
            if (images := images + flashes[-1].images) > MOST_IMAGES:
                problem = f"by {simulation.time:g} s the flashes show over {MOST_IMAGES:,} things"
                raise SceneError(problem, cure="Raise --every or lower --seconds.")

    with page(simulation.scene, PRINT_DPI) as (figure, ax):
        ax.grid(color="0.9", linewidth=0.4)  # for reading off positions
        left = {surface.id for surface in simulation.surfaces()}
        draw_surfaces(ax, [each for each in at_first if each.id not in left], BROKEN_ALPHA)
        traces.draw(ax)
        alphas = np.linspace(FIRST_ALPHA, LAST_ALPHA, len(flashes) - 1).tolist()
        for flash, alpha in zip(flashes[:-1], alphas, strict=True):
            for artist in flash.draw(ax, alpha):
                artist.set(rasterized=images > 10 * ink.MOST_AS_VECTORS, zorder=ink.FLASHES)
        draw_world(ax, simulation)
        timing = f"every {ink.measure(every, 's')}, to {ink.measure(simulation.time, 's')}"
        set_caption(ax, timing if len(flashes) > 1 else "t = 0 s")
        return _file_of(figure, form)


@contextmanager
def page(scene: Scene, dpi: float) -> Iterator[tuple[Figure, Axes]]:
    """A titled figure of the world's shape, whatever the user's own Matplotlib settings are."""
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figure_size(scene), dpi, layout="compressed")
        ax = figure.add_subplot()
        title = scene.title[:LONGEST_TITLE] + "..." * (len(scene.title) > LONGEST_TITLE)
        ax.set_title(printable(title), loc="left", **ink.AS_TYPED)
        yield figure, ax


def figure_size(scene: Scene) -> tuple[float, float]:
    plot = complex(*scene.world.size) * PLOT_SIZE / max(scene.world.size)
    width, height = max(plot.real, SMALLEST_PLOT.real), max(plot.imag, SMALLEST_PLOT.imag)
    return width + MARGINS.real, height + MARGINS.imag


def set_caption(ax: Axes, text: str) -> Artist:
    return ax.set_title(text, loc="right", fontsize=ink.FONT_SIZE, color="0.35")


def _file_of(figure: Figure, form: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form, metadata=NO_DATE.get(form))
    return file.getvalue()
