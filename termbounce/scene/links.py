"""Checking a link against what it joins: that it can reach, and that it can be computed."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError, suggestion
from termbounce.scene.explanations import shown
from termbounce.scene.kinds import balls_named
from termbounce.scene.rules import rounded
from termbounce.scene.schema import Ball, Link, Point, Polyline, Scene


class End(NamedTuple):
    """A ball, or with the default mass a fixed point."""

    position: Point
    mass: float = math.inf
    stiffness: float = 0.0  # in all, of the other springs on the ball
    damping: float = 0.0


def link_path(link: Link, positions: Mapping[str, Point]) -> Polyline:
    """From one end over the pulleys to the other, given where the named balls are."""
    first, last = (positions[end] if isinstance(end, str) else end for end in link.ends)
    return (first, *link.over, last)


def check_links(scene: Scene) -> None:
    if not scene.link:
        return
    counts = Counter(ball.name for ball in scene.ball if ball.name)
    balls = {ball.name: ball for ball in scene.ball}
    joined: dict[str, End] = {}
    for row, link in enumerate(scene.link):
        keys = ("link", row)
        for name in (end for end in link.ends if isinstance(end, str) and end not in joined):
            if counts[name] != 1:
                raise _not_one_ball(name, counts, scene, (*keys, "ends"))
            joined[name] = _end_at(balls[name], (*keys, "ends"))
        first, last = (joined[end] if isinstance(end, str) else End(end) for end in link.ends)
        check_link(link, (first, last), keys)
        for name in balls_named(link) if link.kind == "spring" else ():
            end = joined[name]
            stiffness, damping = _with_spring(end, link)
            joined[name] = end._replace(stiffness=stiffness, damping=damping)


def _not_one_ball(name: str, counts: Counter[str], scene: Scene, keys: Keys) -> SceneError:
    if counts[name]:
        problem = f"{counts[name]:,} balls are named {shown(name)}"
        return SceneError(problem, keys=keys, cure="Give the one that you mean its own name.")
    if name and name in scene.ball_names:
        problem = f"{shown(name)} is a swarm or an emitter"
        return SceneError(problem, keys=keys, cure="A link can only hold a [[ball]].")
    cure = suggestion(name, counts) or "Give a [[ball]] that name, or write a point, like [8, 8]."
    return SceneError(f"no ball is named {shown(name)}", keys=keys, cure=cure)


def _end_at(ball: Ball, keys: Keys) -> End:
    if ball.method == "discrete":
        problem = f"{shown(ball.name)} uses the discrete method, which knows nothing of links"
        raise SceneError(problem, keys=keys, cure='Give that ball method = "continuous".')
    return End(ball.position, ball.actual_mass)


def check_link(link: Link, ends: tuple[End, End], keys: Keys = ()) -> None:
    path = (ends[0].position, *link.over, ends[1].position)
    _check_reach(link, sum(math.dist(*leg) for leg in pairwise(path)), keys)
    if link.kind == "spring":
        _check_spring(link, ends, keys)


def _check_reach(link: Link, distance: float, keys: Keys) -> None:
    if link.length is None:
        if distance < limits.MIN_LINK_LENGTH:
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


def _check_spring(spring: Link, ends: tuple[End, End], keys: Keys) -> None:
    """The step must be shorter than a swing, so a spring that is too quick would stop time."""
    reduced_mass = 1 / sum(1 / end.mass for end in ends)
    stiffness, damping = map(max, *(_with_spring(end, spring) for end in ends))
    rate = limits.MAX_SPRING_RATE
    for key, fault, total, most, unit in (
        ("stiffness", "stiff", stiffness, reduced_mass * rate**2, "N/m"),
        ("damping", "strongly damped", damping, reduced_mass * rate, "N s/m"),
    ):
        if total > most:
            problem = f"the spring is too {fault} to compute for a mass of {reduced_mass:g} kg"
            cure = (
                f"Keep the springs on a ball to {rounded(most, up=False):g} {unit} in all, "
                "add mass, or use a rod."
            )
            raise SceneError(problem, keys=(*keys, key), cure=cure)


def _with_spring(end: End, spring: Link) -> tuple[float, float]:
    return end.stiffness + spring.actual_stiffness, end.damping + spring.actual_damping
