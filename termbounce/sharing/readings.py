"""A running world as messages, in parts that change at different rates."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from termbounce.physics.labels import Label
from termbounce.physics.readings import AppliedForce, HandReading, JointReading, Ledger, LinkReading
from termbounce.physics.simulation import Simulation
from termbounce.render.overlays import Pointer
from termbounce.sandbox.effects import Ring
from termbounce.sandbox.gravity import Gravity
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.state import Standing
from termbounce.scene.schema import Arc, BallTraits, Joint, Link, Peg, Scene, Wall
from termbounce.sharing.messages import Message, encoded

# The arrays of `Balls`, the widest types first so that each stays aligned.
LASTING_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("id", "label", "shape"), np.int64),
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


Parts = tuple[bytes, ...]
Outline = tuple[tuple[complex, ...], float]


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
    joints: dict[int, Joint]


class Roster(Message):
    """It changes when a body comes, goes or is changed."""

    count: int
    columns: bytes
    labels: list[Label]
    traits: BallTraits
    outlines: dict[int, Outline]  # of all but balls


class Instant(Message):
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
    joints: list[tuple[int, str, str, complex, complex, float, tuple[int, ...]]]
    hands: dict[int, HandReading]
    trouble: str | None
    is_mid_step: bool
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
    applied: list[AppliedForce]


class Reader:
    def __init__(self, sandbox: Sandbox, scene_name: Callable[[], str]) -> None:
        self.starts = self.scenes = self.changes = 0
        self._sandbox, self._scene_name = sandbox, scene_name
        self._parts: dict[type, tuple[object, bytes]] = {}  # each with what it was made from

    def read(self) -> Parts:
        """Each part, encoded, the `Instant` last. One that has not changed is the same object."""
        sandbox, simulation = self._sandbox, self._sandbox.simulation
        scene, played, traits = sandbox.state.scene, simulation.scene, sandbox.state.traits
        setting = self.starts, self.scenes, self._scene_name(), scene
        links, joints = simulation.links(), simulation.joints()
        ties = {each.id: each.table for each in links}, {each.id: each.table for each in joints}
        columns = _packed(simulation, LASTING_COLUMNS)
        return (
            self._part(
                Setting,
                (setting, played),
                lambda: (*setting, None if played is scene else played),
            ),
            self._part(Scenery, (simulation.layout,), lambda: [_surfaces_of(simulation)]),
            self._part(Ties, ties, lambda: ties),
            self._part(
                Roster,
                (self.starts, columns, len(simulation.labels), traits),
                lambda: (
                    simulation.count,
                    columns,
                    list(simulation.labels),
                    traits,
                    _outlines_of(simulation),
                ),
            ),
            encoded(self._instant(links, joints)),
        )

    def forces(self, body: int) -> bytes:
        simulation = self._sandbox.simulation
        return encoded(Forces(body, simulation.forces(body), simulation.applied_forces(body)))

    def _part(self, kind: type[Message], source: object, fields: Callable[[], Any]) -> bytes:
        if kind not in self._parts or self._parts[kind][0] != source:
            self._parts[kind] = source, encoded(kind(*fields()))
        return self._parts[kind][1]

    def _instant(self, links: list[LinkReading], joints: list[JointReading]) -> Instant:
        sandbox, state, simulation = self._sandbox, self._sandbox.state, self._sandbox.simulation
        return Instant(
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
            joints=[(each.id, *each[2:]) for each in joints],
            hands=simulation.hands(),
            trouble=sandbox.trouble,
            is_mid_step=simulation.is_mid_step,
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


def _outlines_of(simulation: Simulation) -> dict[int, Outline]:
    balls = simulation.balls
    return {body: simulation.outline(body) for body in balls.id[balls.shape != 0].tolist()}
