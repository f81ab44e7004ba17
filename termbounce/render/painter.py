"""The picture of a running simulation."""

from functools import cached_property

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render import annotations
from termbounce.render.axes import axis_labels, draw_grid
from termbounce.render.bodies import MAX_ARROWS, Bodies, draw_arrows, draw_halo, outline_of
from termbounce.render.cells import Cells, Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.hands import draw_hands
from termbounce.render.labels import Label, Labeller, scenery_labels
from termbounce.render.links import draw_joints, draw_links
from termbounce.render.overlays import NO_OVERLAYS, Overlays, Paths
from termbounce.render.palette import BallColors, Palette
from termbounce.render.scenery import draw_fixtures
from termbounce.render.surfaces import Surfaces
from termbounce.render.trails import Trails, draw_former_paths, draw_ghosts
from termbounce.render.viewport import Viewport

FADE = 0.45  # of the way from a ball's colour to the background, for its trail and ghosts
MAX_UNCOVERED = 100  # balls; among more, the axes' numbers would seldom be seen if they gave way


class SceneCache:
    """What is kept for as long as the world's surfaces and the palette stay."""

    def __init__(self, simulation: Simulation, palette: Palette) -> None:
        self.scene, self._key, self.palette = simulation.scene, simulation.layout, palette
        self.step, self.wraps = simulation.dt, simulation.scene.world.edges == "wrap"
        fixed = [each.table for each in simulation.surfaces() if not each.table.motion]
        moving = [each.table for each in simulation.moving_surfaces()]
        self.fixed = Surfaces(fixed, simulation.size, palette)
        self.moving = Surfaces(moving, simulation.size, palette) if moving else None
        self.bodies = Bodies()
        self.colors, self.faded_colors = BallColors(palette), BallColors(palette, FADE)

    def suits(self, simulation: Simulation, palette: Palette) -> bool:
        is_same_world = self.scene is simulation.scene and self._key is simulation.layout
        return is_same_world and self.palette is palette


class Backdrop:
    """What is kept for as long as the cache, the view and the look stay."""

    def __init__(self, cache: SceneCache, view: Viewport, glyphs: str, has_axes: bool) -> None:
        self.key = cache, view, glyphs, has_axes
        self.view, self._cache, self._glyphs = view, cache, glyphs
        self._dots = Dots(view.columns, view.rows)
        draw_fixtures(self._dots, view, cache.scene, cache.palette)
        cache.fixed.draw(self._dots, view, glyphs)
        self._bare = self._dots.copy()
        self.axis_labels = axis_labels(view, cache.palette) if has_axes else []
        if has_axes:
            draw_grid(self._dots, view, cache.palette)
        self._paths: Paths | None = None
        self._with_paths = self._dots
        self._readings: object = None
        self._labels: list[Label] = []

    @cached_property
    def trails(self) -> Trails:
        cache = self._cache
        return Trails(self.view, cache.wraps, cache.faded_colors, cache.step)

    def with_paths(self, paths: Paths | None) -> Dots:
        """Its dots, with those of the last run among them."""
        if paths is not self._paths:
            self._paths, self._with_paths, cache = paths, self._dots.copy(), self._cache
            if paths:
                colors = cache.faded_colors
                draw_former_paths(self._with_paths, self.view, paths, cache.wraps, colors)
        return self._with_paths

    def labels(self, simulation: Simulation) -> list[Label]:
        """They are placed among what stands still, so that a passing ball does not move them."""
        scene, palette = self._cache.scene, self._cache.palette
        if scene.drain or scene.gate:
            readings = dict(simulation.drained), dict(simulation.crossings)
            if readings != self._readings:
                self._readings, picture = readings, self._bare.to_cells(self._glyphs)
                self._labels = scenery_labels(picture, self.view, scene, palette, *readings)
        return self._labels


class Painter:
    """Paints frames for one canvas."""

    def __init__(self) -> None:
        self._cache: SceneCache | None = None
        self._backdrop: Backdrop | None = None

    def paint(
        self,
        simulation: Simulation,
        view: Viewport,
        palette: Palette,
        glyphs: str,
        overlays: Overlays = NO_OVERLAYS,
    ) -> Cells:
        cache, backdrop = self._cache, self._backdrop
        if not cache or not cache.suits(simulation, palette):
            cache = self._cache = SceneCache(simulation, palette)
        if not backdrop or backdrop.key != (cache, view, glyphs, overlays.axes):
            backdrop = self._backdrop = Backdrop(cache, view, glyphs, overlays.axes)
        view = backdrop.view  # its equal, which has worked out its scale already
        cache.colors.learn(simulation.labels)
        if overlays.trails or overlays.ghosts or overlays.former:
            cache.faded_colors.learn(simulation.labels)
        colors = cache.colors(simulation.balls.id, simulation.balls.label)

        dots = backdrop.with_paths(overlays.former).copy()
        if overlays.trails:
            backdrop.trails.draw(dots, overlays.trails, simulation.time, overlays.trail_seconds)
        if overlays.ghosts:
            draw_ghosts(dots, view, overlays.ghosts, cache.faded_colors, simulation)
        if cache.moving:
            poses = [(each.turn, each.offset) for each in simulation.moving_surfaces()]
            cache.moving.draw(dots, view, glyphs, poses)
        draw_links(dots, view, simulation, palette)
        selected = None if overlays.selected is None else simulation.balls.row_of(overlays.selected)
        hollow = selected if overlays.forces else None
        cache.bodies.draw(dots, view, simulation, colors, glyphs, hollow)
        draw_joints(dots, view, simulation, palette)
        notes = _draw_marks(dots, view, palette, glyphs, simulation, colors, overlays, selected)

        cells, labels = dots.to_cells(glyphs), backdrop.labels(simulation)
        for label in backdrop.axis_labels:
            if len(simulation.balls) > MAX_UNCOVERED or not _has_ball(dots, label):
                label.write(cells)
        for label in labels:
            label.write(cells)
        if notes:
            labeller = Labeller(cells, [*labels, *backdrop.axis_labels], dots)
            for wordings, color, box in notes:
                labeller.place(wordings, color, box)
            labeller.write(cells)
        return cells


def _draw_marks(
    dots: Dots,
    view: Viewport,
    palette: Palette,
    glyphs: str,
    simulation: Simulation,
    colors: Ints,
    overlays: Overlays,
    selected: int | None,
) -> list[annotations.Note]:
    """Returns the words that go with them, the most important first."""
    balls, notes = simulation.balls, draw_hands(dots, view, palette, overlays)
    if overlays.arrows:
        rows = np.arange(0, len(balls), len(balls) // (MAX_ARROWS + 1) + 1)
        rows = rows if selected is None else np.append(rows, selected)
        draw_arrows(dots, view, simulation, rows, colors)
    if selected is not None and overlays.forces:
        notes += annotations.draw_forces(dots, view, palette, simulation, selected)
    elif selected is not None:
        # In the coarser sets, a ring of the body's own colour would merge with it.
        color = int(colors[selected]) if glyphs == "braille" else palette.accent
        draw_halo(dots, view, *outline_of(simulation, selected), color)
    if overlays.center_of_mass and (point := simulation.center_of_mass()) is not None:
        notes.append(annotations.draw_center_of_mass(dots, view, palette, point))
    if overlays.names:
        notes += annotations.names(simulation, view, colors)
    return notes


def _has_ball(dots: Dots, label: Label) -> bool:
    return dots.raster.top_layer(label.column, label.row, len(label.lines[0])) >= Layer.BALL
