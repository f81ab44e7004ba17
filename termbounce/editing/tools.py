"""Each kind of thing that the editor can add, described once.

Its key, footer entry, help line, picking, moving and readout follow from its row here, and its
form from the schema.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from termbounce.editing.bodies import BarShape, BoxShape, JointShape, PolygonShape
from termbounce.editing.draft import Values
from termbounce.editing.grid import Grid
from termbounce.editing.measures import measure, rounded
from termbounce.editing.shapes import (
    AnyShape,
    ArcShape,
    DiscShape,
    LineShape,
    LinkShape,
    RegionShape,
)
from termbounce.scene.schema import REPEATED_TABLES, Body, Surface, Table, WorldSettings

EMITTER_RATE = 2.0  # balls in a second of play: slow enough to follow each one
SWARM_SPACING = 5.0  # radii from ball to ball: loose enough always to fit


class Tool(NamedTuple):
    key: str
    does: str
    shape: type[AnyShape]
    summary: Callable[[Any], str] = lambda thing: ""  # what the readout says besides its shape
    corner: str = ""  # what its key does when pressed again while drawing, unless that ends it
    # The values of a new one that its shape does not give.
    more: Callable[[WorldSettings, Sequence[complex]], Values] = lambda world, points: {}


def _body(body: Body) -> str:
    with suppress(ArithmeticError, IndexError):  # A polygon that is being drawn may have no area.
        return f"{measure(body.actual_mass, 'kg')}  bounce {body.actual_restitution:g}"
    return ""


def _surface(surface: Surface) -> str:
    traits = (
        surface.motion and surface.motion.drive,
        getattr(surface, "one_way", False) and "one way",
        surface.kick and "bumper",
        surface.hits and "breaks",
    )
    return "  ".join(trait for trait in traits if isinstance(trait, str))


def _round(steps: float, world: WorldSettings, points: Sequence[complex] = ()) -> Values:
    """A radius of so many coarse steps, which are 0.5 m in the default world."""
    return {"radius": rounded(min(steps * Grid(world.size).step, min(world.size) / 4))}


def _new_box(world: WorldSettings, points: Sequence[complex]) -> Values:
    """One that is not pulled out is a square about the cursor."""
    return {"size": (2 * _round(1, world)["radius"],) * 2} if points[0] == points[-1] else {}


def _new_emitter(world: WorldSettings, points: Sequence[complex]) -> Values:
    return _round(0.3, world) | {"rate": rounded(EMITTER_RATE / world.time_scale)}


def _new_swarm(world: WorldSettings, points: Sequence[complex]) -> Values:
    values = _round(0.2, world)
    room = (points[-1] - points[0]) / (SWARM_SPACING * values["radius"])
    return values | {"count": max(round(abs(room.real * room.imag)), 1)}


# In the footer's order. Of things equally near the cursor, the earlier kind is picked.
TOOLS = {
    "wall": Tool("w", "Draw a wall, or turn a corner", LineShape, _surface, "turn a corner"),
    "ball": Tool("b", "Place a ball", DiscShape, _body, more=partial(_round, 0.5)),
    "box": Tool("K", "Draw a box", BoxShape, _body, more=_new_box),
    "bar": Tool("A", "Draw a bar", BarShape, _body),
    "polygon": Tool("N", "Draw a polygon, or turn a corner", PolygonShape, _body, "turn a corner"),
    "joint": Tool("j", "Join the bodies at the cursor", JointShape),
    "link": Tool("l", "Draw a link, or add a pulley", LinkShape, corner="pulley"),
    "peg": Tool("p", "Place a peg", DiscShape, _surface, more=partial(_round, 0.4)),
    "arc": Tool("r", "Draw an arc from its centre", ArcShape, _surface, "start here"),
    "gate": Tool("t", "Draw a timing gate", LineShape, corner="turn a corner"),
    "emitter": Tool(
        "i",
        "Place an emitter of balls",
        DiscShape,
        "{0.rate:.4g} a second".format,
        more=_new_emitter,
    ),
    "drain": Tool("d", "Draw a drain", RegionShape),
    "swarm": Tool(
        "B", "Draw a swarm of balls", RegionShape, "{0.count} balls".format, more=_new_swarm
    ),
}


def new_thing(kind: str, points: Sequence[complex], world: WorldSettings) -> Table:
    """One drawn through these points, in proportion to the world."""
    tool = TOOLS[kind]
    return REPEATED_TABLES[kind](**tool.shape.drawn(points) | tool.more(world, points))
