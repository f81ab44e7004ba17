"""A moving surface that would crush what it presses on waits until there is room."""

from typing import Final

from termbounce.physics.core.bodies import Island
from termbounce.physics.core.motion import Mover
from termbounce.physics.core.space import Space, drives
from termbounce.physics.core.tolerances import CREEP_SPEED, SINK
from termbounce.physics.core.vectors import Vec, add_scaled, dot, length, unit, zero

SQUEEZE: Final = 8.0  # times the impulse that would move the whole island with the surface
JAM: Final = 0.05  # of a surface's thrust, that comes out on the far side of a crowd


def is_squeezed(space: Space, island: Island, span: float) -> bool:
    """Stall each surface that the impulses so far show to be crushing the island."""
    if not space.movers:
        return False
    mass, weight, momentum, is_any = 0.0, 0.0, 0.0, False
    for ball in island.balls:
        mass += ball.mass
        weight += ball.mass * length(ball.applied) * span
        momentum += ball.mass * length(ball.velocity)
    for mover in space.movers:
        thrust, fastest = zero(), 0.0
        for contact in island.contacts:
            if drives(mover, contact):
                advance = dot(contact.surface_velocity, contact.normal)
                if advance > CREEP_SPEED:
                    thrust = add_scaled(thrust, contact.normal, contact.push)
                    fastest = max(fastest, advance)
        if length(thrust) > SQUEEZE * (mass * fastest + momentum + weight) or (
            length(thrust) > weight and _is_jammed(island, mover, thrust, weight)
        ):
            space.stall(mover)
            is_any = True
    return is_any


def _is_jammed(island: Island, mover: Mover, thrust: Vec, weight: float) -> bool:
    """Sweeps never find a crowd's whole impulse, so ask whether other surfaces push back."""
    resistance, way, is_crushed = 0.0, unit(thrust), False
    for contact in island.contacts:
        is_crushed |= contact.gap < -SINK * contact.radius()
        if contact.piece is not None and not drives(mover, contact):
            resistance -= contact.push * dot(contact.normal, way)
    is_pushed_back = len(island.balls) > 1 and resistance > JAM * length(thrust)
    return is_pushed_back and (is_crushed or resistance > 2.0 * weight)
