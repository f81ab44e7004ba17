"""From the plain data of a scene file to a scene that makes sense as a whole."""

import math
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError, suggestion
from termbounce.scene.explanations import shown
from termbounce.scene.links import check_joints, check_links
from termbounce.scene.params import params_from_data
from termbounce.scene.resting import with_bodies_resting
from termbounce.scene.rules import placed
from termbounce.scene.schema import (
    FORMAT,
    REPEATED_TABLES,
    SINGLE_TABLES,
    Arc,
    Gate,
    Peg,
    Scene,
    Table,
    Wall,
    WorldSettings,
    names_of,
)
from termbounce.scene.tables import NO_PARAMS, Params, table_from_data

TABLES = SINGLE_TABLES | REPEATED_TABLES
BODY_KINDS = ("ball", "box", "bar", "polygon")
COUNTED_KINDS = ("link", "joint", "swarm", "emitter", "drain", "gate")


def scene_from_data(data: Mapping[str, Any]) -> Scene:
    """Check the types, ranges and sense of data as `tomllib` gives it."""
    scene = settings_from_data(data)
    world, params = scene.world, scene.values
    lists = {name: _list_of_tables(name, data.get(name, ())) for name in REPEATED_TABLES}
    _check_lengths(lists)
    tables = {
        name: tuple(table_at(name, each, world, row, params) for row, each in enumerate(rows))
        for name, rows in lists.items()
    }
    scene = with_bodies_resting(replace(scene, **tables))
    check_whole(scene)
    return scene


def settings_from_data(data: Mapping[str, Any]) -> Scene:
    """A scene of all but the repeated tables: the heading, the params, the world and so on."""
    _check_format(data.get("format"))
    heading = {key: data[key] for key in data if key not in TABLES and key != "params"}
    scene = table_from_data(Scene, heading)
    scene = replace(scene, params=params_from_data(data.get("params", {})))
    for name in SINGLE_TABLES:
        scene = replace(scene, **{name: _single(name, data.get(name, {}), scene)})
    return scene


def table_at(
    kind: str,
    data: Mapping[str, Any],
    world: WorldSettings,
    row: int | None = None,
    params: Params = NO_PARAMS,
) -> Table:
    """One table, checked as far as it can be alone. Errors name its `row`, if it has one."""
    keys: Keys = (kind,) if kind in SINGLE_TABLES else () if row is None else (kind, row)
    return placed(table_from_data(TABLES[kind], data, keys, params), world, keys)


def _check_format(version: object) -> None:
    """First of all, since a newer file's keys would only be called unknown."""
    if isinstance(version, int | float) and FORMAT < version < math.inf:
        problem = f"the file has format {shown(version)}, newer than this termbounce's {FORMAT}"
        raise SceneError(problem, keys=("format",), cure="Upgrade termbounce to read it.")


def _single(name: str, data: object, scene: Scene) -> Table:
    if not isinstance(data, Mapping):
        cure = f"Start it with [{name}], in single brackets."
        raise SceneError(f"a scene has one {name}, which is a table", keys=(name,), cure=cure)
    return table_at(name, data, scene.world, params=scene.values)


def _list_of_tables(name: str, data: object) -> list[Mapping[str, Any]]:
    if not isinstance(data, list | tuple) or not all(isinstance(each, Mapping) for each in data):
        found = f"[{name}], in single brackets," if isinstance(data, Mapping) else shown(data)
        cure = f"Start each {name} with [[{name}]], in double brackets."
        raise SceneError(f"{found} is not a list of tables", keys=(name,), cure=cure)
    return list(data)


def _check_lengths(lists: Mapping[str, Any]) -> None:
    check_totals(balls=sum(len(lists[name]) for name in BODY_KINDS))
    check_totals(**{f"{name}s": len(lists[name]) for name in COUNTED_KINDS})


def check_totals(keys: Keys = (), /, **counts: int) -> None:
    """Refuse too many of anything. What is not listed here is limited as sources are."""
    totals = {
        "balls": ("balls", limits.MAX_BALLS),
        "segments": ("wall segments and pegs, with arcs and gates,", limits.MAX_SEGMENTS),
        "links": ("links", limits.MAX_LINKS),
        "joints": ("joints", limits.MAX_JOINTS),
        "attracting": ("balls that attract each other", limits.MAX_ATTRACTING),
        "tables": ("tables", limits.MAX_TABLES),
    }
    for total, count in counts.items():
        things, limit = totals.get(total, (total, limits.MAX_SOURCES))
        if count > limit:
            problem = f"{count:,} {things} are too many"
            raise SceneError(problem, keys=keys, cure=f"The limit is {limit:,}.")


def segment_count(table: Wall | Peg | Arc | Gate) -> int:
    """How much of the limit on segments it uses."""
    if isinstance(table, Wall | Gate):
        return len(table.points) - 1 + (isinstance(table, Wall) and table.closed)
    return 1


def check_whole(scene: Scene) -> None:
    """What must hold between tables, each of which is sound."""
    _check_lengths({name: getattr(scene, name) for name in REPEATED_TABLES})
    balls = len(scene.bodies) + sum(swarm.count for swarm in scene.swarm)
    check_totals(balls=balls, segments=sum(map(segment_count, (*scene.surfaces, *scene.gate))))
    if scene.world.attraction:
        check_totals(("world", "attraction"), attracting=balls)
    _check_unique("drain", scene.drain_names)
    _check_unique("gate", scene.gate_names)
    check_links(scene)
    check_joints(scene)
    _check_discrete(scene)
    if scene.world.stretch and (things := why_not_stretch(scene)):
        problem = f"a scene with {things} cannot stretch, which would bend circles and lengths"
        raise SceneError(problem, keys=("world", "stretch"), cure="Remove stretch.")
    if (name := scene.view.select) and name not in scene.ball_names:
        cure = suggestion(name, scene.ball_names) or "Give a body that name."
        raise SceneError(f"no body is named {shown(name)}", keys=("view", "select"), cure=cure)
    _check_game(scene)


def _check_discrete(scene: Scene) -> None:
    if not (scene.box or scene.bar or scene.polygon):
        return
    for kind in ("ball", "swarm", "emitter"):
        for row, source in enumerate(getattr(scene, kind)):
            if source.method == "discrete":
                problem = "the discrete method knows only discs, and no box, bar or polygon"
                cure = 'Write method = "continuous".'
                raise SceneError(problem, keys=(kind, row, "method"), cure=cure)


def _check_game(scene: Scene) -> None:
    game = scene.game
    wanted: list[tuple[Keys, str]] = [(("lose",), game.lose), (("win",), game.win)]
    wanted = [(keys, name) for keys, name in wanted if name]
    wanted += [(("points", row, "name"), award.name) for row, award in enumerate(game.points)]
    if not wanted:
        return
    kinds = ("wall", "peg", "arc", "gate", "drain")
    names = {name for kind in kinds for name in names_of(kind, getattr(scene, kind))}
    names = (names | scene.ball_names | {"edges"}) - {""}
    for keys, name in wanted:
        if name not in names:
            problem = f"no surface, gate, drain or body is named {shown(name)}"
            cure = suggestion(name, names) or "Give one of them that name."
            raise SceneError(problem, keys=("game", *keys), cure=cure)


def why_not_stretch(scene: Scene) -> str:
    """What the scene holds that stretching would spoil, or "" if nothing."""
    reasons = {
        "arcs": scene.arc,
        "links": scene.link,
        "joints": scene.joint,
        "stated angles": any(wall.angle for wall in scene.wall),
        "motion": any(surface.motion for surface in scene.surfaces),
        "attraction": scene.world.attraction or any(peg.pull for peg in scene.peg),
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _check_unique(kind: str, names: tuple[str, ...]) -> None:
    first_with: dict[str, int] = {}
    for row, name in enumerate(names):
        if first_with.setdefault(name, row) != row:
            problem = f"{shown(name)} is already the name of {kind} number {first_with[name] + 1}"
            cure = f"Give each {kind} its own name."
            raise SceneError(problem, keys=(kind, row, "name"), cure=cure)
