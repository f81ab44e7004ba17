"""Each member's list of neighbours, which holds while it keeps within a margin of an anchor.

So a tick searches for nothing. Only a member that something from outside may reach is forecast.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.shapes.bouncing import is_crowded
from termbounce.physics.core.shapes.contacts import (
    attach,
    detach,
    find,
    insert_in_order,
    least_gap,
    measure_now,
    new_contact,
)
from termbounce.physics.core.shapes.filtering import feels, passes_through
from termbounce.physics.core.state.bodies import Body, Contact, Island
from termbounce.physics.core.state.space import BOUNCE, Space
from termbounce.physics.core.state.surfaces import FIXED, GATE, Box, Piece, box_around
from termbounce.physics.core.tolerances import SINK, SKIN
from termbounce.physics.core.vectors import add_scaled, dot, length, sub

LOOK_AHEAD: Final = 2.0  # ticks of travel, on each side of the anchor


def is_within_margin(body: Body, time: float) -> bool:
    """Whether its path stays there until that time."""
    member, elapsed = body.member, time - body.since
    offset = sub(body.position_at(time), member.anchor)
    bulge = 0.125 * (abs(body.acceleration[0]) + abs(body.acceleration[1])) * elapsed * elapsed
    room = member.margin - bulge
    return time <= member.listed_until and room > 0.0 and dot(offset, offset) < room * room


def bounds_of(body: Body) -> Box:
    return box_around(body.member.anchor, body.radius + body.member.margin)


def is_beyond_lists(space: Space, box: Box) -> bool:
    """Whether a box reaches an edge that wraps or is open, which only a forecast sees."""
    if space.edges == BOUNCE:
        return False
    return box[0] < 0.0 or box[1] < 0.0 or box[2] > space.size[0] or box[3] > space.size[1]


def list_neighbours(space: Space, island: Island, body: Body, span: float) -> None:
    now, member = space.now, body.member
    position, velocity = body.position_at(now), body.path_velocity_at(now)
    travel = (length(velocity) + length(body.acceleration) * span) * span
    member.anchor = add_scaled(position, velocity, (LOOK_AHEAD - 0.5) * span)
    member.margin, member.listed_until = SKIN * body.radius + LOOK_AHEAD * travel, math.inf
    box, reach = bounds_of(body), body.radius + member.margin
    space.grid.move(body, member.anchor, 2.0 * reach)
    member.is_exposed, body.is_near_mover = is_beyond_lists(space, box), False
    for at in range(i64(len(body.contacts)) - 1, -1, -1):
        contact = body.contacts[at]
        if not contact.is_held and contact.is_enrolled and not _is_near(space, contact, span):
            detach(contact)
    found: list[Contact] = []
    if space.has_collisions:
        space.grid.confine(body, box)
        _find_bodies(space, island, body, found)
    for n in range(space.find_obstacles(body, box)):
        piece = space.nearby[n]
        member.is_exposed |= piece.shape >= GATE
        body.is_near_mover |= piece.mover != FIXED
        is_near = feels(space, body, piece) and _is_near_piece(space, body, piece, span)
        if is_near and find(body, space.ground, piece) is None:
            found.append(_listed(space, new_contact(space, body, space.ground, piece)))
    for contact in found:
        enroll(island, contact)


def enroll(island: Island, contact: Contact) -> None:
    point: Contact | None = contact
    while point is not None:
        point.a, point.b = point.first.member, point.second.member
        point = point.twin
    contact.is_enrolled = True
    island.contacts.append(contact)


def _listed(space: Space, contact: Contact) -> Contact:
    measure_now(space, contact)
    note_misplacement(contact)
    attach(contact)
    return contact


def note_misplacement(contact: Contact) -> None:
    """Only bodies that were put into each other first meet at such a depth."""
    twin = contact.twin
    contact.is_misplaced = least_gap(contact) < -SINK * contact.size
    if twin is not None:
        twin.is_misplaced = contact.is_misplaced


def _find_bodies(space: Space, island: Island, body: Body, found: list[Contact]) -> None:
    member = body.member
    for n in range(space.grid.search(bounds_of(body))):
        other = space.grid.found[n]
        if other is body or (other.island is not None and not _margins_meet(space, body, other)):
            continue
        if other.island is not island:
            member.is_exposed = True
            if other.island is not None:
                other.member.is_exposed = True
        elif find(body, other, None) is None and not passes_through(body, other):
            if is_crowded(body, other):
                member.listed_until = space.now
            else:
                insert_in_order(found, 0, _listed(space, new_contact(space, body, other, None)))


def _margins_meet(space: Space, body: Body, other: Body) -> bool:
    mine, theirs = body.member, other.member
    offset = space.shortest(sub(mine.anchor, theirs.anchor))
    reach = body.radius + mine.margin + other.radius + theirs.margin
    return dot(offset, offset) < reach * reach


def _is_near(space: Space, contact: Contact, span: float) -> bool:
    piece = contact.piece
    if piece is None:
        return _margins_meet(space, contact.first, contact.second)
    return _is_near_piece(space, contact.first, piece, span)


def _is_near_piece(space: Space, body: Body, piece: Piece, span: float) -> bool:
    """One that is not, but moves, sets the time by which the body must look again."""
    member = body.member
    distance = space.locate(piece, member.anchor, space.now)[0]
    room = (abs(distance) if piece.is_one_way else distance) - body.radius - member.margin
    speed = space.movers[piece.mover].fastest(piece) if piece.mover != FIXED else 0.0
    if room <= 2.0 * LOOK_AHEAD * span * speed:
        return True
    if speed > 0.0:
        member.listed_until = min(member.listed_until, space.now + room / speed)
    return False
