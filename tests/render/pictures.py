"""Reading a picture back as points of the world."""

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render.glyphs import BRAILLE_BITS, BRAILLE_BLANK
from termbounce.render.overlays import Overlays
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport
from termbounce.scene.loading import parse

# The world is 16 m by 9 m, so this is 10 dots to the metre with one dot of frame all round.
VIEW = Viewport(16 + 9j, 81, 23)


def written(things, edges="open", gravity=0):
    return parse(f'world = {{gravity = [0, {gravity}], edges = "{edges}"}}\n{things}')


def simulate(things, edges="open", gravity=0):
    return Simulation(written(things, edges, gravity))


def paint(simulation, painter=None, view=VIEW, glyphs="braille", **options):
    return (painter or Painter()).paint(simulation, view, DARK, glyphs, Overlays(**options))


def lit(cells, view=VIEW, color=None):
    """The lit dots inside the world's frame, as points of the world."""
    is_counted = (cells.glyph & ~0xFF) == BRAILLE_BLANK
    if color is not None:
        is_counted &= cells.foreground == color
    row, column, dot = np.nonzero((cells.glyph * is_counted)[..., None] & BRAILLE_BITS)
    x, y = 2 * column + dot % 2 + 0.5, 4 * row + dot // 2 + 0.5
    points = ((x - view.origin.real) + 1j * (view.origin.imag - y)) / (10 * view.zoom)
    return points[(abs(points.real - 8) < 8) & (abs(points.imag - 4.5) < 4.5)]


def cell_of(cells, word):
    """The column and row at which a word starts."""
    return next(
        (line.index(word), row) for row, line in enumerate(cells.text().split("\n")) if word in line
    )
