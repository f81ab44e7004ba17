"""Everything that a rewind brings back."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np

from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import Simulation
from termbounce.sandbox.building import Builder
from termbounce.sandbox.gravity import Gravity, unit_of
from termbounce.scene.limits import MAX_ATTRACTING, MAX_BALLS
from termbounce.scene.schema import BallTraits, Drive, Method, Scene, Side
from termbounce.scene.stretching import stretched

FrictionLaw = Literal["none", "constant", "proportional"]
ROLLING_RESISTANCE = 0.01  # of balls added where there are none, so that they come to rest


class Standing(NamedTuple):
    """How a game stands."""

    score: int = 0
    lives: int | None = None  # None where nothing costs one
    goal: int | None = None  # the score that wins
    seconds_left: float | None = None
    outcome: Literal["won", "lost"] | None = None


class Effect(Protocol):
    """Something that goes on for a while. It never changes, so copies of a state share it."""

    def act(self, state: "State") -> bool:
        """Called after each step. Returns whether it goes on."""


@dataclass
class State:
    """The simulation, and the settings that the keys keep beside it."""

    scene: Scene  # not stretched, and with its params where the sliders have put them
    simulation: Simulation
    builder: Builder
    gravity: Gravity
    traits: BallTraits  # of the balls spawned from now on
    game: Standing | None = None
    game_ended_at: int | None = None  # a step
    referee: Effect | None = None  # unlike the other effects, it lets the world rest
    effects: dict[Hashable, Effect] = field(default_factory=dict)  # a hand's under its number
    # A step is active if something moved in it or a command was given. Only those steps take up
    # room in the history and the plots' records, so a long rest pushes nothing out of them.
    active_steps: int = 0
    last_active_step: int = 0
    thrown_at: float = -1.0  # s: the time of the last throw

    @classmethod
    def start(cls, scene: Scene, aspect: float | None = None) -> Self:
        """On a canvas of this shape, if there is one."""
        simulation = Simulation(scene if aspect is None else stretched(scene, aspect))
        gravity = Gravity.of(simulation.gravity, unit_of(scene.world))
        return cls(scene, simulation, Builder(simulation), gravity, _typical_traits(scene))

    def copy(self) -> Self:
        simulation = self.simulation.copy()
        builder = self.builder.copy_for(simulation)
        return replace(self, simulation=simulation, builder=builder, effects=self.effects.copy())

    @property
    def is_still(self) -> bool:
        """Whether a step would change nothing but the time."""
        return not self.effects and not self.simulation.is_mid_step and self.simulation.is_still

    def step(self, deadline: float | None = None) -> None:
        """Take a step, or go on with one. At the deadline it stops, and `is_mid_step` says so."""
        if self.simulation.is_mid_step:
            self.simulation.resume(deadline)
        else:
            self.simulation.step(deadline=deadline)
        if self.simulation.is_mid_step:
            return
        self.mark_active()
        for key, effect in list(self.effects.items()):
            if not effect.act(self):
                del self.effects[key]
        if self.referee and not self.referee.act(self):
            self.referee = None

    def wait(self, steps: int) -> None:
        """Only for a world that is still."""
        self.simulation.wait(steps)
        self.simulation.events = []

    def mark_active(self) -> None:
        if self.last_active_step < self.simulation.steps:
            self.last_active_step = self.simulation.steps
            self.active_steps += 1

    @property
    def controls(self) -> dict[Side, Drive]:
        """The player's keys that move something, and how."""
        controls: dict[Side, Drive] = {}
        for motion in (surface.table.motion for surface in self.simulation.moving_surfaces()):
            if motion and motion.drive == "flip":
                controls[motion.key] = "flip"
            elif motion and motion.drive == "steer":
                controls["left"] = controls["right"] = "steer"
        return controls

    @property
    def hands_down(self) -> list[int]:
        """Those that pour, or hold a body."""
        return [*(key for key in self.effects if isinstance(key, int)), *self.simulation.hands()]

    @property
    def length(self) -> float:
        """The world's size, as one number."""
        return math.sqrt(self.simulation.size.real * self.simulation.size.imag)

    @property
    def brisk_speed(self) -> float:
        """One that crosses the world in a second of play."""
        return self.length / self.time_scale

    @property
    def time_scale(self) -> float:
        """The simulated seconds in a second of play."""
        return self.scene.world.time_scale

    @property
    def dt(self) -> float:
        return self.simulation.dt

    @property
    def most_bodies(self) -> int:
        return MAX_ATTRACTING if self.simulation.scene.world.attraction else MAX_BALLS

    @property
    def has_corners(self) -> bool:
        """Whether there is any body that is not a ball."""
        return bool(self.simulation.balls.shape.any())

    @property
    def friction_law(self) -> FrictionLaw | Literal["mixed"]:
        balls, traits = self.simulation.balls, self.traits
        constant = np.asarray(balls.deceleration if len(balls) else traits.deceleration) > 0
        proportional = np.asarray(balls.damping if len(balls) else traits.damping) > 0
        if not proportional.any():
            return "constant" if constant.all() else "mixed" if constant.any() else "none"
        return "proportional" if proportional.all() and not constant.any() else "mixed"

    @property
    def method(self) -> Method | Literal["mixed"]:
        discrete = self.simulation.balls.discrete
        if not len(discrete):
            return self.traits.method
        return "discrete" if discrete.all() else "mixed" if discrete.any() else "continuous"

    @property
    def bounce(self) -> tuple[float, float]:
        """The least and the greatest restitution among the balls."""
        return _range_of(self.simulation.balls.restitution, self.traits.actual_restitution)

    @property
    def friction(self) -> tuple[float, float]:
        """Likewise for their coefficients of friction."""
        return _range_of(self.simulation.balls.friction, self.traits.actual_friction)


def _range_of(values: Floats, if_none: float) -> tuple[float, float]:
    return (float(values.min()), float(values.max())) if len(values) else (if_none, if_none)


def _typical_traits(scene: Scene) -> BallTraits:
    """Traits that fit in with the scene's own balls, so that an elastic gas stays elastic."""
    sources = scene.sources
    if not sources:
        return BallTraits(rolling_resistance=ROLLING_RESISTANCE)
    discs = [source for source in sources if isinstance(source, BallTraits)]
    is_discrete = bool(discs) and all(disc.method == "discrete" for disc in discs)
    middle = (len(sources) - 1) // 2
    return BallTraits(
        restitution=sorted(sources, key=lambda each: each.actual_restitution)[middle].restitution,
        friction=sorted(sources, key=lambda each: each.actual_friction)[middle].friction,
        deceleration=median_low(source.deceleration for source in sources),
        damping=median_low(source.damping for source in sources),
        rolling_resistance=median_low(
            [d.rolling_resistance for d in discs] or [ROLLING_RESISTANCE]
        ),
        air_drag=median_low(source.air_drag for source in sources),
        method="discrete" if is_discrete else "continuous",
    )
