"""Plane geometry, with points and vectors as complex numbers."""

from collections.abc import Iterator, Sequence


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
