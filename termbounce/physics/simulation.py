"""A running world, in the terms of a scene: the one way in to the compiled core."""

import cmath
import copy
import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from termbounce.physics import pickling
from termbounce.physics.balls import Balls, Traits
from termbounce.physics.core import bodies, commands, forces, gauges, population, step
from termbounce.physics.core.copying import copy_space
from termbounce.physics.core.recording import Record
from termbounce.physics.core.space import BOUNCE, FIRST_EMITTER, OPEN, WRAP, Emitter, Space
from termbounce.physics.core.tolerances import INSTANT
from termbounce.physics.core.vectors import Vec
from termbounce.physics.labels import Labels
from termbounce.physics.pieces import SIDES, pulley_at
from termbounce.physics.readings import BallReading, Ledger, LinkReading, SurfaceReading
from termbounce.physics.records import Event, event_from
from termbounce.physics.scenery import Scenery
from termbounce.physics.swarms import places_for
from termbounce.scene import limits, schema
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import (
    Arc,
    Ball,
    BallTraits,
    Link,
    Method,
    Peg,
    Scene,
    Side,
    Swarm,
    Wall,
)

STEP_RATE = 60  # steps/s
STEP = 1 / STEP_RATE  # s

EDGES = {"bounce": BOUNCE, "wrap": WRAP, "open": OPEN}
LINK_KINDS = {"rod": bodies.ROD, "string": bodies.STRING, "spring": bodies.SPRING}
NEGLIGIBLE_FORCE = 1e-6  # of the strongest on a ball

# What a copy costs, in bytes.
BALL_BYTES, CONTACT_BYTES, LINK_BYTES, SURFACE_BYTES, LABEL_BYTES = 850, 280, 260, 64, 64
OTHER_BYTES = 16_000


class Simulation:
    """Trusts its input. The same scene and the same calls give the same bits."""

    def __init__(self, scene: Scene) -> None:
        world = scene.world
        self.scene = scene
        self.steps = 0
        self.labels = Labels()
        self.is_recording = False
        self.events: list[Event] = []  # those of the last step, if it was recording
        self._clock = Fraction(0)
        self._random = np.random.default_rng(world.seed % 2**64)
        self._space = space = Space(
            world.size, EDGES[world.edges], world.ball_collisions, self._random.random
        )
        space.gravity, space.attraction = world.gravity, world.attraction
        space.drained = [0] * len(scene.drain)
        self._scenery = Scenery(scene, space)
        self._gate_names, self._drain_names = scene.gate_names, scene.drain_names
        self._links: list[Link] = []  # all that there have been
        self._traits: Traits | None = None
        self._balls: Balls | None = None

        mouths = self._set_down(scene.emitter)
        for number, source in enumerate(scene.emitter):
            model = self._model(source)
            model.position = mouths[number]
            left = math.inf if source.limit is None else float(source.limit)
            emitter = Emitter(
                FIRST_EMITTER + number, model, source.rate, math.radians(source.spread), left
            )
            space.emitters.append(emitter)
            space.queue.schedule(emitter, INSTANT if left else math.inf)
        self.add_balls(scene.ball)
        ids = {ball.name: ball_id for ball_id, ball in enumerate(scene.ball)} if scene.link else {}
        for link in scene.link:
            first, last = (ids[end] if isinstance(end, str) else complex(*end) for end in link.ends)
            self.add_link(link, (first, last))
        for number, swarm in enumerate(scene.swarm):
            if (placed := self.add_swarm(swarm)) < swarm.count:
                raise SceneError(
                    f"only {placed:,} of its {swarm.count:,} balls fit",
                    keys=("swarm", number, "count"),
                    cure="Lower its count or radius, or give it a larger region.",
                )
        space.added = 0.0  # the scene's own balls are the starting energy

    def copy(self) -> Self:
        """An independent world. What no step changes is shared."""
        twin = object.__new__(type(self))  # `copy.copy` would pickle it
        vars(twin).update(vars(self))
        twin._random = copy.deepcopy(self._random)
        twin._space = copy_space(self._space, twin._random.random)
        twin._scenery = self._scenery.copy_for(twin._space)
        twin.labels, twin._links, twin._balls = self.labels.copy(), self._links.copy(), None
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> bytes:
        return pickling.dumps(vars(self) | {"_traits": None, "_balls": None})

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickling.loads(state))

    # Time

    def step(self, dt: float = STEP, until: Callable[[Event], bool] | None = None) -> bool:
        """Advance by `dt`, or only to an event that `until` accepts. Says whether one came."""
        space, clock = self._space, self._clock + _as_fraction(dt)
        end, is_watched, is_reached = float(clock), until is not None, False
        space.is_recording = self.is_recording or is_watched
        space.max_balls = self._most_balls
        self._scenery.plant()
        self.events, self._balls = [], None
        step.begin_step(space, dt)
        while not is_reached and not step.run(space, end, is_watched):
            is_reached = self._take_events(until)
        step.end_step(space)
        is_reached |= self._take_events(until)
        self.steps += 1
        self._clock = clock if space.now == end else Fraction(space.now)
        return is_reached

    def wait(self, steps: int) -> None:
        """Take so many usual steps at once. Only for a world that is still."""
        self.steps += steps
        self._clock += steps * _as_fraction(STEP)
        self._space.now = float(self._clock)

    def _take_events(self, until: Callable[[Event], bool] | None) -> bool:
        records = self._space.records
        if not records:
            return False
        events = [event_from(record, self._against(record)) for record in records]
        records.clear()
        if self.is_recording:
            self.events += events
        return until is not None and any(map(until, events))

    def _against(self, record: Record) -> str | None:
        if record.kind in ("gate", "drain"):
            return (self._gate_names if record.kind == "gate" else self._drain_names)[record.owner]
        return None if record.owner < 0 else self._scenery.name_of(record.owner)

    # Reading

    @property
    def time(self) -> float:
        return self._space.now

    @property
    def dt(self) -> float:
        return self.scene.world.time_scale / STEP_RATE

    @property
    def size(self) -> complex:
        return complex(*self._space.size)

    @property
    def gravity(self) -> complex:
        return complex(*self._space.gravity)

    @property
    def count(self) -> int:
        return self._space.count

    @property
    def next_id(self) -> int:
        return self._space.next_id

    @property
    def balls(self) -> Balls:
        if self._balls is None:
            if self._traits is None or self._traits.roster != self._space.roster:
                self._traits = Traits(self._space)
            self._balls = Balls(self._space, self._traits)
        return self._balls

    def ball(self, ball_id: int) -> BallReading | None:
        """One ball, without the cost of reading them all."""
        ball, now = commands.find_ball(self._space, ball_id), self._space.now
        if ball is None:
            return None
        motion = complex(*ball.position_at(now)), complex(*ball.velocity_at(now))
        return BallReading(*motion, ball.mass, ball.is_discrete)

    @property
    def ledger(self) -> Ledger:
        return Ledger(*gauges.books(self._space), self._space.collisions, self._space.tunnelled)

    @property
    def drained(self) -> dict[str, int]:
        totals = dict.fromkeys(self._drain_names, 0)
        for name, count in zip(self._drain_names, self._space.drained, strict=True):
            totals[name] += count
        return totals

    @property
    def crossings(self) -> dict[str, tuple[float, float]]:
        """The time and the speed of the last crossing of each gate that has had one."""
        return {self._gate_names[gate]: last for gate, last in self._space.crossings.items()}

    @property
    def is_still(self) -> bool:
        """Whether a step would change nothing but the time."""
        return gauges.is_still(self._space)

    @property
    def rested_since(self) -> float | None:
        """When all motion ended, if all sleep."""
        space = self._space
        if not self.is_still:
            return None
        times = [ball.calm_since for ball in space.balls] + [mover.since for mover in space.movers]
        return max(times, default=0.0)

    @property
    def nbytes(self) -> int:
        """About what a copy costs."""
        space = self._space
        balls = BALL_BYTES * space.count + CONTACT_BYTES * gauges.contact_count(space)
        tables = LINK_BYTES * len(space.links) + SURFACE_BYTES * len(space.hits_left)
        return balls + tables + LABEL_BYTES * len(self.labels) + OTHER_BYTES

    def kinetic(self) -> float:
        return bodies.kinetic_of(self._space.balls, self._space.now)

    def potential(self) -> float:
        return gauges.potential(self._space)

    def momentum(self) -> complex:
        return complex(*gauges.moments(self._space)[2])

    def center_of_mass(self) -> complex | None:
        mass, moment, _ = gauges.moments(self._space)
        return complex(*moment) / mass if mass else None

    def impulses(self) -> dict[str, float]:
        """The normal impulse so far on the edges, and on all the surfaces of each name."""
        return self._scenery.impulses()

    @property
    def layout(self) -> object:
        """The same object until a surface comes or goes."""
        return self._scenery.layout

    def surfaces(self) -> list[SurfaceReading]:
        return self._scenery.all()

    def moving_surfaces(self) -> list[SurfaceReading]:
        return self._scenery.moving()

    def links(self) -> list[LinkReading]:
        if not self._space.links:
            return []
        space, readings = self._settled(), []
        for link in space.links.values():
            table, now = self._links[link.id], space.now
            balls = iter((link.first, link.last))
            first, last = (
                complex(*(next(balls).position_at(now) if isinstance(end, str) else end))
                for end in table.ends
            )
            path = first, *(complex(*pulley) for pulley in table.over), last
            sizes = forces.link_length(link, now), link.rest_length, gauges.tension(link, now)
            readings.append(LinkReading(link.id, table, table.name, path, *sizes))
        return readings

    def forces(self, ball_id: int) -> dict[str, complex]:
        """Those that act on a ball, by kind: a free-body diagram."""
        space = self._settled()
        ball = commands.find_ball(space, ball_id)
        every = gauges.forces(space, ball) if ball else {}
        least = NEGLIGIBLE_FORCE * max((math.hypot(*each) for each in every.values()), default=0)
        return {kind: complex(*each) for kind, each in every.items() if math.hypot(*each) > least}

    def _settled(self) -> Space:
        """Forces are found with the next path. After a change that is done in a copy, unseen."""
        if not self._space.pending:
            return self._space
        self._scenery.plant()
        space = copy_space(self._space, self._random.random)
        step.settle(space)
        step.run(space, space.now, False)
        return space

    # Changing

    def set_gravity(self, gravity: complex) -> None:
        commands.set_gravity(self._changed(), _pair(gravity))

    def add_ball(self, ball: Ball) -> int:
        self.add_balls([ball])
        return self.next_id - 1

    def add_balls(self, balls: Sequence[Ball]) -> None:
        self._check_room(len(balls))
        for ball, place in zip(balls, self._set_down(balls), strict=True):
            model = self._model(ball)
            population.add_ball(self._changed(), model, place, model.velocity)

    def _set_down(self, balls: Sequence[Ball | schema.Emitter]) -> list[Vec]:
        if not balls:
            return []
        centres = [complex(*ball.position) for ball in balls]
        return [*map(_pair, self._scenery.ground.set_down(balls, centres, self.gravity))]

    def add_swarm(self, swarm: Swarm) -> int:
        """Add as many of its balls as find free space, and say how many that is."""
        self._check_room(swarm.count)
        self._scenery.plant()
        space, model = self._changed(), self._model(swarm)
        places = places_for(swarm, space, self._random)
        headings = np.exp(1j * math.tau * self._random.random(len(places)))
        if swarm.angle is not None:
            headings[:] = cmath.rect(1, math.radians(swarm.angle))
        velocities = complex(*swarm.velocity) + swarm.speed * headings
        for place, velocity in zip(places.tolist(), velocities.tolist(), strict=True):
            population.add_ball(
                space, model, (place.real, place.imag), (velocity.real, velocity.imag)
            )
        return len(places)

    def remove_balls(self, ids: Iterable[int]) -> None:
        for ball_id in ids:
            if ball := commands.find_ball(self._space, int(ball_id)):
                population.remove_ball(self._changed(), ball)

    def clear(self) -> None:
        self.remove_balls(self.balls.id.tolist())

    def set_velocity(self, ball_id: int, velocity: complex) -> None:
        if ball := commands.find_ball(self._space, int(ball_id)):
            commands.set_velocity(self._changed(), ball, _pair(velocity))

    def apply_impulse(self, ball_id: int, impulse: complex) -> None:
        if ball := commands.find_ball(self._space, int(ball_id)):
            commands.apply_impulse(self._changed(), ball, _pair(impulse))

    def shift_restitution(self, change: float) -> None:
        commands.shift_restitution(self._changed(), change)

    def set_drag(self, deceleration: float, damping: float) -> None:
        commands.set_drag(self._changed(), deceleration, damping)

    def set_method(self, method: Method) -> None:
        commands.set_method(self._changed(), method == "discrete")

    def press(self, key: Side) -> None:
        commands.press(self._space, SIDES[key])

    def add_surface(self, surface: Wall | Peg | Arc) -> int:
        self._changed()
        return self._scenery.add(surface)

    def remove_surface(self, surface_id: int) -> None:
        self._changed()
        self._scenery.remove(surface_id)

    def add_link(self, table: Link, ends: tuple[int | complex, int | complex]) -> int:
        """Each end is a ball's id or a point. They stand in for the table's own."""
        space = self._changed()
        pulleys = [complex(*pulley) for pulley in table.over]
        way = [ends[0], *pulleys, ends[1]]
        if isinstance(ends[0], complex):  # the core's first end is always a ball
            way.reverse()
        first, last = (
            commands.find_ball(space, end) if isinstance(end, int) else space.ground
            for end in (way[0], way[-1])
        )
        assert first and last
        fixed = [point for point in way if isinstance(point, complex)]
        link = bodies.Link(len(self._links), LINK_KINDS[table.kind], first, last, 0.0)
        link.is_direct = not pulleys
        if fixed:
            link.first_aim, link.last_aim = _pair(fixed[0]), _pair(fixed[-1])
            link.fixed_length = sum(abs(b - a) for a, b in pairwise(fixed))
        if pulleys:
            link.first_pulley, link.last_pulley = map(pulley_at, (link.first_aim, link.last_aim))
            if last is space.ground:
                link.last_aim = 0.0, 0.0  # where the ground is, so that this end adds no length
        if table.kind == "spring":
            link.stiffness, link.damping = table.actual_stiffness, table.actual_damping
        length = table.length
        link.rest_length = forces.link_length(link, space.now) if length is None else length
        self._links.append(table)
        population.add_link(space, link)
        return link.id

    def remove_link(self, link_id: int) -> None:
        population.remove_link(self._changed(), self._space.links[link_id])

    def _changed(self) -> Space:
        self._balls = None
        return self._space

    @property
    def _most_balls(self) -> int:
        return limits.MAX_ATTRACTING if self._space.attraction else limits.MAX_BALLS

    def _check_room(self, count: int) -> None:
        if self.count + count > self._most_balls:
            kind = "a world with attraction" if self._space.attraction else "a world"
            problem = f"{kind} holds at most {self._most_balls:,} balls"
            raise SceneError(problem, cure="Use fewer balls.")

    def _model(self, traits: BallTraits) -> bodies.Ball:
        ball = bodies.Ball(traits.radius, traits.actual_mass, traits.inertia, traits.rolls)
        ball.velocity = _pair(traits.launch_velocity)
        ball.spin = traits.spin if traits.rolls else 0.0
        ball.restitution, ball.friction = traits.actual_restitution, traits.actual_friction
        ball.states_restitution = traits.restitution is not None
        ball.states_friction = traits.friction is not None
        ball.rolling_resistance, ball.air_drag = traits.rolling_resistance, traits.air_drag
        ball.deceleration, ball.damping = traits.deceleration, traits.damping
        ball.is_discrete = traits.method == "discrete"
        [ball.label] = self.labels.numbers_for([traits])
        return ball


def _pair(vector: complex) -> Vec:
    return float(vector.real), float(vector.imag)


@lru_cache(maxsize=16)
def _as_fraction(dt: float) -> Fraction:
    """1/60 as exactly that, so that six steps make 0.1 s and not 0.09999999999999999."""
    simple = Fraction(dt).limit_denominator(1_000_000)
    return simple if float(simple) == dt else Fraction(dt)
