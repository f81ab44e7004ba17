"""The three laws of drag."""

import math

from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.tolerances import ROUNDING
from termbounce.physics.core.vectors import Vec, length, scale


def drag_rate(body: Body) -> float:
    """How quickly drag evens out a change of speed, in 1/s, at its own or its terminal speed."""
    material = body.material
    if material.air_drag == 0.0:
        return material.damping
    per_metre = material.air_drag / body.mass
    speed = max(length(body.velocity), math.sqrt(length(body.field) / per_metre))
    return material.damping + 2.0 * per_metre * speed


def slowed(body: Body, velocity: Vec, duration: float, braking: float) -> tuple[Vec, float]:
    """After each law's exact solution, with `braking` for the speed that deceleration takes.

    Also gives the braking that the body was too slow to use.
    """
    material, speed = body.material, length(velocity)
    decay = material.damping * duration
    decayed = -math.expm1(-decay) if decay > 0.0 else 0.0
    slower = speed / (1.0 + material.air_drag / body.mass * speed * duration)
    slower = slower * (1.0 - decayed) - braking * (decayed / decay if decay > 0.0 else 1.0)
    if slower <= ROUNDING * braking:
        return (0.0, 0.0), max(-slower, 0.0)
    return scale(velocity, slower / speed), 0.0
