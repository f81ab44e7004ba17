"""The events that legs are heading for."""

from collections.abc import Iterator

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import (
    NONE,
    Floats,
    Indices,
    Mask,
    Vectors,
    dot,
    where_true,
)
from termbounce.physics.flight import timing
from termbounce.physics.flight.events import NO_EVENTS, Events, merged
from termbounce.physics.flight.legs import Launch, Legs, advanced
from termbounce.physics.geometry.neighbours import Neighbours
from termbounce.physics.geometry.surfaces import from_segment
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick

BLIND = -np.inf  # a travel with which a ball reaches no surface


class Forecaster:
    """Looks ahead from each new leg, to the end of the step."""

    def __init__(self, tick: Tick, legs: Legs, neighbours: Neighbours, holding: Holding) -> None:
        self._tick, self._legs, self._neighbours, self._holding = tick, legs, neighbours, holding
        self._budget = tolerances.FORECASTS_PER_ROUND * tick.rounds
        self._budget += tolerances.FORECASTS_PER_BALL * len(tick.balls)

    @property
    def is_exhausted(self) -> bool:
        return self._budget < 0

    def from_the_start(self) -> Events:
        tick, launch, steered = self._tick, self._legs.first, self._holding.steered
        travel = launch.travel(tick.dt)
        pairs = self._holding.unsolved(*self._neighbours.set_out(travel, steered), tick.balls)
        travel[where_true(tick.balls.asleep | tick.balls.discrete)] = BLIND
        is_resting = launch.resting_until > 0
        is_resting[steered] = False  # in a wedge, drift can lead into a ball's own support
        return merged(
            _ball_impacts(tick, self._legs, *pairs),
            _surface_impacts(tick, launch, launch.ball, travel, is_resting),
            _support_ends(launch, launch.ball, tick.dt),
        )

    def after(self, launch: Launch, new: Indices) -> Iterator[Events]:
        tick, legs, travel = self._tick, self._legs, launch.travel(self._tick.dt)
        self._budget -= tolerances.FORECASTS_PER_LEG * len(new)
        if tick.arena.ball_collisions:
            self._neighbours.cover(launch.ball, launch.position, travel)
            own, other = self._holding.outside_crowd(*self._neighbours.of(launch.ball))
            pairs = _with_earlier_legs(legs, legs.current[own], legs.current[other])
            self._budget -= len(pairs[0])
            yield _ball_impacts(tick, legs, *pairs)
        travel[tick.balls.discrete[launch.ball]] = BLIND
        yield _surface_impacts(tick, launch, new, travel, launch.resting_until > 0)
        yield _support_ends(launch, new, tick.dt)


def _support_ends(launch: Launch, legs: Indices, dt: float) -> Events:
    leaving = where_true(launch.resting_until < dt)
    if not len(leaving):
        return NO_EVENTS
    legs = legs[leaving]
    return Events(launch.resting_until[leaving], legs, legs, np.full(len(legs), NONE))


def _surface_impacts(
    tick: Tick, launch: Launch, legs: Indices, travel: Floats, is_resting: Mask
) -> Events:
    """A resting ball moves along its support, and so cannot hit it."""
    balls, arena, dt = tick.balls, tick.arena, tick.dt
    radius = balls.radius.take(launch.ball)
    reach = radius + travel
    which, surface = arena.index.near(launch.position, reach)
    if not len(which):
        return NO_EVENTS
    if np.count_nonzero(is_resting):
        kept = where_true(~is_resting.take(which) | (surface != launch.support.take(which)))
        which, surface = which.take(kept), surface.take(kept)
    surfaces = arena.surfaces
    local = surfaces.local(surface, launch.position[which])
    offset = from_segment(local, surfaces.length[surface])
    kept = where_true(np.abs(offset) - surfaces.thickness[surface] < reach[which])
    if not len(kept):
        return NO_EVENTS

    which, surface = which[kept], surface[kept]
    start = launch.time[which]
    motion = local[kept], launch.velocity[which], launch.acceleration[which]
    time = start + timing.time_to_surface(surfaces, surface, *motion, radius[which], dt - start)
    hits = where_true(time < dt)
    if not len(hits):
        return NO_EVENTS
    legs = legs[which[hits]]
    return Events(time[hits], legs, legs, surface[hits])


def _ball_impacts(tick: Tick, legs: Legs, first: Indices, second: Indices) -> Events:
    """The impacts between these pairs of legs."""
    balls, arena = tick.balls, tick.arena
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


def _with_earlier_legs(legs: Legs, new: Indices, other: Indices) -> tuple[Indices, Indices]:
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
