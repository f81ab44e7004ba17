"""A moving surface that would crush what it presses on waits until there is room.

With no room the contacts have no solution, and their impulses grow with every sweep.
"""

from typing import Final

from termbounce.physics.core.state.bodies import Island
from termbounce.physics.core.state.space import Space, moves
from termbounce.physics.core.tolerances import FLUSH
from termbounce.physics.core.vectors import add_scaled, cross, dot, length, zero

SQUEEZE: Final = 8.0  # times the impulse that would move the whole island with the surface


def is_squeezed(space: Space, island: Island, span: float) -> bool:
    """Stall each surface that the impulses so far show to be crushing the island."""
    is_any = False
    for mover in space.movers:
        thrust, fastest = zero(), 0.0
        for contact in reversed(island.held):
            if contact.piece is None:
                break
            if moves(mover, contact.piece):
                normal, velocity = contact.normal, contact.surface_velocity
                advance = dot(velocity, normal)
                if advance <= 0.0 and cross(normal, velocity) * contact.friction_impulse > 0.0:
                    advance = length(velocity)  # friction can draw a body into a wedge
                if advance > 0.0:
                    thrust = add_scaled(thrust, normal, contact.normal_impulse)
                    fastest = max(fastest, advance)
        for joint in island.joints:
            if moves(mover, joint.last.piece):  # a body that has stuck to it
                for row in joint.rows:
                    if row.impulse * row.bias > 0.0:
                        thrust = add_scaled(thrust, row.linear_a, -row.impulse)
                        fastest = max(fastest, abs(row.bias))
        if fastest > 0.0 and _exceeds_need(island, length(thrust), fastest, span):
            space.stall(mover)
            is_any = True
    return is_any


def is_locked(island: Island, span: float) -> bool:
    """Whether its joints and contacts strain against each other far beyond any load on them."""
    if not island.rows:
        return False
    strain = 0.0
    for contact in island.held:
        strain = max(strain, contact.normal_impulse)
    return strain > 0.0 and _exceeds_need(island, FLUSH * strain, 0.0, span)


def _exceeds_need(island: Island, thrust: float, speed: float, span: float) -> bool:
    for body in island.bodies:
        member = body.member
        thrust -= (
            SQUEEZE
            * body.mass
            * (speed + length(member.start_velocity) + length(member.applied) * span)
        )
        if thrust <= 0.0:
            return False
    return True
