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
    Link,
    Point,
    Scene,
    Surface,
    Table,
)

COEFFICIENTS = ("friction", "restitution")  # where both sides state one, the smaller counts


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
    def bodies(self) -> dict[str, Body]:
        return {body.name: body for body in self.scene.bodies}


def _idle_keys(table: Table, survey: _Survey) -> Iterator[SceneError]:
    match table:
        case BodyTraits():
            yield from _idle_in_body(table)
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


def _idle_in_surface(surface: Surface, survey: _Survey) -> Iterator[SceneError]:
    for key, most in survey.highest.items():
        if (value := getattr(surface, key) or 0) > most:
            reason = f"the smaller value counts, and no ball has over {most:g}"
            cure = f"Leave {key} out of the balls, or raise theirs."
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
