"""Values that a scene may hold, but that cannot do what their writer expects."""

from collections.abc import Iterator

from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.schema import REPEATED_TABLES, BallTraits, Scene, Surface, Table

COEFFICIENTS = ("friction", "restitution")  # at a contact, the smaller of the two counts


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
    """Among the scene's balls or, with none, for the plain ball that a user will add."""
    balls = (*scene.ball, *scene.swarm, *scene.emitter) or (BallTraits(),)
    return {key: max(getattr(ball, key) for ball in balls) for key in COEFFICIENTS}


def _idle_keys(table: Table, highest: dict[str, float]) -> Iterator[SceneError]:
    if not isinstance(table, Surface):
        return
    for key, most in highest.items():
        if (value := getattr(table, key) or 0) > most:
            reason = f"the smaller value counts, and no ball has over {most:g}"
            cure = f"Give the balls {key} = {value:g} too."
            yield SceneError(f"{value:g} has no effect: {reason}", keys=(key,), cure=cure)
    if (motion := table.motion) and not (motion.turn or any(motion.shift)):
        problem = "with no turn and no shift, it never moves"
        yield SceneError(problem, keys=("motion", "turn"), cure="Give one of them.")
