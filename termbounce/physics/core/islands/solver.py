"""Sequential impulses: each contact in turn is given what it lacks, until none lacks anything.

Between sweeps the joints are solved directly. Each member's `velocity` and `spin` hold the result.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.islands.crushing import is_squeezed
from termbounce.physics.core.islands.direct import relax_joints
from termbounce.physics.core.state.bodies import Body, Contact, Island
from termbounce.physics.core.state.materials import coulomb
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    left,
    length,
    scale,
    sub,
    unit,
)

Speeds = tuple[float, float, float]  # of opening, slipping and rolling

PLAIN_SWEEPS: Final = 2  # after which sweeps are extrapolated
MOST_SWEEPS: Final = 2000  # friction can leave a problem with no solution


def prepare(contact: Contact) -> None:
    """Work out the masses that its impulses feel, and start them from nothing."""
    a, b = contact.a, contact.b
    moving, turning = a.inverse_mass + b.inverse_mass, a.inverse_moment + b.inverse_moment
    if contact.normal_mass == 0.0 or not contact.is_round:
        normal = a.inverse_moment * contact.normal_lever_a * contact.normal_lever_a
        normal += b.inverse_moment * contact.normal_lever_b * contact.normal_lever_b
        tangent = a.inverse_moment * contact.tangent_lever_a * contact.tangent_lever_a
        tangent += b.inverse_moment * contact.tangent_lever_b * contact.tangent_lever_b
        contact.normal_mass, contact.tangent_mass = (
            1.0 / (moving + normal),
            1.0 / (moving + tangent),
        )
        contact.rolling_mass = 1.0 / turning if turning > 0.0 else 0.0
    contact.normal_impulse = contact.friction_impulse = contact.rolling_impulse = 0.0


def _speeds(contact: Contact, relative: Vec, spin_a: float, spin_b: float) -> Speeds:
    """Of the first body's point over the second's. A surface's own motion is left out."""
    opening = spin_a * contact.normal_lever_a - spin_b * contact.normal_lever_b
    slip = spin_a * contact.tangent_lever_a - spin_b * contact.tangent_lever_b
    normal = contact.normal
    return opening + dot(normal, relative), slip + cross(normal, relative), spin_a - spin_b


def start_speeds(contact: Contact) -> Speeds:
    a, b = contact.a, contact.b
    return _speeds(contact, sub(a.start, b.start), a.start_spin, b.start_spin)


def end_speeds(contact: Contact) -> Speeds:
    a, b = contact.a, contact.b
    return _speeds(contact, sub(a.velocity, b.velocity), a.spin, b.spin)


def surface_speeds(contact: Contact) -> Speeds:
    normal, velocity = contact.normal, contact.surface_velocity
    return dot(normal, velocity), cross(normal, velocity), contact.surface_spin


def work_at(contact: Contact, speeds: Speeds) -> float:
    """Of its impulses so far."""
    work = contact.normal_impulse * speeds[0] + contact.friction_impulse * speeds[1]
    return work + contact.rolling_impulse * speeds[2]


def exert(contact: Contact, normal: float, friction: float, rolling: float) -> None:
    """Add impulses along the normal and across it, and one against rolling."""
    a, b = contact.a, contact.b
    impulse = add_scaled(scale(contact.normal, normal), left(contact.normal), friction)
    a.velocity = add_scaled(a.velocity, impulse, a.inverse_mass)
    b.velocity = add_scaled(b.velocity, impulse, -b.inverse_mass)
    a.spin += a.inverse_moment * (
        normal * contact.normal_lever_a + friction * contact.tangent_lever_a + rolling
    )
    b.spin -= b.inverse_moment * (
        normal * contact.normal_lever_b + friction * contact.tangent_lever_b + rolling
    )
    contact.normal_impulse += normal
    contact.friction_impulse += friction
    contact.rolling_impulse += rolling


def sweep(contacts: list[Contact], is_normal_free: bool) -> bool:
    """Visit each contact once, and say whether all were within their precision."""
    is_settled = True
    for contact in contacts:
        a, b = contact.a, contact.b
        opening, slip, rolling = end_speeds(contact)
        normal = 0.0
        if is_normal_free:
            lack = (contact.normal_target - opening) * contact.normal_mass
            normal = max(lack, -contact.normal_impulse)
        load = contact.normal_impulse + normal
        if (
            load == 0.0
            and normal == 0.0
            and contact.friction_impulse == 0.0 == contact.rolling_impulse
        ):
            continue
        turn_a = normal * contact.normal_lever_a * a.inverse_moment
        turn_b = normal * contact.normal_lever_b * b.inverse_moment
        slip += turn_a * contact.tangent_lever_a + turn_b * contact.tangent_lever_b
        needed = contact.friction_impulse + (contact.tangent_target - slip) * contact.tangent_mass
        friction = coulomb(needed, load, contact.friction) - contact.friction_impulse
        braking = 0.0
        if contact.rolling_arm > 0.0:
            turn_a += friction * contact.tangent_lever_a * a.inverse_moment
            turn_b += friction * contact.tangent_lever_b * b.inverse_moment
            lack = (contact.rolling_target - rolling - turn_a - turn_b) * contact.rolling_mass
            needed = contact.rolling_impulse + lack
            braking = coulomb(needed, load, contact.rolling_arm) - contact.rolling_impulse
        exert(contact, normal, friction, braking)
        is_settled &= abs(normal) + abs(friction) <= contact.precision
    return is_settled


def _brake(bodies: list[Body], span: float, precision: float) -> bool:
    """`deceleration` is friction with the air. It stops a body if it can, and else slows it."""
    is_settled = True
    for body in bodies:
        member, most = body.member, body.material.deceleration * span
        unbraked = sub(member.velocity, member.brake)
        speed, brake = length(unbraked), scale(unbraked, -1.0)
        if speed > most:  # against the mean velocity, which is second order where the path bends
            brake = scale(unit(add_scaled(unbraked, member.start, 1.0 - most / speed)), -most)
        is_settled &= length(sub(brake, member.brake)) <= precision
        member.velocity, member.brake = add(unbraked, brake), brake
    return is_settled


def solve(space: Space, island: Island, span: float, precision: float) -> bool:
    """Sweep until settled. False if a moving surface has had to stall instead."""
    contacts, history, last = island.held, vec[float](), 0.0
    relax_joints(island, precision)
    for number in range(i64(1), i64(MOST_SWEEPS + 1)):
        is_settled = span == 0.0 or _brake(island.braked, span, precision) or island.is_pile
        is_settled &= sweep(contacts, True)
        space.effort += 1 + (len(contacts) + len(island.rows)) // 16
        is_checked = is_settled or (number >= 16 and number & (number - 1) == 0)
        if is_checked and is_squeezed(space, island, span):
            return False
        if not is_settled and PLAIN_SWEEPS <= number < MOST_SWEEPS:
            if number == PLAIN_SWEEPS:
                history = vec[float]([0.0] * (6 * len(contacts)))
            last = _extrapolate(contacts, history, last)
        if contacts or island.braked:
            relax_joints(island, precision)
        if is_settled:
            break
    return True


def _extrapolate(contacts: list[Contact], history: vec[float], last: float) -> float:
    """Conjugate gradients, with a sweep's change as the gradient. Gives that change's square.

    Sweeps alone pass a heavy load through light bodies only a little at a time. `history` holds
    each contact's three impulses before the sweep, and the direction in which they have been going.
    """
    square = 0.0
    for n in range(i64(len(contacts))):
        contact, at = contacts[n], 6 * n
        normal = contact.normal_impulse - history[at]
        friction = contact.friction_impulse - history[at + 1]
        square += normal * normal / contact.normal_mass + friction * friction / contact.tangent_mass
    share = square / last if square <= last and last > 0.0 else 0.0
    for n in range(i64(len(contacts))):
        contact, at = contacts[n], 6 * n
        impulses = contact.normal_impulse, contact.friction_impulse, contact.rolling_impulse
        normal, friction = share * history[at + 3], share * history[at + 4]
        rolling = share * history[at + 5]
        if impulses[0] == 0.0:
            normal = friction = rolling = 0.0
        if last > 0.0:
            history[at + 3] = normal + impulses[0] - history[at]
            history[at + 4] = friction + impulses[1] - history[at + 1]
            history[at + 5] = rolling + impulses[2] - history[at + 2]
        exert(contact, normal, friction, rolling)
        history[at], history[at + 1] = contact.normal_impulse, contact.friction_impulse
        history[at + 2] = contact.rolling_impulse
    return square


def book_impulses(space: Space, island: Island, jerks: float, kicks: float) -> None:
    """Book an impact's work: each impulse times the mean of its speeds before and after."""
    resisted, supplied = jerks, kicks
    for contact in island.held:
        piece = contact.piece
        resisted += 0.5 * (
            work_at(contact, start_speeds(contact)) + work_at(contact, end_speeds(contact))
        )
        if piece is not None:
            supplied += work_at(contact, surface_speeds(contact))
            space.impulses[piece.owner] += contact.normal_impulse
    space.dissipate(resisted - supplied)
    space.added += supplied
