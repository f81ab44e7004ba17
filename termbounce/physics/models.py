"""From a scene's tables to the core's bodies: their outlines, materials and drives."""

from collections.abc import Callable
from functools import lru_cache

from termbounce.physics.balls import SHAPES
from termbounce.physics.core import commands
from termbounce.physics.core.forces.laws import OPERATIONS
from termbounce.physics.core.state import materials
from termbounce.physics.core.state.bodies import GONE, Body
from termbounce.physics.core.state.materials import NO_DRIVE, Drive, Material
from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.vectors import Vec
from termbounce.physics.labels import Labels
from termbounce.scene.schema import BallTraits, BodyTraits, ConvexBody, Law, Surface

Traits = BallTraits | ConvexBody
ADDED = -1  # the source of a body that the scene did not have


def pair(vector: complex) -> Vec:
    return float(vector.real), float(vector.imag)


def model_of(table: Traits, labels: Labels, source: int = ADDED) -> Body:
    """A body that is in no world, for those that are to be made after it."""
    kind = SHAPES.index(type(table).__name__.lower()) if table.corners else 0
    outline = _outline(kind, table.corners, table.rounding, table.gyration, table.rolls)
    body = Body(outline, material_of(table), table.actual_mass)
    body.velocity, body.spin = pair(table.launch_velocity), table.spin if table.rolls else 0.0
    body.angle, body.drive = table.start_angle, drive_of(table)
    body.is_discrete, body.is_sticky = table.method == "discrete", table.sticky
    body.table, body.source, [body.label] = table, source, labels.numbers_for([table])
    return body


def table_of(body: Body) -> Traits:
    assert isinstance(body.table, Traits)
    return body.table


def revise(space: Space, bodies: list[Body], change: Callable[[Body], Traits]) -> None:
    """Give each body the table that `change` makes for it, and all that follows from that."""
    made: dict[int, tuple[Traits, Traits, Material]] = {}  # a swarm's balls share one table
    for body in bodies:
        old = table_of(body)
        if id(old) not in made:
            made[id(old)] = old, (new := change(body)), material_of(new)
        _, new, material = made[id(old)]
        body.table, is_live = new, body.mode != GONE
        if material is not body.material:
            is_felt = is_live and new.actual_restitution == old.actual_restitution
            commands.set_material(
                space, body, material, is_felt or _frictions(new) != _frictions(old)
            )
        if new.actual_mass != body.mass:
            commands.set_mass(space, body, new.actual_mass)
        if (new.force, new.torque) != (old.force, old.torque):
            commands.set_drive(space, body, drive_of(new))


def _frictions(table: Traits) -> tuple[float, ...]:
    drags = table.deceleration, table.damping, table.air_drag
    return table.actual_friction, table.actual_static_friction, table.rolling_resistance, *drags


def material_of(table: Traits | Surface) -> Material:
    coefficients = table.restitution, table.friction, table.static_friction
    stated = tuple(each is not None for each in coefficients)
    if isinstance(table, Surface):
        frictions = table.actual_friction, table.actual_static_friction, 0.0, 0.0, 0.0, 0.0
        return _material(table.actual_restitution, frictions, stated, "")
    return _material(table.actual_restitution, _frictions(table), stated, table.group)


@lru_cache(maxsize=256)  # so that like bodies share one, which then stays in the processor's cache
def _material(
    restitution: float, frictions: tuple[float, ...], stated: tuple[bool, ...], group: str
) -> Material:
    made = Material()
    made.restitution, made.group = restitution, group or None
    made.friction, made.static_friction, made.rolling_resistance, *drags = frictions
    made.deceleration, made.damping, made.air_drag = drags
    made.states_restitution, made.states_friction, made.states_static_friction = stated
    made.has_drag = any(drags)
    return made


@lru_cache(maxsize=256)
def _outline(
    kind: int, corners: tuple[complex, ...], rounding: float, gyration: float, rolls: bool
) -> Outline:
    made = Outline([pair(corner) for corner in corners], rounding, gyration)
    made.kind, made.rolls = kind, rolls
    return made


def drive_of(table: BodyTraits) -> Drive:
    parts = *table.force, table.torque
    if not any(parts):
        return NO_DRIVE
    x, y, torque = (0.0 if isinstance(part, Law) else float(part) for part in parts)
    laws = [_law(part) if isinstance(part, Law) else None for part in parts]
    return Drive((x, y), torque, laws if any(laws) else [])


def _law(law: Law) -> materials.Law:
    names, constants = zip(*law.program, strict=True)
    codes = [OPERATIONS.index(name) for name in names]
    made = materials.Law(law.text, codes, [float(each) for each in constants])
    made.is_timed = "t" in names
    return made
