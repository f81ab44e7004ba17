"""From the plain data of a scene file to a scene that makes sense as a whole."""

import math
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from termbounce.scene.bulk import check_totals
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.explanations import shown
from termbounce.scene.schema import (
    FORMAT,
    REPEATED_TABLES,
    SINGLE_TABLES,
    Ball,
    BallTraits,
    Drain,
    Emitter,
    Point,
    Region,
    Scene,
    Swarm,
    Table,
    View,
    Wall,
    WorldSettings,
)
from termbounce.scene.tables import table_from_data


def scene_from_data(data: Mapping[str, Any]) -> Scene:
    """Check the types, ranges and geometry of data as `tomllib` gives it."""
    _check_format(data.get("format"))
    top = {key: data[key] for key in data if key not in SINGLE_TABLES | REPEATED_TABLES}
    scene = table_from_data(Scene, top)
    world = _world_from(data.get("world", {}))
    tables = {name: _tables_from(name, data.get(name, []), world) for name in REPEATED_TABLES}
    scene = replace(scene, world=world, view=table_from_data(View, data.get("view", {})), **tables)
    check_totals(
        balls=len(scene.ball) + sum(swarm.count for swarm in scene.swarm),
        segments=len(scene.peg) + sum(len(wall.points) - 1 + wall.closed for wall in scene.wall),
        swarms=len(scene.swarm),
        emitters=len(scene.emitter),
        drains=len(scene.drain),
    )
    _check_drain_names(scene)
    return scene


def _check_format(version: object) -> None:
    """First of all, since a newer file's keys would only be called unknown."""
    if isinstance(version, int | float) and FORMAT < version < math.inf:
        problem = f"the file has format {shown(version)}, newer than this termbounce's {FORMAT}"
        raise SceneError(problem, keys=("format",), cure="Upgrade termbounce to read it.")


def _world_from(data: object) -> WorldSettings:
    if not isinstance(data, dict):
        cure = "Start it with [world], in single brackets."
        raise SceneError("a scene has one world, which is a table", keys=("world",), cure=cure)
    return table_from_data(WorldSettings, data, ("world",))


def _tables_from(name: str, data: object, world: WorldSettings) -> tuple[Table, ...]:
    if not isinstance(data, list | tuple) or not all(isinstance(each, dict) for each in data):
        found = f"[{name}], in single brackets," if isinstance(data, dict) else shown(data)
        cure = f"Start each {name} with [[{name}]], in double brackets."
        raise SceneError(f"{found} is not a list of tables", keys=(name,), cure=cure)
    kind = REPEATED_TABLES[name]
    return tuple(
        _placed(table_from_data(kind, each, (name, index)), world, (name, index))
        for index, each in enumerate(data)
    )


def _placed(table: Table, world: WorldSettings, keys: Keys) -> Table:
    """The table once its geometry is checked, with its region's lower left corner first."""
    if isinstance(table, BallTraits):
        check_ball_fits(table, world, keys)
    if isinstance(table, Wall) and len(set(table.points)) < 2:
        cure = "Give at least two different points, like points = [[1, 6], [8, 3]]."
        raise SceneError("a wall needs more than one point", keys=(*keys, "points"), cure=cure)
    if isinstance(table, Swarm) and table.region is not None:
        return replace(table, region=_part_inside(table.region, world, (*keys, "region")))
    if isinstance(table, Drain):
        return replace(table, region=_ordered(table.region, (*keys, "region")))
    return table


def check_ball_fits(ball: BallTraits, world: WorldSettings, keys: Keys = ()) -> None:
    """Refuse a ball that is wider than the world or has its centre outside."""
    width, height = world.size
    if 2 * ball.radius > min(width, height):
        problem = f"a ball of radius {ball.radius:g} is too big for the {_named(world)}"
        cure = f"Give at most {min(width, height) / 2:g}, or a larger [world] size."
        raise SceneError(problem, keys=(*keys, "radius"), cure=cure)
    if isinstance(ball, Ball | Emitter):
        x, y = ball.position
        if not (0 <= x <= width and 0 <= y <= height):
            raise _outside(ball.position, world, (*keys, "position"))


def _ordered(region: Region, keys: Keys) -> Region:
    (left, right), (bottom, top) = (sorted(ends) for ends in zip(*region, strict=True))
    if left == right or bottom == top:
        cure = "Give two opposite corners of a rectangle."
        raise SceneError(f"{shown(region)} has no area", keys=keys, cure=cure)
    return (left, bottom), (right, top)


def _part_inside(region: Region, world: WorldSettings, keys: Keys) -> Region:
    (left, bottom), (right, top) = _ordered(region, keys)
    width, height = world.size
    if right <= 0 or top <= 0 or left >= width or bottom >= height:
        raise _outside(region, world, keys)
    return (max(left, 0.0), max(bottom, 0.0)), (min(right, width), min(top, height))


def _outside(place: Point | Region, world: WorldSettings, keys: Keys) -> SceneError:
    width, height = world.size
    cure = f"Keep x from 0 to {width:g} and y from 0 to {height:g}, or give a larger [world] size."
    return SceneError(f"{shown(place)} is outside the {_named(world)}", keys=keys, cure=cure)


def _named(world: WorldSettings) -> str:
    return "{:g} by {:g} m world".format(*world.size)


def _check_drain_names(scene: Scene) -> None:
    first_with: dict[str, int] = {}
    for index, name in enumerate(scene.drain_names):
        if first_with.setdefault(name, index) != index:
            problem = f"{shown(name)} is already the name of drain number {first_with[name] + 1}"
            cure = "Give each drain its own name."
            raise SceneError(problem, keys=("drain", index, "name"), cure=cure)
