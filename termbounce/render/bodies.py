"""Bodies, and the marks that show their velocity and which one is selected."""

from collections.abc import Sequence

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Vectors
from termbounce.physics.simulation import Simulation
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.loops.balls import DISC, HOOP, PLAIN, RIM
from termbounce.render.loops.raster import snapped
from termbounce.render.viewport import Viewport

LEAST_HOOP_INERTIA = 0.8  # of m r^2: between a hollow sphere's 2/3 and a thin hoop's 1
LEAST_TURN = 1e-4  # rad; a ball shows the mark of its spin once it has turned
FORMS = np.array([PLAIN, DISC, RIM, HOOP], np.int32)  # a disc and a hoop, without and with it
HALF_CIRCLE = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 9))

ARROW_STEPS = 12  # an arrow is as long as the body's travel in so many steps
ARROW_LENGTHS = (2.0, 60.0)  # dots; a shorter arrow is left out and a longer one is cut
MAX_ARROWS = 1_000  # more cannot be told apart

HALO_GAP = 3  # dots from the selected ball to the outside of the ring about it
LEAST_HALO = 4.5  # dots of radius; most of a smaller ring would lie in the ball's own cells


def draw_bodies(
    dots: Dots, view: Viewport, simulation: Simulation, colors: Ints, glyphs: str
) -> None:
    balls = simulation.balls
    rows: Indices | slice = slice(None)
    positions = balls.position
    if simulation.scene.world.edges == "wrap":
        rows, positions = seam_images(positions, balls.radius, view.world_size)
        origin, far_corner = view.origin, view.far_corner
        dots.raster.clip(origin.real, far_corner.imag, far_corner.real, origin.imag)
    has_turned = abs(balls.angle) + abs(balls.spin) * simulation.dt > LEAST_TURN
    forms = FORMS[(balls.inertia >= LEAST_HOOP_INERTIA) * 2 + has_turned]
    centres, radii = view.to_dots(positions), view.radii(balls.radius[rows])
    dots.discs(centres, radii, colors[rows], Layer.BALL, glyphs, forms[rows], balls.angle[rows])
    dots.raster.clip(0, 0, dots.width, dots.height)


def draw_outline(
    dots: Dots,
    view: Viewport,
    corners: Sequence[complex],
    rounding: float,
    color: int,
    layer: Layer = Layer.BALL,
    glyphs: str = "braille",
    filled: bool = True,
) -> None:
    """One box, bar or polygon, by its corners in the world."""
    if filled:
        dots.polygons(
            view.to_dots(corners), len(corners), view.radii(rounding), color, layer, glyphs
        )
    else:
        dots.polyline(view.to_dots(rim_of(corners, rounding)), color, layer)


def rim_of(corners: Sequence[complex], rounding: float) -> Vectors:
    """A closed path round a polygon, or round a bar's two ends."""
    points = np.array(corners, complex)
    if len(points) == 2:
        cap = rounding * np.sign(points[1] - points[0]) * HALF_CIRCLE
        points = np.append(points[0] - cap, points[1] + cap)
    return np.append(points, points[0])


def body_at(simulation: Simulation, point: complex, margin: float) -> int | None:
    """The id of the body nearest to a point, if its outline is within the margin."""
    balls = simulation.balls
    gap = np.abs(balls.position - point) - balls.radius
    return int(balls.id[gap.argmin()]) if len(gap) and gap.min() <= margin else None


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
    dots: Dots, view: Viewport, simulation: Simulation, rows: Indices, colors: Ints
) -> None:
    balls, colors = simulation.balls, colors[rows]
    positions, radius, velocity = balls.position[rows], balls.radius[rows], balls.velocity[rows]
    dot = view.dot_size.real
    shortest, longest = ARROW_LENGTHS
    length = np.minimum(np.abs(velocity) * ARROW_STEPS * simulation.dt, longest * dot)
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
