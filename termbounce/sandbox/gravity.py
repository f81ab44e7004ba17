"""Gravity as the keys see it: a strength and a tilt."""

import math
from dataclasses import dataclass, replace
from typing import Self

from termbounce.scene.schema import WorldSettings

PRESETS = {"Earth": 9.81, "Moon": 1.62, "Mars": 3.71, "Jupiter": 24.79, "None": 0.0}  # m/s^2
PRESET_TOLERANCE = 0.005  # m/s^2: half the last digit shown, so [6.94, -6.94] is still Earth
EVERYDAY_SIZES = (0.01, 10_000)  # m
USUAL_LENGTH = 12.0  # m: the size of the default world, as one number
MOST_NOTCHES = 1_000.0
DECIMALS = 12  # rounding keeps sums of key presses, and the sine of 180 degrees, exact


@dataclass(frozen=True)
class Gravity:
    """Unlike a vector, this remembers its direction while its strength is zero."""

    strength: float  # m/s^2
    tilt: float  # degrees from straight down, positive toward the right, -180 < tilt <= 180
    unit: float = 1.0  # m/s^2 for a press of a key; the presets are in this unit too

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
        """A preset in another unit than 1 m/s^2 is no planet's gravity."""
        preset = self._preset
        return preset if preset and (self.unit == 1 or not self.strength) else "Custom"

    @property
    def _preset(self) -> str | None:
        for name, strength in PRESETS.items():
            if abs(self.strength / self.unit - strength) <= (PRESET_TOLERANCE if strength else 0.0):
                return name
        return None

    def tilted(self, degrees: float) -> Self:
        return replace(self, tilt=round(180.0 - (180.0 - self.tilt - degrees) % 360.0, DECIMALS))

    def strengthened(self, notches: int) -> Self:
        strength = round(self.strength / self.unit + notches, DECIMALS) * self.unit
        return replace(
            self, strength=min(max(strength, 0.0), max(MOST_NOTCHES * self.unit, self.strength))
        )

    def next_preset(self) -> Self:
        names = list(PRESETS)
        following = names.index(self._preset) + 1 if self._preset else 0
        return replace(self, strength=PRESETS[names[following % len(names)]] * self.unit)


def unit_of(world: WorldSettings) -> float:
    """The power of ten that is to this world what 1 m/s^2 is to an everyday one."""
    length, strength = math.sqrt(world.size[0] * world.size[1]), math.hypot(*world.gravity)
    if world.time_scale == 1 and EVERYDAY_SIZES[0] <= length <= EVERYDAY_SIZES[1]:
        return 1.0
    if min(filter(None, PRESETS.values())) <= strength <= max(PRESETS.values()):
        return 1.0
    fitting = strength / PRESETS["Earth"] or length / (USUAL_LENGTH * world.time_scale**2)
    return 10.0 ** round(math.log10(fitting))
