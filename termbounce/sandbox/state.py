"""Everything that a rewind brings back."""

from dataclasses import dataclass, replace
from statistics import median_low
from typing import Literal, Self

import numpy as np

from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import Simulation
from termbounce.sandbox.game import Standing
from termbounce.sandbox.gravity import Gravity
from termbounce.scene.limits import MAX_ATTRACTING, MAX_BALLS
from termbounce.scene.schema import BallTraits, Drive, Method, Scene, Side

FrictionLaw = Literal["none", "constant", "proportional"]


@dataclass(slots=True)
class State:
    """The simulation, and the settings that the keys keep beside it."""

    simulation: Simulation
    gravity: Gravity
    traits: BallTraits  # of the balls spawned from now on
    controls: dict[Side, Drive]  # the player's keys that move something in the scene, and how
    game: Standing | None = None
    # A step is active if something moved in it or a command was given. Only those steps take up
    # room in the history and the plots' records, so a long rest pushes nothing out of them.
    active_steps: int = 0
    last_active_step: int = 0
    thrown_at: float = -1.0  # s: the time of the last throw

    @classmethod
    def start(cls, scene: Scene) -> Self:
        simulation = Simulation(scene)
        gravity = Gravity.of(simulation.gravity)
        return cls(simulation, gravity, _typical_traits(scene), _controls_of(scene))

    def copy(self) -> Self:
        return replace(self, simulation=self.simulation.copy())

    def step(self) -> None:
        was_still = self.simulation.is_still
        self.simulation.step()
        if not was_still:
            self.mark_active()

    def mark_active(self) -> None:
        if self.last_active_step < self.simulation.steps:
            self.last_active_step = self.simulation.steps
            self.active_steps += 1

    @property
    def most_bodies(self) -> int:
        return MAX_ATTRACTING if self.simulation.scene.world.attraction else MAX_BALLS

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


def _controls_of(scene: Scene) -> dict[Side, Drive]:
    controls: dict[Side, Drive] = {}
    for motion in (surface.motion for surface in scene.surfaces if surface.motion):
        if motion.drive == "flip":
            controls[motion.key] = "flip"
        elif motion.drive == "steer":
            controls["left"] = controls["right"] = "steer"
    return controls


def _typical_traits(scene: Scene) -> BallTraits:
    """Traits that fit in with the scene's own balls, so that an elastic gas stays elastic."""
    sources: tuple[BallTraits, ...] = (*scene.ball, *scene.swarm, *scene.emitter)
    if not sources:
        return BallTraits()
    return BallTraits(
        restitution=median_low(source.actual_restitution for source in sources),
        friction=median_low(source.actual_friction for source in sources),
        deceleration=median_low(source.deceleration for source in sources),
        damping=median_low(source.damping for source in sources),
        rolling_resistance=median_low(source.rolling_resistance for source in sources),
        air_drag=median_low(source.air_drag for source in sources),
        method="discrete" if all(s.method == "discrete" for s in sources) else "continuous",
    )
