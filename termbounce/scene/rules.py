"""What must hold of one table, beyond its types and ranges, for it to make sense in its world."""

import cmath
import math
from itertools import pairwise
from typing import TypeVar

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.explanations import shown
from termbounce.scene.geometry import area_of, true_corners, turns_of
from termbounce.scene.kinds import KIND_NAMES, keys_of
from termbounce.scene.scales import check_scales
from termbounce.scene.schema import (
    Arc,
    Attachment,
    BallTraits,
    Bar,
    Body,
    BodyTraits,
    Box,
    Drain,
    Emitter,
    Gate,
    Joint,
    Link,
    Peg,
    Point,
    Polygon,
    Region,
    Surface,
    Swarm,
    Table,
    Wall,
    WorldSettings,
    body_at,
)
from termbounce.scene.tables import with_tidied

T = TypeVar("T", bound=Table)


def setting(world: WorldSettings) -> object:
    """All that `placed` asks of a world: while this stays the same, a table stays sound."""
    return world.size, world.edges, world.attraction, world.time_scale


def placed(table: T, world: WorldSettings, keys: Keys) -> T:
    """The table once it is checked, with its region's lower left corner first.

    Of the world, only its `setting` matters.
    """
    table = _sensible(table, world, keys)
    check_scales(table, world, keys)
    return table


def _sensible(table: T, world: WorldSettings, keys: Keys) -> T:
    match table:
        case BodyTraits():
            _check_body(table, world, keys)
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
        case Joint():
            _check_joint(table, world, keys)
        case Drain():
            return with_tidied(table, "region", _ordered(table.region, (*keys, "region")))
        case WorldSettings() if table.attraction:
            _refuse_wrapping("attraction", table, (*keys, "attraction"))
    return table


def _check_body(body: BodyTraits, world: WorldSettings, keys: Keys) -> None:
    match body:
        case BallTraits():
            _check_ball(body, world, keys)
        case Bar() if len(body.points) != 2 or not body.length:
            cure = "Give the centres of its ends, like points = [[1, 5], [4, 1]]."
            raise SceneError("a bar needs two different points", keys=(*keys, "points"), cure=cure)
        case Polygon():
            _check_polygon(body, (*keys, "points"))
    if isinstance(body, Box | Bar | Polygon):
        _check_fits(body, world, keys)
    # What is beyond an open edge may come back.
    if isinstance(body, Emitter) or (isinstance(body, Body) and world.edges != "open"):
        (width, height), centre = world.size, body.centre
        if not (0 <= centre.real <= width and 0 <= centre.imag <= height):
            key = "points" if isinstance(body, Bar | Polygon) else "position"
            raise _outside(getattr(body, key), world, (*keys, key))
    _check_frictions(body, keys)
    if body.sticky:
        _refuse_wrapping("a weld", world, (*keys, "sticky"))


def _check_ball(ball: BallTraits, world: WorldSettings, keys: Keys) -> None:
    if 2 * ball.radius > min(world.size):
        problem = f"a ball of radius {ball.radius:g} is too big for the {_named(world)}"
        cure = f"Give at most {min(world.size) / 2:g}, or a larger [world] size."
        raise SceneError(problem, keys=(*keys, "radius"), cure=cure)
    if not ball.rolls and (ball.spin or ball.torque):
        key = "spin" if ball.spin else "torque"
        problem = "a ball with rolls = false never spins"
        raise SceneError(problem, keys=(*keys, key), cure=f"Remove {key}, or let it roll.")
    if ball.method == "discrete":
        for key in ("force", "torque", "sticky"):
            if getattr(ball, key) != keys_of(BallTraits)[key].default:
                problem = "the discrete method knows only gravity, drag and bounces"
                cure = f'Remove {key}, or write method = "continuous".'
                raise SceneError(problem, keys=(*keys, key), cure=cure)


def _check_polygon(polygon: Polygon, keys: Keys) -> None:
    if len(polygon.points) > limits.MAX_CORNERS:
        cure = f"The limit is {limits.MAX_CORNERS}; a round body is a [[ball]]."
        raise SceneError(f"{len(polygon.points):,} corners are too many", keys=keys, cure=cure)
    corners = true_corners(polygon.points)
    turns = turns_of(corners) if len(set(corners)) == len(corners) else []
    reach = max((abs(corner - corners[0]) for corner in corners), default=0)
    widest = max((abs(area_of((corners[0], *side))) for side in pairwise(corners)), default=0)
    if widest <= limits.FLATTEST * reach**2:
        cure = "Give three or more corners that are not in line, or make it a [[bar]]."
        raise SceneError("the polygon is flat: it has no area", keys=keys, cure=cure)
    if abs(round(sum(turns) / math.tau)) != 1 or math.pi in map(abs, turns):
        cure = "List its corners in order, going once round it."
        raise SceneError("the polygon's sides cross", keys=keys, cure=cure)
    for corner, turn in zip(corners, turns, strict=True):
        if turn * sum(turns) < 0:
            problem = f"the polygon is concave at [{corner.real:g}, {corner.imag:g}]"
            cure = "It must be convex: move that corner out, or weld convex parts with a [[joint]]."
            raise SceneError(problem, keys=keys, cure=cure)


def _check_fits(body: Box | Bar | Polygon, world: WorldSettings, keys: Keys) -> None:
    """Between edges it must fit as it lies. Across a seam it must never meet itself."""
    turn = cmath.rect(1, body.start_angle)
    xs, ys = zip(*(((c * turn).real, (c * turn).imag) for c in body.corners), strict=True)
    extent = [max(each) - min(each) + 2 * body.rounding for each in (xs, ys)]
    room = {"bounce": extent, "wrap": [2 * body.reach] * 2, "open": [0.0, 0.0]}[world.edges]
    if room[0] > world.size[0] or room[1] > world.size[1]:
        problem = f"the {KIND_NAMES[type(body)]} is too big for the {_named(world)}"
        key = "size" if isinstance(body, Box) else "points"
        cure = "Make it smaller, or give a larger [world] size."
        raise SceneError(problem, keys=(*keys, key), cure=cure)


def _check_frictions(table: BodyTraits | Surface, keys: Keys) -> None:
    static, sliding = table.static_friction, table.friction
    if static is not None and sliding is not None and static < sliding:
        problem = f"{static:g} is less than its friction, {sliding:g}"
        cure = "Friction is the coefficient while sliding: make it the smaller."
        raise SceneError(problem, keys=(*keys, "static_friction"), cure=cure)


def _check_points(line: Wall | Gate | Joint, keys: Keys) -> None:
    if len(set(line.points)) < 2:
        problem = f"a {getattr(line, 'kind', KIND_NAMES[type(line)])} needs more than one point"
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
    _check_frictions(surface, keys)
    if surface.name == "edges":
        problem = '"edges" is what events and impulses call the world\'s own edges'
        raise SceneError(problem, keys=(*keys, "name"), cure="Choose another name.")


def _check_planet(peg: Peg, world: WorldSettings, keys: Keys) -> None:
    _refuse_wrapping("pull", world, (*keys, "pull"))
    for key in ("motion", "hits"):
        if getattr(peg, key):
            problem = f"a peg that pulls cannot have {key}, since its field must stay as it is"
            cure = "For a planet that moves, use a heavy ball and [world] attraction."
            raise SceneError(problem, keys=(*keys, key), cure=cure)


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
    if len(link.over) > limits.MAX_PULLEYS:
        problem, cure = (
            f"{len(link.over):,} pulleys are too many",
            f"The limit is {limits.MAX_PULLEYS}.",
        )
        raise SceneError(problem, keys=(*keys, "over"), cure=cure)
    first, last = map(body_at, link.ends)
    if first is None and last is None:
        problem, cure = "both ends are fixed, so it holds nothing", "Make one end a body."
        raise SceneError(problem, keys=(*keys, "ends"), cure=cure)
    if first == last and (link.ends[0] == link.ends[1] or not link.over):
        problem, cure = "both ends are on the same body", "Make one end another body, or a point."
        raise SceneError(problem, keys=(*keys, "ends"), cure=cure)
    for row, end in enumerate(link.ends):
        if isinstance(end, Attachment) and end.wound and link.kind != "string":
            problem = f"only a string can be wound, and this is a {link.kind}"
            cure = 'Write kind = "string", or remove wound.'
            raise SceneError(problem, keys=(*keys, "ends", row, "wound"), cure=cure)


def _check_joint(joint: Joint, world: WorldSettings, keys: Keys) -> None:
    _refuse_wrapping("a joint", world, keys)
    _check_keys_of_kind(joint, keys)
    if len(joint.bodies) not in (1, 2) or len(set(joint.bodies)) < len(joint.bodies):
        problem = f"{shown(joint.bodies)} is not one body, nor two different ones"
        cure = 'Write bodies = ["plank"] to hold one to the world, or ["arm", "hand"].'
        raise SceneError(problem, keys=(*keys, "bodies"), cure=cure)
    if joint.kind != "rail":
        return
    if len(joint.bodies) > 1:
        problem, cure = "a rail is fixed in the world, and carries one body", "Name only that one."
        raise SceneError(problem, keys=(*keys, "bodies"), cure=cure)
    if len(joint.points) > limits.MAX_RAIL_POINTS:
        cure = f"The limit is {limits.MAX_RAIL_POINTS:,}."
        problem = f"{len(joint.points):,} points are too many"
        raise SceneError(problem, keys=(*keys, "points"), cure=cure)
    _check_points(joint, (*keys, "points"))


def _check_keys_of_kind(table: Link | Joint, keys: Keys) -> None:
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
