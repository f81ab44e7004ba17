"""The events that legs are heading for."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics import timing, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import (
    NO_INDICES,
    NONE,
    Floats,
    Indices,
    Mask,
    Vectors,
    dot,
    where_true,
)
from termbounce.physics.balls import Balls
from termbounce.physics.legs import Launch, Legs, advanced


class Events(NamedTuple):
    """Two legs meet; or one leg, given twice, meets a surface or just needs a fresh start."""

    time: Floats
    first: Indices
    second: Indices
    surface: Indices

    def select(self, which: Indices | Mask) -> Self:
        time, first, second, surface = self
        return type(self)(time[which], first[which], second[which], surface[which])


NO_EVENTS = Events(np.empty(0), NO_INDICES, NO_INDICES, NO_INDICES)


def merged(*batches: Events) -> Events:
    filled = [batch for batch in batches if len(batch.time)]
    if len(filled) < 2:
        return filled[0] if filled else NO_EVENTS
    return Events(*map(np.concatenate, zip(*filled, strict=True)))


def support_ends(launch: Launch, legs: Indices, dt: float) -> Events:
    leaving = where_true(launch.resting_until < dt)
    if not len(leaving):
        return NO_EVENTS
    legs = legs[leaving]
    return Events(launch.resting_until[leaving], legs, legs, np.full(len(legs), NONE))


def surface_impacts(
    launch: Launch, legs: Indices, travel: Floats, balls: Balls, arena: Arena, dt: float
) -> Events:
    """A travel of minus infinity leaves a ball out."""
    radius = balls.radius.take(launch.ball)
    reach = radius + travel
    which, surface = arena.index.near(launch.position, reach)
    if not len(which):
        return NO_EVENTS
    is_flying = np.isnan(launch.resting_until.take(which))
    kept = where_true(is_flying | (surface != launch.support.take(which)))
    which, surface, surfaces = which[kept], surface[kept], arena.surfaces
    kept = where_true(surfaces.distance(surface, launch.position[which]) < reach[which])
    if not len(kept):
        return NO_EVENTS

    which, surface = which[kept], surface[kept]
    start, to_local = launch.time[which], surfaces.direction[surface].conjugate()
    time = start + timing.time_to_segment(
        (launch.position[which] - surfaces.start[surface]) * to_local,
        launch.velocity[which] * to_local,
        launch.acceleration[which] * to_local,
        surfaces.length[surface],
        radius[which] + surfaces.thickness[surface],
        dt - start,
    )
    hits = where_true(time < dt)
    legs = legs[which[hits]]
    return Events(time[hits], legs, legs, surface[hits])


def ball_impacts(legs: Legs, first: Indices, second: Indices, balls: Balls, arena: Arena) -> Events:
    """The impacts between these pairs of legs."""
    if not len(first):
        return NO_EVENTS
    start = np.maximum(legs.start[first], legs.start[second])
    offset, velocity, acceleration = advanced(
        legs.position[first] - legs.position[second],
        legs.velocity[first] - legs.velocity[second],
        legs.acceleration[first] - legs.acceleration[second],
        start,
    )
    offset = arena.shortest(offset)
    a, b = legs.ball[first], legs.ball[second]
    distance = balls.radius[a] + balls.radius[b]
    wait = timing.time_to_disc_straight(offset, velocity, distance)
    curved = acceleration.nonzero()[0]
    if len(curved):
        motion = offset[curved], velocity[curved], acceleration[curved]
        wait[curved] = timing.time_to_disc(*motion, distance[curved], legs.dt - start[curved])

    hits = where_true(start + wait < legs.dt)
    if not len(hits):
        return NO_EVENTS
    inelastic = hits[np.minimum(balls.restitution[a[hits]], balls.restitution[b[hits]]) < 1]
    if len(inelastic):
        motion = advanced(
            offset[inelastic], velocity[inelastic], acceleration[inelastic], wait[inelastic]
        )
        wait[inelastic[_is_settling(*motion, distance[inelastic], legs.dt)]] = np.inf
        hits = hits[wait[hits] < np.inf]
    return Events(start[hits] + wait[hits], first[hits], second[hits], np.full(len(hits), NONE))


def with_earlier_legs(legs: Legs, new: Indices, other: Indices) -> tuple[Indices, Indices]:
    """These pairs of legs, and each new leg with the earlier legs that the other had in its time.

    Each ball keeps its own clock, so a ball that has just been deflected may cross a path that
    its neighbour has already left.
    """
    news, others = [new], [other]
    while len(ahead := where_true(legs.start[other] > legs.start[new])):
        new, other = new[ahead], legs.previous[other[ahead]]
        news.append(new)
        others.append(other)
    return np.concatenate(news), np.concatenate(others)


def _is_settling(
    offset: Vectors, velocity: Vectors, acceleration: Vectors, distance: Floats, dt: float
) -> Mask:
    """Whether balls meet so gently that they stay together. The contact solver takes those."""
    press = np.maximum(-dot(offset, acceleration), 0)
    least = 2 * tolerances.LANDING_SHARE * dt * press + tolerances.LEAST_IMPACT_SPEED * distance
    return -dot(offset, velocity) < least
