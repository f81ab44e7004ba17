"""Random scenes of every mechanism at once, played roughly under the laws of the physics.

The tests play a few seeds, and `make soak` plays thousands.
"""

import random
from functools import partial
from itertools import pairwise, product
from operator import methodcaller

from msgspec.structs import replace

from termbounce import load
from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Ball, Drain, Emitter
from termbounce.scene.tables import stated
from tests.physics.laws import Laws
from tests.physics.shapes import KINDS, body
from tests.physics.worlds import (
    EARTH,
    SAND,
    ball,
    bar,
    bits,
    box,
    curve,
    gate,
    heading,
    joint,
    link,
    motion,
    on,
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

    def stuff(self):
        """The keys of a body of any shape."""
        friction = self.among(0, 0.2, 1.5)
        return {
            "restitution": self.among(0, 0.3, 0.8, 1),
            "friction": friction,
            "mass": self.among(None, None, 0.1, 20),
            **self.among(
                *[{}] * 4,
                {"static_friction": friction + 0.3},
                {"air_drag": 0.2},
                {"damping": 0.5},
                {"group": "kin"},
                {"force": pair(self.vector(2)), "torque": self.among(0, 0.02)},
            ),
        }

    def strength(self):
        return self.among({}, {}, {"breaks": self.among(5, 200)})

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


def a_shape(dice, centre, **keys):
    motion = {"degrees": dice.among(0, 45, dice.uniform(0, 360)), "spin": dice.among(0, 2, 40)}
    reach, velocity = dice.among(0.1, 0.4, 0.85), dice.vector(0, 3, 40)
    yield body(dice.choice(KINDS), centre, velocity, reach, **motion | dice.stuff() | keys)


def a_burr(dice, centre):
    yield from a_shape(dice, centre, sticky=True)


def a_stack(dice, centre):
    stuff = dice.stuff()
    for level in range(-1, 2):
        yield box(
            centre + level / 2 * 1j + dice.among(0, 0.1), dice.among(0.5, 1.2) + 0.5j, **stuff
        )


def a_linkage(dice, centre):
    places = [centre + 0.85 * heading(turn) for turn in range(dice.randrange(90), 360, 90)]
    names, stuff = [f"{centre} {number}" for number in range(dice.randint(1, 3))], dice.stuff()
    for name, ends in zip(names, pairwise(places), strict=False):
        yield bar(*ends, thickness=dice.among(None, 0.1), name=name, **stuff)
    if dice.random() < 0.7:
        yield joint("hinge", names[0], position=places[0], **dice.strength())
    for both, place in zip(pairwise(names), places[1:], strict=False):
        yield joint(dice.among("hinge", "hinge", "weld"), *both, position=place, **dice.strength())


def a_rail(dice, centre):
    name, way = f"{centre} car", dice.vector(0.6)
    yield body(dice.choice(KINDS), centre, dice.among(0, 5) * way, 0.3, name=name, **dice.stuff())
    points = [centre - way, centre + way / 2, centre + way * heading(dice.among(0, 30, 100))]
    yield joint("rail", name, points=points, **dice.strength())


def a_swing(dice, centre):
    name, kind = f"{centre} seat", dice.among("rod", "string", "spring")
    yield body(dice.choice(KINDS), centre, dice.vector(0, 3), name=name, **dice.stuff())
    for side in dice.among([0.2], [0.2, -0.2]):
        yield link(kind, on(name, centre + side), centre + side + dice.vector(1), **dice.strength())


def a_windlass(dice, centre):
    wheel, load, hub = f"{centre} wheel", f"{centre} load", centre + 0.5j
    yield ball(hub, radius=0.35, name=wheel, **dice.stuff())
    yield joint("hinge", wheel)
    yield box(centre + 0.3 - 0.6j, 0.3 + 0.3j, name=load, **dice.stuff())
    yield link("string", load, on(wheel, hub + 0.3, wound=True))


RIGID = a_shape, a_shape, a_shape, a_stack
JOINED = a_burr, a_linkage, a_linkage, a_rail, a_swing, a_windlass


def random_scene(seed):
    """An even seed gives balls alone, and an odd one every shape and joint too."""
    dice = Dice(seed)
    edges = dice.among("bounce", "bounce", "open", "wrap")
    makers = ANYWHERE if edges == "wrap" else ANYWHERE + NOT_WRAPPING
    if seed % 2:
        makers += RIGID if edges == "wrap" else RIGID + JOINED
    cells = [CELL * complex(x + 1, y + 1) for x in range(COLUMNS) for y in range(ROWS)]
    centres = dice.sample(cells, dice.randint(2, len(cells)))
    things = [thing for centre in centres for thing in dice.choice(makers)(dice, centre)]
    if seed % 2:  # the discrete method knows only balls
        things = [
            replace(each, method="continuous") if type(each) is Ball else each for each in things
        ]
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
            _on_a_ball(dice.random(), partial(_tug, dice.vector(1, 8))),
            _let_go,
        )


def _tug(way, simulation, body_id):
    _let_go(simulation)
    at = simulation.ball(body_id).position
    simulation.grab(0, body_id, at)
    simulation.move_hand(0, at + way)


def _let_go(simulation):
    for hand in list(simulation.hands()):
        simulation.release(hand)


def _on_a_ball(share, action):
    def key(simulation):
        if len(ids := simulation.balls.id):
            action(simulation, int(ids[int(share * len(ids))]))

    return key


def play(seed, count):
    """Play so many steps under the laws, then the second half again from a copy."""
    simulation, keys = Simulation(random_scene(seed)), list(random_keys(seed, count))
    laws = Laws(simulation, PEN if simulation.scene.world.edges == "bounce" else None)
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
