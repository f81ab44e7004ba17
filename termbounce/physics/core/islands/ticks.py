"""One tick of an island, from the end of the last to a new path for each of its bodies.

A tick's length is its span. An island is jolted when anything but its own ticks has changed it,
so that its last forces are no guide. A pile is an island with many new or redundant contacts:
it is solved once a tick, to first order, where other islands are solved to second order.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.forces.applied import apply_forces
from termbounce.physics.core.islands.crushing import is_locked
from termbounce.physics.core.islands.direct import factorization_of
from termbounce.physics.core.islands.integration import (
    SOLVED,
    STALLED,
    aim_joints,
    begin_members,
    end_tick,
    solve_span,
    stop_closing,
    take_back_paths,
)
from termbounce.physics.core.islands.limits import (
    break_weakest,
    engage,
    time_to_limit,
    time_to_threshold,
    turn_corners,
)
from termbounce.physics.core.islands.membership import leave_island, split, take_in
from termbounce.physics.core.islands.neighbours import is_within_margin, list_neighbours
from termbounce.physics.core.islands.pacing import contact_rate, spring_rate, tick_rate
from termbounce.physics.core.islands.parting import part_overlaps
from termbounce.physics.core.islands.sleep import is_ready_to_sleep, put_island_to_sleep
from termbounce.physics.core.islands.touching import (
    NEAR,
    choose_contacts,
    place_members,
)
from termbounce.physics.core.paths.sliding import has_exact_path, rests_on, take_support
from termbounce.physics.core.state.bodies import Body, Island, Trend, trusted
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import FIXED
from termbounce.physics.core.timing import time_to_close
from termbounce.physics.core.tolerances import CLOCK, PILE_CONTACTS, STILL
from termbounce.physics.core.vectors import add, add_scaled, dot, length, scale, sub

SPLIT_TICKS: Final = 64  # the most between searches for parts that have come apart
PROBE_RATE: Final = 4096.0  # ticks a step, in a copy that is run only to read its forces
FADING: Final = 0.97  # the share of an island's count of new contacts that outlasts a tick
HASTE: Final = 1.5  # times the span that its contacts want, beyond which a pile chooses again
HALVINGS: Final = 12  # the most times that a tick is halved because its paths were foreseen badly


def tick(space: Space, island: Island) -> None:
    # Finish the last tick, and see which bodies the island now has.
    end_tick(space, island)
    take_in(space, island)
    if not _goes_on(space, island):
        return
    if is_ready_to_sleep(space, island):
        put_island_to_sleep(space, island)
        return

    # Choose a span, and the contacts that last through it.
    _begin(space, island)
    rate = max(tick_rate(space, island), spring_rate(island))
    span, due = _choose(space, island, rate)
    if island.is_pile and island.contact_rate * span > HASTE:  # they close faster than they did
        span, due = _choose(space, island, rate)
    if not stop_closing(space, island, span):
        return
    if not island.is_pile:  # those contacts, and the new velocities, may need a shorter span
        rate = tick_rate(space, island) if island.is_jolted else rate
        span, due = _fitted(space, max(1.0 / span, max(rate, contact_rate(space, island))))
        wait = time_to_threshold(island, span)
        if 4.0 * CLOCK * space.now < wait < span:
            span, due = wait, space.now + wait

    # Find the forces, which give the paths. A stall or a break has the island tick again at once.
    solved = _solve(space, island, span)
    if solved == 0.0 or break_weakest(space, island):
        return
    island.span = span = solved
    due = min(due, space.now + span)
    if is_locked(island, span):  # as a warm start, that strain would last for ever
        _forget_forces(island)
        for row in island.rows:
            row.force = row.trend = 0.0
    part_overlaps(space, island, span)

    # The next tick comes early if a string goes taut, or a rail or a surface ends.
    wait = min(time_to_limit(space, island, span), _note_support(island))
    if wait < span:
        due = min(due, space.now + max(wait, STILL * span + CLOCK * space.now))
    space.queue.schedule(island, due)
    _look_ahead(space, island)
    island.is_jolted = False
    space.effort += 1 + len(island.bodies) // 4


def _goes_on(space: Space, island: Island) -> bool:
    """Let go of the parts that have come apart, and say whether anything is left."""
    island.ticks += 1
    if island.may_split and island.ticks > min(len(island.bodies) // 2, SPLIT_TICKS):
        for part in split(space, island):
            if len(part.bodies) == 1 and _can_go_alone(space, part.bodies[0]):
                leave_island(space, part.bodies.pop())
                space.queue.cancel(part)
    if island.bodies:
        return True
    space.queue.cancel(island)
    if space.cluster is island:
        space.cluster = None
    return False


def _can_go_alone(space: Space, body: Body) -> bool:
    """Whether it has an exact path, and so needs no island. If on a surface, it notes which."""
    held = [contact for contact in body.contacts if contact.is_held and contact.is_enrolled]
    if not held:
        return body.is_discrete or has_exact_path(space, body, False)
    contact, piece = held[0], held[0].piece
    if len(held) > 1 or piece is None or space.now < contact.held_until or body.is_discrete:
        return False
    if not has_exact_path(space, body, True) or not rests_on(space, body, piece, contact.normal):
        return False
    take_support(body, piece, contact.normal)
    return True


def _begin(space: Space, island: Island) -> None:
    """Decide whether it is a pile. Measure its joints, and after a jolt its forces too."""
    is_pile = island.surplus_contacts + island.new_contacts >= PILE_CONTACTS
    island.is_jolted |= island.is_pile and not is_pile
    island.is_pile, island.new_contacts = is_pile, FADING * island.new_contacts
    if island.joints or island.rows:
        factorization_of(island)
        turn_corners(space, island)
    begin_members(island)
    aim_joints(space, island, space.now, 0.0)
    engage(island)
    if island.is_jolted:
        island.braked = [body for body in island.bodies if body.material.deceleration > 0.0]
        is_cheap = not is_pile and space.attraction == 0.0
        if is_cheap or island.last_span == 0.0 or island.top_field_rate == math.inf:
            apply_forces(space, island, space.now, 0.0)


def _choose(space: Space, island: Island, rate: float) -> tuple[float, float]:
    """A pile's contacts are measured once, where its bodies would coast to in half the tick."""
    span, due = _fitted(space, max(rate, contact_rate(space, island)))
    lead = span if island.is_pile else 0.0
    place_members(island, space.now + lead, True)
    choose_contacts(space, island, space.now + 0.5 * lead, span)
    return span, due


def _fitted(space: Space, rate: float) -> tuple[float, float]:
    """A span of at most `1 / rate`, and its end. Ticks are fitted into the scene's steps."""
    now, step = space.now, space.step
    if space.is_probe:  # its forces are to be those of this instant
        rate = max(rate, PROBE_RATE / step)
    end = step * float(math.floor(now / step + STILL) + 1)
    ticks = math.ceil((end - now) * rate - STILL)
    if ticks <= 1:
        return max(end - now, 0.5 / rate), end
    span = max((end - now) / float(ticks), 4.0 * CLOCK * now)
    return span, now + span


def _solve(space: Space, island: Island, span: float) -> float:
    """Gives the span that was solved, or zero if a surface has stalled."""
    if island.is_pile:
        island.is_predictable = False
        _spread_reactions(island, span)
        if solve_span(space, island, span) == STALLED:
            _forget_forces(island)
            return 0.0
        _note_joint_forces(island, span, 0.0)
        return span
    lead = 0.5 * (island.last_span + span)  # from the middle of the last tick to this one's
    for body in island.bodies:
        member = body.member
        member.last_acceleration, member.last_spin_rate = body.acceleration, body.spin_rate
        if not island.is_jolted:
            body.acceleration = add_scaled(body.acceleration, member.jerk, lead)
            body.spin_rate += member.spin_jerk * lead
    for halving in range(i64(HALVINGS + 1)):
        outcome = solve_span(space, island, span)
        if outcome == STALLED:
            _forget_forces(island)
            return 0.0
        if outcome == SOLVED or halving == HALVINGS:
            break
        span *= 0.5
        take_back_paths(island)
    per_lead = 0.0 if island.is_jolted else 2.0 / (island.last_span + span)
    _note_trends(island, per_lead)
    _note_joint_forces(island, span, per_lead)
    return span


def _spread_reactions(island: Island, span: float) -> None:
    """A pile's paths are foreseen only once. A short tick's blow must not be taken to last."""
    share = island.last_span / span
    if 0.0 < share < 0.5:
        for body in island.bodies:
            member = body.member
            member.reaction = scale(member.reaction, share)
            body.acceleration = add(member.applied, member.reaction)
            body.spin_rate *= share
        if island.rows or island.braked:  # only without these is the warm start scaled to suit
            for contact in island.held:
                contact.normal_force *= share
                contact.friction_force *= share
                contact.rolling_torque *= share


def _forget_forces(island: Island) -> None:
    """Crushing forces must not be the next warm start."""
    for contact in island.held:
        contact.normal_force = min(
            contact.normal_force, contact.first.mass * length(contact.a.applied)
        )
        contact.friction_force = contact.rolling_torque = 0.0


def _note_trends(island: Island, per_lead: float) -> None:
    """How fast contacts and accelerations are changing, and whether those keep to a trend."""
    for contact in island.held:
        contact.trend = trend = contact.trend or Trend()
        trend.follow((contact.normal_force, contact.friction_force), contact.normal, per_lead)
    change, size = 0.0, 0.0
    for body in island.bodies:
        member = body.member
        jerk = scale(sub(body.acceleration, member.last_acceleration), per_lead)
        change += dot(sub(jerk, member.jerk), sub(jerk, member.jerk))
        size += dot(jerk, jerk)
        member.jerk, member.spin_jerk = jerk, (body.spin_rate - member.last_spin_rate) * per_lead
    island.is_predictable = 4.0 * change < size


def _note_joint_forces(island: Island, span: float, per_lead: float) -> None:
    for row in island.rows:
        force = row.impulse / span
        rate = (force - row.force) * per_lead
        row.force, row.trend, row.last_rate = force, trusted(rate, row.last_rate), rate


def _note_support(island: Island) -> float:
    """Remember what a lone ball lies on, and say when a ball will run off the end of a piece."""
    wait = math.inf
    for contact in reversed(island.held):
        body, piece = contact.first, contact.piece
        if piece is None or island.is_pile:
            break
        if piece.mover == FIXED and not body.is_polygon and contact.normal_force > 0.0:
            if len(island.bodies) == 1:
                take_support(body, piece, piece.locate(body.position)[1])
            speed, room = length(body.velocity), piece.room(body.position, body.velocity)
            if 0.0 <= room + piece.overrun < math.inf and speed > STILL * body.top_speed:
                gain = dot(body.acceleration, body.velocity) / speed
                wait = min(wait, time_to_close(room + 3.0 * piece.overrun, -speed, -gain))
    return wait


def _look_ahead(space: Space, island: Island) -> None:
    """Renew lists of neighbours that run out soon, and forecast bodies that may meet something."""
    now, span = space.now, island.span
    is_all = island.is_jolted and not island.is_pile
    for body in island.bodies:
        member, size = body.member, body.outline.size
        stray = add_scaled(member.drift, body.acceleration, 0.5 * span)
        # Contacts were chosen as if it coasted. If it strays far from that, it may strike one.
        is_due = (
            is_all
            or member.is_threatened
            or (
                len(body.contacts) > 0
                and 4.0 * dot(stray, stray) * span * span > NEAR * NEAR * size * size
            )
        )
        if not is_within_margin(body, now + 2.0 * span):
            is_due |= not is_within_margin(body, now + span)
            list_neighbours(space, island, body, span)
            pull = math.sqrt(length(body.field) * size)
            body.top_speed = max(max(body.top_speed, length(member.start_velocity)), pull)
        if is_due or member.is_exposed:
            member.is_threatened = False
            space.look_again(body)
