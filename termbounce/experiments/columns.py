"""Samples and events as rows, for CSV and for `World.run`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbounce.experiments.events import EventSample
from termbounce.physics.simulation import Simulation
from termbounce.samples import Sample, sample

NO_PAIR = None, None

BALL_COLUMNS = ("t", "id", "name", "x", "y", "vx", "vy", "spin", "radius", "mass")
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
        self._columns: dict[str, list[Any]] = {
            name: [] for name in (totals.names if totals else BALL_COLUMNS)
        }

    def take(self) -> None:
        if self._totals:
            row = self._totals.row(sample(self._simulation, None))
            for name, value in row.items():
                self._columns[name].append(np.nan if value is None else value)
            return
        balls = self._simulation.balls
        position, velocity = balls.position, balls.velocity
        arrays = (
            *(np.full(len(balls), self._simulation.time), balls.id, balls.label),
            *(position.real, position.imag, velocity.real, velocity.imag),
            *(balls.spin, balls.radius, balls.mass),
        )
        for column, array in zip(self._columns.values(), arrays, strict=True):
            column.append(array)

    def table(self) -> dict[str, NDArray[Any]]:
        if self._totals:
            return {name: np.array(values) for name, values in self._columns.items()}
        table = {name: np.concatenate(parts) for name, parts in self._columns.items()}
        names = np.array([label.name for label in self._simulation.labels], object)
        return table | {"name": names[table["name"]]}
