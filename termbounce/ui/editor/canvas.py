"""The editor's canvas: shows the picture, and turns the mouse's cells into points."""

from typing import Protocol

from textual import events
from textual.message import Message

from termbounce.editing.workbench import Workbench
from termbounce.render.cells import Cells
from termbounce.terminal.widget import LEFT_BUTTON
from termbounce.ui.editor import picture
from termbounce.ui.editor.panel import Panel

MOUSE_REACH = 0.75  # cell heights: a click on the cell next to a line still hits it


class Window(Protocol):
    """What decides the shape in which a scene will run."""

    cell_aspect: float

    def canvas_aspect(self) -> float: ...


class EditorCanvas(Panel):
    IS_PICTURE = True

    class Pointed(Message):
        def __init__(self, event: events.MouseEvent, point: complex, reach: float) -> None:
            super().__init__()
            self.event, self.point, self.reach = event, point, reach

    def __init__(self, bench: Workbench, host: Window) -> None:
        super().__init__(bench)
        self._host = host
        self._sheet: picture.Sheet | None = None

    def draw(self, width: int, height: int) -> Cells:
        sheet = self.sheet(width, height)
        return picture.draw(sheet, self.bench, self.highlight)

    def sheet(self, width: int, height: int) -> picture.Sheet:
        """Kept while it is the same, since it holds the drawn scene."""
        aspect, cell_aspect = self._host.canvas_aspect(), self._host.cell_aspect
        look = self.palette, self.linked_app.glyphs
        sheet = picture.Sheet(self.bench.scene, aspect, width, height, cell_aspect, *look)
        if self._sheet is None or sheet != self._sheet:
            self._sheet = sheet
        return self._sheet

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == LEFT_BUTTON:
            self.capture_mouse()
            self._report(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._report(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.app.mouse_captured is self:
            self.release_mouse()
            self._report(event)

    def _report(self, event: events.MouseEvent) -> None:
        sheet = self.sheet(*self.size)
        cell = event.screen_offset - self.region.offset
        reach = MOUSE_REACH * sheet.view.cell_size.imag
        self.post_message(self.Pointed(event, sheet.from_cell(*cell), reach))
