"""Checking links and joints against the bodies that they join."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError, suggestion
from termbounce.scene.explanations import shown
from termbounce.scene.geometry import cross, nearest_on_segment
from termbounce.scene.kinds import balls_named
from termbounce.scene.scales import least_length, rounded
from termbounce.scene.schema import (
    Attachment,
    Joint,
    Link,
    LinkEnd,
    Point,
    Polyline,
    Scene,
    WorldSettings,
    body_at,
)

AT_IS_ABSOLUTE = "Write at as a point of the world at the start, not as an offset from the centre."


class End(NamedTuple):
    """A body, or with the default mass a fixed point."""

    position: Point
    mass: float = math.inf
    stiffness: float = 0.0  # in all, of the other springs on the body
    damping: float = 0.0
    reach: float = 0.0


class NamedBodies:
    """The bodies that links and joints may name."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._counts = Counter(body.name for body in scene.bodies if body.name)
        self._bodies = {body.name: body for body in scene.bodies}

    def end(self, name: str, keys: Keys) -> End:
        if self._counts[name] != 1:
            raise self._not_one_body(name, keys)
        body = self._bodies[name]
        if body.method == "discrete":
            problem = f"{shown(name)} uses the discrete method, which knows no links or joints"
            raise SceneError(problem, keys=keys, cure='Give that ball method = "continuous".')
        return End((body.centre.real, body.centre.imag), body.actual_mass, reach=body.reach)

    def _not_one_body(self, name: str, keys: Keys) -> SceneError:
        if count := self._counts[name]:
            problem = f"{count:,} bodies are named {shown(name)}"
            return SceneError(problem, keys=keys, cure="Give the one that you mean its own name.")
        if name and name in self._scene.ball_names:
            cure = "Name a ball, a box, a bar or a polygon."
            return SceneError(f"{shown(name)} is a swarm or an emitter", keys=keys, cure=cure)
        cure = suggestion(name, self._counts) or "Give a body that name."
        return SceneError(f"no body is named {shown(name)}", keys=keys, cure=cure)


def link_path(link: Link, positions: Mapping[str, Point]) -> Polyline:
    """From one end over the pulleys to the other, given where the named bodies' centres are."""

    def place(end: LinkEnd) -> Point:
        if isinstance(end, Attachment):
            return end.at or positions[end.body]
        return positions[end] if isinstance(end, str) else end

    return (place(link.ends[0]), *link.over, place(link.ends[1]))


def check_links(scene: Scene) -> None:
    if not scene.link:
        return
    bodies = NamedBodies(scene)
    joined: dict[str, End] = {}
    for row, link in enumerate(scene.link):
        keys, names = ("link", row), [*map(body_at, link.ends)]
        for name in (name for name in names if name is not None and name not in joined):
            joined[name] = bodies.end(name, (*keys, "ends"))
        first, last = (
            End(cast(Point, end)) if name is None else joined[name]
            for name, end in zip(names, link.ends, strict=True)
        )
        check_link(link, (first, last), scene.world, keys)
        for name in balls_named(link) if link.kind == "spring" else ():
            end = joined[name]
            stiffness, damping = _with_spring(end, link)
            joined[name] = end._replace(stiffness=stiffness, damping=damping)


def check_link(link: Link, ends: tuple[End, End], world: WorldSettings, keys: Keys = ()) -> None:
    """`ends` are the bodies' centres, or the fixed points."""
    places = []
    for row, (written, end) in enumerate(zip(link.ends, ends, strict=True)):
        places.append((written.at if isinstance(written, Attachment) else None) or end.position)
        if isinstance(written, Attachment) and written.wound and places[-1] == end.position:
            problem = "a string wound at a body's centre has no drum"
            cure = "Give at, the point where it leaves the drum's rim."
            raise SceneError(problem, keys=(*keys, "ends", row, "at"), cure=cure)
    path = (places[0], *link.over, places[1])
    centres = [end.position for end in ends]
    if (wound := end_without_tangent(link, centres, path, world)) is not None:
        problem = (
            f"this makes a drum of radius {math.dist(places[wound], centres[wound]):.3g} m, "
            "and what the string runs to lies within it"
        )
        cure = f"{AT_IS_ABSOLUTE} If you did, move the two apart."
        raise SceneError(problem, keys=(*keys, "ends", wound, "at"), cure=cure)
    _check_reach(link, sum(math.dist(*leg) for leg in pairwise(path)), world, keys)
    if link.kind == "spring":
        _check_spring(link, ends, world, keys)


def end_without_tangent(
    link: Link, centres: Sequence[Point], path: Polyline, world: WorldSettings
) -> int | None:
    """A wound end whose string runs to somewhere within its drum, where no tangent reaches."""
    drums = [0.0, 0.0]  # radii, with a sign for the side that the string leaves from
    hubs = [*path]
    for row in (0, -1):
        if isinstance(written := link.ends[row], Attachment) and written.wound:
            at, aim = complex(*path[row]), complex(*path[-2 if row else 1])
            arm = at - complex(*centres[row])
            drums[row], hubs[row] = math.copysign(abs(arm), cross(aim - at, arm)), centres[row]
    for row in sorted((0, 1), key=lambda row: -abs(drums[row])):  # the larger is likelier at fault
        least = abs(drums[row] if link.over else sum(drums)) + least_length(world)
        if drums[row] and math.dist(*(hubs[-2:] if row else hubs[:2])) < least:
            return row
    return None


def _check_reach(link: Link, distance: float, world: WorldSettings, keys: Keys) -> None:
    if link.length is None:
        if distance < least_length(world):
            problem, cure = "its ends are in one place", "Move one, or give a length."
            raise SceneError(problem, keys=(*keys, "ends"), cure=cure)
        return
    shortfall = distance - link.length
    miss = {"rod": abs(shortfall), "string": shortfall, "spring": 0.0}[link.kind]
    if miss > limits.REACH_TOLERANCE * link.length:
        way = " over its pulleys" if link.over else ""
        problem = (
            f"a {link.kind} of {link.length:g} m cannot reach: "
            f"its ends are {distance:g} m apart{way}"
        )
        cure = "Move an end, or leave length out to have it fit."
        raise SceneError(problem, keys=(*keys, "length"), cure=cure)


def _check_spring(spring: Link, ends: tuple[End, End], world: WorldSettings, keys: Keys) -> None:
    """The step must be shorter than a swing, so a spring that is too quick would stop time."""
    reduced_mass = 1 / sum(1 / end.mass for end in ends)
    stiffness, damping = map(max, *(_with_spring(end, spring) for end in ends))
    rate = limits.MAX_SPRING_RATE / world.time_scale
    for key, fault, total, most, unit in (
        ("stiffness", "stiff", stiffness, reduced_mass * rate**2, "N/m"),
        ("damping", "strongly damped", damping, reduced_mass * rate, "N s/m"),
    ):
        if total > most:
            problem = f"the spring is too {fault} to compute for a mass of {reduced_mass:g} kg"
            cure = (
                f"Keep the springs on a body to {rounded(most, up=False):g} {unit} in all, "
                "add mass, use a rod, or lower [world] time_scale."
            )
            raise SceneError(problem, keys=(*keys, key), cure=cure)


def _with_spring(end: End, spring: Link) -> tuple[float, float]:
    return end.stiffness + spring.actual_stiffness, end.damping + spring.actual_damping


def check_joints(scene: Scene) -> None:
    if not scene.joint:
        return
    bodies = NamedBodies(scene)
    for row, joint in enumerate(scene.joint):
        keys = ("joint", row)
        check_joint(joint, [bodies.end(name, (*keys, "bodies")) for name in joint.bodies], keys)


def check_joint(joint: Joint, bodies: Sequence[End], keys: Keys = ()) -> None:
    if joint.kind == "rail":
        centre, corners = complex(*bodies[0].position), [complex(*p) for p in joint.points]
        nearest = min(
            (nearest_on_segment(centre, start, end) for start, end in pairwise(corners)),
            key=lambda point: abs(point - centre),
        )
        if abs(nearest - centre) > limits.RAIL_TOLERANCE * bodies[0].reach:
            problem = (
                f"the rail misses the centre of {shown(joint.bodies[0])} "
                f"by {abs(nearest - centre):.3g} m"
            )
            cure = f"Move the rail, or put that centre at [{nearest.real:g}, {nearest.imag:g}]."
            raise SceneError(problem, keys=(*keys, "points"), cure=cure)
