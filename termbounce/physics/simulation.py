"""A running world: all of its state as one value, and the step that advances it."""

import copy
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Self

import numpy as np

from termbounce.physics import discrete, edges, sleep, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NO_INDICES, NONE, Indices, Mask, where_true
from termbounce.physics.arrival import arrive
from termbounce.physics.balls import Balls, Label
from termbounce.physics.correction import correct_energy
from termbounce.physics.drag import apply_drag
from termbounce.physics.drains import Drains
from termbounce.physics.emitters import Emitters
from termbounce.physics.flight import fly
from termbounce.physics.ledger import Ledger
from termbounce.physics.legs import Legs
from termbounce.physics.loads import Loads
from termbounce.physics.neighbours import Neighbours
from termbounce.physics.piles import hold_piles
from termbounce.physics.placing import places_for
from termbounce.physics.substeps import plan_substeps
from termbounce.physics.tracks import Tracks, count_tunnelled
from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Ball, BallTraits, Method, Scene, Swarm

STEP = 1 / 60  # s


class Simulation:
    """Trusts its input. The same scene and the same calls give the same bits."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.steps = 0
        self.ledger = Ledger()
        self.labels: list[Label] = []
        self.balls = Balls.from_traits([], [])
        self._arena = Arena.from_scene(scene)
        self._clock = Fraction(0)
        self._random = np.random.default_rng(scene.world.seed % 2**64)
        self.next_id = 0
        self._label_numbers: dict[Label, int] = {}
        self._loads = Loads()
        self._drains = Drains(scene)
        self._emitters = Emitters(scene.emitter, self._labelled(scene.emitter))
        self.drained = dict.fromkeys(self._drains.names, 0)

        self.add_balls(scene.ball)
        for number, swarm in enumerate(scene.swarm):
            if (placed := self.add_swarm(swarm)) < swarm.count:
                raise SceneError(
                    f"only {placed:,} of its {swarm.count:,} balls fit",
                    keys=("swarm", number, "count"),
                    cure="Lower its count or radius, or give it a larger region.",
                )
        self.ledger.added = 0.0  # the scene's own balls are the starting energy

    def step(self, dt: float = STEP) -> None:
        now = self.time
        if not self._emitters.are_spent:
            room = limits.MAX_BALLS - len(self.balls)
            if new := self._emitters.emit(self.balls, room, self._arena, self._random, dt):
                self._admit(new)
        if not self.balls.asleep.all():
            plan = plan_substeps(self.balls, self._arena, dt)
            for number in range(plan.number):
                self._advance(now + number * plan.length, plan.length, plan.rounds)
        self.steps += 1
        self._clock += _as_fraction(dt)

    def _advance(self, now: float, dt: float, rounds: int) -> None:
        balls, arena, ledger = self.balls, self._arena, self.ledger
        if balls.asleep.all():
            return
        before = balls.position

        apply_drag(balls, dt / 2, ledger)
        neighbours = Neighbours(balls, arena, dt)
        holding, self._loads = hold_piles(balls, arena, neighbours, self._loads, ledger, now, dt)
        legs = fly(balls, arena, neighbours, holding, dt, rounds)
        arrive(balls, legs, holding, arena.gravity, ledger, now)
        correct_energy(balls, legs, holding, arena.gravity, ledger)
        sleep.wake(balls, legs.ball[legs.later()])
        discrete.mend(balls, before, arena, dt, ledger, now + dt)
        apply_drag(balls, dt / 2, ledger)

        leaving = self._follow_tracks(legs)
        sleep.time_calm(balls, holding, arena.gravity, dt)
        if self.steps % tolerances.SLEEP_CHECK_STEPS == 0:
            sleep.settle(balls, holding.links, ledger)
        if arena.edges == "wrap":
            edges.wrap_round(balls, arena, ledger)
        elif arena.edges == "open":
            leaving = np.append(leaving, edges.gone_for_good(balls, arena))
        self._remove(leaving)

    def _follow_tracks(self, legs: Legs) -> Indices:
        """Count what went through a wall or into a drain. Returns the drained balls."""
        if not (self._arena.has_walls or self.drained):
            return NO_INDICES
        tracks = Tracks.of(legs, self.balls)
        if self._arena.has_walls:
            self.ledger.tunnelled += count_tunnelled(tracks, legs, self._arena)
        if not self.drained:
            return NO_INDICES
        rows, drains = self._drains.entered(tracks)
        for drain, count in zip(*np.unique(drains, return_counts=True), strict=True):
            self.drained[self._drains.names[drain]] += int(count)
        return rows

    # Reading

    @property
    def time(self) -> float:
        return float(self._clock)

    @property
    def size(self) -> complex:
        return self._arena.size

    @property
    def gravity(self) -> complex:
        return self._arena.gravity

    @property
    def is_still(self) -> bool:
        """Whether a step would change nothing but the time."""
        return self._emitters.are_spent and bool(self.balls.asleep.all())

    @property
    def nbytes(self) -> int:
        """About what a copy costs."""
        arrays = *self.balls.columns(), *self._emitters.models.columns(), *self._loads
        return sum(array.nbytes + 128 for array in arrays) + 64 * len(self.labels) + 4096

    def kinetic(self) -> float:
        return self.balls.kinetic()

    def potential(self) -> float:
        return self.balls.potential(self.gravity)

    def momentum(self) -> complex:
        return complex((self.balls.mass * self.balls.velocity).sum())

    def copy(self) -> Self:
        """An independent world. What no step changes is shared."""
        twin = copy.copy(self)
        twin.balls = self.balls.select(np.arange(len(self.balls)))
        twin.ledger, twin.drained = replace(self.ledger), self.drained.copy()
        twin.labels, twin._label_numbers = self.labels.copy(), self._label_numbers.copy()
        twin._random = copy.deepcopy(self._random)
        twin._emitters = self._emitters.copy()
        return twin

    # Changing

    def set_gravity(self, gravity: complex) -> None:
        before = self.potential()
        self._arena = replace(self._arena, gravity=complex(gravity))
        self.ledger.added += self.potential() - before
        self._wake_all()

    def add_ball(self, ball: Ball) -> int:
        self.add_balls([ball])
        return self.next_id - 1

    def add_balls(self, balls: Sequence[Ball]) -> None:
        self._check_room(len(balls))
        new = Balls.from_traits(balls, self._labelled(balls))
        new.position[:] = [complex(*ball.position) for ball in balls]
        self._admit(new)

    def add_swarm(self, swarm: Swarm) -> int:
        """Add as many of its balls as find free space, and say how many that is."""
        self._check_room(swarm.count)
        places = places_for(swarm, self.balls, self._arena, self._random)
        model = Balls.from_traits([swarm], self._labelled([swarm]))
        new = model.select(np.zeros(len(places), np.intp))
        new.position = places
        new.velocity += swarm.speed * np.exp(1j * math.tau * self._random.random(len(new)))
        self._admit(new)
        return len(new)

    def remove_balls(self, ids: Iterable[int]) -> None:
        self._remove(where_true(np.isin(self.balls.id, list(ids))))

    def clear(self) -> None:
        self._remove(np.arange(len(self.balls)))
        self._loads = Loads()

    def set_velocity(self, ball_id: int, velocity: complex) -> None:
        rows = where_true(self.balls.id == ball_id)
        before = self.balls.kinetic(rows)
        self.balls.velocity[rows], self.balls.support[rows] = velocity, NONE
        self.ledger.added += self.balls.kinetic(rows) - before
        sleep.wake(self.balls, rows)

    def shift_restitution(self, change: float) -> None:
        for balls in self.balls, self._emitters.models:
            # Rounding lets ten steps of 0.1 come to exactly 1, which is what elastic means.
            balls.restitution = (balls.restitution + change).round(12).clip(0, 1)

    def set_drag(self, deceleration: float, damping: float) -> None:
        for balls in self.balls, self._emitters.models:
            balls.deceleration[:], balls.damping[:] = deceleration, damping
        self._wake_all()

    def set_method(self, method: Method) -> None:
        for balls in self.balls, self._emitters.models:
            balls.discrete[:], balls.support[:] = method == "discrete", NONE
        self.balls.pressed |= self._is_in_a_wall(self.balls)
        self._wake_all()

    def _check_room(self, count: int) -> None:
        if len(self.balls) + count > limits.MAX_BALLS:
            raise SceneError(
                f"a world holds at most {limits.MAX_BALLS:,} balls", cure="Use fewer balls."
            )

    def _labelled(self, traits: Sequence[BallTraits]) -> list[int]:
        labels = [Label(each.name, each.color) for each in traits]
        for label in labels:
            if self._label_numbers.setdefault(label, len(self.labels)) == len(self.labels):
                self.labels.append(label)
        return [self._label_numbers[label] for label in labels]

    def _admit(self, new: Balls) -> None:
        new.id = np.arange(self.next_id, self.next_id + len(new))
        self.next_id += len(new)
        new.pressed = self._is_in_a_wall(new)
        self.ledger.added += new.energy(self.gravity)
        self.balls = self.balls.joined(new)

    def _is_in_a_wall(self, balls: Balls) -> Mask:
        clearance = self._arena.clearance(balls.position, balls.radius)
        return (clearance < balls.radius - tolerances.TOUCH) & ~balls.discrete

    def _remove(self, rows: Indices) -> None:
        if not len(rows):
            return
        sleep.wake(self.balls, rows)
        is_kept = np.ones(len(self.balls), bool)
        is_kept[rows] = False
        self.ledger.added -= self.balls.select(~is_kept).energy(self.gravity)
        self.balls = self.balls.select(is_kept)

    def _wake_all(self) -> None:
        self.balls.asleep[:], self.balls.calm_time[:] = False, 0


@lru_cache(maxsize=16)
def _as_fraction(dt: float) -> Fraction:
    """1/60 as exactly that, so that six steps make 0.1 s and not 0.09999999999999999."""
    simple = Fraction(dt).limit_denominator(1_000_000)
    return simple if float(simple) == dt else Fraction(dt)
