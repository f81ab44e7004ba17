"""A running world: all of its state as one value, and the ways to change it."""

import copy
import math
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Self

import numpy as np

from termbounce.physics import sleep, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Indices, Mask, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.flight.landing import initial_supports
from termbounce.physics.labels import Labels
from termbounce.physics.ledger import Ledger
from termbounce.physics.memory import keep_freed_memory
from termbounce.physics.piles.loads import Loads
from termbounce.physics.sources.drains import Drains
from termbounce.physics.sources.emitters import Emitters
from termbounce.physics.sources.placing import places_for
from termbounce.physics.step import advance
from termbounce.physics.substeps import plan_substeps
from termbounce.physics.tick import Tick
from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Ball, Method, Scene, Swarm

STEP = 1 / 60  # s
LABEL_BYTES = 64  # of a copy, for each label
OTHER_BYTES = 4096  # of a copy, for its random generator and small objects


class Simulation:
    """Trusts its input. The same scene and the same calls give the same bits."""

    def __init__(self, scene: Scene) -> None:
        keep_freed_memory()
        self.scene = scene
        self.steps = 0
        self.ledger = Ledger()
        self.labels = Labels()
        self.next_id = 0
        self.balls = Balls.from_traits([], [])
        self._arena = Arena.from_scene(scene)
        self._clock = Fraction(0)
        self._random = np.random.default_rng(scene.world.seed % 2**64)
        self._loads = Loads()
        self._drains = Drains(scene)
        self._emitters = Emitters(scene.emitter, self.labels.numbers_for(scene.emitter))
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
        if not self.balls.asleep.all():
            pieces, length, rounds = plan_substeps(self.balls, self._arena, dt)
            for start in (now + piece * length for piece in range(pieces)):
                if not self.balls.asleep.all():
                    self._advance(Tick(self.balls, self._arena, self.ledger, start, length, rounds))
        if not self._emitters.are_spent:
            room = limits.MAX_BALLS - len(self.balls)
            if new := self._emitters.emit(self.balls, room, self._arena, self._random, dt):
                self._admit(new)
        self.steps += 1
        self._clock += _as_fraction(dt)

    def wait(self, steps: int) -> None:
        """Take so many usual steps at once. Only for a world that is still."""
        self.steps += steps
        self._clock += steps * _as_fraction(STEP)

    def _advance(self, tick: Tick) -> None:
        may_sleep = self.steps % tolerances.SLEEP_CHECK_STEPS == 0
        outcome = advance(tick, self._loads, self._drains, may_sleep)
        self._loads = outcome.loads
        if len(outcome.drained) or len(outcome.escaped):
            for drain, count in Counter(outcome.by_drain.tolist()).items():
                self.drained[self._drains.names[drain]] += count
            self._remove(np.append(outcome.drained, outcome.escaped))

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
        return sum(map(sys.getsizeof, arrays)) + LABEL_BYTES * len(self.labels) + OTHER_BYTES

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
        twin.labels = self.labels.copy()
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
        new = Balls.from_traits(balls, self.labels.numbers_for(balls))
        new.position[:] = [complex(*ball.position) for ball in balls]
        self._admit(new)

    def add_swarm(self, swarm: Swarm) -> int:
        """Add as many of its balls as find free space, and say how many that is."""
        self._check_room(swarm.count)
        places = places_for(swarm, self.balls, self._arena, self._random)
        model = Balls.from_traits([swarm], self.labels.numbers_for([swarm]))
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

    def _admit(self, new: Balls) -> None:
        new.id = np.arange(self.next_id, self.next_id + len(new))
        self.next_id += len(new)
        new.pressed = self._is_in_a_wall(new)
        new.support = initial_supports(new, self._arena)
        self.ledger.added += new.energy(self.gravity)
        self.balls = self.balls.joined(new)

    def _is_in_a_wall(self, balls: Balls) -> Mask:
        clearance = self._arena.clearance(balls.position, balls.radius)
        return (clearance < balls.radius - tolerances.TOUCH) & ~balls.discrete

    def _remove(self, rows: Indices) -> None:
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
