"""The whole step: take the first event from the queue, carry it out, and plan what it disturbed."""

import math
from typing import Final

from termbounce.physics.core.islands.membership import (
    found_island,
    review_contacts,
    wake,
    wake_all,
)
from termbounce.physics.core.islands.ticks import tick
from termbounce.physics.core.paths.discrete import begin_frame, end_frame, launch_discrete
from termbounce.physics.core.paths.edges import wrap_round
from termbounce.physics.core.paths.forecast import forecast
from termbounce.physics.core.paths.impacts import meet
from termbounce.physics.core.paths.sliding import end_path, launch
from termbounce.physics.core.population import cross_gates, drain, emit, find_supports, remove_body
from termbounce.physics.core.state.bodies import (
    ASLEEP,
    EXIT,
    EXPIRE,
    GONE,
    MEET,
    REACH,
    SLIDING,
    Body,
    Island,
)
from termbounce.physics.core.state.motion import Mover
from termbounce.physics.core.state.space import WRAP, Emitter, Space, moves
from termbounce.physics.core.state.surfaces import DRAIN, GATE
from termbounce.physics.core.tolerances import CLOCK, SLOP

BURST: Final = 4096  # the effort, at about one an event, after which `run` returns to Python


def begin_step(space: Space, duration: float) -> None:
    space.frame = duration
    settle(space)
    if space.frames:
        begin_frame(space)
        _plan(space)


def end_step(space: Space) -> None:
    if space.frames:
        end_frame(space)
        _plan(space)


def settle(space: Space) -> None:
    """Take in whatever has been changed since the last step."""
    find_supports(space)
    if space.is_tree_new:
        space.is_tree_new = False
        for body in space.bodies:
            if body.mode != GONE:
                if _lies_on_patched_line(space, body):  # the patch may be new
                    wake(space, body)
                _look_afresh(space, body)
    _plan(space)


def _lies_on_patched_line(space: Space, body: Body) -> bool:
    support = body.support
    if support is not None and body.mode == SLIDING:
        return len(space.tree.patches_on(support.piece)) > 0
    for contact in body.contacts:
        piece = contact.piece
        if contact.is_held and piece is not None and space.tree.patches_on(piece):
            return True
    return False


def _look_afresh(space: Space, body: Body) -> None:
    """Surfaces near the body have changed, so its neighbours and its forecast are stale."""
    if body.island is not None:
        body.member.listed_until = min(body.member.listed_until, space.now)
    space.look_again(body)


def run(space: Space, until: float, is_watched: bool) -> bool:
    """Carry out the events up to a time, and return whether that was reached.

    It returns early after a `BURST`, so that Python hears signals, and if watched at each record.
    """
    queue, records = space.queue, len(space.records)
    space.effort = 0
    while space.effort < BURST:
        due = queue.first_due()
        if due > until:
            space.now = until
            return True
        timer = queue.first()
        space.now = max(space.now, due)
        space.effort += 1
        if isinstance(timer, Body):
            _carry_out(space, timer)
        elif isinstance(timer, Island):
            tick(space, timer)
        elif isinstance(timer, Mover):
            _steer(space, timer)
        elif isinstance(timer, Emitter):
            emit(space, timer)
        if space.pending:
            _plan(space)
        if is_watched and len(space.records) > records:
            break
    return False


def _carry_out(space: Space, body: Body) -> None:
    event, partner, piece = body.event, body.partner, body.piece
    if event == MEET:
        if partner is not None and partner.stamp == body.partner_stamp:
            meet(space, body, partner, None, _is_tied(space, body))
    elif event == REACH and piece is not None:
        if piece.shape == GATE:
            cross_gates(space, body)
        elif piece.shape == DRAIN:
            drain(space, body, piece)
        elif space.is_solid(piece):
            meet(space, body, space.ground, piece, _is_tied(space, body))
    elif event == EXPIRE:
        end_path(space, body)
    elif event == EXIT and space.edges == WRAP:
        wake(space, body)
        wrap_round(space, body)
    elif event == EXIT:
        remove_body(space, body)
    if not body.is_pending:
        forecast(space, body)
        is_again = body.due <= space.now and body.event == event and body.partner is partner
        # If the same event is forecast for this same instant, put it off, by longer each time.
        least = CLOCK * max(space.now, space.step)
        body.patience = min(max(2.0 * body.patience, least), SLOP * space.step) if is_again else 0.0
        if is_again:
            space.queue.schedule(body, space.now + max(body.patience, least))


def _is_tied(space: Space, body: Body) -> bool:
    """Whether another event falls at the same instant, as in a dead heat."""
    return body.is_tied or space.queue.second_due() <= space.now + space.instant(body)


def _steer(space: Space, mover: Mover) -> None:
    """Start a surface's next motion. Ticks that depend on its last motion are ended first."""
    if any(moves(mover, planet) for planet, _ in space.planets):
        wake_all(space)
    near = [body for body in space.bodies if body.is_near_mover and body.mode != GONE]
    for body in near:
        if any(contact.is_held and moves(mover, contact.piece) for contact in body.contacts):
            wake(space, body)
    for joint in space.joints.values():
        if moves(mover, joint.last.piece):
            wake(space, joint.first.body)
    space.queue.schedule(mover, mover.steer(space.now))
    for body in near:
        _look_afresh(space, body)


def _plan(space: Space) -> None:
    """Give each disturbed body a path, and only then a forecast, which needs the others' paths."""
    pending, done = space.pending, 0
    while done < len(pending):
        body = pending[done]
        done += 1
        if body.island is None and body.mode < ASLEEP and body.due == -math.inf:
            _set_off(space, body)
        if body.contacts and body.due == -math.inf:
            review_contacts(space, body)
    for body in pending:
        body.is_pending = False
        if body.mode != GONE:
            forecast(space, body)
    pending.clear()


def _set_off(space: Space, body: Body) -> None:
    """Give a lone body an exact path if it has one, and else an island that ticks it."""
    if body.is_discrete:
        launch_discrete(space, body)
    elif not launch(space, body):
        found_island(space, body)
