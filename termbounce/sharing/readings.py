"""A running world as messages, in parts that change at different rates.

`Reader` makes them on the host. On a guest, `Reflection` answers from them as the simulation would.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbounce.physics.labels import Label
from termbounce.physics.readings import Ledger, LinkReading, SurfaceReading
from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.render.overlays import Pointer
from termbounce.sandbox.effects import Ring
from termbounce.sandbox.gravity import Gravity
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.state import Standing
from termbounce.scene.schema import Arc, BallTraits, Link, Peg, Scene, Wall
from termbounce.sharing.messages import Message, encoded

# The arrays of `Balls`, the widest types first so that each stays aligned.
LASTING_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("id", "label"), np.int64),
    **dict.fromkeys(("radius", "mass", "inertia", "restitution", "friction"), np.float64),
    **dict.fromkeys(("deceleration", "damping"), np.float64),
    **dict.fromkeys(("rolls", "discrete"), np.bool_),
}
CHANGING_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("position", "velocity"), np.complex128),
    **dict.fromkeys(("spin", "angle"), np.float64),
    **dict.fromkeys(("impact_time", "impact_speed_in", "impact_speed_out"), np.float64),
    "asleep": np.bool_,
}


class Setting(Message):
    """It changes when the world starts afresh, or a slider moves."""

    starts: int  # so far
    scenes: int  # so far
    name: str
    scene: Scene
    played: Scene | None  # if it differs, as a stretched one does


class Surface(NamedTuple):
    id: int
    name: str
    tables: tuple[Wall | None, Peg | None, Arc | None]  # one of them


class Scenery(Message):
    surfaces: list[Surface]


class Ties(Message):
    links: dict[int, Link]


class Roster(Message):
    """It changes when a body comes, goes or is changed."""

    count: int
    columns: bytes
    labels: list[Label]
    traits: BallTraits


class Moment(Message):
    """It changes at every step."""

    # The simulation
    steps: int
    time: float
    gravity: complex
    ledger: Ledger
    kinetic: float
    potential: float
    momentum: complex
    center_of_mass: complex | None
    drained: dict[str, int]
    crossings: dict[str, tuple[float, float]]
    columns: bytes
    poses: list[tuple[int, float, complex]]  # of moving surfaces: id, turn and offset
    links: list[tuple[int, tuple[complex, ...], float, float, float]]
    # The state
    strength_and_tilt: Gravity
    game: Standing | None
    rings: list[Ring]
    active_steps: int
    last_active_step: int
    thrown_at: float
    # The sandbox
    latest: int
    is_at_rest: bool
    paused: bool
    is_stopped: bool
    is_touched: bool
    speed: float
    pace: float
    repeats_at: float | None
    pointers: dict[int, Pointer]
    guests: int
    changes: int  # it rises when somebody waits to see what their key has done


class Forces(Message):
    """On the body that one guest inspects."""

    body: int
    by_kind: dict[str, complex]


class Reader:
    def __init__(self, sandbox: Sandbox, scene_name: Callable[[], str]) -> None:
        self.starts = self.scenes = self.changes = 0
        self._sandbox, self._scene_name = sandbox, scene_name
        self._parts: dict[type, tuple[object, bytes]] = {}  # each with what it was made from

    def read(self) -> tuple[bytes, ...]:
        """Each part, encoded, the `Moment` last. One that has not changed is the same object."""
        sandbox, simulation = self._sandbox, self._sandbox.simulation
        scene, played, traits = sandbox.state.scene, simulation.scene, sandbox.state.traits
        setting = self.starts, self.scenes, self._scene_name(), scene
        links, columns = simulation.links(), _packed(simulation, LASTING_COLUMNS)
        return (
            self._part(
                Setting,
                (setting, played),
                lambda: (*setting, None if played is scene else played),
            ),
            self._part(Scenery, (simulation.layout,), lambda: [_surfaces_of(simulation)]),
            self._part(Ties, tables := {link.id: link.table for link in links}, lambda: [tables]),
            self._part(
                Roster,
                (self.starts, columns, len(simulation.labels), traits),
                lambda: (simulation.count, columns, list(simulation.labels), traits),
            ),
            encoded(self._moment(links)),
        )

    def forces(self, body: int) -> bytes:
        return encoded(Forces(body, self._sandbox.simulation.forces(body)))

    def _part(self, kind: type[Message], source: object, fields: Callable[[], Any]) -> bytes:
        if kind not in self._parts or self._parts[kind][0] != source:
            self._parts[kind] = source, encoded(kind(*fields()))
        return self._parts[kind][1]

    def _moment(self, links: list[LinkReading]) -> Moment:
        sandbox, state, simulation = self._sandbox, self._sandbox.state, self._sandbox.simulation
        return Moment(
            steps=simulation.steps,
            time=simulation.time,
            gravity=simulation.gravity,
            ledger=simulation.ledger,
            kinetic=simulation.kinetic(),
            potential=simulation.potential(),
            momentum=simulation.momentum(),
            center_of_mass=simulation.center_of_mass(),
            drained=simulation.drained,
            crossings=simulation.crossings,
            columns=_packed(simulation, CHANGING_COLUMNS),
            poses=[(each.id, each.turn, each.offset) for each in simulation.moving_surfaces()],
            links=[(x.id, x.path, x.length, x.rest_length, x.force) for x in links],
            strength_and_tilt=state.gravity,
            game=state.game,
            rings=[effect for effect in state.effects.values() if isinstance(effect, Ring)],
            active_steps=state.active_steps,
            last_active_step=state.last_active_step,
            thrown_at=state.thrown_at,
            latest=max(sandbox.history.latest, simulation.steps),
            is_at_rest=sandbox.history.is_at_rest,
            paused=sandbox.paused,
            is_stopped=sandbox.is_stopped,
            is_touched=sandbox.is_touched,
            speed=sandbox.clock.speed,
            pace=sandbox.clock.pace,
            repeats_at=sandbox.repeats_at,
            pointers=sandbox.pointers,
            guests=sandbox.guests or 0,
            changes=self.changes,
        )


def _packed(simulation: Simulation, columns: dict[str, type]) -> bytes:
    balls = simulation.balls
    return b"".join([np.ascontiguousarray(getattr(balls, n), t).data for n, t in columns.items()])


def _surfaces_of(simulation: Simulation) -> list[Surface]:
    def sorted_by_kind(table: Any) -> Any:
        return tuple(table if isinstance(table, kind) else None for kind in (Wall, Peg, Arc))

    return [Surface(s.id, s.name, sorted_by_kind(s.table)) for s in simulation.surfaces()]


def _starts_of(columns: dict[str, type]) -> dict[str, int]:
    """In bytes, for one body."""
    sizes = (np.dtype(kind).itemsize for kind in columns.values())
    return dict(zip(columns, accumulate(sizes, initial=0), strict=False))


STARTS = _starts_of(LASTING_COLUMNS) | _starts_of(CHANGING_COLUMNS)


def _column(data: bytes, name: str, kind: type, count: int) -> NDArray[Any]:
    return np.frombuffer(data, kind, count, STARTS[name] * count)


class Columns:
    """Stands in for `Balls`. Most moments are only passed through, so it unpacks on demand."""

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
    """The newest of each part but the moment, ready for use."""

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
    """Stands in for a `Simulation` at one moment, as far as the screen reads one."""

    def __init__(self, lasting: Lasting, moment: Moment) -> None:
        roster = lasting.roster
        self.scene, self.layout = lasting.scene, lasting.surfaces
        self.count, self.labels = roster.count, roster.labels
        self.steps, self.time, self.gravity = moment.steps, moment.time, moment.gravity
        self.ledger, self.drained, self.crossings = moment.ledger, moment.drained, moment.crossings
        self.size = complex(*self.scene.world.size)
        self.dt = self.scene.world.time_scale / STEP_RATE
        self.balls = Columns(lasting.columns, moment.columns)
        self.nbytes = len(roster.columns) + len(moment.columns)
        self._moment, self._ties, self._forces_on = moment, lasting.ties, lasting.forces_on

    def kinetic(self) -> float:
        return self._moment.kinetic

    def potential(self) -> float:
        return self._moment.potential

    def momentum(self) -> complex:
        return self._moment.momentum

    def center_of_mass(self) -> complex | None:
        return self._moment.center_of_mass

    def surfaces(self) -> list[SurfaceReading]:
        return list((self.layout | {each.id: each for each in self.moving_surfaces()}).values())

    def moving_surfaces(self) -> list[SurfaceReading]:
        return [
            self.layout[number]._replace(turn=turn, offset=offset)
            for number, turn, offset in self._moment.poses
        ]

    def links(self) -> list[LinkReading]:
        tables = self._ties.links
        return [
            LinkReading(x[0], tables[x[0]], tables[x[0]].name, *x[1:]) for x in self._moment.links
        ]

    def forces(self, body: int) -> dict[str, complex]:
        return self._forces_on(body).by_kind
