"""Bodies, and the marks that show their velocity and which one is selected."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Floats, Indices, Vectors
from termbounce.physics.balls import Balls
from termbounce.physics.simulation import Simulation
from termbounce.render.cells import Ints
from termbounce.render.dots import Dots, Layer, ink_of
from termbounce.render.loops.balls import DISC, HOOP, PLAIN, RIM
from termbounce.render.loops.raster import snapped
from termbounce.render.viewport import Viewport

LEAST_HOOP_INERTIA = 0.8  # of m r^2: between a hollow sphere's 2/3 and a thin hoop's 1
LEAST_TURN = 1e-4  # rad; a ball shows the mark of its spin once it has turned
FORMS = np.array([PLAIN, DISC, RIM, HOOP], np.int32)  # a disc and a hoop, without and with it
SPECK = 1 + 1j  # dots; the least radii of a ball, so that a planet is not lost in its trail
MOST_ENLARGED = 30  # bodies; among more, a ball may be a single dot
RIM_POINTS = 32  # of a rounded outline

ARROW_STEPS = 12  # an arrow is as long as the body's travel in so many steps
ARROW_LENGTHS = (2.0, 60.0)  # dots; a shorter arrow is left out and a longer one is cut
CLEARANCES = np.array([1.0, 0.6, 0.0, 0.5])  # by shape, in radii from the centre
MAX_ARROWS = 1_000  # more cannot be told apart

HALO_GAP = 3  # dots from the selected ball to the outside of the ring about it
LEAST_HALO = 4.5  # dots of radius; most of a smaller ring would lie in the ball's own cells


class Outlines:
    """The corners of a world's boxes, bars and polygons, kept until a body comes or goes."""

    def __init__(self, simulation: Simulation) -> None:
        balls = simulation.balls
        self._ids, self._radii = balls.id, balls.radius
        self.counts, self.rounding = np.zeros(len(balls), np.intp), np.zeros(len(balls))
        corners: list[complex] = []
        for row in np.flatnonzero(balls.shape).tolist():
            own, self.rounding[row] = simulation.outline(int(balls.id[row]))
            self.counts[row] = len(own)
            corners += own
        self._corners, self._firsts = np.array(corners, complex), self.counts.cumsum() - self.counts

    def suit(self, balls: Balls) -> bool:
        return np.array_equal(balls.id, self._ids) and np.array_equal(balls.radius, self._radii)

    def placed(self, rows: Indices, positions: Vectors, angles: Floats) -> Vectors:
        """The corners of these rows' bodies, one body after another."""
        counts = self.counts[rows]
        starts = np.repeat(self._firsts[rows] - (counts.cumsum() - counts), counts)
        corners = self._corners[starts + np.arange(len(starts))]
        placed: Vectors = corners * np.repeat(np.exp(1j * angles), counts)
        return placed + np.repeat(positions, counts)


class Bodies:
    """Draws the bodies of one running world."""

    def __init__(self) -> None:
        self._outlines: Outlines | None = None

    def draw(
        self,
        dots: Dots,
        view: Viewport,
        simulation: Simulation,
        colors: Ints,
        glyphs: str,
        left_out: int | None = None,
    ) -> None:
        """`left_out` is the row of one that is drawn in another way."""
        balls = simulation.balls
        rows, positions = np.arange(len(balls)), balls.position
        if simulation.scene.world.edges == "wrap":
            rows, positions = seam_images(positions, balls.radius, view.world_size)
            origin, far_corner = view.origin, view.far_corner
            dots.raster.clip(origin.real, far_corner.imag, far_corner.real, origin.imag)
        if left_out is not None:
            rows, positions = rows[rows != left_out], positions[rows != left_out]
        if (has_corners := balls.shape[rows] != 0).any():
            if not (self._outlines and self._outlines.suit(balls)):
                self._outlines = Outlines(simulation)
            outlines, shaped = self._outlines, rows[has_corners]
            corners = outlines.placed(shaped, positions[has_corners], balls.angle[shaped])
            sizes = outlines.counts[shaped], view.radii(outlines.rounding[shaped])
            dots.polygons(view.to_dots(corners), *sizes, colors[shaped], Layer.BALL, glyphs)
            rows, positions = rows[~has_corners], positions[~has_corners]
        has_turned = abs(balls.angle) + abs(balls.spin) * simulation.dt > LEAST_TURN
        forms = FORMS[(balls.inertia >= LEAST_HOOP_INERTIA) * 2 + has_turned][rows]
        centres, radii = view.to_dots(positions), view.radii(balls.radius[rows])
        if len(balls) <= MOST_ENLARGED:
            radii[radii.real < SPECK.real] = SPECK
        dots.discs(centres, radii, colors[rows], Layer.BALL, glyphs, forms, balls.angle[rows])
        dots.raster.clip(0, 0, dots.width, dots.height)


def outline_of(simulation: Simulation, row: int) -> tuple[Vectors, float]:
    """A body's corners in the world, or a ball's centre, and the radius that rounds them."""
    balls = simulation.balls
    corners, rounding = simulation.outline(int(balls.id[row]))
    turned = np.array(corners or [0], complex) * np.exp(1j * balls.angle[row])
    return balls.position[row] + turned, rounding if corners else float(balls.radius[row])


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


def rim_of(corners: ArrayLike, rounding: float) -> Vectors:
    """A closed path at the distance `rounding` from some corners, which run anticlockwise."""
    points = np.array(corners, complex)
    if rounding:
        leaving = np.angle(np.roll(points, -1) - points) - np.pi / 2  # each side's outward normal
        turns = (leaving - np.roll(leaving, 1)) % (2 * np.pi) if len(points) > 1 else [2 * np.pi]
        shares = np.linspace(-1, 0, max(RIM_POINTS // len(points), 3))
        angles = leaving[:, None] + np.outer(turns, shares)
        points = (points[:, None] + rounding * np.exp(1j * angles)).ravel()
    return np.append(points, points[0])


def body_at(simulation: Simulation, point: complex, margin: float) -> int | None:
    """The id of the body nearest to a point, if its outline is within the margin."""
    balls = simulation.balls
    gap = np.abs(balls.position - point) - balls.radius
    for row in np.flatnonzero((gap <= margin) & (balls.shape != 0)).tolist():
        corners, rounding = outline_of(simulation, row)
        sides = np.roll(corners, -1) - corners
        local = (point - corners) / sides  # along each side, and to its left, in its lengths
        distance = np.abs((local - local.real.clip(0, 1)) * sides).min()
        is_inside = len(corners) > 2 and (local.imag > 0).all()
        gap[row] = (-distance if is_inside else distance) - rounding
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
    positions, velocity = balls.position[rows], balls.velocity[rows]
    # It starts at about the outline: for a bar, whose radius is half its length, at the centre.
    radius = balls.radius[rows] * CLEARANCES[balls.shape[rows]]
    dot = view.dot_size.real
    shortest, longest = ARROW_LENGTHS
    length = np.minimum(np.abs(velocity) * ARROW_STEPS * simulation.dt, longest * dot)
    shown = length >= shortest * dot
    forward = np.sign(velocity[shown])
    tail = positions[shown] + forward * radius[shown]
    dots.arrows(view.to_dots(tail), view.to_dots(tail + forward * length[shown]), colors[shown])


def draw_halo(dots: Dots, view: Viewport, corners: Vectors, rounding: float, color: int) -> None:
    """It keeps out of every cell with anything in it, so it hides and tints nothing."""
    if len(corners) > 1:
        rim = rim_of(corners, rounding + HALO_GAP * view.dot_size.real)
        dots.polyline(view.to_dots(rim), color, Layer.PAPER)
        return
    centre = view.to_dot(corners[0])
    x, across = snapped(centre.real, rounding / view.dot_size.real)
    y, down = snapped(centre.imag, rounding / view.dot_size.imag)
    across, down = (max(half + HALO_GAP, LEAST_HALO) for half in (across, down))
    dots.raster.ring(x, y, across, down, ink_of(color, Layer.PAPER), 0)
