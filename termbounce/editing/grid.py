"""The round numbers that the cursor steps on."""

import math

from termbounce.editing.shapes import DECIMALS
from termbounce.render.scales import round_step

COARSE_STEPS = 40  # at most, across the view: a couple of seconds with an arrow key held
SHORTEST_COARSE = 1e-5  # m; a hundredth of the smallest radius
FINE_PER_COARSE = 5


class Grid:
    def __init__(self, size: tuple[float, float], *, fine: bool = False, zoom: float = 1) -> None:
        self._size = size
        coarse = round_step(max(max(size) / max(zoom, 1) / COARSE_STEPS, SHORTEST_COARSE))
        self.step = round_step(coarse / FINE_PER_COARSE) if fine else coarse

    def label(self, metres: float) -> str:
        """To the millimetre, or finer where the steps are."""
        decimals = max(3, -math.floor(math.log10(self.step)))
        return f"{round(metres, decimals) + 0.0:.12g}"

    def inside(self, point: complex, margin: float = 0.0) -> complex:
        """The nearest point that is at least `margin` inside the world."""
        x, y = (
            round(min(max(value, margin), extent - margin), DECIMALS)
            for value, extent in zip((point.real, point.imag), self._size, strict=True)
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
        line = round(value / self.step, DECIMALS)
        return (math.floor(line) + 1 if direction > 0 else math.ceil(line) - 1) * self.step
