"""Values that a scene may hold, but that cannot do what their writer expects."""

from collections.abc import Iterator

from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.schema import (
    REPEATED_TABLES,
    BallTraits,
    BodyTraits,
    Box,
    Emitter,
    Scene,
    Surface,
    Table,
)

COEFFICIENTS = ("friction", "restitution")  # where both sides state one, the smaller counts


def warnings(scene: Scene) -> list[SceneError]:
    """Errors to show and not raise: one for each key, at the first table where it is idle."""
    highest = _highest_coefficients(scene)
    by_key: dict[Keys, list[tuple[Keys, SceneError]]] = {}
    for kind in REPEATED_TABLES:
        for row, table in enumerate(getattr(scene, kind)):
            for warning in _idle_keys(table, highest):
                by_key.setdefault(warning.keys, []).append(((kind, row), warning))
    found = []
    for (home, first), *others in by_key.values():
        problem = first.problem + (f" (and so for {len(others):,} more)" if others else "")
        found.append(SceneError(problem, keys=home + first.keys, cure=first.cure))
    return found


def warnings_on(table: Table, scene: Scene) -> list[SceneError]:
    """Likewise for one table. Each has the way from it to the key at fault as its `keys`."""
    return list(_idle_keys(table, _highest_coefficients(scene)))


def _highest_coefficients(scene: Scene) -> dict[str, float]:
    """The most that a surface's can count for. A ball that states none sets no bound."""
    balls = scene.sources
    stated = {key: [getattr(ball, key) for ball in balls] for key in COEFFICIENTS}
    stated["static_friction"] = [ball.static_friction or ball.friction for ball in balls]
    return {key: max(values) for key, values in stated.items() if values and None not in values}


def _idle_keys(table: Table, highest: dict[str, float]) -> Iterator[SceneError]:
    match table:
        case BodyTraits():
            yield from _idle_in_body(table)
        case Surface():
            yield from _idle_in_surface(table, highest)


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


def _idle_in_surface(surface: Surface, highest: dict[str, float]) -> Iterator[SceneError]:
    for key, most in highest.items():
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
