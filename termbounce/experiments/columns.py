"""Samples and events as columns, for CSV, tables and `World.run`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from termbounce.experiments.events import EventSample
from termbounce.physics.balls import SHAPES, Balls
from termbounce.physics.simulation import Simulation
from termbounce.samples import Sample, sample
from termbounce.scene import limits
from termbounce.scene.errors import SceneError, suggestion
from termbounce.scene.explanations import shown

Content = Literal["balls", "totals", "events"]  # what a row is of
Row = dict[str, float | None]

NO_PAIR = None, None
CURE = 'Give "usual" or "all", or names such as t,x,vx from the heading that "all" gives.'

# "name" and "shape" are numbers here, which `texts` spells out.
BODY_COLUMNS: dict[str, Callable[[Balls], NDArray[Any]]] = {
    "id": lambda balls: balls.id,
    "name": lambda balls: balls.label,
    "x": lambda balls: balls.position.real,
    "y": lambda balls: balls.position.imag,
    "vx": lambda balls: balls.velocity.real,
    "vy": lambda balls: balls.velocity.imag,
    "spin": lambda balls: balls.spin,
    "radius": lambda balls: balls.radius,
    "mass": lambda balls: balls.mass,
    "shape": lambda balls: balls.shape,
    "rotation": lambda balls: np.degrees(balls.angle),
    "ax": lambda balls: balls.acceleration.real,
    "ay": lambda balls: balls.acceleration.imag,
    "speed": lambda balls: abs(balls.velocity),
}
BODY_VECTORS = {"position": ("x", "y"), "velocity": ("vx", "vy"), "acceleration": ("ax", "ay")}
USUAL_BODY_COLUMNS = ("t", "id", "name", "x", "y", "vx", "vy", "spin", "radius", "mass")
EVENT_COLUMNS = (
    *("t", "kind", "ball", "other", "with"),
    *("position_x", "position_y", "normal_x", "normal_y", "impulse"),
    *("velocity_in_x", "velocity_in_y", "velocity_out_x", "velocity_out_y"),
    *("other_velocity_in_x", "other_velocity_in_y", "other_velocity_out_x", "other_velocity_out_y"),
)
TEXT_COLUMNS = {"name", "shape", "kind", "with"}
WHOLE_COLUMNS = {"id", "count", "collisions", "tunnelled", "asleep"}


class Columns:
    """Those of a run. They are fixed at its start, though a link may go later.

    `wanted` is "usual", "all", or names: a list, or one text with commas. Named columns may mix
    bodies' with totals, and make a row for each body only if one is a body's.
    """

    def __init__(self, simulation: Simulation, content: Content, wanted: object = "usual") -> None:
        self.start = sample(simulation, None)
        self._links = [link.name for link in self.start.links if link.name]
        self._joints = dict.fromkeys(joint.name for joint in self.start.joints if joint.name)
        self._wanted, self._asked_content = wanted, content
        word = wanted.strip().lower() if isinstance(wanted, str) else None
        self.is_usual, self.is_named = word == "usual", word not in ("usual", "all")
        self.content = content
        totals = list(self.totals(self.start))
        known = {"balls": ["t", *BODY_COLUMNS], "totals": totals, "events": [*EVENT_COLUMNS]}
        self.names = known[content]
        if self.is_named:
            self.names = _named(wanted, self.names + (totals if content == "balls" else []))
            if content == "balls" and BODY_COLUMNS.keys().isdisjoint(self.names):
                self.content = "totals"
        elif self.is_usual and content == "balls":
            self.names = list(USUAL_BODY_COLUMNS)

    def suits(self, simulation: Simulation) -> bool:
        """Whether a run of this world would have the same columns."""
        return Columns(simulation, self._asked_content, self._wanted).names == self.names

    def of(self, simulation: Simulation) -> list[Any]:
        """Each column now: an array with an item for each body, or else one value."""
        totals: Row = {"t": simulation.time}
        if any(name != "t" and name not in BODY_COLUMNS for name in self.names):
            totals = self.totals(sample(simulation, None))
        return [
            totals[name] if name in totals else BODY_COLUMNS[name](simulation.balls)
            for name in self.names
        ]

    def lists(self, simulation: Simulation) -> list[list[Any]]:
        """Each column now, with an item for each row."""
        rows = simulation.count if self.content == "balls" else 1
        return [
            texts(name, value, simulation).tolist() if np.ndim(value) else [value] * rows
            for name, value in zip(self.names, self.of(simulation), strict=True)
        ]

    def event_lists(self, events: Sequence[EventSample]) -> list[list[Any]]:
        rows = [*map(_event_row, events)]
        return [[row[at] for row in rows] for at in map(EVENT_COLUMNS.index, self.names)]

    def totals(self, state: Sample) -> Row:
        return {
            "t": state.t,
            "count": state.count,
            **_split("gravity", state.gravity),
            "kinetic": state.kinetic,
            "potential": state.potential,
            "energy": state.energy,
            "lost": state.lost,
            "added": state.added,
            **_split("momentum", state.momentum),
            "collisions": state.collisions,
            "tunnelled": state.tunnelled,
            "asleep": state.asleep,
            **{f"drained_{name}": count for name, count in state.drained.items()},
            **self.measurements(state),
        }

    def measurements(self, state: Sample) -> Row:
        """The end of a row of totals: what the scene asks for by naming things, and the rest."""
        impulses = state.impulses
        forces = dict.fromkeys(self._links, 0.0)
        for link in state.links:
            if link.name:
                forces[link.name] += link.force
        columns: Row = {
            **{f"impulse_{name}": impulses[name] for name in impulses if name != "edges"},
            **{f"force_{name}": force for name, force in forces.items()},
        }
        if not self.is_usual:
            columns["impulse_edges"] = impulses["edges"]
            columns |= _split("center_of_mass", state.center_of_mass)
            columns |= {"error": state.error, "angular_momentum": state.angular_momentum}
            for name, force in state.forces.items():
                columns |= _split(f"force_{name}", force)
            for name in self._joints:  # those of one name add up, and one that broke bears nothing
                joints = [joint for joint in state.joints if joint.name == name]
                total = sum((complex(*joint.force) for joint in joints), 0j)
                columns |= _split(f"joint_{name}", (total.real, total.imag))
                columns[f"joint_{name}_torque"] = sum((joint.torque for joint in joints), 0.0)
        return columns


def texts(name: str, column: NDArray[Any], simulation: Simulation) -> NDArray[Any]:
    """A body column, with its numbers spelt out if they stand for texts."""
    if name not in TEXT_COLUMNS:
        return column
    if name == "shape":
        return np.take(np.array(SHAPES, object), column.astype(int))
    numbers, places = np.unique(column, return_inverse=True)
    return np.array([simulation.labels[int(each)].name for each in numbers], object)[places]


def _split(name: str, pair: tuple[float, float] | None) -> Row:
    return dict(zip((f"{name}_x", f"{name}_y"), pair or NO_PAIR, strict=True))


def _named(wanted: object, known: list[str]) -> list[str]:
    words = wanted.split(",") if isinstance(wanted, str) else wanted
    if not isinstance(words, list | tuple) or not words:
        raise SceneError(f"{shown(wanted)} will not do", place="columns", cure=CURE)
    by_folded = {name.casefold(): name for name in known}
    names = []
    for word in (str(word).strip() for word in words):
        if not (name := word if word in known else by_folded.get(word.casefold())):
            cure = _cure_for_unknown(word.casefold(), by_folded)
            raise SceneError(f"no column is named {shown(word)}", place="columns", cure=cure)
        names.append(name)
    return list(dict.fromkeys(names))


def _cure_for_unknown(word: str, by_folded: Mapping[str, str]) -> str:
    for x, y in (BODY_VECTORS.get(word, ("", "")), (f"{word}_x", f"{word}_y")):
        if x in by_folded and y in by_folded:
            return f"A vector has two columns: give {by_folded[x]},{by_folded[y]}."
    if (word in BODY_COLUMNS or word in BODY_VECTORS) and "count" in by_folded:
        return "It is a body's column, so keep the balls in the output."
    return f"{suggestion(word, by_folded.values())} {CURE}".strip()


def _event_row(event: EventSample) -> tuple[Any, ...]:
    return (
        *(event.t, event.kind, event.ball, event.other, event.against),
        *event.position,
        *(event.normal or NO_PAIR),
        event.impulse,
        *event.velocity_in,
        *event.velocity_out,
        *(event.other_velocity_in or NO_PAIR),
        *(event.other_velocity_out or NO_PAIR),
    )


class Recorder:
    """Gathers a run's samples as an array for each column."""

    def __init__(self, simulation: Simulation, columns: Columns) -> None:
        self._simulation, self._columns = simulation, columns
        self._rows = 0
        self._buffers = [bytearray() for _ in columns.names]  # eight bytes a number

    def check_room(self, samples: int) -> int:
        """How many rows so many more samples make. Refuses them if that passes the limit."""
        rows = samples * (self._simulation.count if self._columns.content == "balls" else 1)
        if self._rows + rows > limits.MAX_ROWS:
            cure = f"The limit is {limits.MAX_ROWS:,}: raise every, or take the run in parts."
            raise SceneError(f"{self._rows + rows:,} rows are too many", cure=cure)
        return rows

    def take(self) -> None:
        rows = self.check_room(1)
        self._rows += rows
        for buffer, value in zip(self._buffers, self._columns.of(self._simulation), strict=True):
            buffer += np.full(rows, np.nan if value is None else value, float).tobytes()

    def table(self) -> dict[str, NDArray[Any]]:
        table = {}
        for name, buffer in zip(self._columns.names, self._buffers, strict=True):
            is_whole = name in WHOLE_COLUMNS or name.startswith("drained_")
            column = np.frombuffer(buffer).astype(int if is_whole else float, copy=False)
            table[name] = texts(name, column, self._simulation)
        return table
