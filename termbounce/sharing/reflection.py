"""What stands in for the simulation on a guest: it answers from the host's readings."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.readings import (
    AppliedForce,
    HandReading,
    JointReading,
    LinkReading,
    SurfaceReading,
)
from termbounce.physics.simulation import STEP_RATE
from termbounce.sharing.readings import (
    CHANGING_COLUMNS,
    LASTING_COLUMNS,
    Forces,
    Instant,
    Outline,
    Roster,
    Scenery,
    Setting,
    Ties,
)


def _starts_of(columns: dict[str, type]) -> dict[str, int]:
    """In bytes, for one body."""
    sizes = (np.dtype(kind).itemsize for kind in columns.values())
    return dict(zip(columns, accumulate(sizes, initial=0), strict=False))


STARTS = _starts_of(LASTING_COLUMNS) | _starts_of(CHANGING_COLUMNS)


def _column(data: bytes, name: str, kind: type, count: int) -> NDArray[Any]:
    return np.frombuffer(data, kind, count, STARTS[name] * count)


class Columns:
    """Stands in for `Balls`. Most instants are only passed through, so it unpacks on demand."""

    id: NDArray[np.int64]

    def __init__(self, lasting: dict[str, NDArray[Any]], changing: bytes) -> None:
        self.__dict__.update(lasting)
        self._changing = changing

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in CHANGING_COLUMNS:
            raise AttributeError(name)
        column = _column(self._changing, name, CHANGING_COLUMNS[name], len(self))
        setattr(self, name, column)
        return column

    def __len__(self) -> int:
        return len(self.id)

    def row_of(self, body: int) -> int | None:
        row = int(self.id.searchsorted(body))
        return row if row < len(self) and self.id[row] == body else None


class Lasting:
    """The newest of each part but the instant, ready for use."""

    def __init__(self, forces_on: Callable[[int], Forces]) -> None:
        self.forces_on = forces_on

    def take(self, part: Setting | Scenery | Ties | Roster) -> None:
        match part:
            case Setting():
                self.setting, self.scene = part, part.played or part.scene
            case Scenery():
                self.surfaces = {
                    each.id: SurfaceReading(each.id, table, each.name)
                    for each in part.surfaces
                    for table in each.tables
                    if table
                }
            case Ties():
                self.ties = part
            case Roster():
                self.roster = part
                self.columns = {
                    name: _column(part.columns, name, kind, part.count)
                    for name, kind in LASTING_COLUMNS.items()
                }


class Reflection:
    """Stands in for a `Simulation` at one instant, as far as the screen reads one."""

    def __init__(self, lasting: Lasting, instant: Instant) -> None:
        roster = lasting.roster
        self.scene, self.layout = lasting.scene, lasting.surfaces
        self.count, self.labels = roster.count, roster.labels
        self.steps, self.time, self.gravity = instant.steps, instant.time, instant.gravity
        self.ledger, self.drained, self.crossings = (
            instant.ledger,
            instant.drained,
            instant.crossings,
        )
        self.trouble, self.is_mid_step = instant.trouble, instant.is_mid_step
        self.size = complex(*self.scene.world.size)
        self.dt = self.scene.world.time_scale / STEP_RATE
        self.balls = Columns(lasting.columns, instant.columns)
        self.nbytes = len(roster.columns) + len(instant.columns)
        self._outlines = roster.outlines
        self._instant, self._ties, self._forces_on = instant, lasting.ties, lasting.forces_on

    def kinetic(self) -> float:
        return self._instant.kinetic

    def potential(self) -> float:
        return self._instant.potential

    def momentum(self) -> complex:
        return self._instant.momentum

    def center_of_mass(self) -> complex | None:
        return self._instant.center_of_mass

    def surfaces(self) -> list[SurfaceReading]:
        return list((self.layout | {each.id: each for each in self.moving_surfaces()}).values())

    def moving_surfaces(self) -> list[SurfaceReading]:
        return [
            self.layout[number]._replace(turn=turn, offset=offset)
            for number, turn, offset in self._instant.poses
        ]

    def links(self) -> list[LinkReading]:
        tables = self._ties.links
        return [
            LinkReading(x[0], tables[x[0]], tables[x[0]].name, *x[1:]) for x in self._instant.links
        ]

    def forces(self, body: int) -> dict[str, complex]:
        return self._forces_on(body).by_kind

    def applied_forces(self, body: int) -> list[AppliedForce]:
        return self._forces_on(body).applied

    def joints(self) -> list[JointReading]:
        return [JointReading(x[0], self._ties.joints[x[0]], *x[1:]) for x in self._instant.joints]

    def hands(self) -> dict[int, HandReading]:
        return self._instant.hands

    def outline(self, body: int) -> Outline:
        return self._outlines.get(body) or ((), float(self.balls.radius[self.balls.row_of(body)]))
