"""Where a body starts that is given as `on` a surface, so far `along` it."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from termbounce.scene.errors import Keys, SceneError, suggestion
from termbounce.scene.explanations import shown
from termbounce.scene.rules import placed
from termbounce.scene.schema import REPEATED_TABLES, Arc, Placed, Scene, Wall, names_of
from termbounce.scene.tables import is_as_derived, with_derived

FLOOR = "floor"
USUAL_ALONG = 1.0  # m
SLACK = 1e-9  # of a surface's length, by which `along` may pass its end


def with_bodies_resting(scene: Scene) -> Scene:
    """The scene with a position for each body that is `on` something."""
    changes = {}
    for kind, table in REPEATED_TABLES.items():
        bodies = getattr(scene, kind)
        if issubclass(table, Placed) and any(body.on is not None for body in bodies):
            surfaces, tracks = surfaces_by_name(scene), dict[str, Track]()
            for row, body in enumerate(bodies):
                if body.on not in tracks and is_resting(body):
                    tracks[body.on] = Track(_surface_named(body.on, surfaces, (kind, row, "on")))
            changes[kind] = tuple(
                _resting(body, tracks[body.on], scene, (kind, row)) if is_resting(body) else body
                for row, body in enumerate(bodies)
            )
    return replace(scene, **changes) if changes else scene


def set_on(body: Placed, scene: Scene, surfaces: Iterable[tuple[str, Wall | Arc]]) -> Placed:
    """One body put `on` one of these named surfaces or the floor, and then no longer tied to it."""
    track = Track(_surface_named(body.on or "", _by_name(surfaces, scene), ("on",)))
    body = _resting(body, track, scene, ())
    formulas = tuple(each for each in body.formulas if each[1] is not None and each[0] != "along")
    return replace(body, on=None, along=None, formulas=formulas)


def is_resting(body: Placed) -> bool:
    """Whether `on` says where it is. It no longer does once a program has moved the body."""
    return body.on is not None and is_as_derived(body)


def surfaces_by_name(scene: Scene) -> dict[str, list[Wall | Arc]]:
    """What a body can be `on`."""
    names = *names_of("wall", scene.wall), *names_of("arc", scene.arc)
    tables: tuple[Wall | Arc, ...] = *scene.wall, *scene.arc
    return _by_name(zip(names, tables, strict=True), scene)


def _by_name(named: Iterable[tuple[str, Wall | Arc]], scene: Scene) -> dict[str, list[Wall | Arc]]:
    surfaces: dict[str, list[Wall | Arc]] = {}
    for name, table in named:
        surfaces.setdefault(name, []).append(table)
    if scene.world.edges == "bounce":
        surfaces.setdefault(FLOOR, [Wall(points=((0.0, 0.0), (scene.world.size[0], 0.0)))])
    return surfaces


def length_of(surface: Wall | Arc) -> float:
    return Track(surface).length


class Track:
    """A wall or an arc, measured from its start."""

    def __init__(self, surface: Wall | Arc) -> None:
        self._surface = surface
        self._segments = surface.segments if isinstance(surface, Wall) else []
        self._marks = [0.0, *accumulate(math.dist(*segment) for segment in self._segments)]
        self.length = self._marks[-1]
        if isinstance(surface, Arc):
            self.length = surface.radius * math.radians(surface.sweep)

    def foothold(self, along: float) -> tuple[complex, complex]:
        """The point so far along it, and the normal toward its upper side."""
        surface = self._surface
        if isinstance(surface, Arc):
            angle = math.radians(surface.angles[0]) + along / surface.radius
            left = -cmath.rect(1, angle)
            point = complex(*surface.position) - surface.radius * left
            # Where an arc is upright, its upper side is that of the stretch toward its middle.
            is_left_up = math.sin(angle + math.copysign(SLACK, self.length / 2 - along)) < 0
        else:
            row = bisect_left(self._marks, along, 1, len(self._segments)) - 1
            start, end = (complex(*each) for each in self._segments[row])
            heading = (end - start) / abs(end - start)
            point, left = start + (along - self._marks[row]) * heading, 1j * heading
            is_left_up = left.imag >= 0
        return point, left if is_left_up or surface.one_way else -left


def _resting(body: Placed, track: Track, scene: Scene, keys: Keys) -> Placed:
    length = track.length
    along = min(USUAL_ALONG, length / 2) if body.along is None else body.along
    if along > length * (1 + SLACK):
        problem = f"{along:g} m is past the end of {shown(body.on)}"
        raise SceneError(problem, keys=(*keys, "along"), cure=f"Give at most {length:g} m.")
    point, normal = track.foothold(along)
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
