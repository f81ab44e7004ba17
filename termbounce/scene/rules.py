"""What must hold of one table, beyond its types and ranges, for it to make sense in its world."""

import math
from typing import TypeVar

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.explanations import shown
from termbounce.scene.kinds import KIND_NAMES, keys_of
from termbounce.scene.schema import (
    Arc,
    Ball,
    BallTraits,
    Drain,
    Emitter,
    Gate,
    Link,
    Motion,
    Peg,
    Point,
    Region,
    Swarm,
    Table,
    Wall,
    WorldSettings,
)
from termbounce.scene.tables import with_tidied

T = TypeVar("T", bound=Table)


def setting(world: WorldSettings) -> object:
    """All that `placed` asks of a world: while this stays the same, a table stays sound."""
    return world.size, world.edges, world.attraction


def placed(table: T, world: WorldSettings, keys: Keys) -> T:
    """The table once it is checked, with its region's lower left corner first.

    Of the world, only its `setting` matters.
    """
    match table:
        case BallTraits():
            check_ball_fits(table, world, keys)
            if isinstance(table, Swarm) and table.region:
                return with_tidied(
                    table, "region", _part_inside(table.region, world, (*keys, "region"))
                )
        case Wall() | Peg() | Arc():
            _check_surface(table, world, keys)
        case Gate():
            _check_points(table, (*keys, "points"))
        case Link():
            _check_link(table, world, keys)
        case Drain():
            return with_tidied(table, "region", _ordered(table.region, (*keys, "region")))
        case WorldSettings() if table.attraction:
            _refuse_wrapping("attraction", table, (*keys, "attraction"))
    return table


def check_ball_fits(ball: BallTraits, world: WorldSettings, keys: Keys = ()) -> None:
    """Refuse a ball that is wider than the world, starts outside it, or is a spinning block."""
    width, height = world.size
    if 2 * ball.radius > min(width, height):
        problem = f"a ball of radius {ball.radius:g} is too big for the {_named(world)}"
        cure = f"Give at most {min(width, height) / 2:g}, or a larger [world] size."
        raise SceneError(problem, keys=(*keys, "radius"), cure=cure)
    if isinstance(ball, (Ball, Emitter)):
        x, y = ball.position
        may_return = world.edges == "open" and isinstance(ball, Ball)
        if not (may_return or (0 <= x <= width and 0 <= y <= height)):
            raise _outside(ball.position, world, (*keys, "position"))
    if world.attraction:
        _check_escape(world.attraction, ball.actual_mass, ball.radius, (*keys, "mass"))
    if ball.spin and not ball.rolls:
        problem = "a ball with rolls = false never spins"
        raise SceneError(problem, keys=(*keys, "spin"), cure="Remove spin, or let it roll.")


def _check_points(line: Wall | Gate, keys: Keys) -> None:
    if len(set(line.points)) < 2:
        problem = f"a {KIND_NAMES[type(line)]} needs more than one point"
        cure = "Give at least two different points, like points = [[1, 6], [8, 3]]."
        raise SceneError(problem, keys=keys, cure=cure)


def _check_surface(surface: Wall | Peg | Arc, world: WorldSettings, keys: Keys) -> None:
    match surface:
        case Wall():
            _check_points(surface, (*keys, "points"))
        case Arc():
            _check_angles(surface, (*keys, "angles"))
        case Peg() if surface.pull:
            _check_planet(surface, world, keys)
    if surface.name == "edges":
        problem = '"edges" is what events and impulses call the world\'s own edges'
        raise SceneError(problem, keys=(*keys, "name"), cure="Choose another name.")
    if surface.motion:
        _check_motion(surface.motion, _reach(surface), (*keys, "motion", "period"))


def _reach(surface: Wall | Peg | Arc) -> float:
    """How far from its pivot a surface goes, counting an arc as a whole circle."""
    if isinstance(surface, Wall):
        return max(math.dist(point, surface.pivot) for point in surface.points)
    return math.dist(surface.position, surface.pivot) + surface.radius


def _check_motion(motion: Motion, reach: float, keys: Keys) -> None:
    fastest_progress = (math.pi if motion.drive == "swing" else 1) / motion.period
    spin = fastest_progress * abs(math.radians(motion.turn))
    speed = fastest_progress * math.hypot(*motion.shift) + spin * reach
    excess, rate, limit, unit = max(
        (speed / limits.MAX_SURFACE_SPEED, speed, limits.MAX_SURFACE_SPEED, "m/s"),
        (spin / limits.MAX_SURFACE_SPIN, spin, limits.MAX_SURFACE_SPIN, "rad/s"),
    )
    if excess > 1:
        problem = f"the motion is too fast, at up to {rate:,.6g} {unit}"
        shortest = rounded(motion.period * excess, up=True)
        cure = f"The limit is {limit:,g} {unit}: give a period of at least {shortest:g}."
        raise SceneError(problem, keys=keys, cure=cure)


def rounded(bound: float, *, up: bool) -> float:
    """A bound to three digits, on the side that passes, for a cure to offer."""
    unit = 10.0 ** (math.floor(math.log10(bound)) - 2)
    return unit * (math.floor(bound / unit) + 1 if up else math.ceil(bound / unit) - 1)


def _check_planet(peg: Peg, world: WorldSettings, keys: Keys) -> None:
    _refuse_wrapping("pull", world, (*keys, "pull"))
    for key in ("motion", "hits"):
        if getattr(peg, key):
            problem = f"a peg that pulls cannot have {key}, since its field must stay as it is"
            cure = "For a planet that moves, use a heavy ball and [world] attraction."
            raise SceneError(problem, keys=(*keys, key), cure=cure)
    _check_escape(1.0, peg.pull, peg.radius, (*keys, "pull"))


def _check_escape(attraction: float, mass: float, radius: float, keys: Keys) -> None:
    """Refuse a body whose pull, `attraction` times `mass`, would take a ball past the top speed."""
    most = limits.MAX_SPEED**2 * radius / (2 * attraction)
    if mass > most:
        speed = math.sqrt(2 * attraction * mass / radius)
        problem = f"the pull is too strong to compute: a ball would land at {speed:,.0f} m/s"
        cure = f"The limit is {limits.MAX_SPEED:,g} m/s: give at most {rounded(most, up=False):g}."
        raise SceneError(problem, keys=keys, cure=cure)


def _check_angles(arc: Arc, keys: Keys) -> None:
    start, end = arc.angles
    if start == end or round(abs(end - start), 6) > 360:
        problem = (
            f"{shown(arc.angles)} is {'no arc at all' if start == end else 'over a full turn'}"
        )
        cure = "An arc runs anticlockwise from the first angle to the second; [0, 360] is a circle."
        raise SceneError(problem, keys=keys, cure=cure)


def _check_link(link: Link, world: WorldSettings, keys: Keys) -> None:
    _refuse_wrapping("a link", world, keys)
    _check_keys_of_kind(link, keys)
    if link.length is not None and link.length < limits.MIN_LINK_LENGTH and link.kind != "spring":
        problem = f"a {link.kind} of {link.length:g} m is too short"
        cure = f"Give at least {limits.MIN_LINK_LENGTH:g} m. Only a spring's may be 0."
        raise SceneError(problem, keys=(*keys, "length"), cure=cure)
    if len(link.over) > limits.MAX_PULLEYS:
        problem, cure = (
            f"{len(link.over):,} pulleys are too many",
            f"The limit is {limits.MAX_PULLEYS}.",
        )
        raise SceneError(problem, keys=(*keys, "over"), cure=cure)
    if not any(isinstance(end, str) for end in link.ends):
        problem, cure = "both ends are fixed, so it holds nothing", "Make one end a ball."
        raise SceneError(problem, keys=(*keys, "ends"), cure=cure)
    if link.ends[0] == link.ends[1]:
        problem, cure = "both ends are the same ball", "Make one end another ball, or a point."
        raise SceneError(problem, keys=(*keys, "ends"), cure=cure)


def _check_keys_of_kind(table: Link, keys: Keys) -> None:
    for key in keys_of(type(table)).values():
        if key.when and getattr(table, key.name) and table.kind not in (kinds := key.when[1]):
            problem = f"only a {' or a '.join(kinds)} has this key, and this is a {table.kind}"
            cure = f'Write kind = "{kinds[0]}", or remove it.'
            raise SceneError(problem, keys=(*keys, key.name), cure=cure)


def _refuse_wrapping(what: str, world: WorldSettings, keys: Keys) -> None:
    if world.edges == "wrap":
        problem = f"{what} has no meaning where edges wrap, since there is no one distance or way"
        raise SceneError(problem, keys=keys, cure='Set [world] edges to "bounce" or "open".')


def _ordered(region: Region, keys: Keys) -> Region:
    (left, right), (bottom, top) = (sorted(ends) for ends in zip(*region, strict=True))
    if left == right or bottom == top:
        cure = "Give two opposite corners of a rectangle."
        raise SceneError(f"{shown(region)} has no area", keys=keys, cure=cure)
    return (left, bottom), (right, top)


def _part_inside(region: Region, world: WorldSettings, keys: Keys) -> Region:
    (left, bottom), (right, top) = _ordered(region, keys)
    width, height = world.size
    if right <= 0 or top <= 0 or left >= width or bottom >= height:
        raise _outside(region, world, keys)
    return (max(left, 0.0), max(bottom, 0.0)), (min(right, width), min(top, height))


def _outside(place: Point | Region, world: WorldSettings, keys: Keys) -> SceneError:
    width, height = world.size
    cure = f"Keep x from 0 to {width:g} and y from 0 to {height:g}, or give a larger [world] size."
    return SceneError(f"{shown(place)} is outside the {_named(world)}", keys=keys, cure=cure)


def _named(world: WorldSettings) -> str:
    return "{:g} by {:g} m world".format(*world.size)
