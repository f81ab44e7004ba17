"""The round numbers that the cursor steps on."""

import math

from termbounce.editing.measures import pair
from termbounce.render.units import round_step, unit_for

COARSE_STEPS = 40  # at most, across the view: a couple of seconds with an arrow key held
FINE_PER_COARSE = 5


class Grid:
    def __init__(self, size: tuple[float, float], *, fine: bool = False, zoom: float = 1) -> None:
        self._size = size
        self.unit = unit_for(max(size), "m")
        coarse = round_step(max(size) / max(zoom, 1) / COARSE_STEPS)
        self.step = round_step(coarse / FINE_PER_COARSE) if fine else coarse

    def label(self, metres: float) -> str:
        """In its unit, to three decimals, or finer where the steps are."""
        decimals = max(3, -math.floor(math.log10(self.step / self.unit.size)))
        return f"{round(metres / self.unit.size, decimals):z.12g}"

    def inside(self, point: complex, margin: float = 0.0) -> complex:
        """The nearest point that is at least `margin` inside the world."""
        x, y = (
            min(max(value, margin), extent - margin)
            for value, extent in zip(pair(point), self._size, strict=True)
        )
        return complex(x, y)

    def nearest(self, point: complex) -> complex:
        lines = point / self.step
        return self.inside(complex(round(lines.real), round(lines.imag)) * self.step)

    def stepped(self, point: complex, right: int, up: int) -> complex:
        """`point` moved to the next grid line in a direction, whether or not it was on one."""
        return self.inside(complex(self._next(point.real, right), self._next(point.imag, up)))

    def _next(self, value: float, direction: int) -> float:
        if not direction:
            return value
        line = round(value / self.step, 6)
        return (math.floor(line) + 1 if direction > 0 else math.ceil(line) - 1) * self.step
