"""The changes that a player or a program makes between steps."""

import math

from mypy_extensions import i64

from termbounce.physics.core.forces.fields import energy_of
from termbounce.physics.core.islands.membership import interrupt, unite, wake, wake_all
from termbounce.physics.core.islands.sleep import put_island_to_sleep, put_to_sleep
from termbounce.physics.core.population import end_at
from termbounce.physics.core.shapes.contacts import set_coefficients
from termbounce.physics.core.shapes.joints import spring_energy
from termbounce.physics.core.state.bodies import ASLEEP, GONE, Body, Joint
from termbounce.physics.core.state.materials import NO_DRIVE, Drive, Material
from termbounce.physics.core.state.space import Hand, Space
from termbounce.physics.core.vectors import Vec, add_scaled, dot, is_zero, length, sub


def find_body(space: Space, id: i64) -> Body | None:
    bodies = space.bodies
    low, high = i64(0), i64(len(bodies))
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if bodies[middle].id < id else (low, middle)
    is_found = low < len(bodies) and bodies[low].id == id and bodies[low].mode != GONE
    return bodies[low] if is_found else None


def set_velocity(space: Space, body: Body, velocity: Vec) -> None:
    wake(space, body)
    before = body.kinetic_at(space.now)
    body.velocity, body.support, body.rattle = velocity, None, 0.0
    body.top_speed = max(body.top_speed, length(velocity))
    space.added += body.kinetic_at(space.now) - before


def apply_impulse(space: Space, body: Body, impulse: Vec) -> None:
    wake(space, body)
    support = body.support
    set_velocity(space, body, add_scaled(body.velocity, impulse, 1.0 / body.mass))
    if support is not None and dot(impulse, support.normal) == 0.0:
        body.support = support


def set_position(space: Space, body: Body, position: Vec) -> None:
    _book_change(space, body, -1.0)
    body.position, body.support, body.gate_time = position, None, space.now
    for contact in body.contacts:
        contact.is_held, contact.held_until, contact.is_misplaced = False, -math.inf, True
    for joint in body.joints:
        joint.is_misplaced = True
    if body.island is not None:
        body.member.listed_until = -math.inf
    frame = space.frames.get(body.id)
    if frame is not None:
        frame.start = position
    space.unplaced.append(body)
    _book_change(space, body, 1.0)


def set_mass(space: Space, body: Body, mass: float) -> None:
    _book_change(space, body, -1.0)
    body.mass = mass
    if body.island is not None:
        body.member.inverse_mass, body.member.inverse_moment = 1.0 / mass, body.inverse_moment()
    for contact in body.contacts:
        contact.normal_mass = 0.0
    space.roster += 1
    _book_change(space, body, 1.0)


def _book_change(space: Space, body: Body, sign: float) -> None:
    """Take a body's energy out of the books before a change, and put it back after."""
    if body.mode == GONE:  # an emitter's model
        return
    cluster = space.cluster
    if cluster is not None:
        interrupt(space, cluster)
    wake(space, body)
    energy = energy_of(space, body)
    for joint in body.joints:
        energy += spring_energy(space, joint)
    space.added += sign * energy


def set_drive(space: Space, body: Body, drive: Drive) -> None:
    """The classic method knows nothing of drives."""
    if body.mode != GONE:
        wake(space, body)
    body.drive, body.is_discrete = drive, body.is_discrete and drive is NO_DRIVE
    space.roster += 1


def set_material(space: Space, body: Body, material: Material, is_felt: bool) -> None:
    """`is_felt` if the change alters how it is moving now, and not only its next impact."""
    if is_felt and body.mode != GONE:
        wake(space, body)
    body.material = material
    space.roster += 1
    _renew_coefficients(space, body)


def set_surface_material(space: Space, owner: int, material: Material) -> None:
    wake_all(space)
    space.materials[owner] = material
    for body in space.bodies:
        _renew_coefficients(space, body)


def _renew_coefficients(space: Space, body: Body) -> None:
    for contact in body.contacts:
        set_coefficients(space, contact)
        if contact.twin is not None:
            set_coefficients(space, contact.twin)


def set_spring(space: Space, joint: Joint, stiffness: float, damping: float) -> None:
    wake(space, joint.first.body)
    space.added -= spring_energy(space, joint)
    joint.stiffness, joint.damping = stiffness, damping
    space.added += spring_energy(space, joint)


def set_gravity(space: Space, gravity: Vec) -> None:
    wake_all(space)
    change, space.gravity = sub(gravity, space.gravity), gravity
    for body in space.bodies:
        if body.mode != GONE:
            space.added -= body.mass * dot(change, body.position)


def set_attraction(space: Space, attraction: float) -> None:
    wake_all(space)
    space.attraction, space.cluster = attraction, None
    bodies = [body for body in space.bodies if body.mode != GONE and not body.is_discrete]
    for body in bodies if attraction > 0.0 else []:
        space.cluster = unite(space, bodies[0], body)


def set_method(space: Space, is_discrete: bool) -> None:
    """The classic method knows only plain balls, and so is not used beside anything else."""
    wake_all(space)
    space.roster += 1
    is_discrete &= not any(body.is_polygon and body.mode != GONE for body in space.bodies)
    for body in space.bodies + [emitter.model for emitter in space.emitters]:
        is_plain = not body.joints and not body.is_sticky and body.drive is NO_DRIVE
        body.is_discrete, body.support = is_discrete and is_plain, None


def press(space: Space, side: float) -> None:
    for mover in space.movers:
        if mover.press(side, space.now):
            space.queue.schedule(mover, space.now)


def grab(space: Space, hand: int, body: Body, point: Vec) -> None:
    release(space, hand)
    wake(space, body)
    space.hands[hand] = Hand(body, end_at(space, body, point).arm, point)


def move_hand(space: Space, hand: int, point: Vec) -> None:
    held = space.hands.get(hand)
    if held is not None and not is_zero(sub(point, held.target)):
        wake(space, held.body)
        held.target = point


def release(space: Space, hand: int) -> None:
    held = space.hands.get(hand)
    if held is not None:
        wake(space, held.body)
        del space.hands[hand]


def sleep(space: Space) -> None:
    """Stop everything where it is."""
    for body in space.bodies:
        island = body.island
        if body.mode < ASLEEP and island is None:
            put_to_sleep(space, body, space.now)
        elif body.mode < ASLEEP and island is not None:
            interrupt(space, island)
            put_island_to_sleep(space, island)
