"""Taking bodies out of each other, and joints back to their lengths.

That is done by drift: motion that carries no momentum, and is gone by the next tick. The solver
finds it, with no friction. It is part of the path, so nothing is pushed through a wall.
"""

import math
from typing import Final

from termbounce.physics.core.islands.solver import PARTING, solve
from termbounce.physics.core.state.bodies import SPRING, Island
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import DEEP, FLUSH, SKIN, SLEEP_DELAY, SLOP, TOUCH
from termbounce.physics.core.vectors import add, clamp, dot, left, length, scale, sub, zero

LEFT: Final = 0.8  # of a deep overlap, which parting leaves, so that it lifts a pile but little
PATIENCE: Final = 32  # ticks. Joints whose error has not shrunk in so many have no solution.


def part_overlaps(space: Space, island: Island, span: float) -> None:
    error, island.drift_power = _aim_joints(space, island, span), zero()
    if island.rows or not (island.is_settling and island.is_sunk):
        island.sunk_since = space.now
    if not island.needs_parting and error == 0.0:
        return
    is_misplaced, island.parted = _aim_contacts(island, span), space.now
    for body in island.bodies:
        body.member.velocity, body.member.spin = zero(), 0.0
    _buckle(space, island, span)
    solve(space, island, PARTING, span, FLUSH * error / span)
    work = 0.0
    for body in island.bodies:
        member = body.member
        speed = length(member.velocity) + abs(member.spin) * body.radius
        if speed == 0.0:
            continue
        # Links that are nearly in line ask for a great leap, which would overshoot.
        most = body.radius if island.needs_parting else min(body.radius, 2.0 * error)
        share = min(most / (speed * span), 1.0)
        member.drift, member.spin_drift = scale(member.velocity, share), member.spin * share
        body.velocity, body.spin = add(body.velocity, member.drift), body.spin + member.spin_drift
        # Drift changes the energy only against forces that have a potential.
        pull = sub(member.applied, add(member.driven, member.damped))
        turning = member.applied_spin - member.driven_spin - member.damped_spin
        moment = turning * member.spin_drift * body.outline.gyration
        work -= body.mass * (dot(pull, member.drift) + moment)
    for joint in island.joints:
        is_misplaced |= joint.is_misplaced
    if is_misplaced:
        island.drift_power = 0.0, work
    elif island.held or island.is_jolted:
        island.drift_power = work, 0.0
    book_drift(island)


def _buckle(space: Space, island: Island, span: float) -> None:
    """A straight row that is too long for its room cannot be parted along itself.

    So while an island stays sunk, a body of its deepest contact is eased out sideways and up.
    """
    if space.now < island.sunk_since + SLEEP_DELAY * space.step:
        return
    deepest = island.held[0]
    for contact in island.held:
        if contact.depth * deepest.size > deepest.depth * contact.size:
            deepest = contact
    way = left(deepest.normal)
    speed = SKIN * deepest.size / span
    deepest.a.velocity = scale(way, -speed if dot(way, deepest.first.field) > 0.0 else speed)


def book_drift(island: Island) -> None:
    """Parting what was put too close adds energy. Any other parting gives back what was taken."""
    resisted, supplied = island.drift_power
    island.resisted.add(resisted, resisted)
    island.supplied.add(supplied, supplied)


def _aim_contacts(island: Island, span: float) -> bool:
    """Say whether any overlap was there from the start."""
    is_misplaced, per_span = False, 1.0 / span
    share = 0.0 if not island.is_sunk else 0.5 if island.is_pile else 1.0  # of a pair's overlap
    # A settling pile is parted more finely, or it would stay just too deep to sleep.
    precision = TOUCH if not island.is_pile else 0.1 * SLOP if island.is_settling else 0.3 * SLOP
    for contact in island.held:
        size, depth, is_pair = contact.size, contact.depth, contact.piece is None
        contact.is_misplaced &= depth > DEEP * size
        is_misplaced |= contact.is_misplaced
        if is_pair and depth > 0.0:
            depth = max(depth - LEFT * DEEP * size, 0.0) * share
        contact.normal_target = (
            min(depth, SKIN * size) * per_span if contact.gap < math.inf else -math.inf
        )
        contact.normal_impulse = contact.friction_impulse = contact.rolling_impulse = 0.0
        contact.precision = precision * size * per_span * contact.normal_mass
    return is_misplaced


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
    for contact in island.held if island.joints and island.is_overlapping else []:
        joints = contact.first.joints
        if contact.is_misplaced and joints and contact.depth > worst * contact.size:
            worst, culprit = contact.depth / contact.size, joints[0].name or "a weld"
    if worst < 10.0 * FLUSH:
        island.mending_ticks = 0
    elif not space.unsatisfied:
        island.is_overlapping = True
        if island.mending_ticks % PATIENCE == 0:
            if island.mending_ticks > 0 and worst > (1.0 - SLOP) * island.joint_error:
                space.unsatisfied = culprit
            island.joint_error = worst
        island.mending_ticks += 1
    return total if worst > TOUCH else 0.0
