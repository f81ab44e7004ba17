"""Measuring a contact, finding those of a ball, and judging which are too gentle to be impacts."""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.bodies import DISCRETE, Ball, Contact
from termbounce.physics.core.space import Space
from termbounce.physics.core.surfaces import ARC, FACE, FIXED, Piece, box_around
from termbounce.physics.core.tolerances import (
    CREEP_SPEED,
    DEEP,
    GENTLE_RATTLE,
    GENTLE_RESTITUTION,
    GENTLE_SPEED,
    HASTY,
    HASTY_RUN,
    JOSTLE_SPEED,
    LEAST_RATTLE,
    LONGEST_TICK,
    LOSSY_RATTLE,
    MAX_CONTACTS,
    ONE_WAY_DEPTH,
    PILE_TICK,
    PILED_SPEED,
    QUICK,
    RATTLE_TICKS,
    SURFACE_DEEP,
    TOUCH,
    WEDGED,
    WEDGED_RATTLE,
)
from termbounce.physics.core.vectors import Vec, add_scaled, cross, dot, length, scale, sub, zero

GOLDEN_ANGLE: Final = 2.399963229728653  # rad


def find(ball: Ball, other: Ball, piece: Piece | None) -> Contact | None:
    """The contact that the ball already has with another, or with a piece."""
    if piece is None and len(other.contacts) < len(ball.contacts):
        ball, other = other, ball
    for contact in ball.contacts:
        if (contact.first is other or contact.second is other) and contact.piece is piece:
            return contact
    return None


def attach(contact: Contact) -> None:
    if not contact.is_listed:
        contact.is_listed = True
        _list_in(contact.first, contact)
        if contact.piece is None:
            _list_in(contact.second, contact)


def detach(contact: Contact) -> None:
    contact.is_listed = contact.is_held = False
    _unlist(contact.first.contacts, contact)
    if contact.piece is None:
        _unlist(contact.second.contacts, contact)


def _unlist(contacts: list[Contact], contact: Contact) -> None:
    at = len(contacts) - 1
    while contacts[at] is not contact:
        at -= 1
    contacts[at] = contacts[-1]
    contacts.pop()


def _list_in(ball: Ball, contact: Contact) -> None:
    if ball.contacts:
        ball.contacts.append(contact)
    else:
        ball.contacts = [contact]


def measure(space: Space, contact: Contact) -> None:
    """Set its gap, its normal and its coefficients as they are now."""
    first, second, piece, now = contact.first, contact.second, contact.piece, space.now
    position = first.position_at(now)
    if piece is None:
        offset = space.shortest(sub(position, second.position_at(now)))
        distance = length(offset)
        contact.gap = distance - first.radius - second.radius
        contact.normal = scale(offset, 1.0 / distance) if distance > 0.0 else _any_way(contact)
        contact.restitution = min(first.restitution, second.restitution)
        contact.friction = min(first.friction, second.friction)
        return
    distance, contact.normal, _ = space.locate(piece, position, now)
    contact.gap = distance - first.radius
    contact.restitution = first.restitution_on(piece)
    contact.friction = first.friction_on(piece)
    if piece.shape == ARC:
        contact.is_inside = piece.height(space.unplace(piece, position, now)) > 0.0
    if piece.mover != FIXED:
        mover = space.movers[piece.mover]
        point = add_scaled(position, contact.normal, -first.radius)
        contact.surface_velocity = mover.velocity_at(piece, point, now)
        contact.surface_spin = mover.turn * mover.progress(now)[1]


def _any_way(contact: Contact) -> Vec:
    """Balls on one spot part in directions that differ from pair to pair."""
    angle = GOLDEN_ANGLE * float(contact.first.id + contact.second.id)
    return math.cos(angle), math.sin(angle)


def find_within(space: Space, ball: Ball, reach: float, found: list[Contact]) -> None:
    """Add the ball's contacts that have a gap under `reach` radii, whether old or newly made.

    Those with a ball whose `index` is lower than its own, and not negative, are left to that one.
    """
    now, position = space.now, ball.position_at(space.now)
    box = box_around(position, ball.radius * (1.0 + reach))
    start = len(found)
    for n in range(space.grid.search(box)):
        other = space.grid.found[n]
        if 0 <= other.index <= ball.index:
            continue
        offset = space.shortest(sub(position, other.position_at(now)))
        within = ball.radius + other.radius + reach * min(ball.radius, other.radius)
        if dot(offset, offset) < within * within:
            _insert(found, start, between(space, ball, other, None))
    for n in range(space.find_obstacles(ball, box)):
        piece = space.nearby[n]
        if space.is_solid(piece):
            distance, _normal, is_between = space.locate(piece, position, now)
            gap = distance / ball.radius - 1.0
            if is_between and gap < reach and (gap > -ONE_WAY_DEPTH or not piece.is_one_way):
                found.append(between(space, ball, space.ground, piece))


def _insert(found: list[Contact], start: i64, contact: Contact) -> None:
    """In order of id. The grid's own order depends on far balls, and the solver would feel it."""
    at, key = len(found), contact.first.id + contact.second.id
    found.append(contact)
    while at > start and found[at - 1].first.id + found[at - 1].second.id > key:
        found[at], at = found[at - 1], at - 1
    found[at] = contact


def between(space: Space, ball: Ball, other: Ball, piece: Piece | None) -> Contact:
    contact = find(ball, other, piece)
    if contact is None:
        is_in_order = piece is not None or ball.id < other.id
        contact = Contact(ball, other, piece) if is_in_order else Contact(other, ball, piece)
    measure(space, contact)
    return contact


def closing_speed(contact: Contact, now: float) -> float:
    theirs = contact.second.velocity_at(now) if contact.piece is None else contact.surface_velocity
    return dot(sub(theirs, contact.first.velocity_at(now)), contact.normal)


def is_deep(contact: Contact) -> bool:
    """Whether the overlap is one that no impact could have made."""
    piece = contact.piece
    if piece is None:
        return contact.gap < -DEEP * contact.radius()
    if piece.is_one_way:
        return False
    return contact.gap < -(DEEP if contact.first.is_piled else SURFACE_DEEP) * contact.radius()


def is_crowded(ball: Ball, other: Ball) -> bool:
    """Whether one more deep overlap can wait, as when a hundred balls start on one spot."""
    return (ball.radius <= other.radius and len(ball.contacts) >= MAX_CONTACTS) or (
        other.radius <= ball.radius and len(other.contacts) >= MAX_CONTACTS
    )


def kick_of(contact: Contact) -> float:
    piece = contact.piece
    return 0.0 if piece is None or contact.first.haste >= HASTY_RUN else piece.kick


def curvature(contact: Contact) -> float:
    """Of the path of a centre that stays in touch; positive where that bends toward the normal."""
    ball, piece = contact.first, contact.piece
    if piece is None:
        return -1.0 / (ball.radius + contact.second.radius)
    if piece.shape <= FACE:
        return 0.0
    if piece.shape == ARC and contact.is_inside:
        return 1.0 / max(piece.radius - ball.radius, TOUCH * ball.radius)
    return -1.0 / (piece.radius + ball.radius)


def hop_speed(contact: Contact, hop: float, now: float) -> float:
    """The rebound that would lift a lone ball so many radii off a surface."""
    ball = contact.first
    along = cross(contact.normal, sub(ball.velocity_at(now), contact.surface_velocity))
    pressing = max(curvature(contact), 0.0) * along * along
    pressing -= dot(ball.applied, contact.normal)
    return math.sqrt(2.0 * max(pressing, 0.0) * hop * ball.radius)


def gentle_speed(contact: Contact) -> float:
    """The closing speed below which what presses the two together would hide the bounce."""
    first, second = contact.first, contact.second
    pressing = max(
        dot(sub(second.acceleration, first.acceleration), contact.normal),
        max(_weight(first), _weight(second)),
    )
    is_piled = first.is_piled and (second.is_piled or contact.piece is not None)
    share = (PILED_SPEED if is_piled else GENTLE_SPEED) * (GENTLE_RESTITUTION - contact.restitution)
    if first.is_piled or second.is_piled:
        share = max(share, JOSTLE_SPEED)
    return CREEP_SPEED + share * math.sqrt(pressing * contact.radius())


def _weight(ball: Ball) -> float:
    """What bears on a ball's contacts, although its path does not show it."""
    return length(ball.field) if ball.is_piled or ball.mode == DISCRETE else 0.0


def pile_tick(ball: Ball) -> float:
    weight = length(ball.field)
    if weight * LONGEST_TICK * LONGEST_TICK < PILE_TICK * PILE_TICK * ball.radius:
        return LONGEST_TICK
    return PILE_TICK * math.sqrt(ball.radius / weight)


def is_rattling(contact: Contact, now: float) -> bool:
    if _rattle(contact.first, now) < 1.0:
        return False
    return contact.piece is not None or _rattle(contact.second, now) >= 1.0


def _rattle(ball: Ball, now: float) -> float:
    if ball.rattle == 0.0:
        return 0.0
    return max(ball.rattle - (now - ball.touched) / (RATTLE_TICKS * pile_tick(ball)), 0.0)


def note_touch(ball: Ball, now: float, speed: float, restitution: float, is_pair: bool) -> None:
    """Fill the ball's gauge of rattling, if it had little room before this impact."""
    wait = now - ball.touched
    room = wait * speed / ball.radius
    rattle = _rattle(ball, now)
    if room < QUICK:
        rattle += LEAST_RATTLE + LOSSY_RATTLE * (1.0 - restitution)
        if room < WEDGED:
            rattle += WEDGED_RATTLE
        if is_pair and speed * speed < length(ball.field) * ball.radius:
            rattle += GENTLE_RATTLE
    ball.rattle, ball.touched = min(rattle, 1.5), now
    ball.haste = ball.haste + 1 if wait < HASTY else i64(0)


def shed_drift(ball: Ball) -> None:
    ball.velocity, ball.drift = sub(ball.velocity, ball.drift), zero()
