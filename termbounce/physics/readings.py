"""What a simulation says of its books, a ball, a surface or a link, at one instant."""

import cmath
from typing import NamedTuple, TypeVar

from termbounce.physics.arrays import Vectors
from termbounce.scene.schema import Arc, Joint, Link, Peg, Wall

Points = TypeVar("Points", complex, Vectors)


class Ledger(NamedTuple):
    """Each entry is summed where it happens, so `energy + lost - added` is a real check."""

    lost: float  # J taken by impacts, friction and drag
    added: float  # J brought in or taken out from outside
    collisions: int
    tunnelled: int
    error: float = 0.0  # J by which `energy + lost - added` has moved since the start


class BallReading(NamedTuple):
    position: complex
    velocity: complex
    mass: float
    discrete: bool


class SurfaceReading(NamedTuple):
    """It is as its table says, turned about the origin and then moved by the offset."""

    id: int
    table: Wall | Peg | Arc
    name: str  # its own, or else wall1, wall2, ...
    turn: float = 0.0  # rad
    offset: complex = 0j
    phase: float = 0.0  # of its motion

    def place(self, points: Points) -> Points:
        return points * cmath.rect(1, self.turn) + self.offset


class LinkReading(NamedTuple):
    id: int
    table: Link
    name: str
    path: tuple[complex, ...]  # from end to end by way of the pulleys
    length: float
    rest_length: float
    force: float  # tension is positive
    bodies: tuple[int | None, int | None] = None, None  # at its ends


class JointReading(NamedTuple):
    id: int
    table: Joint
    name: str  # its own, or else joint1, joint2, ...
    kind: str
    position: complex
    force: complex  # on its first body
    torque: float  # likewise, about its position
    bodies: tuple[int, ...]


class HandReading(NamedTuple):
    body: int
    grip: complex
    target: complex


class AppliedForce(NamedTuple):
    kind: str
    force: complex
    point: complex
