"""Whether a ball that touches a surface bounces off it or stays on it."""

import math
from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, dot, where_true


class Touches(NamedTuple):
    surface: Indices
    support: Indices  # what each ball last rested on
    position: Vectors
    radius: Floats
    normal: Vectors
    velocity: Vectors  # in the normal's frame
    pull: Vectors  # the acceleration that it came with
    restitution: Floats


class Verdicts(NamedTuple):
    turns: Mask  # goes on along the surface at the same speed
    lands: Mask  # loses its speed toward the surface
    is_gentle: Mask  # does one of those without an impact worth counting


def judge_touches(touches: Touches, arena: Arena, dt: float) -> Verdicts:
    """A landing ends the series of ever smaller bounces, which has no last term."""
    turns = _is_following_a_curve(touches, arena)
    if not arena.gravity:
        return Verdicts(turns, np.zeros(len(turns), bool), turns)
    toward = np.minimum(dot(touches.pull, touches.normal), dot(arena.gravity, touches.normal))
    gained = -toward * dt
    normal_speed, is_elastic = np.abs(touches.velocity.real), touches.restitution == 1
    share = np.where(is_elastic, tolerances.ELASTIC_LANDING_SHARE, tolerances.LANDING_SHARE)
    is_slow = normal_speed * touches.restitution < share * gained
    turns |= is_slow & is_elastic & (np.abs(touches.velocity.imag) > normal_speed)
    lands = is_slow & ~turns & (~is_elastic | (normal_speed < tolerances.LEAST_IMPACT_SPEED))
    return Verdicts(turns, lands, turns | (lands & (normal_speed < share * gained)))


def _is_following_a_curve(touches: Touches, arena: Arena) -> Mask:
    """Whether each ball is grazing the next piece of a smooth curve that it was resting on."""
    is_following = np.zeros(len(touches.surface), bool)
    if len(rested := where_true(touches.support != NONE)):
        last, velocity = touches.support[rested], touches.velocity[rested]
        surfaces, normal = arena.surfaces, touches.normal[rested]
        local = surfaces.local(last, touches.position[rested])
        last_normal = surfaces.direction[last] * np.where(local.imag < 0, -1j, 1j)
        turn = np.abs(np.angle(normal * last_normal.conjugate()))
        is_on_next = (turn > tolerances.STRAIGHT) & (turn < tolerances.GENTLE_TURN)
        is_on_next &= (
            np.abs(np.abs(local.imag) / touches.radius[rested] - 1) < tolerances.FOLLOWING_GAP
        )
        is_rounding = (last == touches.surface[rested]) & (turn > tolerances.STRAIGHT)
        is_grazing = np.abs(velocity.real) < np.abs(velocity) * math.sin(tolerances.GENTLE_TURN)
        is_following[rested] = is_grazing & (is_on_next | is_rounding)
    return is_following
