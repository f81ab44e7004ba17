"""Samples and events as rows, for CSV and for `World.run`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbounce.experiments.events import EventSample
from termbounce.physics.simulation import Simulation
from termbounce.samples import Sample, sample
from termbounce.scene import limits
from termbounce.scene.errors import SceneError

NO_PAIR = None, None

BALL_COLUMNS = ("t", "id", "name", "x", "y", "vx", "vy", "spin", "radius", "mass")
WHOLE_COLUMNS = {"id", "name", "count", "collisions", "tunnelled", "asleep"}  # a name is its label
EVENT_TEXT_COLUMNS = ("t", "kind", "ball", "other", "with")
EVENT_NUMBER_COLUMNS = (
    *("position_x", "position_y", "normal_x", "normal_y", "impulse"),
    *("velocity_in_x", "velocity_in_y", "velocity_out_x", "velocity_out_y"),
    *("other_velocity_in_x", "other_velocity_in_y", "other_velocity_out_x", "other_velocity_out_y"),
)


def event_numbers(event: EventSample) -> tuple[float | None, ...]:
    """The values of `EVENT_NUMBER_COLUMNS`."""
    return (
        *event.position,
        *(event.normal or NO_PAIR),
        event.impulse,
        *event.velocity_in,
        *event.velocity_out,
        *(event.other_velocity_in or NO_PAIR),
        *(event.other_velocity_out or NO_PAIR),
    )


class TotalColumns:
    """The columns of a run's totals. They are fixed at its start, though a link may go later."""

    def __init__(self, simulation: Simulation, *, has_all: bool) -> None:
        self.start = sample(simulation, None)
        self._links = [link.name for link in self.start.links if link.name]
        self._has_all = has_all
        self.names = list(self.row(self.start))

    def suits(self, simulation: Simulation) -> bool:
        """Whether a run of this world would have the same columns."""
        return TotalColumns(simulation, has_all=self._has_all).names == self.names

    def row(self, state: Sample) -> dict[str, float | None]:
        return {
            "t": state.t,
            "count": state.count,
            "gravity_x": state.gravity[0],
            "gravity_y": state.gravity[1],
            "kinetic": state.kinetic,
            "potential": state.potential,
            "energy": state.energy,
            "lost": state.lost,
            "added": state.added,
            "momentum_x": state.momentum[0],
            "momentum_y": state.momentum[1],
            "collisions": state.collisions,
            "tunnelled": state.tunnelled,
            "asleep": state.asleep,
            **{f"drained_{name}": count for name, count in state.drained.items()},
            **self.measurements(state),
        }

    def measurements(self, state: Sample) -> dict[str, float | None]:
        """The end of a row: what the scene asks for by naming things, and then the rest."""
        impulses = state.impulses
        forces = dict.fromkeys(self._links, 0.0)
        for link in state.links:
            if link.name:
                forces[link.name] += link.force
        columns: dict[str, float | None] = {
            **{f"impulse_{name}": impulses[name] for name in impulses if name != "edges"},
            **{f"force_{name}": force for name, force in forces.items()},
        }
        if self._has_all:
            columns["impulse_edges"] = impulses["edges"]
            x, y = state.center_of_mass or NO_PAIR
            columns |= {"center_of_mass_x": x, "center_of_mass_y": y}
        return columns


class Recorder:
    """Gathers a run's samples as an array for each column: of its totals, or else of its balls."""

    def __init__(self, simulation: Simulation, totals: TotalColumns | None) -> None:
        self._simulation = simulation
        self._totals = totals
        self._rows = 0
        names = totals.names if totals else BALL_COLUMNS
        self._columns = {name: bytearray() for name in names}  # eight bytes a number

    def check_room(self, samples: int) -> None:
        """Refuse to take so many more, if the table would pass the limit."""
        rows = self._rows + samples * (1 if self._totals else self._simulation.count)
        if rows > limits.MAX_ROWS:
            cure = f"The limit is {limits.MAX_ROWS:,}: raise every, or take the run in parts."
            raise SceneError(f"{rows:,} rows are too many", cure=cure)

    def take(self) -> None:
        self.check_room(1)
        values: Iterable[Any]
        if self._totals:
            values = self._totals.row(sample(self._simulation, None)).values()
            self._rows += 1
        else:
            balls = self._simulation.balls
            position, velocity = balls.position, balls.velocity
            values = (
                *(np.full(len(balls), self._simulation.time), balls.id, balls.label),
                *(position.real, position.imag, velocity.real, velocity.imag),
                *(balls.spin, balls.radius, balls.mass),
            )
            self._rows += len(balls)
        for column, value in zip(self._columns.values(), values, strict=True):
            column += np.asarray(value, float).tobytes()

    def table(self) -> dict[str, NDArray[Any]]:
        table = {
            name: np.frombuffer(column).astype(int if _counts(name) else float, copy=False)
            for name, column in self._columns.items()
        }
        if "name" in table:
            names = np.array([label.name for label in self._simulation.labels], object)
            table["name"] = names[table["name"]]
        return table


def _counts(column: str) -> bool:
    return column in WHOLE_COLUMNS or column.startswith("drained_")
