"""The parts of a scene that stand still: edges, walls, pegs, emitters and drains."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from rich.cells import cell_len

from termbounce.physics.arrays import Indices, Vectors
from termbounce.render.balls import draw_discs
from termbounce.render.cells import BOLD, Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.palette import Palette
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Point, Scene, Wall

NUDGE = 1e-6 + 1e-6j  # dots; keeps rounding from making a level wall flicker between two rows
EDGE_DASH = {"bounce": 0, "wrap": 2}  # dots
OPEN_CORNER = 3  # dots; the arms of the marks at an open world's corners
DRAIN_DASH = 1  # dots
NOZZLE_LENGTH = 4  # dots
NOZZLE_GAP = 1.5  # dots between a nozzle's lips and the ball that leaves it
MAX_DRAIN_LABELS = 500  # more cannot be read on any screen


def draw_scenery(dots: Dots, view: Viewport, scene: Scene, palette: Palette, glyphs: str) -> None:
    _draw_edges(dots, view, scene, palette)
    corners = view.to_dots(_points(corner for drain in scene.drain for corner in drain.region))
    dots.box(corners[::2], corners[1::2], palette.drain, Layer.SCENERY, DRAIN_DASH)

    start, end, wall = wall_segments(scene.wall)
    colors = np.array([palette.resolve(wall.color, palette.wall) for wall in scene.wall], np.int32)
    start, end = view.to_dots(start) + NUDGE, view.to_dots(end) + NUDGE
    dots.lines(start, end, colors[wall], Layer.SCENERY)

    draw_discs(
        dots,
        view.to_dots(_points(peg.position for peg in scene.peg)),
        view.radii([peg.radius for peg in scene.peg]),
        [palette.resolve(peg.color, palette.peg) for peg in scene.peg],
        glyphs,
        Layer.SCENERY,
    )
    _draw_emitters(dots, view, scene, palette)


def label_drains(
    cells: Cells, view: Viewport, scene: Scene, palette: Palette, counts: Mapping[str, int] | None
) -> None:
    """Write in the middle of each drain its count, and its name where there is room."""
    for drain, name in zip(scene.drain[:MAX_DRAIN_LABELS], scene.drain_names, strict=False):
        corner, opposite = (complex(*point) for point in drain.region)
        room = max(int(abs((opposite - corner).real) / view.cell_size.real), 1)
        label = name if counts is None else f"{name} {counts.get(name, 0)}"
        if counts is not None and cell_len(label) > room:
            label = str(counts.get(name, 0))
            room = len(label)  # a count that is cut short would be a wrong one
        length = min(cell_len(label), room)
        column, row = view.to_cell((corner + opposite) / 2)
        column = max(min(column - length // 2, cells.width - length), 0)
        cells.write(column, row, label, palette.drain, attributes=BOLD, limit=room)


def wall_segments(walls: Sequence[Wall]) -> tuple[Vectors, Vectors, Indices]:
    """The start and end of every segment, and the index of its wall."""
    paths = [wall.points + wall.points[:1] if wall.closed else wall.points for wall in walls]
    points = _points(point for path in paths for point in path)
    wall = np.repeat(np.arange(len(paths)), [len(path) for path in paths] or 0)
    is_segment = wall[:-1] == wall[1:]
    return points[:-1][is_segment], points[1:][is_segment], wall[1:][is_segment]


def _draw_edges(dots: Dots, view: Viewport, scene: Scene, palette: Palette) -> None:
    """A frame just outside the world: solid if balls bounce, dashed if they wrap, else corners."""
    bottom_left = view.origin + (-0.5 + 0.5j)
    top_right = complex(np.round(view.to_dots(view.world_size))) + (0.5 - 0.5j)
    if scene.world.edges in EDGE_DASH:
        dots.box(bottom_left, top_right, palette.edge, Layer.TRAIL, EDGE_DASH[scene.world.edges])
        return
    x = np.array([bottom_left.real, top_right.real])
    y = np.array([[top_right.imag], [bottom_left.imag]])
    inward = np.array([OPEN_CORNER, -OPEN_CORNER])
    dots.lines(x + 1j * y, x + inward + 1j * y, palette.edge, Layer.TRAIL)
    dots.lines(x + 1j * y, x + 1j * (y + inward[:, None]), palette.edge, Layer.TRAIL)


def _draw_emitters(dots: Dots, view: Viewport, scene: Scene, palette: Palette) -> None:
    """A nozzle, open toward where the balls go."""
    heading = _points(emitter.velocity for emitter in scene.emitter)
    heading[heading == 0] = complex(*scene.world.gravity) or -1j
    forward = np.exp(1j * np.angle(heading))
    dot = view.dot_size.real
    half_width = np.array([emitter.radius for emitter in scene.emitter]) + NOZZLE_GAP * dot
    mouth = _points(emitter.position for emitter in scene.emitter)
    back = mouth - forward * np.maximum(half_width, NOZZLE_LENGTH * dot)
    side = 1j * forward * half_width
    outline = view.to_dots([mouth + side, back + side / 2, back - side / 2, mouth - side])
    colors = [palette.resolve(emitter.color, palette.emitter) for emitter in scene.emitter]
    dots.lines(outline[:-1], outline[1:], colors, Layer.SCENERY)


def _points(pairs: Iterable[Point]) -> Vectors:
    return np.array([complex(x, y) for x, y in pairs], np.complex128)
