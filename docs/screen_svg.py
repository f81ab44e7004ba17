"""A screen as a small SVG that needs no particular font: braille and rules are drawn as shapes."""

import re
from collections import Counter, defaultdict
from itertools import groupby
from xml.sax.saxutils import escape

import numpy as np
import pyte
from numpy.typing import NDArray
from pyte.screens import Char

from termbounce.render.glyphs import BRAILLE_BITS, BRAILLE_BLANK

CELL_WIDTH, CELL_HEIGHT = 10, 20  # px
DOT_PITCH = 5  # px
DOT_DIAMETER = 0.86  # of the pitch
FONT_SIZE = 16.6  # px: a monospace letter is 0.6 of this wide, and so fills a cell
BASELINE = 15  # px from the top of a cell
RULES = {  # from the middle of a cell
    "─": "m-5 0h10",
    "│": "m0-10v20",
    "└": "m0-10v10h5",
    "┤": "m0-10v20m0-10h-5",
    "┬": "m-5 0h10m-5 0v6",
}
WORD = re.compile(f"[^ {''.join(RULES)}\u2800-\u28ff]+")


class Drawing:
    def __init__(self, columns: int, rows: int, background: str) -> None:
        self._size = columns * CELL_WIDTH, rows * CELL_HEIGHT
        self._background = background
        self._fills: defaultdict[str, str] = defaultdict(str)  # path data by colour
        self._rules: defaultdict[str, str] = defaultdict(str)
        self._texts: defaultdict[str, str] = defaultdict(str)  # elements by their attributes
        self._dots: defaultdict[str, NDArray[np.bool_]] = defaultdict(
            lambda: np.zeros((4 * rows, 2 * columns), bool)
        )

    def add(self, column: int, row: int, text: str, style: Char) -> None:
        ink, paper = f"#{style.fg}", f"#{style.bg}"
        if style.reverse:
            ink, paper = paper, ink
        x, y, width = column * CELL_WIDTH, row * CELL_HEIGHT, len(text) * CELL_WIDTH
        if paper != self._background:
            self._fills[paper] += f"M{x} {y}h{width}v{CELL_HEIGHT}h-{width}z"
        attributes = f'fill="{ink}"' + (' font-weight="bold"' if style.bold else "")
        for word in WORD.finditer(text):
            place = f'x="{x + word.start() * CELL_WIDTH}" y="{y + BASELINE}"'
            self._texts[attributes] += f"<text {place}>{escape(word[0])}</text>"
        for offset, character in enumerate(text):
            if character in RULES:
                middle = f"M{x + offset * CELL_WIDTH + CELL_WIDTH // 2} {y + CELL_HEIGHT // 2}"
                self._rules[ink] += middle + RULES[character]
            elif 0 < (bits := ord(character) - BRAILLE_BLANK) < 256:
                left, top = 2 * (column + offset), 4 * row
                pattern = (bits & np.array(BRAILLE_BITS)).reshape(4, 2)
                self._dots[ink][top : top + 4, left : left + 2] = pattern

    def svg(self) -> str:
        width, height = self._size
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            f' width="{width}" height="{height}" font-size="{FONT_SIZE}"'
            ' font-family="DejaVu Sans Mono,Menlo,Liberation Mono,Courier New,monospace">',
            f'<rect width="{width}" height="{height}" fill="{self._background}"/>',
            *(
                f'<path fill="{color}" shape-rendering="crispEdges" d="{path}"/>'
                for color, path in self._fills.items()
            ),
            *(f'<path stroke="{color}" fill="none" d="{d}"/>' for color, d in self._rules.items()),
            *(f"<g {attributes}>{texts}</g>" for attributes, texts in self._texts.items()),
            f'<g transform="scale({DOT_PITCH}) translate(.5 .5)" stroke-width="{DOT_DIAMETER}"'
            ' stroke-linecap="round" stroke-dasharray=".01 .99">',
            *(f'<path stroke="{color}" d="{_runs(lit)}"/>' for color, lit in self._dots.items()),
            "</g></svg>\n",
        ]
        return "\n".join(lines)


def rows_of(screen: pyte.Screen) -> list[list[Char]]:
    return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]


def svg_of(screen: pyte.Screen) -> str:
    """For a screen drawn in true colours, with no wide characters."""
    rows = rows_of(screen)
    background = Counter(cell.bg for row in rows for cell in row).most_common(1)[0][0]
    drawing = Drawing(screen.columns, screen.lines, f"#{background}")
    for y, row in enumerate(rows):
        x = 0
        for look, cells in groupby(row, lambda cell: cell._replace(data="")):
            text = "".join(cell.data for cell in cells)
            drawing.add(x, y, text, look)
            x += len(text)
    return drawing.svg()


def _runs(is_lit: NDArray[np.bool_]) -> str:
    """Each row of neighbouring dots as one line, which the dash pattern breaks up again."""
    edges = np.diff(is_lit.astype(int), axis=1, prepend=0, append=0)
    starts, ends = np.argwhere(edges > 0), np.argwhere(edges < 0)
    return "".join(
        f"M{x} {y}h{end - x - 0.5:g}" for (y, x), (_, end) in zip(starts, ends, strict=True)
    )
