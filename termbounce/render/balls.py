"""Balls, and the marks that show their spin, their velocity and which one is selected."""

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Floats, Indices, Vectors
from termbounce.render import raster
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer
from termbounce.render.glyphs import DOTS_ACROSS, DOTS_DOWN
from termbounce.render.viewport import Viewport

BLOCK_SIZE = 2  # dots each way; any one of them lights the half block
MAX_LETTER_RADIUS = 2.25  # dots; in ASCII a smaller ball is clearest as one letter o
LETTER = 1 + 1j  # the radii of the disc that ASCII shows as that letter

MIN_MARKED_RADIUS = 2.75  # dots; a hole in a smaller ball spoils its outline
SPOKE = (0.2, 0.72)  # where the spin mark starts and ends, as shares of the radius
MIN_SPOKED_RADIUS = 4.25  # dots; a smaller ball has room for a single dot only
MAX_SPIN_MARKS = 2_000  # more marked balls than this hide each other on any screen

ARROW_TIME = 0.2  # s; an arrow is as long as the ball's travel in this time
ARROW_LENGTHS = (2.0, 60.0)  # dots; a shorter arrow is left out and a longer one is cut
BARB_LENGTH = 3.6  # dots
BARB_TURNS = np.exp(1j * np.radians([[142], [-142]]))
MAX_ARROWS = 1_000  # more cannot be told apart

HALO_GAP = 3  # dots from the selected ball to the outside of the ring about it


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


def draw_balls(
    dots: Dots, centre: Vectors, radii: Vectors, angle: Floats, colors: Ints, glyphs: str
) -> None:
    """`centre` and `radii` are in dots."""
    draw_discs(dots, centre, radii, colors, glyphs)
    if glyphs == "braille":
        _mark_spin(dots, centre, radii, angle)


def draw_discs(
    dots: Dots,
    centre: Vectors,
    radii: Vectors,
    colors: ArrayLike,
    glyphs: str,
    layer: Layer = Layer.BALL,
) -> None:
    """Discs shaped to look as round as the glyph set allows."""
    if glyphs == "ascii":
        is_letter = radii.real < MAX_LETTER_RADIUS
        column, row = np.floor(centre.real / DOTS_ACROSS), np.floor(centre.imag / DOTS_DOWN)
        mid_cell = (column + 0.5) * DOTS_ACROSS + 1j * (row + 0.5) * DOTS_DOWN
        centre, radii = np.where(is_letter, mid_cell, centre), np.where(is_letter, LETTER, radii)
    dots.discs(centre, radii, colors, layer, pitch=BLOCK_SIZE if glyphs == "blocks" else 1)


def draw_arrows(
    dots: Dots, view: Viewport, positions: Vectors, radius: Floats, velocity: Vectors, colors: Ints
) -> None:
    dot = view.dot_size.real
    shortest, longest = ARROW_LENGTHS
    length = np.minimum(np.abs(velocity) * ARROW_TIME, longest * dot)
    shown = length >= shortest * dot
    forward, length = np.exp(1j * np.angle(velocity[shown])), length[shown]
    tail = positions[shown] + forward * radius[shown]
    tip = tail + forward * length
    barbs = tip + forward * BARB_TURNS * np.minimum(BARB_LENGTH * dot, length / 2)
    dots.lines(view.to_dots([tail, *barbs]), view.to_dots(tip), colors[shown], Layer.MARK)


def draw_halo(dots: Dots, view: Viewport, position: complex, radius: float, color: int) -> None:
    centre, radii = raster.snapped(view.to_dots(position), view.radii(radius))
    dots.rings(centre, radii + HALO_GAP * (1 + 1j), color, Layer.MARK)


def _mark_spin(dots: Dots, centre: Vectors, radii: Vectors, angle: Floats) -> None:
    size = np.minimum(radii.real, radii.imag)
    marked = np.flatnonzero(size >= MIN_MARKED_RADIUS)[-MAX_SPIN_MARKS:]
    if len(marked):
        centre, radii = raster.snapped(centre[marked], radii[marked])
        spoke = radii.real * np.cos(angle[marked]) - 1j * radii.imag * np.sin(angle[marked])
        has_spoke = size[marked] >= MIN_SPOKED_RADIUS
        inner, outer = (np.where(has_spoke, share, np.mean(SPOKE)) for share in SPOKE)
        dots.erase(centre + inner * spoke, centre + outer * spoke)
