"""Gravity as the keys see it: a strength and a tilt."""

import math
from dataclasses import dataclass, replace
from typing import Self

from termbounce.scene.limits import MAX_ACCELERATION

PRESETS = {"Earth": 9.81, "Moon": 1.62, "Mars": 3.71, "Jupiter": 24.79, "None": 0.0}  # m/s^2
PRESET_TOLERANCE = 0.005  # m/s^2: half the last digit shown, so [6.94, -6.94] is still Earth
DECIMALS = 12  # rounding keeps sums of key presses, and the sine of 180 degrees, exact


@dataclass(frozen=True, slots=True)
class Gravity:
    """Unlike a vector, this remembers its direction while its strength is zero."""

    strength: float  # m/s^2
    tilt: float  # degrees from straight down, positive toward the right, -180 < tilt <= 180
    unit: float = 1.0  # m/s^2 for a press of a key

    @classmethod
    def of(cls, vector: complex, unit: float = 1.0) -> Self:
        tilt = math.degrees(math.atan2(vector.real, -vector.imag)) if vector else 0.0
        return cls(abs(vector), 0.0, unit).tilted(tilt)

    @property
    def vector(self) -> complex:
        angle = math.radians(self.tilt)
        direction = complex(round(math.sin(angle), DECIMALS), round(-math.cos(angle), DECIMALS))
        return self.strength * direction + 0j  # adding zero turns -0.0 into 0.0

    @property
    def name(self) -> str:
        for name, strength in PRESETS.items():
            if abs(self.strength - strength) <= (PRESET_TOLERANCE if strength else 0.0):
                return name
        return "Custom"

    def tilted(self, degrees: float) -> Self:
        return replace(self, tilt=round(180.0 - (180.0 - self.tilt - degrees) % 360.0, DECIMALS))

    def strengthened(self, change: float) -> Self:
        strength = round(self.strength + change, DECIMALS)
        return replace(self, strength=min(max(strength, 0.0), MAX_ACCELERATION))

    def next_preset(self) -> Self:
        names = list(PRESETS)
        following = names.index(self.name) + 1 if self.name in PRESETS else 0
        return replace(self, strength=PRESETS[names[following % len(names)]])
