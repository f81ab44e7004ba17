"""Walls, arcs and pegs, at rest or wherever their motion has taken them.

Each kind differs in shape as well as in colour: a bumper has a double outline, a planet a flat
ring, and a one-way surface has arrowheads on the side that balls pass from.
"""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Mask, Vectors
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.loops.balls import DISC, PLAIN, RIM
from termbounce.render.palette import Palette
from termbounce.render.viewport import Viewport
from termbounce.scene.schema import Arc, Peg, Scene, Wall

AnySurface = Wall | Peg | Arc
Placed = tuple[AnySurface, float, complex]  # turned about the origin (rad), and then moved

NUDGE = 1e-6 + 1e-6j  # dots; keeps rounding from making a level wall flicker between two rows
FAR_POSE_DASH = 1  # dots
BUMPER_GAP = 1.0  # dots from a bumper's line to each of the two that stand for it
BUMPER_CORE = 0.3  # of a round bumper's radius
PIVOT_RADII = 1.5 + 1.5j  # dots
PLANET_RING = 1.9 + 0.55j  # its half axes, in the planet's radii
ARROWHEAD = (3.0 + 2.0j, 3.0 - 2.0j)  # dots from the tip to each barb, for one that points left
ARROWHEAD_SPACING = 1 / 6  # of the world's longer side
MAX_ARROWHEADS = 24  # on one surface
TREAD = (2.5 + 0j,)  # dots; the ticks that show a turning arc to turn
TREAD_SPACING = 30  # degrees


class Strokes(NamedTuple):
    """Lines that start at points of surfaces. Their `reach` is in metres or else in dots."""

    owner: Indices
    start: Vectors
    reach: Vectors

    @classmethod
    def of(cls, strokes: Iterable[tuple[int, complex, complex]]) -> "Strokes":
        owner, start, reach = np.array(list(strokes), complex).reshape(-1, 3).T
        return cls(owner.real.astype(np.intp), start, reach)


class Surfaces:
    """Some surfaces as arrays, which are quick to draw again in another view or pose."""

    def __init__(self, tables: Sequence[AnySurface], world_size: complex, palette: Palette) -> None:
        self._tables = tables
        self._colors = np.array([color_of(table, palette) for table in tables], np.int32)
        walls = [(n, table) for n, table in enumerate(tables) if isinstance(table, Wall)]
        self._walls = Strokes.of(_sides((n, wall) for n, wall in walls if not wall.kick))
        self._bumpers = Strokes.of(_sides((n, wall) for n, wall in walls if wall.kick))
        spacing = ARROWHEAD_SPACING * max(world_size.real, world_size.imag)
        self._marks = Strokes.of(
            (n, *mark) for n, table in enumerate(tables) for mark in _marks(table, spacing)
        )
        self._arcs = [(n, table) for n, table in enumerate(tables) if isinstance(table, Arc)]
        pegs = [(n, table) for n, table in enumerate(tables) if isinstance(table, Peg)]
        self._pegs = Strokes.of((n, complex(*peg.position), peg.radius) for n, peg in pegs)
        self._peg_forms = np.array([_form(peg) for _, peg in pegs], np.int32)
        self._is_planet = np.array([peg.pull != 0 for _, peg in pegs], bool)
        self._hinges = Strokes.of((n, complex(*wall.pivot), 0) for n, wall in walls if _turns(wall))

    def draw(
        self,
        dots: Dots,
        view: Viewport,
        glyphs: str,
        poses: Sequence[tuple[float, complex]] = (),
        color: int | None = None,
        layer: Layer = Layer.SCENERY,
        dash: int = 0,
    ) -> None:
        """`poses` has each one's turn and offset, or is empty if all are as written."""
        turn, offset = np.array(poses or [(0, 0)] * len(self._tables), complex).reshape(-1, 2).T
        colors = self._colors if color is None else np.full(len(self._tables), color, np.int32)
        brush = _Brush(dots, view, glyphs, turn.real, offset, colors, layer, dash)
        if len(self._walls.owner):
            start, reach = brush.placed(self._walls)
            brush.lines(self._walls, start, start + reach)
        if len(self._bumpers.owner):
            start, reach = brush.placed(self._bumpers)
            aside = np.array([[1j], [-1j]]) * np.sign(reach) * BUMPER_GAP * view.dot_size.real
            brush.lines(self._bumpers, start + aside, start + reach + aside)
        if len(self._marks.owner):
            start, reach = brush.placed(self._marks)
            brush.lines(self._marks, start, start + reach * view.dot_size.real)
        if len(self._hinges.owner):
            at = view.to_dots(brush.placed(self._hinges)[0])
            dots.discs(at, PIVOT_RADII, colors[self._hinges.owner], layer)
        if len(self._pegs.owner):
            brush.pegs(self._pegs, self._peg_forms, self._is_planet)
        for owner, arc in self._arcs:
            brush.arc(owner, arc)


class _Brush(NamedTuple):
    """One drawing of some surfaces. The arrays have a row a surface."""

    dots: Dots
    view: Viewport
    glyphs: str
    turn: Floats
    offset: Vectors
    colors: Ints
    layer: Layer
    dash: int

    def placed(self, strokes: Strokes) -> tuple[Vectors, Vectors]:
        rotation = np.exp(1j * self.turn)[strokes.owner]
        return strokes.start * rotation + self.offset[strokes.owner], strokes.reach * rotation

    def lines(self, strokes: Strokes, start: Vectors, end: Vectors) -> None:
        start, end = self.view.to_dots(start) + NUDGE, self.view.to_dots(end) + NUDGE
        self.dots.lines(start, end, self.colors[strokes.owner], self.layer, self.dash)

    def pegs(self, pegs: Strokes, forms: Ints, is_planet: Mask) -> None:
        dots, layer, colors = self.dots, self.layer, self.colors[pegs.owner]
        centre, radii = self.view.to_dots(self.placed(pegs)[0]), self.view.radii(pegs.reach.real)
        if self.dash:
            dots.rings(centre, radii, colors, layer, self.dash)
            return
        if is_planet.any():
            ring = radii.real * PLANET_RING.real + 1j * radii.imag * PLANET_RING.imag
            dots.rings(centre[is_planet], ring[is_planet], colors[is_planet], layer)
        dots.discs(centre, radii, colors, layer, self.glyphs, forms, self.turn[pegs.owner])
        if (is_bumper := forms == RIM).any():
            cores = radii[is_bumper] * BUMPER_CORE
            dots.discs(centre[is_bumper], cores, colors[is_bumper], layer, self.glyphs)

    def arc(self, owner: int, arc: Arc) -> None:
        turn, size = float(self.turn[owner]), self.view.dot_size
        centre = complex(*arc.position) * cmath.exp(1j * turn) + complex(self.offset[owner])
        dot, ink = self.view.to_dot(centre) + NUDGE, ink_of(int(self.colors[owner]), self.layer)
        start, sweep = math.radians(arc.angles[0]) + turn, math.radians(arc.sweep)
        for aside in (-BUMPER_GAP, BUMPER_GAP) if arc.kick else (0,):
            across, down = arc.radius / size.real + aside, arc.radius / size.imag + aside
            self.dots.raster.arc(dot.real, dot.imag, across, down, start, sweep, ink, self.dash)


def draw_surfaces(
    dots: Dots,
    view: Viewport,
    placed: Sequence[Placed],
    palette: Palette,
    glyphs: str,
    color: int | None = None,
    layer: Layer = Layer.SCENERY,
    dash: int = 0,
) -> None:
    """A `color` takes the place of their own."""
    surfaces = Surfaces([table for table, _, _ in placed], view.world_size, palette)
    poses = [(turn, offset) for _, turn, offset in placed]
    surfaces.draw(dots, view, glyphs, poses, color, layer, dash)


def draw_far_poses(dots: Dots, view: Viewport, scene: Scene, palette: Palette, glyphs: str) -> None:
    """Faintly, where each motion takes its surface."""
    placed: list[Placed] = []
    for table in scene.surfaces:
        if motion := table.motion:
            for progress in (1, -1) if motion.drive == "steer" else (1,):
                turn, pivot = math.radians(progress * motion.turn), complex(*table.pivot)
                offset = pivot * (1 - cmath.exp(1j * turn)) + progress * complex(*motion.shift)
                placed.append((table, turn, offset))
    draw_surfaces(dots, view, placed, palette, glyphs, palette.muted, Layer.TRAIL, FAR_POSE_DASH)


def color_of(table: AnySurface, palette: Palette) -> int:
    if table.kick:
        default = palette.bumper
    elif table.motion:
        default = palette.moving
    elif isinstance(table, Peg):
        default = palette.planet if table.pull else palette.peg
    else:
        default = palette.wall
    return palette.resolve(table.color, default)


def _turns(table: AnySurface) -> bool:
    return table.motion is not None and table.motion.turn != 0


def _form(peg: Peg) -> int:
    return RIM if peg.kick else DISC if _turns(peg) else PLAIN


def _sides(walls: Iterable[tuple[int, Wall]]) -> Iterator[tuple[int, complex, complex]]:
    for owner, wall in walls:
        for (x0, y0), (x1, y1) in wall.segments:
            yield owner, complex(x0, y0), complex(x1 - x0, y1 - y0)


def _marks(table: AnySurface, spacing: float) -> Iterator[tuple[complex, complex]]:
    """Short strokes on a surface's right: where each starts, and its reach in dots."""
    if isinstance(table, Peg):
        return
    if table.one_way:
        shape: Sequence[complex] = ARROWHEAD
    elif isinstance(table, Arc) and _turns(table):
        shape, spacing = TREAD, table.radius * math.radians(TREAD_SPACING)
    else:
        return
    for point, rightward in _stations(table, spacing):
        yield from ((point, rightward * stroke) for stroke in shape)


def _stations(table: Wall | Arc, spacing: float) -> Iterator[tuple[complex, complex]]:
    """Points at about this spacing along a surface, each with the unit vector to its right."""
    if isinstance(table, Arc):
        for along in _spread(table.radius * math.radians(table.sweep), spacing):
            outward = cmath.exp(1j * (math.radians(table.angles[0]) + along / table.radius))
            yield complex(*table.position) + table.radius * outward, outward
    elif len((sides := Strokes.of(_sides([(0, table)]))).owner):
        ends = np.cumsum(abs(sides.reach))
        for along in _spread(ends[-1], spacing):
            side = ends.searchsorted(along)
            end, forward = sides.start[side] + sides.reach[side], np.sign(sides.reach[side])
            yield end - (ends[side] - along) * forward, -1j * forward


def _spread(length: float, spacing: float) -> list[float]:
    count = min(max(round(length / spacing), 1), MAX_ARROWHEADS)
    return [(n + 0.5) * length / count for n in range(count)]
