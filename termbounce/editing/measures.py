"""Points, lengths and angles at any scale: as a file holds them, and as a person reads them."""

import cmath
import math

from termbounce.render.units import unit_for
from termbounce.scene.schema import ANGLE_DECIMALS, Point
from termbounce.text import significant

DIGITS = 11  # of a computed value: finer than any scene, coarser than rounding noise
PRECISION = 10.0 ** (1 - DIGITS)  # the share of a value that rounding can change, at most
ROUNDING = 100 * PRECISION  # likewise of a length, or of a point's smaller part


def rounded(value: float) -> float:
    return float(f"{value:z.{DIGITS}g}")


def pair(point: complex) -> Point:
    """Both parts to the decimals of the larger. Adding zero turns -0.0 into 0.0."""
    size = max(abs(point.real), abs(point.imag))
    decimals = DIGITS - 1 - math.floor(math.log10(size or 1))
    return round(point.real, decimals) + 0.0, round(point.imag, decimals) + 0.0


def bearing(vector: complex) -> float:
    """In degrees."""
    return round(math.degrees(math.atan2(vector.imag, vector.real)), ANGLE_DECIMALS) + 0.0


def aimed(vector: complex, length: float | None, degrees: float | None) -> complex:
    """`vector` with another length or angle, or both."""
    angle = math.atan2(vector.imag, vector.real) if degrees is None else math.radians(degrees)
    return cmath.rect(length or abs(vector), angle)


def measure(value: float, si: str = "m") -> str:
    """Such as "2.5 m" or "20 nm"."""
    unit = unit_for(value, si)
    number = significant(value / (1 if "×" in unit.name else unit.size), 4)
    return f"{number} {si if '×' in unit.name else unit.name}"


def coordinates(point: complex, world_size: Point) -> str:
    """In the unit of the rulers."""
    x, y = pair(point / unit_for(max(world_size), "m").size)
    return f"({significant(round(x, 6))}, {significant(round(y, 6))})"
