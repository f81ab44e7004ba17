"""A sample: the state of a simulation at one instant, as plain numbers."""

import numpy as np
from msgspec import UNSET, Struct, UnsetType, json
from numpy.typing import NDArray

from termbounce.physics.simulation import Simulation
from termbounce.text import UNPRINTABLE

Pair = tuple[float, float]
Rows = slice | NDArray[np.intp]

ALL_BALLS = slice(None)


class BallSample(Struct, gc=False):
    id: int
    name: str
    position: Pair
    velocity: Pair
    spin: float
    radius: float
    mass: float


class Sample(Struct):
    """Field names are the keys of the JSON line; an unset field is left out of it."""

    t: float
    count: int
    gravity: Pair
    kinetic: float
    potential: float
    energy: float
    lost: float
    added: float
    momentum: Pair
    collisions: int
    tunnelled: int
    asleep: int
    drained: dict[str, int]
    timestamp: float | UnsetType = UNSET  # s since the Unix epoch
    paused: bool | UnsetType = UNSET
    selected: int | UnsetType = UNSET
    balls: list[BallSample] | UnsetType = UNSET


def sample(simulation: Simulation, rows: Rows | None = ALL_BALLS) -> Sample:
    """The totals, and the balls in `rows`. With None there is no list of balls."""
    kinetic, potential = float(simulation.kinetic()), float(simulation.potential())
    ledger = simulation.ledger
    return Sample(
        t=float(simulation.time),
        count=len(simulation.balls),
        gravity=_pair(simulation.gravity),
        kinetic=kinetic,
        potential=potential,
        energy=kinetic + potential,
        lost=float(ledger.lost),
        added=float(ledger.added),
        momentum=_pair(simulation.momentum()),
        collisions=int(ledger.collisions),
        tunnelled=int(ledger.tunnelled),
        asleep=int(np.count_nonzero(simulation.balls.asleep)),
        drained={name: int(count) for name, count in simulation.drained.items()},
        balls=UNSET if rows is None else _ball_samples(simulation, rows),
    )


def _ball_samples(simulation: Simulation, rows: Rows) -> list[BallSample]:
    balls, labels = simulation.balls, simulation.labels
    position, velocity = balls.position[rows], balls.velocity[rows]
    columns = (
        balls.id[rows].tolist(),
        [labels[label].name for label in balls.label[rows].tolist()],
        zip(position.real.tolist(), position.imag.tolist(), strict=True),
        zip(velocity.real.tolist(), velocity.imag.tolist(), strict=True),
        balls.spin[rows].tolist(),
        balls.radius[rows].tolist(),
        balls.mass[rows].tolist(),
    )
    return list(map(BallSample, *columns))


def _pair(vector: complex) -> Pair:
    return float(vector.real), float(vector.imag)


def json_line(state: Sample) -> bytes:
    """One line of UTF-8 that is safe to show in a terminal."""
    line = json.encode(state)
    if not line.isascii() or b"\x7f" in line:  # JSON itself escapes only the first 32 controls
        line = UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line.decode()).encode()
    return line + b"\n"
