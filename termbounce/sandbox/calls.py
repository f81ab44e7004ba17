"""The commands behind the Python API's calls, and the sliders. No guest can send them.

`World` has checked each value as a scene file's would be. What depends on the rest of the world is
checked here, and raises SceneError.
"""

from termbounce.sandbox.building import LinkEnd
from termbounce.sandbox.commands import Command
from termbounce.sandbox.gravity import Gravity
from termbounce.sandbox.state import State
from termbounce.scene.schema import Arc, Ball, Link, Peg, Scene, Wall
from termbounce.scene.stretching import stretched


class SetGravity(Command, frozen=True):
    vector: complex

    def apply(self, state: State) -> None:
        state.gravity = Gravity.of(self.vector, state.gravity.unit)
        state.simulation.set_gravity(self.vector)


class Retune(Command, frozen=True):
    """Go on with the masses, forces and coefficients of a scene that differs in nothing else."""

    scene: Scene
    aspect: float | None

    def apply(self, state: State) -> None:
        simulation, scene = state.simulation, self.scene
        is_same_gravity, gravity = (
            scene.world.gravity == state.scene.world.gravity,
            simulation.gravity,
        )
        simulation.retune(scene if self.aspect is None else stretched(scene, self.aspect))
        state.scene = scene
        if not is_same_gravity:
            state.gravity = Gravity.of(simulation.gravity, state.gravity.unit)
        elif simulation.gravity != gravity:  # as the keys had set it
            simulation.set_gravity(gravity)


class AddBody(Command, frozen=True):
    table: Ball

    def apply(self, state: State) -> int:
        return state.simulation.add_ball(self.table)


class ApplyImpulse(Command, frozen=True):
    body: int
    impulse: complex

    def apply(self, state: State) -> None:
        state.simulation.apply_impulse(self.body, self.impulse)


class AddSurface(Command, frozen=True):
    table: Wall | Peg | Arc

    def check(self, state: State) -> None:
        state.builder.check_surface(self.table)

    def apply(self, state: State) -> int:
        return state.builder.add_surface(self.table)


class RemoveSurface(Command, frozen=True):
    surface: int

    def apply(self, state: State) -> None:
        state.simulation.remove_surface(self.surface)


class AddLink(Command, frozen=True):
    table: Link
    ends: tuple[LinkEnd, LinkEnd]

    def check(self, state: State) -> None:
        state.builder.check_link(self.table, self.ends)

    def apply(self, state: State) -> int:
        return state.builder.add_link(self.table, self.ends)


class RemoveLink(Command, frozen=True):
    link: int

    def apply(self, state: State) -> None:
        state.simulation.remove_link(self.link)
