"""Vectors as pairs of floats, which mypyc keeps in registers."""

import math

Vec = tuple[float, float]


def zero() -> Vec:
    """Not a constant, for mypyc 2.5 cannot read a `Final` pair of floats."""
    return 0.0, 0.0


def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1]


def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1]


def scale(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor


def add_scaled(a: Vec, b: Vec, factor: float) -> Vec:
    return a[0] + b[0] * factor, a[1] + b[1] * factor


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Vec, b: Vec) -> float:
    return a[0] * b[1] - a[1] * b[0]


def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


def is_zero(a: Vec) -> bool:
    return a[0] == 0.0 and a[1] == 0.0


def unit(a: Vec) -> Vec:
    """A vector of no length points up."""
    size = length(a)
    return (a[0] / size, a[1] / size) if size > 0.0 else (0.0, 1.0)


def left(a: Vec) -> Vec:
    """A quarter turn anticlockwise."""
    return -a[1], a[0]


def rotate(a: Vec, by: Vec) -> Vec:
    """`by` is the cosine and the sine of the angle."""
    return a[0] * by[0] - a[1] * by[1], a[0] * by[1] + a[1] * by[0]


def rotate_back(a: Vec, by: Vec) -> Vec:
    return dot(by, a), cross(by, a)


def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


def heading(angle: float) -> Vec:
    return math.cos(angle), math.sin(angle)


def limited(a: Vec, most: float) -> Vec:
    size = length(a)
    return scale(a, most / size) if size > most else a


def snap(value: float, to: float, within: float) -> float:
    return to if abs(value - to) <= within else value
