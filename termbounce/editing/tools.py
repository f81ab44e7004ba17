"""Each kind of thing that the editor can add, described once.

Its key, footer entry, help line, picking, moving and readout follow from its row here, and its
form from the schema.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from termbounce.editing.draft import Values
from termbounce.editing.grid import Grid
from termbounce.editing.measures import measure, rounded
from termbounce.editing.shapes import AnyShape, Box, Curve, Disc, Path, Tie
from termbounce.scene.schema import (
    REPEATED_TABLES,
    Ball,
    Emitter,
    Surface,
    Swarm,
    Table,
    WorldSettings,
)

EMITTER_RATE = 2.0  # balls in a second of play: slow enough to follow each one
SWARM_SPACING = 5.0  # radii from ball to ball: loose enough always to fit


class Tool(NamedTuple):
    key: str
    does: str
    shape: type[AnyShape]
    summary: Callable[[Any], str] = lambda thing: ""  # what the readout says besides its shape
    corner: str = ""  # what its key does when pressed again while drawing, unless that ends it
    radius: float = 0.0  # of a new one, in coarse steps
    more: Callable[[Sequence[complex], float, WorldSettings], Values] = lambda *_: {}


def _ball(ball: Ball) -> str:
    return f"{measure(ball.actual_mass, 'kg')}  bounce {ball.actual_restitution:g}"


def _surface(surface: Surface) -> str:
    traits = (
        surface.motion and surface.motion.drive,
        getattr(surface, "one_way", False) and "one way",
        surface.kick and "bumper",
        surface.hits and "breaks",
    )
    return "  ".join(trait for trait in traits if isinstance(trait, str))


def _emitter(emitter: Emitter) -> str:
    return f"{emitter.rate:.4g} a second"


def _swarm(swarm: Swarm) -> str:
    return f"{swarm.count} balls"


def _slow_rate(points: Sequence[complex], radius: float, world: WorldSettings) -> Values:
    return {"rate": rounded(EMITTER_RATE / world.time_scale)}


def _loose_count(points: Sequence[complex], radius: float, world: WorldSettings) -> Values:
    room = (points[-1] - points[0]) / (SWARM_SPACING * radius)
    return {"count": max(round(abs(room.real * room.imag)), 1)}


# In the footer's order. Of things equally near the cursor, the earlier kind is picked.
TOOLS = {
    "wall": Tool("w", "Draw a wall, or turn a corner", Path, _surface, "turn a corner"),
    "ball": Tool("b", "Place a ball", Disc, _ball, radius=0.5),  # 0.25 m in the default world
    "peg": Tool("p", "Place a peg", Disc, _surface, radius=0.4),
    "link": Tool("l", "Draw a link, or add a pulley", Tie, corner="pulley"),
    "arc": Tool("r", "Draw an arc from its centre", Curve, _surface, "start here"),
    "gate": Tool("t", "Draw a timing gate", Path, corner="turn a corner"),
    "emitter": Tool("i", "Place an emitter of balls", Disc, _emitter, radius=0.3, more=_slow_rate),
    "drain": Tool("d", "Draw a drain", Box),
    "swarm": Tool("B", "Draw a swarm of balls", Box, _swarm, radius=0.2, more=_loose_count),
}


def new_thing(kind: str, points: Sequence[complex], world: WorldSettings) -> Table:
    """One drawn through these points, in proportion to the world."""
    tool, size = TOOLS[kind], world.size
    values = tool.shape.drawn(points)
    if tool.radius:
        radius = min(tool.radius * Grid(size).step, min(size) / 4)
        radius = rounded(radius)
        values |= {"radius": radius, **tool.more(points, radius, world)}
    return REPEATED_TABLES[kind](**values)
