"""What an impact does to the balls in it, whether it is one contact or several at once."""

from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.bodies import Ball, Contact, Link, kinetic_of
from termbounce.physics.core.chains import Chain
from termbounce.physics.core.contacts import kick_of
from termbounce.physics.core.solver import (
    exert,
    needed_rub,
    prepare,
    relative_velocity,
    slip_speed,
    solve,
    surface_work,
    sweeps_for,
)
from termbounce.physics.core.space import Space
from termbounce.physics.core.vectors import dot

PRECISION: Final = 1e-14  # of the fastest closing speed
ROUNDING: Final = 1e-12  # of the energy in play; a smaller gain or loss is neither


def bounce(space: Space, contact: Contact) -> None:
    """One contact, in closed form.

    An impulse `J` changes the closing speed `u` by `J / m`, where m is the mass that it feels.
    Newton's law of restitution asks for `J = m (1 + e) u`, which takes `m (1 - e^2) u^2 / 2`.
    Friction then stops the slip `s` if it can, and an impulse `F` takes `-F (s + F / 2 m)`.
    """
    prepare(contact)
    restitution, mass, kick = contact.restitution, contact.normal_mass, kick_of(contact)
    closing = max(-dot(relative_velocity(contact), contact.normal), 0.0)
    push = mass * ((1.0 + restitution) * closing + kick)
    slip, rub = slip_speed(contact), needed_rub(contact, push)
    exert(contact, push, rub, 0.0)
    space.lost += 0.5 * mass * (1.0 - restitution * restitution) * closing * closing
    space.lost -= rub * (slip + 0.5 * rub / contact.tangent_mass)
    if contact.piece is not None:
        space.added += surface_work(contact) + mass * kick * (restitution * closing + 0.5 * kick)


def bounce_together(
    space: Space, contacts: list[Contact], links: list[Link], balls: list[Ball]
) -> None:
    """Poisson's law: stop all the closing, then give each contact its share of that again.

    Rods and taut strings pass the impulses on. Unequal restitutions can make energy under this
    law, and then all take the least.
    """
    fastest, least = 0.0, 1.0
    for contact in contacts:
        prepare(contact)
        fastest = max(fastest, -dot(relative_velocity(contact), contact.normal))
        least = min(least, contact.restitution)
    for link in links:
        link.target, link.is_taut = 0.0, True
    chain = Chain(links) if links else None
    sweeps, precision = sweeps_for(len(contacts) + len(links)), PRECISION * fastest
    before = kinetic_of(balls, space.now)
    stopping = _stop(contacts, chain, sweeps, precision)
    for most in (1.0, least, 0.0):
        for n in range(len(contacts)):
            contact = contacts[n]
            contact.restitution = min(contact.restitution, most)
            exert(contact, (1.0 + contact.restitution) * stopping[n] - contact.push, 0.0, 0.0)
        solve([], chain, False, sweeps, precision)
        if kinetic_of(balls, space.now) - _supplied(contacts) <= (1.0 + ROUNDING) * before:
            break
    kicked = _kick(space, contacts, chain, balls)
    for _ in range(sweeps):
        change = 0.0
        for contact in contacts:
            rub = needed_rub(contact, contact.push)
            exert(contact, 0.0, rub, 0.0)
            change = max(change, abs(rub) / contact.tangent_mass)
        if chain is not None:
            chain.relax()
        if change <= precision:
            break
    supplied = _supplied(contacts) + kicked
    loss = before + supplied - kinetic_of(balls, space.now)
    space.added += supplied
    space.lost += loss if loss > ROUNDING * before else 0.0


def _stop(
    contacts: list[Contact], chain: Chain | None, sweeps: i64, precision: float
) -> list[float]:
    """Stop the closing, and give the impulses that do it.

    Sweeps are slow to converge between nearly parallel contacts. A last step, of exactly the best
    length along all their impulses at once, leaves the rebound its right energy even then.
    """
    closing = [-dot(relative_velocity(contact), contact.normal) for contact in contacts]
    solve(contacts, chain, False, sweeps, precision)
    wanted, given = 0.0, 0.0
    for n in range(len(contacts)):
        contact = contacts[n]
        wanted += contact.push * closing[n]
        given += contact.push * (closing[n] + dot(relative_velocity(contact), contact.normal))
    share = max(wanted, 0.0) / given if given > 0.0 else 1.0
    return [share * contact.push for contact in contacts]


def _kick(space: Space, contacts: list[Contact], chain: Chain | None, balls: list[Ball]) -> float:
    """Give the bumpers' kicks, and say what energy they add."""
    kickers = [contact for contact in contacts if kick_of(contact) > 0.0]
    if not kickers:
        return 0.0
    before = kinetic_of(balls, space.now) - _supplied(contacts)
    for contact in kickers:
        exert(contact, contact.normal_mass * kick_of(contact), 0.0, 0.0)
    solve([], chain, False, sweeps_for(len(balls)), 0.0)
    return kinetic_of(balls, space.now) - _supplied(contacts) - before


def _supplied(contacts: list[Contact]) -> float:
    total = 0.0
    for contact in contacts:
        total += surface_work(contact)
    return total
