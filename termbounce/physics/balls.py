"""Every ball at one instant, as arrays."""

from functools import cached_property

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Mask, Vectors
from termbounce.physics.core import gauges
from termbounce.physics.core.space import Space

TRAIT_COLUMNS = 11


class Traits:
    """The columns that last until a ball comes, goes or is changed."""

    def __init__(self, space: Space) -> None:
        self.roster = space.roster
        table = _as_array(gauges.traits_table(space)).reshape(TRAIT_COLUMNS, -1)
        self.id: Indices = table[0].astype(np.intp)
        self.label: Indices = table[1].astype(np.intp)
        self.radius, self.mass, self.inertia = table[2:5]
        self.rolls: Mask = table[5] != 0
        self.restitution, self.friction, self.deceleration, self.damping = table[6:10]
        self.discrete: Mask = table[10] != 0


class Balls(Traits):
    """Each array has one row a ball, in order of id. Later steps leave them as they are."""

    def __init__(self, space: Space, traits: Traits) -> None:
        self.__dict__.update(traits.__dict__)
        self._table = _as_array(gauges.motion_table(space))
        self._count = count = space.count
        pairs = self._table[: 4 * count].view(complex)
        self.position: Vectors = pairs[:count]
        self.velocity: Vectors = pairs[count:]

    def __len__(self) -> int:
        return self._count

    def row_of(self, ball_id: int) -> int | None:
        row = int(self.id.searchsorted(ball_id))
        return row if row < len(self) and self.id[row] == ball_id else None

    @property
    def spin(self) -> Floats:
        return self._column(4)

    @property
    def angle(self) -> Floats:
        return self._column(5)

    @cached_property
    def asleep(self) -> Mask:
        is_asleep: Mask = self._column(6) != 0
        return is_asleep

    @property
    def impact_time(self) -> Floats:
        """NaN before the first impact."""
        return self._column(7)

    @property
    def impact_speed_in(self) -> Floats:
        return self._column(8)

    @property
    def impact_speed_out(self) -> Floats:
        return self._column(9)

    def _column(self, number: int) -> Floats:
        return self._table[number * self._count : (number + 1) * self._count]


def _as_array(table: object) -> Floats:
    array: Floats = np.frombuffer(table, float)  # type: ignore[call-overload]
    return array
