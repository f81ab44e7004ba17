"""Making a contact, measuring it, and finding those of a body."""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.shapes.filtering import feels, filter_manifold, passes_through, recess
from termbounce.physics.core.shapes.manifolds import (
    Manifold,
    Point,
    Pose,
    with_disc,
    with_piece,
    with_polygon,
)
from termbounce.physics.core.state.bodies import Body, Contact
from termbounce.physics.core.state.materials import frictions_between, restitution_between
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import ARC, FACE, FIXED, Piece, box_around
from termbounce.physics.core.tolerances import (
    DEEP,
    TOUCH,
)
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    heading,
    left,
    length,
    rotate_back,
    scale,
    sub,
)

GOLDEN_ANGLE: Final = 2.399963229728653  # rad


def new_contact(space: Space, body: Body, other: Body, piece: Piece | None) -> Contact:
    is_in_order = piece is not None or body.id < other.id
    contact = Contact(body, other, piece) if is_in_order else Contact(other, body, piece)
    set_coefficients(space, contact)
    if body.is_polygon or other.is_polygon:
        contact.twin = twin = Contact(contact.first, contact.second, piece)
        set_coefficients(space, twin)
    return contact


def set_coefficients(space: Space, contact: Contact) -> None:
    first, second, piece = contact.first, contact.second, contact.piece
    mine, theirs = (
        first.material,
        second.material if piece is None else space.materials[piece.owner],
    )
    contact.restitution = restitution_between(mine, theirs, piece is not None)
    frictions = frictions_between(mine, theirs, piece is not None)
    contact.kinetic_friction, contact.static_friction = frictions
    contact.friction = contact.kinetic_friction
    arm = min(_rolling_arm(first), _rolling_arm(second))
    contact.rolling_arm = arm if contact.static_friction > 0.0 and arm < math.inf else 0.0


def _rolling_arm(body: Body) -> float:
    """So that `rolling_resistance` times the load is the force that a rolling ball feels."""
    if body.is_polygon or body.radius == 0.0:
        return math.inf
    return body.material.rolling_resistance * (body.radius + body.outline.gyration / body.radius)


def find(body: Body, other: Body, piece: Piece | None) -> Contact | None:
    """The contact that the body already has with another, or with a piece."""
    if piece is None and len(other.contacts) < len(body.contacts):
        body, other = other, body
    for contact in body.contacts:
        if (contact.first is other or contact.second is other) and contact.piece is piece:
            return contact
    return None


def attach(contact: Contact) -> None:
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


def _list_in(body: Body, contact: Contact) -> None:
    if body.contacts:
        body.contacts.append(contact)
    else:
        body.contacts = [contact]


# Geometry


def pose_at(body: Body, time: float) -> Pose:
    return body.position_at(time), heading(body.angle_at(time)) if body.is_polygon else (1.0, 0.0)


def measure_now(space: Space, contact: Contact) -> None:
    now = space.now
    measure(space, contact, pose_at(contact.first, now), pose_at(contact.second, now), now)


def measure(space: Space, contact: Contact, first: Pose, second: Pose, time: float) -> None:
    """Set its gap, normal and levers for these poses. The gap is infinite if it cannot touch."""
    twin, piece = contact.twin, contact.piece
    if twin is not None:
        _measure_polygon(space, contact, twin, first, second, time)
    elif piece is None:
        measure_balls(contact, space.shortest(sub(first[0], second[0])))
    else:
        radius = contact.first.radius
        distance, contact.normal, is_between = space.locate(piece, first[0], time)
        is_through = piece.is_one_way and distance < (1.0 - DEEP) * radius and not contact.is_held
        distance += recess(space, piece, first[0], contact.normal, radius)
        contact.gap = distance - radius if is_between and not is_through else math.inf
        contact.clearance, contact.tangent_lever_a = distance - radius, -radius
        if piece.shape == ARC:
            contact.is_inside = piece.height(space.unplace(piece, first[0], time)) > 0.0
        _move_surface(space, contact, piece, add_scaled(first[0], contact.normal, -radius), time)


def measure_balls(contact: Contact, offset: Vec) -> None:
    distance = math.sqrt(dot(offset, offset))
    contact.gap = distance - contact.reach
    if distance > 0.0:
        contact.normal = scale(offset, 1.0 / distance)
    else:  # balls on one spot part in directions that differ from pair to pair
        contact.normal = heading(GOLDEN_ANGLE * float(contact.first.id + contact.second.id))
    if contact.tangent_lever_b == 0.0:
        contact.tangent_lever_a = -contact.first.radius
        contact.tangent_lever_b = contact.second.radius


def _move_surface(space: Space, contact: Contact, piece: Piece, point: Vec, time: float) -> None:
    if piece.mover != FIXED:
        mover = space.movers[piece.mover]
        contact.surface_velocity = mover.velocity_at(piece, point, time)
        contact.surface_spin = mover.turn * mover.progress(time)[1]


MANIFOLD: Final = Manifold()  # scratch, so that measuring allocates nothing


def find_manifold(
    space: Space,
    first: Body,
    second: Body,
    piece: Piece | None,
    mine: Pose,
    theirs: Pose,
    time: float,
) -> Manifold:
    """Of two things of which one is a polygon. It holds until the next call."""
    manifold = MANIFOLD
    manifold.clear()
    if piece is None:
        theirs = _beside(space, mine, theirs)
        if not first.is_polygon:
            with_disc(manifold, second.outline, theirs, mine[0], first.radius, 1.0)
        elif not second.is_polygon:
            with_disc(manifold, first.outline, mine, theirs[0], second.radius, -1.0)
        else:
            with_polygon(manifold, first.outline, mine, second.outline, theirs)
    elif piece.mover == FIXED:
        with_piece(manifold, first.outline, mine, piece)
        filter_manifold(space, first, mine, piece, manifold)
    else:
        rotation = rotate_back(mine[1], space.turn(piece, (1.0, 0.0), time))
        with_piece(manifold, first.outline, (space.unplace(piece, mine[0], time), rotation), piece)
        manifold.near = _carried(space, piece, manifold.near, time)
        manifold.far = _carried(space, piece, manifold.far, time)
    return manifold


def _beside(space: Space, mine: Pose, theirs: Pose) -> Pose:
    """The other's pose on this side of any seam."""
    offset = sub(theirs[0], mine[0])
    return add(theirs[0], sub(space.shortest(offset), offset)), theirs[1]


def _carried(space: Space, piece: Piece, point: Point, time: float) -> Point:
    return space.place(piece, point[0], time), space.turn(piece, point[1], time), point[2]


def _measure_polygon(
    space: Space, contact: Contact, twin: Contact, first: Pose, second: Pose, time: float
) -> None:
    piece = contact.piece
    manifold = find_manifold(space, contact.first, contact.second, piece, first, second, time)
    contact.gap = twin.gap = math.inf
    contact.clearance = manifold.clearance
    if manifold.count == 0:
        return
    near, far, centre = manifold.near, manifold.far, first[0]
    # Each point goes to whichever was nearer to it before, so that its warm start stays with it.
    arm, other_arm = sub(near[0], centre), sub(far[0], centre)
    kept, swapped = _distance(contact, arm), _distance(twin, arm)
    if manifold.count == 2:
        kept, swapped = kept + _distance(twin, other_arm), swapped + _distance(contact, other_arm)
    if swapped < kept:
        contact, twin = twin, contact
    theirs = _beside(space, first, second)[0]
    _take_point(space, contact, near, centre, theirs, time)
    if manifold.count == 2:
        _take_point(space, twin, far, centre, theirs, time)


def _distance(contact: Contact, arm: Vec) -> float:
    offset = sub(arm_of(contact), arm)
    return dot(offset, offset)


def _take_point(
    space: Space, contact: Contact, point: Point, first: Vec, second: Vec, time: float
) -> None:
    place, normal, contact.gap = point
    contact.normal, piece = normal, contact.piece
    contact.normal_lever_a = cross(sub(place, first), normal)
    contact.tangent_lever_a = dot(sub(place, first), normal)
    if piece is None:
        contact.normal_lever_b = cross(sub(place, second), normal)
        contact.tangent_lever_b = dot(sub(place, second), normal)
    else:
        _move_surface(space, contact, piece, place, time)


def arm_of(contact: Contact) -> Vec:
    """From the first body's centre to the point."""
    along = scale(contact.normal, contact.tangent_lever_a)
    return add_scaled(along, left(contact.normal), -contact.normal_lever_a)


def least_gap(contact: Contact) -> float:
    twin = contact.twin
    return contact.gap if twin is None else min(contact.gap, twin.gap)


def find_touching(space: Space, body: Body, found: list[Contact]) -> None:
    """Add a new contact for all that the body touches now, in an order that is its own."""
    now, position = space.now, body.position_at(space.now)
    margin = 2.0 * TOUCH * body.radius + length(body.velocity_at(now)) * space.instant(body)
    box, start = box_around(position, body.radius + margin), len(found)
    for n in range(space.grid.search(box)):
        other = space.grid.found[n]
        offset = space.shortest(sub(position, other.position_at(now)))
        within = body.radius + other.radius + margin
        is_near = other is not body and dot(offset, offset) < within * within
        if is_near and not passes_through(body, other):
            insert_in_order(found, start, new_contact(space, body, other, None))
    for n in range(space.find_obstacles(body, box)):
        piece = space.nearby[n]
        if (
            feels(space, body, piece)
            and space.locate(piece, position, now)[0] < body.radius + margin
        ):
            found.append(new_contact(space, body, space.ground, piece))
    for n in range(start, len(found)):
        measure_now(space, found[n])


def insert_in_order(found: list[Contact], start: i64, contact: Contact) -> None:
    """By id. The grid's own order depends on far bodies, and the solver would feel it."""
    at, key = len(found), contact.first.id + contact.second.id
    found.append(contact)
    while at > start and found[at - 1].first.id + found[at - 1].second.id > key:
        found[at], at = found[at - 1], at - 1
    found[at] = contact


def closing_speed(contact: Contact, time: float) -> float:
    first, second = contact.first, contact.second
    if contact.piece is None:
        theirs = dot(second.velocity_at(time), contact.normal)
        theirs += second.spin_at(time) * contact.normal_lever_b
    else:
        theirs = dot(contact.surface_velocity, contact.normal)
    mine = dot(first.velocity_at(time), contact.normal)
    return theirs - mine - first.spin_at(time) * contact.normal_lever_a


def approach_speed(contact: Contact, time: float) -> float:
    """Along their paths, and so with any drift."""
    a, b = contact.first.member, contact.second.member
    turning = b.spin_drift * contact.normal_lever_b - a.spin_drift * contact.normal_lever_a
    return closing_speed(contact, time) + dot(sub(b.drift, a.drift), contact.normal) + turning


def leading_point(space: Space, pair: Contact) -> Contact:
    """Of a polygon's two, the one that touches, or if both do the one that closes faster."""
    twin = pair.twin
    if twin is None:
        return pair
    if max(pair.gap, twin.gap) > TOUCH * pair.size or least_gap(pair) < -DEEP * pair.size:
        return pair if pair.gap <= twin.gap else twin
    return pair if approach_speed(pair, space.now) >= approach_speed(twin, space.now) else twin


def curvature(contact: Contact) -> float:
    """Of the path of a ball that stays in touch; positive where that bends toward the normal."""
    body, piece = contact.first, contact.piece
    if piece is None:
        return -1.0 / contact.reach
    if piece.shape <= FACE:
        return 0.0
    if piece.shape == ARC and contact.is_inside:
        return 1.0 / max(piece.radius - body.radius, TOUCH * body.radius)
    return -1.0 / (piece.radius + body.radius)
