"""What must hold at every step of any scene."""

import numpy as np

from tests.physics.shapes import outlines, row_of
from tests.physics.worlds import ERROR, PILE_ERROR, ROUNDING, books, is_inside

PILE = 6  # pairs of bodies that touch at once
ROD_ERROR = 0.01  # of its length
HINGE_ERROR = 0.01  # of its body's radius
SINKING = 0.15  # of a body's radius: how far a corner may be in a wall


class Laws:
    """Watches a simulation, and fails an assertion when it breaks one."""

    def __init__(self, simulation, pen=None):
        self._simulation, self._pen, self._ever_discrete = simulation, pen, set()
        self._hinges = {
            each.id: self._in_its_bodies(each)
            for each in simulation.joints()
            if each.kind != "rail"
        }
        self._books, self._lost, self._in_play = books(simulation), 0.0, 0.0
        self._most_kinetic, self._bound, self._error = 0.0, ERROR, 0.0

    def check(self):
        simulation = self._simulation
        balls, ledger = simulation.balls, simulation.ledger
        assert np.isfinite([balls.position, balls.velocity, balls.spin]).all(), "not finite"
        fall = balls.mass.sum() * abs(simulation.gravity) * simulation.size.imag
        sizes = simulation.kinetic(), abs(simulation.potential()), abs(ledger.added), fall
        self._in_play = max(self._in_play, *sizes)
        assert ledger.lost >= self._lost - ROUNDING * self._in_play, "lost fell"
        self._lost = ledger.lost

        self._ever_discrete.update(balls.id[balls.discrete].tolist())
        if self._pen:
            escaped = balls.id[~is_inside(balls.position, self._pen)]
            assert self._ever_discrete.issuperset(escaped.tolist()), "a body escaped"
            if balls.shape.any():
                self._check_corners()
        if not self._ever_discrete:
            assert ledger.tunnelled == 0, "a ball tunnelled"
            drift = books(simulation) - self._books
            assert abs(drift - ledger.error) <= ROUNDING * self._in_play, "error is not the drift"
            self._error = max(self._error, abs(drift))
            self._most_kinetic = max(self._most_kinetic, simulation.kinetic())
            if self._bound < PILE_ERROR and _touching(balls) >= PILE:
                self._bound = PILE_ERROR
        for reading in simulation.links():
            stretch = reading.length / reading.rest_length - 1
            error = {"rod": abs(stretch), "string": stretch, "spring": 0}[reading.table.kind]
            assert error < ROD_ERROR, f"a {reading.table.kind} is out by {error:.1%}"
        for reading in simulation.joints():
            if reading.id in self._hinges:  # a sticky body's weld comes later
                play = np.abs(self._in_its_bodies(reading) - self._hinges[reading.id]).max()
                assert play < HINGE_ERROR, f"a {reading.kind} is out by {play:.1%}"

    def _check_corners(self):
        centres = self._simulation.balls.position
        drawn_in = [
            corners + SINKING * (centre - corners)
            for centre, (corners, _) in zip(centres, outlines(self._simulation), strict=True)
            if len(corners) > 1
        ]
        assert is_inside(np.concatenate(drawn_in), self._pen).all(), "a corner is through a wall"

    def _in_its_bodies(self, joint):
        """Where it is, as each of its bodies sees it, in their radii."""
        balls = self._simulation.balls
        rows = [row_of(self._simulation, name) for name in joint.table.bodies]
        arms = (joint.position - balls.position[rows]) / balls.radius[rows]
        return arms * np.exp(-1j * balls.angle[rows])

    def check_the_books(self):
        """At the end, when the most kinetic energy of the run is known."""
        excess = self._error - ROUNDING * self._in_play
        share = excess / (self._most_kinetic or 1)
        assert excess <= self._bound * self._most_kinetic, f"the books are out by {share:.1e}"


def _touching(balls):
    reach = 1.01 * (balls.radius + balls.radius[:, None])
    return ((np.abs(balls.position - balls.position[:, None]) < reach).sum() - len(balls)) // 2
