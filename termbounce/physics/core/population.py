"""What comes into a world and goes out of it: bodies, joints and surfaces."""

import math
from typing import Final

from termbounce.physics.core.forces.fields import energy_of, planets_depth
from termbounce.physics.core.islands.limits import remove_joint
from termbounce.physics.core.islands.membership import (
    hold,
    interrupt,
    leave_island,
    unite,
    wake,
    wake_all,
)
from termbounce.physics.core.paths.approach import time_to_gate
from termbounce.physics.core.paths.sliding import steady_field, take_support
from termbounce.physics.core.shapes.contacts import (
    arm_of,
    detach,
    measure_now,
    new_contact,
    pose_at,
)
from termbounce.physics.core.shapes.filtering import feels
from termbounce.physics.core.shapes.joints import angle_of, make_rows, spring_energy
from termbounce.physics.core.shapes.manifolds import nearest_point
from termbounce.physics.core.state.bodies import (
    FLYING,
    GONE,
    HINGE,
    WELD,
    Body,
    Contact,
    End,
    Joint,
)
from termbounce.physics.core.state.recording import Record
from termbounce.physics.core.state.space import Emitter, Space
from termbounce.physics.core.state.surfaces import ARC, FIXED, GATE, Piece, box_around
from termbounce.physics.core.tolerances import SLOP, STILL, TOUCH
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    dot,
    heading,
    length,
    rotate,
    rotate_back,
    sub,
)

SPARE_ROWS: Final = 32  # bodies that have gone stay in the list until they outnumber the rest


def add_body(space: Space, model: Body, position: Vec, velocity: Vec) -> Body:
    _end_attraction(space)
    body, now = Body(model.outline, model.material, model.mass), space.now
    body.id, body.drive = space.next_id, model.drive
    body.label, body.table, body.source = model.label, model.table, model.source
    body.is_discrete, body.is_sticky = model.is_discrete, model.is_sticky
    body.position, body.velocity, body.angle, body.spin = (
        position,
        velocity,
        model.angle,
        model.spin,
    )
    body.since, body.touched, body.gate_time = now, now, now
    body.field = steady_field(space, body)
    falling = math.sqrt(length(body.field) * body.outline.size)
    body.top_speed = max(length(velocity) + abs(body.spin) * body.radius, falling)
    space.next_id += 1
    space.roster += 1
    space.bodies.append(body)
    space.unplaced.append(body)
    space.grid.add(body, position, 0.0)
    space.set_mode(body, FLYING)
    space.disturb(body)
    space.added += energy_of(space, body)
    return body


def _end_attraction(space: Space) -> None:
    """The tick under way must end while it can still see the bodies that it began with."""
    cluster = space.cluster
    if cluster is not None:
        interrupt(space, cluster)


def find_supports(space: Space) -> None:
    """Note the surface that each new ball lies on and moves along, as nearly as people type."""
    for ball in space.unplaced:
        nearest = ball.radius * (1.0 + SLOP)
        for n in range(
            0 if ball.is_polygon else space.find_pieces(box_around(ball.position, nearest))
        ):
            piece = space.nearby[n]
            if space.is_solid(piece) and piece.mover == FIXED:
                distance, normal, is_between = piece.locate(ball.position)
                is_along = abs(dot(ball.velocity, normal)) <= 0.5 * SLOP * length(ball.velocity)
                is_pressed = (
                    piece.shape == ARC or piece.bend != 0.0 or dot(ball.field, normal) < 0.0
                )
                if is_between and is_along and is_pressed and 0.0 < distance < nearest:
                    nearest = distance
                    take_support(ball, piece, normal)
        _hold_on_arc(space, ball)
    space.unplaced.clear()


def _hold_on_arc(space: Space, ball: Body) -> None:
    """The search for an impact on an arc would first let it fall by a hair, with no load."""
    support = ball.support
    if support is None or support.piece.shape != ARC or ball.is_discrete or ball.mode == GONE:
        return
    contact = new_contact(space, ball, space.ground, support.piece)
    measure_now(space, contact)
    is_plain = (
        not ball.is_sticky and support.piece.kick == 0.0 and feels(space, ball, support.piece)
    )
    is_along = abs(dot(ball.velocity, contact.normal)) <= STILL * ball.top_speed
    if is_plain and is_along and abs(contact.gap) <= TOUCH * ball.radius:
        hold(space, contact, 0.0)


def remove_body(space: Space, body: Body) -> None:
    _end_attraction(space)
    wake(space, body)
    while body.joints:
        remove_joint(space, body.joints[-1])
    if body.island is not None:
        leave_island(space, body)
    while body.contacts:
        detach(body.contacts[-1])
    if space.hand_on(body):
        space.hands = {id: hand for id, hand in space.hands.items() if hand.body is not body}
    space.added -= energy_of(space, body)
    space.queue.cancel(body)
    space.grid.remove(body)
    space.set_mode(body, GONE)
    body.partner, body.support, space.rested_since = None, None, space.now
    space.roster += 1
    if len(space.bodies) > 2 * space.count + SPARE_ROWS:
        space.bodies = [each for each in space.bodies if each.mode != GONE]


def add_joint(space: Space, joint: Joint) -> None:
    """Its first end is on a body."""
    first, last = joint.first.body, joint.last.body
    island = unite(space, first, last)
    for body in (first, last):
        if body is not space.ground:
            wake(space, body)
            body.joints, body.is_discrete = [*body.joints, joint], False
    for contact in first.contacts.copy():
        piece = contact.piece
        is_joined = piece is None and joint.kind >= HINGE and contact.other(first) is last
        if is_joined or (piece is not None and not feels(space, first, piece)):
            detach(contact)
    joint.rest_angle = angle_of(space, joint.first, space.now) - angle_of(
        space, joint.last, space.now
    )
    make_rows(joint)
    island.joints.append(joint)
    island.factorization = None
    space.joints[joint.id] = joint
    space.added += spring_energy(space, joint)


def end_at(space: Space, body: Body, point: Vec) -> End:
    """The point of a body, or of the ground, that is now at a place."""
    offset = space.shortest(sub(point, body.position_at(space.now))) if body.radius else point
    return End(body, rotate_back(offset, heading(body.angle_at(space.now))))


def stick(space: Space, contact: Contact) -> None:
    """Weld a sticky body to the first thing that it hits."""
    first, second, piece = contact.first, contact.second, contact.piece
    wake(space, first)
    if piece is None:
        wake(space, second)
    point = add(first.position, arm_of(contact))
    last = end_at(space, second, point)
    if piece is not None:
        last.piece, last.arm = piece, space.unplace(piece, point, space.now)
    first.is_sticky = second.is_sticky = False
    space.roster += 1
    space.next_joint += 1
    add_joint(space, Joint(space.next_joint - 1, WELD, end_at(space, first, point), last))


def set_planets(space: Space, planets: list[tuple[Piece, float]]) -> None:
    wake_all(space)
    for sign in (1.0, -1.0):
        for body in space.bodies:
            if body.mode != GONE:
                space.added += sign * body.mass * planets_depth(space, body)
        space.planets = planets


def remove_surface(space: Space, owner: int) -> None:
    """Its pieces stay in the tree, and are no longer solid."""
    planets = [planet for planet in space.planets if planet[0].owner != owner]
    if len(planets) < len(space.planets):
        set_planets(space, planets)
    for joint in [each for each in space.joints.values() if _belongs(each.last.piece, owner)]:
        remove_joint(space, joint)
    for body in space.bodies:
        if body.mode != GONE and (body.contacts or body.support is not None):
            _lose_surface(space, body, owner)
    space.hits_left[owner] = 0
    space.broken += 1
    for mover in space.movers:
        if mover.owner == owner:
            mover.stalled_until = math.inf
            space.queue.schedule(mover, space.now)


def _lose_surface(space: Space, body: Body, owner: int) -> None:
    contacts, support = (
        [each for each in body.contacts if _belongs(each.piece, owner)],
        body.support,
    )
    if any(each.is_held for each in contacts) or (support and support.piece.owner == owner):
        wake(space, body)
    for contact in contacts:
        detach(contact)


def _belongs(piece: Piece | None, owner: int) -> bool:
    return piece is not None and piece.owner == owner


def emit(space: Space, emitter: Emitter) -> None:
    """Let out a ball if there is room for it. One that must wait builds no backlog."""
    model, now, late = emitter.model, space.now, lateness(space)
    if space.count >= space.max_bodies or _is_blocked(space, model):
        retry = now + min(1.0 / emitter.rate, space.step)
        emitter.since, emitter.made = retry - late, 0.0
        space.queue.schedule(emitter, retry)
        return
    velocity = rotate(model.velocity, heading(emitter.spread * (space.draw() - 0.5)))
    position = add_scaled(model.position, velocity, late)
    add_body(space, model, position, add_scaled(velocity, space.gravity, late))
    find_supports(space)
    emitter.left -= 1.0
    emitter.made += 1.0
    due = emitter.since + emitter.made / emitter.rate + late
    space.queue.schedule(emitter, due if emitter.left > 0.0 else math.inf)


def lateness(space: Space) -> float:
    """Of each emitted ball, so that a step which ends as one falls due does not yet show it."""
    return 0.5 * TOUCH * space.step


def _is_blocked(space: Space, model: Body) -> bool:
    for n in range(space.grid.search(box_around(model.position, model.radius))):
        other = space.grid.found[n]
        offset = space.shortest(sub(model.position, other.position_at(space.now)))
        gap = length(offset) - other.radius
        if other.is_polygon:
            gap = nearest_point(other.outline, ((0.0, 0.0), pose_at(other, space.now)[1]), offset)[
                0
            ]
        if gap < model.radius:
            return True
    return False


def drain(space: Space, body: Body, piece: Piece) -> None:
    if space.is_recording:
        space.records.append(Record("drain", space.now, body, piece.owner))
    space.drained[piece.owner] += 1
    remove_body(space, body)


def cross_gates(space: Space, body: Body) -> None:
    """Note each gate that its centre is crossing, once even where two segments join."""
    now, crossed = space.now, list[int]()
    for n in range(space.find_pieces(box_around(body.position_at(now), body.radius))):
        gate = space.nearby[n]
        is_crossing = gate.shape == GATE and time_to_gate(space, body, gate) <= space.instant(body)
        if is_crossing and gate.owner not in crossed:
            crossed.append(gate.owner)
    body.gate_time = now
    for owner in sorted(crossed):
        space.crossings[owner] = now, length(body.velocity_at(now))
        if space.is_recording:
            space.records.append(Record("gate", now, body, owner))
