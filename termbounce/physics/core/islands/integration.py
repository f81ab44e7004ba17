"""From the forces on an island to its bodies' paths, and the end of a tick.

A path has a constant acceleration, so a body moves at the mean of its first and last velocities.
Every force acts along its direction in the middle of the tick. That depends on where the bodies
will go, so it is foreseen from the last tick, and found again if the solution shows a miss.
To aim a joint or a contact is to set that direction, and the speed that the solver must reach.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.forces.applied import apply_forces
from termbounce.physics.core.islands.direct import rate_of, relax_joints, start_rate_of
from termbounce.physics.core.islands.parting import book_drift
from termbounce.physics.core.islands.solver import IMPACT, TICK, book_impulses, solve
from termbounce.physics.core.islands.touching import (
    aim_in_pile,
    aim_smoothly,
    aim_to_stop,
    choose_friction,
    place_members,
    remeasure,
    revise_friction,
    take_forces,
    warm_start,
)
from termbounce.physics.core.shapes.joints import aim
from termbounce.physics.core.state.bodies import SPRING, Contact, Island
from termbounce.physics.core.state.queue import UNQUEUED
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import CLOCK, ROUNDING, SLOP, STILL
from termbounce.physics.core.vectors import add, add_scaled, dot, is_zero, scale, sub, zero

MISS: Final = 1e-5  # of the travel; a path that was foreseen worse is solved again
ROUGH_MISS: Final = 1e-3  # the same where there is friction with a surface
ROUGH: Final = 1e-5  # of what the forces do in a tick: the precision of contacts with friction
PILE_PRECISION: Final = 0.1  # of its fastest body's speed: the coarsest that a pile is solved
RINGING: Final = 0.01  # of a pile's kinetic energy
FIGHTING: Final = 1e-3  # of that, and what its bodies would gain by falling a radius
FINEST: Final = 1 / 32
AIMS: Final = 6  # the most tries, after which the tick was too long

SOLVED: Final = 0
TOO_LONG: Final = 1
STALLED: Final = 2


def begin_members(island: Island) -> None:
    for body in island.bodies:
        member = body.member
        member.velocity = member.start_velocity = sub(body.velocity, member.drift)
        member.spin = member.start_spin = body.spin - member.spin_drift


def aim_joints(space: Space, island: Island, start: float, span: float) -> None:
    for joint in island.joints:
        aim(space, joint, start, span)
    for row in island.rows:
        row.impulse, row.target = 0.0, 0.0
    factorization = island.factorization
    if factorization is not None:
        factorization.is_current = False


def _precision(island: Island, span: float) -> float:
    """A change of speed that does not matter: a share of what the forces do in a tick."""
    pull, speed = 0.0, 0.0
    for body in island.bodies:
        applied, acceleration = body.member.applied, body.acceleration
        pull += abs(applied[0]) + abs(applied[1]) + abs(acceleration[0]) + abs(acceleration[1])
        speed += body.top_speed
    return (ROUNDING * pull * span + 10.0 * CLOCK * speed) / float(len(island.bodies))


def _is_rough(island: Island) -> bool:
    """Whether it has friction and lies on a surface. Nothing is then conserved to be kept exact."""
    is_grounded = len(island.held) > 0 and island.held[-1].piece is not None
    return is_grounded and any(contact.static_friction > 0.0 for contact in island.held)


def _contact_precision(island: Island, precision: float) -> float:
    return precision * ROUGH / ROUNDING if _is_rough(island) else precision


def stop_closing(space: Space, island: Island, span: float) -> bool:
    """An impact with no rebound, wherever a joint is stretching or a held gap is closing.

    Mostly it only removes the last tick's small error. A pile leaves its contacts to the tick.
    False if a moving surface has had to stall.
    """
    if island.is_pile and not island.rows:
        return True
    precision, is_closing, held = _precision(island, span), False, island.held
    coarse = _contact_precision(island, precision)
    if island.is_pile:
        island.held = []
    for contact in island.held:
        is_closing |= aim_to_stop(contact, span, coarse)
    if not is_closing and not island.rows:
        island.held = held
        return True
    is_solved = solve(space, island, IMPACT, 0.0, precision)
    if is_solved:
        # With no jolt or contact, the joints' work is the integrator's error, and is not booked.
        blows = take_blows(space, island)
        book_impulses(space, island, blows if island.is_jolted or held else 0.0, 0.0)
        for contact in island.held:
            _note_stopped(contact)
        for body in island.bodies:
            member = body.member
            body.velocity = member.start_velocity = member.velocity
            body.spin = member.start_spin = member.spin
    island.held = held
    return is_solved


def _note_stopped(contact: Contact) -> None:
    """Bring its speeds at the start of the tick up to date with the impact."""
    a, b, normal = contact.a, contact.b, contact.normal
    change = sub(sub(a.velocity, a.start_velocity), sub(b.velocity, b.start_velocity))
    spin_a, spin_b = a.spin - a.start_spin, b.spin - b.start_spin
    contact.start_opening += dot(change, normal)
    contact.start_opening += spin_a * contact.normal_lever_a - spin_b * contact.normal_lever_b
    contact.start_slip += normal[0] * change[1] - normal[1] * change[0]
    contact.start_slip += spin_a * contact.tangent_lever_a - spin_b * contact.tangent_lever_b


def take_blows(space: Space, island: Island) -> float:
    """Note the blows that its joints have taken, and give their work."""
    work, supplied = 0.0, 0.0
    for row in island.rows:
        work -= 0.5 * row.impulse * (start_rate_of(row) + rate_of(row))
        supplied += row.impulse * row.bias
    space.added += supplied
    for joint in island.joints:
        if joint.strength < math.inf and joint.kind != SPRING:
            for row in joint.rows:
                joint.blow += abs(row.impulse)
    return work


def solve_span(space: Space, island: Island, span: float) -> i64:
    """Find each body's accelerations over this span. Its present ones are the first guess."""
    start, outcome = island.since, i64(TOO_LONG)
    for attempt in range(i64(AIMS)):
        aim_joints(space, island, start, span)
        apply_forces(space, island, start, span)
        _accelerate(island, span)
        precision = _precision(island, span) if island.rows or not island.is_pile else 0.0
        if island.is_pile:
            _ready_pile(island, span, precision)
        elif island.held:
            _ready_smoothly(space, island, span, precision, attempt == 0)
        if not solve(space, island, TICK, span, precision):
            return STALLED
        island.resisted.clear()
        take_forces(island, span, space.step)
        is_foreseen = _take_accelerations(island, span)
        if island.is_pile:
            outcome = SOLVED
            break
        for contact in island.held:
            least = 4.0 * contact.precision / contact.normal_mass
            is_foreseen &= not revise_friction(contact, attempt == 0, least)
        if is_foreseen:
            outcome = SOLVED
            break
    for row in island.rows:
        island.supplied.add(row.impulse * row.bias / span, row.impulse * row.bias / span)
    return outcome


def _accelerate(island: Island, span: float) -> None:
    """Give each member the velocity that it would end with if nothing held it."""
    for body in island.bodies:
        member = body.member
        member.velocity = member.free_velocity = add_scaled(
            member.start_velocity, member.applied, span
        )
        member.spin = member.free_spin = member.start_spin + member.applied_spin * span
        member.brake, member.is_piled = zero(), False
    for row in island.rows:
        row.target = -start_rate_of(row)


def _ready_smoothly(
    space: Space, island: Island, span: float, precision: float, is_first: bool
) -> None:
    coarse = _contact_precision(island, precision)
    place_members(island, island.since + span, False)
    for contact in island.contacts:
        if contact.is_held:
            remeasure(space, contact, island.since + 0.5 * span)
    for contact in island.held:
        if is_first:
            choose_friction(contact, span)
        aim_smoothly(contact, span, coarse)
        warm_start(contact, span)


def _pile_precision(island: Island) -> tuple[float, float]:
    """The coarsest speed to which it may be solved, and the share of its loads to start from.

    Contacts only take energy. Any that they have given is the solver's error, and makes it finer.
    """
    fastest, kinetic, weight = 0.0, 0.0, 0.0
    for body in island.bodies:
        start, field = body.member.start_velocity, body.field
        kinetic += 0.5 * body.mass * dot(start, start)
        weight += body.mass * (abs(field[0]) + abs(field[1])) * body.radius
        fastest = max(fastest, abs(start[0]) + abs(start[1]) + 0.3 * SLOP * body.top_speed)
    is_ringing = island.gain > RINGING * kinetic + STILL * weight
    island.fineness = (
        max(0.5 * island.fineness, FINEST) if is_ringing else min(1.02 * island.fineness, 1.0)
    )
    # Much gain means that they are fighting each other, as in a tangle, and must let go.
    island.allowed_gain = FIGHTING * (kinetic + weight)
    return PILE_PRECISION * fastest, 0.5 if island.gain > island.allowed_gain else 1.0


def _ready_pile(island: Island, span: float, precision: float) -> None:
    """Warm start, and then scale all its impulses by the one factor that suits them best.

    Without that, a load which has just stopped a heavy body would go on to throw it back.
    """
    coarsest, memory = _pile_precision(island)
    intended, per_span = 0.0, 1.0 / span
    for contact in island.held:
        choose_friction(contact, span)
        aim_in_pile(contact, per_span, island.allowed_sink, island.fineness, coarsest)
        warm_start(contact, memory * span)
        intended += contact.normal_impulse * contact.normal_target
        intended += contact.friction_impulse * (contact.start_slip + contact.tangent_target)
        intended += contact.rolling_impulse * (contact.a.start_spin - contact.b.start_spin)
    if island.rows or island.braked:
        relax_joints(island, precision)
        return
    work, square = 0.0, 0.0
    for body in island.bodies:
        member = body.member
        change, turn = sub(member.velocity, member.free_velocity), member.spin - member.free_spin
        moment = turn * body.outline.gyration
        work += body.mass * (dot(change, member.velocity) + moment * member.spin)
        square += body.mass * (dot(change, change) + moment * turn)
    if square == 0.0:
        return
    share = min(max(1.0 - (work - intended) / square, 0.0), 2.0)
    for body in island.bodies:
        member = body.member
        member.velocity = add_scaled(
            member.free_velocity, sub(member.velocity, member.free_velocity), share
        )
        member.spin = member.free_spin + (member.spin - member.free_spin) * share
    for contact in island.held:
        contact.normal_impulse *= share
        contact.friction_impulse *= share
        contact.rolling_impulse *= share


def _take_accelerations(island: Island, span: float) -> bool:
    """Also note the work of drives and drag. Says whether the paths were foreseen well enough."""
    per_span, miss, travel = 1.0 / span, 0.0, 0.0
    for body in island.bodies:
        member, mass = body.member, body.mass
        acceleration = scale(sub(member.velocity, member.start_velocity), per_span)
        spin_rate = (member.spin - member.start_spin) * per_span
        if not island.is_pile:
            error, mean = (
                sub(acceleration, body.acceleration),
                add(member.start_velocity, member.velocity),
            )
            miss, travel = miss + dot(error, error), travel + dot(mean, mean)
            if body.is_polygon or len(body.joints) > 0:
                turn = (spin_rate - body.spin_rate) * body.radius
                rim = (member.start_spin + member.spin) * body.radius
                miss, travel = miss + turn * turn, travel + rim * rim
            travel += STILL * body.top_speed * body.top_speed
        body.acceleration, body.spin_rate = acceleration, spin_rate
        member.reaction = sub(acceleration, member.applied)
        if len(body.joints) > 0 or body.material.has_drag:
            damped = add_scaled(member.damped, member.brake, per_span)
            moment = member.damped_spin * body.outline.gyration
            island.resisted.add(
                mass * (dot(damped, member.start_velocity) + moment * member.start_spin),
                mass * (dot(damped, member.velocity) + moment * member.spin),
            )
        if member.driven_spin != 0.0 or not is_zero(member.driven):
            moment = member.driven_spin * body.outline.gyration
            island.supplied.add(
                mass * (dot(member.driven, member.start_velocity) + moment * member.start_spin),
                mass * (dot(member.driven, member.velocity) + moment * member.spin),
            )
    allowed = ROUGH_MISS if not island.is_pile and _is_rough(island) else MISS
    return miss * span * span <= allowed * allowed * travel


def end_tick(space: Space, island: Island) -> None:
    """Bring its bodies up to now, and book what the tick did. It then waits for another."""
    now, span = space.now, island.span
    elapsed = now - island.since
    if span > 0.0:
        resisted, supplied = _works(island, elapsed, span)
        is_cut_short = STILL * span < elapsed < (1.0 - STILL) * span
        if is_cut_short and not island.is_pile and _solve_again(space, island, elapsed):
            span = elapsed
            resisted, supplied = _works(island, elapsed, span)
        space.dissipate(resisted)
        space.added += supplied
        island.last_span = span
    for contact in reversed(island.held):
        piece = contact.piece
        if piece is None:
            break
        space.impulses[piece.owner] += contact.normal_force * elapsed
    island.since, island.span = now, 0.0
    if span == 0.0 and not island.is_asleep:
        return
    for body in island.bodies:
        member = body.member
        space.advance(body)
        body.velocity, body.spin = sub(body.velocity, member.drift), body.spin - member.spin_drift
        member.drift, member.spin_drift = zero(), 0.0
        body.stamp += 1
        if body.ticket != UNQUEUED:
            space.queue.cancel(body)
            member.is_threatened = True


def _works(island: Island, elapsed: float, span: float) -> tuple[float, float]:
    return island.resisted.after(elapsed, span), island.supplied.after(elapsed, span)


def _solve_again(space: Space, island: Island, elapsed: float) -> bool:
    """For the part of a tick that passed, or its constraints would do work.

    False if a surface stalls. It has moved already, so the first paths must stand.
    """
    begin_members(island)
    for body in island.bodies:
        member = body.member
        member.last_acceleration, member.last_spin_rate = body.acceleration, body.spin_rate
    if solve_span(space, island, elapsed) == STALLED:
        take_back_paths(island)
        return False
    book_drift(island)
    return True


def take_back_paths(island: Island) -> None:
    for body in island.bodies:
        member = body.member
        body.acceleration, body.spin_rate = member.last_acceleration, member.last_spin_rate
