"""The whole step: take the first event from the queue, carry it out, and plan what it disturbed."""

from typing import Final

from termbounce.physics.core.bodies import (
    ASLEEP,
    EXIT,
    GONE,
    LEG,
    MEET,
    REACH,
    Ball,
    Island,
)
from termbounce.physics.core.contacts import detach
from termbounce.physics.core.discrete import begin_frame, end_frame, launch_discrete
from termbounce.physics.core.edges import wrap_round
from termbounce.physics.core.forecast import forecast
from termbounce.physics.core.impacts import meet
from termbounce.physics.core.islands import close, free, gather, loosen, resume_parting
from termbounce.physics.core.motion import Mover
from termbounce.physics.core.population import cross_gates, drain, emit, find_support, remove_ball
from termbounce.physics.core.sliding import end_leg, launch, rests_on, take_support
from termbounce.physics.core.space import WRAP, Emitter, Space, drives
from termbounce.physics.core.surfaces import DRAIN, GATE
from termbounce.physics.core.ticks import open_tick
from termbounce.physics.core.tolerances import INSTANT

BURST: Final = 4096  # events; Python hears ctrl+c only between calls


def begin_step(space: Space, duration: float) -> None:
    space.frame = duration
    settle(space)
    if space.has_discrete:
        begin_frame(space)
        _plan(space, False)


def end_step(space: Space) -> None:
    if space.has_discrete:
        end_frame(space)
        _plan(space, False)


def settle(space: Space) -> None:
    """Take in whatever has been changed since the last step."""
    if space.is_tree_new:
        space.is_tree_new = False
        for ball in space.balls:
            if ball.mode != GONE and not ball.is_pending:
                forecast(space, ball)
    _plan(space, False)


def run(space: Space, until: float, is_watched: bool) -> bool:
    """Say whether it has got there. It stops early now and then, and at each record if watched."""
    queue, records = space.queue, len(space.records)
    for _ in range(BURST):
        due = queue.first_due()
        if due > until:
            space.now = until
            return True
        timer = queue.first()
        space.now = max(space.now, due)
        is_tick = False
        if isinstance(timer, Ball):
            _carry_out(space, timer)
        elif isinstance(timer, Island):
            is_tick = True
            _close_due_islands(space)
        elif isinstance(timer, Mover):
            _steer(space, timer)
        elif isinstance(timer, Emitter):
            emit(space, timer)
        if space.pending:
            _plan(space, is_tick)
        if is_watched and len(space.records) > records:
            break
    return False


def _carry_out(space: Space, ball: Ball) -> None:
    event, partner, piece = ball.event, ball.partner, ball.piece
    if event == MEET:
        if partner is not None and partner.stamp == ball.partner_stamp:
            meet(space, ball, partner, None, _is_tied(space, ball))
    elif event == REACH and piece is not None:
        if piece.shape == GATE:
            cross_gates(space, ball)
        elif piece.shape == DRAIN:
            drain(space, ball, piece)
        elif space.is_solid(piece):
            meet(space, ball, space.ground, piece, _is_tied(space, ball))
    elif event == LEG:
        end_leg(space, ball)
    elif event == EXIT and space.edges == WRAP:
        loosen(space, ball)
        wrap_round(space, ball)
    elif event == EXIT:
        remove_ball(space, ball)
    if not ball.is_pending:
        forecast(space, ball)
        if event in (MEET, REACH) and ball.due <= space.now and ball.event == event:
            # What was a near miss now would be one again at the same instant.
            space.queue.schedule(ball, space.now + 1e-15 * max(space.now, 1.0))


def _is_tied(space: Space, ball: Ball) -> bool:
    return ball.is_tied or space.queue.second_due() <= space.now + INSTANT


def _close_due_islands(space: Space) -> None:
    """All of them first, for they may be about to merge."""
    while space.queue.first_due() <= space.now:
        island = space.queue.first()
        if not isinstance(island, Island):
            return
        close(space, island)


def _steer(space: Space, mover: Mover) -> None:
    rate = mover.rate
    space.queue.schedule(mover, mover.steer(space.now))
    if mover.rate == rate:
        return
    near = [ball for ball in space.balls if ball.is_near_mover and ball.mode != GONE]
    for ball in near:
        for contact in ball.contacts:
            if drives(mover, contact):
                free(space, ball)
    for ball in near:
        if not ball.is_pending:
            forecast(space, ball)


def _plan(space: Space, is_tick: bool) -> None:
    """Give each disturbed ball a path, and only then a forecast, which needs the others' paths."""
    pending, done = space.pending, 0
    while done < len(pending):
        ball = pending[done]
        done += 1
        if ball.island is None and ball.mode < ASLEEP:
            _set_off(space, ball, is_tick)
        resume_parting(ball)
    for ball in pending:
        ball.is_pending = False
        if ball.mode != GONE:
            forecast(space, ball)
    pending.clear()


def _set_off(space: Space, ball: Ball, is_tick: bool) -> None:
    if ball.is_fresh:
        find_support(space, ball)
    if not ball.contacts and _go_alone(space, ball):
        return
    island = gather(space, ball, is_tick)
    if len(island.balls) > 1 or not _lets_go(space, ball):
        open_tick(space, island)


def _lets_go(space: Space, ball: Ball) -> bool:
    """Whether a ball that leans on no other can do without its island."""
    if any(contact.is_new for contact in ball.contacts):  # or it would be met again at once
        return False
    if ball.contacts and not ball.is_discrete:
        piece, normal = ball.contacts[0].piece, ball.contacts[0].normal
        if len(ball.contacts) > 1 or piece is None or not rests_on(space, ball, piece, normal):
            return False
        take_support(ball, piece, normal)
    if not _go_alone(space, ball):
        return False
    while ball.contacts:
        detach(ball.contacts[-1])
    return True


def _go_alone(space: Space, ball: Ball) -> bool:
    if ball.is_discrete:
        launch_discrete(space, ball)
        return True
    return launch(space, ball)
