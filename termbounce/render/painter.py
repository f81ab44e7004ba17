"""The picture of a running simulation."""

import numpy as np

from termbounce.physics.arrays import Indices
from termbounce.physics.simulation import Simulation
from termbounce.render.balls import MAX_ARROWS, draw_arrows, draw_balls, draw_halo, seam_images
from termbounce.render.cells import Cells, Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.overlays import NO_OVERLAYS, Overlays
from termbounce.render.palette import Palette
from termbounce.render.scenery import draw_scenery, label_drains
from termbounce.render.trails import Trails
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Scene

PREVIEW_DASH = 2  # dots


class Backdrop:
    """What is kept from frame to frame for as long as the scene, canvas and look stay."""

    def __init__(self, scene: Scene, view: Viewport, palette: Palette, glyphs: str) -> None:
        self.scene, self.view, self.palette, self.glyphs = scene, view, palette, glyphs
        self.scenery = Dots(view.columns, view.rows)
        draw_scenery(self.scenery, view, scene, palette, glyphs)
        self.trails: Trails | None = None
        self._labels: list[object] = []
        self._label_colors = palette.label_colors([])

    def ball_colors(self, simulation: Simulation) -> Ints:
        labels = list(simulation.labels)
        if labels != self._labels:
            self._labels = list(labels)
            self._label_colors = self.palette.label_colors(labels)
        return self.palette.ball_colors(
            simulation.balls.id, self._label_colors[simulation.balls.label]
        )


class Painter:
    """Paints frames for one canvas."""

    def __init__(self) -> None:
        self._backdrop: Backdrop | None = None

    def paint(
        self,
        simulation: Simulation,
        view: Viewport,
        palette: Palette,
        glyphs: str,
        overlays: Overlays = NO_OVERLAYS,
    ) -> Cells:
        selected, preview, arrows = overlays.selected, overlays.preview, overlays.arrows
        trails = bool(overlays.trails)
        scene, balls = simulation.scene, simulation.balls
        backdrop = self._backdrop_for(scene, view, palette, glyphs)
        dots = backdrop.scenery.copy()
        colors = backdrop.ball_colors(simulation)
        wraps = scene.world.edges == "wrap"
        selected_row = None if selected is None else balls.row_of(selected)

        backdrop.trails = (backdrop.trails or Trails(view, palette.background)) if trails else None
        if backdrop.trails:
            backdrop.trails.extend(simulation.time, balls.id, balls.position, colors, wraps)
            backdrop.trails.draw(dots)
        if preview is not None:
            dots.polyline(view.to_dots(preview), palette.accent, Layer.MARK, PREVIEW_DASH)
        if arrows:
            rows = np.arange(0, len(balls), len(balls) // (MAX_ARROWS + 1) + 1)
            rows = rows if selected_row is None else np.append(rows, selected_row)
            position, radius = balls.position[rows], balls.radius[rows]
            draw_arrows(dots, view, position, radius, balls.velocity[rows], colors[rows])

        drawn: Indices | slice = slice(None)
        positions = balls.position
        if wraps:
            drawn, positions = seam_images(positions, balls.radius, view.world_size)
        centre, radii = view.to_dots(positions), view.radii(balls.radius[drawn])
        draw_balls(dots, centre, radii, balls.angle[drawn], colors[drawn], glyphs)
        if wraps:
            _crop_to_world(dots, backdrop)
        if selected_row is not None:
            # In the coarser sets, a ring of the ball's own colour would merge with it.
            color = colors[selected_row] if glyphs == "braille" else palette.accent
            draw_halo(dots, view, balls.position[selected_row], balls.radius[selected_row], color)

        cells = dots.to_cells(glyphs)
        label_drains(cells, view, scene, palette, simulation.drained)
        return cells

    def _backdrop_for(
        self, scene: Scene, view: Viewport, palette: Palette, glyphs: str
    ) -> Backdrop:
        kept, look = self._backdrop, (view, palette, glyphs)
        if not kept or kept.scene is not scene or (kept.view, kept.palette, kept.glyphs) != look:
            kept = self._backdrop = Backdrop(scene, *look)
        return kept


def _crop_to_world(dots: Dots, backdrop: Backdrop) -> None:
    """Wipe off the parts of balls that lie past a wrapping edge: they show at the other."""
    view = backdrop.view
    top_right = complex(np.round(view.to_dots(view.world_size)))
    inside = np.s_[
        max(int(top_right.imag), 0) : int(view.origin.imag),
        int(view.origin.real) : int(top_right.real),
    ]
    cropped = backdrop.scenery.ink.copy()
    cropped[inside] = dots.ink[inside]
    dots.ink = cropped
