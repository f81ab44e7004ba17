"""The classic method: move a whole step, then mend whatever the ball has run into.

Its faults are kept on purpose. A small fast ball steps over a wall, and wall ends are not felt.
"""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import (
    NONE,
    Floats,
    Indices,
    Vectors,
    dot,
    first_of_each,
    squared,
    where_true,
)
from termbounce.physics.tick import Tick


def mend(tick: Tick, before: Vectors) -> None:
    """`before` holds the positions at the start of the step."""
    if len(rows := where_true(tick.balls.discrete & ~tick.balls.asleep)):
        _collide_with_walls(tick, rows, before)
        if tick.arena.edges == "bounce":
            _clamp_to_edges(tick, rows)


def _back_to_first_touch(
    velocity: Vectors, normal: Vectors, depth: Floats, gravity: complex, dt: float
) -> tuple[Vectors, Vectors]:
    """Steps 2 and 3: the path h from first touch to now, and the velocity at first touch.

    From `v^2 = v'^2 + 2 a.h`, to first order `v' = v (1 - a.h / v^2)`. A ball that began the step
    on the wall goes out along the normal instead: going back would hold it to the spot for ever.
    """
    closing_speed, speed_squared = -dot(velocity, normal), squared(velocity)
    came_in = depth < closing_speed * dt - tolerances.TOUCH
    time_inside = np.divide(depth, closing_speed, out=np.zeros(len(depth)), where=came_in)
    path = np.where(came_in, velocity * time_inside, -depth * normal)
    gained = np.divide(dot(path, gravity), speed_squared, out=np.zeros(len(depth)), where=came_in)
    return path, velocity * np.maximum(1 - gained, 0)


def _collide_with_walls(tick: Tick, rows: Indices, before: Vectors) -> None:
    """Each ball takes the walls in the scene's order."""
    balls, surfaces = tick.balls, tick.arena.surfaces
    last = np.full(len(rows), NONE)
    for _ in range(tolerances.MAX_DISCRETE_WALLS):
        which, surface = tick.arena.index.near(balls.position[rows], balls.radius[rows])
        ball = rows[which]
        normal, depth = _detect(tick, ball, surface, before[ball])
        hits = where_true((depth > 0) & (surface > last[which]) & ~surfaces.is_edge[surface])
        if not len(hits):
            return
        hits = hits[first_of_each(which[hits], surface[hits])]
        rows, last, normal = ball[hits], surface[hits], normal[hits]
        path, balls.velocity[rows] = _back_to_first_touch(
            balls.velocity[rows], normal, depth[hits], tick.arena.gravity, tick.dt
        )
        balls.position[rows] -= path
        restitution = np.minimum(balls.restitution[rows], surfaces.restitution[last])
        _reflect(tick, rows, normal, restitution)


def _clamp_to_edges(tick: Tick, rows: Indices) -> None:
    balls, size = tick.balls, tick.arena.size
    for axis, extent in (1 + 0j, size.real), (1j, size.imag):
        place, radius = dot(balls.position[rows], axis), balls.radius[rows]
        inside = np.minimum(np.maximum(place, radius), extent - radius)
        if len(out := where_true(inside != place)):
            ball = rows[out]
            across = balls.position[ball] - axis * place[out]
            balls.position[ball] = across + axis * inside[out]
            _reflect(tick, ball, axis * np.sign(inside - place)[out], balls.restitution[ball])


def _detect(tick: Tick, rows: Indices, surface: Indices, before: Vectors) -> tuple[Vectors, Floats]:
    """Step 1: the normal on the side that the ball came from, and the depth, if it is in."""
    surfaces, position = tick.arena.surfaces, tick.balls.position[rows]
    radius, local = tick.balls.radius[rows], surfaces.local(surface, position)
    side = np.where(surfaces.local(surface, before).imag < 0, -1.0, 1.0)
    is_in = (np.abs(local.imag) < radius) & (local.real >= 0)
    is_in &= local.real <= surfaces.length[surface]
    peg_normal, peg_distance = surfaces.facing(surface, position)
    is_peg = surfaces.thickness[surface] > 0
    return (
        np.where(is_peg, peg_normal, 1j * side * surfaces.direction[surface]),
        np.where(is_peg, radius - peg_distance, (radius - side * local.imag) * is_in),
    )


def _reflect(tick: Tick, rows: Indices, normal: Vectors, restitution: Floats) -> None:
    """Step 4."""
    balls, velocity = tick.balls, tick.balls.velocity[rows]
    closing_speed = np.maximum(-dot(velocity, normal), 0)
    balls.velocity[rows] = after = velocity + (1 + restitution) * closing_speed * normal
    lost = balls.mass[rows] * (1 - restitution**2) * closing_speed**2 / 2
    tick.ledger.lost += float(lost.sum())
    # A resting ball falls into its wall afresh in every step, which is no impact.
    fall = np.abs(dot(normal, tick.arena.gravity)) * tick.dt
    hit = where_true(closing_speed > fall + tolerances.LEAST_IMPACT_SPEED)
    tick.ledger.collisions += len(hit)
    balls.note_impacts(rows[hit], tick.start + tick.dt, np.abs(velocity[hit]), np.abs(after[hit]))
