"""What a teacher would add to the picture: names, forces and the centre of mass."""

from typing import NamedTuple

import numpy as np

from termbounce.physics.balls import SHAPES
from termbounce.physics.simulation import Simulation
from termbounce.render.bodies import outline_of, rim_of
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Box
from termbounce.render.palette import Palette
from termbounce.render.units import quantity
from termbounce.render.viewport import Viewport
from termbounce.text import printable

MAX_NAMES = 60  # more would hide the balls
MAX_IDS = 12  # they say less than names do
MAX_NAMESAKES = 6  # of more balls that share a name, only the first has it written
MAX_FORCES = 10  # the strongest
LONGEST_FORCE = 0.25  # of the canvas's shorter side
SHORTEST_FORCE = 3.0  # dots; a weaker force is still drawn, so that its direction shows
FORCE_COLORS = {  # among the palette's; any other kind has the first
    "weight": 1, "normal": 2, "friction": 3, "tension": 4, "spring": 5, "joint": 5, "drag": 6,
    "pull": 7,
}  # fmt: skip
BAR = SHAPES.index("bar")  # its name stands by its middle
CROSS = np.array([2.0, 2.0j])  # dots; the arms of the mark at the centre of mass


class Note(NamedTuple):
    """Words to be placed by something, once the picture is there to show where there is room."""

    wordings: list[str]
    color: int
    box: Box


def names(simulation: Simulation, view: Viewport, colors: Ints) -> list[Note]:
    """Of the balls in sight. Where a few balls have no names at all, their ids."""
    balls, labels = simulation.balls, simulation.labels
    texts = [printable(label.name) for label in labels]
    low, high = view.visible
    offset, reach = balls.position - (low + high) / 2, (high - low) / 2
    is_shown = (abs(offset.real) < reach.real) & (abs(offset.imag) < reach.imag)
    if any(texts):
        rows = np.flatnonzero(is_shown & np.array(texts).astype(bool)[balls.label])
        _, firsts, kind, counts = np.unique(balls.label[rows], True, True, True)
        is_written = counts[kind] <= MAX_NAMESAKES
        is_written[firsts] = True
        named = {row: texts[balls.label[row]] for row in rows[is_written][:MAX_NAMES].tolist()}
    else:
        rows = np.flatnonzero(is_shown)
        named = {row: str(balls.id[row]) for row in rows.tolist() if len(rows) <= MAX_IDS}
    return [
        Note(
            [text],
            int(colors[row]),
            Box.around(
                view,
                balls.position[row],
                0j if balls.shape[row] == BAR else balls.radius[row] * (1 + 1j),
            ),
        )
        for row, text in named.items()
    ]


def draw_forces(
    dots: Dots, view: Viewport, palette: Palette, simulation: Simulation, row: int
) -> list[Note]:
    """A free-body diagram: the body's outline, and each force where it acts, all to one scale.

    Where arrows would leave the canvas, as a weight does on the floor, they stand on a second
    outline that is moved in.
    """
    rim = rim_of(*outline_of(simulation, row))
    dots.polyline(view.to_dots(rim), palette.text)  # a colour that no force has
    forces = simulation.applied_forces(int(simulation.balls.id[row]))
    forces = sorted((f for f in forces if f.force), key=lambda f: -abs(f.force))[:MAX_FORCES]
    if not forces:
        return []
    dot = view.dot_size.real
    side = min(dots.width * dot, dots.height * view.dot_size.imag)
    scale = LONGEST_FORCE * side / abs(forces[0].force)
    tips = [
        point + force / abs(force) * max(scale * abs(force), SHORTEST_FORCE * dot)
        for _, force, point in forces
    ]
    in_sight = [tip for tip, each in zip(tips, forces, strict=True) if _is_near(view, each.point)]
    if shift := _shift_into(view, in_sight) if in_sight else 0j:
        dots.polyline(view.to_dots(rim + shift), palette.accent, Layer.MARK, 1)
    notes = []
    for (kind, force, point), tip in zip(forces, tips, strict=True):  # short ones on top
        ink, tip = palette.ball(FORCE_COLORS.get(kind, 0), None), tip + shift
        dots.arrows(view.to_dot(point + shift), view.to_dot(tip), ink, Layer.CURSOR)
        size = quantity(abs(force), "N")
        notes.append(Note([f"{kind} {size}", f"{kind}\n{size}"], ink, Box.around(view, tip)))
    return notes


def _is_near(view: Viewport, point: complex) -> bool:
    """Whether it is on the canvas, or within a cell of it."""
    return abs(_shift_into(view, [point])) <= abs(view.cell_size)


def _shift_into(view: Viewport, points: list[complex]) -> complex:
    """The least move that brings them all onto the canvas."""
    low, high = view.visible
    low, high = low + view.dot_size, high - view.dot_size
    x, y = np.real(points), np.imag(points)
    return complex(
        max(low.real - x.min(), 0) + min(high.real - x.max(), 0),
        max(low.imag - y.min(), 0) + min(high.imag - y.max(), 0),
    )


def draw_center_of_mass(dots: Dots, view: Viewport, palette: Palette, point: complex) -> Note:
    centre = view.to_dot(point)
    dots.lines(centre - CROSS, centre + CROSS, palette.accent, Layer.CURSOR)
    return Note(["c.m."], palette.accent, Box.around(view, point, view.dot_size * 2))
