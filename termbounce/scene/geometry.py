"""Plane geometry, with points and vectors as complex numbers."""

import cmath
from collections.abc import Iterator, Sequence

STRAIGHT = 1e-9  # rad; a smaller turn is a rounding error


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def sides_of(corners: Sequence[complex]) -> Iterator[tuple[complex, complex]]:
    """Each corner with the next, round to the first."""
    return zip(corners, (*corners[1:], *corners[:1]), strict=True)


def nearest_on_segment(point: complex, start: complex, end: complex) -> complex:
    span = end - start
    share = dot(point - start, span) / dot(span, span) if span else 0.0
    return start + span * min(max(share, 0.0), 1.0)


def distance_outside(point: complex, corners: Sequence[complex]) -> float:
    """From a convex outline whose corners run anticlockwise; 0 within it."""
    sides = list(sides_of(corners))
    if all(cross(b - a, point - a) > 0 for a, b in sides):
        return 0.0
    return min(abs(point - nearest_on_segment(point, a, b)) for a, b in sides)


def true_corners(points: Sequence[tuple[float, float]]) -> list[complex]:
    """A polygon's points without those that repeat the last, or that lie on a straight side."""
    ring = [a for a, b in sides_of([complex(*point) for point in points]) if a != b]
    return [point for point, turn in zip(ring, turns_of(ring), strict=True) if abs(turn) > STRAIGHT]


def turns_of(corners: Sequence[complex]) -> list[float]:
    """The angle, anticlockwise, by which the outline turns at each corner."""
    sides = [b - a for a, b in sides_of(corners)]
    return [cmath.phase(after / before) for before, after in sides_of(sides[-1:] + sides[:-1])]


def area_of(corners: Sequence[complex]) -> float:
    """Negative if they run clockwise."""
    return sum(cross(a - corners[0], b - corners[0]) for a, b in sides_of(corners)) / 2


def centroid_of(corners: Sequence[complex]) -> complex:
    fan = [corner - corners[0] for corner in corners]
    return corners[0] + sum((a + b) * cross(a, b) for a, b in sides_of(fan)) / (6 * area_of(fan))


def gyration_of(corners: Sequence[complex]) -> float:
    """I / m of a uniform polygon, about the origin."""
    moments = (cross(a, b) * (dot(a, a) + dot(a, b) + dot(b, b)) for a, b in sides_of(corners))
    return sum(moments) / (12 * area_of(corners))
