"""Values that a scene may hold, but that cannot do what their writer expects."""

from collections.abc import Iterator

from termbounce.scene.errors import SceneError
from termbounce.scene.schema import REPEATED_TABLES, BallTraits, Scene, Surface, Table

COEFFICIENTS = ("friction", "restitution")  # at a contact, the smaller of the two counts


def warnings(scene: Scene) -> list[SceneError]:
    """Errors to show and not raise: for each coefficient, the first surface where it is idle."""
    found = []
    for key in COEFFICIENTS:
        highest = _highest(key, scene)
        if idle := list(_idle_surfaces(key, highest, scene)):
            (kind, row, surface), others = idle[0], len(idle) - 1
            problem, cure = _words(key, surface, highest)
            problem += f" (and so for {others:,} more)" if others else ""
            found.append(SceneError(problem, keys=(kind, row, key), cure=cure))
    return found


def warnings_on(table: Table, scene: Scene) -> list[SceneError]:
    """Likewise for one table. Each has the key at fault as its `keys`."""
    found = []
    for key in COEFFICIENTS if isinstance(table, Surface) else ():
        if _is_idle(key, table, highest := _highest(key, scene)):
            problem, cure = _words(key, table, highest)
            found.append(SceneError(problem, keys=(key,), cure=cure))
    return found


def _highest(key: str, scene: Scene) -> float:
    """Among the scene's balls or, with none, for the plain ball that a user will add."""
    balls = (*scene.ball, *scene.swarm, *scene.emitter) or (BallTraits(),)
    return float(max(getattr(ball, key) for ball in balls))


def _is_idle(key: str, table: Table, highest: float) -> bool:
    return isinstance(table, Surface) and (getattr(table, key) or 0) > highest


def _idle_surfaces(key: str, highest: float, scene: Scene) -> Iterator[tuple[str, int, Table]]:
    for kind in REPEATED_TABLES:
        for row, table in enumerate(getattr(scene, kind)):
            if _is_idle(key, table, highest):
                yield kind, row, table


def _words(key: str, surface: Table, highest: float) -> tuple[str, str]:
    value = getattr(surface, key)
    problem = f"{value:g} has no effect: the smaller value counts, and no ball has over {highest:g}"
    return problem, f"Give the balls {key} = {value:g} too."
