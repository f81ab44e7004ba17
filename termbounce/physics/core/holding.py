"""Keeping balls out of each other where the solver alone does not.

Overlap is removed by drift: motion that carries no momentum, and so is gone by the next tick.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.bodies import ASLEEP, SPRING, Ball, Contact, Island, Link
from termbounce.physics.core.chains import Chain
from termbounce.physics.core.contacts import attach, shed_drift
from termbounce.physics.core.islands import book, free, is_large, join
from termbounce.physics.core.motion import Mover
from termbounce.physics.core.solver import (
    exert,
    needed_push,
    prepare,
    relative_velocity,
    solve,
    surface_work,
)
from termbounce.physics.core.space import Space, drives
from termbounce.physics.core.surfaces import FIXED
from termbounce.physics.core.tolerances import (
    CREEP_SPEED,
    DEEP,
    LINK_SLOP,
    MAX_PUSH,
    SINK,
    SLOP,
    SURFACE_DEEP,
    TOUCH,
)
from termbounce.physics.core.vectors import (
    Vec,
    add,
    add_scaled,
    clamp,
    dot,
    is_zero,
    length,
    scale,
    sub,
    unit,
    zero,
)

# How firmly a ball is held back until the next tick.
PUSHED: Final = 1  # by a moving surface
PARKED: Final = 2  # by one that is still

SQUEEZE: Final = 8.0  # times the impulse that would move the whole island with the surface
JAM: Final = 0.05  # of a surface's thrust, that comes out on the far side of a crowd
DRIFT_SWEEPS: Final = 8  # in a large island; what they leave, the next tick's take up


def hold(space: Space, contact: Contact) -> None:
    """Make two things that have met too gently to bounce the solver's business."""
    first, second = contact.first, contact.second
    attach(contact)
    island = first.island if is_large(first.island) else second.island
    if island is None or not is_large(island):
        contact.is_new = True
        free(space, first)
        if contact.piece is None:
            free(space, second)
        return
    contact.is_held, island.is_lossless = True, False
    _adopt(space, island, first)
    if contact.piece is None:
        _adopt(space, island, second)
    else:
        _press_flat(space, contact)


def _adopt(space: Space, island: Island, ball: Ball) -> None:
    """A ball with no tick of its own keeps its path until the island's next."""
    if ball.mode == ASLEEP:
        free(space, ball)
    space.disturb(ball)
    if ball.island is None:
        join(space, island, ball)
        island.balls.append(ball)


def _press_flat(space: Space, contact: Contact) -> None:
    """Take away all of a ball's motion into a surface."""
    ball, normal, piece = contact.first, contact.normal, contact.piece
    assert piece is not None
    drift = ball.drift
    shed_drift(ball)
    before = ball.kinetic_at(space.now)
    prepare(contact)
    exert(contact, needed_push(contact), 0.0, 0.0)
    book(space, ball.kinetic_at(space.now) - before, surface_work(contact))
    space.impulses[piece.owner] += contact.push
    ball.acceleration = _flattened(ball.acceleration, normal)
    _set_path(ball, add(ball.velocity, _flattened(drift, normal)))


def _flattened(vector: Vec, normal: Vec) -> Vec:
    return add_scaled(vector, normal, -min(dot(vector, normal), 0.0))


def _set_path(ball: Ball, velocity: Vec) -> None:
    """Have it move at a velocity, with its momentum as it was."""
    ball.drift = add(ball.drift, sub(velocity, ball.velocity))
    ball.velocity = velocity


def restrain(space: Space, contact: Contact) -> None:
    """A contact has given too far between ticks, so one ball copies the other's path until then.

    The one that leads is the more firmly held, or else the slower. As each change makes a ball
    firmer or slower, they come to an end.
    """
    first, second, piece = contact.first, contact.second, contact.piece
    if first.mode == ASLEEP or second.mode == ASLEEP:
        free(space, first if first.mode == ASLEEP else second)
        return
    space.disturb(first)
    if piece is None:
        space.disturb(second)
        if _leads(first, second, zero() if first.island is None else first.island.frame):
            first, second = second, first
    if first.is_tethered():  # only the solver can move it and keep its links
        contact.is_new = True
        free(space, first)
    elif piece is None:
        _follow(space, first, second)
    elif not space.is_moving(piece):
        _set_path(first, zero())
        first.acceleration, first.rank = zero(), PARKED
    elif first.rank == PARKED or contact.gap < -DEEP * first.radius:
        space.stall(space.movers[piece.mover])
    else:
        closing = max(dot(sub(contact.surface_velocity, first.velocity), contact.normal), 0.0)
        _set_path(first, add_scaled(first.velocity, contact.normal, 2.0 * closing))
        first.acceleration, first.rank = _flattened(first.acceleration, contact.normal), PUSHED


def _leads(ball: Ball, other: Ball, frame: Vec) -> bool:
    if ball.rank != other.rank:
        return ball.rank > other.rank
    if ball.is_tethered() != other.is_tethered():
        return ball.is_tethered()
    mine, theirs = length(sub(ball.velocity, frame)), length(sub(other.velocity, frame))
    return mine < theirs or (mine == theirs and ball.id < other.id)


def _follow(space: Space, ball: Ball, leader: Ball) -> None:
    island = ball.island
    if island is None:
        return
    if island.is_grounded:  # else the island's momentum must be kept
        ball.acceleration = leader.acceleration
    gain = sub(leader.acceleration, ball.acceleration)
    _set_path(ball, add_scaled(leader.velocity, gain, 0.5 * (island.due - space.now)))
    ball.rank = leader.rank


def is_squeezed(space: Space, island: Island, span: float) -> bool:
    """Stall each surface that the impulses so far show to be crushing the island."""
    if not space.movers:
        return False
    mass, weight, momentum, is_any = 0.0, 0.0, 0.0, False
    for ball in island.balls:
        mass += ball.mass
        weight += ball.mass * length(ball.applied) * span
        momentum += ball.mass * length(ball.velocity)
    for mover in space.movers:
        thrust, fastest = zero(), 0.0
        for contact in island.contacts:
            if drives(mover, contact):
                advance = dot(contact.surface_velocity, contact.normal)
                if advance > CREEP_SPEED:
                    thrust = add_scaled(thrust, contact.normal, contact.push)
                    fastest = max(fastest, advance)
        if length(thrust) > SQUEEZE * (mass * fastest + momentum + weight) or (
            length(thrust) > weight and _is_jammed(island, mover, thrust, weight)
        ):
            space.stall(mover)
            is_any = True
    return is_any


def _is_jammed(island: Island, mover: Mover, thrust: Vec, weight: float) -> bool:
    """Sweeps never find a crowd's whole impulse, so ask whether other surfaces push back."""
    resistance, way, is_crushed = 0.0, unit(thrust), False
    for contact in island.contacts:
        is_crushed |= contact.gap < -SINK * contact.radius()
        if contact.piece is not None and not drives(mover, contact):
            resistance -= contact.push * dot(contact.normal, way)
    is_pushed_back = len(island.balls) > 1 and resistance > JAM * length(thrust)
    return is_pushed_back and (is_crushed or resistance > 2.0 * weight)


def _holds_length(link: Link) -> bool:
    is_overlong = link.length > (1.0 + LINK_SLOP) * link.rest_length
    return link.kind != SPRING and (link.is_taut or is_overlong)


def _is_under_press(space: Space, island: Island) -> bool:
    for contact in island.contacts if space.movers else []:
        piece = contact.piece
        if piece and piece.mover != FIXED and space.movers[piece.mover].stalled_until > space.now:
            return True
    return False


def _lift(contacts: list[Contact], sweeps: i64, precision: float) -> None:
    """Move the upper of two balls the more, whatever their masses.

    Overlap then rises out of a pile by a row or more with each sweep. Shared evenly it would only
    diffuse, in as many sweeps as the square of the rows.
    """
    for _ in range(sweeps):
        is_settled = True
        for contact in contacts:
            lack = contact.target - dot(relative_velocity(contact), contact.normal)
            if lack > precision:
                is_settled = False
                first, second, normal = contact.first, contact.second, contact.normal
                share = 1.0
                if contact.piece is None:
                    share = (
                        0.5 if is_zero(first.field) else 0.5 - 0.5 * dot(unit(first.field), normal)
                    )
                first.velocity = add_scaled(first.velocity, normal, share * lack)
                second.velocity = add_scaled(second.velocity, normal, (share - 1.0) * lack)
        if is_settled:
            return


def part_overlaps(space: Space, island: Island, tick: float, sweeps: i64) -> None:
    """Add the drift that takes balls out of each other, and links back to their lengths."""
    is_needed, leeway = False, 0.25 * SLOP if is_large(island) else TOUCH
    for contact in island.contacts:
        radius, is_pair = contact.radius(), contact.piece is None
        depth = -contact.gap - (SLOP * radius if is_pair else 0.0)
        is_needed |= depth > (leeway if is_pair else min(leeway, SURFACE_DEEP)) * radius
        contact.target = min(depth, MAX_PUSH * radius) / tick
    links = [link for link in island.links if _holds_length(link)]
    # Links that are nearly in line ask for a great leap, which would overshoot, to mend a little.
    furthest = math.inf if is_needed else 0.0
    for link in links:
        link.is_taut = True
        error = link.length - link.rest_length
        furthest += 2.0 * abs(error)
        is_needed |= abs(error) > LINK_SLOP * link.rest_length
        link.target = -clamp(error, MAX_PUSH * link.first.radius) / tick
    if not is_needed:
        return
    for ball in island.balls:
        ball.velocity = zero()
    for contact in island.contacts:
        contact.push = 0.0
        contact.target -= dot(contact.surface_velocity, contact.normal)
    precision = TOUCH * island.balls[0].radius / tick
    sweeps = DRIFT_SWEEPS if is_large(island) else sweeps
    if is_large(island) and island.is_grounded and not links and not _is_under_press(space, island):
        _lift(island.contacts, sweeps, precision)
    else:
        solve(island.contacts, Chain(links) if links else None, False, sweeps, precision)
    for link in links:
        link.is_taut = True
    for ball in island.balls:
        speed, most = length(ball.velocity), min(ball.radius, furthest) / tick
        ball.drift = scale(ball.velocity, most / speed) if speed > most else ball.velocity
        ball.velocity, ball.parting = add(ball.start, ball.drift), ball.drift
