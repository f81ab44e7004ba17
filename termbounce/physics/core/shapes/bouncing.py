"""Which meetings are impacts, and which are too deep, too gentle or too many to bounce."""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.shapes.contacts import curvature
from termbounce.physics.core.state.bodies import DISCRETE, Body, Contact
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import (
    CROWDED,
    DEEP,
    ELASTIC_HOP,
    FLUSH,
    GENTLE_SPEED,
    PILED_SPEED,
    QUICK,
    RATTLES,
    SINK,
    STILL,
    WEDGED_RATTLES,
)
from termbounce.physics.core.vectors import (
    cross,
    dot,
    length,
    sub,
)

BEYOND_ELASTIC: Final = 1.03  # the 1 in `1 - restitution`, so that elastic bodies can rest too


def is_deep(contact: Contact) -> bool:
    """Whether the overlap is one that no impact could have made."""
    piece = contact.piece
    if piece is not None and piece.is_one_way:
        return False
    is_soft = piece is None or contact.first.is_polygon or contact.first.member.is_piled
    return contact.gap < -(DEEP if is_soft else FLUSH) * contact.size


def is_crowded(body: Body, other: Body) -> bool:
    """Whether one more deep overlap can wait, as when a hundred balls start on one spot."""
    if body.is_polygon or other.is_polygon:
        return False
    return (body.radius <= other.radius and _is_buried(body)) or (
        other.radius <= body.radius and _is_buried(other)
    )


def _is_buried(body: Body) -> bool:
    if len(body.contacts) < CROWDED:
        return False
    count = i64(0)
    for contact in body.contacts:
        count += i64(contact.gap < -SINK * contact.size)
    return count >= CROWDED


def hop_speed(contact: Contact, hop: float, now: float) -> float:
    """The rebound that would lift a lone body so many sizes off a surface."""
    body = contact.first
    along = cross(contact.normal, sub(body.velocity_at(now), contact.surface_velocity))
    pressing = max(curvature(contact), 0.0) * along * along
    pressing -= dot(body.field if body.island is None else body.member.applied, contact.normal)
    if body.is_polygon or len(body.joints) > 0:
        pressing = max(pressing, max(length(body.field), length(body.acceleration)))
    return math.sqrt(2.0 * max(pressing, 0.0) * hop * contact.size)


def gentle_speed(contact: Contact) -> float:
    """The closing speed below which what presses the two together would hide the bounce."""
    first, second = contact.first, contact.second
    is_first_piled, is_second_piled = first.member.is_piled, second.member.is_piled
    pressing = max(
        dot(sub(second.acceleration, first.acceleration), contact.normal),
        max(_weight(first), _weight(second)),
    )
    is_piled = is_first_piled and (is_second_piled or contact.piece is not None)
    share = (PILED_SPEED if is_piled else GENTLE_SPEED) * (BEYOND_ELASTIC - contact.restitution)
    if is_first_piled or is_second_piled:
        share = max(share, GENTLE_SPEED)
    return share * math.sqrt(pressing * contact.size)


def _weight(body: Body) -> float:
    """What bears on a body's contacts, although its path does not show it."""
    is_borne = body.member.is_piled or body.mode == DISCRETE
    return length(body.field) if is_borne or (body.is_polygon and body.island is not None) else 0.0


def impact_speed(space: Space, contact: Contact) -> float:
    """The closing speed above which it is an impact."""
    first, second, piece = contact.first, contact.second, contact.piece
    creep = space.creep(first) + space.creep(second)
    if piece is not None and piece.kick > 0.0:
        return -creep
    if first.is_sticky or second.is_sticky:
        return creep + STILL * (first.top_speed + second.top_speed)
    if piece is None or first.member.is_piled:
        return creep + gentle_speed(contact)
    return creep + hop_speed(contact, ELASTIC_HOP, space.now)


def is_rattling(contact: Contact, closing: float, now: float) -> bool:
    if _rattle(contact.first, closing, now) < 1.0:
        return False
    return contact.piece is not None or _rattle(contact.second, closing, now) >= 1.0


def _rattle(body: Body, speed: float, now: float) -> float:
    """The body's `rattle` now. It falls by one for each size travelled since its last impact."""
    return body.rattle - (now - body.touched) * speed / body.outline.size


def note_touch(body: Body, contact: Contact, speed: float, now: float) -> None:
    """Raise the body's `rattle`, if it had little room before this impact."""
    size, piece = body.outline.size, contact.piece
    room, rattle = (now - body.touched) * speed / size, max(_rattle(body, speed, now), 0.0)
    if room < QUICK:
        # A few lossy impacts leave little speed anyway, and no run of elastic ones is endless.
        rattle += 2.0 * STILL + 0.25 * (1.0 - contact.restitution) + room
        if room < FLUSH:
            rattle += 1.0 / WEDGED_RATTLES
        if piece is None:
            rattle += 1.0 / RATTLES if speed * speed < length(body.field) * size else 0.0
        elif piece.kick > 0.0 or dot(contact.surface_velocity, contact.normal) > 0.0:
            rattle += 1.0 / RATTLES
    body.rattle, body.touched = min(rattle, 1.5), now
    body.top_speed = max(body.top_speed, speed)
