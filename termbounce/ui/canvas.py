"""The picture of the world, and the mouse on it."""

import cmath
import math
from functools import partial

from textual import events

from termbounce.render.cells import Cells
from termbounce.render.overlays import Overlays
from termbounce.render.painter import Painter
from termbounce.render.viewport import Viewport
from termbounce.sandbox.aiming import Aim, KeyAim
from termbounce.sandbox.viewer import Viewer
from termbounce.terminal.widget import LEFT_BUTTON
from termbounce.text import fitted, significant
from termbounce.ui.camera import Camera
from termbounce.ui.sandbox_widget import SandboxWidget


class Canvas(SandboxWidget):
    IS_PICTURE = True

    def __init__(self, viewer: Viewer, cell_aspect: float) -> None:
        super().__init__(viewer)
        self.camera = Camera(viewer, self, cell_aspect)
        self.aim: Aim | None = None
        self._dragged_on: Viewport | None = None  # it must not follow a ball from under the pointer
        self._panned_from: tuple[int, int] | None = None  # the pointer's cell
        self._painter = Painter()

    def draw(self, width: int, height: int) -> Cells:
        sandbox, viewer, view = self.sandbox, self.viewer, self.viewer.view
        aim = self.aim if self.aim and self.aim.velocity else None
        overlays = Overlays(
            trails=viewer.trails.shown() if viewer.trails else (),
            trail_seconds=view.trails,
            ghosts=viewer.ghosts.shown() if viewer.ghosts else (),
            arrows=view.arrows,
            axes=view.axes,
            names=view.labels,
            center_of_mass=view.center_of_mass,
            forces=view.forces,
            selected=viewer.selected,
            preview=aim.path() if aim else None,
        )
        viewport, glyphs = self._dragged_on or self.camera.viewport, self.linked_app.glyphs
        cells = self._painter.paint(sandbox.simulation, viewport, self.palette, glyphs, overlays)
        if aim:
            speed, angle = cmath.polar(aim.velocity)
            caption = f" {fitted(speed, 6)} m/s at {significant(round(math.degrees(angle), 1))}° "
            cells.write((width - len(caption)) // 2, 0, caption, self.palette.accent)
        return cells

    def aim_or_throw(self) -> None:
        if isinstance(aim := self.aim, KeyAim):
            self.drop_aim()
            aim.release()
        else:
            self.drop_aim()
            self.aim = KeyAim(self.viewer)

    def drop_aim(self) -> None:
        """End an aim without a throw, and any drag."""
        if self._dragged_on or self._panned_from:
            self._dragged_on = self._panned_from = None
            self.release_mouse()
        if self.aim:
            self.aim = None
            self.request(self.invalidate)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        was_aiming = self.aim is not None
        self.drop_aim()
        if event.button == LEFT_BUTTON:
            self._grab(self.camera.viewport, event)
        elif not was_aiming:
            self._panned_from = event.x, event.y
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.aim and self._dragged_on:
            self.aim.drag_to(self._dragged_on.from_cell(event.x, event.y))
            self.invalidate()
        elif self._panned_from:
            (column, row), self._panned_from = self._panned_from, (event.x, event.y)
            self.request(partial(self.camera.drag, column - event.x, row - event.y))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.aim and self._dragged_on:
            self.aim.drag_to(self._dragged_on.from_cell(event.x, event.y))
            self.request(self.aim.release)
        if self._dragged_on or self._panned_from:
            self.drop_aim()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._zoom(1, event)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._zoom(-1, event)

    def on_resize(self) -> None:
        if self._dragged_on:
            self.drop_aim()

    def _zoom(self, steps: int, event: events.MouseEvent) -> None:
        if not self._dragged_on:
            about = self.camera.viewport.from_cell(event.x, event.y)
            self.request(partial(self.camera.zoom, steps, about))

    def _grab(self, viewport: Viewport, event: events.MouseDown) -> None:
        point, size = viewport.from_cell(event.x, event.y), self.sandbox.simulation.size
        reach = abs(viewport.cell_size) / 2  # whatever is drawn in the cell counts as hit
        ball_id = self.viewer.ball_at(point, reach)
        is_in_world = -reach <= point.real <= size.real + reach and (
            -reach <= point.imag <= size.imag + reach
        )
        if ball_id is not None or is_in_world:
            self.aim, self._dragged_on = Aim(self.viewer, point, ball_id), viewport
            self.capture_mouse()
            self.request(self.aim.grab)
