"""What an impact does to the bodies in it, whether it is one contact or several at once."""

from typing import Final

from termbounce.physics.core.islands.direct import factorization_of, relax_joints
from termbounce.physics.core.islands.integration import aim_joints, take_blows
from termbounce.physics.core.islands.limits import engage
from termbounce.physics.core.islands.membership import change_velocity
from termbounce.physics.core.islands.solver import (
    IMPACT,
    MOST_SWEEPS,
    book_impulses,
    end_speeds,
    exert,
    prepare,
    solve,
    surface_speeds,
    sweep,
    work_at,
)
from termbounce.physics.core.shapes.contacts import closing_speed
from termbounce.physics.core.state.bodies import OUTSIDER, Body, Contact, Island, Member
from termbounce.physics.core.state.materials import coulomb
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.vectors import add_scaled, cross, dot, left, scale, sub

PRECISION: Final = 1e-14  # of the fastest closing speed
ROUNDING: Final = 1e-12  # of the energy in play; a smaller gain is none
LEAST_KICK: Final = 1e-3  # of the closing speed. Without this an elastic ball would gain for ever.


def kick_of(contact: Contact, closing: float) -> float:
    piece = contact.piece
    return 0.0 if piece is None or piece.kick < LEAST_KICK * closing else piece.kick


def bounce(space: Space, contact: Contact) -> float:
    """One contact of balls, in closed form. Gives the kick that it had.

    An impulse `J` changes the closing speed `u` by `J / m`, where m is the mass that it feels.
    Newton's law of restitution asks for `J = m (1 + e) u`, which takes `m (1 - e^2) u^2 / 2`.
    Friction then stops the slip `s` if it can, and an impulse `F` takes `-F (s + F / 2 m)`.
    """
    first, second, normal, now = contact.first, contact.second, contact.normal, space.now
    restitution, closing = contact.restitution, max(closing_speed(contact, now), 0.0)
    move_a, move_b, kick = 1.0 / first.mass, 1.0 / second.mass, kick_of(contact, closing)
    mass = 1.0 / (move_a + move_b)
    push, rub, turn_a, turn_b = mass * ((1.0 + restitution) * closing + kick), 0.0, 0.0, 0.0
    space.lost += 0.5 * mass * (1.0 - restitution * restitution) * closing * closing
    if contact.friction > 0.0:
        lever_a, lever_b = contact.tangent_lever_a, contact.tangent_lever_b
        turn_a, turn_b = first.inverse_moment() * lever_a, second.inverse_moment() * lever_b
        passing = sub(
            sub(first.velocity_at(now), second.velocity_at(now)), contact.surface_velocity
        )
        slip = cross(normal, passing) + first.spin_at(now) * lever_a - second.spin_at(now) * lever_b
        mobility = move_a + move_b + turn_a * lever_a + turn_b * lever_b
        rub = coulomb(-slip / mobility, push, contact.friction)
        space.lost -= rub * (slip + 0.5 * rub * mobility)
    contact.normal_impulse, contact.friction_impulse = push, rub
    impulse, piece = add_scaled(scale(normal, push), left(normal), rub), contact.piece
    change_velocity(space, first, scale(impulse, move_a), rub * turn_a)
    if piece is None:
        change_velocity(space, second, scale(impulse, -move_b), -rub * turn_b)
    else:
        space.added += dot(impulse, contact.surface_velocity)
        space.added += mass * kick * (restitution * closing + 0.5 * kick)
        space.impulses[piece.owner] += push
    return kick


def bounce_together(
    space: Space, contacts: list[Contact], bodies: list[Body], jointed: Island | None
) -> bool:
    """Poisson's law: stop all the closing, then give each contact its share of that again.

    Joints pass the impulses on. Unequal restitutions can make energy under this law, and then all
    take the least. False if a moving surface has had to stall instead.
    """
    group = _gather(space, contacts, bodies, jointed)
    fastest, least = 0.0, 1.0
    for contact in group.held:
        prepare(contact)
        contact.normal_target, contact.tangent_target, _ = surface_speeds(contact)
        fastest = max(fastest, contact.normal_target - end_speeds(contact)[0])
        least, contact.rolling_arm = min(least, contact.restitution), 0.0
    precision = PRECISION * fastest
    for contact in contacts:
        contact.precision = precision * contact.normal_mass
    before = _kinetic(group)
    is_solved = solve(space, group, IMPACT, 0.0, precision)
    if is_solved:
        stopping = [contact.normal_impulse for contact in contacts]
        for most in (1.0, least, 0.0):
            for n in range(len(contacts)):
                contact = contacts[n]
                contact.restitution = min(contact.restitution, most)
                rebound = (1.0 + contact.restitution) * stopping[n] - contact.normal_impulse
                exert(contact, rebound, 0.0, 0.0)
            _settle_friction(group, precision)
            if _kinetic(group) <= (1.0 + ROUNDING) * before:
                break
        kicks = _kick(group, fastest, precision)
        book_impulses(space, group, take_blows(space, group), kicks)
    for body in bodies:
        member = body.member
        if body.island is None:
            body.member = OUTSIDER
        if is_solved:
            change, spin = (
                sub(member.velocity, member.start_velocity),
                member.spin - member.start_spin,
            )
            change_velocity(space, body, change, spin)
    return is_solved


def _gather(
    space: Space, contacts: list[Contact], bodies: list[Body], jointed: Island | None
) -> Island:
    """An island for this instant alone, which borrows the joints of a lasting one."""
    group = Island(0, space.now)
    for body in bodies:
        if body.island is None:
            body.member = Member(1.0 / body.mass, body.inverse_moment())
        member = body.member
        member.velocity = member.start_velocity = body.velocity_at(space.now)
        member.spin = member.start_spin = body.spin_at(space.now)
    for contact in contacts:
        contact.a, contact.b = contact.first.member, contact.second.member
    group.bodies = bodies
    group.held = [each for each in contacts if each.piece is None]
    group.held += [each for each in contacts if each.piece is not None]
    if jointed is not None:
        group.factorization = factorization_of(jointed)
        group.joints, group.rows = jointed.joints, jointed.rows
        aim_joints(space, group, space.now, 0.0)
        engage(group)
    return group


def _settle_friction(group: Island, precision: float) -> None:
    for _ in range(MOST_SWEEPS):
        relax_joints(group, precision)
        if sweep(group.held, 0.0, False, True)[0]:
            break


def _kick(group: Island, closing: float, precision: float) -> float:
    """Give the bumpers' kicks, and say what energy they add."""
    kickers = [contact for contact in group.held if kick_of(contact, closing) > 0.0]
    if not kickers:
        return 0.0
    before = _kinetic(group)
    for contact in kickers:
        exert(contact, _kicked_mass(contact, kickers) * kick_of(contact, closing), 0.0, 0.0)
    relax_joints(group, precision)
    return _kinetic(group) - before


def _kicked_mass(point: Contact, kickers: list[Contact]) -> float:
    """The two ends of a side share the body's mass by their levers, so that it leaves level."""
    for other in kickers:
        if other.twin is point or point.twin is other:
            mine, theirs = point.normal_lever_a, other.normal_lever_a
            if mine * theirs < 0.0:
                return point.first.mass * theirs / (theirs - mine)
            if abs(mine) > abs(theirs):
                return 0.0
    return point.normal_mass


def _kinetic(group: Island) -> float:
    """Less what moving surfaces have supplied."""
    total = 0.0
    for body in group.bodies:
        member = body.member
        turning = body.outline.gyration * member.spin * member.spin
        total += 0.5 * body.mass * (dot(member.velocity, member.velocity) + turning)
    for contact in group.held:
        total -= work_at(contact, surface_speeds(contact))
    for row in group.rows:
        total -= row.impulse * row.bias
    return total
