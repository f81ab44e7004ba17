"""Whether a ball that touches a surface bounces off it or stays on it."""

import math
from typing import NamedTuple

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import (
    NONE,
    Floats,
    Indices,
    Mask,
    Vectors,
    dot,
    first_of_each,
    where_true,
)
from termbounce.physics.balls import Balls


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
    is_gentle: Mask  # makes no impact worth counting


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
    unresolved = 2 * math.sqrt(abs(arena.gravity) * tolerances.ROOT_GAP)  # a hop of rounding's size
    lands = is_slow & ~turns & (~is_elastic | (normal_speed < unresolved))
    return Verdicts(turns, lands, turns | (is_slow & (normal_speed < share * gained)))


def _is_following_a_curve(touches: Touches, arena: Arena) -> Mask:
    """Whether each ball is grazing the next piece of a smooth curve that it was resting on."""
    is_following = np.zeros(len(touches.surface), bool)
    if len(rested := where_true(touches.support != NONE)):
        last, velocity = touches.support[rested], touches.velocity[rested]
        surfaces, normal = arena.surfaces, touches.normal[rested]
        local = surfaces.local(last, touches.position[rested])
        last_normal = surfaces.direction[last] * np.where(local.imag < 0, -1j, 1j)
        turn = np.abs(np.angle(normal * last_normal.conjugate()))
        is_near = np.abs(np.abs(local.imag) / touches.radius[rested] - 1) < tolerances.FOLLOWING_GAP
        is_same_curve = (is_near & (turn < tolerances.GENTLE_TURN)) | (
            last == touches.surface[rested]
        )
        # With no bend and no weight to bring it back, a graze is just a bounce.
        is_led = (turn > tolerances.STRAIGHT) | (dot(arena.gravity, normal) < 0)
        is_grazing = np.abs(velocity.real) < np.abs(velocity) * math.sin(tolerances.GENTLE_TURN)
        is_following[rested] = is_same_curve & is_led & is_grazing
    return is_following


def initial_supports(balls: Balls, arena: Arena) -> Indices:
    """The surface that each new ball lies on and moves along, as nearly as a person types it."""
    surfaces, reach = arena.surfaces, balls.radius * (1 + tolerances.SLOP)
    ball, surface = arena.index.near(balls.position, reach)
    normal, distance = surfaces.facing(surface, balls.position[ball])
    velocity = balls.velocity[ball]
    is_along = np.abs(dot(velocity, normal)) <= tolerances.TYPED_ANGLE * np.abs(velocity)
    lying = where_true((distance < reach[ball]) & is_along & ~balls.discrete[ball])
    nearest = lying[first_of_each(ball[lying], distance[lying])]
    support = np.full(len(balls), NONE)
    support[ball[nearest]] = surface[nearest]
    return support
