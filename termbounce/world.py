"""The public face of the physics."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self, cast, get_args

import msgspec
import numpy as np
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace
from numpy.typing import NDArray

from termbounce.experiments.columns import Columns, Recorder
from termbounce.experiments.events import event_samples
from termbounce.experiments.schedule import Schedule, checked
from termbounce.experiments.stopping import Stop
from termbounce.moment import posed, scene_at
from termbounce.physics.arrays import Vectors
from termbounce.physics.readings import BallReading
from termbounce.physics.records import Event
from termbounce.physics.simulation import LinkEnd, Simulation
from termbounce.pictures import HOW_TO_INSTALL, has_matplotlib
from termbounce.render.palette import DARK
from termbounce.samples import ALL_BALLS, pair, sample
from termbounce.sandbox import calls, commands
from termbounce.sandbox.script import Recorded, Script
from termbounce.sandbox.state import State
from termbounce.scene import limits
from termbounce.scene.advice import off_body
from termbounce.scene.errors import SceneError
from termbounce.scene.explanations import shown
from termbounce.scene.resting import set_on
from termbounce.scene.rules import placed
from termbounce.scene.scales import check_scales, check_speed
from termbounce.scene.schema import (
    REPEATED_TABLES,
    Arc,
    Attachment,
    Body,
    BodyTraits,
    Joint,
    Link,
    Peg,
    Placed,
    Point,
    Scene,
    Side,
    Table,
    Velocity,
    Wall,
    WorldSettings,
)
from termbounce.scene.tables import table_from_data
from termbounce.scene.validation import table_at

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from rich.console import Console, ConsoleOptions, RenderResult

Vector = Sequence[float] | NDArray[np.number[Any]]
Points = Sequence[Vector] | NDArray[np.number[Any]]

LARGEST_IMPULSE = limits.MAX_MASS * limits.LARGEST  # N s

Impulse = Annotated[float, Meta(ge=-LARGEST_IMPULSE, le=LARGEST_IMPULSE, extra={"unit": "N s"})]


class Values(Table, frozen=True, kw_only=True):
    """Lets an argument be checked, and its faults be worded, like a key of a file."""

    position: Point = (0.0, 0.0)
    velocity: tuple[Velocity, Velocity] = (0.0, 0.0)
    impulse: tuple[Impulse, Impulse] = (0.0, 0.0)


class World:
    """A running scene, in SI units with y up. With no scene it is an empty 16 by 9 m box.

    With `events=True` it keeps each step's impacts, crossings and drainings in `events`.
    A value that a scene file could not hold raises `SceneError` and changes nothing.
    """

    def __init__(self, scene: Scene | None = None, *, events: bool = False) -> None:
        if not isinstance(scene, Scene | None):
            raise TypeError(f'World takes a scene, as in World(load("slopes")), not {shown(scene)}')
        self._state = State.start(scene or Scene())
        self._sandbox: Recorded | None = None  # the app's, while it plays this world
        self._simulation.is_recording = bool(events)
        self._events: Sequence[Event] = ()

    def __repr__(self) -> str:
        return f"<World of {self._simulation.count} balls at t = {self.time:g} s>"

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        from termbounce.render.rich_text import printed

        return printed(self._simulation, console, options)

    def copy(self) -> Self:
        """An independent world in the same state, with the same future."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _state=self._present.copy(), _sandbox=None)
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_state": self._present, "_sandbox": None}

    @property
    def _present(self) -> State:
        return self._sandbox.state if self._sandbox else self._state

    @property
    def _simulation(self) -> Simulation:
        return self._present.simulation

    def _do(self, command: commands.Command) -> Any:
        """In the app it is recorded, as a key's command is."""
        if self._sandbox:
            return self._sandbox.do(command, hand=None)
        command.check(self._state)
        return command.apply(self._state)

    def _refuse_in_app(self) -> None:
        if self._sandbox:
            raise RuntimeError("the app keeps this world's time: step a copy() of it instead")

    # Time

    def step(self, dt: float | None = None) -> None:
        """Advance by `dt` seconds: by default a 60th of the scene's `time_scale`."""
        self._refuse_in_app()
        state, was_sound = self._state, self.trouble is None
        state.simulation.step(state.dt if dt is None else checked("dt", dt, state.time_scale))
        self._warn_of_trouble(was_sound)
        self._events = self._simulation.events

    def run(
        self,
        seconds: float | None = None,
        every: float | None = None,
        *,
        rate: float | None = None,
        until: str | None = None,
        balls: bool = True,
        columns: str | Sequence[str] = "usual",
    ) -> dict[str, NDArray[Any]]:
        """Go on as `termbounce run` would, and return the columns of its CSV as arrays."""
        self._refuse_in_app()
        simulation = self._simulation
        schedule = Schedule.asked(simulation.scene.world.time_scale, seconds, every, rate)
        stop = None if until is None else Stop(simulation, until)
        recorder = Recorder(
            simulation, Columns(simulation, "balls" if balls else "totals", columns)
        )
        if stop is None:  # otherwise its length is not known until it gets there
            recorder.check_room(schedule.samples)
        if rounding := schedule.rounding_of(every):
            warnings.warn(f"every={rounding}. Change rate to have it exact.", stacklevel=2)

        was_sound = self.trouble is None
        self._events = events = list[Event]()
        for step, is_due in enumerate(schedule.run(simulation, stop)):
            if step:
                events += simulation.events
            if is_due:
                recorder.take()
        self._warn_of_trouble(was_sound)
        return recorder.table()

    def _warn_of_trouble(self, was_sound: bool) -> None:
        if was_sound and (trouble := self.trouble):
            warnings.warn(trouble, RuntimeWarning, stacklevel=3)

    # Changing

    def add_ball(self, position: Vector | UnsetType = UNSET, **keys: Any) -> int:
        """Add a ball, described by the keys of a scene's `[[ball]]`, and return its id."""
        return self._add_placed("ball", position, keys)

    def add_box(self, position: Vector | UnsetType = UNSET, **keys: Any) -> int:
        """Add a box, described by the keys of a scene's `[[box]]`, and return its id."""
        return self._add_placed("box", position, keys)

    def add_bar(self, points: Points, **keys: Any) -> int:
        """Add a bar, described by the keys of a scene's `[[bar]]`, and return its id."""
        return self._add_body("bar", {"points": points, **keys})

    def add_polygon(self, points: Points, **keys: Any) -> int:
        """Add a polygon, described by the keys of a scene's `[[polygon]]`, and return its id."""
        return self._add_body("polygon", {"points": points, **keys})

    def remove_ball(self, ball_id: int) -> None:
        """Take any body out, and its links and joints with it. Its id is never used again."""
        self._body(ball_id)
        self._do(commands.Remove(int(ball_id)))

    def set_velocity(self, ball_id: int, velocity: Vector) -> None:
        """In m/s."""
        self._body(ball_id)
        values = table_from_data(Values, {"velocity": _plain(velocity)})
        check_speed(math.hypot(*values.velocity), self._simulation.scene.world, ("velocity",))
        self._do(commands.Throw(int(ball_id), values.velocity))

    def set_position(self, body_id: int, position: Vector) -> None:
        """Put a body's centre of mass there. It keeps its velocity and its rotation."""
        self._body(body_id)
        point = table_from_data(Values, {"position": _plain(position)}).position
        world = self._simulation.scene.world
        if world.edges != "open" and not all(0 <= point[n] <= world.size[n] for n in (0, 1)):
            cure = f"Give a point from (0, 0) to {world.size}."
            raise SceneError(f"{shown(position)} is outside the world", place="position", cure=cure)
        self._do(calls.SetPosition(int(body_id), complex(*point)))

    def set_force(self, body_id: int, force: Vector | Sequence[float | str]) -> None:
        """In N, at its centre of mass, from now on and in place of its `force`."""
        force_now = self._revised(body_id, "force", force).force
        self._do(calls.SetForce(int(body_id), force_now))

    def set_torque(self, body_id: int, torque: float | str) -> None:
        """In N m anticlockwise, from now on and in place of its `torque`."""
        torque_now = self._revised(body_id, "torque", torque).torque
        self._do(calls.SetTorque(int(body_id), torque_now))

    def apply_impulse(self, ball_id: int, impulse: Vector) -> None:
        """Add `impulse`, in N s, to a ball's momentum."""
        ball = self._body(ball_id)
        push = complex(*table_from_data(Values, {"impulse": _plain(impulse)}).impulse)
        after = ball.velocity + push / ball.mass
        check_speed(abs(after), self._simulation.scene.world, ("impulse",))
        self._do(calls.ApplyImpulse(int(ball_id), push))

    def press(self, key: Side) -> None:
        """Press "left" or "right" for the surfaces that flip or are steered."""
        side = cast(Side, _choice(key, "key", get_args(Side)))
        if side in self._present.controls:
            self._do(commands.Press(side))

    def add_wall(self, points: Points, **keys: Any) -> int:
        """Add a wall, described by the keys of a scene's `[[wall]]`, and return its id."""
        return self._add_surface("wall", {"points": points, **keys})

    def add_peg(self, position: Vector, **keys: Any) -> int:
        """Add a peg, described by the keys of a scene's `[[peg]]`, and return its id."""
        return self._add_surface("peg", {"position": position, **keys})

    def add_arc(self, position: Vector, **keys: Any) -> int:
        """Add an arc, described by the keys of a scene's `[[arc]]`, and return its id."""
        return self._add_surface("arc", {"position": position, **keys})

    def add_link(self, ends: Sequence[int | Vector | Mapping[str, Any]], **keys: Any) -> int:
        """Add a `[[link]]`, with bodies' ids in place of their names, and return its id."""
        ends = ends.tolist() if isinstance(ends, np.ndarray) else ends
        if not isinstance(ends, list | tuple) or len(ends) != 2 or str in map(type, ends):
            cure = "Give two, each a body's id or a point, like (0, (8, 8))."
            raise SceneError(f"{shown(ends)} is not a link's ends", place="ends", cure=cure)
        link = cast(Link, self._table("link", {**keys, "ends": [*map(self._named_end, ends)]}))
        link_id = int(self._do(calls.AddLink(link, (_held(link.ends[0]), _held(link.ends[1])))))
        for row, end in enumerate(link.ends):
            if isinstance(end, Attachment) and end.at:
                for warning in off_body(row, end.at, *self._lying(int(end.body))):
                    warnings.warn(str(warning), stacklevel=2)
        return link_id

    def add_joint(self, bodies: Sequence[int], **keys: Any) -> int:
        """Add a `[[joint]]` on one body's id or two, and return its id."""
        bodies = bodies.tolist() if isinstance(bodies, np.ndarray) else bodies
        if not isinstance(bodies, list | tuple):
            cure = "Give the ids of one body or two, like [0] or [0, 1]."
            raise SceneError(f"{shown(bodies)} is not a list", place="bodies", cure=cure)
        ids = [self._continuous(body, "bodies") for body in bodies]
        joint = cast(Joint, self._table("joint", {**keys, "bodies": [*map(str, ids)]}))
        return int(self._do(calls.AddJoint(joint, tuple(ids))))

    def remove_joint(self, joint_id: int) -> None:
        ids = [joint.id for joint in self._simulation.joints()]
        self._do(calls.RemoveJoint(_one_of(ids, "joint", joint_id)))

    def remove_wall(self, wall_id: int) -> None:
        self._remove_surface("wall", wall_id)

    def remove_peg(self, peg_id: int) -> None:
        self._remove_surface("peg", peg_id)

    def remove_arc(self, arc_id: int) -> None:
        self._remove_surface("arc", arc_id)

    def remove_link(self, link_id: int) -> None:
        ids = [link.id for link in self._simulation.links()]
        self._do(calls.RemoveLink(_one_of(ids, "link", link_id)))

    def _table(self, kind: str, data: Mapping[str, Any]) -> Table:
        scene = self._simulation.scene
        return table_at(kind, data, scene.world, None, scene.values)

    def _revised(self, body_id: int, key: str, value: object) -> BodyTraits:
        """A body's table with a new value, read and checked as in a file."""
        scene = self._simulation.scene
        table = self._simulation.traits_of(self._continuous(body_id, key))
        read = table_from_data(BodyTraits, {key: value}, (), scene.values)
        return placed(replace(table, **{key: getattr(read, key)}), scene.world, ())

    def _add_placed(self, kind: str, position: Vector | UnsetType, keys: Mapping[str, Any]) -> int:
        data = keys if position is UNSET else {"position": position, **keys}
        body = cast(Placed, self._table(kind, data))
        if body.on is not None:
            surfaces = (
                (each.name, posed(each.table, each) if each.table.motion else each.table)
                for each in self._simulation.surfaces()
                if isinstance(each.table, Wall | Arc)
            )
            body = set_on(body, self._simulation.scene, surfaces)
        return int(self._do(calls.AddBody(body)))

    def _add_body(self, kind: str, data: Mapping[str, Any]) -> int:
        return int(self._do(calls.AddBody(cast(Body, self._table(kind, data)))))

    def _add_surface(self, kind: str, data: Mapping[str, Any]) -> int:
        table = self._table(kind, data)
        return int(self._do(calls.AddSurface(cast(Wall | Peg | Arc, table))))

    def _remove_surface(self, kind: str, surface_id: int) -> None:
        surfaces = self._simulation.surfaces()
        ids = [each.id for each in surfaces if isinstance(each.table, REPEATED_TABLES[kind])]
        self._do(calls.RemoveSurface(_one_of(ids, kind, surface_id)))

    def _named_end(self, end: Any) -> Any:
        """A link's end as a file would have it, with a body's id for its name."""
        if isinstance(end, Mapping) and "body" in end:
            return {**end, "body": str(self._continuous(end["body"], "ends"))}
        return str(self._continuous(end, "ends")) if _is_id(end) else end

    def _lying(self, body_id: int) -> tuple[BodyTraits, complex, float]:
        """A body's table, with its centre and its angle now."""
        balls = self._simulation.balls
        row = balls.id.searchsorted(body_id)
        return self._simulation.traits_of(body_id), complex(balls.position[row]), balls.angle[row]

    def _continuous(self, body_id: Any, place: str) -> int:
        """The id of a body that can take links, joints and forces."""
        if self._body(body_id).discrete:
            problem = f"ball {body_id} uses the discrete method, which knows no links or forces"
            raise SceneError(problem, place=place, cure='Give it method="continuous".')
        return int(body_id)

    def _body(self, body_id: Any) -> BallReading:
        """Refuses anything but the id of a body that exists."""
        simulation = self._simulation
        is_issued = _is_id(body_id) and 0 <= body_id < simulation.next_id
        if is_issued and (body := simulation.ball(int(body_id))):
            return body
        cure = "World.ids lists the balls that there are."
        raise SceneError(f"there is no ball with the id {shown(body_id)}", cure=cure)

    @property
    def gravity(self) -> tuple[float, float]:
        """In m/s^2. Assign a pair to change it."""
        return pair(self._simulation.gravity)

    @gravity.setter
    def gravity(self, gravity: Vector) -> None:
        settings = table_from_data(WorldSettings, {"gravity": _plain(gravity)})
        world = replace(self._simulation.scene.world, gravity=settings.gravity)
        check_scales(world, world, ())
        self._do(calls.SetGravity(complex(*settings.gravity)))

    # Reading

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return float(self._simulation.time)

    @property
    def trouble(self) -> str | None:
        """A sentence, once something has had no solution, such as rods that contradict others."""
        return self._simulation.trouble

    @property
    def ids(self) -> NDArray[np.int64]:
        """Shape (n,), ascending: whose each row of the other arrays is."""
        return self._simulation.balls.id.astype(np.int64)

    @property
    def positions(self) -> NDArray[np.float64]:
        """Shape (n, 2), in order of id. A copy."""
        return _as_pairs(self._simulation.balls.position)

    @property
    def velocities(self) -> NDArray[np.float64]:
        """Shape (n, 2), in order of id. A copy."""
        return _as_pairs(self._simulation.balls.velocity)

    @property
    def spins(self) -> NDArray[np.float64]:
        """Shape (n,), in rad/s anticlockwise. A copy."""
        return np.array(self._simulation.balls.spin, np.float64)

    @property
    def rotations(self) -> NDArray[np.float64]:
        """Shape (n,), in degrees anticlockwise, not wrapped. A copy."""
        return np.degrees(self._simulation.balls.angle)

    @property
    def names(self) -> list[str]:
        """In order of id; "" for a body without one."""
        labels = self._simulation.labels
        return [labels[number].name for number in self._simulation.balls.label.tolist()]

    @property
    def colors(self) -> list[str]:
        """In order of id: each body's own `color`, or else the app's for it, as "#rrggbb"."""
        labels, balls = self._simulation.labels, self._simulation.balls
        return [
            labels[number].color or f"#{DARK.ball(body_id, None) & 0xFFFFFF:06x}"
            for body_id, number in zip(balls.id.tolist(), balls.label.tolist(), strict=True)
        ]

    @property
    def radii(self) -> NDArray[np.float64]:
        """Shape (n,), in order of id. A copy."""
        return np.array(self._simulation.balls.radius, np.float64)

    @property
    def masses(self) -> NDArray[np.float64]:
        """Shape (n,), in order of id. A copy."""
        return np.array(self._simulation.balls.mass, np.float64)

    @property
    def events(self) -> list[dict[str, Any]]:
        """Those of the last `step` or `run`, as `termbounce run --events` has them."""
        return _as_dicts(self._simulation.events if self._sandbox else self._events)

    def sample(self, *, balls: bool = True) -> dict[str, Any]:
        """What a line of `termbounce run` holds: energies, counts and, if asked, every ball."""
        line = msgspec.json.encode(sample(self._simulation, ALL_BALLS if balls else None))
        return msgspec.json.decode(line, type=dict[str, Any])

    def to_scene(self) -> Scene:
        """This moment, as a scene that starts from it."""
        return scene_at(self._simulation)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the world as it is now on Matplotlib axes, by default those of a new figure."""
        if not has_matplotlib():
            raise ModuleNotFoundError(HOW_TO_INSTALL, name="matplotlib")
        from termbounce.pictures.figures import draw_world, figure_size

        if ax is None:
            from matplotlib import pyplot

            size = figure_size(self._simulation.scene)
            ax = pyplot.figure(figsize=size, layout="compressed").add_subplot()
        draw_world(ax, self._simulation)
        return ax

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. With None it falls back on the text."""
        if not has_matplotlib():
            return None
        from termbounce.pictures.figures import snapshot

        return snapshot(self._simulation)


class Played(Script):
    """A world with its callbacks, as `termbounce.play` hands it to the app."""

    def __init__(
        self,
        world: World,
        on_step: Callable[[World], object] | None,
        on_event: Callable[[World, dict[str, Any]], object] | None,
        on_key: Callable[[World, str], object] | None,
    ) -> None:
        for name, callback in {"on_step": on_step, "on_event": on_event, "on_key": on_key}.items():
            if callback is not None and not callable(callback):
                raise TypeError(f"{name} takes a function, not {shown(callback)}")
        world._refuse_in_app()
        super().__init__(world._state)
        self._world = world
        if on_step:
            self.on_step = lambda: on_step(world)
        if on_event:
            self.on_event = lambda event: [on_event(world, each) for each in _as_dicts([event])]
        if on_key:
            self.on_key = lambda key: on_key(world, key)

    def attach(self, sandbox: Recorded | None) -> None:
        world = self._world
        world._state, world._sandbox = world._present, sandbox
        if sandbox is None:
            world._simulation.is_recording = self.origin.simulation.is_recording
            world._events = world._simulation.events if world._simulation.is_recording else ()


def simulation_of(world: World) -> Simulation:
    """For `WorldView` to draw."""
    return world._simulation


def _held(end: str | Point | Attachment) -> LinkEnd:
    """The reverse of `World._named_end`."""
    if isinstance(end, Attachment):
        return int(end.body), complex(*end.at) if end.at else None, end.wound
    return int(end) if isinstance(end, str) else complex(*end)


def _as_dicts(events: Sequence[Event]) -> list[dict[str, Any]]:
    if not events:
        return []
    return msgspec.json.decode(msgspec.json.encode(event_samples(events)), type=list)


def _is_id(value: object) -> bool:
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    return is_whole and not hasattr(value, "__len__")


def _one_of(ids: list[int], kind: str, wanted: Any) -> int:
    if not _is_id(wanted) or wanted not in ids:
        cure = f"Those that there are have the ids {shown(ids)}." if ids else "The world has none."
        raise SceneError(f"there is no {kind} with the id {shown(wanted)}", cure=cure)
    return int(wanted)


def _as_pairs(vectors: Vectors) -> NDArray[np.float64]:
    return vectors.copy().view(np.float64).reshape(-1, 2)


def _plain(vector: object) -> object:
    """Without NumPy's types, which validation takes too, but too slowly for a game's loop."""
    if isinstance(vector, np.ndarray):
        return vector.tolist()
    if isinstance(vector, (tuple, list)):
        return [part.item() if isinstance(part, np.generic) else part for part in vector]
    return vector


def _choice(value: object, name: str, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        cure = f"Give {' or '.join(map(shown, choices))}."
        raise SceneError(f"{shown(value)} will not do", place=name, cure=cure)
    return value.lower()
