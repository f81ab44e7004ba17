"""Every change that can be made to a running world from outside.

A command is a value, and its effect depends only on the state that it meets. That is what lets
the history keep it and play it again.
"""

from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from termbounce.sandbox.gravity import DECIMALS, Gravity
from termbounce.sandbox.state import FrictionLaw, State
from termbounce.scene.schema import Method, Side, Swarm

DECELERATION = 1.5  # m/s^2, under the constant law
DAMPING = 0.5  # 1/s, under the proportional law


class Command(Protocol):
    def apply(self, state: State) -> None: ...


class SetGravity(Struct, frozen=True):
    gravity: Gravity

    def apply(self, state: State) -> None:
        state.gravity = self.gravity
        state.simulation.set_gravity(self.gravity.vector)


class SetFrictionLaw(Struct, frozen=True):
    law: FrictionLaw

    def apply(self, state: State) -> None:
        deceleration = DECELERATION if self.law == "constant" else 0.0
        damping = DAMPING if self.law == "proportional" else 0.0
        state.traits = replace(state.traits, deceleration=deceleration, damping=damping)
        state.simulation.set_drag(deceleration, damping)


class ShiftBounce(Struct, frozen=True):
    change: float

    def apply(self, state: State) -> None:
        restitution = round(state.traits.restitution + self.change, DECIMALS)
        state.traits = replace(state.traits, restitution=min(max(restitution, 0.0), 1.0))
        state.simulation.shift_restitution(self.change)


class SetMethod(Struct, frozen=True):
    method: Method

    def apply(self, state: State) -> None:
        state.traits = replace(state.traits, method=self.method)
        state.simulation.set_method(self.method)


class Spawn(Struct, frozen=True):
    """Add `count` balls in free space: as many as fit from each swarm in turn."""

    count: int
    swarms: tuple[Swarm, ...]

    def apply(self, state: State) -> None:
        missing = self.count
        for swarm in self.swarms:
            if missing:
                missing -= state.simulation.add_swarm(replace(swarm, count=missing))


class Throw(Struct, frozen=True):
    ball_id: int
    velocity: complex

    def apply(self, state: State) -> None:
        state.simulation.set_velocity(self.ball_id, self.velocity)
        state.thrown_at = state.simulation.time


class Press(Struct, frozen=True):
    side: Side

    def apply(self, state: State) -> None:
        state.simulation.press(self.side)


class Remove(Struct, frozen=True):
    ball_id: int

    def apply(self, state: State) -> None:
        state.simulation.remove_balls([self.ball_id])


class Clear(Struct, frozen=True):
    def apply(self, state: State) -> None:
        state.simulation.clear()
