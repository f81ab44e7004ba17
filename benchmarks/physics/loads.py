"""The scenes that are timed."""

import cmath
import math
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import (
    Ball,
    Bar,
    Box,
    Joint,
    Link,
    Motion,
    Point,
    Scene,
    Swarm,
    Wall,
    WorldSettings,
)

GAS_RADIUS = 0.1  # m
GAS_COVER = 0.1  # of the area
IDEAL = {"restitution": 1.0, "friction": 0.0}
GAS = Swarm(count=0, radius=GAS_RADIUS, speed=3.0, **IDEAL)
GRAINS = {"restitution": 0.3, "rolling_resistance": 0.01}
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
        **IDEAL,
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
        Ball(position=place, radius=0.12, friction=0.3, **GRAINS)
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
    drops = Swarm(count=count, radius=0.03, speed=2.0, friction=friction, rolling_resistance=0.01)
    return Scene(world=WorldSettings(ball_collisions=False), wall=tuple(slopes), swarm=(drops,))


def elastic_pile(count: int) -> Scene:
    """Drag takes the energy that impacts do not, so the balls rattle ever faster as they settle."""
    side = 0.45 * math.sqrt(count)
    balls = Swarm(count=count, radius=0.12, deceleration=1.5, **IDEAL)
    return Scene(world=WorldSettings(size=(side, side)), swarm=(balls,))


def chain(rods: int, length: float) -> Scene:
    """Let go level, with room to swing. Two rods make a double pendulum."""
    reach = rods * length
    hook = (reach + 1, reach + 1)
    balls = tuple(
        Ball(name=str(n), position=(hook[0] + (n + 1) * length, hook[1]), radius=length / 4, mass=1)
        for n in range(rods)
    )
    links = (Link(ends=ends) for ends in pairwise([hook, *(ball.name for ball in balls)]))
    world = WorldSettings(size=(2 * hook[0], 2 * hook[1]), ball_collisions=False)
    return Scene(world=world, ball=balls, link=tuple(links))


def net(columns: int, rows: int) -> Scene:
    """Held along the top and one side, with two springs for each ball. It starts unstretched."""
    spacing, top = 0.25, 0.5 * rows + 4

    def end(column: int, row: int) -> str | Point:
        is_ball = 0 < column <= columns and row > 0
        return f"{column} {row}" if is_ball else place(column, row)

    def place(column: int, row: int) -> Point:
        return 1 + column * spacing, top - 1 - row * spacing

    knots = [(column + 1, row + 1) for column in range(columns) for row in range(rows)]
    balls = (
        Ball(name=end(*at), position=place(*at), radius=0.04, mass=0.05, **IDEAL) for at in knots
    )
    ties = [(end(x, y), end(*other)) for x, y in knots for other in ((x, y - 1), (x + 1, y))]
    links = (Link(kind="spring", ends=ends, length=spacing, stiffness=200.0) for ends in ties)
    world = WorldSettings(size=(2 + (columns + 1) * spacing, top))
    return Scene(world=world, ball=tuple(balls), link=tuple(links))


def rod_net(side: int) -> Scene:
    """Hung by its top row and let go leaning, with a load of 100 knots on one corner."""
    spacing, lean, top = 0.25, cmath.rect(0.25, math.radians(-50)), 0.25 * side + 2

    def place(column: int, row: int) -> Point:
        at = complex(top + spacing * column, top) + row * lean
        return at.real, at.imag

    def end(column: int, row: int) -> str | Point:
        return f"{column} {row}" if row else place(column, row)

    knots = [(column, row + 1) for column in range(side) for row in range(side)]
    masses = {(0, side): 5.0}
    balls = (
        Ball(name=end(*at), position=place(*at), radius=0.04, mass=masses.get(at, 0.05), **IDEAL)
        for at in knots
    )
    ties = [(end(x, y), end(x, y - 1)) for x, y in knots]
    ties += [(end(x, y), end(x - 1, y)) for x, y in knots if x]
    world = WorldSettings(size=(3 * top, top + 1))
    return Scene(world=world, ball=tuple(balls), link=tuple(Link(ends=ends) for ends in ties))


def truss(rods: int) -> Scene:
    """A Warren girder on a pivot at one end, let go level with a heavy tip, so it never sleeps."""
    reach = rods / 20
    zigzag = [(reach + 1 + n / 10, reach + 1 + n % 2 / 4) for n in range(rods // 2 + 2)]
    balls = [
        Ball(name=str(at), position=at, radius=0.03, mass=100 if at == zigzag[-1] else 1, **IDEAL)
        for at in zigzag[1:]
    ]
    ends = [zigzag[0], *(ball.name for ball in balls)]
    links = (Link(ends=each) for each in (*pairwise(ends), *zip(ends, ends[2:], strict=False)))
    world = WorldSettings(size=(2 * reach + 3, reach + 2))
    return Scene(world=world, ball=tuple(balls), link=tuple(links))


def rings(count: int) -> Scene:
    """Light balls that attract each other, on ten circles round a heavy one. None pass close."""
    middle, mass = 15 + 15j, 100.0
    balls = [Ball(position=(middle.real, middle.imag), radius=0.3, mass=mass, **IDEAL)]
    for number in range(count - 1):
        seat, ring = divmod(number, 10)
        out = cmath.rect(1, math.tau * 10 * seat / count + ring)
        at, velocity = middle + (3 + ring) * out, 1j * out * math.sqrt(mass / (3 + ring))
        motion = {"position": (at.real, at.imag), "velocity": (velocity.real, velocity.imag)}
        balls.append(Ball(**motion, radius=0.02, mass=0.002, **IDEAL))
    world = WorldSettings(size=(30.0, 30.0), gravity=(0.0, 0.0), attraction=1.0)
    return Scene(world=world, ball=tuple(balls))


def cluster(count: int) -> Scene:
    """Elastic balls, with about the speed that holds them up against their own attraction."""
    stars = Swarm(count=count, region=((10, 10), (20, 20)), radius=0.05, mass=1, speed=1.7, **IDEAL)
    world = WorldSettings(size=(30.0, 30.0), gravity=(0.0, 0.0), attraction=20 / count)
    return Scene(world=world, swarm=(stars,))


def drum(count: int) -> Scene:
    """Twelve sides, a quarter full, turning once in eight seconds."""
    corners = (4.5 + 4.5j + cmath.rect(4.2, n * math.tau / 12) for n in range(12))
    shell = Wall(
        points=tuple((corner.real, corner.imag) for corner in corners),
        closed=True,
        motion=Motion(drive="steady", turn=360.0, period=8.0, pivot=(4.5, 4.5)),
    )
    region, radius = ((1.7, 1.7), (7.3, 7.3)), 2 / math.sqrt(count)
    grains = Swarm(count=count, region=region, radius=radius, friction=0.5, **GRAINS)
    return Scene(world=WorldSettings(size=(9.0, 9.0)), wall=(shell,), swarm=(grains,))


def pyramid(base: int) -> Scene:
    places = [
        (1 + 0.52 * (seat + row / 2), 0.25 + row / 2)
        for row in range(base)
        for seat in range(base - row)
    ]
    boxes = (Box(position=at, size=(0.5, 0.5), restitution=0, friction=0.6) for at in places)
    return Scene(world=WorldSettings(size=(0.52 * base + 2, base / 2 + 1)), box=tuple(boxes))


def drum_of_boxes(count: int) -> Scene:
    """The drum of balls, as full, with a grid of squares in their place."""
    across, side = math.ceil(math.sqrt(count)), 3.5 / math.sqrt(count)
    places = (np.transpose(np.divmod(np.arange(count), across)) + 0.5) * 5.6 / across + 1.7
    boxes = (
        Box(position=(x, y), size=(side, side), restitution=0, friction=0.5)
        for x, y in places.tolist()
    )
    return replace(drum(count), swarm=(), box=tuple(boxes))


def hinged_chain(count: int, length: float) -> Scene:
    """Let go level, with room to swing."""
    hook = count * length + 1
    places = [(hook + n * length, hook) for n in range(count + 1)]
    bars = [
        Bar(name=str(n), points=ends, thickness=length / 5, mass=1)
        for n, ends in enumerate(pairwise(places))
    ]
    pairs = [("0",), *((after.name, before.name) for before, after in pairwise(bars))]
    hinges = (Joint(bodies=pair, position=at) for pair, at in zip(pairs, places, strict=False))
    world = WorldSettings(size=(2 * hook, 2 * hook), ball_collisions=False)
    return Scene(world=world, bar=tuple(bars), joint=tuple(hinges))


def hinge_rows(start: Simulation) -> list[tuple[int, int | None, complex]]:
    """The rows of each hinge's bodies, with None for the world, and where it is."""
    if not start.scene.joint:
        return []
    rows = {start.traits_of(each).name: each for each in start.balls.id.tolist()}
    pairs = ([*map(rows.get, joint.bodies), None] for joint in start.scene.joint)
    return [(*pair[:2], each.position) for pair, each in zip(pairs, start.joints(), strict=True)]


def link_rows(scene: Scene) -> list[list[int | Point]]:
    """Each link's ends, with a ball's row in place of its name."""
    rows = {ball.name: row for row, ball in enumerate(scene.ball)}
    return [[rows.get(end, end) for end in link.ends] for link in scene.link]
