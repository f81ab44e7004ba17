"""The changes that a player or a program makes between steps."""

import math

from mypy_extensions import i64

from termbounce.physics.core.bodies import GONE, Ball
from termbounce.physics.core.islands import loosen
from termbounce.physics.core.population import free_all
from termbounce.physics.core.space import Space
from termbounce.physics.core.vectors import Vec, dot, sub


def find_ball(space: Space, id: i64) -> Ball | None:
    balls = space.balls
    low, high = i64(0), i64(len(balls))
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if balls[middle].id < id else (low, middle)
    is_found = low < len(balls) and balls[low].id == id and balls[low].mode != GONE
    return balls[low] if is_found else None


def set_velocity(space: Space, ball: Ball, velocity: Vec) -> None:
    loosen(space, ball)
    before = ball.kinetic_at(space.now)
    ball.velocity, ball.support = velocity, None
    ball.rattle, ball.calm_since = 0.0, space.now
    space.added += ball.kinetic_at(space.now) - before


def apply_impulse(space: Space, ball: Ball, impulse: Vec) -> None:
    loosen(space, ball)
    support, before = ball.support, ball.velocity
    ball.push(impulse)
    after, ball.velocity = ball.velocity, before
    set_velocity(space, ball, after)
    if dot(impulse, ball.normal) == 0.0:
        ball.support = support


def set_gravity(space: Space, gravity: Vec) -> None:
    _restart(space)
    change, space.gravity = sub(gravity, space.gravity), gravity
    for ball in space.balls:
        if ball.mode != GONE:
            space.added -= ball.mass * dot(change, ball.position)


def shift_restitution(space: Space, change: float) -> None:
    for ball in _all_traits(space):
        # Rounding lets ten steps of 0.1 come to exactly 1, which is what elastic means.
        shifted = float(math.floor((ball.restitution + change) * 1e12 + 0.5)) / 1e12
        ball.restitution, ball.states_restitution = min(max(shifted, 0.0), 1.0), True


def set_drag(space: Space, deceleration: float, damping: float) -> None:
    _restart(space)
    for ball in _all_traits(space):
        ball.deceleration, ball.damping = deceleration, damping


def set_method(space: Space, is_discrete: bool) -> None:
    """Linked balls stay continuous, for the classic method knows nothing of links."""
    _restart(space)
    space.has_discrete = is_discrete
    for ball in _all_traits(space):
        ball.is_discrete, ball.support = is_discrete and not ball.links, None


def press(space: Space, side: float) -> None:
    for mover in space.movers:
        if mover.press(side, space.now):
            space.queue.schedule(mover, space.now)


def _restart(space: Space) -> None:
    free_all(space)
    for ball in space.balls:
        ball.calm_since = space.now


def _all_traits(space: Space) -> list[Ball]:
    """The balls and the emitters' models, whose traits are about to change."""
    space.roster += 1
    return space.balls + [emitter.model for emitter in space.emitters]
