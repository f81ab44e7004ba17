"""Taking balls out of each other, which the solver alone does not.

Overlap is removed by drift: motion that carries no momentum, and so is gone by the next tick.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.bodies import SPRING, Contact, Island, Link
from termbounce.physics.core.chains import Chain
from termbounce.physics.core.islands import is_large
from termbounce.physics.core.solver import relative_velocity, solve
from termbounce.physics.core.space import Space
from termbounce.physics.core.surfaces import FIXED
from termbounce.physics.core.tolerances import LINK_SLOP, MAX_PUSH, SLOP, SURFACE_DEEP, TOUCH
from termbounce.physics.core.vectors import (
    add,
    add_scaled,
    clamp,
    dot,
    is_zero,
    length,
    scale,
    unit,
    zero,
)

DRIFT_SWEEPS: Final = 8  # in a large island; what they leave, the next tick's take up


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
