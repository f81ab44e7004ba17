"""The editor's picture: the scene on graph paper, with rulers, the selection and the cursor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from termbounce.editing.grid import Grid, round_length
from termbounce.editing.shapes import Thing, handles, sides
from termbounce.editing.workbench import Workbench
from termbounce.physics.arrays import Vectors
from termbounce.render.cells import BOLD, REVERSE, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import label_scenery
from termbounce.render.palette import Palette
from termbounce.render.scenery import draw_scenery
from termbounce.render.surfaces import NUDGE
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Ball, Emitter, Peg, Scene
from termbounce.scene.stretching import stretched
from termbounce.ui.editor.readout import measure

RULER_COLUMNS = 4
SMALLEST_RULED = (30, 8)  # columns and rows; a smaller canvas has no room for rulers
PAPER_SPACING = 7  # dots, at least, between the marks of the graph paper
VELOCITY_SHOWN = 0.25  # s of travel that a ball's velocity line stands for
SWARM_DASH = 3  # dots
HALO = 2 + 2j  # dots between a selected round thing and the ring round it
HANDLE_RADII = 1.5 + 1.5j  # dots
MOST_HANDLES_MARKED = 40  # more would only thicken the line


@dataclass(frozen=True)
class Sheet:
    """What stays the same while the cursor moves. Its points are in the file's own metres."""

    scene: Scene
    stretch_aspect: float
    columns: int
    rows: int
    cell_aspect: float
    palette: Palette
    glyphs: str

    @cached_property
    def shown(self) -> Scene:
        """The scene as it will run, so that a thing appears where it was put."""
        return stretched(self.scene, self.stretch_aspect)

    @cached_property
    def is_ruled(self) -> bool:
        return self.columns >= SMALLEST_RULED[0] and self.rows >= SMALLEST_RULED[1]

    @cached_property
    def left(self) -> int:
        return RULER_COLUMNS * self.is_ruled

    @cached_property
    def view(self) -> Viewport:
        size = complex(*self.shown.world.size)
        return Viewport(size, self.columns - self.left, self.rows - self.is_ruled, self.cell_aspect)

    @cached_property
    def stretch(self) -> tuple[float, float]:
        (width, height), shown = self.scene.world.size, self.view.world_size
        return shown.real / width, shown.imag / height

    def to_dots(self, points: ArrayLike) -> Vectors:
        points = np.asarray(points, complex)
        return self.view.to_dots(points.real * self.stretch[0] + 1j * points.imag * self.stretch[1])

    def to_cell(self, point: complex) -> tuple[int, int]:
        shown = complex(point.real * self.stretch[0], point.imag * self.stretch[1])
        column, row = self.view.to_cell(shown)
        return self.left + column, row

    def from_cell(self, column: int, row: int) -> complex:
        shown = self.view.from_cell(column - self.left, row)
        return complex(shown.real / self.stretch[0], shown.imag / self.stretch[1])

    def lines(self) -> list[list[float]]:
        """The x and the y of the graph paper's lines, at every other coarse step or sparser."""
        coarse = Grid(self.scene.world.size).step
        step = round_length(max(PAPER_SPACING * self.view.dot_size.real, 2 * coarse))
        return [
            [step * line for line in range(int(round(extent / step, 6)) + 1)]
            for extent in self.scene.world.size
        ]

    @cached_property
    def paper(self) -> Dots:
        dots = Dots(self.view.columns, self.view.rows)
        x, y = (
            np.array([line for line in lines if 0 < line < extent])
            for lines, extent in zip(self.lines(), self.scene.world.size, strict=True)
        )
        dots.points(self.to_dots(x + 1j * y[:, None]), self.palette.edge, Layer.PAPER)
        return dots

    @cached_property
    def dots(self) -> Dots:
        view, scene, palette = self.view, self.shown, self.palette
        dots = self.paper.copy()
        draw_scenery(dots, view, scene, palette, self.glyphs)
        for swarm in scene.swarm:
            corner, _, opposite, _ = view.to_dots(handles(swarm, scene))
            color = palette.resolve(swarm.color, palette.emitter)
            dots.box(corner, opposite, color, Layer.SCENERY, SWARM_DASH)

        centres = np.array([complex(*ball.position) for ball in scene.ball], complex)
        velocities = np.array([complex(*ball.velocity) for ball in scene.ball], complex)
        colors = [palette.ball(row, ball.color) for row, ball in enumerate(scene.ball)]
        tips = view.to_dots(centres + VELOCITY_SHOWN * velocities)
        dots.lines(view.to_dots(centres), tips, colors, Layer.MARK)
        radii = view.radii([ball.radius for ball in scene.ball])
        dots.discs(view.to_dots(centres), radii, colors, glyphs=self.glyphs)
        return dots


def draw(sheet: Sheet, bench: Workbench, highlight: int) -> Cells:
    dots = sheet.dots.copy()
    if marked := bench.ghost or bench.selected:
        _mark(dots, sheet, marked, highlight)
    picture = dots.to_cells(sheet.glyphs)
    _label_swarms(picture, sheet)
    label_scenery(picture, sheet.view, sheet.shown, sheet.palette)

    cells = Cells(sheet.columns, sheet.rows)
    cells.paste(sheet.left, 0, picture)
    if sheet.is_ruled:
        _draw_rulers(cells, sheet)
    _draw_cursor(cells, sheet, bench.cursor, highlight)
    return cells


def _mark(dots: Dots, sheet: Sheet, thing: Thing, color: int) -> None:
    points = sheet.to_dots(handles(thing, sheet.scene))
    if isinstance(thing, Ball | Peg | Emitter):
        radii = sheet.view.radii(thing.radius)
        dots.rings(points, radii + HALO, color, Layer.CURSOR)
        dots.discs(points, radii, color, Layer.CURSOR)
        return
    start, end = sheet.to_dots(sides(thing, sheet.scene)).T
    dots.lines(start + NUDGE, end + NUDGE, color, Layer.CURSOR)
    if len(points) <= MOST_HANDLES_MARKED:
        dots.discs(points, HANDLE_RADII, color, Layer.CURSOR)


def _label_swarms(cells: Cells, sheet: Sheet) -> None:
    for swarm in sheet.shown.swarm:
        _, _, top_right, top_left = handles(swarm, sheet.shown)
        (column, row), (end, _) = sheet.view.to_cell(top_left), sheet.view.to_cell(top_right)
        label = f" {swarm.count} balls "
        if column + 1 + len(label) < end:
            color = sheet.palette.resolve(swarm.color, sheet.palette.emitter)
            cells.write(column + 1, row, label, color)


def _draw_rulers(cells: Cells, sheet: Sheet) -> None:
    left, bottom = sheet.to_cell(0j)
    bottom = min(bottom + 1, sheet.rows - 1)
    xs, ys = sheet.lines()
    free_from = 0
    for x in xs:
        label = measure(x)
        column = min(sheet.to_cell(complex(x))[0] - len(label) // 2, sheet.columns - len(label))
        if column >= free_from:
            free_from = cells.write(column, bottom, label, sheet.palette.muted) + 1
    for y in ys[1:]:
        label = measure(y)
        if len(label) < left:  # A label cut short would be a wrong one.
            row = sheet.to_cell(y * 1j)[1]
            cells.write(left - 1 - len(label), row, label, sheet.palette.muted)


def _draw_cursor(cells: Cells, sheet: Sheet, cursor: complex, highlight: int) -> None:
    """A solid cell, which shows on any picture, and without colours too."""
    column, row = sheet.to_cell(cursor)
    column, row = min(column, sheet.columns - 1), min(row, sheet.view.rows - 1)
    cells.write(column, row, "+", highlight, attributes=BOLD | REVERSE)
