"""The commands behind the Python API's calls, and the sliders. No guest can send them.

`World` has checked each value as a scene file's would be. What depends on the rest of the world is
checked here, and raises SceneError.
"""

from termbounce.physics.simulation import LinkEnd
from termbounce.sandbox.commands import Command
from termbounce.sandbox.gravity import Gravity
from termbounce.sandbox.state import State
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Arc, Ball, Body, Joint, Law, Link, Peg, Scene, Wall
from termbounce.scene.stretching import stretched
from termbounce.scene.validation import check_totals

ONLY_DISCS = "the discrete method knows only discs, and no box, bar or polygon"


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
        simulation.retune(scene if self.aspect is None else stretched(scene, self.aspect))
        if scene.world.gravity != state.scene.world.gravity:
            state.gravity = Gravity.of(simulation.gravity, state.gravity.unit)
        state.scene = scene


class AddBody(Command, frozen=True):
    table: Body

    def check(self, state: State) -> None:
        total = "attracting" if state.scene.world.attraction else "balls"
        check_totals(**{total: state.simulation.count + 1})
        is_ball = isinstance(self.table, Ball)
        has_discrete = not is_ball and state.simulation.balls.discrete.any()
        if has_discrete or (self.table.method == "discrete" and state.has_corners):
            raise SceneError(ONLY_DISCS, cure='Give the balls method="continuous".')

    def apply(self, state: State) -> int:
        return state.simulation.add_ball(self.table)


class SetPosition(Command, frozen=True):
    body: int
    position: complex

    def apply(self, state: State) -> None:
        state.simulation.set_position(self.body, self.position)
        state.thrown_at = state.simulation.time


class SetForce(Command, frozen=True):
    body: int
    force: tuple[float | Law, float | Law]

    def apply(self, state: State) -> None:
        state.simulation.set_force(self.body, self.force)


class SetTorque(Command, frozen=True):
    body: int
    torque: float | Law

    def apply(self, state: State) -> None:
        state.simulation.set_torque(self.body, self.torque)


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


class AddJoint(Command, frozen=True):
    table: Joint
    bodies: tuple[int, ...]

    def check(self, state: State) -> None:
        state.builder.check_joint(self.table, self.bodies)

    def apply(self, state: State) -> int:
        return state.builder.add_joint(self.table, self.bodies)


class RemoveJoint(Command, frozen=True):
    joint: int

    def apply(self, state: State) -> None:
        state.simulation.remove_joint(self.joint)
