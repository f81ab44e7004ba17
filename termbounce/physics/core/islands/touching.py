"""Which of an island's contacts a tick solves, and what it asks of each."""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.islands.solver import (
    end_speeds,
    exert,
    prepare,
    start_speeds,
    surface_speeds,
    work_at,
)
from termbounce.physics.core.shapes.bouncing import impact_speed, is_deep, is_rattling
from termbounce.physics.core.shapes.contacts import measure, measure_balls
from termbounce.physics.core.state.bodies import Contact, Island
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import FIXED
from termbounce.physics.core.tolerances import DEEP, FLUSH, PILE_CONTACTS, SINK, SLOP, STILL, TOUCH
from termbounce.physics.core.vectors import length, sub

ROOM: Final = 0.625  # of the sink that is allowed, which a closing contact may take in a tick
STRANDS: Final = 4  # contacts this far apart in their list seldom share a body
NEAR: Final = 0.1  # sizes. A gap that would stay wider than this is left out of the tick.
GIVE: Final = 0.4  # a pile's contact is solved to this share of the overlap that is still allowed


def place_members(island: Island, time: float, is_coasting: bool) -> None:
    """Put each where its contacts are to be measured: halfway along the chord to that time."""
    for body in island.bodies:
        member, half = body.member, 0.5 * (time - body.since)
        x, y = body.position
        vx, vy = member.start_velocity
        spin = member.start_spin
        if not is_coasting:
            vx, vy = vx + body.acceleration[0] * half, vy + body.acceleration[1] * half
            spin += body.spin_rate * half
        member.centre = x + vx * half, y + vy * half
        if body.is_polygon:
            member.rotation = math.cos(body.angle + spin * half), math.sin(body.angle + spin * half)


def remeasure(space: Space, contact: Contact, time: float) -> None:
    a, b = contact.a, contact.b
    if contact.is_round:
        measure_balls(contact, space.shortest(sub(a.centre, b.centre)))
    else:
        measure(space, contact, (a.centre, a.rotation), (b.centre, b.rotation), time)


def choose_contacts(space: Space, island: Island, time: float, span: float) -> None:
    """Measure every neighbour. Hold those that touch gently, and mark those that may strike."""
    held, on_surfaces, kept = list[Contact](), list[Contact](), i64(0)
    contacts, is_pile, rate = island.contacts, island.is_pile, 0.0
    for contact in contacts:
        if not contact.is_listed:
            contact.is_enrolled = False
            continue
        contacts[kept], kept = contact, kept + 1
        remeasure(space, contact, time)
        if contact.held_until == math.inf:
            contact.held_until = space.now + 0.5 * span
        chosen = held if contact.piece is None else on_surfaces
        point, count = contact, i64(0)
        while True:
            if _is_lasting(space, contact, point, is_pile, span):
                chosen.append(point)
                count += 1
                room = max(point.gap, 0.0) + ROOM * island.allowed_sink * point.size
                if -point.start_opening > 2.0 * rate * room:
                    rate = -point.start_opening / (2.0 * room)
            else:
                point.normal_force = point.friction_force = point.rolling_torque = 0.0
                point.trend = None
            twin = point.twin
            if twin is None:
                break
            point = twin
        contact.is_held, contact.held_points = count > 0, count
    del contacts[kept:]
    island.held = _interleaved(held) + on_surfaces
    island.contact_rate, island.allowed_sink = rate, _allowed_sink(island)
    island.may_split |= len(island.held) > 0


def _interleaved(contacts: list[Contact]) -> list[Contact]:
    """The processor can work on several contacts at once, so long as they share no body."""
    count, mixed = i64(len(contacts)), contacts.copy()
    part = count // STRANDS
    for n in range(part * STRANDS if part > STRANDS else i64(0)):
        mixed[n] = contacts[(n % STRANDS) * part + n // STRANDS]
    return mixed


def _is_lasting(space: Space, pair: Contact, point: Contact, is_pile: bool, span: float) -> bool:
    """Whether this tick solves a point. If not, a body that may strike there is marked."""
    gap, size = point.gap, point.size
    if gap == math.inf:
        give = DEEP * size if is_pile else 0.0
        if point is pair and pair.clearance + give < _travel(space, pair, span):
            pair.a.is_threatened = True
        return False
    opening, slip, _ = start_speeds(point)
    if not point.is_round:
        surface = surface_speeds(point)
        opening, slip = opening - surface[0], slip - surface[1]
    point.start_gap, point.start_opening, point.start_slip = gap, opening, slip
    if pair.is_held and point.normal_force > 0.0:
        return True
    if gap > NEAR * size - min(opening, 0.0) * span:
        if not point.is_round and not is_pile and gap < NEAR * size + _travel(space, pair, span):
            pair.a.is_threatened = True
        return False
    is_met = space.now < pair.held_until and (pair.twin is None or gap <= FLUSH * size)
    if is_met or (is_pile and pair.is_held) or is_deep(point):
        return True
    limit = impact_speed(space, point)
    if is_pile and limit >= 0.0 and not (pair.first.is_sticky or pair.second.is_sticky):
        if -opening <= limit or is_rattling(point, -opening, space.now):
            return True
    elif abs(opening) <= limit + STILL * pair.first.top_speed and limit >= 0.0:
        is_soft = pair.piece is None or pair.a.is_piled or pair.twin is not None
        if gap <= TOUCH * size or (is_soft and not (pair.first.is_sticky or pair.second.is_sticky)):
            return True
    pair.a.is_threatened = True
    return False


def _travel(space: Space, pair: Contact, span: float) -> float:
    """The most that a point of one body could move toward the other in the span."""
    a, b, first, second = pair.a, pair.b, pair.first, pair.second
    speed = length(sub(a.start_velocity, b.start_velocity)) + length(pair.surface_velocity)
    speed += abs(a.start_spin) * first.radius if first.is_polygon else 0.0
    speed += abs(b.start_spin) * second.radius if second.is_polygon else 0.0
    piece = pair.piece
    if piece is not None and piece.mover != FIXED and pair.gap == math.inf:
        speed += space.movers[piece.mover].fastest(piece)
    return (speed + length(sub(first.acceleration, second.acceleration)) * span) * span


def choose_friction(contact: Contact, span: float) -> None:
    """Static, unless it is slipping with all the friction that it can have."""
    if contact.static_friction > contact.kinetic_friction:
        most = (1.0 - FLUSH) * contact.friction * contact.normal_force
        least = SLOP * span * length(contact.first.field) + STILL * contact.first.top_speed
        contact.is_slipping = (
            abs(contact.start_slip) > least and abs(contact.friction_force) >= most
        )
        contact.friction = (
            contact.kinetic_friction if contact.is_slipping else contact.static_friction
        )


def revise_friction(contact: Contact, may_stick: bool, precision: float) -> bool:
    """Say whether the solution shows that it breaks away, or that its slip passes through zero."""
    if contact.static_friction == contact.kinetic_friction or contact.normal_impulse == 0.0:
        return False
    slip = end_speeds(contact)[1] - contact.tangent_target
    most = (1.0 - FLUSH) * contact.friction * contact.normal_impulse
    if contact.is_slipping:
        if not may_stick or slip * contact.start_slip >= 0.0 or abs(slip) <= precision:
            return False
    elif abs(slip) <= precision or abs(contact.friction_impulse) < most:
        return False
    contact.is_slipping = not contact.is_slipping
    contact.friction = contact.kinetic_friction if contact.is_slipping else contact.static_friction
    return True


def aim_to_stop(contact: Contact, span: float, precision: float) -> bool:
    """For an impact with no rebound. Says whether it closes too fast to ease within the tick."""
    prepare(contact)
    surface, room = surface_speeds(contact), 2.0 * _room(contact) / span
    contact.normal_target, contact.tangent_target = surface[0] - room, surface[1]
    contact.rolling_target, contact.precision = surface[2], precision * contact.normal_mass
    return contact.start_opening < -room - precision


def _room(contact: Contact) -> float:
    """A loaded contact that rounding has opened a little is still touching."""
    is_touching = contact.normal_force > 0.0 and contact.start_gap < FLUSH * contact.size
    return 0.0 if is_touching else max(contact.start_gap, 0.0)


def aim_smoothly(contact: Contact, span: float, precision: float) -> None:
    """Forbid the mean velocity to close the gap, so that a contact which stays does no work."""
    prepare(contact)
    opening, slip, _ = start_speeds(contact)
    surface, room = surface_speeds(contact), 2.0 * _room(contact) / span
    # Any closing that is left is only stopped, and is not turned into a rebound.
    mean = min(contact.start_opening + room, 0.0) - room
    contact.normal_target = 2.0 * surface[0] - opening + mean
    contact.tangent_target = 2.0 * surface[1] - slip + contact.start_slip
    contact.rolling_target, contact.precision = surface[2], precision * contact.normal_mass
    if contact.gap == math.inf:  # it has run off the end of what it lay on
        contact.normal_target = -math.inf


def aim_in_pile(
    contact: Contact, per_span: float, allowed: float, fineness: float, most: float
) -> None:
    """Let it close its gap by the middle of the next tick, and no more.

    The nearer it has sunk to what is `allowed`, the more exactly it must be solved.
    """
    prepare(contact)
    size, gap = contact.size, contact.gap
    contact.normal_target = -max(gap, 0.0) * per_span
    if contact.piece is not None:
        surface = surface_speeds(contact)
        contact.normal_target += surface[0]
        contact.tangent_target, contact.rolling_target = surface[1], surface[2]
    else:
        contact.tangent_target = 0.0
    left = max(allowed * size + gap, NEAR * SINK * size)
    contact.precision = fineness * min(GIVE * left * per_span, most) * contact.normal_mass


def _allowed_sink(island: Island) -> float:
    """Little between a moving surface and another, so that crushing is soon seen."""
    mover, is_first = i64(FIXED), True
    for contact in reversed(island.held):
        piece = contact.piece
        if piece is None:
            break
        if not is_first and piece.mover != mover:
            return DEEP
        mover, is_first = piece.mover, False
    return SINK


def warm_start(contact: Contact, span: float) -> None:
    if contact.normal_force > 0.0:
        force, friction, torque = (
            contact.normal_force,
            contact.friction_force,
            contact.rolling_torque,
        )
        exert(contact, force * span, friction * span, torque * span)


def take_forces(island: Island, span: float, step: float) -> None:
    """Keep each contact's forces. Note their work, which bodies are piled, and any overlap."""
    per_span, is_pile = 1.0 / span, island.is_pile
    start_work, end_work, supplied = 0.0, 0.0, 0.0
    surplus, new, in_body, in_surface = i64(0), i64(0), 0.0, 0.0
    for contact in island.held:
        was_loaded = contact.normal_force > 0.0
        contact.normal_force = contact.normal_impulse * per_span
        contact.friction_force = contact.friction_impulse * per_span
        contact.rolling_torque = contact.rolling_impulse * per_span
        start, end = start_speeds(contact), end_speeds(contact)
        start_work, end_work = (
            start_work + work_at(contact, start),
            end_work + work_at(contact, end),
        )
        opening, size, a, b = end[0], contact.size, contact.a, contact.b
        if contact.piece is not None:
            surface = surface_speeds(contact)
            supplied, opening = supplied + work_at(contact, surface), opening - surface[0]
        contact.depth = depth = -(
            contact.gap + 0.5 * span * opening if is_pile else contact.start_gap
        )
        if contact.piece is not None:
            in_surface = max(in_surface, depth / size)
        elif contact.normal_impulse > 0.0 or depth > DEEP * size:
            twin = contact.twin
            surplus += i64(a.is_piled) + i64(b.is_piled) - 1
            surplus -= i64(twin is not None and twin.normal_impulse > 0.0)
            new += i64(not was_loaded and start[0] * span < -FLUSH * size)
            a.is_piled = b.is_piled = True
            in_body = depth / size if depth > in_body * size else in_body
    island.gain = max(island.gain + 0.5 * (start_work + end_work) - supplied, 0.0)
    island.resisted.add((start_work - supplied) * per_span, (end_work - supplied) * per_span)
    island.supplied.add(supplied * per_span, supplied * per_span)
    island.is_overlapping = in_body > DEEP or in_surface > FLUSH
    # A pile that is moving sinks a little in every tick, and is let off that until it settles.
    is_moving = is_pile and not island.is_settling
    island.is_sunk = in_body > DEEP
    island.needs_parting = island.is_sunk or in_surface > (SLOP if is_moving else TOUCH)
    if is_moving and island.since < island.parted + 0.25 * step and max(in_body, in_surface) < SINK:
        island.needs_parting = False  # very short ticks share one parting
    island.surplus_contacts = float(max(surplus, i64(0)))
    island.new_contacts = min(island.new_contacts + float(new), 4.0 * PILE_CONTACTS)
