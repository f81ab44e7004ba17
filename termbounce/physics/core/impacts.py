"""What happens when a ball meets something: a bounce, a landing, a turn or a lasting contact."""

import math

from termbounce.physics.core.bodies import (
    DISCRETE,
    FLYING,
    SLIDING,
    Ball,
    Contact,
    Link,
)
from termbounce.physics.core.contacts import (
    between,
    closing_speed,
    find_within,
    gentle_speed,
    hop_speed,
    is_deep,
    is_rattling,
    kick_of,
    note_touch,
)
from termbounce.physics.core.forces import measure_link
from termbounce.physics.core.holding import hold, restrain
from termbounce.physics.core.impulses import bounce, bounce_together
from termbounce.physics.core.islands import free, loosen
from termbounce.physics.core.population import remove_surface
from termbounce.physics.core.recording import Party, Record
from termbounce.physics.core.sliding import take_support, turn
from termbounce.physics.core.space import Space
from termbounce.physics.core.surfaces import ARC, FIXED, Piece
from termbounce.physics.core.tolerances import (
    CREEP_SPEED,
    ELASTIC_HOP,
    FOLLOWING_GAP,
    GENTLE_COSINE,
    HASTY_RESTITUTION,
    HASTY_RUN,
    INSTANT,
    LANDING_HOP,
    LEAST_SPEED,
    STRAIGHT,
    SURFACE_DEEP,
    TOUCH,
)
from termbounce.physics.core.vectors import cross, dot, length, sub


def meet(space: Space, ball: Ball, other: Ball, piece: Piece | None, is_tied: bool) -> None:
    """If it turns out to be a near miss, nothing changes."""
    contact, now = between(space, ball, other, piece), space.now
    if piece is not None and ball.is_discrete and ball.island is None:
        free(space, ball)  # a moving surface has come to wake it
    elif contact.is_held:
        restrain(space, contact)
    elif is_deep(contact):
        if _belongs(contact, [], now):
            _strike_in_generations(space, contact)
        else:
            hold(space, contact)
    elif _is_touching(contact, now):
        closing = closing_speed(contact, now)
        if is_rattling(contact, now):
            hold(space, contact)
        elif piece is not None and _follows(space, contact, piece, closing):
            _follow(space, contact, piece, closing)
        elif _is_impact(contact, closing, now):
            if is_tied or _is_attached(contact.first) or _is_attached(contact.second):
                _strike_in_generations(space, contact)
            else:
                _strike(space, contact)
        elif piece is not None and _can_settle(contact, piece):
            contact.restitution = 0.0
            _strike(space, contact)
        else:
            hold(space, contact)


def _is_touching(contact: Contact, now: float) -> bool:
    second = contact.second
    theirs = second.path_velocity_at(now) if contact.piece is None else contact.surface_velocity
    closing = dot(sub(theirs, contact.first.path_velocity_at(now)), contact.normal)
    return closing >= -CREEP_SPEED and contact.gap <= TOUCH * contact.radius() + closing * INSTANT


def _is_attached(ball: Ball) -> bool:
    return len(ball.contacts) > 0 or len(ball.links) > 0


def _is_impact(contact: Contact, closing: float, now: float) -> bool:
    if kick_of(contact) > 0.0:
        return closing >= -CREEP_SPEED
    if contact.piece is None or contact.first.is_piled:
        return closing > gentle_speed(contact)
    return closing > CREEP_SPEED + hop_speed(contact, ELASTIC_HOP, now)


def _can_settle(contact: Contact, piece: Piece) -> bool:
    """Whether a ball that has only brushed a surface can take it as its exact support."""
    ball = contact.first
    is_shallow = contact.gap >= -SURFACE_DEEP * ball.radius
    return ball.mode == FLYING and piece.is_fixed_line() and is_shallow


def _follows(space: Space, contact: Contact, piece: Piece, closing: float) -> bool:
    """Whether a lone ball has come to the next piece of a curve, or brushes a line elastically."""
    ball, island = contact.first, contact.first.island
    is_alone = island is None or (len(island.balls) == 1 and not ball.links)
    if not is_alone or piece.mover != FIXED or piece.kick > 0.0:
        return False
    speed = length(ball.velocity_at(space.now))
    if closing * closing >= (1.0 - GENTLE_COSINE * GENTLE_COSINE) * speed * speed:
        return False
    if ball.support is None or dot(ball.normal, contact.normal) < GENTLE_COSINE:
        return _can_settle(contact, piece) and not _is_impact(contact, closing, space.now)
    lift = dot(sub(ball.position_at(space.now), ball.foothold), ball.normal)
    is_turn = piece.is_fixed_line() or (closing > STRAIGHT * speed and piece is not ball.support)
    return is_turn and abs(lift) <= FOLLOWING_GAP * ball.radius


def _follow(space: Space, contact: Contact, piece: Piece, closing: float) -> None:
    ball = contact.first
    is_allowed_for = ball.mode == SLIDING and piece.bend != 0.0  # in its load
    loosen(space, ball)
    note_touch(ball, space.now, length(ball.velocity), contact.restitution, False)
    if not is_allowed_for:
        space.impulses[piece.owner] += ball.mass * max(closing, 0.0)
    turn(space, ball, piece, contact.normal, 0.0 if is_allowed_for else contact.friction)
    if piece.shape == ARC:
        hold(space, contact)


def _strike(space: Space, contact: Contact) -> None:
    record = _ready(space, contact)
    bounce(space, contact)
    _finish(space, contact, record)


def _strike_in_generations(space: Space, contact: Contact) -> None:
    """Solve together all the contacts that are closing, then those that this has made close.

    Taking only the closing ones is what keeps both a symmetric break and Newton's cradle right.
    """
    batch, balls = [contact], [contact.first]
    if contact.piece is None:
        balls.append(contact.second)
    while True:
        links = _extend(space, batch, balls)
        if not batch:
            return
        records = [_ready(space, each) for each in batch]
        if len(batch) == 1 and not links:
            bounce(space, batch[0])
        else:
            for link in links:
                loosen(space, link.first)
            bounce_together(space, batch, links, balls)
        for n in range(len(batch)):
            _finish(space, batch[n], records[n])
        batch = []


def _extend(space: Space, batch: list[Contact], balls: list[Ball]) -> list[Link]:
    """Add the impacts that these balls are in at this instant, and all that those reach.

    Leaves in `balls` only those that the impulses will reach, and gives their taut links.
    """
    now, links, found = space.now, list[Link](), list[Contact]()
    for n in range(len(balls)):
        balls[n].index = n
    done = 0
    while done < len(balls):
        ball = balls[done]
        done += 1
        found.clear()
        reach = TOUCH + length(ball.velocity_at(now)) * INSTANT / ball.radius
        find_within(space, ball, reach, found)
        for contact in found:
            if _belongs(contact, batch, now):
                batch.append(contact)
                _include(space, contact.other(ball), balls)
        for link in ball.links:
            other = link.other(ball)
            if not 0 <= other.index < ball.index:
                measure_link(link, now)
                if link.is_engaged():
                    links.append(link)
                    _include(space, other, balls)
    for ball in balls:
        ball.index = -1
    for contact in batch:
        contact.first.index = contact.second.index = 0
    for link in links:
        link.first.index = link.last.index = 0
    reached = [ball for ball in balls if ball.index == 0]
    for ball in reached:
        ball.index = -1
    space.ground.index = -1
    balls[:] = reached
    return links


def _include(space: Space, ball: Ball, balls: list[Ball]) -> None:
    if ball.index < 0 and ball is not space.ground:
        ball.index = len(balls)
        balls.append(ball)


def _belongs(contact: Contact, batch: list[Contact], now: float) -> bool:
    closing = closing_speed(contact, now)
    if closing <= 0.0 or not _is_impact(contact, closing, now):
        return False
    if is_rattling(contact, now):
        return False
    if contact.piece is None:
        return not batch or (batch[0].first, batch[0].second) != (contact.first, contact.second)
    if contact.first.mode == DISCRETE:
        return False
    for other in batch:  # a face and its end, or two walls in line, are one surface here
        is_same_ball = other.first is contact.first and other.piece is not None
        is_parallel = abs(cross(other.normal, contact.normal)) < math.sqrt(4.0 * TOUCH)
        if is_same_ball and is_parallel and dot(other.normal, contact.normal) > 0.0:
            return False
    return True


def _ready(space: Space, contact: Contact) -> Record | None:
    """Bring its balls up to date, and note how they came in."""
    first, second, piece, now = contact.first, contact.second, contact.piece, space.now
    closing = closing_speed(contact, now)
    if piece is None:
        contact.is_counted = closing > LEAST_SPEED
    else:
        contact.is_counted = _is_impact(contact, closing - LEAST_SPEED, now) or piece.kick > 0.0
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


def _come_in(space: Space, ball: Ball, contact: Contact, closing: float) -> None:
    loosen(space, ball)
    note_touch(ball, space.now, closing, contact.restitution, contact.piece is None)
    if contact.is_counted and ball.impact_time != space.now:
        ball.impact_time, ball.impact_speed_in = space.now, length(ball.velocity)


def _go_out(ball: Ball, now: float) -> None:
    if ball.impact_time == now:
        ball.impact_speed_out = length(ball.velocity)
    if ball.support is not None and abs(dot(ball.velocity, ball.normal)) > CREEP_SPEED:
        ball.support = None


def _finish(space: Space, contact: Contact, record: Record | None) -> None:
    """Count what the impulses have done, and see what each ball now lies on."""
    ball, piece = contact.first, contact.piece
    is_counted = contact.is_counted and contact.push > 0.0
    if is_counted:
        space.collisions += 1
        if record is not None:
            record.finish(contact, kick_of(contact))
            space.records.append(record)
    _go_out(ball, space.now)
    if piece is None:
        _go_out(contact.second, space.now)
        return
    space.impulses[piece.owner] += contact.push
    if piece.mover == FIXED:
        is_borne = ball.support is None or dot(ball.field, contact.normal) < 0.0
        if contact.restitution == 0.0 and is_borne:
            take_support(ball, piece, contact.normal)
    elif ball.haste >= HASTY_RUN and contact.restitution > HASTY_RESTITUTION:
        is_advancing = dot(contact.surface_velocity, contact.normal) > 0.0
        if is_advancing or not space.is_moving(piece):
            space.stall(space.movers[piece.mover])
    if is_counted:
        wear(space, piece)


def wear(space: Space, piece: Piece) -> None:
    """Count an impact against a surface that breaks."""
    if space.hits_left[piece.owner] == 1:
        remove_surface(space, piece.owner)
    elif space.hits_left[piece.owner] > 1:
        space.hits_left[piece.owner] -= 1
