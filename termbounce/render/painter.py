"""The picture of a running simulation."""

import cmath
from functools import cached_property

import numpy as np

from termbounce.physics.arrays import Indices
from termbounce.physics.simulation import Simulation
from termbounce.render import annotations
from termbounce.render.axes import axis_labels, draw_grid
from termbounce.render.balls import MAX_ARROWS, draw_arrows, draw_halo, forms_of, seam_images
from termbounce.render.cells import Cells, Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Label, Labeller, scenery_labels
from termbounce.render.links import draw_link, link_color
from termbounce.render.overlays import NO_OVERLAYS, Overlays
from termbounce.render.palette import BallColors, Palette
from termbounce.render.scenery import draw_fixtures
from termbounce.render.surfaces import Surfaces
from termbounce.render.trails import Trails, draw_ghosts
from termbounce.render.viewport import Viewport

FADE = 0.45  # of the way from a ball's colour to the background, for its trail and ghosts
PREVIEW_DASH = 2  # dots
MAX_TILTED = 50  # blocks; any more stay upright
MAX_UNCOVERED = 100  # balls; among more, the axes' numbers would seldom be seen if they gave way


class Stage:
    """What is kept for as long as the world's surfaces and the palette stay."""

    def __init__(self, simulation: Simulation, palette: Palette) -> None:
        self.scene, self.layout, self.palette = simulation.scene, simulation.layout, palette
        fixed = [each.table for each in simulation.surfaces() if not each.table.motion]
        moving = [each.table for each in simulation.moving_surfaces()]
        self.fixed = Surfaces(fixed, simulation.size, palette)
        self.moving = Surfaces(moving, simulation.size, palette) if moving else None
        self.colors, self.faded_colors = BallColors(palette), BallColors(palette, FADE)

    def suits(self, simulation: Simulation, palette: Palette) -> bool:
        is_same_world = self.scene is simulation.scene and self.layout is simulation.layout
        return is_same_world and self.palette is palette


class Backdrop:
    """What is kept for as long as the stage, the view and the look stay."""

    def __init__(self, stage: Stage, view: Viewport, glyphs: str, has_axes: bool) -> None:
        self.key = stage, view, glyphs, has_axes
        self.view, self._stage, self._glyphs = view, stage, glyphs
        self.dots = Dots(view.columns, view.rows)
        draw_fixtures(self.dots, view, stage.scene, stage.palette)
        stage.fixed.draw(self.dots, view, glyphs)
        self._bare = self.dots.copy()
        self.axis_labels = axis_labels(view, stage.palette) if has_axes else []
        if has_axes:
            draw_grid(self.dots, view, stage.palette)
        self._readings: object = None
        self._labels: list[Label] = []

    @cached_property
    def trails(self) -> Trails:
        stage = self._stage
        wraps = stage.scene.world.edges == "wrap"
        return Trails(self.view, wraps, stage.faded_colors)

    def labels(self, simulation: Simulation) -> list[Label]:
        """They are placed among what stands still, so that a passing ball does not move them."""
        scene, palette = self._stage.scene, self._stage.palette
        if scene.drain or scene.gate:
            readings = dict(simulation.drained), dict(simulation.crossings)
            if readings != self._readings:
                self._readings, picture = readings, self._bare.to_cells(self._glyphs)
                self._labels = scenery_labels(picture, self.view, scene, palette, *readings)
        return self._labels


class Painter:
    """Paints frames for one canvas."""

    def __init__(self) -> None:
        self._stage: Stage | None = None
        self._backdrop: Backdrop | None = None

    def paint(
        self,
        simulation: Simulation,
        view: Viewport,
        palette: Palette,
        glyphs: str,
        overlays: Overlays = NO_OVERLAYS,
    ) -> Cells:
        stage, backdrop = self._stage, self._backdrop
        if not stage or not stage.suits(simulation, palette):
            stage = self._stage = Stage(simulation, palette)
        if not backdrop or backdrop.key != (stage, view, glyphs, overlays.axes):
            backdrop = self._backdrop = Backdrop(stage, view, glyphs, overlays.axes)
        view = backdrop.view  # its equal, which has worked out its scale already
        stage.colors.learn(simulation.labels)
        if overlays.trails or overlays.ghosts:
            stage.faded_colors.learn(simulation.labels)
        colors = stage.colors(simulation.balls.id, simulation.balls.label)

        dots = backdrop.dots.copy()
        if overlays.trails:
            backdrop.trails.draw(dots, overlays.trails, simulation.time, overlays.trail_seconds)
        if overlays.ghosts:
            draw_ghosts(dots, view, overlays.ghosts, stage.faded_colors)
        if stage.moving:
            poses = [(each.turn, each.offset) for each in simulation.moving_surfaces()]
            stage.moving.draw(dots, view, glyphs, poses)
        for link in simulation.links():
            color, gravity = link_color(link.table, palette), simulation.gravity
            draw_link(dots, view, link.table, link.path, link.rest_length, color, gravity=gravity)
        _draw_balls(dots, view, simulation, colors, glyphs)
        notes = _draw_marks(dots, view, palette, glyphs, simulation, colors, overlays)

        cells, labels = dots.to_cells(glyphs), backdrop.labels(simulation)
        for label in backdrop.axis_labels:
            if len(simulation.balls) > MAX_UNCOVERED or not _has_ball(dots, label):
                label.write(cells)
        for label in labels:
            label.write(cells)
        if notes:
            labeller = Labeller(cells, [*labels, *backdrop.axis_labels])
            for wordings, color, box in notes:
                labeller.place(wordings, color, box)
            labeller.write(cells)
        return cells


def _draw_balls(
    dots: Dots, view: Viewport, simulation: Simulation, colors: Ints, glyphs: str
) -> None:
    balls = simulation.balls
    rows: Indices | slice = slice(None)
    positions, angles = balls.position, balls.angle
    forms = forms_of(balls.inertia, balls.rolls)
    if not balls.rolls.all():
        angles = np.where(balls.rolls, angles, 0.0)
        for row in np.flatnonzero(~balls.rolls)[:MAX_TILTED]:  # a block lies flat on its support
            angles[row] = cmath.phase(simulation.forces(int(balls.id[row])).get("normal", 1))
    if simulation.scene.world.edges == "wrap":
        rows, positions = seam_images(positions, balls.radius, view.world_size)
        origin, far_corner = view.origin, view.far_corner
        dots.raster.clip(origin.real, far_corner.imag, far_corner.real, origin.imag)
    centres, radii = view.to_dots(positions), view.radii(balls.radius[rows])
    dots.discs(centres, radii, colors[rows], Layer.BALL, glyphs, forms[rows], angles[rows])
    dots.raster.clip(0, 0, dots.width, dots.height)


def _draw_marks(
    dots: Dots,
    view: Viewport,
    palette: Palette,
    glyphs: str,
    simulation: Simulation,
    colors: Ints,
    overlays: Overlays,
) -> list[annotations.Note]:
    """Returns the words that go with them, the most important first."""
    balls, notes = simulation.balls, []
    selected = None if overlays.selected is None else balls.row_of(overlays.selected)
    if overlays.preview is not None:
        dots.polyline(view.to_dots(overlays.preview), palette.accent, Layer.MARK, PREVIEW_DASH)
    if overlays.arrows:
        rows = np.arange(0, len(balls), len(balls) // (MAX_ARROWS + 1) + 1)
        rows = rows if selected is None else np.append(rows, selected)
        position, radius = balls.position[rows], balls.radius[rows]
        draw_arrows(dots, view, position, radius, balls.velocity[rows], colors[rows])
    if selected is not None:
        centre, size = complex(balls.position[selected]), float(balls.radius[selected])
        # In the coarser sets, a ring of the ball's own colour would merge with it.
        color = int(colors[selected]) if glyphs == "braille" else palette.accent
        draw_halo(dots, view, centre, size, color)
        if overlays.forces:
            forces = simulation.forces(int(balls.id[selected]))
            notes += annotations.draw_forces(dots, view, palette, centre, size, forces)
    if overlays.center_of_mass and (point := simulation.center_of_mass()) is not None:
        notes.append(annotations.draw_center_of_mass(dots, view, palette, point))
    if overlays.names:
        notes += annotations.names(simulation, view, colors)
    return notes


def _has_ball(dots: Dots, label: Label) -> bool:
    return dots.raster.top_layer(label.column, label.row, len(label.lines[0])) >= Layer.BALL
