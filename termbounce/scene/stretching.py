"""Giving a scene the shape of the canvas."""

import math
from functools import cache

from msgspec.structs import replace

from termbounce.scene import limits
from termbounce.scene.kinds import with_points
from termbounce.scene.resting import is_resting, length_of, surfaces_by_name, with_bodies_resting
from termbounce.scene.schema import REPEATED_TABLES, Bar, Placed, Point, Polygon, Scene, Table

MOST_STRETCH = 4.0  # a sliver of a window gets margins, not a scene beyond recognition


def stretched(scene: Scene, aspect: float) -> Scene:
    """The scene with width over height equal to `aspect`, if it asks to be stretched.

    One side grows and neither shrinks, so whatever fitted still fits. Shapes and speeds stay.
    """
    if not scene.world.stretch or not aspect > 0:
        return scene
    width, height = scene.world.size
    widening = aspect * height / width
    x_scale, y_scale = _growth(widening, width), _growth(1 / widening, height)

    def moved(point: Point) -> Point:
        return point[0] * x_scale, point[1] * y_scale

    def carried(table: Table) -> Table:
        if not isinstance(table, Bar | Polygon):
            return with_points(table, moved)
        centre = table.centre
        shift = complex(*moved((centre.real, centre.imag))) - centre
        return with_points(table, lambda point: (point[0] + shift.real, point[1] + shift.imag))

    tables = {name: tuple(map(carried, getattr(scene, name))) for name in REPEATED_TABLES}
    world = replace(scene.world, size=moved(scene.world.size))
    wider = replace(scene, world=world, view=with_points(scene.view, moved), **tables)
    return _with_bodies_still_on(scene, wider)


def _with_bodies_still_on(scene: Scene, wider: Scene) -> Scene:
    """A body that was `on` a surface is the same share of the way along it."""
    before, after = surfaces_by_name(scene), surfaces_by_name(wider)

    @cache
    def growth(name: str) -> float:
        return length_of(after[name][0]) / length_of(before[name][0])

    def kept(old: Table, new: Table) -> Table:
        if not (isinstance(old, Placed) and old.on in before and is_resting(old)):
            return new
        return replace(old, along=old.along and old.along * growth(old.on))

    tables = {
        name: tuple(map(kept, getattr(scene, name), getattr(wider, name)))
        for name in REPEATED_TABLES
    }
    return with_bodies_resting(replace(wider, **tables))


def _growth(wanted: float, side: float) -> float:
    return max(1.0, min(wanted, MOST_STRETCH, math.nextafter(limits.LARGEST / side, 0)))
