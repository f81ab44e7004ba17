"""What a contact does between ticks: it joins an island, or holds back a ball that has sunk."""

from typing import Final

from termbounce.physics.core.bodies import ASLEEP, Ball, Contact, Island
from termbounce.physics.core.contacts import attach, shed_drift
from termbounce.physics.core.islands import book, free, is_large, join
from termbounce.physics.core.solver import exert, needed_push, prepare, surface_work
from termbounce.physics.core.space import Space
from termbounce.physics.core.tolerances import DEEP
from termbounce.physics.core.vectors import Vec, add, add_scaled, dot, length, sub, zero

# How firmly a ball is held back until the next tick.
PUSHED: Final = 1  # by a moving surface
PARKED: Final = 2  # by one that is still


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
