"""Carrying out a batch of events, no two of which share a ball."""

import math

import numpy as np

from termbounce.physics import impulses, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, dot, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.legs import Causes, Launch


def bounce_balls(launch: Launch, causes: Causes, pairs: int, balls: Balls, arena: Arena) -> None:
    """Collide the launch's first so many balls with as many that follow them."""
    a, b, both = slice(pairs), slice(pairs, 2 * pairs), slice(2 * pairs)
    rows = launch.ball[both]
    radius, mass = balls.radius[rows], balls.mass[rows]
    restitution, friction = balls.restitution[rows], balls.friction[rows]
    offset = arena.shortest(launch.position[a] - launch.position[b])
    distance = np.maximum(np.abs(offset), tolerances.ROOT_GAP)
    normal = offset / distance
    relative = (launch.velocity[a] - launch.velocity[b]) * normal.conjugate()
    is_impact = (distance - radius[a] - radius[b] < tolerances.TOUCH) & (relative.real < 0)
    rim_speed = launch.spin[both] * radius
    impulse, lost = impulses.impact(
        relative.real * -1.0 * is_impact,
        relative.imag - rim_speed[a] - rim_speed[b],
        np.minimum(restitution[a], restitution[b]),
        np.minimum(friction[a], friction[b]),
    )

    is_counted = np.concatenate((is_impact, is_impact))
    causes.speed_in[both] = np.where(is_counted, np.abs(launch.velocity[both]), np.nan)
    reduced_mass = mass[a] * mass[b] / (mass[a] + mass[b])
    causes.lost[a] += lost * reduced_mass
    impulse *= reduced_mass
    launch.spin[both] -= 2 * np.concatenate((impulse.imag, impulse.imag)) / (mass * radius)
    impulse *= normal
    launch.velocity[both] += np.concatenate((impulse, -impulse)) / mass


def bounce_off_surfaces(
    launch: Launch,
    causes: Causes,
    which: Indices,
    surface: Indices,
    pull: Vectors,
    balls: Balls,
    arena: Arena,
    dt: float,
) -> Mask:
    """Bounce, land or turn these balls of the launch, and say which stay on their surface.

    `pull` is the acceleration that each ball came with.
    """
    surfaces, rows, velocity = arena.surfaces, launch.ball[which], launch.velocity[which]
    radius = balls.radius[rows]
    normal, distance = surfaces.facing(surface, launch.position[which])
    is_touching = distance - radius < tolerances.TOUCH
    local = velocity * normal.conjugate()
    closing_speed, speed = np.maximum(-local.real, 0) * is_touching, np.abs(velocity)
    restitution = np.minimum(balls.restitution[rows], surfaces.restitution[surface])

    press = np.maximum(-np.minimum(dot(pull, normal), dot(arena.gravity, normal)), 0) * dt
    is_elastic = restitution == 1
    share = np.where(is_elastic, tolerances.ELASTIC_LANDING_SHARE, tolerances.LANDING_SHARE)
    is_slow = is_touching & (np.abs(local.real) * restitution < share * press)
    turns = is_slow & is_elastic & (np.abs(local.imag) > closing_speed)
    turns |= is_touching & _is_following(launch, which, surface, normal, local, radius, arena)
    lands = is_slow & ~turns & (~is_elastic | (closing_speed < tolerances.LEAST_IMPACT_SPEED))
    stays: Mask = turns | lands

    impulse, lost = impulses.impact(
        closing_speed * ~turns,
        local.imag - launch.spin[which] * radius,
        restitution * ~lands,
        np.minimum(balls.friction[rows], surfaces.friction[surface]),
    )
    after = local + impulse
    lost += (lands & (local.real > 0)) * local.real**2 / 2  # a last hop, too low to matter
    after[stays] = 1j * np.where(turns, np.copysign(speed, local.imag), after.imag)[stays]
    launch.velocity[which] = after * normal
    launch.spin[which] -= 2 * impulse.imag / radius
    launch.support[which[stays]] = surface[stays]

    causes.lost[which] += lost * balls.mass[rows]
    is_impact = ~turns & (closing_speed > lands * tolerances.LANDING_SHARE * press)
    causes.speed_in[which[is_impact]] = speed[is_impact]
    causes.stalls[which[stays]] += tolerances.LANDING_STALLS - 1
    return stays


def _is_following(
    launch: Launch,
    which: Indices,
    surface: Indices,
    normal: Vectors,
    local_velocity: Vectors,
    radius: Floats,
    arena: Arena,
) -> Mask:
    """Whether each ball is meeting the next piece of a smooth curve that it was resting on."""
    is_following = np.zeros(len(which), bool)
    rested = where_true(launch.support[which] != NONE)
    if len(rested):
        last, velocity = launch.support[which[rested]], local_velocity[rested]
        height = arena.surfaces.local(last, launch.position[which[rested]]).imag
        last_normal = arena.surfaces.direction[last] * np.where(height < 0, -1j, 1j)
        is_in_line = dot(last_normal, normal[rested]) > math.cos(tolerances.GENTLE_TURN)
        is_in_line &= np.abs(np.abs(height) / radius[rested] - 1) < tolerances.FOLLOWING_GAP
        is_grazing = np.abs(velocity.real) < np.abs(velocity) * math.sin(tolerances.GENTLE_TURN)
        is_following[rested] = is_grazing & (is_in_line | (last == surface[rested]))
    return is_following
