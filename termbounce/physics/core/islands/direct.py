"""The impulses in an island's joints, found all at once from one factorization.

Sweeping from rod to rod would take thousands of passes to hold a heavy load on a light chain, or
to find the forces in a truss.
"""

import math
from typing import Final

from mypy_extensions import i64

from termbounce.physics.core.state.bodies import SPRING, Body, Island, Member, Row
from termbounce.physics.core.state.matrices import Factorization, elimination_order
from termbounce.physics.core.tolerances import FLUSH
from termbounce.physics.core.vectors import Vec, add_scaled, dot

BOLD_ROUNDS: Final = 6  # in which all strings that would push are let go at once
SPARE_ROUNDS: Final = 8
HUB_ROWS: Final = 24  # on one body. Each of them meets every other, which costs their cube.


def factorization_of(island: Island) -> Factorization:
    """Its order of rows is kept for as long as the joints stay."""
    factorization = island.factorization
    if factorization is not None:
        return factorization
    rows: list[Row] = []
    on_body: dict[int, list[int]] = {}
    for joint in island.joints:
        for row in joint.rows:
            row.a, row.b = joint.first.body.member, joint.last.body.member
            if joint.kind != SPRING:
                for body in (joint.first.body, joint.last.body):
                    if body.mass < math.inf:
                        on_body.setdefault(body.id, []).append(len(rows))
                rows.append(row)
    neighbours = [set[int]() for _ in rows]
    for body in island.bodies:
        numbers = on_body.get(body.id, [])
        body.member.is_hub = len(numbers) > HUB_ROWS
        for number in numbers if not body.member.is_hub else []:
            neighbours[number].update([each for each in numbers if each != number])
        for axis in range(3 if body.member.is_hub else 0):
            for number in numbers:
                neighbours[number].add(len(rows))
            neighbours.append(set(numbers))
            rows.append(_axis_of(body, axis))
    filled = [each.copy() for each in neighbours]
    order = elimination_order(filled)
    places = {order[place]: place for place in range(len(order))}
    below = [sorted([places[each] for each in filled[number]]) for number in order]
    coupled = [
        sorted([places[each] for each in neighbours[n] if places[each] < places[n]]) for n in order
    ]
    island.rows = [rows[number] for number in order]
    island.factorization = factorization = Factorization(below, coupled)
    return factorization


def _axis_of(hub: Body, axis: int) -> Row:
    """Stands for one part of the whole impulse on a hub, so that its rows meet only these."""
    row = Row(False)
    row.a, row.is_axis, row.is_active, row.is_engaged = hub.member, True, False, False
    row.linear_a, row.angular_a = (float(axis == 0), float(axis == 1)), float(axis == 2)
    return row


def rate_of(row: Row) -> float:
    a, b = row.a, row.b
    first = dot(row.linear_a, a.velocity) + row.angular_a * a.spin
    return first + dot(row.linear_b, b.velocity) + row.angular_b * b.spin + row.bias


def start_rate_of(row: Row) -> float:
    a, b = row.a, row.b
    first = dot(row.linear_a, a.start_velocity) + row.angular_a * a.start_spin
    return first + dot(row.linear_b, b.start_velocity) + row.angular_b * b.start_spin + row.bias


def _pull(row: Row, impulse: float) -> None:
    a, b = row.a, row.b
    row.impulse += impulse
    a.velocity = add_scaled(a.velocity, row.linear_a, -impulse * a.inverse_mass)
    a.spin -= impulse * row.angular_a * a.inverse_moment
    b.velocity = add_scaled(b.velocity, row.linear_b, -impulse * b.inverse_mass)
    b.spin -= impulse * row.angular_b * b.inverse_moment


def coupling(row: Row, other: Row, is_whole: bool) -> float:
    """How much a unit impulse in one changes the other's rate. Only `is_whole` counts hubs."""
    total = _through(row.a, row.linear_a, row.angular_a, other, is_whole)
    return total + _through(row.b, row.linear_b, row.angular_b, other, is_whole)


def _through(member: Member, linear: Vec, angular: float, other: Row, is_whole: bool) -> float:
    if member.is_hub and not is_whole:
        return 0.0
    if member is other.a:
        moving, turning = dot(linear, other.linear_a), angular * other.angular_a
    elif member is other.b:
        moving, turning = dot(linear, other.linear_b), angular * other.angular_b
    else:
        return 0.0
    return moving * member.inverse_mass + turning * member.inverse_moment


def _factorize(rows: list[Row], factorization: Factorization) -> None:
    work, starts, coupled = factorization.work, factorization.coupled_starts, factorization.coupled
    factorization.clear()
    factorization.is_current = True
    for number in range(i64(len(rows))):
        row = rows[number]
        if not row.is_active and not row.is_axis:
            factorization.eliminate(number, 0.0, 0.0)
            continue
        for entry in range(starts[number], starts[number + 1]):
            other = rows[coupled[entry]]
            work[coupled[entry]] = coupling(row, other, row.is_axis or other.is_axis)
        whole = coupling(row, row, True)
        if row.is_axis:
            factorization.eliminate(number, -whole, -whole)
        else:
            # A row that meets a hub may have no other diagonal, so it needs more softness.
            is_shared = row.a.is_hub or row.b.is_hub
            diagonal = coupling(row, row, False) if is_shared else whole
            factorization.eliminate(number, diagonal, whole / FLUSH if is_shared else whole)


def relax_joints(island: Island, precision: float) -> None:
    """Bring every row to its target. One-sided rows join and leave until none would push."""
    rows, factorization = island.rows, island.factorization
    if factorization is None or not rows:
        return
    last = math.inf
    for number in range(i64(len(rows)) + SPARE_ROUNDS):
        if not factorization.is_current:
            _factorize(rows, factorization)
            last = math.inf
        worst, work = 0.0, factorization.work
        for n in range(i64(len(rows))):
            row = rows[n]
            work[n] = excess = rate_of(row) - row.target if row.is_active else 0.0
            worst = max(worst, abs(excess))
        # What a second solution does not halve is rounding, or a contradiction.
        if precision < worst < 0.5 * last:
            factorization.solve()
            _take_step(rows, factorization, number < BOLD_ROUNDS)
            last = worst
        elif not _tighten(rows, factorization, max(precision, worst)):
            return


def _take_step(rows: list[Row], factorization: Factorization, is_bold: bool) -> None:
    """Apply the solution. If bold, release all rows that would push: quick, but it can cycle."""
    work, share = factorization.work, 1.0
    if not is_bold:
        for n in range(i64(len(rows))):
            if rows[n].is_one_sided and rows[n].impulse + share * work[n] < 0.0:
                share = -rows[n].impulse / work[n]
    for n in range(i64(len(rows))):
        row, change = rows[n], share * work[n]
        if row.is_one_sided and work[n] < 0.0 and -row.impulse / work[n] <= share:
            change, row.is_active, factorization.is_current = -row.impulse, False, False
        _pull(row, 0.0 if row.is_axis else change)


def _tighten(rows: list[Row], factorization: Factorization, precision: float) -> bool:
    for row in rows:
        if not row.is_active and row.is_engaged and rate_of(row) - row.target > precision:
            row.is_active, factorization.is_current = True, False
    return not factorization.is_current
