"""One tick of an island: from its forces and contacts to a new path for each ball.

A path has a constant acceleration, so a ball moves at the mean of its first and last velocities.
Each contact and link acts along its direction in the middle of the tick, and forbids that mean
to close or stretch it. So it does no work, however far it turns.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.bodies import SPRING, Ball, Contact, Island, Link, kinetic_of
from termbounce.physics.core.chains import Chain
from termbounce.physics.core.contacts import is_deep
from termbounce.physics.core.crushing import is_squeezed
from termbounce.physics.core.forces import apply_forces, link_arms, measure_link, slow
from termbounce.physics.core.islands import book, is_calm, join, put_to_sleep
from termbounce.physics.core.overlaps import part_overlaps
from termbounce.physics.core.pacing import ticks_for
from termbounce.physics.core.sliding import take_support
from termbounce.physics.core.solver import (
    exert,
    prepare,
    relative_velocity,
    solve,
    surface_work,
    sweeps_for,
)
from termbounce.physics.core.space import Space, next_tick
from termbounce.physics.core.surfaces import FIXED
from termbounce.physics.core.timing import time_to_close
from termbounce.physics.core.tolerances import (
    LEAST_SPEED,
    LINK_SLOP,
    LONGEST_TICK,
    OVERRUN,
    SLOP,
    SMALL_ISLAND,
    SURFACE_SINK,
)
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    length,
    scale,
    sub,
    unit,
    zero,
)

FINE: Final = 1e-12  # of the speeds in play: how exactly a small island is solved,
COARSE: Final = 1e-4  # and a large one
AIMS: Final = 4  # the most tries at the directions in the middle of the tick
SHORTEST_SPAN: Final = 1 / 64  # of a tick; a shorter rest of one is solved as if it were this long
JERK: Final = 1e-3  # of its balls' speeds; a taut link that lengthens slower is only a little out
TANGLE: Final = 0.5  # radii of overlap between linked balls
TANGLE_MEMORY: Final = 0.9  # of the last tick's forces there, which would else grow without end
ROLLING_SLIP: Final = 1e-3  # of its speed; a ball that slips less has its spin slowed by drag too


def open_tick(space: Space, island: Island) -> None:
    for ball in island.balls:
        join(space, island, ball)
    apply_forces(space, island)
    if is_calm(space, island):
        island.is_asleep, island.due = True, math.inf
        for ball in island.balls:
            put_to_sleep(space, ball)
        return
    now, is_small = space.now, len(island.balls) <= SMALL_ISLAND
    ticks = ticks_for(space, island)
    tick = LONGEST_TICK / ticks
    due = min(next_tick(now, ticks), now + _note_support(island))
    span = max(due - now, SHORTEST_SPAN * tick) if is_small else tick

    links = [link for link in island.links if link.is_engaged() or link.damping > 0.0]
    precision = (FINE if is_small else COARSE) * _speed_in_play(island, span)
    sweeps = sweeps_for(i64(ticks) * (len(island.contacts) + len(links)))
    _stop_closing(space, island, span, sweeps, precision)
    chain = Chain(links) if links else None
    _accelerate(space, island, links, span)
    for aim in range(AIMS if is_small or (chain and chain.is_rigid) else 1):
        if aim > 0:
            _aim(space, island, links, span)
        solve(island.contacts, chain, True, sweeps, precision)
        if not _take_accelerations(island, span):
            break
    _take_forces(island, links, span)
    island.is_lossless = _is_lossless(island)
    if is_squeezed(space, island, span):
        for contact in island.contacts:
            contact.load, contact.grip, contact.torque = 0.0, 0.0, 0.0
    part_overlaps(space, island, tick, sweeps)

    for link in island.links:
        if link.kind != SPRING and not link.is_taut:
            crowding = min(float(len(island.balls)) / 256.0, 0.25)  # or jerks would never end
            due = min(due, now + max(_time_to_jerk(link), crowding * tick))
    space.queue.schedule(island, due)


def _is_lossless(island: Island) -> bool:
    if island.contacts or any(ball.has_drag() for ball in island.balls):
        return False
    return all(link.damping == 0.0 for link in island.links)


def _speed_in_play(island: Island, span: float) -> float:
    total = 0.0
    for ball in island.balls:
        total += length(sub(ball.velocity, island.frame)) + length(ball.applied) * span
    return total / float(len(island.balls)) + LEAST_SPEED


def _note_support(island: Island) -> float:
    """Remember what a lone ball lies on, and say when it will run off the end of that."""
    if len(island.balls) > 1:
        for ball in island.balls:
            ball.support = None
        return math.inf
    ball, wait = island.balls[0], math.inf
    for contact in island.contacts:
        piece = contact.piece
        if piece is not None and piece.mover == FIXED:
            take_support(ball, piece, contact.normal)
            speed, room = length(ball.velocity), piece.room(ball.position, ball.velocity)
            if 0.0 <= room + OVERRUN < math.inf and speed > LEAST_SPEED:
                gain = dot(ball.acceleration, ball.velocity) / speed
                wait = min(wait, time_to_close(room + 3.0 * OVERRUN, -speed, -gain))
    return max(wait, 1e-9)


def _stop_closing(space: Space, island: Island, span: float, sweeps: i64, precision: float) -> None:
    """An impact with no rebound, wherever a gap would close or a link stretch too fast to ease.

    A large island leaves to the tick itself whatever would only sink a little.
    """
    is_rough = len(island.balls) > SMALL_ISLAND
    contacts, is_closing, finest = island.contacts, False, math.inf
    for contact in contacts:
        prepare(contact)
        contact.target = -2.0 * max(contact.gap, 0.0) / span
        give = _give(contact) / span if is_rough else 0.0
        is_closing |= dot(relative_velocity(contact), contact.normal) < contact.target - give
        finest = min(finest, give)
    links = [link for link in island.links if link.is_engaged()]
    if not is_closing and not links:
        return
    for link in links:
        is_closing |= _ready_for_jerk(link)
    before = kinetic_of(island.balls, space.now)
    precision = precision if links else max(precision, finest)
    solve(contacts, Chain(links) if links else None, True, sweeps, precision)
    if is_squeezed(space, island, span):  # it stops now, so it gives no blow
        for contact in contacts:
            exert(contact, -contact.push, -contact.rub, 0.0)
        for link in links:
            link.tug(-link.pull)
    work, supplied = kinetic_of(island.balls, space.now) - before, 0.0
    for link in links:
        work += 0.5 * link.pull * link.error  # the integrator's error is never booked
    for contact in contacts:
        is_closing |= contact.push > 0.0
        if contact.piece is not None:
            space.impulses[contact.piece.owner] += contact.push
            supplied += surface_work(contact)
        contact.push, contact.rub = 0.0, 0.0
    if is_closing:
        book(space, work, supplied)


def _give(contact: Contact) -> float:
    return contact.radius() * (SLOP if contact.piece is None else 0.5 * SURFACE_SINK)


def _ready_for_jerk(link: Link) -> bool:
    """Say whether there is one. If it is only a little out, note how fast it is lengthening."""
    first, last = link.first.velocity, link.last.velocity
    rate = link.rate(first, last)
    is_error = link.is_taut and abs(rate) <= JERK * (length(first) + length(last)) + LEAST_SPEED
    link.target, link.is_taut, link.error = 0.0, True, rate if is_error else 0.0
    return not is_error


def _accelerate(space: Space, island: Island, links: list[Link], span: float) -> None:
    """Give each ball the velocity that it would end with if the last tick's loads held."""
    for ball in island.balls:
        ball.start, ball.start_spin = ball.velocity, ball.spin
    for link in island.links:
        link.is_taut = link.is_engaged()
    for contact in island.contacts:
        contact.opening = dot(relative_velocity(contact), contact.normal)
        contact.rolling_arm = _rolling_arm(contact)
    _aim(space, island, links, span)
    for ball in island.balls:
        ball.unused_drag = _drag(ball, span, 0.0) if ball.has_drag() else 0.0
        ball.velocity = add_scaled(ball.velocity, ball.applied, span)
    held = span * TANGLE_MEMORY if links and _is_tangled(island) else span
    for contact in island.contacts:
        exert(contact, contact.load * held, contact.grip * held, contact.torque * held)
    for link in links:
        link.tug(link.tension * held)
    for ball in island.balls:
        if ball.has_drag():
            _drag(ball, span, ball.unused_drag)


def _is_tangled(island: Island) -> bool:
    """Whether links hold balls inside each other, where no forces can satisfy them all."""
    deep = [contact for contact in island.contacts if contact.gap < -TANGLE * contact.radius()]
    return any(contact.first.links and contact.second.links for contact in deep)


def _drag(ball: Ball, span: float, unused: float) -> float:
    """Half a tick's worth. A rolling ball's spin slows with it, so that it goes on rolling."""
    share, unused = slow(ball, 0.5 * span, unused)
    speed = length(ball.start)
    if ball.contacts and abs(abs(ball.start_spin) * ball.radius - speed) <= ROLLING_SLIP * speed:
        ball.spin *= share
    return unused


def _rolling_arm(contact: Contact) -> float:
    """So that `rolling_resistance` times the load is the force that a rolling ball feels."""
    first, second = contact.first, contact.second
    if contact.friction == 0.0:
        return 0.0
    arm = first.rolling_resistance * (1.0 + first.inertia) * first.radius
    if contact.piece is not None:
        return arm
    return min(arm, second.rolling_resistance * (1.0 + second.inertia) * second.radius)


def _travel(ball: Ball, span: float) -> Vec:
    return scale(add_scaled(ball.start, ball.acceleration, 0.5 * span), span)


def _aim(space: Space, island: Island, links: list[Link], span: float) -> None:
    """Turn each constraint, with its impulses so far, to where it should be in mid-tick."""
    for contact in island.contacts:
        push, rub = contact.push, contact.rub
        if push != 0.0:
            exert(contact, -push, -rub, 0.0)
        _aim_contact(space, contact, span)
        if push != 0.0:
            exert(contact, push, rub, 0.0)
    for link in links:
        first, last, pull = link.first, link.last, link.pull
        link.tug(-pull)
        first_arm, last_arm = link_arms(link, first.position, last.position)
        first_end = add(first.position, _travel(first, span))
        first_later, last_later = link_arms(
            link, first_end, add(last.position, _travel(last, span))
        )
        link.first_away = _mean_direction(first_arm, first_later)
        link.last_away = _mean_direction(last_arm, last_later)
        link.target = -link.rate(first.start, last.start)
        link.softness = 2.0 / (link.damping * span) if link.kind == SPRING else 0.0
        link.tug(pull)


def _mean_direction(arm: Vec, later: Vec) -> Vec:
    """Its dot product with the change of an arm is exactly the change of that arm's length."""
    lengths = length(arm) + length(later)
    return scale(add(arm, later), 1.0 / lengths) if lengths > 0.0 else zero()


def _aim_contact(space: Space, contact: Contact, span: float) -> None:
    first, second, piece = contact.first, contact.second, contact.piece
    middle, time = add_scaled(first.position, _travel(first, span), 0.5), space.now + 0.5 * span
    if piece is None:
        offset = space.shortest(
            sub(middle, add_scaled(second.position, _travel(second, span), 0.5))
        )
        normal = unit(offset)
    else:
        normal = space.locate(piece, middle, time)[1]
    if dot(normal, contact.normal) > 0.5 and contact.gap > -0.5 * contact.radius():
        contact.normal = normal
    if piece is not None and piece.mover != FIXED:
        mover = space.movers[piece.mover]
        point = add_scaled(middle, contact.normal, -first.radius)
        contact.surface_velocity = mover.velocity_at(piece, point, time)
        contact.surface_spin = mover.turn * mover.progress(time)[1]
    start = dot(sub(sub(first.start, second.start), contact.surface_velocity), contact.normal)
    room = 2.0 * max(contact.gap, 0.0) / span
    contact.target = min(contact.opening + room, 0.0) - start - room


def _take_accelerations(island: Island, span: float) -> bool:
    """Whether they are far enough from the last guess to aim again."""
    is_changed = False
    for ball in island.balls:
        acceleration = scale(sub(ball.velocity, ball.start), 1.0 / span)
        miss = length(sub(acceleration, ball.acceleration)) * span * span
        is_changed |= miss > 1e-10 * ball.radius
        ball.acceleration = acceleration
    return is_changed and (len(island.contacts) > 0 or len(island.links) > 0)


def _take_forces(island: Island, links: list[Link], span: float) -> None:
    """Start each ball on its path, and keep the forces as the next tick's first guess."""
    for ball in island.balls:
        ball.spin_rate = (ball.spin - ball.start_spin) / span
        ball.velocity, ball.spin = ball.start, ball.start_spin
        ball.smooth, ball.is_piled = ball.applied, False
    for contact in island.contacts:
        contact.load, contact.grip = contact.push / span, contact.rub / span
        contact.torque = contact.brake / span
        if contact.piece is not None:
            island.power += surface_work(contact) / span
        elif contact.load > 0.0 or is_deep(contact):
            contact.first.is_piled = contact.second.is_piled = True
    for link in island.links:
        link.tension = 0.0
    for link in links:
        first, last = link.first, link.last
        link.tension = link.pull / span
        # Where links pull against contacts, only the sum of their work means anything.
        if link.kind != SPRING and not island.contacts:
            first.smooth = add_scaled(first.smooth, link.first_away, -link.tension / first.mass)
            last.smooth = add_scaled(last.smooth, link.last_away, -link.tension / last.mass)


def _time_to_jerk(link: Link) -> float:
    """When a slack string will be taut, to second order."""
    first, last = link.first, link.last
    measure_link(link, first.since)
    first_arm, last_arm = link_arms(link, first.position, last.position)
    gain = link.rate(first.acceleration, last.acceleration)
    if link.is_direct:
        gain += _whirl(first_arm, sub(first.velocity, last.velocity))
    else:
        gain += _whirl(first_arm, first.velocity) + _whirl(last_arm, last.velocity)
    slack, rate = link.rest_length - link.length, link.rate(first.velocity, last.velocity)
    if slack <= LINK_SLOP * link.rest_length:
        return math.inf  # the solver has allowed for it
    return time_to_close(slack, -rate, -gain)


def _whirl(arm: Vec, velocity: Vec) -> float:
    across = cross(unit(arm), velocity)
    return across * across / max(length(arm), OVERRUN)
