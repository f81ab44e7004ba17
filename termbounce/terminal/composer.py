"""The wanted screen: what Textual drew, with each cell widget's content in its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from textual.color import Color
from textual.geometry import Region
from textual.screen import Screen

from termbounce.render.cells import INHERIT, SPACE, Cells, Ints
from termbounce.render.loops.grid import INDEXED, show_through
from termbounce.render.palette import blend, packed
from termbounce.terminal.internals import Patch
from termbounce.terminal.sender import Wanted
from termbounce.terminal.strips import write_strip
from termbounce.terminal.widget import MARKERS, CellWidget


@dataclass
class Window:
    """The part of the screen where a cell widget shows."""

    widget: CellWidget
    region: Region  # of the widget's content, which may reach past the screen
    tints: list[Color]  # the translucent screens in front of it
    is_filled: bool = False


class Composer:
    def __init__(self) -> None:
        self._layer = Cells(0, 0)  # as Textual drew it, markers and all
        self._screen = Wanted(self._layer, np.zeros((0, 0), bool))
        self._windows: list[Window] = []

    @property
    def size(self) -> tuple[int, int]:
        return self._layer.width, self._layer.height

    def update(self, screens: Sequence[Screen[Any]], patches: Iterable[Patch]) -> None:
        """Take in what Textual has drawn. The last of the screens is in front."""
        if self.size != screens[-1].outer_size:
            self._layer, previous = Cells(*screens[-1].outer_size), self._layer
            self._layer.paste(0, 0, previous)
        for column, row, strip in patches:
            write_strip(self._layer, column, row, strip)

        glyph, cells = self._layer.glyph, self._layer.copy()
        is_marker = (glyph >= MARKERS.start) & (glyph < MARKERS.stop)
        cells.grid.set_glyphs(np.where(is_marker, SPACE, glyph).ravel())
        is_picture = np.zeros(glyph.shape, bool)
        self._screen, self._windows = Wanted(cells, is_picture), []
        for depth, screen in enumerate(screens, start=1):
            tints = [front.styles.background for front in screens[depth:]]
            for widget in screen.walk_children(CellWidget):
                if widget.marker and (is_marked := glyph == widget.marker).any():
                    self._windows.append(Window(widget, widget.content_region, tints))
                    is_picture |= is_marked & widget.IS_PICTURE

    def compose(self) -> tuple[Wanted, bool]:
        """The screen, which the next call draws over, and whether it has a new picture."""
        is_new = False
        for window in self._windows:
            widget = window.widget
            if (widget.is_stale or not window.is_filled) and widget.is_running:
                is_new |= widget.is_stale and widget.IS_PICTURE
                self._fill(window)
        return self._screen, is_new

    def _fill(self, window: Window) -> None:
        drawing, window.is_filled = window.widget.cells, True
        if (drawing.width, drawing.height) != window.region.size:
            return  # it has just been laid out anew, and Textual's update will follow
        for tint in window.tints:
            if tint.a:
                drawing = drawing.copy()
                planes = drawing.foreground, drawing.background
                drawing.grid.set_colors(*(_tinted(plane, tint) for plane in planes))
        screen, marker = self._screen.cells.grid, window.widget.marker
        show_through(screen, self._layer.grid, marker, *window.region.offset, drawing.grid)


def _tinted(colors: Ints, tint: Color) -> Ints:
    is_rgb = (colors != INHERIT) & (colors < INDEXED)
    return np.where(is_rgb, blend(colors, packed(*tint.rgb), tint.a), colors).ravel()
