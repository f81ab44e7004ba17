"""Every body at one instant, as arrays."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from termbounce.physics.arrays import Floats, Indices, Mask, Vectors
from termbounce.physics.core import gauges
from termbounce.physics.core.state.space import Space

SHAPES = "ball", "box", "bar", "polygon"
TRAIT_COLUMNS = 12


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
        self.shape: Indices = table[11].astype(np.intp)  # its place in `SHAPES`


class Balls(Traits):
    """Each array has one row a ball, in order of id. Later steps leave them as they are."""

    def __init__(self, space: Space, traits: Traits) -> None:
        self.__dict__.update(traits.__dict__)
        self._table = _as_array(gauges.motion_table(space))
        self._count = count = space.count
        # After a change that no step has taken in yet: gives the world with its forces found.
        self.settled: Callable[[], Space] | None = None
        pairs = self._table[: 4 * count].view(complex)
        self.position: Vectors = pairs[:count]
        self.velocity: Vectors = pairs[count:]

    def __len__(self) -> int:
        return self._count

    def row_of(self, ball_id: int) -> int | None:
        row = int(self.id.searchsorted(ball_id))
        return row if row < len(self) and self.id[row] == ball_id else None

    @cached_property
    def acceleration(self) -> Vectors:
        table = self._table
        if self.settled is not None and (space := self.settled()).count == self._count:
            table = _as_array(gauges.motion_table(space))
        return table[4 * self._count : 6 * self._count].view(complex)

    @property
    def spin(self) -> Floats:
        return self._column(6)

    @property
    def angle(self) -> Floats:
        return self._column(7)

    @cached_property
    def asleep(self) -> Mask:
        is_asleep: Mask = self._column(8) != 0
        return is_asleep

    @property
    def impact_time(self) -> Floats:
        """NaN before the first impact."""
        return self._column(9)

    @property
    def impact_speed_in(self) -> Floats:
        return self._column(10)

    @property
    def impact_speed_out(self) -> Floats:
        return self._column(11)

    def _column(self, number: int) -> Floats:
        return self._table[number * self._count : (number + 1) * self._count]


def _as_array(table: object) -> Floats:
    array: Floats = np.frombuffer(table, float)  # type: ignore[call-overload]
    return array
