"""The params of a scene that have a range."""

import math
from typing import NamedTuple

from termbounce.scene.schema import Scene

FEWEST_STEPS = 20  # across a range for which the scene gives no step
ROUND_STEPS = (5, 2, 1)


class Slider(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    step: float
    unit: str

    def moved(self, steps: int) -> float:
        """Its value after so many steps, within its range."""
        value = self.value + steps * self.step
        value = round(value, 9 - math.floor(math.log10(self.step)))  # so that 0.1 + 0.2 is 0.3
        return min(max(value, self.low), self.high)


def sliders_of(scene: Scene) -> list[Slider]:
    return [
        Slider(p.name, p.value, p.min, p.max, p.step or _round_step(p.max - p.min), p.unit)
        for p in scene.params
        if p.min is not None and p.max is not None
    ]


def _round_step(span: float) -> float:
    largest = span / FEWEST_STEPS * (1 + 1e-9)
    power = 10.0 ** math.floor(math.log10(largest))
    return next((each * power for each in ROUND_STEPS if each * power <= largest), power)
