"""What an explanation is made of. All places are in metres, and nothing here knows of a screen."""

import cmath
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

NOISE = 1e-7  # of the quantities that a value came from; less is rounding
ARROW_RADII = 2.4  # the length of the longest arrow, in radii of the ball
REBOUND = "out = −restitution × in"


class Role(Enum):
    """What a thing stands for. It has one colour, in the diagram and among the numbers."""

    PLAIN = auto()
    FAINT = auto()
    IN = auto()
    OUT = auto()
    ACROSS = auto()
    ALONG = auto()
    FAULT = auto()


class Circle(NamedTuple):
    centre: complex
    radius: float
    role: Role = Role.PLAIN
    label: str = ""
    is_dashed: bool = False


class Line(NamedTuple):
    """Its label stands by its last point."""

    points: Sequence[complex]
    role: Role = Role.FAINT
    label: str = ""
    is_dashed: bool = False
    has_head: bool = False


Mark = Circle | Line


class Number(NamedTuple):
    label: str
    value: float | complex
    unit: str = ""
    role: Role = Role.PLAIN
    digits: int = 4


class Stage(NamedTuple):
    title: str
    caption: str
    numbers: Sequence[Number]
    marks: Sequence[Mark]
    frame: Sequence[Mark] = ()  # what the view is fitted to, if not to `marks`
    formula: str = ""  # in the words that label the numbers
    is_in_world: bool = True  # or else it is a diagram of vectors, with no surfaces or scale
    code: Sequence[str] = ()  # the lines of Python that would do it, with vectors as in pygame


class Collider(NamedTuple):
    """A body that takes part in an impact."""

    name: str
    radius: float
    mass: float
    inertia: float  # I / (m r^2)
    rolls: bool
    rim: Sequence[complex] = ()  # a closed path about its centre, as it is turned; none for a ball

    def outline(self, at: complex, turn: float = 0.0) -> Mark:
        if not self.rim:
            return Circle(at, self.radius)
        return Line([at + point * cmath.rect(1, turn) for point in self.rim], Role.PLAIN)


def arrow(
    tail: complex, vector: complex, role: Role, label: str = "", dashed: bool = False
) -> Line:
    """One of no length has no label either."""
    return Line((tail, tail + vector), role, label if vector else "", dashed, has_head=True)


def arrow_scale(radius: float, *vectors: complex) -> float:
    """The metres of arrow for each unit of these vectors."""
    return ARROW_RADII * radius / (max(map(abs, vectors)) or 1)


def resolved(vector: complex, normal: complex) -> tuple[float, float]:
    """Its parts across a surface (along the normal) and along it (a quarter turn anticlockwise)."""
    parts = vector * normal.conjugate()
    return cleaned(parts.real, abs(vector)), cleaned(parts.imag, abs(vector))


def forward_of(velocity: complex, normal: complex) -> float:
    """1 or -1: the sign that makes this velocity's part along a surface positive."""
    return -1.0 if resolved(velocity, normal)[1] < 0 else 1.0


def cleaned(value: float, scale: float) -> float:
    return value if abs(value) > NOISE * scale else 0.0


def split(
    tail: complex, velocity: complex, normal: complex, scale: float, role: Role, label: str
) -> list[Mark]:
    """A velocity's arrow, and the rectangle of its two parts."""
    across, along = resolved(velocity * scale, normal)
    whole = arrow(tail, velocity * scale, role, label)
    if not (across and along):
        return [whole]
    sides = tail + across * normal, tail + velocity * scale, tail + along * 1j * normal
    return [
        Line(sides, is_dashed=True),
        whole,
        arrow(tail, across * normal, Role.ACROSS, "across"),
        arrow(tail, along * 1j * normal, Role.ALONG, "along"),
    ]
