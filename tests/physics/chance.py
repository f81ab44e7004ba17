"""Random scenes of every mechanism at once, played roughly, and the laws that they must keep.

The tests play a few seeds, and `make soak` plays thousands.
"""

import random
from itertools import pairwise, product
from operator import methodcaller

import numpy as np

from termbounce import load
from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Drain, Emitter
from termbounce.scene.tables import stated
from tests.physics.worlds import (
    EARTH,
    ERROR,
    PILE_ERROR,
    SAND,
    ball,
    bits,
    books,
    curve,
    gate,
    heading,
    is_inside,
    link,
    motion,
    pair,
    peg,
    scene,
    swarm,
    wall,
)

CELL = 2.0  # m. Each thing starts within a cell of its own, so nothing overlaps at first.
COLUMNS, ROWS = 4, 3
PEN = [0.5 + 0.9j, 5 + 0.3j, 9.5 + 0.9j, 9.5 + 7.5j, 0.5 + 7.5j]
SIZE = (10, 8)
KEY_CHANCE = 0.03  # in each step
ROUNDING = 1e-9  # of the energy in play
PILE = 6  # pairs of bodies that touch at once
ROD_ERROR = 0.01  # of its length


class Dice(random.Random):
    def among(self, *choices):
        return self.choice(choices)

    def vector(self, *lengths):
        """Often along an axis or a diagonal, where things touch and line up."""
        return self.choice(lengths) * heading(
            self.among(45 * self.randrange(8), self.uniform(0, 360))
        )

    def material(self):
        return {
            "restitution": self.among(0, 0.3, 0.8, 0.95, 1),
            "friction": self.among(0, 0.2, 1.5),
            "rolling_resistance": self.among(0, 0.01, 0.1),
            "inertia": self.among(0.4, 0.5, 1),
            "mass": self.among(None, None, 0.1, 20),
            **self.among(
                {},
                {},
                {},
                {"rolls": False},
                {"air_drag": 0.2},
                {"damping": 0.5},
                {"deceleration": 1.5},
            ),
        }

    def finish(self, centre):
        """The keys of a surface."""
        drive = self.among("steady", "once", "swing", "flip", "steer")
        shift = 0j if drive == "steady" else self.vector(0, 1, 4)
        turn, period = self.among(0, 60, -360), self.among(0.1, 1, 5)
        moving = {"motion": motion(drive, period, shift, centre, turn=turn)}
        return self.among({}, moving, moving, {"kick": 2, "restitution": 0.5}, {"hits": 3})


def a_ball(dice, centre):
    method = dice.among(*["continuous"] * 7, "discrete")
    radius = dice.among(0.03, 0.25, 0.7)
    yield ball(centre, dice.vector(0, 3, 40), radius=radius, method=method, **dice.material())


def a_heap(dice, centre):
    material = dice.material()
    for x, y in product(range(-1, 2), range(-1, 2)):
        yield ball(centre + complex(x, y) / 2, **material)


def a_wall(dice, centre):
    corners = [centre + dice.vector(0.9), centre + dice.vector(0.3), centre + dice.vector(0.8)]
    yield wall(*corners[: dice.among(2, 3)], one_way=dice.random() < 0.2, **dice.finish(centre))


def a_peg(dice, centre):
    yield peg(centre + dice.vector(0, 0.3), dice.among(0.05, 0.6), **dice.finish(centre))


def an_arc(dice, centre):
    start, sweep = dice.randrange(360), dice.among(90, 200, 360)
    yield curve(
        centre, 0.9, start, start + sweep, one_way=dice.random() < 0.2, **dice.finish(centre)
    )
    if dice.random() < 0.5:
        yield ball(centre, dice.vector(0, 3), **dice.material())


def a_source(dice, centre):
    launch = pair(dice.vector(0, 5))
    yield Emitter(position=pair(centre), velocity=launch, limit=20, radius=0.12, **dice.material())


def a_drain(_, centre):
    yield Drain(region=(pair(centre - 0.3 - 0.3j), pair(centre + 0.3 + 0.3j)))
    yield gate(centre - 1, centre + 1j, centre + 1)


def a_planet(dice, centre):
    yield peg(centre, 0.4, pull=dice.among(2, 40))


def a_chain(dice, centre):
    along, count, material = dice.vector(0.5), dice.randint(2, 4), dice.material()
    names = [f"{centre} {number}" for number in range(count)]
    for number, name in enumerate(names):
        yield ball(
            centre + (number - 1.5) * along, name=name, radius=dice.among(0.1, 0.25), **material
        )
    for ends in pairwise(dice.among([], [centre - 1.5 * along + dice.vector(0.4, 2)]) + names):
        kind = dice.among("rod", "rod", "string", "spring")
        keys = {"stiffness": dice.among(20, 2000), "damping": dice.among(0, 1)}
        yield link(kind, *ends, **keys if kind == "spring" else {})


def a_hoist(dice, centre):
    names = f"{centre} left", f"{centre} right"
    for name, side in zip(names, (-0.5, 0.5), strict=True):
        yield ball(centre + side, name=name, **dice.material())
    yield link("string", *names, over=[centre - 0.5 + 2j, centre + 0.5 + 2j])


ANYWHERE = a_ball, a_ball, a_heap, a_wall, a_wall, a_peg, an_arc, a_source, a_drain
NOT_WRAPPING = a_planet, a_chain, a_chain, a_hoist


def random_scene(seed):
    dice = Dice(seed)
    edges = dice.among("bounce", "bounce", "open", "wrap")
    makers = ANYWHERE if edges == "wrap" else ANYWHERE + NOT_WRAPPING
    cells = [CELL * complex(x + 1, y + 1) for x in range(COLUMNS) for y in range(ROWS)]
    centres = dice.sample(cells, dice.randint(2, len(cells)))
    things = [thing for centre in centres for thing in dice.choice(makers)(dice, centre)]
    made = scene(
        *things,
        *([wall(*PEN, closed=True)] if edges == "bounce" else []),
        size=SIZE,
        edges=edges,
        gravity=dice.among(EARTH, EARTH, (0, 0), (15, -20)),
        attraction=0 if edges == "wrap" else dice.among(0, 0, 0, 0, 0.3),
        seed=seed,
    )
    return load(stated(made))  # to prove that a file could hold it


def random_keys(seed, count):
    """For each step, what a player does before it, if anything."""
    dice = Dice(f"keys {seed}")
    for _ in range(count):
        yield dice.random() < KEY_CHANCE and dice.among(
            *[methodcaller("press", side) for side in ("left", "right") * 3],
            methodcaller("set_gravity", dice.vector(0, 1.62, 9.81)),
            methodcaller("shift_restitution", dice.among(-0.5, 0.5)),
            methodcaller("set_drag", *dice.among((0, 0), (1.5, 0), (0, 0.5))),
            methodcaller("set_method", dice.among("continuous", "continuous", "discrete")),
            methodcaller("add_swarm", swarm(8, radius=0.12, region=((1, 1), (9, 7)), **SAND)),
            _on_a_ball(dice.random(), lambda simulation, id: simulation.remove_balls([id])),
            _on_a_ball(dice.random(), lambda simulation, id: simulation.set_velocity(id, 6 + 8j)),
        )


def _on_a_ball(share, action):
    def key(simulation):
        if len(ids := simulation.balls.id):
            action(simulation, int(ids[int(share * len(ids))]))

    return key


class Laws:
    """Watches a simulation, and fails an assertion when it breaks one."""

    def __init__(self, simulation):
        self._simulation, self._ever_discrete = simulation, set()
        self._books, self._lost, self._in_play = books(simulation), 0.0, 0.0
        self._most_kinetic, self._bound, self._error = 0.0, ERROR, 0.0

    def check(self):
        simulation = self._simulation
        balls, ledger = simulation.balls, simulation.ledger
        assert np.isfinite([balls.position, balls.velocity, balls.spin]).all(), "not finite"
        fall = balls.mass.sum() * abs(simulation.gravity) * SIZE[1]
        sizes = simulation.kinetic(), abs(simulation.potential()), abs(ledger.added), fall
        self._in_play = max(self._in_play, *sizes)
        assert ledger.lost >= self._lost - ROUNDING * self._in_play, "lost fell"
        self._lost = ledger.lost

        self._ever_discrete.update(balls.id[balls.discrete].tolist())
        if simulation.scene.world.edges == "bounce":
            escaped = balls.id[~is_inside(balls.position, PEN)]
            assert self._ever_discrete.issuperset(escaped.tolist()), "a ball escaped"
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

    def check_the_books(self):
        """At the end, when the most kinetic energy of the run is known."""
        excess = self._error - ROUNDING * self._in_play
        share = excess / (self._most_kinetic or 1)
        assert excess <= self._bound * self._most_kinetic, f"the books are out by {share:.1e}"


def _touching(balls):
    reach = 1.01 * (balls.radius + balls.radius[:, None])
    return ((np.abs(balls.position - balls.position[:, None]) < reach).sum() - len(balls)) // 2


def play(seed, count):
    """Play so many steps under the laws, then the second half again from a copy."""
    simulation, keys = Simulation(random_scene(seed)), list(random_keys(seed, count))
    laws = Laws(simulation)
    for number, key in enumerate(keys):
        if number == count // 2:
            twin = simulation.copy()
        if key:
            key(simulation)
            laws.check()
        simulation.step()
        laws.check()
    laws.check_the_books()
    for key in keys[count // 2 :]:
        if key:
            key(twin)
        twin.step()
    assert bits(twin) == bits(simulation), "a copy took another course"
    return simulation
