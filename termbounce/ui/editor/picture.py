"""The editor's picture: the scene on graph paper, with rulers, the selection and the cursor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from termbounce.editing.bodies import JointShape
from termbounce.editing.grid import Grid
from termbounce.editing.layout import Layout
from termbounce.editing.shapes import (
    AnyShape,
    ArcShape,
    DiscShape,
    LinkShape,
    RegionShape,
    Surroundings,
)
from termbounce.editing.workbench import Workbench
from termbounce.physics.arrays import Vectors
from termbounce.render.bodies import draw_outline
from termbounce.render.cells import BOLD, REVERSE, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import label_scenery
from termbounce.render.links import draw_joint, draw_link
from termbounce.render.palette import Palette
from termbounce.render.scenery import draw_scenery
from termbounce.render.surfaces import NUDGE, draw_far_poses, draw_surfaces
from termbounce.render.units import multiples, round_step
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Arc, Scene, Wall
from termbounce.scene.stretching import stretched

RULER_COLUMNS = 4
SMALLEST_RULED = (30, 8)  # columns and rows; a smaller canvas has no room for rulers
PAPER_SPACING = 7  # dots, at least, between the marks of the graph paper
CURSOR_MARGIN = 2  # cells that the cursor keeps from the rim of a view that has moved
VELOCITY_SHOWN = 0.25  # s of play whose travel a ball's velocity line stands for
SWARM_DASH = 3  # dots
HALO = 2 + 2j  # dots between a selected round thing and the ring round it
JOINT_HALO = 4.5 + 4.5j  # dots
HANDLE_RADII = 1.5 + 1.5j  # dots
MOST_HANDLES_MARKED = 40  # more would only thicken the line


@dataclass(frozen=True)
class Sheet:
    """What stays the same while the cursor moves.

    Its points are in the file's own metres. Those of its `view` are the stretched scene's.
    """

    scene: Scene
    stretch_aspect: float
    columns: int
    rows: int
    cell_aspect: float
    zoom: float
    centre: complex | None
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
        room = self.columns - self.left, self.rows - self.is_ruled
        size = complex(*self.shown.world.size)
        return Viewport(size, *room, self.cell_aspect, self.zoom, self.centre)

    @cached_property
    def stretch(self) -> tuple[float, float]:
        (width, height), shown = self.scene.world.size, self.view.world_size
        return shown.real / width, shown.imag / height

    def to_shown(self, point: complex) -> complex:
        return complex(point.real * self.stretch[0], point.imag * self.stretch[1])

    def to_dots(self, points: ArrayLike) -> Vectors:
        points = np.asarray(points, complex)
        return self.view.to_dots(points.real * self.stretch[0] + 1j * points.imag * self.stretch[1])

    def to_cell(self, point: complex) -> tuple[int, int]:
        column, row = self.view.to_cell(self.to_shown(point))
        return self.left + column, row

    def from_cell(self, column: float, row: float) -> complex:
        shown = self.view.from_cell(column - self.left, row)
        return complex(shown.real / self.stretch[0], shown.imag / self.stretch[1])

    def visible(self, margin: float = 0) -> list[tuple[float, float]]:
        """The range of x and that of y on the canvas, less a margin of cells."""
        across, down = (
            min(margin, cells / 2) - 0.5 for cells in (self.view.columns, self.view.rows)
        )
        low = self.from_cell(self.left + across, self.view.rows - 1 - down)
        high = self.from_cell(self.columns - 1 - across, down)
        return [(low.real, high.real), (low.imag, high.imag)]

    def in_sight(self, point: complex) -> complex:
        """The nearest point that is well inside the canvas."""
        (left, right), (bottom, top) = self.visible(CURSOR_MARGIN)
        return complex(min(max(point.real, left), right), min(max(point.imag, bottom), top))

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.scene.world.size, zoom=self.zoom)

    @cached_property
    def lines(self) -> list[list[float]]:
        """The x and the y of the graph paper's lines, at every other coarse step or sparser."""
        step = round_step(max(PAPER_SPACING * self.view.dot_size.real, 2 * self.grid.step))
        ranges = zip(self.visible(), self.scene.world.size, strict=True)
        return [multiples(step, max(low, 0), min(high, extent)) for (low, high), extent in ranges]

    @cached_property
    def dots(self) -> Dots:
        view, scene, palette = self.view, self.shown, self.palette
        dots = Dots(view.columns, view.rows)
        x, y = (
            np.array([line for line in lines if 0 < line < extent])
            for lines, extent in zip(self.lines, self.scene.world.size, strict=True)
        )
        dots.points(self.to_dots(x + 1j * y[:, None]), palette.edge, Layer.PAPER)
        draw_scenery(dots, view, scene, palette, self.glyphs)
        draw_far_poses(dots, view, scene, palette, self.glyphs)
        for box, color in self.swarms:
            corner, _, opposite, _ = view.to_dots(box.handles)
            dots.box(corner, opposite, color, Layer.SCENERY, SWARM_DASH)

        self._draw_bodies(dots)
        layout = Layout(scene)
        for joint in scene.joint:
            handles, color = JointShape(joint, layout.around).handles, palette.accent
            draw_joint(
                dots, view, joint.kind, handles[0], handles, palette.peg if joint.points else color
            )
        return dots

    def _draw_bodies(self, dots: Dots) -> None:
        """Each with its velocity, and in the colour that its id will give it."""
        view, scene, count = self.view, self.shown, len(self.shown.ball)
        in_swarms = sum(swarm.count for swarm in scene.swarm)
        colors = [
            self.palette.ball(row + in_swarms * (row >= count), body.color)
            for row, body in enumerate(scene.bodies)
        ]
        centres = np.array([body.centre for body in scene.bodies], complex)
        velocities = np.array([body.launch_velocity for body in scene.bodies], complex)
        tips = view.to_dots(centres + VELOCITY_SHOWN * scene.world.time_scale * velocities)
        dots.lines(view.to_dots(centres), tips, colors, Layer.MARK)
        radii = view.radii([ball.radius for ball in scene.ball])
        dots.discs(view.to_dots(centres[:count]), radii, colors[:count], Layer.BALL, self.glyphs)
        for body, color in zip(scene.bodies[count:], colors[count:], strict=True):
            corners = body.centre + np.array(body.corners) * np.exp(1j * body.start_angle)
            draw_outline(
                dots, view, corners.tolist(), body.rounding, color, Layer.BALL, self.glyphs
            )

    @cached_property
    def swarms(self) -> list[tuple[RegionShape, int]]:
        """Each one's region as shown, and its colour."""
        around, palette = Surroundings(self.shown.world.size, {}), self.palette
        return [
            (RegionShape(swarm, around), palette.resolve(swarm.color, palette.emitter))
            for swarm in self.shown.swarm
        ]


def draw(sheet: Sheet, bench: Workbench, highlight: int) -> Cells:
    dots = sheet.dots.copy()
    for shape in filter(None, (bench.ghost or bench.selected, *bench.trailing_links)):
        _mark(dots, sheet, shape, highlight)
    picture = dots.to_cells(sheet.glyphs)
    _label_swarms(picture, sheet)
    label_scenery(picture, sheet.view, sheet.shown, sheet.palette)

    cells = Cells(sheet.columns, sheet.rows)
    cells.paste(sheet.left, 0, picture)
    if sheet.is_ruled:
        _draw_rulers(cells, sheet)
    _draw_cursor(cells, sheet, bench.cursor, highlight)
    return cells


def _mark(dots: Dots, sheet: Sheet, shape: AnyShape, color: int) -> None:
    view, thing, handles = sheet.view, shape.thing, sheet.to_dots(shape.handles)
    if isinstance(shape, DiscShape):
        radii = view.radii(shape.thickness)
        dots.rings(handles, radii + HALO, color, Layer.CURSOR)
        dots.discs(handles, radii, color, Layer.CURSOR)
        return
    if isinstance(shape, LinkShape):
        path = list(map(sheet.to_shown, shape.handles))
        gravity = complex(*sheet.scene.world.gravity)
        draw_link(dots, view, thing, path, thing.length or shape.span, color, Layer.CURSOR, gravity)
        return
    if isinstance(shape, JointShape) and not thing.points:
        dots.rings(handles, JOINT_HALO, color, Layer.CURSOR)
        return
    if isinstance(thing, Arc | Wall) and sheet.stretch == (1, 1):  # with its marks, as it will run
        draw_surfaces(dots, view, [(thing, 0, 0)], sheet.palette, sheet.glyphs, color, Layer.CURSOR)
    else:
        start, end = sheet.to_dots(shape.sides).T
        dots.lines(start + NUDGE, end + NUDGE, color, Layer.CURSOR)
    if isinstance(shape, ArcShape):
        dots.points(sheet.to_dots(shape.centre), color, Layer.CURSOR)
    if len(handles) <= MOST_HANDLES_MARKED:
        dots.discs(handles, HANDLE_RADII, color, Layer.CURSOR)


def _label_swarms(cells: Cells, sheet: Sheet) -> None:
    for swarm, (box, color) in zip(sheet.shown.swarm, sheet.swarms, strict=True):
        _, _, top_right, top_left = box.handles
        (column, row), (end, _) = sheet.view.to_cell(top_left), sheet.view.to_cell(top_right)
        column, label = max(column, 0), f" {swarm.count} balls "
        if column + 1 + len(label) < min(end, cells.width) and 0 <= row < cells.height:
            cells.write(column + 1, row, label, color)


def _draw_rulers(cells: Cells, sheet: Sheet) -> None:
    """Along the world's left and bottom edges, or the canvas's where those are out of sight."""
    left, bottom = sheet.to_cell(0j)
    left, bottom = max(left, sheet.left), min(bottom + 1, sheet.rows - 1)
    xs, ys = sheet.lines
    if len(xs) > 1:  # Every one if there is room, or else those at a wider round step.
        longest = max(len(sheet.grid.label(x)) for x in xs)
        width = abs(sheet.from_cell(longest + 1, 0) - sheet.from_cell(0, 0))
        xs = multiples(round_step(max(xs[1] - xs[0], width)), xs[0], xs[-1])
    for x in xs:
        label = sheet.grid.label(x)
        column = min(sheet.to_cell(complex(x))[0] - len(label) // 2, sheet.columns - len(label))
        cells.write(column, bottom, label, sheet.palette.muted)
    for y in filter(None, ys):
        label, row = sheet.grid.label(y), sheet.to_cell(y * 1j)[1]
        if 0 <= row < bottom:
            cells.write(max(left - 1 - len(label), 0), row, label, sheet.palette.muted)


def _draw_cursor(cells: Cells, sheet: Sheet, cursor: complex, highlight: int) -> None:
    """A solid cell, which shows on any picture, and without colours too."""
    column, row = sheet.to_cell(cursor)
    column = min(max(column, sheet.left), sheet.columns - 1)
    row = min(max(row, 0), sheet.view.rows - 1)
    cells.write(column, row, "+", highlight, attributes=BOLD | REVERSE)
