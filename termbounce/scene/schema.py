"""A scene as plain, immutable data. Field names are the keys of the file.

A key is described here and nowhere else: its type carries its range and unit, and `about` the rest.
Checks, messages, expressions, `--set`, stretching and the editor's forms all follow from that.
"""

import cmath
import math
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields

from termbounce.scene import limits
from termbounce.scene.geometry import area_of, centroid_of, gyration_of, true_corners

FORMAT = 1
UNIT_RADIUS = 0.25  # m; a ball of this size has 1 kg, and default masses go by area
BAR_DENSITY = 1.0  # kg/m
BAR_SLENDERNESS = 100  # its length over its default thickness
DEFAULT_RESTITUTION = 0.8
DEFAULT_FRICTION = 0.2
DEFAULT_STIFFNESS = 100.0  # N/m
ANGLE_DECIMALS = 9  # so that rounding cannot turn a whole circle into a sliver


def _between(lowest: float, highest: float, unit: str = "") -> Meta:
    return Meta(ge=lowest, le=highest, extra={"unit": unit})


def _within(unit: str, largest: float = limits.LARGEST) -> Meta:
    return _between(-largest, largest, unit)


def about(hint: str = "", **more: Any) -> Meta:
    """A few words on a key for a form to show. `kinds.Key` lists what else may be said."""
    return Meta(extra={"hint": hint, **more})


def _from_zero(unit: str, highest: float = limits.LARGEST) -> Meta:
    return _between(0, highest, unit)


def _positive(unit: str) -> Meta:
    return _between(limits.SMALLEST, limits.LARGEST, unit)


# `scales` narrows most of these ranges to what suits the world.
Number = Annotated[float, _between(-limits.MAX_PARAM, limits.MAX_PARAM)]
Distance = Annotated[float, _within("m")]
Extent = Annotated[float, _positive("m")]
Length = Annotated[float, _from_zero("m")]
Mass = Annotated[float, _between(limits.MIN_MASS, limits.MAX_MASS, "kg")]
Speed = Annotated[float, _from_zero("m/s")]
Velocity = Annotated[float, _within("m/s")]
Spin = Annotated[float, _within("rad/s")]
Acceleration = Annotated[float, _within("m/s^2")]
Deceleration = Annotated[float, _from_zero("m/s^2")]
Damping = Annotated[float, _from_zero("per second")]
Restitution = Annotated[float, _between(0, 1)]
Friction = Annotated[float, _between(0, limits.MAX_FRICTION)]
Rate = Annotated[float, _positive("a second")]
Cone = Annotated[float, _between(0, 360, "degrees")]
Angle = Annotated[float, _within("degrees", limits.MAX_ANGLE)]
Inertia = Annotated[float, _between(limits.MIN_INERTIA, 1)]
AirDrag = Annotated[float, _from_zero("kg/m", limits.MAX_MASS)]
Attraction = Annotated[float, _from_zero("m^3/(kg s^2)", limits.MAX_MASS)]
Pull = Annotated[float, _from_zero("m^3/s^2", limits.MAX_MASS)]
Period = Annotated[float, _positive("s")]
Interval = Annotated[float, _from_zero("s")]
Stiffness = Annotated[float, _between(limits.MIN_MASS, limits.MAX_MASS, "N/m")]
Dashpot = Annotated[float, _from_zero("N s/m", limits.MAX_MASS)]
Force = Annotated[float, _within("N", limits.MAX_MASS)]
Torque = Annotated[float, _within("N m", limits.MAX_MASS)]
Strength = Annotated[float, _between(limits.MIN_MASS, limits.MAX_MASS, "N")]
Score = Annotated[int, _within("", limits.MAX_SCORE)]
Zoom = Annotated[float, _between(limits.MIN_ZOOM, limits.MAX_ZOOM)]
PlaySpeed = Annotated[float, _between(limits.MIN_PLAY_SPEED, limits.MAX_PLAY_SPEED)]
Hits = Annotated[int, _between(1, limits.MAX_WHOLE_NUMBER)]
Count = Annotated[int, _between(0, limits.MAX_BALLS)]
WholeNumber = Annotated[int, _between(0, limits.MAX_WHOLE_NUMBER)]
Name = Annotated[str, Meta(max_length=limits.MAX_NAME_LENGTH)]
Description = Annotated[str, Meta(max_length=limits.MAX_DESCRIPTION_LENGTH)]

# A type with a shape means more than its structure says. Points are places in the world, which
# move when their table is moved or stretched; other pairs of numbers do not.
Point = Annotated[tuple[Distance, Distance], about("x and y", shape="point")]
Polyline = Annotated[tuple[Point, ...], about("like 1, 6; 8, 3", shape="points")]
Region = Annotated[tuple[Point, Point], about("two opposite corners", shape="region")]
# No max_length here: msgspec 0.23 crashes on a union of a constrained str and a tuple.
BallName = Annotated[str, about(shape="ball")]
Color = Annotated[Name, about("such as red or #ff8800", shape="color")]
Size = tuple[Extent, Extent]
Segment = tuple[Point, Point]
Program = tuple[tuple[str, float], ...]  # operations in postfix order, each with a constant

Method = Literal["continuous", "discrete"]
Edges = Literal["bounce", "wrap", "open"]
Drive = Literal["steady", "once", "swing", "flip", "steer"]
Side = Literal["left", "right"]
LinkKind = Literal["rod", "string", "spring"]
JointKind = Literal["hinge", "weld", "rail"]
Plot = Literal[
    "height", "position", "velocity", "acceleration", "force", "rotation", "angular_momentum",
    "momentum", "energy", "phase", "speeds",
]  # fmt: skip


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a scene file, with every value worked out."""

    # Not a key. For each key that was worked out: its name, what was written, and the result.
    # None was written where other keys stand in for it. `tables.stated` reads these.
    formulas: tuple[tuple[str, Any, Any], ...] = ()


class Law(Struct, frozen=True):
    """An expression that uses the time or a body's state, with the params worked in."""

    text: str
    program: Program


class Param(Table, frozen=True, kw_only=True):
    """A named number. With a range it has a slider, and the range bounds only that."""

    name: Annotated[str, about(hidden=True)] = ""  # its key in [params]
    value: Number
    min: Annotated[Number | None, about("of its slider", blank="no slider")] = None
    max: Annotated[Number | None, about("of its slider", blank="no slider")] = None
    step: Annotated[Annotated[float, _between(0, limits.MAX_PARAM)] | None, about(blank="any")] = (
        None
    )
    unit: Annotated[Name, about("shown beside it")] = ""


class WorldSettings(Table, frozen=True, kw_only=True):
    gravity: Annotated[
        tuple[Acceleration, Acceleration],
        about("x and y; Earth 0, -9.81", example="[0, -9.81]", live=True),
    ] = (0.0, -9.81)
    size: Annotated[Size, about("width and height", example="[16, 9]")] = (16.0, 9.0)
    edges: Edges = "bounce"
    ball_collisions: bool = True
    attraction: Annotated[Attraction, about("G, between balls", live=True)] = 0.0
    stretch: Annotated[bool, about("to the shape of the window")] = False
    seed: Annotated[WholeNumber, about("of all randomness")] = 0
    time_scale: Annotated[Period, about("in a second of play")] = 1.0

    @property
    def top_speed(self) -> float:
        """The most that a body may be given."""
        side = min(self.size)
        travel = limits.MAX_TRAVEL if side >= limits.MIN_TRAVELLED_SIDE else 0.0
        return max(limits.MAX_CROSSINGS * side, travel) / self.time_scale


class BodyTraits(Table, frozen=True, kw_only=True):
    """Everything about a body but its shape and where it is."""

    velocity: Annotated[tuple[Velocity, Velocity], about("x and y")] = (0.0, 0.0)
    mass: Annotated[Mass | None, about(blank="by area", live=True)] = None
    restitution: Annotated[
        Restitution | None, about("0 is dead, 1 is elastic", blank="0.8", live=True)
    ] = None
    friction: Annotated[
        Friction | None, about("coefficient, at a contact", blank="0.2", live=True)
    ] = None
    static_friction: Annotated[
        Friction | None, about("before it slips", blank="its friction", live=True)
    ] = None
    force: Annotated[
        tuple[Force | Law, Force | Law], about("x and y; may use t, x, vx", live=True, varies=True)
    ] = (0.0, 0.0)
    torque: Annotated[Torque | Law, about("may use t, spin", live=True, varies=True)] = 0.0
    deceleration: Annotated[Deceleration, about("the constant law", live=True)] = 0.0
    damping: Annotated[Damping, about("the proportional law", live=True)] = 0.0
    air_drag: Annotated[AirDrag, about("times the speed squared", live=True)] = 0.0
    speed: Annotated[Speed, about("added at the angle below")] = 0.0
    angle: Annotated[Angle | None, about("anticlockwise from the right")] = None
    spin: Annotated[Spin, about("anticlockwise")] = 0.0
    sticky: Annotated[bool, about("welds to what it first hits")] = False
    group: Annotated[Name, about("its members never collide")] = ""
    name: Name = ""
    color: Color | None = None

    @property
    def actual_mass(self) -> float:
        """The stated mass, or one that goes by its size."""
        raise NotImplementedError

    @property
    def actual_restitution(self) -> float:
        """The stated one, or the default, which gives way to one that a surface states."""
        return DEFAULT_RESTITUTION if self.restitution is None else self.restitution

    @property
    def actual_friction(self) -> float:
        """Likewise. What is stated to be elastic is smooth, or its impacts would lose energy."""
        if self.friction is not None:
            return self.friction
        usual = 0.0 if self.restitution == 1 else DEFAULT_FRICTION
        return usual if self.static_friction is None else min(usual, self.static_friction)

    @property
    def actual_static_friction(self) -> float:
        return self.actual_friction if self.static_friction is None else self.static_friction

    @property
    def launch_velocity(self) -> complex:
        """`velocity`, plus `speed` at `angle`."""
        return complex(*self.velocity) + cmath.rect(self.speed, math.radians(self.angle or 0.0))

    # Its shape: the hull of its corners, grown by its rounding.

    @property
    def corners(self) -> tuple[complex, ...]:
        """About the centre of mass, anticlockwise, before it is turned by `start_angle`."""
        return ()

    @property
    def rounding(self) -> float:
        """How far its outline lies outside its corners, or a ball's outside its centre."""
        return 0.0

    @property
    def start_angle(self) -> float:
        return 0.0

    @property
    def reach(self) -> float:
        """From the centre of mass to the farthest point."""
        return max(map(abs, self.corners), default=0.0) + self.rounding

    @property
    def gyration(self) -> float:
        """I / m, about the centre of mass."""
        raise NotImplementedError


class BallTraits(BodyTraits, frozen=True, kw_only=True):
    """Everything about a ball but where it is."""

    radius: Extent = 0.25
    inertia: Annotated[Inertia, about("0.4 sphere, 0.5 disc, 1 hoop")] = 0.5
    rolls: Annotated[bool, about("or slides like a block")] = True
    rolling_resistance: Annotated[Friction, about("coefficient", live=True)] = 0.0
    method: Method = "continuous"

    @property
    def rounding(self) -> float:
        return self.radius

    @property
    def reach(self) -> float:
        return self.radius

    @property
    def actual_mass(self) -> float:
        return (self.radius / UNIT_RADIUS) ** 2 if self.mass is None else self.mass

    @property
    def gyration(self) -> float:
        return self.inertia * self.radius**2


# The keys that put a body somewhere. Fields cannot be inherited from two classes.
Position = Annotated[Point, about("x and y", instead=("on", "along"))]
On = Annotated[Name | None, about("a wall, an arc or floor, to rest on")]
Along = Annotated[Length | None, about("from its start", blank="1")]


class Ball(BallTraits, frozen=True, kw_only=True):
    position: Position
    on: On = None
    along: Along = None

    @property
    def centre(self) -> complex:
        return complex(*self.position)


class Swarm(BallTraits, frozen=True, kw_only=True):
    """Without an `angle`, each ball takes its `speed` in a random direction."""

    count: Annotated[Count, about("balls")]
    region: Annotated[Region | None, about(blank="the whole world")] = None
    angle: Annotated[Angle | None, about("anticlockwise from the right", blank="random")] = None


class Emitter(BallTraits, frozen=True, kw_only=True):
    position: Point
    rate: Rate = 10.0
    limit: Annotated[WholeNumber | None, about("balls", blank="no end")] = None
    spread: Annotated[Cone, about("of random scatter")] = 0.0

    @property
    def centre(self) -> complex:
        return complex(*self.position)


class ConvexBody(BodyTraits, frozen=True, kw_only=True):
    """A uniform body with corners. It answers to the keys of a disc too, though it has none."""

    rolls: ClassVar[bool] = True
    rolling_resistance: ClassVar[float] = 0.0
    method: ClassVar[Method] = "continuous"

    @property
    def radius(self) -> float:
        return self.reach

    @property
    def inertia(self) -> float:
        return self.gyration / self.reach**2

    @property
    def actual_mass(self) -> float:
        if self.mass is not None:
            return self.mass
        return area_of(self.corners) / (math.pi * UNIT_RADIUS**2)

    @property
    def gyration(self) -> float:
        return gyration_of(self.corners)


class Box(ConvexBody, frozen=True, kw_only=True):
    position: Position
    on: On = None
    along: Along = None
    size: Annotated[Size, about("width and height", example="[2, 1]")] = (0.5, 0.5)
    rotation: Annotated[Angle, about("anticlockwise")] = 0.0

    @property
    def centre(self) -> complex:
        return complex(*self.position)

    @property
    def corners(self) -> tuple[complex, ...]:
        half = complex(*self.size) / 2
        return -half, half.conjugate(), half, -half.conjugate()

    @property
    def start_angle(self) -> float:
        return math.radians(self.rotation)


class Bar(ConvexBody, frozen=True, kw_only=True):
    """It turns as a thin rod does, whatever its thickness."""

    points: Annotated[Polyline, about("the centres of its two ends")]
    thickness: Annotated[Extent | None, about(blank="length / 100")] = None
    mass: Annotated[Mass | None, about(blank="by length", live=True)] = None

    @property
    def length(self) -> float:
        return math.dist(*self.points)

    @property
    def centre(self) -> complex:
        return (complex(*self.points[0]) + complex(*self.points[1])) / 2

    @property
    def corners(self) -> tuple[complex, ...]:
        half = (complex(*self.points[1]) - complex(*self.points[0])) / 2
        return -half, half

    @property
    def rounding(self) -> float:
        return (self.thickness or self.length / BAR_SLENDERNESS) / 2

    @property
    def actual_mass(self) -> float:
        return self.length * BAR_DENSITY if self.mass is None else self.mass

    @property
    def gyration(self) -> float:
        return self.length**2 / 12


class Polygon(ConvexBody, frozen=True, kw_only=True):
    points: Annotated[Polyline, about("its corners; convex", example="[[1, 1], [4, 1], [1, 3]]")]

    @property
    def centre(self) -> complex:
        return centroid_of(true_corners(self.points))

    @property
    def corners(self) -> tuple[complex, ...]:
        centre = self.centre
        corners = tuple(corner - centre for corner in true_corners(self.points))
        return corners if area_of(corners) > 0 else corners[::-1]


class Motion(Table, frozen=True, kw_only=True):
    """At progress s a surface is turned by s * turn about the pivot, then moved by s * shift."""

    drive: Drive
    period: Annotated[Period, about("of a stroke, or a whole swing")]
    shift: Annotated[tuple[Distance, Distance], about("x and y at the far pose")] = (0.0, 0.0)
    turn: Annotated[Angle, about("anticlockwise at the far pose")] = 0.0
    pivot: Annotated[Point | None, about("x and y", blank="its start or centre")] = None
    key: Annotated[Side, about("left is z, right is /", when=("drive", ("flip",)))] = "left"
    hold: Annotated[Period, about("that a press lasts", when=("drive", ("flip", "steer")))] = 0.25
    phase: Annotated[float, _between(-1, 1), about("periods already gone at the start")] = 0.0


class Surface(Table, frozen=True, kw_only=True):
    """What walls, arcs and pegs share.

    Of its coefficient and a body's, a stated one beats a default. Otherwise the smaller counts.
    """

    restitution: Annotated[
        Restitution | None, about("0 is dead, 1 is elastic", blank="the ball's", live=True)
    ] = None
    friction: Annotated[
        Friction | None, about("coefficient, at a contact", blank="the ball's", live=True)
    ] = None
    static_friction: Annotated[
        Friction | None, about("before a body slips", blank="its friction", live=True)
    ] = None
    kick: Annotated[Speed, about("added at each impact")] = 0.0
    hits: Annotated[Hits | None, about("impacts until it breaks", blank="never")] = None
    motion: Motion | None = None
    name: Name = ""
    color: Color | None = None

    @property
    def actual_restitution(self) -> float:
        return 1.0 if self.restitution is None else self.restitution

    @property
    def actual_friction(self) -> float:
        if self.friction is not None:
            return self.friction
        usual = 0.0 if self.restitution == 1 else math.inf
        return usual if self.static_friction is None else min(usual, self.static_friction)

    @property
    def actual_static_friction(self) -> float:
        return self.actual_friction if self.static_friction is None else self.static_friction

    @property
    def anchor(self) -> Point:
        """Its first point, or its centre."""
        raise NotImplementedError

    @property
    def pivot(self) -> Point:
        """What its motion turns it about."""
        return (self.motion and self.motion.pivot) or self.anchor


class Wall(Surface, frozen=True, kw_only=True):
    points: Annotated[Polyline, about(instead=("start", "length", "angle"))]
    start: Point | None = None
    length: Length | None = None
    angle: Annotated[Angle | None, about("anticlockwise from the right", blank="0")] = None
    closed: Annotated[bool, about("joins its end to its start")] = False
    one_way: Annotated[bool, about("solid only from its left")] = False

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
    radius: Extent = 0.1
    pull: Annotated[Pull, about("G times M, as a planet")] = 0.0


class Arc(RoundSurface, frozen=True, kw_only=True):
    radius: Extent
    angles: Annotated[
        tuple[Angle, Angle],
        about("anticlockwise: from, to", example="[0, 180]"),
    ] = (0.0, 360.0)
    one_way: Annotated[bool, about("solid only from inside")] = False

    @property
    def sweep(self) -> float:
        """Degrees anticlockwise from the first angle to the second: over 0, and up to 360."""
        start, end = self.angles
        return round(end - start, ANGLE_DECIMALS) % 360 or 360.0


class Attachment(Table, frozen=True, kw_only=True):
    """A link's end at a point of a body."""

    body: BallName
    at: Annotated[Point | None, about("where it is at the start", blank="its centre")] = None
    wound: Annotated[bool, about("round a drum, which it leaves there")] = False


LinkEnd = BallName | Point | Attachment
Ends = Annotated[tuple[LinkEnd, LinkEnd], about(shape="ends")]
Breaks = Annotated[Strength | None, about("that it can bear", blank="never")]
OF_SPRINGS = "kind", ("spring",)


def body_at(end: LinkEnd) -> str | None:
    """The name of the body at a link's end, or None if that is a fixed point."""
    return end.body if isinstance(end, Attachment) else end if isinstance(end, str) else None


class Link(Table, frozen=True, kw_only=True):
    """Where `length` is None, it is as long as its path is at the start."""

    kind: LinkKind = "rod"
    ends: Ends
    over: Annotated[
        Polyline,
        about("pulleys, like 7, 8; 9, 8", example="[[7, 8], [9, 8]]", when=("kind", ("string",))),
    ] = ()
    length: Annotated[Length | None, about(blank="as at the start")] = None
    stiffness: Annotated[Stiffness | None, about(blank="100", when=OF_SPRINGS, live=True)] = None
    damping: Annotated[Dashpot | None, about(blank="0", when=OF_SPRINGS, live=True)] = None
    breaks: Breaks = None
    name: Name = ""
    color: Color | None = None

    @property
    def actual_stiffness(self) -> float:
        return DEFAULT_STIFFNESS if self.stiffness is None else self.stiffness

    @property
    def actual_damping(self) -> float:
        return self.damping or 0.0


class Joint(Table, frozen=True, kw_only=True):
    """It holds its first body to its second, or else to the world."""

    kind: JointKind = "hinge"
    bodies: Annotated[tuple[BallName, ...], about("one, held to the world, or two")]
    position: Annotated[
        Point | None, about(blank="the first's centre", when=("kind", ("hinge", "weld")))
    ] = None
    points: Annotated[Polyline, about(when=("kind", ("rail",)))] = ()
    breaks: Breaks = None
    name: Name = ""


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

    trails: Annotated[Interval, about("how long they last")] = 0.0
    trails_of: Literal["all", "selected"] = "all"
    strobe: Annotated[Interval, about("between ghosts")] = 0.0
    labels: Annotated[bool, about("the balls' names")] = False
    arrows: Annotated[bool, about("of velocity")] = False
    forces: Annotated[bool, about("on the selected ball")] = False
    axes: Annotated[bool, about("in metres")] = False
    center_of_mass: bool = False
    plots: Annotated[tuple[Plot, ...], about("such as energy, phase")] = ()
    select: Annotated[
        BallName | None, about('a ball\'s name, or "" for none', blank="the first")
    ] = None
    zoom: Annotated[Zoom, about("1 is the whole world")] = 1.0
    center: Annotated[Point | None, about("x and y", blank="the world's")] = None
    follow: Annotated[bool, about("the selected ball")] = False
    speed: Annotated[PlaySpeed, about("times real time")] = 1.0
    repeat: Annotated[Period | None, about("until it starts again", blank="never")] = None


class Award(Table, frozen=True, kw_only=True):
    name: Annotated[Name, about("of what is hit, crossed or drained")]
    value: Annotated[Score, about("points each time")]


class Game(Table, frozen=True, kw_only=True):
    """Only the app plays it. Each name is that of a surface, a gate, a drain or a body."""

    points: tuple[Award, ...] = ()
    lives: Annotated[int, _between(1, limits.MAX_SCORE)] = 1
    lose: Annotated[Name, about("what costs a life")] = ""
    win: Annotated[Name, about("what wins")] = ""
    goal: Annotated[Score | None, about("the score that wins", blank="none")] = None
    seconds: Annotated[Period | None, about("to play for", blank="no limit")] = None


Body = Ball | Box | Bar | Polygon


class Scene(Table, frozen=True, kw_only=True):
    format: Annotated[int, _between(1, FORMAT)] = FORMAT
    title: Name = ""
    description: Description = ""
    params: tuple[Param, ...] = ()
    world: WorldSettings = WorldSettings()
    view: View = View()
    game: Game = Game()
    ball: tuple[Ball, ...] = ()
    box: tuple[Box, ...] = ()
    bar: tuple[Bar, ...] = ()
    polygon: tuple[Polygon, ...] = ()
    wall: tuple[Wall, ...] = ()
    peg: tuple[Peg, ...] = ()
    swarm: tuple[Swarm, ...] = ()
    emitter: tuple[Emitter, ...] = ()
    drain: tuple[Drain, ...] = ()
    arc: tuple[Arc, ...] = ()
    link: tuple[Link, ...] = ()
    joint: tuple[Joint, ...] = ()
    gate: tuple[Gate, ...] = ()

    @property
    def values(self) -> dict[str, float]:
        """Of the params, by the names that expressions use."""
        return {unicodedata.normalize("NFKC", each.name): each.value for each in self.params}

    @property
    def ball_names(self) -> set[str]:
        """Every name that a body of this scene can have."""
        return {source.name for source in self.sources}

    @property
    def bodies(self) -> tuple[Body, ...]:
        """Those that the file lists one by one."""
        return (*self.ball, *self.box, *self.bar, *self.polygon)

    @property
    def sources(self) -> tuple[BodyTraits, ...]:
        """Every table that makes bodies."""
        return (*self.bodies, *self.swarm, *self.emitter)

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
    kind: str, tables: Iterable[BodyTraits | Surface | Link | Joint | Drain | Gate]
) -> tuple[str, ...]:
    """What tables of one kind are called: by their own names, or else gate1, gate2, ..."""
    return tuple(table.name or f"{kind}{number}" for number, table in enumerate(tables, start=1))


def _segments(points: Polyline) -> list[Segment]:
    return [(start, end) for start, end in pairwise(points) if start != end]


# The tables that a scene has one of, written [name], and those that it may repeat, as [[name]].
SINGLE_TABLES: dict[str, type[Table]] = {
    field.name: field.type for field in fields(Scene) if isinstance(field.default, Table)
}
REPEATED_TABLES: dict[str, type[Table]] = {
    field.name: get_args(field.type)[0]
    for field in fields(Scene)
    if field.default == () and field.name not in ("params", "formulas")
}
Placed = Ball | Box  # what can be `on` a surface
