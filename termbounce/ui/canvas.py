"""The picture of the world, and the mouse on it."""

import cmath
import math

from textual import events

from termbounce.render.cells import Cells
from termbounce.render.overlays import Overlays
from termbounce.render.painter import Painter
from termbounce.render.viewport import Viewport
from termbounce.sandbox.aiming import Aim
from termbounce.sandbox.sandbox import Sandbox
from termbounce.terminal.widget import LEFT_BUTTON
from termbounce.ui.numbers import fitted
from termbounce.ui.sandbox_widget import SandboxWidget


class Canvas(SandboxWidget):
    IS_PICTURE = True

    def __init__(self, sandbox: Sandbox, cell_aspect: float) -> None:
        super().__init__(sandbox)
        self.trails = False
        self.arrows = False
        self.aim: Aim | None = None  # while a button is down
        self._cell_aspect = cell_aspect
        self._painter = Painter()

    def toggle_trails(self) -> None:
        self.trails = not self.trails

    def toggle_arrows(self) -> None:
        self.arrows = not self.arrows

    def draw(self, width: int, height: int) -> Cells:
        aim = self.aim if self.aim and self.aim.velocity else None
        cells = self._painter.paint(
            self.sandbox.simulation,
            self._viewport(width, height),
            self.palette,
            self.linked_app.glyphs,
            Overlays(
                arrows=self.arrows,
                selected=self.sandbox.selected,
                preview=aim.path() if aim else None,
            ),
        )
        if aim:
            speed, angle = cmath.polar(aim.velocity)
            caption = f" {fitted(speed, 6)} m/s at {math.degrees(angle):z.0f}° "
            cells.write((width - len(caption)) // 2, 0, caption, self.palette.accent)
        return cells

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button != LEFT_BUTTON:
            self.drop_aim()
            return
        view = self._viewport(*self.size)
        point, size = view.from_cell(event.x, event.y), self.sandbox.simulation.size
        reach = abs(view.cell_size) / 2  # whatever is drawn in the cell counts as hit
        ball_id = self.sandbox.ball_at(point, reach)
        is_in_world = -reach <= point.real <= size.real + reach and (
            -reach <= point.imag <= size.imag + reach
        )
        if ball_id is not None or is_in_world:
            self.aim = Aim(self.sandbox, point, ball_id)
            self.capture_mouse()
            self.request(self.aim.grab)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.aim:
            self.aim.pointer = self._viewport(*self.size).from_cell(event.x, event.y)
            self.invalidate()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if aim := self.aim:
            aim.pointer = self._viewport(*self.size).from_cell(event.x, event.y)
            self.request(aim.release)
            self.drop_aim()

    def on_resize(self) -> None:
        self.drop_aim()

    def drop_aim(self) -> None:
        """End a drag without a throw."""
        if self.aim:
            self.aim = None
            self.release_mouse()
            self.request(self.invalidate)

    def _viewport(self, columns: int, rows: int) -> Viewport:
        return Viewport(self.sandbox.simulation.size, columns, rows, self._cell_aspect)
