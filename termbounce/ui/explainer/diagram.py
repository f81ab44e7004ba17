"""A stage's marks, drawn over the surfaces about them and as large as they fit."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render.cells import BOLD, SPACE, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Box, Label, Labeller
from termbounce.render.palette import Palette
from termbounce.render.scenery import draw_edges
from termbounce.render.surfaces import draw_surfaces
from termbounce.render.units import round_step, unit_for
from termbounce.render.viewport import Viewport
from termbounce.text import significant
from termbounce.ui.explainer.stages import Circle, Line, Mark, Role, Stage

FILLED_SHARE = 0.78  # of the diagram's width or height; the rest is room for labels
DASH = 2  # dots
BARBS = {"braille": 4.5, "blocks": 7.0, "ascii": 0.0}  # dots
STROKES, HEADS = "-/|\\", ">^<v"  # anticlockwise from the right
SCALE_BAR = 5  # columns, at least


def color_of(role: Role, palette: Palette) -> int:
    red, blue, amber, green, violet, *_ = palette.balls
    return {
        Role.PLAIN: palette.text,
        Role.FAINT: palette.muted,
        Role.IN: blue,
        Role.OUT: green,
        Role.ACROSS: amber,
        Role.ALONG: violet,
        Role.FAULT: red,
    }[role]


def fitted_view(whole: Viewport, marks: Sequence[Mark]) -> Viewport:
    points = np.array([point for mark in marks for point in _extent(mark)])
    low, high = (complex(pick(points.real), pick(points.imag)) for pick in (np.min, np.max))
    first, last = whole.visible
    need = max((high - low).real / (last - first).real, (high - low).imag / (last - first).imag)
    return replace(whole, zoom=FILLED_SHARE / (need or 1), centre=(low + high) / 2)


def draw_diagram(
    stage: Stage, simulation: Simulation, whole: Viewport, palette: Palette, glyphs: str
) -> Cells:
    view = fitted_view(whole, stage.frame or stage.marks)
    dots = Dots(view.columns, view.rows)
    scale = [_scale_bar(view, palette)] if stage.is_in_world else []
    if stage.is_in_world:
        draw_edges(dots, view, simulation.scene, palette.peg)
        placed = [(each.table, each.turn, each.offset) for each in simulation.surfaces()]
        draw_surfaces(dots, view, placed, palette, glyphs, layer=Layer.TRAIL)
    marks = [mark for mark in stage.marks if len(set(_extent(mark))) > 1]
    typed = [mark for mark in marks if glyphs == "ascii" and isinstance(mark, Line)]
    dotted = [mark for mark in marks if glyphs == "ascii" and mark.is_dashed and mark not in typed]
    for mark in marks:
        if mark not in typed and mark not in dotted:
            _draw(dots, view, mark, color_of(mark.role, palette), BARBS[glyphs])
    cells = dots.to_cells(glyphs)
    for mark in dotted:
        _dot_in(cells, view, mark, color_of(mark.role, palette))
    for line in sorted(typed, key=lambda line: not line.is_dashed):
        _type(cells, view, line, color_of(line.role, palette))
    for line in typed:  # last, since one arrow often starts at the tip of another
        if line.has_head:
            head = HEADS[round(_eighths(*line.points[-2:]) / 2) % 4]
            color = color_of(line.role, palette)
            cells.write(*view.to_cell(line.points[-1]), head, color, attributes=BOLD)

    labeller = Labeller(cells, scale)
    for mark in marks:
        if mark.label:
            labeller.place([mark.label], color_of(mark.role, palette), *_boxes(view, mark, marks))
    for label in (*scale, *labeller.labels):
        label.write(cells)
    return cells


def _draw(dots: Dots, view: Viewport, mark: Mark, color: int, barb: float) -> None:
    dash = DASH * mark.is_dashed
    is_outline = isinstance(mark, Circle) or mark.points[0] == mark.points[-1]
    layer = Layer.SCENERY if mark.is_dashed else Layer.MARK if is_outline else Layer.BALL
    if isinstance(mark, Circle):
        centre, radii = view.to_dot(mark.centre), complex(view.radii(mark.radius))
        dots.rings(centre, radii, color, layer, dash)
        dots.points(centre, color, layer)
        return
    points = view.to_dots(mark.points)
    dots.polyline(points, color, layer, dash)
    if mark.has_head and (last := points[-1] - points[-2]):
        length = min(abs(np.diff(points)).sum(), 2 * barb)
        dots.arrowheads(points[-1] - length * np.sign(last), points[-1], color, layer, barb)


def _type(cells: Cells, view: Viewport, line: Line, color: int) -> None:
    """In ASCII a line is clearest as one stroke repeated."""
    for start, end in pairwise(line.points):
        if start == end:
            continue
        stroke = STROKES[round(_eighths(start, end)) % 4]
        across, down = np.subtract(view.to_cell(end), view.to_cell(start))
        count = min(max(abs(across), abs(down)), 4 * (view.columns + view.rows)) + 1
        for point in np.linspace(start, end, count)[:: 1 + line.is_dashed]:
            cells.write(*view.to_cell(point), "." if line.role is Role.FAINT else stroke, color)


def _dot_in(cells: Cells, view: Viewport, outline: Mark, color: int) -> None:
    """In ASCII a dashed outline keeps to empty cells, or it would garble the ball's own."""
    dots = Dots(view.columns, view.rows)
    _draw(dots, view, outline, color, 0)
    is_free = (dots.to_cells("ascii").glyph != SPACE) & (cells.glyph == SPACE)
    for row, column in np.argwhere(is_free).tolist():
        cells.write(column, row, ".", color)


def _eighths(start: complex, end: complex) -> float:
    """Of a turn, from the right to this direction."""
    return cmath.phase(end - start) / (math.pi / 4)


def _extent(mark: Mark) -> Sequence[complex]:
    if isinstance(mark, Line):
        return mark.points
    return [mark.centre + corner * mark.radius for corner in (-1 - 1j, 1 + 1j)]


def _boxes(view: Viewport, mark: Mark, marks: Sequence[Mark]) -> list[Box]:
    """Where its label may stand: for a circle, best on the side away from the other circles."""
    if isinstance(mark, Line):
        return [Box.around(view, mark.points[-1])]
    away = sum(mark.centre - other.centre for other in marks if isinstance(other, Circle))
    rim = mark.centre + cmath.rect(mark.radius, cmath.phase(away or 1j))
    return [Box.around(view, rim), Box.around(view, mark.centre, mark.radius * (1 + 1j))]


def _scale_bar(view: Viewport, palette: Palette) -> Label:
    metres = round_step(SCALE_BAR * view.cell_size.real)
    unit, size = unit_for(metres, "m")
    bar = "─" * (round(metres / view.cell_size.real) - 1)
    return Label(
        1, view.rows - 1, (f"└{bar}┘ {significant(metres / size)} {unit}",), palette.muted, 0
    )
