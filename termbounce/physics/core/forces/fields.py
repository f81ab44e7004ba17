"""Gravity, planets and the attraction between bodies.

Over a span of time a pull is averaged so that its work is exactly the change of the potential:
`(a + b) / (|a| |b| (|a| + |b|))` for offsets `a` and `b` at the two ends. So an orbit keeps its
energy, however near its pass and however its ticks vary.
"""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.state.bodies import GONE, Body, Island
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import Piece
from termbounce.physics.core.vectors import Vec, add, add_scaled, dot, length, scale, sub, zero

PASSING: Final = 0.1  # how much less a pass that hardly bends a path counts than an orbit


def to_planet(space: Space, body: Body, piece: Piece, time: float) -> Vec:
    return sub(space.place(piece, piece.origin, time), body.position_at(time))


def planets_field(space: Space, body: Body, start: float, span: float) -> tuple[Vec, float]:
    """Their mean acceleration of a body, and the power with which moving ones feed it."""
    field, power = zero(), 0.0
    for piece, pull in space.planets:
        before, after = (
            to_planet(space, body, piece, start),
            to_planet(space, body, piece, start + span),
        )
        near, far = max(length(before), piece.radius), max(length(after), piece.radius)
        each = scale(add(before, after), pull / (near * far * (near + far)))
        field = add(field, each)
        if space.is_moving(piece):
            middle = start + 0.5 * span
            centre = space.place(piece, piece.origin, middle)
            power += dot(each, space.movers[piece.mover].velocity_at(piece, centre, middle))
    return field, body.mass * power


def attract(space: Space, island: Island | None, start: float, span: float) -> None:
    """Add Newton's law over every pair to the `field` of an island's bodies, and note its rates.

    With no island it is for the discrete balls that have none. It runs on plain arrays, which is
    several times quicker.
    """
    bodies = [body for body in space.bodies if body.mode != GONE]
    count = i64(len(bodies))
    given, found = vec[float]([0.0] * (6 * count)), vec[float]([0.0] * (3 * count))
    for n in range(count):
        body, at = bodies[n], 6 * n
        given[at], given[at + 1] = body.position_at(start)
        given[at + 2], given[at + 3] = body.position_at(start + span)
        given[at + 4], given[at + 5] = body.radius, space.attraction * body.mass
    passing = _pull_pairs(given, found, count)
    total, top = 0.0, 0.0
    for n in range(count):
        body = bodies[n]
        if body.island is island:
            body.field = add(body.field, (found[3 * n], found[3 * n + 1]))
        total, top = total + found[3 * n + 2], max(top, found[3 * n + 2])
    space.effort += count * count // 64
    if island is not None:
        # The more bodies there are, the less the timing of any one orbit can be relied on.
        island.mean_field_rate = math.sqrt(total / (float(count) * math.sqrt(float(count))))
        island.top_field_rate = max(
            math.sqrt(top), PASSING * math.sqrt(passing) / span if span > 0.0 else 0.0
        )


def _pull_pairs(given: vec[float], found: vec[float], count: i64) -> float:
    """Find each one's acceleration and its fastest orbit's rate, squared.

    Gives the most by which any pair's offset changes, as a share of it and squared.
    """
    passing = 0.0
    for n in range(count):
        at = 6 * n
        start, end = (given[at], given[at + 1]), (given[at + 2], given[at + 3])
        radius, pull, field, rate = given[at + 4], given[at + 5], zero(), 0.0
        for m in range(n):
            at, to = 6 * m, 3 * m
            before = sub((given[at], given[at + 1]), start)
            after = sub((given[at + 2], given[at + 3]), end)
            within, theirs = max(radius, given[at + 4]), given[at + 5]
            near = max(math.sqrt(dot(before, before)), within)
            far = max(math.sqrt(dot(after, after)), within)
            cube, both, change = (
                1.0 / (near * far * (near + far)),
                add(before, after),
                sub(after, before),
            )
            field = add_scaled(field, both, theirs * cube)
            found[to], found[to + 1] = add_scaled((found[to], found[to + 1]), both, -pull * cube)
            orbit = 2.0 * (pull + theirs) * cube
            rate, found[to + 2] = max(rate, orbit), max(found[to + 2], orbit)
            passing = max(passing, dot(change, change) * cube * (near + far))
        found[3 * n], found[3 * n + 1], found[3 * n + 2] = field[0], field[1], rate
    return passing


def well(distance: float, radius: float) -> float:
    """`1 / distance`, but finite within the radius, where the pull falls as inside the Earth."""
    if distance >= radius:
        return 1.0 / distance
    return (1.5 - 0.5 * distance * distance / (radius * radius)) / radius


def planets_depth(space: Space, body: Body) -> float:
    """The energy, for each kilogram, that it would take to get away from the planets."""
    depth = 0.0
    for piece, pull in space.planets:
        depth += pull * well(length(to_planet(space, body, piece, space.now)), piece.radius)
    return depth


def pair_depth(space: Space, body: Body, other: Body) -> float:
    """Likewise from another body, for each kilogram of both."""
    distance = length(sub(body.position_at(space.now), other.position_at(space.now)))
    return space.attraction * well(distance, max(body.radius, other.radius))


def energy_of(space: Space, body: Body) -> float:
    """All the energy that comes or goes with a body that has no springs."""
    depth = dot(space.gravity, body.position_at(space.now)) + planets_depth(space, body)
    if space.attraction > 0.0:
        for other in space.bodies:
            if other is not body and other.mode != GONE:
                depth += other.mass * pair_depth(space, body, other)
    return body.kinetic_at(space.now) - body.mass * depth
