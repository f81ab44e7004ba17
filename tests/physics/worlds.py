"""Short ways to build, run and measure a world."""

import cmath
import math
from itertools import pairwise

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import (
    REPEATED_TABLES,
    Arc,
    Attachment,
    Ball,
    Bar,
    Box,
    Gate,
    Joint,
    Link,
    Motion,
    Peg,
    Polygon,
    Scene,
    Swarm,
    Wall,
    WorldSettings,
)

G = 9.81
EARTH = (0.0, -G)
IDEAL = {"restitution": 1.0, "friction": 0.0}
SAND = {"restitution": 0.3, "friction": 0.3, "rolling_resistance": 0.01}
PILE_OVERLAP = 0.03  # of a radius: the most that the docs allow at rest
ROUNDING = 1e-9  # of the energy in play
ERROR, PILE_ERROR = 1e-3, 1e-2  # of the most kinetic energy: the docs' bounds on the ledger's error


def pair(vector):
    return complex(vector).real, complex(vector).imag


def ball(position, velocity=0j, **keys):
    """An elastic, frictionless ball unless the keys say otherwise."""
    return Ball(position=pair(position), velocity=pair(velocity), **IDEAL | keys)


def box(position, size, velocity=0j, **keys):
    return Box(position=pair(position), size=pair(size), velocity=pair(velocity), **IDEAL | keys)


def bar(start, end, velocity=0j, **keys):
    return Bar(points=(pair(start), pair(end)), velocity=pair(velocity), **IDEAL | keys)


def polygon(points, velocity=0j, **keys):
    return Polygon(points=tuple(map(pair, points)), velocity=pair(velocity), **IDEAL | keys)


def swarm(count, **keys):
    return Swarm(count=count, **IDEAL | keys)


def wall(*points, **keys):
    return Wall(points=tuple(map(pair, points)), **keys)


def peg(position, radius, **keys):
    return Peg(position=pair(position), radius=radius, **keys)


def curve(centre, radius, start=0, stop=360, **keys):
    """A true arc. `arc` gives the corners of one made of segments."""
    return Arc(position=pair(centre), radius=radius, angles=(start, stop), **keys)


def gate(*points, **keys):
    return Gate(points=tuple(map(pair, points)), **keys)


def link(kind, *ends, over=(), **keys):
    ends = tuple(end if isinstance(end, str | Attachment) else pair(end) for end in ends)
    return Link(kind=kind, ends=ends, over=tuple(map(pair, over)), **keys)


def on(body, point, wound=False):
    """A link's end at a point of a body."""
    return Attachment(body=body, at=pair(point), wound=wound)


def joint(kind, *bodies, position=None, points=(), **keys):
    position = None if position is None else pair(position)
    points = tuple(map(pair, points))
    return Joint(kind=kind, bodies=bodies, position=position, points=points, **keys)


def motion(drive, period, shift=0j, pivot=None, **keys):
    pivot = None if pivot is None else pair(pivot)
    return Motion(drive=drive, period=period, shift=pair(shift), pivot=pivot, **keys)


def scene(*things, gravity=(0.0, 0.0), **settings):
    tables = {
        name: tuple(thing for thing in things if type(thing) is kind)
        for name, kind in REPEATED_TABLES.items()
    }
    return Scene(world=WorldSettings(gravity=gravity, **settings), **tables)


def world(*things, **settings):
    return Simulation(scene(*things, **settings))


def steps(simulation, seconds, rate=60):
    """Step, giving the balls after each step."""
    for _ in range(round(seconds * rate)):
        simulation.step(1 / rate)
        yield simulation.balls


def run(simulation, seconds, rate=60):
    for _ in steps(simulation, seconds, rate):
        pass
    return simulation.balls


def until_still(simulation, seconds):
    return any(simulation.is_still for _ in steps(simulation, seconds))


def events(simulation, seconds, kind=None, rate=60):
    simulation.is_recording = True
    every = [event for _ in steps(simulation, seconds, rate) for event in simulation.events]
    return [event for event in every if kind in (None, event.kind)]


def bits(simulation):
    """Equal only for worlds in the very same state."""
    balls, ledger = simulation.balls, simulation.ledger
    columns = balls.id, balls.position, balls.velocity, balls.spin, balls.angle, balls.asleep
    poses = [(surface.id, surface.turn, surface.offset) for surface in simulation.surfaces()]
    totals = ledger.lost, ledger.added, ledger.collisions, simulation.impulses()
    return [column.tobytes() for column in columns], poses, totals, dict(simulation.drained)


def energy(simulation):
    return simulation.kinetic() + simulation.potential()


def books(simulation):
    """Constant, if the ledger is right."""
    return energy(simulation) + simulation.ledger.lost - simulation.ledger.added


def worst_overlap(balls):
    """As a share of the smaller radius, by trying every pair."""
    a, b = np.triu_indices(len(balls), 1)
    depth = balls.radius[a] + balls.radius[b] - np.abs(balls.position[a] - balls.position[b])
    return (depth / np.minimum(balls.radius[a], balls.radius[b])).max(initial=0)


def clearance(simulation, point):
    """The distance to the nearest edge, straight wall or peg."""
    size = simulation.size
    gaps = [point.real, point.imag, size.real - point.real, size.imag - point.imag]
    for table in simulation.scene.wall:
        corners = [complex(*corner) for corner in table.points]
        for start, end in pairwise(corners + corners[: table.closed]):
            share = ((point - start) / (end - start)).real
            gaps.append(abs(point - start - min(max(share, 0), 1) * (end - start)))
    gaps += [abs(point - complex(*each.position)) - each.radius for each in simulation.scene.peg]
    return min(gaps)


def is_inside(points, corners):
    """By winding number."""
    spokes = np.array(corners)[None, :] - points[:, None]
    return np.abs(np.angle(np.roll(spokes, -1, axis=1) / spokes).sum(axis=1)) > math.pi


def heading(degrees):
    return cmath.rect(1, math.radians(degrees))


def arc(centre, radius, start, stop, pieces):
    return [centre + radius * heading(angle) for angle in np.linspace(start, stop, pieces + 1)]


def worst_error(simulation, seconds, rate=60):
    """The ledger's `error` at its worst, as a share of the most kinetic energy."""
    start, worst, most = books(simulation) - simulation.ledger.error, 0, simulation.kinetic()
    for _ in steps(simulation, seconds, rate):
        worst = max(worst, abs(simulation.ledger.error), abs(books(simulation) - start))
        most = max(most, simulation.kinetic())
    return worst / most


def watching(simulation, seconds, bound, rate=60):
    """As `steps`, and at the end hold the ledger's `error` to a share of the most kinetic energy.

    It stops early if the world comes to rest.
    """
    start, worst, most = books(simulation), 0, simulation.kinetic()
    for balls in steps(simulation, seconds, rate):
        worst, most = max(worst, abs(books(simulation) - start)), max(most, simulation.kinetic())
        yield balls
        if simulation.is_still:
            break
    assert worst <= bound * most + ROUNDING * abs(start)


def period_of(crossings):
    """From a gate that is crossed twice in each period."""
    whole = (len(crossings) - 1) // 2
    return (crossings[2 * whole].t - crossings[0].t) / whole


def pendulum_period(length, degrees):
    """The elliptic integral, by the arithmetic-geometric mean."""
    a, b = 1, math.cos(math.radians(degrees) / 2)
    for _ in range(8):
        a, b = (a + b) / 2, math.sqrt(a * b)
    return math.tau * math.sqrt(length / G) / a
