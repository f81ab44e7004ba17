"""Rods, strings and springs with their pulleys and fixed points, and joints."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.loops import figures
from termbounce.render.loops.raster import DARK
from termbounce.render.palette import Palette
from termbounce.render.surfaces import NUDGE
from termbounce.render.viewport import Viewport
from termbounce.scene.links import link_path
from termbounce.scene.schema import Link, Scene

FIXED_POINT_RADIUS = 1.5  # dots
PULLEY_RADIUS = 3.5  # dots
HINGE_RADII = (1.5, 2.5)  # dots: between two bodies, and fixed to the world
WELD = np.array([1.5 + 1.5j, 1.5 - 1.5j])  # dots; the arms of its cross
RAIL_DASH = 1  # dots
RAIL_STOP = 2.0  # dots to each side, at its ends
STRAINED = (0.5, 0.8)  # of the force that breaks
LEAST_SLACK = 0.002  # of a string's length; less would not sag by a dot in fifty


def draw_links(dots: Dots, view: Viewport, simulation: Simulation, palette: Palette) -> None:
    for link in simulation.links():
        color = _strained(link_color(link.table, palette), link.force, link.table.breaks, palette)
        wound = link.length - _length(link.path)  # on a drum, and so not on its path
        free = link.rest_length - wound
        draw_link(dots, view, link.table, link.path, free, color, gravity=simulation.gravity)


def draw_joints(dots: Dots, view: Viewport, simulation: Simulation, palette: Palette) -> None:
    for joint in simulation.joints():
        rail, is_fixed = [complex(*p) for p in joint.table.points or ()], len(joint.bodies) == 1
        color = palette.peg if rail else palette.accent
        color = _strained(color, joint.force, joint.table.breaks, palette)
        draw_joint(dots, view, joint.kind, joint.position, rail, color, is_fixed=is_fixed)


def draw_link(
    dots: Dots,
    view: Viewport,
    link: Link,
    path: Sequence[complex],
    rest_length: float,
    color: int,
    layer: Layer = Layer.SCENERY,
    gravity: complex = -1j,
) -> None:
    """`path` runs from end to end by way of the pulleys. A slack string sags toward `gravity`."""
    raster, ink = dots.raster, ink_of(color, layer)
    points = [view.to_dot(point) + NUDGE for point in path]
    length = _length(path)
    is_slack = link.kind == "string" and length < rest_length * (1 - LEAST_SLACK)
    for start, end in pairwise(points):
        ends = start.real, start.imag, end.real, end.imag
        if link.kind == "spring":
            figures.spring(raster, *ends, rest_length / view.dot_size.real, ink)
        elif is_slack:
            down = gravity.conjugate() / (abs(gravity) or 1)
            slack = (rest_length - length) / (len(path) - 1) / view.dot_size.real
            figures.slack_string(raster, *ends, abs(end - start) + slack, down.real, down.imag, ink)
        else:
            raster.line(*ends, ink, 0)
    for pulley in points[1:-1]:
        raster.ring(pulley.real, pulley.imag, PULLEY_RADIUS, PULLEY_RADIUS, ink, 0)
    for point, stated in zip((points[0], points[-1]), link.ends, strict=True):
        if isinstance(stated, tuple):
            raster.disc(point.real, point.imag, FIXED_POINT_RADIUS, FIXED_POINT_RADIUS, ink, 1, 0.0)


def draw_joint(
    dots: Dots,
    view: Viewport,
    kind: str,
    position: complex,
    rail: Sequence[complex],
    color: int,
    layer: Layer = Layer.CURSOR,
    is_fixed: bool = True,
) -> None:
    """A hinge is a ring and a weld a cross, each in a hole so that it shows on a filled body."""
    if kind == "rail":
        points = view.to_dots(rail) + NUDGE
        dots.polyline(points, color, min(layer, Layer.SCENERY), RAIL_DASH)
        ends = points[[0, -1]]
        stop = 1j * RAIL_STOP * np.sign(ends - points[[1, -2]])
        dots.lines(ends - stop, ends + stop, color, min(layer, Layer.SCENERY))
        return
    at, radius = view.to_dot(position), HINGE_RADII[is_fixed]
    dots.raster.disc(at.real, at.imag, radius, radius, DARK, 1, 0.0)
    if kind == "hinge":
        dots.rings(at, complex(radius, radius), color, layer)
    else:
        dots.lines(at - WELD, at + WELD, color, layer)


def draw_written_links(dots: Dots, view: Viewport, scene: Scene, palette: Palette) -> None:
    bodies = scene.bodies if scene.link else ()
    positions = {body.name: (body.centre.real, body.centre.imag) for body in bodies}
    gravity = complex(*scene.world.gravity)
    for link in scene.link:
        path = [complex(*point) for point in link_path(link, positions)]
        color = link_color(link, palette)
        draw_link(dots, view, link, path, link.length or _length(path), color, gravity=gravity)


def link_color(link: Link, palette: Palette) -> int:
    default = {"rod": palette.wall, "string": palette.string, "spring": palette.spring}[link.kind]
    return palette.resolve(link.color, default)


def _strained(color: int, force: complex, breaks: float | None, palette: Palette) -> int:
    """A link or a joint that can break turns amber, and then red, as it nears its limit."""
    share = abs(force) / breaks if breaks else 0.0
    red, _, amber, *_ = palette.balls
    return red if share > STRAINED[1] else amber if share > STRAINED[0] else color


def _length(path: Sequence[complex]) -> float:
    return sum(abs(end - start) for start, end in pairwise(path))
