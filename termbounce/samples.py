"""A sample: the state of a simulation at one instant, as plain numbers."""

import re
from collections.abc import Iterable

import numpy as np
from msgspec import UNSET, Struct, UnsetType, field, json
from numpy.typing import NDArray

from termbounce.physics.arrays import Vectors
from termbounce.physics.balls import SHAPES
from termbounce.physics.simulation import Simulation
from termbounce.text import UNPRINTABLE

Pair = tuple[float, float]
Rows = slice | NDArray[np.intp]

ALL_BALLS = slice(None)
ENCODER = json.Encoder()


class BallSample(Struct, gc=False):
    id: int
    name: str
    position: Pair
    velocity: Pair
    spin: float
    radius: float
    mass: float
    shape: str = "ball"
    rotation: float = 0.0  # degrees
    acceleration: Pair = (0.0, 0.0)


class LinkSample(Struct, gc=False):
    name: str
    length: float
    force: float


class JointSample(Struct, gc=False):
    name: str
    force: Pair
    torque: float


class Sample(Struct):
    """Field names are the keys of the JSON line; an unset field is left out of it.

    The other defaults let `watch` read the lines of a release that lacked those keys.
    """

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
    center_of_mass: Pair | None = None
    impulses: dict[str, float] = field(default_factory=dict)
    links: list[LinkSample] = field(default_factory=list)
    error: float = 0.0
    angular_momentum: float = 0.0
    forces: dict[str, Pair] = field(default_factory=dict)
    joints: list[JointSample] = field(default_factory=list)
    scene: str | UnsetType = UNSET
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
        count=simulation.count,
        gravity=pair(simulation.gravity),
        kinetic=kinetic,
        potential=potential,
        energy=kinetic + potential,
        lost=float(ledger.lost),
        added=float(ledger.added),
        momentum=pair(simulation.momentum()),
        collisions=int(ledger.collisions),
        tunnelled=int(ledger.tunnelled),
        asleep=int(np.count_nonzero(simulation.balls.asleep)),
        drained={name: int(count) for name, count in simulation.drained.items()},
        center_of_mass=pair_if_any(simulation.center_of_mass()),
        impulses=simulation.impulses(),
        links=[LinkSample(link.name, link.length, link.force) for link in simulation.links()],
        error=float(ledger.error),
        angular_momentum=float(simulation.angular_momentum()),
        forces={name: pair(force) for name, force in simulation.surface_forces().items()},
        joints=[JointSample(j.name, pair(j.force), j.torque) for j in simulation.joints()],
        balls=UNSET if rows is None else _ball_samples(simulation, rows),
    )


def _ball_samples(simulation: Simulation, rows: Rows) -> list[BallSample]:
    balls, labels = simulation.balls, simulation.labels
    columns = (
        balls.id[rows].tolist(),
        [labels[label].name for label in balls.label[rows].tolist()],
        _pairs(balls.position[rows]),
        _pairs(balls.velocity[rows]),
        balls.spin[rows].tolist(),
        balls.radius[rows].tolist(),
        balls.mass[rows].tolist(),
        [SHAPES[shape] for shape in balls.shape[rows].tolist()],
        np.degrees(balls.angle[rows]).tolist(),
        _pairs(balls.acceleration[rows]),
    )
    return list(map(BallSample, *columns))


def _pairs(vectors: Vectors) -> Iterable[Pair]:
    return zip(vectors.real.tolist(), vectors.imag.tolist(), strict=True)


def pair(vector: complex) -> Pair:
    return float(vector.real), float(vector.imag)


def pair_if_any(vector: complex | None) -> Pair | None:
    return None if vector is None else pair(vector)


def json_line(state: Sample) -> bytes:
    return json_lines([state])


def json_lines(records: Iterable[object]) -> bytes:
    """A line of UTF-8 for each, safe to show in a terminal."""
    lines = ENCODER.encode_lines(records)
    if not lines.isascii() or b"\x7f" in lines:  # JSON itself escapes only the first 32 controls
        lines = UNPRINTABLE.sub(_escaped, lines.decode()).encode()
    return lines


def _escaped(found: re.Match[str]) -> str:
    return "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}"
