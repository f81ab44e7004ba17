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
from termbounce.physics.legs import Legs, advanced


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


def support_ends(legs: Legs, which: Indices) -> Events:
    which = which[legs.expiry[which] < legs.dt]
    if not len(which):
        return NO_EVENTS
    return Events(legs.expiry[which], which, which, np.full(len(which), NONE))


def surface_impacts(legs: Legs, which: Indices, balls: Balls, arena: Arena) -> Events:
    start = legs.start[which]
    half = (legs.dt - start) * 0.5
    middle, velocity, acceleration = legs.motion_at(which, start + half)
    radius = balls.radius[legs.ball[which]]
    reach = radius + (np.abs(velocity) + np.abs(acceleration) * half) * half + tolerances.TOUCH
    path, surface = arena.index.near(middle, reach)
    if not len(path):
        return NO_EVENTS
    surfaces = arena.surfaces
    in_reach = where_true(surfaces.distance(surface, middle[path]) < reach[path])
    if not len(in_reach):
        return NO_EVENTS

    path, surface = path[in_reach], surface[in_reach]
    which, start = which[path], start[path]
    position, velocity, acceleration = legs.motion_at(which, start)
    to_local = surfaces.direction[surface].conjugate()
    time = start + timing.time_to_segment(
        (position - surfaces.start[surface]) * to_local,
        velocity * to_local,
        acceleration * to_local,
        surfaces.length[surface],
        radius[path] + surfaces.thickness[surface],
        legs.dt - start,
    )
    return Events(time, which, which, surface).select(where_true(time <= legs.dt))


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
    curved = where_true(acceleration != 0)
    if len(curved):
        motion = offset[curved], velocity[curved], acceleration[curved]
        wait[curved] = timing.time_to_disc(*motion, distance[curved], legs.dt - start[curved])

    hits = where_true(start + wait <= legs.dt)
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
