"""A scene as plain, immutable data. Field names are the keys of the file."""

from typing import Literal

from msgspec import Struct

FORMAT = 1

Point = tuple[float, float]
Region = tuple[Point, Point]
Method = Literal["continuous", "discrete"]
Edges = Literal["bounce", "wrap", "open"]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a scene file."""


class WorldSettings(Table, frozen=True, kw_only=True):
    size: Point = (16.0, 9.0)
    gravity: Point = (0.0, -9.81)
    edges: Edges = "bounce"
    ball_collisions: bool = True
    seed: int = 0
    stretch: bool = False


class BallTraits(Table, frozen=True, kw_only=True):
    """Everything about a ball but where it is."""

    velocity: Point = (0.0, 0.0)
    spin: float = 0.0
    name: str = ""
    radius: float = 0.25
    mass: float | None = None
    restitution: float = 0.8
    friction: float = 0.2
    deceleration: float = 0.0
    damping: float = 0.0
    rolling_resistance: float = 0.01
    method: Method = "continuous"
    color: str | None = None

    @property
    def actual_mass(self) -> float:
        """The stated mass, or one in proportion to area: 1 kg at radius 0.25."""
        return (self.radius / 0.25) ** 2 if self.mass is None else self.mass


class Ball(BallTraits, frozen=True, kw_only=True):
    position: Point


class Swarm(BallTraits, frozen=True, kw_only=True):
    count: int
    region: Region | None = None
    speed: float = 0.0


class Emitter(BallTraits, frozen=True, kw_only=True):
    position: Point
    rate: float = 10.0
    limit: int | None = None
    spread: float = 0.0


class Surface(Table, frozen=True, kw_only=True):
    """What walls and pegs share. Where a value is None, the ball's own counts."""

    restitution: float | None = None
    friction: float | None = None
    color: str | None = None


class Wall(Surface, frozen=True, kw_only=True):
    points: tuple[Point, ...]
    closed: bool = False


class Peg(Surface, frozen=True, kw_only=True):
    position: Point
    radius: float = 0.1


class Drain(Table, frozen=True, kw_only=True):
    region: Region
    name: str = ""


class Scene(Table, frozen=True, kw_only=True):
    format: int = FORMAT
    title: str = ""
    description: str = ""
    world: WorldSettings = WorldSettings()
    ball: tuple[Ball, ...] = ()
    wall: tuple[Wall, ...] = ()
    peg: tuple[Peg, ...] = ()
    swarm: tuple[Swarm, ...] = ()
    emitter: tuple[Emitter, ...] = ()
    drain: tuple[Drain, ...] = ()

    @property
    def drain_names(self) -> tuple[str, ...]:
        return tuple(d.name or f"drain{number}" for number, d in enumerate(self.drain, start=1))
