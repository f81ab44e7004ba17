"""Where a body starts that is given as `on` a surface, so far `along` it."""

import cmath
import math
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from termbounce.scene.errors import Keys, SceneError, suggestion
from termbounce.scene.explanations import shown
from termbounce.scene.rules import placed
from termbounce.scene.schema import REPEATED_TABLES, Arc, Placed, Scene, Wall, names_of
from termbounce.scene.tables import is_as_derived, with_derived

T = TypeVar("T", bound=Placed)

FLOOR = "floor"
USUAL_ALONG = 1.0  # m
SLACK = 1e-9  # of a surface's length, by which `along` may pass its end


class Foothold(NamedTuple):
    point: complex
    normal: complex  # toward the upper side


def with_bodies_resting(scene: Scene) -> Scene:
    """The scene with a position for each body that is `on` something."""
    changes = {}
    for kind, table in REPEATED_TABLES.items():
        bodies = getattr(scene, kind)
        if issubclass(table, Placed) and any(body.on is not None for body in bodies):
            surfaces = surfaces_by_name(scene)
            changes[kind] = tuple(
                _resting(body, surfaces, scene, (kind, row)) if is_resting(body) else body
                for row, body in enumerate(bodies)
            )
    return replace(scene, **changes) if changes else scene


def is_resting(body: Placed) -> bool:
    """Whether `on` says where it is. It no longer does once a program has moved the body."""
    return body.on is not None and is_as_derived(body)


def surfaces_by_name(scene: Scene) -> dict[str, list[Wall | Arc]]:
    """What a body can be `on`."""
    surfaces: dict[str, list[Wall | Arc]] = {}
    for kind in ("wall", "arc"):
        tables = getattr(scene, kind)
        for name, table in zip(names_of(kind, tables), tables, strict=True):
            surfaces.setdefault(name, []).append(table)
    if scene.world.edges == "bounce":
        surfaces.setdefault(FLOOR, [Wall(points=((0.0, 0.0), (scene.world.size[0], 0.0)))])
    return surfaces


def length_of(surface: Wall | Arc) -> float:
    if isinstance(surface, Arc):
        return surface.radius * math.radians(surface.sweep)
    return sum(math.dist(*segment) for segment in surface.segments)


def foothold(surface: Wall | Arc, along: float) -> Foothold:
    if isinstance(surface, Arc):
        angle = math.radians(surface.angles[0]) + along / surface.radius
        point = complex(*surface.position) + cmath.rect(surface.radius, angle)
        left = -cmath.rect(1, angle)
        # Where an arc is upright, its upper side is that of the stretch toward its middle.
        nudge = math.copysign(1e-6, length_of(surface) / 2 - along)
        is_left_up = math.sin(angle + nudge) < 0
    else:
        for segment in surface.segments:
            start, end = (complex(*each) for each in segment)
            heading = (end - start) / abs(end - start)
            point, left = start + along * heading, 1j * heading
            if (along := along - abs(end - start)) <= 0:
                break
        is_left_up = left.imag >= 0
    return Foothold(point, left if is_left_up or surface.one_way else -left)


def _resting(body: T, surfaces: dict[str, list[Wall | Arc]], scene: Scene, keys: Keys) -> T:
    surface = _surface_named(body.on or "", surfaces, (*keys, "on"))
    length = length_of(surface)
    along = min(USUAL_ALONG, length / 2) if body.along is None else body.along
    if along > length * (1 + SLACK):
        problem = f"{along:g} m is past the end of {shown(body.on)}"
        raise SceneError(problem, keys=(*keys, "along"), cure=f"Give at most {length:g} m.")
    point, normal = foothold(surface, along)
    height = body.rounding + max((-corner.imag for corner in body.corners), default=0.0)
    centre = point + height * normal
    derived: dict[str, Any] = {"position": (centre.real, centre.imag)}
    if body.corners:
        derived["rotation"] = math.degrees(cmath.phase(normal / 1j))
    return placed(with_derived(body, derived), scene.world, keys)


def _surface_named(name: str, surfaces: dict[str, list[Wall | Arc]], keys: Keys) -> Wall | Arc:
    found = surfaces.get(name) or (surfaces.get(FLOOR, []) if name.lower() == FLOOR else [])
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"{len(found):,} surfaces are named {shown(name)}"
        raise SceneError(problem, keys=keys, cure="Give the one that you mean its own name.")
    if name.lower() == FLOOR:
        cure = 'Set [world] edges to "bounce", or add a wall with this name.'
        raise SceneError("this world has no floor", keys=keys, cure=cure)
    cure = suggestion(name, surfaces) or 'Give a wall or an arc that name, or write "floor".'
    raise SceneError(f"no wall or arc is named {shown(name)}", keys=keys, cure=cure)
