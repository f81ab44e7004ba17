"""How the window is shared among the canvas and the panels around it."""

from dataclasses import dataclass
from typing import NamedTuple

from textual.geometry import Size

SIDEBAR_WIDTH = 29  # columns
WIDE_SIDEBAR_WIDTH = 38  # columns, with room for names
WIDE_WINDOW = 140  # columns
NARROWEST_CANVAS = 35  # columns; the sidebar gives way to keep them
SHORTEST_FOR_SIDEBAR = 10  # rows of the window
SHORTEST_FOR_FOOTER = 6  # rows of the window
SHORTEST_FOR_HEADER = 3  # rows of the window
SHORTEST_FOR_DESCRIPTION = 20  # rows of the window
SHORTEST_FOR_INSPECTOR = 36  # rows of the window; below this it comes only when asked for
PLOTS_SHARE = 0.36  # of the height that they share with the canvas
READABLE_PLOTS = 10  # rows, which the plots get if that leaves the canvas as many
TALLEST_PLOTS = 18  # rows
SHORTEST_PLOTS = 5  # rows; with fewer, the plots cover the canvas


@dataclass
class Panels:
    """What the user has asked to see."""

    sidebar: bool = True
    plots: bool = False
    bare: bool = False  # the canvas alone, whatever the others say
    inspector: bool | None = None  # None: with the plots, or where there is room to spare


class Layout(NamedTuple):
    """Sizes in cells. Zero means hidden."""

    header_height: int
    footer_height: int
    sidebar_width: int
    plots_height: int
    has_inspector: bool
    canvas: Size


def lay_out(window: Size, panels: Panels) -> Layout:
    if panels.bare:
        return Layout(0, 0, 0, 0, False, window)
    width, height = window
    header = int(height >= SHORTEST_FOR_HEADER) + int(height >= SHORTEST_FOR_DESCRIPTION)
    footer = int(height >= SHORTEST_FOR_FOOTER)
    sidebar = WIDE_SIDEBAR_WIDTH if width >= WIDE_WINDOW else SIDEBAR_WIDTH
    if not panels.sidebar or width - sidebar < NARROWEST_CANVAS or height < SHORTEST_FOR_SIDEBAR:
        sidebar = 0
    stage = Size(width - sidebar, height - header - footer)
    plots = _plots_height(stage) if panels.plots else 0
    inspector = panels.inspector
    if inspector is None:
        inspector = panels.plots or height >= SHORTEST_FOR_INSPECTOR
    canvas = Size(stage.width, stage.height - plots)
    return Layout(header, footer, sidebar, plots, inspector and sidebar > 0, canvas)


def _plots_height(stage: Size) -> int:
    least = min(READABLE_PLOTS, stage.height // 2)
    height = min(max(round(PLOTS_SHARE * stage.height), least), TALLEST_PLOTS)
    return height if height >= SHORTEST_PLOTS else stage.height
