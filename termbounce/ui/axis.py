"""A chart's axis."""

import math
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats
from termbounce.render.scales import NOISE, multiples, round_step

SMALLEST_SPAN = 1e-6  # in the axis's own unit: less than this is rounding noise
FLAT = 1e-3  # of their size: values that differ by less would need long labels, so zero is kept


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Floats, intervals: int, with_zero: bool = True) -> "Axis":
        """From one round number to another, taking in the values and, unless told not to, zero."""
        known = values[np.isfinite(values)]
        if with_zero or not len(known) or np.ptp(known) <= FLAT * np.abs(known).max():
            known = np.append(known, 0.0)
        low, high = known.min(), known.max()
        if high - low < SMALLEST_SPAN:
            return cls(0.0, 1.0)
        step = round_step(float(high - low) / intervals)
        below, above = math.floor(low / step + NOISE), math.ceil(high / step - NOISE)
        return cls(below * step, above * step)

    def share(self, values: Floats | float) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        return (np.asarray(values, np.float64) - self.low) / (self.high - self.low)

    def ticks(self, intervals: int) -> list[float]:
        """Round numbers on the axis; its two ends if there is no room for more."""
        step = round_step((self.high - self.low) / max(intervals, 1))
        ticks = multiples(step, self.low, self.high)
        return ticks if len(ticks) > 1 else [self.low, self.high]
