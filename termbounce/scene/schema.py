"""A scene as plain, immutable data. Field names are the keys of the file.

Each type carries its range and its unit, which the checks and their messages are made from.
"""

import cmath
import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields

from termbounce.scene import limits

FORMAT = 1
DEFAULT_RESTITUTION = 0.8
DEFAULT_FRICTION = 0.2
DEFAULT_STIFFNESS = 100.0  # N/m
ANGLE_DECIMALS = 9  # so that rounding cannot turn a whole circle into a sliver


def _between(lowest: float, highest: float, unit: str = "") -> Meta:
    return Meta(ge=lowest, le=highest, extra={"unit": unit})


def _within(largest: float, unit: str) -> Meta:
    return _between(-largest, largest, unit)


Distance = Annotated[float, _within(limits.MAX_WORLD_SIZE, "m")]
Extent = Annotated[float, _between(limits.MIN_WORLD_SIZE, limits.MAX_WORLD_SIZE, "m")]
Radius = Annotated[float, _between(limits.MIN_RADIUS, limits.MAX_RADIUS, "m")]
Mass = Annotated[float, _between(limits.MIN_MASS, limits.MAX_MASS, "kg")]
Speed = Annotated[float, _between(0, limits.MAX_SPEED, "m/s")]
Velocity = Annotated[float, _within(limits.MAX_SPEED, "m/s")]
Spin = Annotated[float, _within(limits.MAX_SPIN, "rad/s")]
Acceleration = Annotated[float, _within(limits.MAX_ACCELERATION, "m/s^2")]
Deceleration = Annotated[float, _between(0, limits.MAX_ACCELERATION, "m/s^2")]
Damping = Annotated[float, _between(0, limits.MAX_DAMPING, "per second")]
Restitution = Annotated[float, _between(0, 1)]
Friction = Annotated[float, _between(0, limits.MAX_FRICTION)]
Rate = Annotated[float, _between(limits.MIN_EMITTER_RATE, limits.MAX_EMITTER_RATE, "a second")]
Cone = Annotated[float, _between(0, 360, "degrees")]
Angle = Annotated[float, _within(limits.MAX_ANGLE, "degrees")]
Inertia = Annotated[float, _between(limits.MIN_INERTIA, 1)]
AirDrag = Annotated[float, _between(0, limits.MAX_AIR_DRAG, "kg/m")]
Attraction = Annotated[float, _between(0, limits.MAX_ATTRACTION, "m^3/(kg s^2)")]
Pull = Annotated[float, _between(0, limits.MAX_PULL, "m^3/s^2")]
Kick = Annotated[float, _between(0, limits.MAX_SURFACE_SPEED, "m/s")]
Period = Annotated[float, _between(limits.MIN_PERIOD, limits.MAX_DURATION, "s")]
Interval = Annotated[float, _between(0, limits.MAX_TRAILS, "s")]
Length = Annotated[float, _between(0, limits.MAX_LINK_LENGTH, "m")]
Stiffness = Annotated[float, _between(limits.MIN_STIFFNESS, limits.MAX_STIFFNESS, "N/m")]
Dashpot = Annotated[float, _between(0, limits.MAX_STIFFNESS, "N s/m")]
Hits = Annotated[int, _between(1, limits.MAX_WHOLE_NUMBER)]
Count = Annotated[int, _between(0, limits.MAX_BALLS)]
WholeNumber = Annotated[int, _between(0, limits.MAX_WHOLE_NUMBER)]
Name = Annotated[str, Meta(max_length=limits.MAX_NAME_LENGTH)]
Description = Annotated[str, Meta(max_length=limits.MAX_DESCRIPTION_LENGTH)]

# A type with a shape means more than its structure says. Points are places in the world, which
# move when their table is moved or stretched; other pairs of numbers do not.
Point = Annotated[tuple[Distance, Distance], Meta(extra={"shape": "point"})]
Polyline = Annotated[tuple[Point, ...], Meta(extra={"shape": "points"})]
Region = Annotated[tuple[Point, Point], Meta(extra={"shape": "region"})]
# No max_length here: msgspec 0.23 crashes on a union of a constrained str and a tuple.
BallName = Annotated[str, Meta(extra={"shape": "ball"})]
Ends = Annotated[tuple[BallName | Point, BallName | Point], Meta(extra={"shape": "ends"})]
Color = Annotated[Name, Meta(extra={"shape": "color"})]
Segment = tuple[Point, Point]

Method = Literal["continuous", "discrete"]
Edges = Literal["bounce", "wrap", "open"]
Drive = Literal["steady", "once", "swing", "flip", "steer"]
Side = Literal["left", "right"]
LinkKind = Literal["rod", "string", "spring"]
Plot = Literal[
    "height", "position", "velocity", "acceleration", "force", "rotation", "angular_momentum",
    "momentum", "energy", "phase", "speeds",
]  # fmt: skip


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a scene file."""


class WorldSettings(Table, frozen=True, kw_only=True):
    size: tuple[Extent, Extent] = (16.0, 9.0)
    gravity: tuple[Acceleration, Acceleration] = (0.0, -9.81)
    edges: Edges = "bounce"
    ball_collisions: bool = True
    attraction: Attraction = 0.0
    seed: WholeNumber = 0
    stretch: bool = False


class BallTraits(Table, frozen=True, kw_only=True):
    """Everything about a ball but where it is."""

    velocity: tuple[Velocity, Velocity] = (0.0, 0.0)
    speed: Speed = 0.0
    angle: Angle | None = None
    spin: Spin = 0.0
    name: Name = ""
    radius: Radius = 0.25
    mass: Mass | None = None
    inertia: Inertia = 0.5
    rolls: bool = True
    restitution: Restitution | None = None
    friction: Friction | None = None
    deceleration: Deceleration = 0.0
    damping: Damping = 0.0
    air_drag: AirDrag = 0.0
    rolling_resistance: Friction = 0.0
    method: Method = "continuous"
    color: Color | None = None

    @property
    def actual_mass(self) -> float:
        """The stated mass, or one in proportion to area: 1 kg at radius 0.25."""
        return (self.radius / 0.25) ** 2 if self.mass is None else self.mass

    @property
    def actual_restitution(self) -> float:
        """The stated one, or the default, which gives way to one that a surface states."""
        return DEFAULT_RESTITUTION if self.restitution is None else self.restitution

    @property
    def actual_friction(self) -> float:
        """Likewise. What is stated to be elastic is smooth, or its impacts would lose energy."""
        if self.friction is not None:
            return self.friction
        return 0.0 if self.restitution == 1 else DEFAULT_FRICTION

    @property
    def corners(self) -> tuple[complex, ...]:
        """About the centre of mass, anticlockwise, before it is turned by `start_angle`."""
        return ()

    @property
    def rounding(self) -> float:
        """How far its outline lies outside its corners, or a ball's outside its centre."""
        return self.radius

    @property
    def reach(self) -> float:
        """From the centre of mass to the farthest point."""
        return self.radius

    @property
    def start_angle(self) -> float:
        return 0.0

    @property
    def launch_velocity(self) -> complex:
        """`velocity`, plus `speed` at `angle`."""
        return complex(*self.velocity) + cmath.rect(self.speed, math.radians(self.angle or 0.0))


class Ball(BallTraits, frozen=True, kw_only=True):
    position: Point


class Swarm(BallTraits, frozen=True, kw_only=True):
    """Without an `angle`, each ball takes its `speed` in a random direction."""

    count: Count
    region: Region | None = None


class Emitter(BallTraits, frozen=True, kw_only=True):
    position: Point
    rate: Rate = 10.0
    limit: WholeNumber | None = None
    spread: Cone = 0.0


class Motion(Table, frozen=True, kw_only=True):
    """At progress s a surface is turned by s * turn about the pivot, then moved by s * shift."""

    drive: Drive
    period: Period
    shift: tuple[Distance, Distance] = (0.0, 0.0)
    turn: Angle = 0.0
    pivot: Point | None = None
    key: Side = "left"
    hold: Period = 0.25


class Surface(Table, frozen=True, kw_only=True):
    """What walls, arcs and pegs share.

    Of its coefficient and a body's, a stated one beats a default. Otherwise the smaller counts.
    """

    name: Name = ""
    restitution: Restitution | None = None
    friction: Friction | None = None
    kick: Kick = 0.0
    hits: Hits | None = None
    motion: Motion | None = None
    color: Color | None = None

    @property
    def actual_restitution(self) -> float:
        return 1.0 if self.restitution is None else self.restitution

    @property
    def actual_friction(self) -> float:
        if self.friction is not None:
            return self.friction
        return 0.0 if self.restitution == 1 else math.inf

    @property
    def anchor(self) -> Point:
        """Its first point, or its centre."""
        raise NotImplementedError

    @property
    def pivot(self) -> Point:
        """What its motion turns it about."""
        return (self.motion and self.motion.pivot) or self.anchor


class Wall(Surface, frozen=True, kw_only=True):
    points: Polyline
    closed: bool = False
    one_way: bool = False

    @property
    def anchor(self) -> Point:
        return self.points[0]

    @property
    def segments(self) -> list[Segment]:
        return _segments(self.points + self.points[:1] if self.closed else self.points)


class RoundSurface(Surface, frozen=True, kw_only=True):
    position: Point

    @property
    def anchor(self) -> Point:
        return self.position


class Peg(RoundSurface, frozen=True, kw_only=True):
    radius: Radius = 0.1
    pull: Pull = 0.0


class Arc(RoundSurface, frozen=True, kw_only=True):
    radius: Radius
    angles: tuple[Angle, Angle] = (0.0, 360.0)
    one_way: bool = False

    @property
    def sweep(self) -> float:
        """Degrees anticlockwise from the first angle to the second: over 0, and up to 360."""
        start, end = self.angles
        return round(end - start, ANGLE_DECIMALS) % 360 or 360.0


class Link(Table, frozen=True, kw_only=True):
    """Where `length` is None, it is as long as its path is at the start."""

    kind: LinkKind = "rod"
    ends: Ends
    length: Length | None = None
    stiffness: Stiffness | None = None
    damping: Dashpot | None = None
    over: Polyline = ()
    name: Name = ""
    color: Color | None = None

    @property
    def actual_stiffness(self) -> float:
        return DEFAULT_STIFFNESS if self.stiffness is None else self.stiffness

    @property
    def actual_damping(self) -> float:
        return self.damping or 0.0


class Gate(Table, frozen=True, kw_only=True):
    points: Polyline
    name: Name = ""

    @property
    def segments(self) -> list[Segment]:
        return _segments(self.points)


class Drain(Table, frozen=True, kw_only=True):
    region: Region
    name: Name = ""


class View(Table, frozen=True, kw_only=True):
    """How the app first shows the scene. It never changes the physics."""

    trails: Interval = 0.0
    trails_of: Literal["all", "selected"] = "all"
    strobe: Interval = 0.0
    labels: bool = False
    arrows: bool = False
    forces: bool = False
    axes: bool = False
    center_of_mass: bool = False
    plots: tuple[Plot, ...] = ()
    select: BallName | None = None
    zoom: Annotated[float, _between(limits.MIN_ZOOM, limits.MAX_ZOOM)] = 1.0
    center: Point | None = None
    follow: bool = False
    speed: Annotated[float, _between(limits.MIN_PLAY_SPEED, limits.MAX_PLAY_SPEED)] = 1.0
    repeat: Period | None = None


class Scene(Table, frozen=True, kw_only=True):
    format: Annotated[int, _between(1, FORMAT)] = FORMAT
    title: Name = ""
    description: Description = ""
    world: WorldSettings = WorldSettings()
    view: View = View()
    ball: tuple[Ball, ...] = ()
    wall: tuple[Wall, ...] = ()
    peg: tuple[Peg, ...] = ()
    swarm: tuple[Swarm, ...] = ()
    emitter: tuple[Emitter, ...] = ()
    drain: tuple[Drain, ...] = ()
    arc: tuple[Arc, ...] = ()
    link: tuple[Link, ...] = ()
    gate: tuple[Gate, ...] = ()

    @property
    def ball_names(self) -> set[str]:
        """Every name that a ball of this scene can have."""
        return {source.name for source in (*self.ball, *self.swarm, *self.emitter)}

    @property
    def surfaces(self) -> tuple[Wall | Peg | Arc, ...]:
        return (*self.wall, *self.peg, *self.arc)

    @property
    def drain_names(self) -> tuple[str, ...]:
        return names_of("drain", self.drain)

    @property
    def gate_names(self) -> tuple[str, ...]:
        return names_of("gate", self.gate)


def names_of(
    kind: str, tables: Iterable[BallTraits | Surface | Link | Drain | Gate]
) -> tuple[str, ...]:
    """What tables of one kind are called: by their own names, or else gate1, gate2, ..."""
    return tuple(table.name or f"{kind}{number}" for number, table in enumerate(tables, start=1))


def _segments(points: Polyline) -> list[Segment]:
    return [(start, end) for start, end in pairwise(points) if start != end]


# The tables that a scene has one of, written [name], and those that it may repeat, as [[name]].
SINGLE_TABLES: dict[str, type[Table]] = {"world": WorldSettings, "view": View}
REPEATED_TABLES: dict[str, type[Table]] = {
    field.name: get_args(field.type)[0] for field in fields(Scene) if field.default == ()
}
