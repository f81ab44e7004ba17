"""Taking bodies out of each other, and joints back to their lengths.

That is done by drift: motion that carries no momentum, and is gone by the next tick. It is part
of the path, so nothing is pushed through a wall.
"""

import math
from typing import Final

from termbounce.physics.core.islands.direct import relax_joints
from termbounce.physics.core.islands.solver import end_speeds
from termbounce.physics.core.state.bodies import SPRING, Contact, Island, Member
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import FLUSH, SINK, SKIN, SLOP, TOUCH
from termbounce.physics.core.vectors import add_scaled, clamp, dot, length, scale, zero

PASSES: Final = 16  # what they leave, the next tick's take up
PILE_PASSES: Final = 2
PATIENCE: Final = 32  # ticks in which joints that can be mended get nearer to it


def part_overlaps(space: Space, island: Island, span: float) -> None:
    is_misplaced, is_needed = _find_overlaps(island)
    error, island.drift_power = _aim_joints(space, island, span), zero()
    if not is_needed and error == 0.0:
        return
    bodies = island.bodies
    if not island.rows:
        bodies = [contact.first for contact in island.overlapped]
        bodies += [contact.second for contact in island.overlapped if contact.piece is None]
    for body in bodies:
        body.member.velocity, body.member.spin = zero(), 0.0
    # On a floor all give way alike, or light bodies could never lift a heavy one.
    is_even = not island.rows and island.held[-1].piece is not None
    for _ in range(PILE_PASSES if island.is_pile else PASSES):
        relax_joints(island, FLUSH * error / span)
        if _push_apart(island.overlapped, span, is_even):
            break
    work = 0.0
    for body in bodies:
        member = body.member
        speed = length(member.velocity) + abs(member.spin) * body.radius
        if speed == 0.0:
            continue
        # Links that are nearly in line ask for a great leap, which would overshoot.
        most = (body.radius if is_needed else min(body.radius, 2.0 * error)) / span
        share = min(most / speed, 1.0)
        member.drift, member.spin_drift = scale(member.velocity, share), member.spin * share
        member.velocity, member.spin = zero(), 0.0
        body.velocity = add_scaled(body.velocity, member.drift, 1.0)
        body.spin += member.spin_drift
        moment = member.applied_spin * member.spin_drift * body.outline.gyration
        work -= body.mass * (dot(member.applied, member.drift) + moment)
    for joint in island.joints:
        is_misplaced |= joint.is_misplaced
    if is_misplaced:
        island.drift_power = 0.0, work
    elif island.held or island.is_jolted:
        island.drift_power = work, 0.0
    book_drift(island)


def book_drift(island: Island) -> None:
    """Parting what was put too close adds energy. Any other parting gives back what was taken."""
    resisted, supplied = island.drift_power
    island.resisted.add(resisted, resisted)
    island.supplied.add(supplied, supplied)


def _find_overlaps(island: Island) -> tuple[bool, bool]:
    """Whether any overlap was there from the start, and whether any needs parting."""
    is_misplaced, is_needed = False, False
    for contact in island.overlapped:
        size, is_pair = contact.size, contact.piece is None
        island.is_overlapping |= not is_pair and contact.depth > SLOP * size
        if is_pair:
            contact.depth -= (SINK if island.is_pile and not contact.is_misplaced else SLOP) * size
        if contact.depth > (0.25 * SLOP if is_pair else TOUCH) * size:
            is_misplaced, is_needed = is_misplaced or contact.is_misplaced, True
        else:
            contact.is_misplaced = False
    return is_misplaced, is_needed


def _aim_joints(space: Space, island: Island, span: float) -> float:
    """Gives the sum of the errors if any is too large, and notes joints that cannot be mended."""
    total, worst, culprit = 0.0, 0.0, ""
    for joint in island.joints:
        share = 0.0
        for row in joint.rows:
            row.impulse, row.bias, row.target = 0.0, 0.0, 0.0
            if joint.kind != SPRING and row.is_engaged:
                error = max(row.error, 0.0) if row.is_one_sided else row.error
                row.target = -clamp(error, SKIN * joint.first.body.radius) / span
                total, share = total + abs(error), max(share, abs(error) / row.size)
        joint.is_misplaced &= share > TOUCH
        if share > worst:
            worst, culprit = share, joint.name or "a weld"
    if worst < 10.0 * FLUSH:
        island.misfit_ticks = 0
    elif not space.misfit:
        island.is_overlapping = True
        if island.misfit_ticks % PATIENCE == 0:
            if island.misfit_ticks > 0 and worst > (1.0 - SLOP) * island.misfit:
                space.misfit = culprit
            island.misfit = worst
        island.misfit_ticks += 1
    return total if worst > TOUCH else 0.0


def _push_apart(contacts: list[Contact], span: float, is_even: bool) -> bool:
    """Say whether all were far enough apart already. Surfaces come last, and so hold best."""
    is_settled = True
    for contact in contacts:
        lack = min(contact.depth, SKIN * contact.size) / span - end_speeds(contact)[0]
        if lack * span <= TOUCH * contact.size or contact.gap == math.inf:
            continue
        a, b, lever_a, lever_b = (
            contact.a,
            contact.b,
            contact.normal_lever_a,
            contact.normal_lever_b,
        )
        move_a, turn_a = _mobility(a, is_even)
        move_b, turn_b = _mobility(b, is_even)
        push = lack / (move_a + move_b + turn_a * lever_a * lever_a + turn_b * lever_b * lever_b)
        a.velocity = add_scaled(a.velocity, contact.normal, push * move_a)
        b.velocity = add_scaled(b.velocity, contact.normal, -push * move_b)
        a.spin += push * turn_a * lever_a
        b.spin -= push * turn_b * lever_b
        is_settled = False
    return is_settled


def _mobility(member: Member, is_even: bool) -> tuple[float, float]:
    if is_even and member.inverse_mass > 0.0:
        return 1.0, member.inverse_moment / member.inverse_mass
    return member.inverse_mass, member.inverse_moment
