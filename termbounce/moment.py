"""A running world as a scene that starts from this moment."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, count, pairwise
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import replace

from termbounce.physics.readings import JointReading, LinkReading, SurfaceReading
from termbounce.physics.simulation import Simulation
from termbounce.scene.expressions import WORD
from termbounce.scene.kinds import KIND_NAMES, keys_of, with_points
from termbounce.scene.limits import MAX_SPIN
from termbounce.scene.links import end_without_tangent
from termbounce.scene.schema import (
    REPEATED_TABLES,
    Arc,
    Attachment,
    Ball,
    BallTraits,
    Body,
    BodyTraits,
    Box,
    Game,
    Joint,
    Law,
    Link,
    LinkEnd,
    Peg,
    Point,
    Scene,
    Table,
    Wall,
    WorldSettings,
    names_of,
)
from termbounce.scene.tables import stated
from termbounce.scene.validation import scene_from_data

T = TypeVar("T", bound=BodyTraits)
S = TypeVar("S", bound=Wall | Peg | Arc)
Origins = dict[str, list[int | None]]
NOISE = 1e-9  # of a length or a period: a smaller difference is none


class Moment(NamedTuple):
    """Its scene is for `stated` to write out. Only what is read back from that can run."""

    scene: Scene
    origins: Origins  # each table's row in the scene that the world started from, if it has one


def scene_at(simulation: Simulation) -> Scene:
    """The clock, the tallies and the random numbers start afresh in it."""
    return scene_from_data(stated(moment_of(simulation).scene))


def start_of(scene: Scene) -> Moment:
    return Moment(scene, {kind: [*range(len(getattr(scene, kind)))] for kind in REPEATED_TABLES})


def moment_of(simulation: Simulation, *, is_refereed: bool = False) -> Moment:
    """`is_refereed` if its `[game]` is being played, as it is in the app."""
    start, links, joints = simulation.scene, simulation.links(), simulation.joints()
    bodies = {id_: _body(simulation, row) for row, id_ in enumerate(simulation.balls.id.tolist())}
    joined = [*chain(*(link.bodies for link in links), *(each.bodies for each in joints))]
    in_swarms = [None] * sum(swarm.count for swarm in start.swarm)
    listed = (*start.ball, *in_swarms, *start.bodies[len(start.ball) :])
    if is_refereed and start.game != Game():
        bodies = _ready_to_serve(simulation, bodies, listed, joined)
    _name_apart(bodies, joined)
    emitters = (_later(emitter, simulation.time) for emitter in simulation.emitters())
    # For each run of ids: the tables that had them at the start, and those that have them now.
    runs: list[tuple[Iterable[Table | None], Mapping[int, Table]]] = [
        (listed, bodies),
        (start.surfaces, {each.id: _surface(simulation, each) for each in simulation.surfaces()}),
        (start.link, {link.id: _link(link, bodies, start.world) for link in links}),
        (start.joint, {joint.id: _joint(joint, bodies) for joint in joints}),
        (start.emitter, dict(enumerate(emitters))),
        *((tables, dict(enumerate(tables))) for tables in (start.drain, start.gate)),
    ]
    tables: dict[str, list[Table]] = {kind: [] for kind in REPEATED_TABLES}
    origins: Origins = {kind: [] for kind in REPEATED_TABLES}
    for written, present in runs:
        rows = _rows_by_id(written)
        for id_, table in present.items():
            tables[KIND_NAMES[type(table)]].append(table)
            origins[KIND_NAMES[type(table)]].append(rows.get(id_))

    # Stretching it again would pull a pile apart, and `repeat` was timed for the old start.
    world = replace(start.world, gravity=_pair(simulation.gravity), stretch=False)
    scene = replace(start, world=world, **{kind: tuple(tables[kind]) for kind in tables})
    select = start.view.select if start.view.select in {*scene.ball_names, ""} else None
    view = replace(start.view, select=select, repeat=None)
    game = with_names(start.game, _new_names(start, scene, origins) if start.game != Game() else {})
    return Moment(replace(scene, view=view, game=game), origins)


def _rows_by_id(tables: Iterable[Table | None]) -> dict[int, int]:
    """Ids run through several kinds, and rows through each one."""
    counters = {kind: count() for kind in KIND_NAMES}
    return {id_: next(counters[type(table)]) for id_, table in enumerate(tables) if table}


def _pair(vector: complex) -> Point:
    return vector.real + 0.0, vector.imag + 0.0


# Bodies


def _body(simulation: Simulation, row: int) -> Body:
    balls, size = simulation.balls, simulation.size
    traits = simulation.traits_of(int(balls.id[row]))
    body = traits if isinstance(traits, Body) else _as_ball(traits)
    centre, velocity = complex(balls.position[row]), complex(balls.velocity[row])
    if simulation.scene.world.edges != "open":  # The discrete method can leave one outside.
        centre = complex(min(max(centre.real, 0), size.real), min(max(centre.imag, 0), size.imag))
    angle = float(balls.angle[row])
    rotation = math.degrees(angle)  # what its `rotation` no longer counts
    if isinstance(body, Box) and angle != body.start_angle:
        body = replace(body, rotation=math.remainder(rotation, 360))
    if isinstance(body, Ball | Box):
        rotation -= getattr(body, "rotation", 0)
        body = replace(body, position=_pair(centre))
    elif angle or centre != body.centre:
        was, turn = body.centre, cmath.rect(1, angle)
        body = with_points(body, lambda point: _pair(centre + turn * (complex(*point) - was)))
    # An impact can pass the limits of a file, which would then lose the whole world.
    world = simulation.scene.world
    velocity /= max(abs(velocity) / world.top_speed, 1)
    spin = float(balls.spin[row])
    spin /= max(abs(spin) * world.time_scale / MAX_SPIN, 1)
    if velocity != body.launch_velocity:
        body = replace(body, velocity=_pair(velocity), speed=0.0, angle=None)
    return _later(replace(body, spin=spin), simulation.time, rotation)


def _ready_to_serve(
    simulation: Simulation,
    bodies: dict[int, Body],
    listed: Iterable[Body | None],
    joined: Iterable[int | None],
) -> dict[int, Body]:
    """A game serves a body as it is written, so those that are or may be lost stay as written."""
    can_lose, held = bool(simulation.scene.game.lose), set(joined)
    served = {
        id_: body
        for id_, body in enumerate(listed)
        if body and id_ not in held and (can_lose or id_ not in bodies)
    }
    starts = {(body.name, body.centre) for body in served.values()}

    def was_served(id_: int) -> bool:
        table = simulation.traits_of(id_)
        return isinstance(table, Body) and (table.name, table.centre) in starts

    others = {id_: body for id_, body in bodies.items() if id_ in held or not was_served(id_)}
    return dict(sorted((others | served).items()))


def _as_ball(traits: BodyTraits) -> Ball:
    """One that came from a swarm or an emitter."""
    values = {key: getattr(traits, key) for key in keys_of(BallTraits)}
    formulas = tuple(formula for formula in traits.formulas if formula[0] in values)
    return Ball(position=(0.0, 0.0), formulas=formulas, **values)


def _later(body: T, time: float, rotation: float = 0.0) -> T:
    """With its force laws going on from here, though `t` and `rotation` start again."""
    if Law not in map(type, (*body.force, body.torque)):
        return body
    offsets = {"t": time, "rotation": round(rotation, 9)}

    def word_later(word: str) -> str:
        offset = offsets.get(word)
        return f"({word} {'-' if offset < 0 else '+'} {abs(offset)})" if offset else word

    def later(written: Any) -> Any:
        if isinstance(written, list):
            return tuple(map(later, written))
        if isinstance(written, str):
            return Law(WORD.sub(lambda found: word_later(found[0]), written), ())
        return written

    laws = {key: later(value) for key, value in stated(body).items() if key in ("force", "torque")}
    return replace(body, **laws)


# What holds them


def _name_apart(bodies: dict[int, Body], joined: Iterable[int | None]) -> None:
    """A link or a joint finds its body by a name that no other has."""
    counts = Counter(body.name for body in bodies.values())
    for id_ in joined:
        if id_ is not None and (not (name := bodies[id_].name) or counts[name] > 1):
            stem = name or KIND_NAMES[type(bodies[id_])]
            name = next(name for n in count(id_ + 1) if not counts[name := f"{stem}{n}"])
            bodies[id_], counts[name] = replace(bodies[id_], name=name), 1


def _link(link: LinkReading, bodies: Mapping[int, Body], world: WorldSettings) -> Link:
    def end_now(end: LinkEnd, id_: int | None, place: complex) -> LinkEnd:
        if isinstance(end, Attachment) and id_ is not None:
            return replace(end, body=bodies[id_].name, at=end.at and _pair(place))
        return end if id_ is None else bodies[id_].name

    table = link.table
    first, last = map(end_now, table.ends, link.bodies, (link.path[0], link.path[-1]))
    table = replace(table, ends=(first, last))
    span, length = sum(abs(b - a) for a, b in pairwise(link.path)), link.rest_length
    if any(isinstance(end, Attachment) and end.wound for end in table.ends):
        length = span + max(link.rest_length - link.length, 0.0)  # what is not on the drum
        table = _tied_if_drawn_in(table, link, bodies, world)
    implied = span if table.length is None else table.length
    fits = table.kind == "rod" or math.isclose(implied, length, rel_tol=NOISE)
    return table if fits else replace(table, length=length)


def _tied_if_drawn_in(
    table: Link, link: LinkReading, bodies: Mapping[int, Body], world: WorldSettings
) -> Link:
    """A run can draw a string's end into its drum, where no scene may start. It is then tied on."""
    path = tuple(map(_pair, link.path))
    centres = [
        place if id_ is None else _pair(bodies[id_].centre)
        for id_, place in zip(link.bodies, (path[0], path[-1]), strict=True)
    ]
    while (row := end_without_tangent(table, centres, path, world)) is not None:
        ends = [*table.ends]
        ends[row] = replace(cast(Attachment, ends[row]), wound=False)
        table = replace(table, ends=(ends[0], ends[1]))
    return table


def _joint(joint: JointReading, bodies: Mapping[int, Body]) -> Joint:
    table = replace(joint.table, bodies=tuple(bodies[id_].name for id_ in joint.bodies))
    return replace(table, position=_pair(joint.position)) if table.position else table


# Surfaces


def _surface(simulation: Simulation, surface: SurfaceReading) -> Wall | Peg | Arc:
    table, motion = surface.table, surface.table.motion
    if table.hits:
        table = replace(table, hits=simulation.hits_left(surface.id))
    if not motion or surface.phase == motion.phase:
        return table
    if motion.drive not in ("steady", "once"):
        phase = surface.phase % 1 if motion.drive == "swing" else surface.phase
        return replace(table, motion=replace(motion, phase=min(max(phase, -1.0), 1.0)))
    # A drive that never comes back goes on from where the surface is, as the editor then shows it.
    table = posed(table, surface)
    motion, left = replace(table.motion or motion, phase=0.0), 1 - surface.phase
    if motion.drive == "steady":
        return replace(table, motion=motion)
    shift = _pair(left * complex(*motion.shift))
    rest = replace(motion, period=left * motion.period, shift=shift, turn=left * motion.turn)
    return replace(table, motion=rest if left > NOISE else None)


def posed(table: S, surface: SurfaceReading) -> S:
    """A surface's table, moved to where the surface is now."""
    table = with_points(table, lambda point: _pair(surface.place(complex(*point))))
    if isinstance(table, Arc) and table.sweep < 360:
        start = (table.angles[0] + math.degrees(surface.turn)) % 360
        return replace(table, angles=(start, start + table.sweep))
    return table


# Names


def with_names(game: Game, renamed: Mapping[str, str | None]) -> Game:
    """The game's rules once things have these new names, or with None are gone."""
    awards = ((award, renamed.get(award.name, award.name)) for award in game.points)
    points = tuple(replace(award, name=name) for award, name in awards if name)
    lose, win = (renamed.get(name, name) or "" for name in (game.lose, game.win))
    return replace(game, points=points, lose=lose, win=win)


def _new_names(start: Scene, scene: Scene, origins: Origins) -> dict[str, str | None]:
    """A thing with no name of its own goes by its row, which changes when those before it go."""
    renamed: dict[str, str | None] = {}
    for kind in REPEATED_TABLES:
        olds, news = (names_of(kind, getattr(each, kind)) for each in (start, scene))
        renamed = dict.fromkeys(olds) | renamed
        pairs = zip(origins[kind], news, strict=True)
        renamed |= {olds[row]: new for row, new in pairs if row is not None}
    return renamed | {name: name for name in scene.ball_names}
