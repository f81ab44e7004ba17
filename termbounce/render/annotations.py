"""What a teacher would add to the picture: names, forces and the centre of mass."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Box
from termbounce.render.palette import Palette
from termbounce.render.units import quantity
from termbounce.render.viewport import Viewport
from termbounce.text import printable

MAX_NAMES = 60  # more would hide the balls
MAX_NAMESAKES = 6  # of more balls that share a name, only the first has it written
LONGEST_FORCE = 0.22  # of the canvas's shorter side
LARGEST_BODY = 0.38  # of that side, in radius; the arrows of a larger ball start within it
SHORTEST_FORCE = 2.0  # dots; a weaker force is still drawn, so that its direction shows
CLEARANCE = 3.0  # dots from its ball, beyond which an arrow is drawn over any other ball
FORCES = ("weight", "normal", "friction", "tension", "spring", "drag", "pull")  # in turn of colour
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
        named = {row: str(balls.id[row]) for row in rows.tolist() if len(rows) <= MAX_NAMES}
    return [
        Note(
            [text],
            int(colors[row]),
            Box.around(view, balls.position[row], balls.radius[row] * (1 + 1j)),
        )
        for row, text in named.items()
    ]


def draw_forces(
    dots: Dots,
    view: Viewport,
    palette: Palette,
    centre: complex,
    radius: float,
    forces: Mapping[str, complex],
) -> list[Note]:
    """A free-body diagram: arrows from the ball's rim, all to one scale.

    Where they would leave the canvas, as a weight does on the floor, they stand on an outline of
    the ball that is moved in.
    """
    if not (forces and view.shows(centre)):
        return []
    dot = view.dot_size.real
    side = min(dots.width * dot, dots.height * view.dot_size.imag)
    radius = min(radius, LARGEST_BODY * side)
    scale = min(LONGEST_FORCE * side, side / 2 - radius - 2 * dot) / max(map(abs, forces.values()))
    reaches = {
        name: force / abs(force) * (radius + max(scale * abs(force), SHORTEST_FORCE * dot))
        for name, force in forces.items()
    }
    if shift := _shift_into(view, [centre + reach for reach in reaches.values()]):
        centre += shift
        dots.rings(view.to_dot(centre), view.radii(radius), palette.accent, Layer.MARK, 1)
    notes = []
    for name, force in sorted(forces.items(), key=lambda each: -abs(each[1])):  # short ones on top
        color = palette.balls[1 + FORCES.index(name)]  # the first is the first ball's own
        forward, tip = force / abs(force), centre + reaches[name]
        dots.arrows(view.to_dot(centre + forward * radius), view.to_dot(tip), color)
        if abs(reaches[name]) > (clear := radius + CLEARANCE * dot):
            tail = view.to_dot(centre + forward * clear)
            dots.arrows(tail, view.to_dot(tip), color, Layer.CURSOR)
        size = quantity(abs(force), "N")
        notes.append(Note([f"{name} {size}", f"{name}\n{size}"], color, Box.around(view, tip)))
    return notes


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
