"""A scene as plain, immutable data. Field names are the keys of the file.

Each type carries its range and its unit, which the checks and their messages are made from.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from termbounce.scene import limits

FORMAT = 1


def _between(lowest: float, highest: float, unit: str = "") -> Meta:
    return Meta(ge=lowest, le=highest, extra={"unit": unit})


Coordinate = Annotated[float, _between(-limits.MAX_WORLD_SIZE, limits.MAX_WORLD_SIZE, "m")]
Extent = Annotated[float, _between(limits.MIN_WORLD_SIZE, limits.MAX_WORLD_SIZE, "m")]
Radius = Annotated[float, _between(limits.MIN_RADIUS, limits.MAX_RADIUS, "m")]
Mass = Annotated[float, _between(limits.MIN_MASS, limits.MAX_MASS, "kg")]
Speed = Annotated[float, _between(0, limits.MAX_SPEED, "m/s")]
Velocity = Annotated[float, _between(-limits.MAX_SPEED, limits.MAX_SPEED, "m/s")]
Spin = Annotated[float, _between(-limits.MAX_SPIN, limits.MAX_SPIN, "rad/s")]
Pull = Annotated[float, _between(-limits.MAX_ACCELERATION, limits.MAX_ACCELERATION, "m/s^2")]
Deceleration = Annotated[float, _between(0, limits.MAX_ACCELERATION, "m/s^2")]
Damping = Annotated[float, _between(0, limits.MAX_DAMPING, "per second")]
Restitution = Annotated[float, _between(0, 1)]
Friction = Annotated[float, _between(0, limits.MAX_FRICTION)]
Rate = Annotated[float, _between(limits.MIN_EMITTER_RATE, limits.MAX_EMITTER_RATE, "a second")]
Cone = Annotated[float, _between(0, 360, "degrees")]
Count = Annotated[int, _between(0, limits.MAX_BALLS)]
WholeNumber = Annotated[int, _between(0, limits.MAX_WHOLE_NUMBER)]
Name = Annotated[str, Meta(max_length=limits.MAX_NAME_LENGTH)]
Description = Annotated[str, Meta(max_length=limits.MAX_DESCRIPTION_LENGTH)]

Point = tuple[Coordinate, Coordinate]
Region = tuple[Point, Point]
Method = Literal["continuous", "discrete"]
Edges = Literal["bounce", "wrap", "open"]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a scene file."""


class WorldSettings(Table, frozen=True, kw_only=True):
    size: tuple[Extent, Extent] = (16.0, 9.0)
    gravity: tuple[Pull, Pull] = (0.0, -9.81)
    edges: Edges = "bounce"
    ball_collisions: bool = True
    seed: WholeNumber = 0
    stretch: bool = False


class BallTraits(Table, frozen=True, kw_only=True):
    """Everything about a ball but where it is."""

    velocity: tuple[Velocity, Velocity] = (0.0, 0.0)
    spin: Spin = 0.0
    name: Name = ""
    radius: Radius = 0.25
    mass: Mass | None = None
    restitution: Restitution = 0.8
    friction: Friction = 0.2
    deceleration: Deceleration = 0.0
    damping: Damping = 0.0
    rolling_resistance: Friction = 0.01
    method: Method = "continuous"
    color: Name | None = None

    @property
    def actual_mass(self) -> float:
        """The stated mass, or one in proportion to area: 1 kg at radius 0.25."""
        return (self.radius / 0.25) ** 2 if self.mass is None else self.mass


class Ball(BallTraits, frozen=True, kw_only=True):
    position: Point


class Swarm(BallTraits, frozen=True, kw_only=True):
    count: Count
    region: Region | None = None
    speed: Speed = 0.0


class Emitter(BallTraits, frozen=True, kw_only=True):
    position: Point
    rate: Rate = 10.0
    limit: WholeNumber | None = None
    spread: Cone = 0.0


class Surface(Table, frozen=True, kw_only=True):
    """What walls and pegs share. Where a value is None, the ball's own counts."""

    restitution: Restitution | None = None
    friction: Friction | None = None
    color: Name | None = None


class Wall(Surface, frozen=True, kw_only=True):
    points: tuple[Point, ...]
    closed: bool = False


class Peg(Surface, frozen=True, kw_only=True):
    position: Point
    radius: Radius = 0.1


class Drain(Table, frozen=True, kw_only=True):
    region: Region
    name: Name = ""


class Scene(Table, frozen=True, kw_only=True):
    format: Annotated[int, _between(1, FORMAT)] = FORMAT
    title: Name = ""
    description: Description = ""
    world: WorldSettings = WorldSettings()
    ball: tuple[Ball, ...] = ()
    wall: tuple[Wall, ...] = ()
    peg: tuple[Peg, ...] = ()
    swarm: tuple[Swarm, ...] = ()
    emitter: tuple[Emitter, ...] = ()
    drain: tuple[Drain, ...] = ()

    @property
    def ball_names(self) -> set[str]:
        """Every name that a ball of this scene can have."""
        return {source.name for source in (*self.ball, *self.swarm, *self.emitter)}

    @property
    def drain_names(self) -> tuple[str, ...]:
        return tuple(d.name or f"drain{number}" for number, d in enumerate(self.drain, start=1))


# The tables that a scene may hold many of, written [[name]].
REPEATED_TABLES: dict[str, type[Table]] = {
    "ball": Ball,
    "wall": Wall,
    "peg": Peg,
    "swarm": Swarm,
    "emitter": Emitter,
    "drain": Drain,
}
