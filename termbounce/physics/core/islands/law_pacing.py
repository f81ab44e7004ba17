"""How short a tick must be for a body's force laws, which are known only by trying them."""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.forces.laws import (
    CONSTANT,
    FIRST_PLACE,
    FIRST_SPEED,
    MACHINE,
    Wrench,
    mean_drive,
)
from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import FLUSH, SLOP, SPRING_ANGLE, TOUCH
from termbounce.physics.core.vectors import add_scaled, sub

DAMPER_ANGLE: Final = 0.25  # It need only be stable. While its force changes, ticks are shorter.
UNEVEN: Final = 0.618  # of a span; a wave with the span's own period cannot hide from it


def law_rate(space: Space, body: Body, last_span: float) -> float:
    """The ticks that it needs in a second."""
    member, acceleration, spin_rate = body.member, body.acceleration, body.spin_rate
    # They are tried along the last tick's path, with the force that they give now.
    x, y, torque = mean_drive(body, space.now, 0.0)
    body.acceleration = add_scaled(sub(acceleration, member.driven), (x, y), member.inverse_mass)
    body.spin_rate += torque * member.inverse_moment - member.driven_spin
    span = _smooth_span(space, body, last_span)
    body.acceleration, body.spin_rate = acceleration, spin_rate
    return max(_stiffness_rate(space, body), 1.0 / span)


def _stiffness_rate(space: Space, body: Body) -> float:
    """Nudge each variable in turn, to see how strong a spring or a damper the laws are."""
    start = MACHINE.run_at(body, space.now)
    branches, rate, variables = MACHINE.branches, 0.0, MACHINE.variables
    for variable in range(i64(FIRST_PLACE), i64(CONSTANT)):
        is_angle, is_speed = variable % 3 == 0, variable >= FIRST_SPEED
        # What one radius, or one radius a step, is in the variable's own unit.
        unit = (1.0 if is_speed else math.degrees(1.0)) if is_angle else body.radius
        saved = variables[variable]
        variables[variable] += FLUSH * unit / (space.step if is_speed else 1.0)
        change = _difference(body, MACHINE.run(body), start) / (FLUSH * body.radius)
        variables[variable] = saved
        if MACHINE.branches == branches and change > 0.0:
            damping, ringing = change * space.step / DAMPER_ANGLE, math.sqrt(2.0 * change)
            rate = max(rate, damping if is_speed else ringing / SPRING_ANGLE)
    return rate


def _smooth_span(space: Space, body: Body, last_span: float) -> float:
    """How long they go without much change. Ticks close in on a jump, and one tiny tick crosses it.

    A law such as dry friction can jump to and fro for ever. Each jump that soon follows another is
    crossed by a longer tick.
    """
    now, step, member = space.now, space.step, body.member
    start = MACHINE.run_at(body, now)
    branches, shortest = MACHINE.branches, max(member.jump_span, TOUCH * step)
    member.top_force = max(member.top_force, _difference(body, start, (0.0, 0.0, 0.0)))
    member.jump_span = 0.8 * shortest
    span = min(max(2.0 * last_span, shortest), step) if last_span > 0.0 else step
    while True:
        change = _difference(body, MACHINE.run_at(body, now + UNEVEN * span), start)
        is_unbroken = MACHINE.branches == branches
        change += _difference(body, MACHINE.run_at(body, now + span), start)
        is_unbroken &= MACHINE.branches == branches
        if is_unbroken and (change <= SPRING_ANGLE * member.top_force or span <= FLUSH * step):
            return span
        if not is_unbroken and span <= shortest:
            member.jump_span = min(2.0 * shortest, SLOP * step)
            return shortest
        span *= 0.5


def _difference(body: Body, a: Wrench, b: Wrench) -> float:
    """As an acceleration of its rim."""
    member = body.member
    moving = (abs(a[0] - b[0]) + abs(a[1] - b[1])) * member.inverse_mass
    return moving + abs(a[2] - b[2]) * member.inverse_moment * body.radius
