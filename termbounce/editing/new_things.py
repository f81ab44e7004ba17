"""The values that a newly placed thing starts with, in proportion to its world."""

from termbounce.editing.draft import Kind, Values
from termbounce.editing.grid import Grid
from termbounce.editing.shapes import DECIMALS, pair, region_between
from termbounce.scene.limits import MIN_RADIUS
from termbounce.scene.schema import Scene

# In coarse steps. In the default world a ball gets the default radius, 0.25 m.
RADIUS: dict[Kind, float] = {"ball": 0.5, "peg": 0.4, "emitter": 0.3, "swarm": 0.2}
EMITTER_RATE = 2.0  # balls/s: slow enough to follow each one
SWARM_SPACING = 5.0  # radii from ball to ball: loose enough always to fit


def round_thing(kind: Kind, centre: complex, scene: Scene) -> Values:
    """A ball, peg or emitter. Only a peg may reach over an edge."""
    radius = _radius(kind, scene)
    centre = Grid(scene.world.size).inside(centre, margin=0.0 if kind == "peg" else radius)
    values = {"position": pair(centre), "radius": radius}
    return {**values, "rate": EMITTER_RATE} if kind == "emitter" else values


def boxed_thing(kind: Kind, corner: complex, opposite: complex, scene: Scene) -> Values:
    """A drain or a swarm."""
    values = {"region": region_between(corner, opposite)}
    if kind == "drain":
        return values
    radius = _radius(kind, scene)
    room = (opposite - corner) / (SWARM_SPACING * radius)
    return {"count": max(round(abs(room.real * room.imag)), 1), **values, "radius": radius}


def _radius(kind: Kind, scene: Scene) -> float:
    size = scene.world.size
    radius = min(RADIUS[kind] * Grid(size).step, min(size) / 4)
    return max(round(radius, DECIMALS), MIN_RADIUS)
