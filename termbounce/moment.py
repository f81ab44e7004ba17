"""A running world as a scene that starts from this moment."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from termbounce.physics.readings import LinkReading, SurfaceReading
from termbounce.physics.simulation import Simulation
from termbounce.scene.kinds import KIND_NAMES, keys_of, with_points
from termbounce.scene.schema import (
    REPEATED_TABLES,
    Arc,
    Ball,
    BallTraits,
    Emitter,
    Game,
    Link,
    Peg,
    Scene,
    Table,
    Wall,
    names_of,
)
from termbounce.scene.tables import stated
from termbounce.scene.validation import scene_from_data

UNCHANGED_KINDS = ("drain", "gate")


class Moment(NamedTuple):
    scene: Scene
    # For each table of each kind, its row in the scene that the world started from, if it has one.
    origins: dict[str, list[int | None]]


def scene_at(simulation: Simulation) -> Scene:
    """Read back from what a file would say, so that it is checked as one is."""
    return scene_from_data(stated(moment_of(simulation).scene))


def start_of(scene: Scene) -> Moment:
    return Moment(scene, {kind: [*range(len(getattr(scene, kind)))] for kind in REPEATED_TABLES})


def moment_of(simulation: Simulation) -> Moment:
    """The clock, the tallies and the random numbers start afresh in it."""
    start, links = simulation.scene, simulation.links()
    bodies = {id_: _body(simulation, row) for row, id_ in enumerate(simulation.balls.id.tolist())}
    _name_apart(bodies, (end for link in links for end in _ends(simulation, link)))
    rows = _rows_by_id(start.surfaces)
    found: list[tuple[Table, int | None]] = [
        *((body, id_ if id_ < len(start.ball) else None) for id_, body in bodies.items()),
        *((_surface(simulation, each), rows.get(each.id)) for each in simulation.surfaces()),
        *(
            (_link(simulation, link, bodies), link.id if link.id < len(start.link) else None)
            for link in links
        ),
        *((emitter, row) for row, emitter in enumerate(_emitters(simulation))),
        *((each, row) for kind in UNCHANGED_KINDS for row, each in enumerate(getattr(start, kind))),
    ]
    tables: dict[str, list[Table]] = {kind: [] for kind in REPEATED_TABLES}
    origins: dict[str, list[int | None]] = {kind: [] for kind in REPEATED_TABLES}
    for table, origin in found:
        tables[KIND_NAMES[type(table)]].append(table)
        origins[KIND_NAMES[type(table)]].append(origin)

    # Stretching it again would pull a pile apart, and `repeat` was timed for the old start.
    world = replace(start.world, gravity=pair(simulation.gravity), stretch=False)
    scene = replace(start, world=world, **{kind: tuple(tables[kind]) for kind in tables})
    select = start.view.select if start.view.select in {*scene.ball_names, ""} else None
    view = replace(start.view, select=select, repeat=None)
    game = with_names(start.game, _new_names(start, scene, origins) if start.game != Game() else {})
    return Moment(replace(scene, view=view, game=game), origins)


def with_names(game: Game, renamed: Mapping[str, str | None]) -> Game:
    """The game's rules once things have these new names, or with None are gone."""
    awards = ((award, renamed.get(award.name, award.name)) for award in game.points)
    points = tuple(replace(award, name=name) for award, name in awards if name)
    lose, win = (renamed.get(name, name) or "" for name in (game.lose, game.win))
    return replace(game, points=points, lose=lose, win=win)


def _new_names(
    start: Scene, scene: Scene, origins: Mapping[str, list[int | None]]
) -> dict[str, str | None]:
    """A thing with no name of its own goes by its row, which changes when those before it go."""
    renamed: dict[str, str | None] = {}
    for kind in REPEATED_TABLES:
        olds, news = (names_of(kind, getattr(each, kind)) for each in (start, scene))
        renamed = dict.fromkeys(olds) | renamed
        pairs = zip(origins[kind], news, strict=True)
        renamed |= {olds[row]: new for row, new in pairs if row is not None}
    return renamed | {name: name for name in scene.ball_names}


def pair(vector: complex) -> tuple[float, float]:
    return vector.real + 0.0, vector.imag + 0.0


def _rows_by_id(tables: Iterable[Table]) -> dict[int, int]:
    """Ids run through several kinds, and rows through each one."""
    counters = {kind: count() for kind in KIND_NAMES}
    return {id_: next(counters[type(table)]) for id_, table in enumerate(tables)}


def _body(simulation: Simulation, row: int) -> Ball:
    balls = simulation.balls
    traits = _traits_of(simulation, int(balls.id[row]))
    values = asdict(traits if isinstance(traits, Ball) else _as_ball(traits))
    position, velocity = complex(balls.position[row]), complex(balls.velocity[row])
    if simulation.scene.world.edges != "open":  # The discrete method can leave one outside.
        size = simulation.size
        position = complex(
            min(max(position.real, 0), size.real), min(max(position.imag, 0), size.imag)
        )
    if velocity != traits.launch_velocity:
        values |= {"velocity": pair(velocity), "speed": 0.0, "angle": None}
    values |= {"position": pair(position), "spin": float(balls.spin[row])}
    return Ball(**values)


def _as_ball(traits: BallTraits) -> Ball:
    """One that came from a swarm or an emitter."""
    values = {key: getattr(traits, key) for key in keys_of(BallTraits)}
    formulas = tuple(formula for formula in traits.formulas if formula[0] in values)
    return Ball(position=(0.0, 0.0), formulas=formulas, **values)


def _name_apart(bodies: dict[int, Ball], joined: Iterable[int | None]) -> None:
    """A link finds its body by a name that no other has."""
    counts = Counter(body.name for body in bodies.values())
    for id_ in joined:
        if id_ is not None and (not (name := bodies[id_].name) or counts[name] > 1):
            numbered = (f"{name or 'ball'}{number}" for number in count(id_ + 1))
            bodies[id_] = replace(bodies[id_], name=next(n for n in numbered if not counts[n]))
            counts[bodies[id_].name] = 1


def _link(simulation: Simulation, link: LinkReading, bodies: dict[int, Ball]) -> Link:
    first, last = (
        end if id_ is None else bodies[id_].name
        for end, id_ in zip(link.table.ends, _ends(simulation, link), strict=True)
    )
    table = replace(link.table, ends=(first, last))
    fits = table.kind == "rod" or math.isclose(link.length, link.rest_length, rel_tol=1e-12)
    return table if fits else replace(table, length=link.rest_length)


def _surface(simulation: Simulation, surface: SurfaceReading) -> Wall | Peg | Arc:
    table, motion = surface.table, surface.table.motion
    if table.hits:
        table = replace(table, hits=_hits_left(simulation, surface.id))
    if not motion or not (surface.turn or surface.offset) or motion.drive not in ("steady", "once"):
        return table
    # A drive that never comes back goes on from where the surface is.
    shift = surface.place(pivot := complex(*table.pivot)) - pivot
    table = with_points(table, lambda point: pair(surface.place(complex(*point))))
    if isinstance(table, Arc) and table.sweep < 360:
        start = (table.angles[0] + math.degrees(surface.turn)) % 360
        table = replace(table, angles=(start, start + table.sweep))
    if motion.drive == "steady":
        return table
    done = (
        math.degrees(surface.turn) / motion.turn
        if motion.turn
        else abs(shift / complex(*motion.shift))
    )
    left = 1 - done
    if left < 1e-9:
        return replace(table, motion=None)
    assert table.motion
    rest = replace(
        table.motion,
        period=left * motion.period,
        shift=pair(left * complex(*motion.shift)),
        turn=left * motion.turn,
    )
    return replace(table, motion=rest)


def _hits_left(simulation: Simulation, surface_id: int) -> int:
    return simulation._space.hits_left[surface_id + 2]


def _ends(simulation: Simulation, link: LinkReading) -> list[int | None]:
    held = simulation._space.links[link.id]
    ids = iter((held.first.id, held.last.id))
    return [next(ids) if isinstance(end, str) else None for end in link.table.ends]


def _emitters(simulation: Simulation) -> Iterator[Emitter]:
    for table, live in zip(simulation.scene.emitter, simulation._space.emitters, strict=True):
        limit = None if table.limit is None else int(live.left)
        yield replace(table, limit=limit, **_coefficients(live.model))


def _traits_of(simulation: Simulation, ball_id: int) -> BallTraits:
    from bisect import bisect_left

    live = simulation._space.balls
    ball = live[bisect_left(live, ball_id, key=lambda each: each.id)]
    if ball_id < len(simulation.scene.ball):
        return replace(simulation.scene.ball[ball_id], **_coefficients(ball))
    name, color = simulation.labels[ball.label]
    row = simulation.balls.row_of(ball_id)
    traits = BallTraits(
        name=name,
        color=color,
        radius=ball.radius,
        inertia=float(simulation.balls.inertia[row]),
        rolls=bool(simulation.balls.rolls[row]),
        rolling_resistance=ball.rolling_resistance,
        air_drag=ball.air_drag,
        **_coefficients(ball),
    )
    return traits if traits.actual_mass == ball.mass else replace(traits, mass=ball.mass)


def _coefficients(ball: Any) -> dict[str, Any]:
    return {
        "restitution": ball.restitution if ball.states_restitution else None,
        "friction": ball.friction if ball.states_friction else None,
        "deceleration": ball.deceleration,
        "damping": ball.damping,
        "method": "discrete" if ball.is_discrete else "continuous",
    }
