"""Sequential impulses: a sweep gives each contact in turn the impulse that it still needs.

Between sweeps the joints are solved directly. Each member's `velocity` and `spin` hold the result.
"""

import math
from typing import Final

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

# What is being solved.
IMPACT: Final = 0
TICK: Final = 1
PARTING: Final = 2

MOST_SWEEPS: Final = 2000
PARTING_SWEEPS: Final = 8  # in a pile that is moving
PATIENCE: Final = 32  # sweeps. From here on, each doubling of them must bring progress.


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
    return _speeds(contact, sub(a.start_velocity, b.start_velocity), a.start_spin, b.start_spin)


def end_speeds(contact: Contact) -> Speeds:
    a, b = contact.a, contact.b
    return _speeds(contact, sub(a.velocity, b.velocity), a.spin, b.spin)


def surface_speeds(contact: Contact) -> Speeds:
    normal, velocity = contact.normal, contact.surface_velocity
    return dot(normal, velocity), cross(normal, velocity), contact.surface_spin


def work_at(contact: Contact, speeds: Speeds) -> float:
    """The work that its impulses so far do at these speeds."""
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


def sweep(
    contacts: list[Contact], carry: float, is_normal_free: bool, is_rough: bool
) -> tuple[bool, float]:
    """Visit each contact once. Gives whether all were within their precision, and the change.

    `carry` is the share of the last search direction that is kept. `_extrapolate` has moved
    the velocities by it, and here the impulses follow.
    """
    is_settled, square = True, 0.0
    for contact in contacts:
        a, b = contact.a, contact.b
        nx, ny = contact.normal
        normal_search = carry * contact.normal_search
        friction_search = carry * contact.friction_search
        load = contact.normal_impulse + normal_search
        grip = contact.friction_impulse + friction_search
        x, y = sub(a.velocity, b.velocity)
        spin_a, spin_b = a.spin, b.spin

        opening = (
            nx * x + ny * y + spin_a * contact.normal_lever_a - spin_b * contact.normal_lever_b
        )
        normal = max((contact.normal_target - opening) * contact.normal_mass, -load)
        if is_rough and (contact.normal_lever_a != 0.0 or contact.normal_lever_b != 0.0):
            normal = _load_with_friction(contact, load, grip) - load
        normal = normal if is_normal_free else 0.0
        load += normal
        spin_a += normal * contact.normal_lever_a * a.inverse_moment
        spin_b -= normal * contact.normal_lever_b * b.inverse_moment

        slip = nx * y - ny * x + spin_a * contact.tangent_lever_a - spin_b * contact.tangent_lever_b
        needed = grip + (contact.tangent_target - slip) * contact.tangent_mass
        friction = coulomb(needed, load, contact.friction) - grip if is_rough else 0.0
        spin_a += friction * contact.tangent_lever_a * a.inverse_moment
        spin_b -= friction * contact.tangent_lever_b * b.inverse_moment

        if is_rough and contact.rolling_arm > 0.0:
            rolling_search = carry * contact.rolling_search
            braking = contact.rolling_impulse + rolling_search
            needed = braking + (contact.rolling_target - spin_a + spin_b) * contact.rolling_mass
            rolling = coulomb(needed, load, contact.rolling_arm) - braking
            spin_a, spin_b = (
                spin_a + rolling * a.inverse_moment,
                spin_b - rolling * b.inverse_moment,
            )
            contact.rolling_impulse = braking + rolling
            contact.rolling_search = rolling_search + rolling

        impulse = nx * normal - ny * friction, ny * normal + nx * friction
        a.velocity, a.spin = add_scaled(a.velocity, impulse, a.inverse_mass), spin_a
        b.velocity, b.spin = add_scaled(b.velocity, impulse, -b.inverse_mass), spin_b
        contact.normal_impulse, contact.normal_search = load, normal_search + normal
        contact.friction_impulse = grip + friction
        contact.friction_search = friction_search + friction
        square += (normal * normal + friction * friction) * (a.inverse_mass + b.inverse_mass)
        is_settled &= abs(normal) + abs(friction) <= contact.precision
    return is_settled, square


def _load_with_friction(contact: Contact, load: float, grip: float) -> float:
    """The normal impulse of a point off centre, where friction too turns the body into the gap.

    Solved one after the other, the two can go round in circles, as at the end of a rough bar.
    """
    a, b = contact.a, contact.b
    opening, slip, _ = end_speeds(contact)
    along, across = 1.0 / contact.normal_mass, 1.0 / contact.tangent_mass
    coupling = a.inverse_moment * contact.normal_lever_a * contact.tangent_lever_a
    coupling += b.inverse_moment * contact.normal_lever_b * contact.tangent_lever_b
    # What it would lack with no impulses at all.
    closing = contact.normal_target - opening + along * load + coupling * grip
    sliding = contact.tangent_target - slip + coupling * load + across * grip
    if closing <= 0.0:
        return 0.0
    stuck_load, stuck_grip = (
        across * closing - coupling * sliding,
        along * sliding - coupling * closing,
    )
    if stuck_load >= 0.0 and abs(stuck_grip) <= contact.friction * stuck_load:
        return stuck_load / (along * across - coupling * coupling)
    return closing / (along + coupling * math.copysign(contact.friction, stuck_grip))


def _brake(bodies: list[Body], span: float, precision: float) -> bool:
    """`deceleration` is friction with the air. It stops a body if it can, and else slows it."""
    is_settled = True
    for body in bodies:
        member, most = body.member, body.material.deceleration * span
        unbraked = sub(member.velocity, member.brake)
        speed, brake = length(unbraked), scale(unbraked, -1.0)
        if speed > most:  # against the mean velocity, which is second order where the path bends
            brake = scale(
                unit(add_scaled(unbraked, member.start_velocity, 1.0 - most / speed)), -most
            )
        is_settled &= length(sub(brake, member.brake)) <= precision
        member.velocity, member.brake = add(unbraked, brake), brake
    return is_settled


def solve(space: Space, island: Island, task: i64, span: float, precision: float) -> bool:
    """Sweep until settled. False if a moving surface has had to stall instead.

    Sweeps alone pass a heavy load through light bodies only a little at a time. So between them
    everything goes on the way that it has been going, as in the method of conjugate gradients.
    """
    contacts, braked = island.held, island.braked if task == TICK else []
    relax_joints(island, precision)
    if not contacts and not braked:
        return True
    most = i64(MOST_SWEEPS)
    if task == PARTING:  # what is left, the next tick takes up
        most = PARTING_SWEEPS * (1 if island.is_pile and not island.is_settling else 4)
    carry, last, checked, best = 0.0, 0.0, math.inf, math.inf
    for number in range(i64(1), most + 1):
        is_braked = _brake(braked, span, precision) or island.is_pile
        if number == 1 or braked or island.rows:
            for body in island.bodies:
                body.member.swept_velocity, body.member.swept_spin = (
                    body.member.velocity,
                    body.member.spin,
                )
        is_settled, square = sweep(contacts, carry, True, task != PARTING)
        space.effort += 1 + (len(contacts) + len(island.rows)) // 16
        is_settled, best = (is_settled and is_braked) or number == most, min(best, square)
        is_checkpoint = number >= 8 and number & (number - 1) == 0  # at each power of two
        if (is_settled or is_checkpoint) and task != PARTING and is_squeezed(space, island, span):
            return False
        if (
            is_checkpoint
            and number >= PATIENCE
            and not island.is_pile
            and _is_overdue(island, number)
        ):
            if best > 0.25 * checked:  # friction, or a ball that just fits, has left no solution
                precision *= PATIENCE
                for contact in contacts:
                    contact.precision *= PATIENCE
            checked = best
        if not is_settled:
            following = square / last if square < last else 0.5 if carry == 0.0 < last else 0.0
            _extrapolate(island.bodies, carry, following)
            carry, last = following, square
        relax_joints(island, precision)
        if is_settled:
            break
    return True


def _is_overdue(island: Island, sweeps: i64) -> bool:
    """A load needs more sweeps the heavier it is, and the more bodies it must pass through."""
    total, least = 0.0, math.inf
    for body in island.bodies:
        total, least = total + body.mass, min(least, body.mass)
    return float(sweeps * sweeps) > 4.0 * float(len(island.bodies)) * total / least


def _extrapolate(bodies: list[Body], last_carry: float, carry: float) -> None:
    """Move the velocities on along the search direction, which the last sweep has changed."""
    for body in bodies:
        member = body.member
        way = add_scaled(sub(member.velocity, member.swept_velocity), member.search, last_carry)
        turn = member.spin - member.swept_spin + member.search_spin * last_carry
        member.search, member.search_spin = way, turn
        member.swept_velocity = member.velocity = add_scaled(member.velocity, way, carry)
        member.swept_spin = member.spin = member.spin + turn * carry


def book_impulses(space: Space, island: Island, blows: float, kicks: float) -> None:
    """Book an impact's work: each impulse times the mean of its speeds before and after."""
    resisted, supplied = blows, kicks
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
