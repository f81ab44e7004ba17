"""Words on the canvas, placed where they cover least and never over each other."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from termbounce.render.cells import BOLD, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.palette import Palette
from termbounce.render.units import quantity
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Drain, Gate, Scene

MAX_LABELS = 500  # of one kind; more cannot be read on any screen
TIME_DIGITS = 4
BODY_COST = 8  # cells of scenery that are better hidden than one of a body or an arrow


class Box(NamedTuple):
    """The cells that a thing takes up. All four limits are within it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, view: Viewport, centre: complex, reach: complex = 0j) -> "Box":
        """`reach` is half its width + i half its height, in metres."""
        reach = complex(abs(reach.real), -abs(reach.imag))
        return cls(*view.to_cell(centre - reach), *view.to_cell(centre + reach))


class Label(NamedTuple):
    column: int
    row: int
    lines: tuple[str, ...]
    color: int
    attributes: int = BOLD

    def write(self, cells: Cells) -> None:
        for row, line in enumerate(self.lines, start=self.row):
            cells.write(self.column, row, line, self.color, attributes=self.attributes)


class Labeller:
    """Finds room on a picture. A wording is never cut, as a number cut short is a wrong one."""

    def __init__(
        self, picture: Cells, earlier: Sequence[Label] = (), dots: Dots | None = None
    ) -> None:
        """The picture's dots, if given, tell its bodies from its scenery."""
        self.labels: list[Label] = []
        self._picture, self._dots = picture, dots
        self._taken: set[tuple[int, int]] = set()
        for label in earlier:
            self._take(label)

    def place(self, wordings: Sequence[str], color: int, *boxes: Box, inside: bool = False) -> None:
        """Add the first of the wordings that has a clear place by one of the boxes.

        If none has, the one that covers least. A wording may have several lines.
        """
        width, height = self._picture.width, self._picture.height
        shown = [b for b in boxes if b.right >= 0 <= b.bottom and b.left < width and b.top < height]
        best, least = None, math.inf
        for label in _candidates(wordings, color, shown, inside, width, height):
            if (covered := self._covered(label)) is not None and covered < least:
                best, least = label, covered
                if not covered:
                    break
        if best:
            self._take(best)
            self.labels.append(best)

    def write(self, cells: Cells) -> None:
        for label in self.labels:
            label.write(cells)

    def _covered(self, label: Label) -> int | None:
        """How much of the picture it would hide, or None if it meets another label."""
        covered = 0
        for row, line in enumerate(label.lines, start=label.row):
            length = cell_len(line)
            if any((label.column + n, row) in self._taken for n in range(length)):
                return None
            inked = self._picture.grid.count_inked(label.column, row, length)
            top = self._dots.raster.top_layer(label.column, row, length) if self._dots else 0
            covered += BODY_COST * inked if top >= Layer.BALL else inked
        return covered

    def _take(self, label: Label) -> None:
        """With a column to each side, so that two labels do not read as one."""
        for row, line in enumerate(label.lines, start=label.row):
            self._taken.update((label.column + n, row) for n in range(-1, cell_len(line) + 1))


def label_scenery(cells: Cells, view: Viewport, scene: Scene, palette: Palette) -> None:
    """Write the names of the drains and gates."""
    for label in scenery_labels(cells, view, scene, palette):
        label.write(cells)


def scenery_labels(
    picture: Cells,
    view: Viewport,
    scene: Scene,
    palette: Palette,
    drained: Mapping[str, int] | None = None,
    crossings: Mapping[str, Sequence[float]] | None = None,
) -> list[Label]:
    """Each drain's name and count, and each gate's name and last crossing: a time and a speed."""
    labeller = Labeller(picture)
    for gate, name in zip(scene.gate[:MAX_LABELS], scene.gate_names, strict=False):
        wordings = _gate_wordings(name, (crossings or {}).get(name))
        labeller.place(wordings, palette.gate, *_ends(gate, view))
    for drain, name in zip(scene.drain[:MAX_LABELS], scene.drain_names, strict=False):
        count = None if drained is None else drained.get(name, 0)
        wordings = [name] if count is None else [f"{name} {count}", str(count)]
        labeller.place(wordings, palette.drain, _box(drain, view), inside=True)
    return labeller.labels


def _gate_wordings(name: str, crossing: Sequence[float] | None) -> list[str]:
    if crossing is None:
        return [name]
    time, speed = quantity(crossing[0], "s", TIME_DIGITS), quantity(crossing[1], "m/s")
    return [f"{name} {time} {speed}", f"{name}\n{time}\n{speed}", f"{time}\n{speed}"]


def _ends(gate: Gate, view: Viewport) -> list[Box]:
    """The higher first, since gates tend to stand on something."""
    ends = sorted((gate.points[0], gate.points[-1]), key=lambda point: -point[1])
    return [Box.around(view, complex(*point)) for point in ends]


def _box(drain: Drain, view: Viewport) -> Box:
    corner, opposite = (complex(*point) for point in drain.region)
    return Box.around(view, (corner + opposite) / 2, (opposite - corner) / 2)


def _candidates(
    wordings: Sequence[str], color: int, boxes: Sequence[Box], inside: bool, width: int, height: int
) -> Iterator[Label]:
    """The places to try, best first, each moved onto a canvas of this size."""
    for is_inside in (True, False) if inside else (False,):
        for wording in wordings:
            lines = tuple(wording.split("\n"))
            across, down = max(map(cell_len, lines)), len(lines)
            for box in boxes if across <= width and down <= height else ():
                if is_inside:
                    spots = _spots_inside(box, across, down)
                elif inside:
                    spots = _spots_outside(box, across, down, height)
                else:
                    spots = _spots_beside(box, across, down) + _spots_at_corners(box, across, down)
                for x, y in spots:
                    yield Label(
                        min(max(x, 0), width - across), min(max(y, 0), height - down), lines, color
                    )


def _spots_inside(box: Box, across: int, down: int) -> list[tuple[int, int]]:
    return [_centred(box, across, down)] if across < box.right - box.left else []


def _spots_beside(box: Box, across: int, down: int) -> list[tuple[int, int]]:
    column, row = _centred(box, across, down)
    left, right = box.left - across - 1, box.right + 2
    return [(column, box.top - down), (right, row), (left, row), (column, box.bottom + 1)]


def _spots_at_corners(box: Box, across: int, down: int) -> list[tuple[int, int]]:
    rows, columns = (box.top - down, box.bottom + 1), (box.right + 1, box.left - across)
    return [(x, y) for y in rows for x in columns]


def _spots_outside(box: Box, across: int, down: int, height: int) -> list[tuple[int, int]]:
    """For a label that does not fit in its box. Flush spots suit a box in the world's corner."""
    rows, columns = (box.top - down, box.bottom + 1), (box.left + 1, box.right - across)
    flush = [(x, y) for y in rows for x in columns]
    spots = _spots_beside(box, across, down) + flush + _spots_at_corners(box, across, down)
    if box.top > height / 2:
        spots.sort(key=lambda spot: spot[1] <= box.bottom)  # away from the middle
    return spots


def _centred(box: Box, across: int, down: int) -> tuple[int, int]:
    return (box.left + box.right + 2 - across) // 2, (box.top + box.bottom + 2 - down) // 2
