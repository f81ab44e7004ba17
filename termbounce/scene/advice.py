"""Values that a scene may hold, but that cannot do what their writer expects."""

import cmath
from collections.abc import Iterator
from functools import cached_property

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.geometry import distance_outside
from termbounce.scene.links import AT_IS_ABSOLUTE
from termbounce.scene.schema import (
    REPEATED_TABLES,
    Attachment,
    BallTraits,
    Body,
    BodyTraits,
    Box,
    Emitter,
    Joint,
    Link,
    Point,
    Scene,
    Surface,
    Table,
)

COEFFICIENTS = ("friction", "restitution")  # where both sides state one, the smaller counts
NEARLY = 1 + 1e-6  # so that rounding cannot hide a body that just touches


def warnings(scene: Scene) -> list[SceneError]:
    """Errors to show and not raise: one for each key, at the first table where it is idle."""
    survey = _Survey(scene)
    by_key: dict[Keys, list[tuple[Keys, SceneError]]] = {}
    for kind in REPEATED_TABLES:
        for row, table in enumerate(getattr(scene, kind)):
            for warning in _idle_keys(table, survey):
                by_key.setdefault(warning.keys, []).append(((kind, row), warning))
    found = []
    for (home, first), *others in by_key.values():
        problem = first.problem + (f" (and so for {len(others):,} more)" if others else "")
        found.append(SceneError(problem, keys=home + first.keys, cure=first.cure))
    return found


def warnings_on(table: Table, scene: Scene) -> list[SceneError]:
    """Likewise for one table. Each has the way from it to the key at fault as its `keys`."""
    return list(_idle_keys(table, _Survey(scene)))


def off_body(
    row: int, at: Point, body: BodyTraits, centre: complex, angle: float
) -> Iterator[SceneError]:
    """A warning if that end of a link is well off its body, which lies as given."""
    point = (complex(*at) - centre) * cmath.rect(1, -angle)
    gap = distance_outside(point, body.corners or (0j,)) - body.rounding
    if gap > limits.AT_TOLERANCE * body.reach:
        problem = f"this point is {gap:.3g} m off its body"
        yield SceneError(problem, keys=("ends", row, "at"), cure=AT_IS_ABSOLUTE)


class _Survey:
    """What advice on one table needs to know of the rest, each found at most once."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def highest(self) -> dict[str, float]:
        """The most that a surface's coefficients count for. A ball with none sets no bound."""
        balls = self.scene.sources
        stated = {key: [getattr(ball, key) for ball in balls] for key in COEFFICIENTS}
        stated["static_friction"] = [ball.static_friction or ball.friction for ball in balls]
        return {key: max(values) for key, values in stated.items() if values and None not in values}

    @cached_property
    def kinetic_only(self) -> set[float]:
        """The frictions above 0 of the bodies that state no static one."""
        sources = self.scene.sources
        return {each.friction for each in sources if each.friction and each.static_friction is None}

    @cached_property
    def bodies(self) -> dict[str, Body]:
        return {body.name: body for body in self.scene.bodies}

    @cached_property
    def smooth_riders(self) -> set[str]:
        """The bodies on rails that can touch nothing else."""
        scene = self.scene
        if scene.surfaces or (scene.world.ball_collisions and len(scene.sources) > 1):
            return set()
        rails = (joint for joint in scene.joint if joint.kind == "rail" and not joint.breaks)
        return {rail.bodies[0] for rail in rails if not self._reaches_edge(rail)}

    def _reaches_edge(self, rail: Joint) -> bool:
        world, body = self.scene.world, self.bodies.get(rail.bodies[0])
        room = (min(p[n], world.size[n] - p[n]) for p in rail.points for n in (0, 1))
        return body is None or (world.edges == "bounce" and min(room) <= body.reach * NEARLY)

    @cached_property
    def turning_groups(self) -> set[str]:
        """Of the bodies that are free to turn, and that another body can hit."""
        scene = self.scene
        joints = (joint for joint in scene.joint if joint.kind != "hinge" and not joint.breaks)
        held = {joint.bodies[0] for joint in joints if len(joint.bodies) == 1}
        free = (each for each in scene.sources if each.name not in held)
        turning = {each.group for each in free if not isinstance(each, BallTraits) or each.rolls}
        return turning if scene.world.ball_collisions else set()


def _idle_keys(table: Table, survey: _Survey) -> Iterator[SceneError]:
    match table:
        case BodyTraits():
            yield from _idle_in_body(table)
            yield from _idle_among_others(table, survey)
        case Surface():
            yield from _idle_in_surface(table, survey)
        case Link():
            for row, end in enumerate(table.ends):
                if isinstance(end, Attachment) and end.at and (body := survey.bodies.get(end.body)):
                    yield from off_body(row, end.at, body, body.centre, body.start_angle)


def _idle(keys: Keys, reason: str, cure: str) -> SceneError:
    return SceneError(f"this has no effect {reason}", keys=keys, cure=cure)


def _idle_in_body(ball: BodyTraits) -> Iterator[SceneError]:
    if ball.angle and not ball.speed:
        turn = " To turn a box, write rotation." if isinstance(ball, Box) else ""
        yield _idle(("angle",), "without a speed", f"Give speed too: angle is its direction.{turn}")
    if not isinstance(ball, BallTraits):
        return
    if isinstance(ball, Emitter) and ball.spread and not ball.launch_velocity:
        yield _idle(("spread",), "on balls that start at rest", "Give a velocity too.")
    if not ball.rolls and ball.inertia != BallTraits().inertia:
        yield _idle(("inertia",), "with rolls = false", "Remove one of them.")
    if ball.rolling_resistance and not ball.rolls:
        yield _idle(("rolling_resistance",), "with rolls = false", "Use friction.")
    elif ball.rolling_resistance and ball.friction == 0:
        yield _idle(("rolling_resistance",), "with friction = 0", "Give it some friction.")


def _idle_among_others(body: BodyTraits, survey: _Survey) -> Iterator[SceneError]:
    for key in ("friction", "static_friction"):
        if getattr(body, key) and body.name in survey.smooth_riders:
            cure = "Use deceleration, or rest the body on a wall."
            yield _idle((key,), "on a rail, which is smooth", cure)
    is_lock = isinstance(body, BallTraits) and body.sticky and not body.rolls
    if is_lock and any(not group or group != body.group for group in survey.turning_groups):
        problem = "a ball with rolls = false never turns, so nor will a body that it sticks to"
        yield SceneError(problem, keys=("sticky",), cure="Remove rolls to let them turn together.")


def _idle_in_surface(surface: Surface, survey: _Survey) -> Iterator[SceneError]:
    for key, most in survey.highest.items():
        if key == "static_friction" and _states_static_alone(surface, survey):
            continue
        if (value := getattr(surface, key) or 0) > most:
            reason = f"the smaller value counts, and no ball has over {most:g}"
            cure = f"Leave {key} out of the balls, or raise theirs."
            if key == "static_friction":  # their friction stands in for one that is left out
                cure = "Give the balls as much static_friction."
            yield SceneError(f"{value:g} has no effect: {reason}", keys=(key,), cure=cure)
    if not (motion := surface.motion):
        return
    if not (motion.turn or any(motion.shift)):
        problem = "with no turn and no shift, it never moves"
        yield SceneError(problem, keys=("motion", "turn"), cure="Give one of them.")
    elif motion.pivot and not motion.turn:
        yield _idle(("motion", "pivot"), "without a turn", "Give turn too.")
    if motion.key == "right" and motion.drive != "flip":
        yield _idle(("motion", "key"), f"on a {motion.drive} drive", 'Use drive = "flip".')


def _states_static_alone(surface: Surface, survey: _Survey) -> bool:
    """Whether its static friction counts against some body because that states none."""
    if surface.friction is None:
        return bool(surface.actual_friction and survey.kinetic_only)
    return surface.friction in survey.kinetic_only
