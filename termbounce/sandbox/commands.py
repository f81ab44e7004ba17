"""Every change that a player can make to a running world.

A command is a small value whose effect depends only on the state that it meets. So the history can
keep it and play it again, and a guest can send it. The bounds on its fields are checked when it is
decoded.
"""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from termbounce.sandbox import effects, spawning, strokes
from termbounce.sandbox.gravity import DECIMALS, Gravity
from termbounce.sandbox.state import FrictionLaw, State
from termbounce.scene.rules import placed
from termbounce.scene.schema import Point, Side, Velocity, Wall, WholeNumber

HANDFUL = 50  # balls
MOST_CORNERS = 64  # of a drawn wall
DECELERATION = 1.5  # m/s^2, under the constant law
DAMPING = 0.5  # 1/s, under the proportional law
NEXT_FRICTION_LAW: dict[str, FrictionLaw] = {
    "none": "constant",
    "constant": "proportional",
    "proportional": "none",
    "mixed": "none",
}


class RefusalError(Exception):
    """Why a key could not do its job, in words for the user."""


class Command(Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    def is_idle(self, state: State) -> bool:
        """Whether it would change nothing, and so need not be recorded."""
        return False

    def check(self, state: State) -> None:
        """Raises RefusalError or SceneError if it cannot be done. A replay does not ask again."""

    def apply(self, state: State) -> int | None:
        """Returns the id or the number of what it has added, if it adds anything."""
        raise NotImplementedError


# Gravity and materials


class Tilt(Command, frozen=True):
    degrees: Annotated[float, Meta(ge=-180, le=180)]

    def apply(self, state: State) -> None:
        set_gravity(state, state.gravity.tilted(self.degrees))


class Strengthen(Command, frozen=True):
    notches: Annotated[int, Meta(ge=-1, le=1)]

    def apply(self, state: State) -> None:
        set_gravity(state, state.gravity.strengthened(self.notches))


class NextGravity(Command, frozen=True):
    def apply(self, state: State) -> None:
        set_gravity(state, state.gravity.next_preset())


def set_gravity(state: State, gravity: Gravity) -> None:
    state.gravity = gravity
    state.simulation.set_gravity(gravity.vector)


class NextFrictionLaw(Command, frozen=True):
    def apply(self, state: State) -> None:
        law = NEXT_FRICTION_LAW[state.friction_law]
        deceleration = DECELERATION * state.gravity.unit if law == "constant" else 0.0
        damping = DAMPING / state.time_scale if law == "proportional" else 0.0
        state.traits = replace(state.traits, deceleration=deceleration, damping=damping)
        state.simulation.set_drag(deceleration, damping)


class ShiftBounce(Command, frozen=True):
    change: Annotated[float, Meta(ge=-1, le=1)]

    def apply(self, state: State) -> None:
        restitution = round(state.traits.actual_restitution + self.change, DECIMALS)
        restitution = min(max(restitution, 0.0), 1.0)
        friction = state.traits.friction
        if 1 in (restitution, state.traits.restitution):  # where the default friction would change
            friction = state.traits.actual_friction
        state.traits = replace(state.traits, restitution=restitution, friction=friction)
        state.simulation.shift_restitution(self.change)


class SwitchMethod(Command, frozen=True):
    def check(self, state: State) -> None:
        if state.has_corners:
            raise RefusalError("The discrete method knows only balls.")

    def apply(self, state: State) -> None:
        is_continuous = state.method == "continuous"
        state.traits = replace(state.traits, method="discrete" if is_continuous else "continuous")
        state.simulation.set_method(state.traits.method)


# Bodies


class Spawn(Command, frozen=True):
    """One large ball or many small ones, in free space: near the top, if they fit there."""

    count: Annotated[int, Meta(ge=1, le=HANDFUL)] = 1

    def check(self, state: State) -> None:
        _check_room(state, self.count)

    def apply(self, state: State) -> int:
        return spawning.anywhere(state, self.count)


class SpawnAt(Command, frozen=True):
    """One large ball at a point or, if something is in the way, close by."""

    at: Point
    velocity: tuple[Velocity, Velocity] = (0.0, 0.0)

    def check(self, state: State) -> None:
        _check_room(state, 1)

    def apply(self, state: State) -> int:
        return spawning.near(state, complex(*self.at), complex(*self.velocity))


class SpawnBox(Command, frozen=True):
    def check(self, state: State) -> None:
        _check_room(state, 1)
        if state.method != "continuous":
            raise RefusalError("The discrete method knows only balls: press m first.")

    def apply(self, state: State) -> int:
        return spawning.box(state)


def _check_room(state: State, count: int) -> None:
    if state.simulation.count + count > state.most_bodies:
        raise RefusalError(f"This scene holds at most {state.most_bodies:,} bodies.")


class Throw(Command, frozen=True):
    body: WholeNumber
    velocity: tuple[Velocity, Velocity]

    def apply(self, state: State) -> None:
        state.simulation.set_velocity(self.body, complex(*self.velocity))
        state.thrown_at = state.simulation.time


class Remove(Command, frozen=True):
    body: WholeNumber

    def apply(self, state: State) -> None:
        state.simulation.remove_balls([self.body])


class Clear(Command, frozen=True):
    def apply(self, state: State) -> None:
        state.simulation.clear()


class Press(Command, frozen=True):
    """Work a flipper, or steer a paddle."""

    side: Side

    def check(self, state: State) -> None:
        if self.side not in state.controls:
            raise RefusalError("Nothing in this scene moves with that key.")

    def apply(self, state: State) -> None:
        state.simulation.press(self.side)


# Hands


class Gesture(Command, frozen=True, kw_only=True):
    """What one person's hand does. The sandbox fills in whose."""

    hand: WholeNumber = 0


class Pour(Gesture, frozen=True):
    at: Point
    delay: Annotated[int, Meta(ge=0, le=60)] = 0  # steps

    def check(self, state: State) -> None:
        _check_room(state, 1)

    def apply(self, state: State) -> None:
        LetGo(hand=self.hand).apply(state)
        first_step = state.simulation.steps + self.delay + 1
        state.effects[self.hand] = effects.Stream(complex(*self.at), first_step)


class Grab(Gesture, frozen=True):
    """Take hold of a body at a point, from which it then hangs."""

    body: WholeNumber
    at: Point

    def check(self, state: State) -> None:
        if (body := state.simulation.ball(self.body)) is None:
            raise RefusalError("That body has gone.")
        if body.discrete:
            raise RefusalError("The discrete method knows no hands: press m, or pause and drag.")

    def apply(self, state: State) -> None:
        """A pointer is only as fine as a cell, and a guest's is late: it may be off the body."""
        simulation, target = state.simulation, complex(*self.at)
        LetGo(hand=self.hand).apply(state)
        simulation.grab(self.hand, self.body, strokes.grip_on(simulation, self.body, target))
        simulation.move_hand(self.hand, target)


class Move(Gesture, frozen=True):
    to: Point

    def apply(self, state: State) -> None:
        if isinstance(stream := state.effects.get(self.hand), effects.Stream):
            state.effects[self.hand] = stream._replace(at=complex(*self.to))
        elif self.hand in state.simulation.hands():
            state.simulation.move_hand(self.hand, complex(*self.to))


class LetGo(Gesture, frozen=True):
    def apply(self, state: State) -> None:
        state.effects.pop(self.hand, None)
        if self.hand in state.simulation.hands():
            state.simulation.release(self.hand)


class Burst(Gesture, frozen=True):
    at: Point

    def apply(self, state: State) -> None:
        state.effects["ring", self.hand] = effects.burst(state, complex(*self.at))


class Shake(Command, frozen=True):
    def is_idle(self, state: State) -> bool:
        return "shake" in state.effects

    def apply(self, state: State) -> None:
        state.effects["shake"] = effects.Shaking(state.simulation.steps + 1)


class DrawWall(Command, frozen=True):
    points: Annotated[tuple[Point, ...], Meta(min_length=2, max_length=MOST_CORNERS)]

    def check(self, state: State) -> None:
        wall = Wall(points=self.points)
        placed(wall, state.simulation.scene.world, ())
        state.builder.check_surface(wall)

    def apply(self, state: State) -> None:
        state.builder.add_surface(Wall(points=self.points))


class RubOut(Command, frozen=True):
    """Remove the surfaces that come within reach of a straight stroke."""

    start: Point
    end: Point
    reach: Annotated[float, Meta(gt=0)]

    def is_idle(self, state: State) -> bool:
        return not self._rubbed(state)

    def apply(self, state: State) -> None:
        for surface_id in self._rubbed(state):
            state.simulation.remove_surface(surface_id)

    def _rubbed(self, state: State) -> list[int]:
        start, end = complex(*self.start), complex(*self.end)
        return strokes.surfaces_near(state.simulation, start, end, self.reach)


Play = (
    Tilt
    | Strengthen
    | NextGravity
    | NextFrictionLaw
    | ShiftBounce
    | SwitchMethod
    | Spawn
    | SpawnAt
    | SpawnBox
    | Throw
    | Remove
    | Clear
    | Press
    | Pour
    | Grab
    | Move
    | LetGo
    | Burst
    | Shake
    | DrawWall
    | RubOut
)
"""What a guest who may play can send."""
