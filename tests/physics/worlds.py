"""Short ways to build, run and measure a world."""

import cmath
import math

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Ball, Scene, Swarm, Wall, WorldSettings

G = 9.81
EARTH = (0.0, -G)
IDEAL = {"restitution": 1.0, "friction": 0.0, "rolling_resistance": 0.0}
TABLES = ("ball", "wall", "peg", "swarm", "emitter", "drain")


def pair(vector):
    return complex(vector).real, complex(vector).imag


def ball(position, velocity=0j, **keys):
    """An elastic, frictionless ball unless the keys say otherwise."""
    return Ball(position=pair(position), velocity=pair(velocity), **IDEAL | keys)


def swarm(count, **keys):
    return Swarm(count=count, **IDEAL | keys)


def wall(*points, **keys):
    return Wall(points=tuple(map(pair, points)), **keys)


def world(*things, gravity=(0.0, 0.0), **settings):
    tables = {
        name: tuple(thing for thing in things if type(thing).__name__.lower() == name)
        for name in TABLES
    }
    return Simulation(Scene(world=WorldSettings(gravity=gravity, **settings), **tables))


def steps(simulation, seconds, rate=60):
    """Step, giving the balls after each step."""
    for _ in range(round(seconds * rate)):
        simulation.step(1 / rate)
        yield simulation.balls


def run(simulation, seconds, rate=60):
    for _ in steps(simulation, seconds, rate):
        pass
    return simulation.balls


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


def is_inside(points, corners):
    """By winding number."""
    spokes = np.array(corners)[None, :] - points[:, None]
    return np.abs(np.angle(np.roll(spokes, -1, axis=1) / spokes).sum(axis=1)) > math.pi


def heading(degrees):
    return cmath.rect(1, math.radians(degrees))


def arc(centre, radius, start, stop, pieces):
    return [centre + radius * heading(angle) for angle in np.linspace(start, stop, pieces + 1)]
