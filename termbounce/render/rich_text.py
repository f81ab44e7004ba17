"""The picture as Rich's styled text, for programs other than the app."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from termbounce.physics.simulation import Simulation
from termbounce.render.cells import Cells
from termbounce.render.loops.grid import (
    BOLD,
    DIM,
    INHERIT,
    ITALIC,
    REVERSE,
    STRIKE,
    UNDERLINE,
    WIDE,
)
from termbounce.render.overlays import Overlays, Snapshot
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK, LIGHT, Palette, channels
from termbounce.render.viewport import Viewport

ATTRIBUTE_BITS = {
    "bold": BOLD,
    "dim": DIM,
    "italic": ITALIC,
    "underline": UNDERLINE,
    "reverse": REVERSE,
    "strike": STRIKE,
}


def printed(simulation: Simulation, console: Console, options: ConsoleOptions) -> RenderResult:
    """As wide as there is room, unless it would then be taller than the window."""
    columns, size = max(options.max_width, 1), simulation.size
    natural = round(columns * size.imag / size.real / Viewport.cell_aspect)
    rows = max(options.height or min(natural, options.size.height - 1), 1)
    palette = LIGHT if console.is_jupyter else DARK
    glyphs = "ascii" if options.ascii_only else "braille"
    cells = as_the_scene_asks(Painter(), simulation, (columns, rows), palette, glyphs)
    for row in range(rows):
        yield from segments_of(cells, row, Style())
        yield Segment.line()


def as_the_scene_asks(
    painter: Painter,
    simulation: Simulation,
    size: tuple[int, int],
    palette: Palette,
    glyphs: str,
    trails: Sequence[Snapshot] = (),
) -> Cells:
    """With the zoom and the marks of its `[view]`."""
    view = simulation.scene.view
    centre = None if view.center is None else complex(*view.center)
    viewport = Viewport(simulation.size, *size, zoom=view.zoom, centre=centre)
    overlays = Overlays(
        trails=trails,
        trail_seconds=view.trails,
        arrows=view.arrows,
        axes=view.axes,
        names=view.labels,
        center_of_mass=view.center_of_mass,
    )
    return painter.paint(simulation, viewport, palette, glyphs, overlays)


def segments_of(cells: Cells, row: int, base: Style) -> list[Segment]:
    """One row, with `base` for the colours that it inherits."""
    styles = np.stack([cells.foreground[row], cells.background[row], cells.attributes[row] & ~WIDE])
    changes = np.flatnonzero(np.diff(styles).any(axis=0)) + 1
    return [
        Segment(cells.line(row, start, end), base + _style(*styles[:, start].tolist()))
        for start, end in pairwise([0, *changes.tolist(), cells.width])
    ]


@lru_cache(maxsize=4096)
def _style(foreground: int, background: int, attributes: int) -> Style:
    colors = (
        None if c == INHERIT else Color.from_rgb(*channels(c)) for c in (foreground, background)
    )
    names = " ".join(name for name, bit in ATTRIBUTE_BITS.items() if attributes & bit)
    return Style.from_color(*colors) + Style.parse(names)
