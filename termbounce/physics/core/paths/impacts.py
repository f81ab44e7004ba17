"""What happens when a body meets something: a bounce, a landing, a turn or a lasting contact."""

import math

from termbounce.physics.core.islands.membership import hold, ready_for_impact, unite, wake
from termbounce.physics.core.paths.impulses import bounce, bounce_together, kick_of
from termbounce.physics.core.paths.sliding import take_support, turn
from termbounce.physics.core.population import remove_surface, stick
from termbounce.physics.core.shapes.bouncing import (
    hop_speed,
    impact_speed,
    is_deep,
    is_rattling,
    note_touch,
)
from termbounce.physics.core.shapes.contacts import (
    approach_speed,
    arm_of,
    closing_speed,
    find,
    find_touching,
    leading_point,
    measure_now,
    new_contact,
)
from termbounce.physics.core.shapes.filtering import top_piece
from termbounce.physics.core.state.bodies import (
    DISCRETE,
    FLYING,
    GONE,
    SLIDING,
    SPRING,
    Body,
    Contact,
    Island,
)
from termbounce.physics.core.state.recording import Party, Record
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import ARC, FIXED, Piece
from termbounce.physics.core.tolerances import (
    FLUSH,
    GENTLE_COSINE,
    LANDING_HOP,
    SKIN,
    STILL,
    TOUCH,
)
from termbounce.physics.core.vectors import add, cross, dot, length, sub


def meet(space: Space, body: Body, other: Body, piece: Piece | None, is_tied: bool) -> None:
    """If it turns out to be a near miss, nothing changes."""
    if piece is not None and not body.is_polygon:
        centre = body.position_at(space.now)
        piece = top_piece(space, piece, centre, piece.locate(centre)[1])
    pair, now = new_contact(space, body, other, piece), space.now
    measure_now(space, pair)
    contact = leading_point(space, pair)
    closing = closing_speed(contact, now)
    if piece is not None and body.is_discrete and body.island is None:
        wake(space, body)  # a moving surface has come to it
    elif is_deep(contact):
        if _is_impact(space, contact, closing):
            _strike_in_generations(space, pair)
        else:
            hold(space, pair, closing)
    elif _is_touching(space, contact) and not _is_held(
        pair, closing > impact_speed(space, contact)
    ):
        if is_rattling(contact, closing, now):
            hold(space, pair, closing)
        elif piece is not None and _follows(space, contact, piece, closing):
            _follow(space, contact, piece, closing)
        elif closing > impact_speed(space, contact):
            if is_tied or _is_attached(body) or _is_attached(other):
                _strike_in_generations(space, pair)
            else:
                _strike(space, contact)
        elif piece is not None and _can_settle(contact, piece):
            contact.restitution = 0.0
            _strike(space, contact)
        else:
            hold(space, pair, closing)


def _is_held(pair: Contact, is_fast: bool) -> bool:
    """Whether the solver has taken it on since it was forecast."""
    listed = find(pair.first, pair.second, pair.piece) if pair.first.contacts else None
    if listed is None or not listed.is_held:
        return False
    return pair.twin is None or (listed.held_points == 2 and not is_fast)


def _is_touching(space: Space, contact: Contact) -> bool:
    first, second = contact.first, contact.second
    closing = approach_speed(contact, space.now)
    within = TOUCH * contact.size + closing * (space.instant(first) + space.instant(second))
    return closing >= -space.creep(first) - space.creep(second) and contact.gap <= within


def _is_attached(body: Body) -> bool:
    return body.island is not None or body.is_polygon or body.is_sticky


def _is_impact(space: Space, contact: Contact, closing: float) -> bool:
    is_fast = closing > 0.0 and closing > impact_speed(space, contact)
    return is_fast and not is_rattling(contact, closing, space.now)


def _can_settle(contact: Contact, piece: Piece) -> bool:
    """Whether a ball that has only brushed a surface can take it as its exact support."""
    ball = contact.first
    is_shallow = contact.gap >= -FLUSH * ball.radius
    is_plain = not ball.is_polygon and ball.drive.torque == 0.0
    return ball.mode == FLYING and is_plain and piece.is_fixed_line() and is_shallow


def _follows(space: Space, contact: Contact, piece: Piece, closing: float) -> bool:
    """Whether a lone ball has come to the next piece of a curve, or brushes a line elastically."""
    ball, island, support = contact.first, contact.first.island, contact.first.support
    is_alone = island is None or (len(island.bodies) == 1 and not ball.joints)
    if (
        not is_alone
        or ball.is_polygon
        or ball.is_sticky
        or piece.mover != FIXED
        or piece.kick > 0.0
    ):
        return False
    speed = length(ball.velocity_at(space.now))
    if closing * closing >= (1.0 - GENTLE_COSINE * GENTLE_COSINE) * speed * speed:
        return False
    if support is None or dot(support.normal, contact.normal) < GENTLE_COSINE:
        return _can_settle(contact, piece) and closing <= impact_speed(space, contact)
    lift = dot(sub(ball.position_at(space.now), support.centre), support.normal)
    is_turn = piece.is_fixed_line() or (closing > STILL * speed and piece is not support.piece)
    return is_turn and abs(lift) <= SKIN * ball.radius


def _follow(space: Space, contact: Contact, piece: Piece, closing: float) -> None:
    ball = contact.first
    is_allowed_for = ball.mode == SLIDING and piece.bend != 0.0  # in its load
    wake(space, ball)
    note_touch(ball, contact, length(ball.velocity), space.now)
    if not is_allowed_for:
        space.impulses[piece.owner] += ball.mass * max(closing, 0.0)
    turn(space, ball, piece, contact.normal, 0.0 if is_allowed_for else contact.friction)
    if piece.shape == ARC or ball.island is not None:
        hold(space, contact, 0.0)


def _strike(space: Space, contact: Contact) -> None:
    record = _ready(space, contact)
    _finish(space, contact, record, bounce(space, contact))


def _strike_in_generations(space: Space, pair: Contact) -> None:
    """Solve together all the contacts that are closing, then those that this has made close.

    Taking only the closing ones is what keeps both a symmetric break and Newton's cradle right.
    """
    batch, bodies = _touching_points(space, pair), [pair.first]
    if pair.piece is None:
        bodies.append(pair.second)
    while True:
        bodies = _extend(space, batch, bodies)
        if not batch:
            return
        closing, records = (
            closing_speed(batch[0], space.now),
            [_ready(space, each) for each in batch],
        )
        is_stuck = [_stick(space, each) for each in batch]
        jointed = _join_up(space, bodies)
        if len(batch) == 1 and jointed is None and not _has_lever(batch[0]):
            bounce(space, batch[0])
        elif not bounce_together(space, batch, bodies, jointed):
            return
        for n in range(len(batch)):
            contact = batch[n]
            if is_stuck[n]:
                _note_weld(contact)
            if n + 1 < len(batch) and contact.twin is batch[n + 1]:
                _combine(contact, batch[n + 1])
            _finish(space, contact, records[n], kick_of(contact, closing))
        batch = []


def _has_lever(contact: Contact) -> bool:
    return contact.first.is_polygon or contact.second.is_polygon


def _touching_points(space: Space, pair: Contact) -> list[Contact]:
    """A side that meets flat takes one impact, on both its ends."""
    twin, leader = pair.twin, leading_point(space, pair)
    if twin is None or max(pair.gap, twin.gap) > TOUCH * pair.size:
        return [leader]
    other = twin if leader is pair else pair
    is_leaving = closing_speed(other, space.now) < -closing_speed(leader, space.now)
    return [leader] if is_leaving else [pair, twin]


def _extend(space: Space, batch: list[Contact], bodies: list[Body]) -> list[Body]:
    """Add the impacts that these bodies are in at this instant, and all that those reach.

    Gives the bodies that the impulses will reach.
    """
    now, found, done = space.now, list[Contact](), 0
    known = {body.id for body in bodies}
    while done < len(bodies):
        body = bodies[done]
        done += 1
        found.clear()
        find_touching(space, body, found)
        for pair in found:
            point = leading_point(space, pair)
            closing = closing_speed(point, now)
            is_near = point.gap <= TOUCH * point.size + closing * space.instant(body)
            if is_near and _is_impact(space, point, closing) and _is_new(point, batch):
                batch += _touching_points(space, pair)
                _include(space, pair.other(body), bodies, known)
        for joint in body.joints:
            if joint.kind != SPRING:
                _include(space, joint.other(body), bodies, known)
    reached: dict[int, Body] = {}
    for contact in batch:
        reached[contact.first.id] = contact.first
        if contact.piece is None:
            reached[contact.second.id] = contact.second
    return list(reached.values())


def _include(space: Space, body: Body, bodies: list[Body], known: set[int]) -> None:
    if body is not space.ground and body.id not in known:
        known.add(body.id)
        bodies.append(body)


def _is_new(contact: Contact, batch: list[Contact]) -> bool:
    if contact.piece is not None and contact.first.mode == DISCRETE:
        return False
    for other in batch:
        if other.first is contact.first and other.second is contact.second:
            if contact.piece is other.piece:
                return False
            # To a ball a face and its end, or two walls in line, are one surface.
            is_parallel = abs(cross(other.normal, contact.normal)) < math.sqrt(4.0 * TOUCH)
            if (
                not contact.first.is_polygon
                and is_parallel
                and dot(other.normal, contact.normal) > 0.0
            ):
                return False
    return True


def _stick(space: Space, contact: Contact) -> bool:
    if not contact.first.is_sticky and not contact.second.is_sticky:
        return False
    contact.restitution = 0.0
    stick(space, contact)
    return True


def _note_weld(contact: Contact) -> None:
    """The weld took the impulse in the contact's place."""
    rows = contact.first.joints[-1].rows
    impulse = -rows[0].impulse, -rows[1].impulse
    contact.normal_impulse += dot(contact.normal, impulse)
    contact.friction_impulse += cross(contact.normal, impulse)


def _combine(contact: Contact, twin: Contact) -> None:
    """Make one impact of a side's two, at the point where their sum acts."""
    total = contact.normal_impulse + twin.normal_impulse
    if total > 0.0:
        moment = contact.normal_lever_a * contact.normal_impulse
        contact.normal_lever_a = (moment + twin.normal_lever_a * twin.normal_impulse) / total
    contact.normal_impulse, twin.normal_impulse = total, 0.0
    contact.friction_impulse += twin.friction_impulse
    contact.is_counted |= twin.is_counted


def _join_up(space: Space, bodies: list[Body]) -> Island | None:
    """The one island that has all these bodies' joints. Its other jointed bodies are added."""
    held = [body for body in bodies if any(joint.kind != SPRING for joint in body.joints)]
    if not held:
        return None
    island = unite(space, held[0], held[-1])
    for body in held:
        island = unite(space, held[0], body)
    known = {body.id for body in bodies}
    for body in island.bodies:
        if body.joints and body.mode != GONE and body.id not in known:
            space.disturb(body)
            bodies.append(body)
    return island


def _ready(space: Space, contact: Contact) -> Record | None:
    """Bring its bodies up to date, and note how they came in."""
    first, second, piece, now = contact.first, contact.second, contact.piece, space.now
    closing = closing_speed(contact, now)
    least = STILL * max(first.top_speed, second.top_speed)
    if piece is None:
        contact.is_counted = closing > least
    else:
        contact.is_counted = closing - least > impact_speed(space, contact) or piece.kick > 0.0
        rebound = contact.restitution * closing
        if contact.restitution < 1.0 and rebound < hop_speed(contact, LANDING_HOP, now):
            contact.restitution = 0.0
    _come_in(space, first, contact, closing)
    if piece is None:
        _come_in(space, second, contact, closing)
    if not space.is_recording:
        return None
    record = Record("impact", now, first, -1 if piece is None else piece.owner)
    if piece is None:
        record.parties.append(Party(second, now))
    return record


def _come_in(space: Space, body: Body, contact: Contact, closing: float) -> None:
    ready_for_impact(space, body)
    note_touch(body, contact, max(closing, 0.0), space.now)
    if contact.is_counted and body.impact_time != space.now:
        body.impact_time, body.impact_speed_in = space.now, length(body.velocity_at(space.now))


def _go_out(space: Space, body: Body) -> None:
    speed, support = length(body.velocity_at(space.now)), body.support
    body.top_speed = max(body.top_speed, speed)
    if body.impact_time == space.now:
        body.impact_speed_out = speed
    if support is not None and abs(dot(body.velocity, support.normal)) > space.creep(body):
        body.support = None


def _finish(space: Space, contact: Contact, record: Record | None, kick: float) -> None:
    """Count what the impulses have done, and see what each ball now lies on."""
    body, piece = contact.first, contact.piece
    is_counted = contact.is_counted and contact.normal_impulse > 0.0
    if is_counted:
        space.collisions += 1
        if record is not None:
            _record(space, record, contact, kick)
    _go_out(space, body)
    if piece is None:
        _go_out(space, contact.second)
        return
    is_landing = piece.mover == FIXED and contact.restitution == 0.0 and not body.is_polygon
    if is_landing and (body.support is None or dot(body.field, contact.normal) < 0.0):
        take_support(body, piece, contact.normal)
    if is_counted:
        wear(space, piece)


def _record(space: Space, record: Record, contact: Contact, kick: float) -> None:
    record.parties[0].finish(contact.first, space.now)
    if contact.piece is None:
        record.parties[1].finish(contact.second, space.now)
    record.normal, record.point = contact.normal, add(contact.first.position, arm_of(contact))
    record.normal_impulse, record.friction_impulse = (
        contact.normal_impulse,
        contact.friction_impulse,
    )
    record.restitution, record.friction, record.kick = contact.restitution, contact.friction, kick
    record.surface_velocity = contact.surface_velocity
    space.records.append(record)


def wear(space: Space, piece: Piece) -> None:
    """Count an impact against a surface that breaks."""
    if space.hits_left[piece.owner] == 1:
        remove_surface(space, piece.owner)
    elif space.hits_left[piece.owner] > 1:
        space.hits_left[piece.owner] -= 1
