"""pymunk and Box2D 3, started from the same bodies as termbounce.

They take what the loads need: one material, walls that stand or turn steadily, rods, springs,
hinges and attraction.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyb2d3 as box2d
import pymunk

from benchmarks.physics.engines import Engine, State
from benchmarks.physics.loads import hinge_rows, link_rows
from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import STEP, Simulation
from termbounce.scene.schema import Link, Point, Segment

EDGE_THICKNESS = 0.5  # m. The edges lie outside the world, so thickness only helps a peer.


class Pymunk(Engine):
    """pymunk multiplies the coefficients of a contact's two sides, so each gets the root."""

    def __init__(self, start: Simulation, substeps: int = 10, slop: float = 0.002) -> None:
        self.name, self._substeps = f"pymunk x{substeps}", substeps
        self._space = space = pymunk.Space()
        space.gravity = start.scene.world.gravity
        space.collision_slop = slop
        space.sleep_time_threshold = 0.5

        balls, shapes = start.balls, list(self._walls(start))
        self._bodies = []
        for each in _bodies_of(start):
            body = pymunk.Body(each.mass, each.moment)
            body.position, body.velocity = each.position, each.velocity
            body.angle, body.angular_velocity = each.angle, each.spin
            self._bodies.append(body)
            if len(each.corners) > 2:
                shapes.append(pymunk.Poly(body, each.corners))
            elif each.corners:
                shapes.append(pymunk.Segment(body, *each.corners, each.rounding))
            else:
                shapes.append(pymunk.Circle(body, each.rounding))
            if not start.scene.world.ball_collisions:
                shapes[-1].filter = pymunk.ShapeFilter(group=1)
        for shape in shapes:
            shape.elasticity = math.sqrt(balls.restitution[0])
            shape.friction = math.sqrt(balls.friction[0])
        space.add(*self._bodies, *shapes, *self._links(start))
        self._pulls = _pulls_of(start)

    def step(self) -> None:
        for _ in range(self._substeps):
            if self._pulls is not None:
                for body, force in _attraction(self._bodies, self._pulls):
                    body.force = force
            self._space.step(STEP / self._substeps)

    def state(self) -> State:
        return State(
            np.array([complex(*body.position) for body in self._bodies]),
            np.array([complex(*body.velocity) for body in self._bodies]),
            np.array([body.angular_velocity for body in self._bodies]),
            np.array([body.angle for body in self._bodies]),
        )

    def keep_awake(self) -> None:
        self._space.sleep_time_threshold = math.inf

    def _walls(self, start: Simulation) -> Iterator[pymunk.Shape]:
        ground = self._space.static_body
        yield from (pymunk.Segment(ground, *edge, EDGE_THICKNESS) for edge in _edges_of(start))
        for wall in start.scene.wall:
            body = ground
            if wall.motion:
                body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
                body.position = wall.pivot
                body.angular_velocity = math.radians(wall.motion.turn) / wall.motion.period
                self._space.add(body)
            for ends in wall.segments:
                yield pymunk.Segment(body, *map(body.world_to_local, ends), 0)

    def _links(self, start: Simulation) -> Iterator[pymunk.Constraint]:
        for link, ends in zip(start.scene.link, link_rows(start.scene), strict=True):
            bodies = [
                self._bodies[e] if isinstance(e, int) else self._space.static_body for e in ends
            ]
            anchors = [(0, 0) if isinstance(end, int) else end for end in ends]
            if link.kind == "rod":
                yield pymunk.PinJoint(*bodies, *anchors)
            else:
                yield pymunk.DampedSpring(*bodies, *anchors, link.length, link.stiffness, 0)
        for first, second, at in hinge_rows(start):
            other = self._space.static_body if second is None else self._bodies[second]
            hinge = pymunk.PivotJoint(self._bodies[first], other, (at.real, at.imag))
            hinge.collide_bodies = second is None
            yield hinge


class Box2D(Engine):
    def __init__(self, start: Simulation, substeps: int = 4) -> None:
        self.name, self._substeps = f"Box2D x{substeps}", substeps
        world, balls = start.scene.world, start.balls
        # By default nothing bounces below 1 m/s, which would cool a gas.
        threshold = {"restitution_threshold": 0.0} if balls.restitution[0] == 1 else {}
        self._world = box2d.World(gravity=world.gravity, **threshold)
        material = box2d.surface_material(
            restitution=balls.restitution[0], friction=balls.friction[0]
        )
        ground, solid = self._world.create_static_body(), box2d.shape_def(material=material)
        for edge in _edges_of(start):
            ground.create_shape(solid, box2d.capsule(*edge, EDGE_THICKNESS))
        for wall in start.scene.wall:
            body = ground
            if wall.motion:
                spin = math.radians(wall.motion.turn) / wall.motion.period
                body = self._world.create_kinematic_body(position=wall.pivot, angular_velocity=spin)
            for ends in wall.segments:
                body.create_shape(solid, box2d.segment(*map(body.local_point, ends)))
        solid.filter = box2d.make_filter(group_index=0 if world.ball_collisions else -1)
        self._bodies = []
        for each in _bodies_of(start):
            body = self._world.create_dynamic_body(
                position=each.position,
                rotation=box2d.make_rot(each.angle),
                linear_velocity=each.velocity,
                angular_velocity=each.spin,
            )
            if len(each.corners) > 2:
                body.create_shape(solid, box2d.polygon(each.corners))
            elif each.corners:
                body.create_shape(solid, box2d.capsule(*each.corners, each.rounding))
            else:
                body.create_shape(solid, box2d.circle(radius=each.rounding))
            weight = body.mass_data
            weight.mass, weight.rotational_inertia = each.mass, each.moment
            body.mass_data = weight
            self._bodies.append(body)
        for first, second, at in hinge_rows(start):
            pair = self._bodies[first], ground if second is None else self._bodies[second]
            near, far = (body.local_point((at.real, at.imag)) for body in pair)
            self._world.create_revolute_joint(*pair, local_anchor_a=near, local_anchor_b=far)
        self._pulls = _pulls_of(start)
        for link, ends in zip(start.scene.link, link_rows(start.scene), strict=True):
            self._tie(link, ends, ground)

    def keep_awake(self) -> None:
        self._world.sleeping_enabled = False

    def _tie(self, link: Link, ends: list[int | Point], ground: box2d.Body) -> None:
        bodies = [self._bodies[end] if isinstance(end, int) else ground for end in ends]
        anchors = [(0, 0) if isinstance(end, int) else end for end in ends]
        length = math.dist(*map(box2d.Body.world_point, bodies, anchors))
        joint = {"local_anchor_a": anchors[0], "local_anchor_b": anchors[1], "length": length}
        if link.kind == "spring":  # Box2D asks for its frequency, with the ends' reduced mass
            lightness = sum(1 / body.mass for body in bodies if body is not ground)
            hertz = math.sqrt(link.stiffness * lightness) / math.tau
            joint |= {"enable_spring": True, "hertz": hertz, "damping_ratio": 0.0}
        self._world.create_distance_joint(*bodies, **joint)

    def step(self) -> None:
        if self._pulls is not None:
            for body, force in _attraction(self._bodies, self._pulls):
                body.apply_force_to_center(force, True)
        self._world.step(STEP, self._substeps)

    def state(self) -> State:
        return State(
            np.array([complex(*body.position) for body in self._bodies]),
            np.array([complex(*body.linear_velocity) for body in self._bodies]),
            np.array([body.angular_velocity for body in self._bodies]),
            np.array([body.angle for body in self._bodies]),
        )


PEERS = {"box2d": Box2D, "pymunk": Pymunk}


def _pulls_of(start: Simulation) -> Floats | None:
    attraction, mass = start.scene.world.attraction, start.balls.mass
    return attraction * np.outer(mass, mass) if attraction else None


def _attraction(bodies: list[Any], pulls: Floats) -> Iterator[tuple[Any, Point]]:
    """Neither peer has attraction of its own, so NumPy sums it, as a user's program would."""
    position = np.array([complex(*body.position) for body in bodies])
    toward = position - position[:, None]
    square = toward.real**2 + toward.imag**2 + np.eye(len(position))
    forces = (pulls / (square * np.sqrt(square)) * toward).sum(axis=1)
    for body, force in zip(bodies, forces.tolist(), strict=True):
        yield body, (force.real, force.imag)


class _Body(NamedTuple):
    position: Point
    velocity: Point
    angle: float
    spin: float
    mass: float
    moment: float
    corners: list[Point]
    rounding: float


def _bodies_of(start: Simulation) -> Iterator[_Body]:
    balls = start.balls
    moments = balls.inertia * balls.mass * balls.radius**2
    columns = balls.id, balls.position, balls.velocity, balls.angle, balls.spin, balls.mass, moments
    for body_id, at, velocity, *rest in zip(*(each.tolist() for each in columns), strict=True):
        corners, rounding = start.outline(body_id)
        at, velocity, *corners = ((each.real, each.imag) for each in (at, velocity, *corners))
        yield _Body(at, velocity, *rest, corners, rounding)


def _edges_of(start: Simulation) -> list[Segment]:
    out = EDGE_THICKNESS
    right, top = start.size.real + out, start.size.imag + out
    corners = [(-out, -out), (right, -out), (right, top), (-out, top)]
    return [(corners[n - 1], corners[n]) for n in range(4)]
