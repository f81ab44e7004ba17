"""What a scene has besides its balls. Its fixtures are the edges, emitters, drains and gates."""

from collections.abc import Iterable

import numpy as np

from termbounce.physics.arrays import Vectors
from termbounce.render.dots import Dots, Layer
from termbounce.render.links import draw_written_links
from termbounce.render.palette import Palette
from termbounce.render.surfaces import NUDGE, Surfaces
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Point, Scene

EDGE_DASH = {"bounce": 0, "wrap": 2}  # dots
OPEN_CORNER = 3  # dots; the arms of the marks at an open world's corners
DRAIN_DASH = 1  # dots
GATE_DASH = 2  # dots
GATE_POST = 1 + 1j  # dots; the radii of the post at each end of a gate
NOZZLE_LENGTH = 4  # dots
NOZZLE_GAP = 1.5  # dots between a nozzle's lips and the ball that leaves it


def draw_scenery(dots: Dots, view: Viewport, scene: Scene, palette: Palette, glyphs: str) -> None:
    """All but the balls, as written."""
    draw_fixtures(dots, view, scene, palette)
    draw_written_links(dots, view, scene, palette)
    Surfaces(scene.surfaces, view.world_size, palette).draw(dots, view, glyphs)


def draw_fixtures(dots: Dots, view: Viewport, scene: Scene, palette: Palette) -> None:
    draw_edges(dots, view, scene, palette.edge)
    if scene.drain:
        corners = view.to_dots(_points(corner for drain in scene.drain for corner in drain.region))
        dots.box(corners[::2], corners[1::2], palette.drain, Layer.SCENERY, DRAIN_DASH)
    if scene.gate:
        beams = _points(end for gate in scene.gate for beam in gate.segments for end in beam)
        beams = view.to_dots(beams) + NUDGE
        dots.lines(beams[::2], beams[1::2], palette.gate, Layer.SCENERY, GATE_DASH)
        posts = _points(gate.points[end] for gate in scene.gate for end in (0, -1))
        dots.discs(view.to_dots(posts), GATE_POST, palette.gate, Layer.SCENERY)
    if scene.emitter:
        _draw_emitters(dots, view, scene, palette)


def draw_edges(dots: Dots, view: Viewport, scene: Scene, color: int) -> None:
    """A frame just outside the world: solid if balls bounce, dashed if they wrap, else corners."""
    bottom_left = view.origin + (-0.5 + 0.5j)
    top_right = view.far_corner + (0.5 - 0.5j)
    if scene.world.edges in EDGE_DASH:
        dots.box(bottom_left, top_right, color, Layer.TRAIL, EDGE_DASH[scene.world.edges])
        return
    x = np.array([bottom_left.real, top_right.real])
    y = np.array([[top_right.imag], [bottom_left.imag]])
    inward = np.array([OPEN_CORNER, -OPEN_CORNER])
    dots.lines(x + 1j * y, x + inward + 1j * y, color, Layer.TRAIL)
    dots.lines(x + 1j * y, x + 1j * (y + inward[:, None]), color, Layer.TRAIL)


def _draw_emitters(dots: Dots, view: Viewport, scene: Scene, palette: Palette) -> None:
    """A nozzle, open toward where the balls go."""
    heading = np.array([emitter.launch_velocity for emitter in scene.emitter])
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
