"""The scenes that are timed."""

import math

import numpy as np
from msgspec.structs import replace

from termbounce.scene.schema import Ball, Scene, Swarm, Wall, WorldSettings

GAS_RADIUS = 0.1  # m
GAS_COVER = 0.1  # of the area
GAS = Swarm(count=0, radius=GAS_RADIUS, speed=3.0, restitution=1.0, friction=0.0)
POUR_DEPTH = 20  # balls
POUR_SPACING = 0.27  # m


def gas(count: int) -> Scene:
    side = math.sqrt(count * math.pi * GAS_RADIUS**2 / GAS_COVER)
    world = WorldSettings(size=(side, side), gravity=(0.0, 0.0))
    return Scene(world=world, swarm=(replace(GAS, count=count),))


def gas_with_ball(count: int, radius: float, speed: float, mass: float | None = None) -> Scene:
    scene = gas(count)
    middle = scene.world.size[0] / 2
    guest = Ball(
        position=(middle, middle),
        velocity=(0.8 * speed, 0.6 * speed),
        radius=radius,
        mass=mass,
        restitution=1.0,
        friction=0.0,
    )
    return replace(scene, ball=(guest,))


def gas_with_walls(count: int, segments: int) -> Scene:
    """The segments are 0.1 m long, and lie anywhere at any angle."""
    scene, random = gas(count), np.random.default_rng(0)
    starts = random.uniform(0.2, scene.world.size[0] - 0.2, (segments, 2)).view(complex).ravel()
    ends = starts + 0.1 * np.exp(2j * np.pi * random.random(segments))
    walls = (
        Wall(points=((start.real, start.imag), (end.real, end.imag)))
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    )
    return replace(scene, wall=tuple(walls))


def pour(count: int) -> Scene:
    """A slightly uneven block, as wide as its box, dropped from a metre up."""
    row, column = np.divmod(np.arange(count), count // POUR_DEPTH)
    jitter = np.random.default_rng(0).uniform(-0.014, 0.014, (2, count))
    x, y = (column + 1) * POUR_SPACING + jitter[0], 1 + row * POUR_SPACING + jitter[1]
    balls = (
        Ball(position=place, radius=0.12, restitution=0.3, friction=0.3)
        for place in zip(x.tolist(), y.tolist(), strict=True)
    )
    width = (count // POUR_DEPTH + 1) * POUR_SPACING
    return Scene(world=WorldSettings(size=(width, 9.0)), ball=tuple(balls))


def rain(count: int, friction: float = 0.2) -> Scene:
    """Balls that ignore each other, among three rows of four slopes."""
    slopes = []
    for row in range(3):
        for column in range(4):
            x, y, tilt = 2.0 + 4 * column, 1.8 + 2 * row, 0.4 if (row + column) % 2 else -0.4
            slopes.append(Wall(points=((x - 1.5, y - tilt), (x + 1.5, y + tilt))))
    drops = Swarm(count=count, radius=0.03, speed=2.0, friction=friction)
    return Scene(world=WorldSettings(ball_collisions=False), wall=tuple(slopes), swarm=(drops,))
