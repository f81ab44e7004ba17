"""The state of every ball, as a struct of arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, dot, squared
from termbounce.scene.schema import BallTraits


@dataclass(slots=True)
class Balls:
    """Every array has one row a ball, in order of id."""

    id: Indices
    label: Indices
    position: Vectors
    velocity: Vectors
    spin: Floats
    angle: Floats
    radius: Floats
    mass: Floats
    restitution: Floats
    friction: Floats
    deceleration: Floats
    damping: Floats
    rolling_resistance: Floats
    discrete: Mask
    impact_time: Floats  # NaN before the first impact
    impact_speed_in: Floats
    impact_speed_out: Floats
    support: Indices  # the surface it last rested on, until it hits something else
    pressed: Mask  # the contact solver held or moved it in the last step
    jammed: Mask  # the last step could not finish its impacts one at a time
    calm_time: Floats
    asleep: Mask
    island: Indices  # the lowest id among those it fell asleep with

    @classmethod
    def from_traits(cls, traits: Sequence[BallTraits], labels: Sequence[int]) -> Self:
        """One ball for each of the traits, at the origin and with no id yet."""
        count = len(traits)

        def column(name: str) -> Floats:
            return np.array([getattr(each, name) for each in traits], float)

        return cls(
            id=np.full(count, NONE),
            label=np.array(labels, np.intp),
            position=np.zeros(count, complex),
            velocity=np.array([complex(*each.velocity) for each in traits], complex),
            spin=column("spin"),
            angle=np.zeros(count),
            radius=column("radius"),
            mass=column("actual_mass"),
            restitution=column("restitution"),
            friction=column("friction"),
            deceleration=column("deceleration"),
            damping=column("damping"),
            rolling_resistance=column("rolling_resistance"),
            discrete=np.array([each.method == "discrete" for each in traits], bool),
            impact_time=np.full(count, np.nan),
            impact_speed_in=np.zeros(count),
            impact_speed_out=np.zeros(count),
            support=np.full(count, NONE),
            pressed=np.zeros(count, bool),
            jammed=np.zeros(count, bool),
            calm_time=np.zeros(count),
            asleep=np.zeros(count, bool),
            island=np.full(count, NONE),
        )

    def __len__(self) -> int:
        return len(self.id)

    def columns(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]

    def select(self, rows: Indices | Mask) -> Self:
        return type(self)(*(column[rows] for column in self.columns()))

    def put(self, rows: Indices, others: Self) -> None:
        for column, values in zip(self.columns(), others.columns(), strict=True):
            column[rows] = values

    def joined(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self.columns(), other.columns(), strict=True)))

    def row_of(self, ball_id: int) -> int | None:
        row = int(self.id.searchsorted(ball_id))
        return row if row < len(self) and self.id[row] == ball_id else None

    def is_lossless(self, rows: Indices) -> Mask:
        is_ideal: Mask = (self.restitution[rows] == 1) & (self.friction[rows] == 0)
        return is_ideal & ~self.discrete[rows]

    def kinetic_of(self, rows: Indices | slice) -> Floats:
        """A solid disc's moment of inertia is m r^2 / 2."""
        rim_speed = self.spin[rows] * self.radius[rows]
        return self.mass[rows] * (squared(self.velocity[rows]) / 2 + rim_speed**2 / 4)

    def kinetic(self, rows: Indices | slice = slice(None)) -> float:
        return float(self.kinetic_of(rows).sum())

    def potential(self, gravity: complex) -> float:
        return 0.0 - float((self.mass * dot(self.position, gravity)).sum())

    def energy(self, gravity: complex) -> float:
        return self.kinetic() + self.potential(gravity)

    def note_impacts(
        self, rows: Indices, time: Floats | float, speed_in: Floats, speed_out: Floats
    ) -> None:
        self.impact_time[rows] = time
        self.impact_speed_in[rows] = speed_in
        self.impact_speed_out[rows] = speed_out
