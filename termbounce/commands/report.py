"""What `termbounce run` prints, apart from how it is spelt."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from termbounce.experiments.columns import Columns
from termbounce.experiments.events import EventSample
from termbounce.physics.simulation import Simulation
from termbounce.scene.overrides import Override, Sweep
from termbounce.scene.schema import Scene

Variant = Sequence[Override]  # one run of a sweep: a value for each swept path


class Report(NamedTuple):
    scene: Scene
    columns: Columns
    sweeps: Sequence[Sweep]
    interval: float  # s between samples
    encoding: str  # of the terminal


class Format(Protocol):
    """Each method gives whole lines."""

    def __init__(self, report: Report) -> None: ...

    def heading(self) -> bytes: ...

    def sample(self, simulation: Simulation) -> bytes: ...

    def events(self, events: list[EventSample]) -> bytes: ...

    def labelled(self, lines: bytes, variant: Variant) -> bytes:
        """The lines of a run, each saying which run of the sweep that is."""
