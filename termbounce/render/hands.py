"""What people are doing to the world: hands, tools, bursts and the aim of a throw."""

import zlib

import numpy as np

from termbounce.physics.arrays import Vectors
from termbounce.render.annotations import Note
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Box
from termbounce.render.overlays import Overlays, Pointer
from termbounce.render.palette import Palette
from termbounce.render.viewport import Viewport
from termbounce.text import printable

DASH = 1  # dots
AIM_SPACING = 3.0  # dots between the beads of the aim line
AIM_BARB = 3.6  # dots
MOST_BEADS = 2_000
FIST = 2.5 + 2.5j  # dots; the radii of the ring at a hand
BURST_RAYS = np.exp(2j * np.pi * np.arange(16) / 16)
BURST_TAIL = 0.7  # of the way out to its tip, where a ray starts

# The strokes of each tool's mark, in dots from the pointer with y down.
MARKS = {
    "hand": ((-4, -2), (2, 4), (-4j, -2j), (2j, 4j)),
    "pour": ((-3 - 4j, 3 - 4j), (-3 - 4j, 0), (3 - 4j, 0)),
    "wall": ((0, 4 - 4j), (0, -2j), (0, 2)),
    "rub": ((-2 - 2j, 2 + 2j), (-2 + 2j, 2 - 2j)),
    "burst": ((-3, 3), (-3j, 3j), (-2 - 2j, 2 + 2j), (-2 + 2j, 2 - 2j)),
}


def draw_hands(dots: Dots, view: Viewport, palette: Palette, overlays: Overlays) -> list[Note]:
    """Returns the names of the other people."""
    if overlays.preview is not None:
        _draw_aim(dots, view.to_dots(overlays.preview), palette.tool)
    if len(overlays.sketch):
        dots.polyline(view.to_dots(overlays.sketch), palette.tool, Layer.MARK)
    for at, reach, age in overlays.bursts:
        rays = BURST_RAYS * reach * np.sqrt(age)
        ends = view.to_dots(at + BURST_TAIL * rays), view.to_dots(at + rays)
        dots.lines(*ends, palette.bumper, Layer.MARK)
    named = {}
    for grip, target, name in overlays.hands:
        color, named[name] = _color_of(name, palette), target
        dots.lines(view.to_dot(grip), view.to_dot(target), color, Layer.MARK)
        dots.rings(view.to_dot(target), FIST, color, Layer.CURSOR)
    for pointer in overlays.pointers:
        _draw_pointer(dots, view, pointer, _color_of(pointer.name, palette))
        named[pointer.name] = pointer.at
    return [
        Note([printable(name)], _color_of(name, palette), Box.around(view, at, 3 * view.dot_size))
        for name, at in named.items()
        if name
    ]


def _color_of(name: str, palette: Palette) -> int:
    """Another person has the same colour on every screen."""
    return palette.ball(zlib.crc32(printable(name).encode()), None) if name else palette.tool


def _draw_pointer(dots: Dots, view: Viewport, pointer: Pointer, color: int) -> None:
    at = view.to_dot(pointer.at)
    strokes = at + np.array(MARKS.get(pointer.tool, MARKS["hand"]), complex)
    dots.lines(strokes[:, 0], strokes[:, 1], color, Layer.CURSOR)
    if pointer.reach:
        dots.rings(at, view.radii(pointer.reach), color, Layer.TRAIL, DASH)


def _draw_aim(dots: Dots, path: Vectors, color: int) -> None:
    """Beads and a head, so that it differs from a wall where there are no colours too."""
    along = np.append(0, np.cumsum(abs(np.diff(path))))
    stations = np.arange(0, along[-1] + 1, max(AIM_SPACING, along[-1] / MOST_BEADS))
    dots.points(np.interp(stations, along, path), color, Layer.MARK)
    tail = np.interp(along[-1] - 2 * AIM_BARB, along, path)
    dots.arrowheads(tail, path[-1], color, Layer.MARK, AIM_BARB)
