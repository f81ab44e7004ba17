"""The editor's canvas: which part of the picture shows, and where in it the mouse is."""

from typing import Protocol

from textual import events
from textual.geometry import Offset
from textual.message import Message

from termbounce.editing.workbench import Workbench
from termbounce.render.cells import Cells
from termbounce.render.viewport import Viewport
from termbounce.terminal.widget import LEFT_BUTTON
from termbounce.ui.camera import PAN_STEP, ZOOM_STEP
from termbounce.ui.editor import picture
from termbounce.ui.editor.panels import Panel, invalidate_panels

MOUSE_REACH = 0.75  # cell heights: a click on the cell next to a line still hits it


class Window(Protocol):
    """What decides the shape in which a scene will run."""

    cell_aspect: float

    def canvas_aspect(self) -> float: ...


class EditorCanvas(Panel):
    """The cursor is always in sight: it pushes the view, and a moved view takes it along."""

    IS_PICTURE = True

    class Pointed(Message):
        def __init__(self, event: events.MouseEvent, point: complex, reach: float) -> None:
            super().__init__()
            self.event, self.point, self.reach = event, point, reach

    def __init__(self, bench: Workbench, window: Window) -> None:
        super().__init__(bench)
        self._window = window
        self._sheet: picture.Sheet | None = None
        self._centre: complex | None = None
        self._panned_from: Offset | None = None  # while another button than the left is down

    def draw(self, width: int, height: int) -> Cells:
        return picture.draw(self.sheet, self.bench, self.highlight)

    @property
    def sheet(self) -> picture.Sheet:
        """Kept while it is the same, since it holds the drawn scene."""
        sheet = picture.Sheet(
            self.bench.scene,
            self._window.canvas_aspect(),
            max(self.size.width, 1),
            max(self.size.height, 1),
            self._window.cell_aspect,
            self.bench.zoom,
            self._centre,
            self.palette,
            self.linked_app.glyphs,
        )
        if self._sheet is None or sheet != self._sheet:
            self._sheet = sheet
        return self._sheet

    def zoom(self, steps: int, about: complex) -> None:
        """While the whole world shows, it stays in the middle."""
        sheet, factor = self.sheet, ZOOM_STEP**steps
        is_whole = min(sheet.zoom, sheet.zoom * factor) < 1
        self._show(sheet.view.zoomed(factor, None if is_whole else sheet.to_shown(about)))

    def pan(self, right: int, up: int) -> None:
        view = self.sheet.view
        self._show(view.panned(right * PAN_STEP * view.columns, -up * PAN_STEP * view.rows))

    def show_whole(self) -> None:
        self.bench.zoom, self._centre = 1.0, None

    def follow_cursor(self) -> None:
        if self._centre is not None:
            sheet, cursor = self.sheet, self.bench.cursor
            if (nearest := sheet.in_sight(cursor)) != cursor:
                self._centre += sheet.to_shown(cursor - nearest)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._panned_from = None if event.button == LEFT_BUTTON else event.screen_offset
        if self._panned_from is None:
            self._report(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.app.mouse_captured is self:
            self.release_mouse()
            self._drag(event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._report(event)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._report(event)

    def _drag(self, event: events.MouseEvent) -> None:
        if self._panned_from is None:
            self._report(event)
        elif shift := self._panned_from - event.screen_offset:
            self._panned_from = event.screen_offset
            self._show(self.sheet.view.panned(*shift))
            invalidate_panels(self.screen)

    def _report(self, event: events.MouseEvent) -> None:
        cell, sheet = event.screen_offset - self.region.offset, self.sheet
        reach = MOUSE_REACH * sheet.view.cell_size.imag
        self.post_message(self.Pointed(event, sheet.from_cell(*cell), reach))

    def _show(self, view: Viewport) -> None:
        bench, centre, size = self.bench, view.centre, view.world_size
        if centre is not None:  # The cursor cannot leave the world, so neither can the view.
            x, y = min(max(centre.real, 0), size.real), min(max(centre.imag, 0), size.imag)
            centre = complex(x, y)
        bench.zoom, self._centre = view.zoom, centre
        if centre is not None and (nearest := self.sheet.in_sight(bench.cursor)) != bench.cursor:
            bench.point_at(nearest)
