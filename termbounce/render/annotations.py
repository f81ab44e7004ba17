"""What a teacher would add to the picture: names, forces and the centre of mass."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.labels import Box
from termbounce.render.palette import Palette
from termbounce.render.viewport import Viewport
from termbounce.text import printable, significant

MAX_NAMES = 60  # more would hide the balls
MAX_NAMESAKES = 6  # of more balls that share a name, only the first has it written
LONGEST_FORCE = 0.22  # of the canvas's shorter side
SHORTEST_FORCE = 2.0  # dots; a weaker force is still drawn, so that its direction shows
FORCE_DIGITS = 3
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
    """A free-body diagram: arrows from the ball's rim, all to one scale."""
    dot = view.dot_size.real
    longest = LONGEST_FORCE * min(dots.width, dots.height) * dot
    strongest = max(map(abs, forces.values()), default=0.0)
    notes = []
    for name, force in forces.items():
        color = palette.balls[1 + FORCES.index(name)]  # the first is the first ball's own
        forward, length = force / abs(force), longest * abs(force) / strongest
        tail = centre + forward * radius
        tip = tail + forward * max(length, SHORTEST_FORCE * dot)
        dots.arrows(view.to_dot(tail), view.to_dot(tip), color)
        size = f"{significant(abs(force), FORCE_DIGITS)} N"
        notes.append(Note([f"{name} {size}", f"{name}\n{size}"], color, Box.around(view, tip)))
    return notes


def draw_center_of_mass(dots: Dots, view: Viewport, palette: Palette, point: complex) -> Note:
    centre = view.to_dot(point)
    dots.lines(centre - CROSS, centre + CROSS, palette.accent, Layer.CURSOR)
    return Note(["c.m."], palette.accent, Box.around(view, point, view.dot_size * 2))
