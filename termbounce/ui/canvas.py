"""The picture of the world, and the pointer on it, which the mouse or the keys move."""

import cmath
import math
from functools import partial

from textual import events
from textual.timer import Timer

from termbounce.render import overlays
from termbounce.render.cells import Cells
from termbounce.render.painter import Painter
from termbounce.render.units import quantity
from termbounce.render.viewport import Viewport
from termbounce.samples import pair
from termbounce.sandbox import commands
from termbounce.sandbox.effects import Ring
from termbounce.sandbox.hand import TOOLS, Hand
from termbounce.sandbox.viewer import Viewer
from termbounce.terminal.widget import LEFT_BUTTON
from termbounce.text import significant
from termbounce.ui.camera import Camera
from termbounce.ui.ending import draw_ending
from termbounce.ui.sandbox_widget import SandboxWidget

CLICK_SECONDS = 0.25
KEY_STEPS = 21  # presses that take the pointer from the top to the bottom, at most about


class Canvas(SandboxWidget):
    IS_PICTURE = True

    def __init__(self, viewer: Viewer, cell_aspect: float) -> None:
        super().__init__(viewer)
        self.camera = Camera(viewer, self, cell_aspect)
        self.hand = Hand(viewer)
        self._dragged_on: Viewport | None = None  # it must not follow a ball from under the mouse
        self._panned_from: tuple[int, int] | None = None  # the mouse's cell
        self._mouse: tuple[int, int] | None = None  # its cell, unless the keys have pointed since
        self._lingering: Timer | None = None  # until a press is too long for a click
        self._painter = Painter()

    @property
    def viewport(self) -> Viewport:
        return self._dragged_on or self.camera.viewport

    @property
    def is_pointed_by_keys(self) -> bool:
        return self.hand.at is not None and self._mouse is None

    def draw(self, width: int, height: int) -> Cells:
        simulation, palette, glyphs = self.sandbox.simulation, self.palette, self.linked_app.glyphs
        cells = self._painter.paint(simulation, self.viewport, palette, glyphs, self._overlays())
        if (aim := self.hand.aim) and aim.velocity:
            speed, angle = cmath.polar(aim.velocity)
            caption = f" {quantity(speed, 'm/s')} at {significant(round(math.degrees(angle), 1))}° "
            cells.write((width - len(caption)) // 2, 0, caption, palette.accent)
        if (game := self.sandbox.state.game) and game.outcome:
            draw_ending(cells, game, palette, may_restart=self.viewer.may("lead"))
        return cells

    def _overlays(self) -> overlays.Overlays:
        viewer, view, state, aim = self.viewer, self.viewer.view, self.sandbox.state, self.hand.aim
        rings = (effect for effect in state.effects.values() if isinstance(effect, Ring))
        hands, pointers = state.simulation.hands(), self.sandbox.pointers.copy()
        if viewer.hand in pointers:
            pointers[viewer.hand] = pointers[viewer.hand]._replace(name="")
        return overlays.Overlays(
            trails=viewer.trails.shown() if viewer.trails else (),
            trail_seconds=viewer.trail_seconds,
            ghosts=viewer.ghosts.shown() if viewer.ghosts else (),
            arrows=view.arrows,
            axes=view.axes,
            names=view.labels,
            center_of_mass=view.center_of_mass,
            forces=view.forces,
            selected=viewer.selected,
            preview=aim.path() if aim and aim.velocity else None,
            hands=[
                overlays.Hand(
                    held.grip, held.target, pointers[hand].name if hand in pointers else ""
                )
                for hand, held in hands.items()
            ],
            pointers=[pointer for hand, pointer in pointers.items() if hand not in hands],
            former=viewer.former.paths if viewer.former else None,
            sketch=self.hand.sketch,
            bursts=[overlays.Burst(ring.at, ring.reach, ring.age(state)) for ring in rings],
        )

    def drop(self) -> None:
        """End any aim or drag, with no throw."""
        self._free_mouse()
        self.hand.cancel()

    def empty_hand(self) -> None:
        """For a new scene, in which an aim or a place from the old one means nothing."""
        self.drop()
        self.hand.hide()

    def put_down(self) -> None:
        """End a drag or, with none, go back to the bare hand."""
        if not self.hand.drag:
            self.hand.take("hand")
            self.hand.hide()
        self.drop()

    # The keys

    def move_pointer(self, right: int, down: int) -> None:
        viewport = self.viewport
        cell, rows = viewport.cell_size, max(viewport.rows // KEY_STEPS, 1)
        point = self._pointed_at() + rows * complex(2 * right * cell.real, -down * cell.imag)
        low = viewport.from_cell(0, viewport.rows - 1)
        high = viewport.from_cell(viewport.columns - 1, 0)
        x, y = min(max(point.real, low.real), high.real), min(max(point.imag, low.imag), high.imag)
        self._point_by_key(complex(x, y))

    def use_tool(self) -> None:
        """A key cannot be held down as a button can, so one press starts and the next ends."""
        if self.hand.drag:
            if self.hand.tool == "hand":
                self.hand.hide()  # so that it next appears on the selected body
            self.hand.release()
        else:
            self._point_by_key(self._pointed_at())
            self.hand.press()
            self.hand.take_hold()

    def take_tool(self, tool: str | None = None) -> None:
        """By default the next."""
        self._free_mouse()
        tools = list(TOOLS)
        self.hand.take(tool or tools[(tools.index(self.hand.tool) + 1) % len(tools)])
        self.hand.move(self._pointed_at(), _reach(self.viewport))

    def burst(self) -> None:
        self.viewer.do(commands.Burst(pair(self._pointed_at())))

    def _pointed_at(self) -> complex:
        """Where the pointer is or, if it is not in sight, where it appears."""
        viewport, row = self.viewport, self.viewer.selected_row
        mouse = viewport.from_cell(*self._mouse) if self._mouse else None
        selected = None if row is None else complex(self.sandbox.simulation.balls.position[row])
        points = (self.hand.at, mouse, selected if self.hand.tool == "hand" else None)
        return next((p for p in points if p is not None and viewport.shows(p)), viewport.middle)

    def _point_by_key(self, point: complex) -> None:
        self._mouse = None
        self.hand.move(point, _reach(self.viewport))

    # The mouse

    def on_mouse_down(self, event: events.MouseDown) -> None:
        was_dragging = self.hand.drag is not None
        self._free_mouse()
        if event.button == LEFT_BUTTON:
            self._dragged_on = self.camera.viewport
            self.capture_mouse()
            self.request(self.hand.cancel)
            self._follow_mouse(event)
            self.request(self.hand.press)
            self._lingering = self.set_timer(
                CLICK_SECONDS, partial(self.request, self.hand.take_hold)
            )
        elif was_dragging:
            self.request(self.hand.cancel)
        else:
            self._panned_from = event.x, event.y
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._panned_from:
            (column, row), self._panned_from = self._panned_from, (event.x, event.y)
            self.request(partial(self.camera.drag, column - event.x, row - event.y))
        elif self._dragged_on or (self.hand.tool != "hand" and not self.hand.drag):
            self._follow_mouse(event)
        else:  # the bare hand has no mark: that would redraw a still world at every move
            self._mouse = event.x, event.y

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._dragged_on:
            self._follow_mouse(event)
            if self.hand.tool == "hand":
                self.request(self.hand.hide)
            self.request(self.hand.release)
        self._free_mouse()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._zoom(1, event)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._zoom(-1, event)

    def on_resize(self) -> None:
        if self._dragged_on:
            self.request(self.drop)

    def _follow_mouse(self, event: events.MouseEvent) -> None:
        self._mouse, viewport = (event.x, event.y), self.viewport
        self.request(partial(self.hand.move, viewport.from_cell(*self._mouse), _reach(viewport)))

    def _free_mouse(self) -> None:
        if self._lingering:
            self._lingering.stop()
        if self._dragged_on or self._panned_from:
            self._dragged_on = self._panned_from = None
            self.release_mouse()

    def _zoom(self, steps: int, event: events.MouseEvent) -> None:
        if not self._dragged_on:
            about = self.camera.viewport.from_cell(event.x, event.y)
            self.request(partial(self.camera.zoom, steps, about))


def _reach(viewport: Viewport) -> float:
    """Whatever is drawn in the pointer's cell is under it."""
    return abs(viewport.cell_size) / 2
