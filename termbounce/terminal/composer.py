"""The wanted screen: what Textual drew, with each cell widget's content in its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from textual.color import Color
from textual.geometry import Region
from textual.screen import Screen

from termbounce.physics.arrays import Mask
from termbounce.render.cells import INDEXED, INHERIT, SPACE, Cells, Ints
from termbounce.render.escapes import is_blank
from termbounce.render.palette import blend, packed
from termbounce.terminal.internals import Patch
from termbounce.terminal.sender import Wanted
from termbounce.terminal.strips import write_strip
from termbounce.terminal.widget import MARKERS, CellWidget


@dataclass(frozen=True)
class Window:
    """The part of the screen where a cell widget shows."""

    widget: CellWidget
    region: Region  # of the widget's content, which may reach past the screen
    on_screen: Region
    is_visible: Mask  # over `on_screen`
    tints: list[Color]  # the translucent screens in front of it


class Composer:
    def __init__(self) -> None:
        self._layer = Cells(0, 0)  # as Textual drew it, markers and all
        self._backdrop = Wanted(self._layer, np.zeros((0, 0), bool))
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

        self._windows = list(self._find_windows(screens))
        backdrop = self._layer.copy()
        backdrop.glyph[(backdrop.glyph >= MARKERS.start) & (backdrop.glyph < MARKERS.stop)] = SPACE
        self._backdrop = Wanted(backdrop, np.zeros(backdrop.glyph.shape, bool))
        for window in self._windows:
            if window.widget.IS_PICTURE:
                self._backdrop.is_picture[_slices(window.on_screen)] |= window.is_visible

    def compose(self) -> tuple[Wanted, bool]:
        """The screen, and whether it has a new picture."""
        cells = self._backdrop.cells.copy()
        windows = [window for window in self._windows if window.widget.is_attached]
        is_new = any(window.widget.IS_PICTURE and window.widget.is_stale for window in windows)
        for window in windows:
            _fill(window, cells)
        cells.mend()
        blank = is_blank(cells.glyph, cells.attributes)  # so that blanks that look alike are equal
        np.copyto(cells.foreground, INHERIT, where=blank)
        np.copyto(cells.attributes, 0, where=blank)
        return Wanted(cells, self._backdrop.is_picture), is_new

    def _find_windows(self, screens: Sequence[Screen[Any]]) -> Iterable[Window]:
        for depth, screen in enumerate(screens, start=1):
            tints = [front.styles.background for front in screens[depth:]]
            for widget in screen.walk_children(CellWidget):
                if widget.marker and (is_marked := self._layer.glyph == widget.marker).any():
                    region = widget.content_region
                    on_screen = region.intersection(Region(0, 0, *self.size))
                    yield Window(widget, region, on_screen, is_marked[_slices(on_screen)], tints)


def _fill(window: Window, screen: Cells) -> None:
    drawing = window.widget.cells
    if (drawing.width, drawing.height) != window.region.size:
        return  # it has just been laid out anew, and Textual's update will follow
    source = drawing.planes[:, *_slices(window.on_screen.translate(-window.region.offset))]
    target = screen.planes[:, *_slices(window.on_screen)]
    glyph, foreground, background, attributes = range(4)
    for plane in (glyph, attributes):
        np.copyto(target[plane], source[plane], where=window.is_visible)
    for plane in (foreground, background):
        is_own = window.is_visible & (source[plane] != INHERIT)
        np.copyto(target[plane], _tinted(source[plane], window.tints), where=is_own)


def _tinted(colors: Ints, tints: list[Color]) -> Ints:
    for tint in tints:
        if tint.a:
            colors = np.where(colors < INDEXED, blend(colors, packed(*tint.rgb), tint.a), colors)
    return colors


def _slices(region: Region) -> tuple[slice, slice]:
    return slice(region.y, region.bottom), slice(region.x, region.right)
