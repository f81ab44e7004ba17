"""How islands form, merge and split, and how a change from outside interrupts one."""

import math

from mypy_extensions import i64

from termbounce.physics.core.islands.integration import end_tick
from termbounce.physics.core.islands.neighbours import enroll, list_neighbours, note_misplacement
from termbounce.physics.core.islands.touching import ROOM
from termbounce.physics.core.shapes.bouncing import gentle_speed, impact_speed, is_deep, is_rattling
from termbounce.physics.core.shapes.contacts import (
    attach,
    closing_speed,
    detach,
    find,
    leading_point,
    measure_now,
    new_contact,
)
from termbounce.physics.core.shapes.filtering import passes_through
from termbounce.physics.core.state.bodies import (
    ASLEEP,
    FLYING,
    GONE,
    OUTSIDER,
    TICKED,
    Body,
    Contact,
    Island,
    Member,
)
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import box_around
from termbounce.physics.core.tolerances import FLUSH
from termbounce.physics.core.vectors import Vec, add, dot, sub

# Interruptions


def interrupt(space: Space, island: Island) -> None:
    """End its tick now, and wake it. It ticks again when the event is over."""
    end_tick(space, island)
    if island.is_asleep:
        island.is_asleep, island.calm_until = False, math.inf
        for body in island.bodies:
            space.set_mode(body, TICKED)
            body.member.is_threatened = True
    island.is_jolted = island.may_split = True
    space.queue.schedule(island, space.now)


def wake(space: Space, body: Body) -> None:
    """Call before any change to a body but an impact. Its path then starts now."""
    island = body.island
    if island is not None:
        interrupt(space, island)
        island.calm_until = math.inf
    elif body.mode == ASLEEP:
        space.set_mode(body, FLYING)
    space.disturb(body)


def wake_all(space: Space) -> None:
    for body in space.bodies:
        if body.mode != GONE:
            wake(space, body)


def ready_for_impact(space: Space, body: Body) -> None:
    """A pile carries on around a body that is struck, and takes that in at its next tick."""
    island = body.island
    if island is not None and island.is_pile and not island.is_asleep and not body.joints:
        space.disturb(body)
    else:
        wake(space, body)


def change_velocity(space: Space, body: Body, change: Vec, spin: float) -> None:
    """Call `ready_for_impact` first."""
    body.velocity, body.spin = add(body.velocity, change), body.spin + spin
    island = body.island
    if island is not None and island.span > 0.0:
        # The forces of its contacts go on, and now work at another rate.
        turning = body.outline.gyration * body.spin_rate * spin
        power = body.mass * (dot(sub(body.acceleration, body.field), change) + turning)
        island.resisted.add(power, power)
        island.resisted.offset -= power * (space.now - island.since)
        if power > 0.0 and power * (island.due - space.now) > island.allowed_gain:
            space.queue.schedule(island, space.now)  # a force that braked it would now drive it


def review_contacts(space: Space, body: Body) -> None:
    """After a change, release held contacts that close fast enough to bounce. Hasten the rest."""
    for contact in body.contacts:
        if contact.is_held:
            point = contact
            if contact.twin is not None:
                measure_now(space, contact)
                point = leading_point(space, contact)
            closing = closing_speed(point, space.now) if point.gap < math.inf else -math.inf
            is_impact = closing > 0.0 and closing > impact_speed(space, point)
            if is_impact and not is_deep(point) and not is_rattling(point, closing, space.now):
                contact.is_held, contact.held_until = False, -math.inf
            else:
                _hasten(space, _larger_island(contact), contact)


def _larger_island(contact: Contact) -> Island | None:
    """The larger of its bodies' islands."""
    mine, theirs = contact.first.island, contact.second.island
    return (
        theirs
        if mine is None or (theirs is not None and len(theirs.bodies) > len(mine.bodies))
        else mine
    )


def _hasten(space: Space, island: Island | None, pair: Contact) -> None:
    """Bring a pile's next tick forward to before either point has sunk too far."""
    point: Contact | None = pair
    while point is not None and island is not None:
        closing = closing_speed(point, space.now) if point.gap < math.inf else 0.0
        if closing > 0.0:
            room = max(point.gap, 0.0) + ROOM * island.allowed_sink * point.size
            island.contact_rate = max(island.contact_rate, closing / (2.0 * room))
            due = space.now + room / closing
            if due < island.due and not island.is_asleep:
                space.queue.schedule(island, due)
        point = point.twin


def hold(space: Space, met: Contact, closing: float) -> None:
    """Two things have met too gently to bounce. Give them a lasting contact, in an island."""
    contact = find(met.first, met.second, met.piece)
    if contact is None:
        contact = met
        note_misplacement(contact)
        attach(contact)
    contact.is_held, contact.held_until, contact.held_points = True, math.inf, 2
    island = _larger_island(contact) or found_island(space, contact.first)
    if not contact.is_enrolled:
        island.joining.append(contact)
    if (
        closing > 0.0
        and contact.piece is None
        and closing * closing > FLUSH * gentle_speed(met) ** 2
    ):
        island.new_contacts += 1.0
    if island.is_pile and not island.is_asleep:
        _hasten(space, island, met)
    else:
        interrupt(space, island)


# Coming together


def found_island(space: Space, body: Body) -> Island:
    island, is_attracted = space.cluster, space.attraction > 0.0 and not body.is_discrete
    if island is None or not is_attracted:
        island = _new_island(space)
    if is_attracted:  # all bodies that attract each other are one island
        space.cluster = island
        interrupt(space, island)
    merge(space, island, body)
    return island


def _new_island(space: Space) -> Island:
    island = Island(space.next_island, space.now)
    space.next_island += 1
    space.queue.schedule(island, space.now)
    return island


def merge(space: Space, island: Island, body: Body) -> None:
    """Take a body, with any island that it has, into one that is between ticks."""
    other = body.island
    if other is island or body is space.ground:
        return
    island.is_jolted, island.calm_until = True, math.inf
    if other is None:
        wake(space, body)
        space.queue.cancel(body)
        space.set_mode(body, TICKED)
        body.member = member = Member(1.0 / body.mass, body.inverse_moment())
        member.anchor, member.applied = body.position, body.field
        body.island, body.path_end, support = island, math.inf, body.support
        if support is not None:
            support.normal_force = support.friction_force = 0.0
        island.bodies.append(body)
        island.top_field_rate = math.inf if space.attraction > 0.0 else 0.0  # not yet known
        return
    interrupt(space, other)
    space.queue.cancel(other)
    for each in other.bodies:
        if each.mode != GONE:
            each.island, each.member.listed_until = island, -math.inf
            island.bodies.append(each)
    island.contacts += other.contacts
    island.joining += other.joining
    island.new_contacts += other.new_contacts
    island.surplus_contacts += other.surplus_contacts
    island.contact_rate = max(island.contact_rate, other.contact_rate)
    if other.joints:
        island.joints += other.joints
        island.factorization = None
    if space.cluster is other:
        space.cluster = island


def unite(space: Space, first: Body, second: Body) -> Island:
    """Put two bodies in one island, between its ticks. The second may be the ground."""
    mine, theirs = first.island, second.island
    if mine is None or (theirs is not None and len(theirs.bodies) > len(mine.bodies)):
        mine = theirs
    island = mine or found_island(space, first)
    interrupt(space, island)
    merge(space, island, first)
    merge(space, island, second)
    return island


def take_in(space: Space, island: Island) -> None:
    """Merge with what it has met since its last tick, and with all that those lean on."""
    if not island.joining and not island.is_jolted:
        return
    done, newcomers = i64(0), list[Body]()
    while island.joining or done < len(island.bodies):
        if island.joining:
            contact = island.joining.pop()
            if contact.is_listed and not contact.is_enrolled:
                merge(space, island, contact.first)
                merge(space, island, contact.second)
                enroll(island, contact)
            continue
        body = island.bodies[done]
        done += 1
        if body.member.listed_until == -math.inf and body.mode != GONE:
            newcomers.append(body)
            if body.member.margin == 0.0:
                _merge_touching(space, island, body)
    island.bodies = [body for body in island.bodies if body.mode != GONE]
    span = island.last_span if island.last_span > 0.0 else FLUSH * space.step
    for body in newcomers:
        list_neighbours(space, island, body, span)
        body.member.is_threatened = True


def _merge_touching(space: Space, island: Island, body: Body) -> None:
    """Merge all that the body touches. One by one, a heap would be solved again for each body."""
    now, touching = space.now, dict[int, Body]()
    for n in range(space.grid.search(box_around(body.position, (1.0 + FLUSH) * body.radius))):
        other = space.grid.found[n]
        if other.island is None and not passes_through(body, other):
            contact = new_contact(space, body, other, None)
            measure_now(space, contact)
            point = leading_point(space, contact)
            if point.gap <= FLUSH * point.size and (
                is_deep(point) or abs(closing_speed(point, now)) <= impact_speed(space, point)
            ):
                touching[other.id] = other
    for id in sorted(touching):
        merge(space, island, touching[id])


# Coming apart


def split(space: Space, island: Island) -> list[Island]:
    """Its parts that nothing holds together any more. It goes on as the largest."""
    island.ticks, island.may_split = 0, False
    if len(island.bodies) <= 1:
        return [island]
    parts, largest = list[list[Body]](), list[Body]()
    for body in island.bodies:
        if not body.member.is_gathered:
            parts.append(_gather(space, island, body))
            largest = parts[-1] if len(parts[-1]) > len(largest) else largest
    for body in island.bodies:
        body.member.is_gathered = False
    islands = [island]
    if len(parts) == 1:
        return islands
    for part in parts:
        if part is not largest:
            islands.append(_break_away(space, island, part))
    island.bodies = [body for body in island.bodies if body.island is island]
    _share_out(island)
    cluster = next((each for each in islands if not each.bodies[0].is_discrete), None)
    if space.cluster is island:
        space.cluster = cluster
    return islands


def _gather(space: Space, island: Island, seed: Body) -> list[Body]:
    part, done = [seed], i64(0)
    seed.member.is_gathered = True
    if space.attraction > 0.0 and not seed.is_discrete:
        for body in island.bodies:
            if not body.is_discrete:
                _add_to(part, island, body)
    while done < len(part):
        body = part[done]
        done += 1
        for contact in body.contacts:
            if contact.is_held or (island.is_pile and contact.a.is_piled and contact.b.is_piled):
                _add_to(part, island, contact.other(body))
        for joint in body.joints:
            _add_to(part, island, joint.other(body))
    return part


def _add_to(part: list[Body], island: Island, body: Body) -> None:
    if body.island is island and not body.member.is_gathered:
        body.member.is_gathered = True
        part.append(body)


def _break_away(space: Space, island: Island, bodies: list[Body]) -> Island:
    part = _new_island(space)
    part.bodies, part.last_span = bodies, island.last_span
    share = float(len(bodies)) / float(len(island.bodies))
    part.new_contacts = share * island.new_contacts
    for body in bodies:
        body.island = part
    return part


def _share_out(island: Island) -> None:
    """Give each contact and joint to the island that its bodies are now in."""
    contacts, joints = island.contacts, island.joints
    island.contacts, island.joints, island.held = [], [], []
    for contact in contacts:
        owner = contact.first.island
        if not contact.is_listed:
            contact.is_enrolled = False
        elif owner is not None and (contact.piece is not None or contact.second.island is owner):
            owner.contacts.append(contact)
        else:
            contact.a.is_exposed = contact.b.is_exposed = True
            detach(contact)
    for joint in joints:
        owner = joint.first.body.island
        if owner is not None:
            owner.joints.append(joint)
    if len(island.joints) < len(joints):
        island.factorization = None


def leave_island(space: Space, body: Body) -> None:
    """Take a body that has no joints out of an island that is between ticks."""
    for contact in body.contacts.copy():
        if contact.is_enrolled:
            if contact.piece is None:
                contact.a.is_exposed = contact.b.is_exposed = True
            detach(contact)
    body.island, body.member = None, OUTSIDER
    space.set_mode(body, FLYING)
    space.disturb(body)
