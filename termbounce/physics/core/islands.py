"""Gathering the balls that must be solved together, and letting them go again."""

import math
from typing import Final

from termbounce.physics.core.bodies import (
    ASLEEP,
    FLYING,
    GONE,
    TICKED,
    Ball,
    Contact,
    Island,
)
from termbounce.physics.core.contacts import (
    attach,
    closing_speed,
    detach,
    find_within,
    gentle_speed,
    hop_speed,
    is_crowded,
    is_deep,
    is_rattling,
    kick_of,
    measure,
    shed_drift,
)
from termbounce.physics.core.forces import apply_forces
from termbounce.physics.core.space import FIRST_ISLAND, Space
from termbounce.physics.core.surfaces import DISC, FIXED
from termbounce.physics.core.tolerances import (
    CALM_SPEED,
    ELASTIC_HOP,
    GLIDE_SHARE,
    LEAST_SPEED,
    SKIN,
    SLEEP_DELAY,
    SMALL_ISLAND,
    TOUCH,
)
from termbounce.physics.core.vectors import add, add_scaled, dot, is_zero, length, scale, sub, zero

STRANDS: Final = 7  # contacts this far apart in the order of gathering seldom share a ball


def is_large(island: Island | None) -> bool:
    """Whether it is under way, and too costly to solve again whenever something touches it."""
    return island is not None and len(island.balls) > SMALL_ISLAND and not island.is_asleep


def gather(space: Space, seed: Ball, may_merge: bool) -> Island:
    """All that a ball leans on or is tied to, however indirectly, but large islands under way."""
    island = Island(FIRST_ISLAND + seed.id, space.now)
    _enlist(space, island, seed)
    if space.attraction > 0.0:
        for ball in space.balls:
            if ball.mode != GONE and not ball.is_discrete:
                _enlist(space, island, ball)
    found: list[Contact] = []
    on_surfaces: list[Contact] = []
    done = 0
    while done < len(island.balls):
        ball = island.balls[done]
        done += 1
        for link in ball.links:
            if link.first is ball:
                island.links.append(link)
            _enlist(space, island, link.other(ball))
        if not ball.contacts and ball.support is None:
            continue
        found.clear()
        for contact in ball.contacts:
            if contact.is_new:
                measure(space, contact)
                found.append(contact)
        find_within(space, ball, SKIN, found)
        for contact in found:
            other = contact.other(ball)
            is_barred = not may_merge and not contact.is_new and is_large(other.island)
            if not contact.is_chosen and not is_barred and _is_lasting(contact, space.now):
                contact.is_chosen = True
                attach(contact)
                _enlist(space, island, other)
                (island.contacts if contact.piece is None else on_surfaces).append(contact)
    island.is_grounded = len(on_surfaces) > 0
    island.contacts = _interleaved(island.contacts) + on_surfaces
    _drop_unchosen(island)
    return island


def _interleaved(contacts: list[Contact]) -> list[Contact]:
    """The processor can work on several contacts at once, so long as they share no ball."""
    if len(contacts) < 4 * STRANDS:
        return contacts
    return [contacts[at] for first in range(STRANDS) for at in range(first, len(contacts), STRANDS)]


def _enlist(space: Space, island: Island, ball: Ball) -> None:
    if ball.index >= 0 or ball is space.ground:
        return
    rival = ball.island if ball.is_pending else None
    free(space, ball)
    ball.index = len(island.balls)
    island.balls.append(ball)
    if rival is not None:  # its balls may have had their turn to be planned, so take them all
        for other in rival.balls:
            if other.mode != GONE:
                _enlist(space, island, other)


def _is_lasting(contact: Contact, now: float) -> bool:
    """Whether a contact is the solver's business for the next tick, and not an impact."""
    ball, piece = contact.first, contact.piece
    if contact.is_new:
        return True
    if is_deep(contact):
        return contact.is_listed or piece is not None or not is_crowded(ball, contact.second)
    closing = closing_speed(contact, now)
    if contact.is_held and (contact.load > 0.0 or (closing > 0.0 and ball.is_piled)):
        return True
    if piece is not None:
        is_corner = piece.shape == DISC and piece.radius == 0.0
        if kick_of(contact) > 0.0:
            return False
        if is_corner or not ball.is_piled:
            is_touching = contact.gap <= TOUCH * ball.radius
            return is_touching and abs(closing) <= LEAST_SPEED + hop_speed(
                contact, ELASTIC_HOP, now
            )
    if abs(closing) < gentle_speed(contact) or (
        closing < 0.0 and ball.is_piled and contact.is_held
    ):
        return True
    return closing > 0.0 and is_rattling(contact, now)


def _drop_unchosen(island: Island) -> None:
    for ball in island.balls:
        ball.index = -1
        for at in range(len(ball.contacts) - 1, -1, -1):
            if not ball.contacts[at].is_chosen:
                detach(ball.contacts[at])
    for contact in island.contacts:
        contact.is_chosen, contact.is_held = False, True


def join(space: Space, island: Island, ball: Ball) -> None:
    if ball.mode != TICKED:
        ball.calm_since = space.now  # so that it sleeps only with its loads known
    space.set_mode(ball, TICKED)
    ball.island, ball.rank, ball.leg_end, ball.load = island, 0, math.inf, 0.0
    ball.parting = zero()


def close(space: Space, island: Island) -> None:
    """End its tick now: bring its balls up to date, and book what the tick did."""
    elapsed = space.now - island.since
    is_early = space.now < island.due and not island.is_asleep
    space.queue.cancel(island)
    for ball in island.balls:
        if ball.mode != GONE:
            _wake(space, ball)
            shed_drift(ball)
            ball.island, ball.start = None, ball.applied
    if elapsed > 0.0:
        for contact in island.contacts:
            contact.is_new &= is_early  # or two could take turns for ever
            if contact.piece is not None:
                space.impulses[contact.piece.owner] += contact.load * elapsed
        if not island.is_asleep and (island.links or space.planets or space.attraction > 0.0):
            _finish_verlet(space, island, elapsed)
    if not island.is_lossless:
        book(space, island.work, island.power * elapsed)


def _finish_verlet(space: Space, island: Island, elapsed: float) -> None:
    """The path took the forces as they were at its start. The velocity takes their mean."""
    field_power = island.field_power
    apply_forces(space, island)
    space.added += 0.5 * (field_power + island.field_power) * elapsed
    for ball in island.balls:
        ball.velocity = add_scaled(ball.velocity, sub(ball.applied, ball.start), 0.5 * elapsed)


def book(space: Space, work: float, supplied: float) -> None:
    """Contacts only take energy, but for what moving surfaces supply and parting overlaps adds."""
    space.lost += max(supplied - work, 0.0)
    space.added += max(supplied, work)


def _wake(space: Space, ball: Ball) -> None:
    space.disturb(ball)
    if ball.mode == ASLEEP:
        space.set_mode(ball, FLYING)
        ball.calm_since = space.now


def free(space: Space, ball: Ball) -> None:
    """Wake a ball and end its island's tick, so that all of them are planned afresh."""
    if ball.island is None:
        _wake(space, ball)
    else:
        close(space, ball.island)


def loosen(space: Space, ball: Ball) -> None:
    """Make a ball ready for a sudden change. A large island carries on around it."""
    island = ball.island
    if island is None or not is_large(island) or ball.is_tethered():
        free(space, ball)
    else:
        space.disturb(ball)
        shed_drift(ball)
        ball.rank, ball.is_loose = 0, True
        if island.is_grounded:
            ball.acceleration, ball.spin_rate = ball.applied, 0.0
    for contact in ball.contacts:
        contact.is_held = contact.is_new = False


def resume_parting(ball: Ball) -> None:
    """Or a ball that is struck in every tick would never come out of its neighbours."""
    if ball.is_loose and ball.island is not None and is_zero(ball.drift):
        ball.velocity, ball.drift = add(ball.velocity, ball.parting), ball.parting
    ball.is_loose = False


def is_calm(space: Space, island: Island) -> bool:
    """Whether all of it has been too slow to see for long enough to sleep."""
    now, calm_since = space.now, 0.0
    mass, momentum, glide = 0.0, zero(), LEAST_SPEED
    for ball in island.balls:
        limit = CALM_SPEED * math.sqrt(length(ball.field) * ball.radius) if ball.is_piled else 0.0
        glide = max(glide, GLIDE_SHARE * limit)
        limit = max(limit, LEAST_SPEED)
        is_falling = not ball.contacts and not ball.links and not is_zero(ball.acceleration)
        is_slow = dot(ball.velocity, ball.velocity) < limit * limit
        if is_falling or not is_slow or abs(ball.spin) * ball.radius > limit:
            ball.calm_since = now
        calm_since = max(calm_since, ball.calm_since)
        mass, momentum = mass + ball.mass, add_scaled(momentum, ball.velocity, ball.mass)
    mean_velocity = scale(momentum, 1.0 / mass)
    island.frame = zero() if island.is_grounded else mean_velocity
    if now - calm_since < SLEEP_DELAY or length(mean_velocity) > glide:
        return False
    for contact in island.contacts:
        if is_deep(contact) or (contact.piece is not None and space.is_moving(contact.piece)):
            return False
    return all(planet.mover == FIXED for planet, _ in space.planets)


def put_to_sleep(space: Space, ball: Ball) -> None:
    space.lost += ball.kinetic_at(space.now)
    space.set_mode(ball, ASLEEP)
    ball.velocity = ball.acceleration = zero()
    ball.spin = ball.spin_rate = 0.0
