"""What a body is made of and what drives it, and how two materials act on each other.

These objects never change, so bodies and copies of a world share them.
"""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.vectors import Vec, clamp


@final
class Material:
    def __init__(self) -> None:
        self.restitution, self.friction, self.static_friction = 1.0, math.inf, math.inf
        self.states_restitution, self.states_friction = False, False  # rather than by default
        self.states_static_friction = False
        self.rolling_resistance = 0.0
        self.deceleration, self.damping, self.air_drag = 0.0, 0.0, 0.0
        self.has_drag = False
        self.group: str | None = None


@final
class Law:
    """An expression in postfix order, as `laws.evaluate` reads it."""

    def __init__(self, text: str, operations: list[int], constants: list[float]) -> None:
        self.text = text
        self.operations, self.constants = vec[i64](operations), vec[float](constants)
        self.is_timed = False  # it depends on the time


@final
class Drive:
    """The force and the torque that a body is given: constants, and laws that add to them."""

    def __init__(self, force: Vec, torque: float, laws: list[Law | None]) -> None:
        self.force, self.torque = force, torque
        self.laws = laws  # none, or one each for x, y and the torque


NO_DRIVE: Final = Drive((0.0, 0.0), 0.0, [])


def restitution_between(first: Material, second: Material, is_surface: bool) -> float:
    """The smaller counts, but against a surface a stated value beats a default."""
    if is_surface and first.states_restitution != second.states_restitution:
        return first.restitution if first.states_restitution else second.restitution
    return min(first.restitution, second.restitution)


def frictions_between(first: Material, second: Material, is_surface: bool) -> tuple[float, float]:
    """Likewise the kinetic coefficient and the static one."""
    kinetic = min(first.friction, second.friction)
    static = min(first.static_friction, second.static_friction)
    if is_surface and first.states_friction != second.states_friction:
        stated = first if first.states_friction else second
        kinetic, static = stated.friction, stated.static_friction
    if first.states_static_friction != second.states_static_friction:
        stated, other = (first, second) if first.states_static_friction else (second, first)
        # It says nothing of a smoother partner, such as ice.
        is_agreed = not stated.states_friction or stated.friction == other.friction
        if (is_agreed and other.friction > 0.0) if other.states_friction else is_surface:
            static = stated.static_friction
    return kinetic, max(kinetic, static)


def coulomb(needed: float, load: float, coefficient: float) -> float:
    """Coulomb's law: friction gives what is needed to stop a slip, up to a share of the load.

    It holds for forces and for impulses. A slip that is under way needs an infinite force.
    """
    return clamp(needed, coefficient * load)
