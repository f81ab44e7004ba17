"""A running world, in the terms of a scene: the one way in to the compiled core."""

import copy
import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any, Self

import numpy as np
from msgspec.structs import asdict, replace

from termbounce.physics import joinery, models, pickling
from termbounce.physics.balls import Balls, Traits
from termbounce.physics.building import Builder, most_bodies
from termbounce.physics.core import commands, gauges, population, step
from termbounce.physics.core.copying import copy_space
from termbounce.physics.core.forces.laws import LawError, RunawayError
from termbounce.physics.core.islands.limits import remove_joint
from termbounce.physics.core.state import bodies
from termbounce.physics.core.state.recording import Record
from termbounce.physics.core.state.space import BOUNCE, OPEN, WRAP, Space
from termbounce.physics.core.tolerances import STILL
from termbounce.physics.labels import Labels
from termbounce.physics.models import pair, table_of
from termbounce.physics.pieces import SIDES
from termbounce.physics.readings import (
    AppliedForce,
    BallReading,
    HandReading,
    JointReading,
    Ledger,
    LinkReading,
    SurfaceReading,
)
from termbounce.physics.records import Event, event_from
from termbounce.physics.scenery import Scenery
from termbounce.scene import limits, schema
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import (
    Arc,
    Body,
    Joint,
    Law,
    Link,
    Method,
    Peg,
    Scene,
    Side,
    Swarm,
    Wall,
)

STEP_RATE = 60  # steps in a second of play
STEP = 1 / STEP_RATE

EDGES = {"bounce": BOUNCE, "wrap": WRAP, "open": OPEN}

# What a copy costs, in bytes.
BALL_BYTES, CONTACT_BYTES, JOINT_BYTES, SURFACE_BYTES, LABEL_BYTES = 620, 640, 1300, 64, 64
OTHER_BYTES = 16_000

Until = Callable[[Event], bool]
LinkEnd = int | complex | tuple[int, complex | None, bool]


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
        self._step_end: Fraction | None = None  # of a step that is under way
        self._until: Until | None = None
        self._random = np.random.default_rng(world.seed % 2**64)
        self._space = space = Space(world.size, EDGES[world.edges], world.ball_collisions, self.dt)
        space.draw = self._random.random
        space.gravity, space.attraction = world.gravity, world.attraction
        # Twice, so that a body which starts at the limit has some room.
        space.most_law_speed = 2 * world.top_speed
        space.most_law_rate = limits.MAX_SPRING_RATE / world.time_scale
        space.drained = [0] * len(scene.drain)
        self._scenery = Scenery(scene, space)
        self._traits: Traits | None = None
        self._balls: Balls | None = None
        self._settled_space: Space | None = None
        self._potential: float | None = None
        self._builder().populate(scene)
        space.added = 0.0  # the scene's own bodies are the starting energy
        self._start_energy = self.kinetic() + self.potential()

    def copy(self) -> Self:
        """An independent world. What no step changes is shared."""
        twin = object.__new__(type(self))  # `copy.copy` would pickle it
        vars(twin).update(vars(self))
        twin._random, twin._space = copy.deepcopy(self._random), copy_space(self._space)
        twin._space.draw = twin._random.random
        twin._scenery = self._scenery.copy_for(twin._space)
        twin.labels, twin.events = self.labels.copy(), self.events.copy()
        twin._balls = twin._settled_space = None
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> bytes:
        return pickling.dumps(vars(self) | dict.fromkeys(["_traits", "_balls", "_settled_space"]))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickling.loads(state))

    # Time

    def step(
        self, dt: float | None = None, until: Until | None = None, deadline: float | None = None
    ) -> bool:
        """Advance by `dt`, or only to an event that `until` accepts. Says whether one came.

        Once `time.monotonic()` passes the deadline it pauses, to go on at `resume`.
        """
        space, dt = self._changed(), self.dt if dt is None else dt
        self._step_end, self._until = self._clock + _as_fraction(dt), until
        space.max_bodies, self.events = most_bodies(space), []
        space.is_recording = self.is_recording or until is not None
        self._scenery.plant()
        step.begin_step(space, dt)
        return self.resume(deadline)

    @property
    def is_mid_step(self) -> bool:
        return self._step_end is not None

    def resume(self, deadline: float | None = None) -> bool:
        """Go on with a step that has paused. Where it pauses changes nothing."""
        space, clock, is_reached = self._changed(), self._step_end, False
        if clock is None:
            return False
        end = float(clock)
        while not is_reached and not _run(space, end, self._until is not None):
            is_reached = self._take_events()
            if not is_reached and deadline is not None and time.monotonic() > deadline:
                return False
        step.end_step(space)
        is_reached |= self._take_events()
        self.steps, self._step_end, self._until = self.steps + 1, None, None
        self._clock = clock if space.now == end else Fraction(space.now)
        return is_reached

    def wait(self, steps: int) -> None:
        """Take so many usual steps at once. Only for a world that is still."""
        self.steps += steps
        self._clock += steps * _as_fraction(self.dt)
        self._space.now = float(self._clock)

    def _take_events(self) -> bool:
        records = self._space.records
        if not records:
            return False
        events = [event_from(record, self._against(record)) for record in records]
        records.clear()
        if self.is_recording:
            self.events += events
        return self._until is not None and any(map(self._until, events))

    def _against(self, record: Record) -> str | None:
        if record.kind in ("gate", "drain"):
            return self._scenery.watchers[record.kind][record.owner]
        return record.name or (None if record.owner < 0 else self._scenery.name_of(record.owner))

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
            self._balls.settled = self._settled if self._is_unsettled else None
        return self._balls

    def ball(self, ball_id: int) -> BallReading | None:
        """One body, without the cost of reading them all."""
        body, now = self._find(ball_id), self._space.now
        if body is None:
            return None
        motion = complex(*body.position_at(now)), complex(*body.velocity_at(now))
        return BallReading(*motion, body.mass, body.is_discrete)

    def outline(self, ball_id: int) -> tuple[tuple[complex, ...], float]:
        """Its corners about its centre at angle 0, and the radius that rounds them."""
        table = self.traits_of(ball_id)
        return table.corners, table.rounding

    def traits_of(self, ball_id: int) -> models.Traits:
        """The table that it came from, with its present values."""
        body = self._find(ball_id)
        assert body is not None
        return _present_table(body)

    def emitters(self) -> list[schema.Emitter]:
        """Their tables with their present values, and with what is left as their limit."""
        tables = [_present_table(emitter.model) for emitter in self._space.emitters]
        return [
            replace(table, limit=None if table.limit is None else int(emitter.left))
            for table, emitter in zip(tables, self._space.emitters, strict=True)
            if isinstance(table, schema.Emitter)
        ]

    @property
    def ledger(self) -> Ledger:
        space = self._space
        lost, added = gauges.books(space)
        error = self.kinetic() + self.potential() + lost - added - self._start_energy
        return Ledger(lost, added, space.collisions, space.tunnelled, error)

    @property
    def trouble(self) -> str | None:
        """What has no solution, if anything."""
        if not (name := self._space.unsatisfied):
            return None
        return f"{name} cannot hold: the rods, strings or joints around it contradict each other"

    @property
    def drained(self) -> dict[str, int]:
        names = self._scenery.watchers["drain"]
        totals = dict.fromkeys(names, 0)
        for name, count in zip(names, self._space.drained, strict=True):
            totals[name] += count
        return totals

    @property
    def crossings(self) -> dict[str, tuple[float, float]]:
        """The time and the speed of the last crossing of each gate that has had one."""
        names = self._scenery.watchers["gate"]
        return {names[gate]: last for gate, last in self._space.crossings.items()}

    @property
    def is_still(self) -> bool:
        """Whether a step would change nothing but the time."""
        return gauges.is_still(self._space)

    @property
    def rested_since(self) -> float | None:
        """When all motion ended, if it has. Unless the world is still, it may begin again."""
        since = gauges.calm_since(self._space)
        return since if since < math.inf else None

    @property
    def nbytes(self) -> int:
        """About what a copy costs."""
        space = self._space
        balls = BALL_BYTES * space.count + CONTACT_BYTES * gauges.contact_count(space)
        tables = JOINT_BYTES * len(space.joints) + SURFACE_BYTES * len(space.hits_left)
        return balls + tables + LABEL_BYTES * len(self.labels) + OTHER_BYTES

    def kinetic(self) -> float:
        return gauges.kinetic(self._space)

    def potential(self) -> float:
        if self._potential is None:  # with attraction it takes a pass over every pair
            self._potential = gauges.potential(self._space)
        return self._potential

    def momentum(self) -> complex:
        return complex(*gauges.moments(self._space)[2])

    def angular_momentum(self) -> float:
        """About the origin, with spin."""
        return gauges.moments(self._space)[3]

    def center_of_mass(self) -> complex | None:
        mass, moment, _, _ = gauges.moments(self._space)
        return complex(*moment) / mass if mass else None

    def impulses(self) -> dict[str, float]:
        """The normal impulse so far on the edges, and on all the surfaces of each name."""
        return self._scenery.by_name(list(gauges.impulses(self._space)))

    def surface_forces(self) -> dict[str, complex]:
        """The present force on all bodies from the edges, and from the surfaces of each name."""
        forces = gauges.surface_forces(self._settled())
        return self._scenery.by_name([complex(*force) for force in forces])

    @property
    def layout(self) -> object:
        """The same object until a surface comes or goes."""
        return self._scenery.layout

    def surfaces(self) -> list[SurfaceReading]:
        return self._scenery.all()

    def moving_surfaces(self) -> list[SurfaceReading]:
        return self._scenery.moving()

    def hits_left(self, surface_id: int) -> int:
        return self._scenery.hits_left(surface_id)

    def links(self) -> list[LinkReading]:
        return joinery.links_of(self._settled()) if self._space.joints else []

    def joints(self) -> list[JointReading]:
        return (
            joinery.joints_of(self._settled(), len(self.scene.link)) if self._space.joints else []
        )

    def hands(self) -> dict[int, HandReading]:
        now = self._space.now
        return {
            number: HandReading(
                hand.body.id, complex(*hand.body.point_at(hand.arm, now)), complex(*hand.target)
            )
            for number, hand in self._space.hands.items()
        }

    def applied_forces(self, ball_id: int) -> list[AppliedForce]:
        """Those that act on a body, each where it acts: a free-body diagram."""
        space = self._settled()
        body = commands.find_body(space, int(ball_id))
        every = gauges.forces_on(space, body) if body else []
        forces = [AppliedForce(kind, complex(*force), complex(*at)) for kind, force, at in every]
        least = STILL * max((abs(each.force) for each in forces), default=0)
        return [each for each in forces if abs(each.force) > least]

    def forces(self, ball_id: int) -> dict[str, complex]:
        """Likewise the sum of each kind."""
        forces, totals = self.applied_forces(ball_id), dict[str, complex]()
        for kind, force, _ in forces:
            totals[kind] = totals.get(kind, 0) + force
        least = STILL * max((abs(each.force) for each in forces), default=0)
        return {kind: total for kind, total in totals.items() if abs(total) > least}

    @property
    def _is_unsettled(self) -> bool:
        space = self._space
        return not self.is_mid_step and (
            bool(space.pending) or space.queue.first_due() <= space.now
        )

    def _settled(self) -> Space:
        """Forces are found with the next path. After a change that is done in a copy, unseen."""
        if not self._is_unsettled:
            return self._space
        if self._settled_space is None:
            self._scenery.plant()
            space = copy_space(self._space)
            space.draw, space.is_recording, space.is_probe = float, False, True
            step.settle(space)
            with suppress(LawError):  # it is for the next step to say
                while not step.run(space, space.now, False):
                    pass
            self._settled_space = space
        return self._settled_space

    def _find(self, ball_id: int) -> bodies.Body | None:
        return commands.find_body(self._space, int(ball_id))

    # Changing

    def add_ball(self, ball: Body) -> int:
        self.add_balls([ball])
        return self.next_id - 1

    def add_balls(self, balls: Sequence[Body]) -> None:
        self._builder().add_bodies(balls)

    def add_swarm(self, swarm: Swarm) -> int:
        """Add as many of its balls as find free space, and say how many that is."""
        return self._builder().add_swarm(swarm)

    def remove_balls(self, ids: Iterable[int]) -> None:
        for ball_id in ids:
            if body := self._find(ball_id):
                population.remove_body(self._changed(), body)

    def clear(self) -> None:
        self.remove_balls(self.balls.id.tolist())

    def set_position(self, ball_id: int, position: complex) -> None:
        """It is set down as a new body is."""
        if body := self._find(ball_id):
            turn, table = body.angle_at(self.time), table_of(body)
            [place] = self._scenery.ground.set_down([table], [position], self.gravity, [turn])
            commands.set_position(self._changed(), body, pair(place))

    def set_velocity(self, ball_id: int, velocity: complex) -> None:
        if body := self._find(ball_id):
            commands.set_velocity(self._changed(), body, pair(velocity))

    def apply_impulse(self, ball_id: int, impulse: complex) -> None:
        if body := self._find(ball_id):
            commands.apply_impulse(self._changed(), body, pair(impulse))

    def set_force(self, ball_id: int, force: complex | tuple[float | Law, float | Law]) -> None:
        self._revise(self._find(ball_id), force=force if isinstance(force, tuple) else pair(force))

    def set_torque(self, ball_id: int, torque: float | Law) -> None:
        self._revise(self._find(ball_id), torque=torque)

    def _revise(self, body: bodies.Body | None, **values: Any) -> None:
        if body is not None:
            models.revise(self._changed(), [body], lambda each: replace(table_of(each), **values))

    def set_gravity(self, gravity: complex) -> None:
        commands.set_gravity(self._changed(), pair(gravity))

    def shift_restitution(self, change: float) -> None:
        def shifted(body: bodies.Body) -> models.Traits:
            table = table_of(body)
            # Rounding lets ten steps of 0.1 come to exactly 1, which is what elastic means.
            restitution = min(max(round(table.actual_restitution + change, 12), 0.0), 1.0)
            changed = replace(table, restitution=restitution)
            is_kept = changed.actual_friction == table.actual_friction
            return changed if is_kept else replace(changed, friction=table.actual_friction)

        models.revise(self._changed(), self._all_bodies(), shifted)

    def set_drag(self, deceleration: float, damping: float) -> None:
        drag = {"deceleration": deceleration, "damping": damping}
        models.revise(
            self._changed(), self._all_bodies(), lambda each: replace(table_of(each), **drag)
        )

    def set_method(self, method: Method) -> None:
        commands.set_method(self._changed(), method == "discrete")

    def retune(self, scene: Scene) -> None:
        """Take the values in which a scene differs from this one's. It must start as this did."""
        space, before, self.scene = self._changed(), self.scene, scene
        changes = [*map(_changes, before.sources, scene.sources)]
        changed = [each for each in self._all_bodies() if each.source >= 0 and changes[each.source]]
        models.revise(space, changed, lambda each: replace(table_of(each), **changes[each.source]))
        for number, (old, new) in enumerate(zip(before.link, scene.link, strict=True)):
            if old != new and (joint := space.joints.get(number)):
                joint.table = new
                commands.set_spring(space, joint, new.actual_stiffness, new.actual_damping)
        for number, surfaces in enumerate(zip(before.surfaces, scene.surfaces, strict=True)):
            if surfaces[0] != surfaces[1]:
                self._scenery.retune(number, surfaces[1])
        if scene.world.gravity != before.world.gravity:
            commands.set_gravity(space, scene.world.gravity)
        if scene.world.attraction != before.world.attraction:
            energy = gauges.potential(space)
            commands.set_attraction(self._changed(), scene.world.attraction)
            space.added += self.potential() - energy

    def _all_bodies(self) -> list[bodies.Body]:
        """With the emitters' models."""
        present = [body for body in self._space.bodies if body.mode != bodies.GONE]
        return present + [emitter.model for emitter in self._space.emitters]

    def sleep(self) -> None:
        """Stop everything where it is."""
        commands.sleep(self._changed())
        step.settle(self._space)

    def press(self, key: Side) -> None:
        commands.press(self._changed(), SIDES[key])

    def grab(self, hand: int, ball_id: int, point: complex) -> None:
        if body := self._find(ball_id):
            commands.grab(self._changed(), hand, body, pair(point))

    def move_hand(self, hand: int, point: complex) -> None:
        commands.move_hand(self._changed(), hand, pair(point))

    def release(self, hand: int) -> None:
        commands.release(self._changed(), hand)

    def add_surface(self, surface: Wall | Peg | Arc) -> int:
        self._changed()
        return self._scenery.add(surface)

    def remove_surface(self, surface_id: int) -> None:
        self._changed()
        self._scenery.remove(surface_id)

    def add_link(self, table: Link, ends: tuple[LinkEnd, LinkEnd]) -> int:
        """Each end is a point, a body's id, or that with a point of it and whether it is wound.

        They stand in for the table's own.
        """
        return joinery.add_link(self._changed(), table, [*map(self._hold, ends)])

    def _hold(self, end: LinkEnd) -> joinery.Hold:
        if isinstance(end, complex):
            return self._space.ground, end, False
        ball_id, at, is_wound = end if isinstance(end, tuple) else (end, None, False)
        body = self._find(ball_id)
        assert body is not None
        return body, at, is_wound

    def remove_link(self, link_id: int) -> None:
        remove_joint(self._changed(), self._space.joints[link_id])

    def add_joint(self, table: Joint, ids: Sequence[int]) -> int:
        space, held = self._changed(), [self._hold(ball_id)[0] for ball_id in ids]
        number = space.next_joint - len(self.scene.link)
        joinery.add_joint(space, table, held, number)
        return number

    def remove_joint(self, joint_id: int) -> None:
        self.remove_link(joint_id + len(self.scene.link))

    def _changed(self) -> Space:
        if self._balls is not None:
            self._balls.settled = None
        self._balls = self._settled_space = self._potential = None
        return self._space

    def _builder(self) -> Builder:
        return Builder(self._changed(), self._scenery, self.labels, self._random)


def _run(space: Space, end: float, is_watched: bool) -> bool:
    try:
        return step.run(space, end, is_watched)
    except RunawayError as error:
        problem = f'the law "{error}" is too quick to follow at t = {space.now:.6g} s'
        cure = "Check its signs, make it weaker, or lower [world] time_scale."
        raise SceneError(problem, cure=cure) from None
    except LawError as error:
        problem = f'the law "{error}" has no value at t = {space.now:.6g} s'
        raise SceneError(
            problem, cure="Look for a division by zero, or a root or a logarithm of too little."
        ) from None


def _present_table(body: bodies.Body) -> models.Traits:
    table = table_of(body)
    if isinstance(table, schema.BallTraits) and (table.method == "discrete") != body.is_discrete:
        table = replace(table, method="discrete" if body.is_discrete else "continuous")
    return table if table.sticky == body.is_sticky else replace(table, sticky=body.is_sticky)


def _changes(old: schema.BodyTraits, new: schema.BodyTraits) -> dict[str, Any]:
    return {key: value for key, value in asdict(new).items() if value != getattr(old, key)}


@lru_cache(maxsize=16)
def _as_fraction(dt: float) -> Fraction:
    """1/60 as exactly that, so that six steps make 0.1 s and not 0.09999999999999999."""
    simple = Fraction(dt).limit_denominator(1_000_000)
    return simple if float(simple) == dt else Fraction(dt)
