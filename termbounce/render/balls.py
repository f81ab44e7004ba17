"""Balls, and the marks that show their velocity and which one is selected."""

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Floats, Indices, Vectors
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.loops.balls import BLOCK, DISC, HOOP
from termbounce.render.loops.raster import snapped
from termbounce.render.viewport import Viewport

LEAST_HOOP_INERTIA = 0.8  # of m r^2: between a hollow sphere's 2/3 and a thin hoop's 1

ARROW_TIME = 0.2  # s; an arrow is as long as the ball's travel in this time
ARROW_LENGTHS = (2.0, 60.0)  # dots; a shorter arrow is left out and a longer one is cut
MAX_ARROWS = 1_000  # more cannot be told apart

HALO_GAP = 3  # dots from the selected ball to the outside of the ring about it
LEAST_HALO = 4.5  # dots of radius; most of a smaller ring would lie in the ball's own cells


def forms_of(inertia: ArrayLike, rolls: ArrayLike) -> Ints:
    """Whether each ball looks like a disc, a hoop or a block."""
    is_hoop = np.greater_equal(inertia, LEAST_HOOP_INERTIA)
    return np.where(rolls, np.where(is_hoop, np.int32(HOOP), np.int32(DISC)), np.int32(BLOCK))


def seam_images(positions: Vectors, radius: Floats, size: complex) -> tuple[Indices, Vectors]:
    """Every ball, and again on the far side of each wrapping edge that it reaches across.

    Returns the ball's row and the position, for each image.
    """
    rows = np.arange(len(positions))
    for axis, length in ((1, size.real), (1j, size.imag)):
        along, reach = (positions / axis).real, radius[rows]
        low, high = np.flatnonzero(along < reach), np.flatnonzero(along > length - reach)
        rows = np.concatenate([rows[low], rows[high], rows])
        shift = axis * length
        positions = np.concatenate([positions[low] + shift, positions[high] - shift, positions])
    return rows, positions


def draw_arrows(
    dots: Dots, view: Viewport, positions: Vectors, radius: Floats, velocity: Vectors, colors: Ints
) -> None:
    dot = view.dot_size.real
    shortest, longest = ARROW_LENGTHS
    length = np.minimum(np.abs(velocity) * ARROW_TIME, longest * dot)
    shown = length >= shortest * dot
    forward = np.sign(velocity[shown])
    tail = positions[shown] + forward * radius[shown]
    dots.arrows(view.to_dots(tail), view.to_dots(tail + forward * length[shown]), colors[shown])


def draw_halo(dots: Dots, view: Viewport, position: complex, radius: float, color: int) -> None:
    """A ring that keeps out of every cell with anything in it, so it hides and tints nothing."""
    centre = view.to_dot(position)
    x, across = snapped(centre.real, radius / view.dot_size.real)
    y, down = snapped(centre.imag, radius / view.dot_size.imag)
    across, down = (max(half + HALO_GAP, LEAST_HALO) for half in (across, down))
    dots.raster.ring(x, y, across, down, ink_of(color, Layer.PAPER), 0)
