"""How large new bodies are, where they go and how they start."""

import cmath
import math
from collections.abc import Iterable

import numpy as np
from msgspec.structs import asdict, replace

from termbounce.samples import pair
from termbounce.sandbox.state import State
from termbounce.scene.limits import MAX_MASS, MIN_MASS
from termbounce.scene.schema import BodyTraits, Box, Region, Swarm

SMALLEST_CANVAS = (102, 84)  # dots, in an 80x24 window beside the sidebar
LARGE_RADIUS = 3.0  # dots on that canvas; a ball looks round from 2.5
SMALL_RADIUS = 0.9  # dots on that canvas
BOX_REACH = 5.0  # dots on that canvas, from the centre to a corner
POURED_RADIUS = 1.1  # dots on that canvas
WIDEST_BALL = 0.25  # radius over the world's shorter side, which binds in a long, thin world
DROP_ZONE = 0.35  # the share of the world, from the top, where new balls go if there is room
START_SPEED = 0.2  # world sizes a second: enough to tell the balls apart at once
SPOUT = 4.0  # radii: half the side of the square that poured balls come from
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
SEARCH_REACHES = (1.001, 1.5, 2.5, 4.0)  # radii: ever wider squares about a click


def large_radius(size: complex) -> float:
    return _radius(size, LARGE_RADIUS)


def anywhere(state: State, count: int) -> int:
    """Add one large ball or many small ones, near the top if they fit. Returns how many did."""
    size = state.simulation.size
    radius = _radius(size, LARGE_RADIUS if count == 1 else SMALL_RADIUS)
    speed = START_SPEED * state.brisk_speed
    top = ((0.0, size.imag * (1 - DROP_ZONE)), (size.real, size.imag))
    swarms = (_swarm(state, region, radius, speed=speed) for region in (top, None))
    return _add(state, count, swarms)


def box(state: State) -> int:
    """Likewise one square. A ball finds the room for it, in a copy of the world."""
    trial, size = state.copy(), state.simulation.size
    radius = _radius(size, BOX_REACH)
    share = state.simulation.next_id * GOLDEN_RATIO % 1  # each is well apart from the last few
    top = _square_inside(size, complex(share * size.real, size.imag), 2 * radius)
    if not _add(trial, 1, (_swarm(trial, region, radius) for region in (top, None))):
        return 0
    side = float(f"{1.35 * radius:.2g}")  # under sqrt(2), however it is rounded
    keys = {key: getattr(state.traits, key) for key in BodyTraits.__struct_fields__}
    keys["mass"] = _mass(state, side / math.sqrt(math.pi))
    keys["position"] = pair(complex(trial.simulation.balls.position[-1]))
    state.simulation.add_ball(Box(size=(side, side), rotation=round(90 * share), **keys))
    return 1


def near(state: State, point: complex, velocity: complex) -> int:
    """Add one large ball at the point or, if something is in the way, close by."""
    size = state.simulation.size
    radius = large_radius(size)
    regions = (_square_inside(size, point, reach * radius) for reach in SEARCH_REACHES)
    return _add(state, 1, (_swarm(state, region, radius, velocity) for region in regions))


def pour(state: State, point: complex) -> None:
    """Add a small ball by the point, if there is room. It leaves briskly, to make more."""
    size, gravity = state.simulation.size, state.gravity
    radius, speed = _radius(size, POURED_RADIUS), START_SPEED * state.brisk_speed
    down = cmath.rect(1.5 * speed, math.radians(gravity.tilt - 90)) if gravity.strength else 0j
    spout = _square_inside(size, point, SPOUT * radius)
    _add(state, 1, [_swarm(state, spout, radius, down, speed / 4 if down else 2 * speed)])


def _add(state: State, count: int, swarms: Iterable[Swarm]) -> int:
    """As many as fit from each swarm in turn."""
    added = 0
    for swarm in swarms:
        if added < count:
            added += state.simulation.add_swarm(replace(swarm, count=count - added))
    return added


def _radius(size: complex, dots: float) -> float:
    dot = max(size.real / SMALLEST_CANVAS[0], size.imag / SMALLEST_CANVAS[1])
    radius = min(dots * dot, WIDEST_BALL * min(size.real, size.imag))
    return float(f"{radius:.2g}")  # two digits read well in the inspector


def _square_inside(size: complex, centre: complex, reach: float) -> Region:
    """The square about a centre, pushed in from the world's edges."""
    left = max(min(centre.real - reach, size.real - 2 * reach), 0.0)
    bottom = max(min(centre.imag - reach, size.imag - 2 * reach), 0.0)
    return (left, bottom), (min(left + 2 * reach, size.real), min(bottom + 2 * reach, size.imag))


def _mass(state: State, radius: float) -> float | None:
    """By area as usual or, far from the everyday scale, as dense as the scene's typical body."""
    balls = state.simulation.balls
    if state.gravity.unit == 1 or not len(balls):
        return None
    if state.scene.world.attraction:  # a planet is drawn larger than it is: its mass says more
        return float(balls.mass.min())
    mass = float(np.median(balls.mass / balls.radius**2)) * radius**2
    return min(max(mass, MIN_MASS), MAX_MASS)


def _swarm(
    state: State, region: Region | None, radius: float, velocity: complex = 0j, speed: float = 0.0
) -> Swarm:
    launch = velocity.real, velocity.imag
    traits = replace(
        state.traits, radius=radius, velocity=launch, speed=speed, mass=_mass(state, radius)
    )
    return Swarm(count=1, region=region, **asdict(traits))
