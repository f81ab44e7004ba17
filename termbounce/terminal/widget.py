"""A widget whose content is a grid of cells, sent to the terminal without Textual's help."""

from itertools import cycle
from typing import ClassVar, Protocol, cast

from rich.segment import Segment
from textual.strip import Strip
from textual.widget import Widget

from termbounce.render.cells import Cells
from termbounce.render.palette import Palette
from termbounce.terminal.link import Link
from termbounce.terminal.meter import LinkStatus
from termbounce.terminal.strips import strip_of

LEFT_BUTTON = 1  # as Textual numbers them
MARKERS = range(0x100000, 0x10FFFE)  # a private use plane, so no text holds them
_markers = cycle(MARKERS)


class WidgetHost(Protocol):
    """What a cell widget needs of its app."""

    link: Link
    link_status: LinkStatus
    glyphs: str
    palette: Palette
    draws_directly: bool


class CellWidget(Widget):
    """Override `draw`, and call `invalidate` when it would draw something else.

    On a terminal, Textual is given only a marker character to fill the widget with. Wherever
    that shows through the dialogs and toasts, the widget's cells take its place.
    """

    IS_PICTURE: ClassVar[bool] = False
    """Whether this is the canvas, which is sent after all else and sets the picture rate."""

    marker = 0
    is_stale = True
    _cells: Cells | None = None

    @property
    def linked_app(self) -> WidgetHost:
        return cast(WidgetHost, self.app)

    @property
    def palette(self) -> Palette:
        return self.linked_app.palette

    @property
    def cells(self) -> Cells:
        """The present drawing."""
        width, height = self.size
        cells = self._cells
        if cells is None or self.is_stale or (cells.width, cells.height) != (width, height):
            self.is_stale = False
            cells = self._cells = self.draw(width, height) if width and height else Cells(0, 0)
        return cells

    def draw(self, width: int, height: int) -> Cells:
        """The content, at a size of at least 1 x 1. Called only when it can be sent."""
        raise NotImplementedError

    def invalidate(self) -> None:
        self.is_stale = True
        if not self.is_running:
            return
        if self.linked_app.draws_directly:
            self.linked_app.link.request_frame()
        else:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if self.linked_app.draws_directly:
            self.marker = self.marker or next(_markers)
            return Strip([Segment(chr(self.marker) * width, self.rich_style)], width)
        cells = self.cells
        if y >= cells.height:
            return Strip.blank(width, self.rich_style)
        return strip_of(cells, y, self.rich_style)
