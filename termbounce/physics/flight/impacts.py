"""Changing the velocities and spins of a launch by its impacts."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices, Mask, Vectors
from termbounce.physics.flight import impulses
from termbounce.physics.flight.landing import Touches, judge_touches
from termbounce.physics.flight.legs import Causes, Launch
from termbounce.physics.tick import Tick

OPPOSITE = np.array([[1.0], [-1.0]])


def bounce_balls(tick: Tick, launch: Launch, causes: Causes, pairs: int) -> None:
    """Collide the launch's first so many balls with as many that follow them."""
    balls, arena = tick.balls, tick.arena
    both, shape = slice(2 * pairs), (2, pairs)
    rows, position = launch.ball[both].reshape(shape), launch.position[both].reshape(shape)
    velocity, spin = launch.velocity[both].reshape(shape), launch.spin[both].reshape(shape)
    radius, mass = balls.radius[rows], balls.mass[rows]
    restitution, friction = balls.restitution[rows], balls.friction[rows]

    offset = arena.shortest(position[0] - position[1])
    distance = np.maximum(np.abs(offset), tolerances.ROOT_GAP)
    normal = offset / distance
    relative, rim_speed = (velocity[0] - velocity[1]) * normal.conjugate(), spin * radius
    is_impact = (distance - radius[0] - radius[1] < tolerances.TOUCH) & (relative.real < 0)
    impulse, lost = impulses.impact(
        -relative.real * is_impact,
        relative.imag - rim_speed[0] - rim_speed[1],
        np.minimum(restitution[0], restitution[1]),
        np.minimum(friction[0], friction[1]),
    )

    share = mass[::-1] / (mass[0] + mass[1])  # the reduced mass over each ball's own
    is_counted = is_impact & (relative.real < -tolerances.LEAST_IMPACT_SPEED)
    np.abs(velocity, out=causes.speed_in[both].reshape(shape), where=is_counted)
    stalls = causes.stalls[both].reshape(shape)
    stalls += tolerances.LANDING_STALLS * (is_impact != is_counted)
    causes.lost[:pairs] += lost * share[0] * mass[0]
    velocity += impulse * normal * (share * OPPOSITE)
    spin -= 2 * impulse.imag * share / radius


def bounce_off(
    tick: Tick, launch: Launch, causes: Causes, which: Indices, surface: Indices, pull: Vectors
) -> Mask:
    """Bounce, land or turn these balls of the launch, and say which stay on their surface.

    `pull` is the acceleration that each ball came with.
    """
    balls, surfaces = tick.balls, tick.arena.surfaces
    rows, position = launch.ball[which], launch.position[which]
    radius, support = balls.radius[rows], launch.support[which]
    normal, distance = surfaces.facing(surface, position)
    is_touching = distance - radius < tolerances.TOUCH
    velocity = launch.velocity[which] * normal.conjugate()
    closing_speed, speed = np.maximum(-velocity.real, 0) * is_touching, np.abs(velocity)
    restitution = np.minimum(balls.restitution[rows], surfaces.restitution[surface])
    touches = Touches(surface, support, position, radius, normal, velocity, pull, restitution)
    turns, lands, is_gentle = (
        is_touching & each for each in judge_touches(touches, tick.arena, tick.dt)
    )
    stays: Mask = turns | lands

    impulse, lost = impulses.impact(
        closing_speed * ~turns,
        velocity.imag - launch.spin[which] * radius,
        restitution * ~lands,
        np.minimum(balls.friction[rows], surfaces.friction[surface]),
    )
    after = velocity + impulse
    if np.count_nonzero(stays):
        lost += lands * after.real**2 / 2  # of a last hop, too low to matter
        after[stays] = 1j * np.where(turns, np.copysign(speed, velocity.imag), after.imag)[stays]
        launch.support[which[stays]] = surface[stays]
        causes.stalls[which[stays]] += tolerances.LANDING_STALLS
    launch.velocity[which] = after * normal
    launch.spin[which] -= 2 * impulse.imag / radius
    causes.lost[which] += lost * balls.mass[rows]
    causes.speed_in[which] = np.where((closing_speed > 0) & ~is_gentle, speed, np.nan)
    return stays
