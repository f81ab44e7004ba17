"""How short a tick must be for a body's force laws, which are known only by trying them."""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.forces.laws import (
    CONSTANT,
    FIRST_PLACE,
    FIRST_SPEED,
    MACHINE,
    RunawayError,
    Wrench,
    mean_drive,
)
from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import FLUSH, SLOP, SPRING_ANGLE, TOUCH
from termbounce.physics.core.vectors import add_scaled, length, sub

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
    rate = _stiffness_rate(space, body)
    # A stiff spell later on, as in a near pass, soon ends. One at the start would never end.
    is_too_stiff = last_span == 0.0 and rate > _spring_ticks(space.most_law_rate)
    if is_too_stiff or length(body.velocity) + abs(body.spin) * body.radius > space.most_law_speed:
        raise RunawayError(", ".join([law.text for law in body.drive.laws if law is not None]))
    return max(rate, 1.0 / span)


def _spring_ticks(ringing: float) -> float:
    return math.sqrt(2.0) * ringing / SPRING_ANGLE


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
            damping = change * space.step / DAMPER_ANGLE
            rate = max(rate, damping if is_speed else _spring_ticks(math.sqrt(change)))
    return rate


def _smooth_span(space: Space, body: Body, last_span: float) -> float:
    """How long they go without much change. Ticks close in on a jump, and one tiny tick crosses it.

    A pulse could hide between two trials, so no margin may more than halve or double.
    A law such as dry friction can jump to and fro for ever. Each jump that soon follows another is
    crossed by a longer tick.
    """
    now, step, member = space.now, space.step, body.member
    start = MACHINE.run_at(body, now)
    branches, shortest = MACHINE.branches, max(member.jump_span, TOUCH * step)
    margins = MACHINE.margins
    member.top_force = max(member.top_force, _difference(body, start, (0.0, 0.0, 0.0)))
    member.jump_span = 0.8 * shortest
    span = min(max(2.0 * last_span, shortest), step) if last_span > 0.0 else step
    while True:
        change = _difference(body, MACHINE.run_at(body, now + UNEVEN * span), start)
        is_unbroken, is_clear = MACHINE.branches == branches, _is_clear(margins)
        change += _difference(body, MACHINE.run_at(body, now + span), start)
        is_unbroken &= MACHINE.branches == branches
        if is_unbroken and is_clear and _is_clear(margins):
            if change <= SPRING_ANGLE * member.top_force or span <= FLUSH * step:
                return span
        elif span <= shortest:
            member.jump_span = min((1.25 if is_unbroken else 2.0) * shortest, SLOP * step)
            return shortest
        span *= 0.5


def _is_clear(margins: list[float]) -> bool:
    """Whether the last trial's margins are all within a factor of two of these."""
    for margin, tried in zip(margins, MACHINE.margins):  # noqa: B905 - a failed law has fewer
        if abs(tried - margin) > min(abs(margin), abs(tried)):
            return False
    return True


def _difference(body: Body, a: Wrench, b: Wrench) -> float:
    """As an acceleration of its rim."""
    member = body.member
    moving = (abs(a[0] - b[0]) + abs(a[1] - b[1])) * member.inverse_mass
    return moving + abs(a[2] - b[2]) * member.inverse_moment * body.radius
