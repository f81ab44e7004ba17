"""How short an island's tick must be. Only the island's own scales decide it."""

import math

from termbounce.physics.core.bodies import SPRING, Ball, Contact, Island, Link
from termbounce.physics.core.contacts import curvature, pile_tick
from termbounce.physics.core.forces import drag_rate, link_arms, to_planet
from termbounce.physics.core.motion import SWING
from termbounce.physics.core.solver import relative_velocity
from termbounce.physics.core.space import Space
from termbounce.physics.core.tolerances import (
    ATTRACTING_CROWD,
    CURVE_ACCURACY,
    DRAG_ACCURACY,
    LEAST_BUDGET,
    MOST_TAUT_TICKS,
    MOST_TICKS,
    PACE_MEMORY,
    SMOOTH_ACCURACY,
    SPRING_ACCURACY,
    TICK_BUDGET,
    TICK_RATE,
)
from termbounce.physics.core.vectors import Vec, cross, dot, length, sub


def ticks_for(space: Space, island: Island) -> float:
    """How many ticks it needs in the longest one: a power of two.

    A larger island is allowed a larger angle, for its fastest ball then matters less.
    """
    count = float(len(island.balls))
    leeway = math.sqrt(count)
    wanted, needed = 0.0, 0.0  # ticks a second for accuracy, and for stability
    for ball in island.balls:
        wanted = max(wanted, _pace(space, ball) / (SMOOTH_ACCURACY * leeway))
        wanted = max(wanted, drag_rate(ball) / DRAG_ACCURACY)
        if len(ball.contacts) > 1 or ball.is_piled:
            wanted = max(wanted, 1.0 / pile_tick(ball))
        if ball.links:
            needed = max(needed, _ringing(ball, min(SPRING_ACCURACY * leeway, 1.0)))
    for contact in island.contacts:
        if contact.load > 0.0 or contact.is_new:
            wanted = max(wanted, _turning(space, contact) / (CURVE_ACCURACY * count))
    work = count * max(count / ATTRACTING_CROWD, 1.0) if space.attraction > 0.0 else count
    most = min(MOST_TICKS, max(TICK_BUDGET / work, LEAST_BUDGET))
    ticks = 1.0
    while ticks * TICK_RATE < needed or (ticks * TICK_RATE < wanted and 2.0 * ticks <= most):
        ticks *= 2.0
    return ticks


def _pace(space: Space, ball: Ball) -> float:
    """The fastest that the smooth forces on it have lately been turning, in rad/s."""
    pace = 0.0 if ball.is_discrete else space.field_rate
    for piece, pull in space.planets:
        distance = max(length(to_planet(space, ball, piece)), piece.radius)
        pace = max(pace, max(math.sqrt(pull / distance), length(ball.velocity)) / distance)
    for link in ball.links:
        pace = max(pace, _swing(link, ball))
    if pace >= ball.pace or space.now > ball.pace_until:
        ball.pace = pace
    if pace >= 0.9 * ball.pace:
        ball.pace_until = space.now + PACE_MEMORY
    return ball.pace


def _swing(link: Link, ball: Ball) -> float:
    first_arm, last_arm = link_arms(link, link.first.position, link.last.position)
    arm: Vec = first_arm if ball is link.first else last_arm
    square = max(dot(arm, arm), ball.radius * ball.radius)
    velocity = sub(link.first.velocity, link.last.velocity) if link.is_direct else ball.velocity
    falling = math.sqrt(length(ball.field) / math.sqrt(square))
    if not link.is_direct:  # one that is drawn through its pulley turns all at once
        return max(length(velocity) / math.sqrt(square), falling)
    return max(abs(cross(arm, velocity)) / square, falling)


def _ringing(ball: Ball, accuracy: float) -> float:
    """Ticks a second for its springs, and for the sideways stiffness of links under tension."""
    springs, dampers, taut = 0.0, 0.0, 0.0
    for link in ball.links:
        mobility = link.first.inverse_mass + link.last.inverse_mass
        springs += link.stiffness * mobility
        dampers += link.damping * mobility
        if link.kind != SPRING:
            taut += abs(link.tension) * mobility / link.rest_length
    twanging = min(math.sqrt(taut), MOST_TAUT_TICKS * TICK_RATE)
    return max(max(math.sqrt(springs), 0.25 * dampers) / accuracy, twanging)


def _turning(space: Space, contact: Contact) -> float:
    """How fast its normal turns, or soon will, in rad/s."""
    bend, piece = abs(curvature(contact)), contact.piece
    rate = abs(cross(contact.normal, relative_velocity(contact))) * bend
    if piece is not None:
        rate = max(rate, math.sqrt(length(contact.first.field) * bend))
        if space.is_moving(piece):
            mover = space.movers[piece.mover]
            shaking = math.tau * mover.rate if mover.drive == SWING else 0.0
            rate = max(rate, max(abs(contact.surface_spin), shaking))
    return rate
