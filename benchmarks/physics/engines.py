"""termbounce and pymunk behind one interface, started from the same balls."""

import math
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
import pymunk

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.simulation import STEP, Simulation

WALL_THICKNESS = 0.5  # m. pymunk's edges lie outside the world, so thickness only helps it.


class Motion(NamedTuple):
    position: Vectors
    velocity: Vectors
    spin: Floats


class Engine(Protocol):
    def step(self) -> None: ...

    def motion(self) -> Motion: ...


class Termbounce:
    def __init__(self, start: Simulation) -> None:
        self.simulation = start.copy()

    def step(self) -> None:
        self.simulation.step()

    def motion(self) -> Motion:
        balls = self.simulation.balls
        return Motion(balls.position, balls.velocity, balls.spin)


class Pymunk:
    """pymunk multiplies the coefficients of a contact's two sides, so each gets the root."""

    def __init__(self, start: Simulation, substeps: int) -> None:
        self._substeps = substeps
        self._space = space = pymunk.Space()
        space.gravity = start.gravity.real, start.gravity.imag
        space.collision_slop = 0.002
        space.sleep_time_threshold = 0.5

        balls, shapes = start.balls, self._walls(start)
        self._bodies = []
        for row in range(len(balls)):
            mass, radius = balls.mass[row], balls.radius[row]
            body = pymunk.Body(mass, pymunk.moment_for_circle(mass, 0, radius))
            body.position = balls.position[row].real, balls.position[row].imag
            body.velocity = balls.velocity[row].real, balls.velocity[row].imag
            self._bodies.append(body)
            shapes.append(circle := pymunk.Circle(body, radius))
            if not start.scene.world.ball_collisions:
                circle.filter = pymunk.ShapeFilter(group=1)
        for shape in shapes:
            shape.elasticity = math.sqrt(balls.restitution[0])
            shape.friction = math.sqrt(balls.friction[0])
        space.add(*self._bodies, *shapes)

    def step(self) -> None:
        for _ in range(self._substeps):
            self._space.step(STEP / self._substeps)

    def motion(self) -> Motion:
        return Motion(
            np.array([complex(*body.position) for body in self._bodies]),
            np.array([complex(*body.velocity) for body in self._bodies]),
            np.array([body.angular_velocity for body in self._bodies]),
        )

    def _walls(self, start: Simulation) -> list[pymunk.Shape]:
        ground, out = self._space.static_body, WALL_THICKNESS
        right, top = start.size.real + out, start.size.imag + out
        corners = [(-out, -out), (right, -out), (right, top), (-out, top)]
        edges = [pymunk.Segment(ground, corners[n - 1], corners[n], out) for n in range(4)]
        pieces = (piece for wall in start.scene.wall for piece in pairwise(wall.points))
        return [*edges, *(pymunk.Segment(ground, a, b, 0) for a, b in pieces)]
