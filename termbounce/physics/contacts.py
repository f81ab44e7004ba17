"""Finding the contacts that last: those of balls that lean on each other or are wedged."""

from typing import NamedTuple, Self

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, dot, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.holding import pair_keys
from termbounce.physics.neighbours import Neighbours

SURFACE_KEYS = 1 << 31  # in a key, surfaces are numbered from here, above any ball's id
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # its multiples spread evenly round the circle


class Contacts(NamedTuple):
    first: Indices
    second: Indices  # NONE for a surface
    key: Indices  # the same from step to step
    normal: Vectors  # toward the first
    gap: Floats
    closing_speed: Floats
    radius: Floats  # the smaller one
    friction: Floats

    def select(self, which: Indices | Mask) -> Self:
        return type(self)(*(column[which] for column in self))


class Approaches(NamedTuple):
    """Neighbours that could touch within the step."""

    contacts: Contacts
    is_closing_in: Mask  # they will if they keep their velocities, or nearly
    is_elastic: Mask


def approaches(balls: Balls, arena: Arena, neighbours: Neighbours, dt: float) -> Approaches | None:
    """None where there is plainly no lasting contact, as in an elastic gas."""
    a, b = neighbours.first, neighbours.second
    if not len(a):
        return None
    offset = arena.shortest(balls.position[a] - balls.position[b])
    distance = np.abs(offset)
    gap = distance - balls.radius[a] - balls.radius[b]
    is_gas = balls.restitution.min() == 1 and not (balls.pressed | balls.asleep).any()
    if is_gas and gap.min() > -tolerances.TOUCH:
        return None

    slack = tolerances.CONTACT_MARGIN * balls.radius + abs(arena.gravity) * dt * dt
    travel = np.abs(balls.velocity) * dt + slack / 2
    near = where_true(gap < travel[a] + travel[b])
    most = tolerances.MAX_CONTACTS * len(balls)
    if len(near) > most:
        near = near[gap[near].argsort(kind="stable")[:most]]
    a, b, offset, distance, gap = a[near], b[near], offset[near], distance[near], gap[near]
    key = pair_keys(balls.id[a], balls.id[b])
    normal = offset / np.maximum(distance, tolerances.ROOT_GAP)
    if len(same := where_true(distance < tolerances.ROOT_GAP)):
        spokes = np.exp(1j * GOLDEN_ANGLE * balls.id[[a[same], b[same]]])
        normal[same] = (spokes[0] - spokes[1]) / np.abs(spokes[0] - spokes[1])
    closing_speed = dot(balls.velocity[b] - balls.velocity[a], normal)
    radius = np.minimum(balls.radius[a], balls.radius[b])
    friction = np.minimum(balls.friction[a], balls.friction[b])
    return Approaches(
        Contacts(a, b, key, normal, gap, closing_speed, radius, friction),
        gap - closing_speed * dt < np.minimum(slack[a], slack[b]),
        np.minimum(balls.restitution[a], balls.restitution[b]) == 1,
    )


def crowd_around_piles(balls: Balls, near: Approaches) -> Mask:
    """The inelastic balls that are in a pile, or about to run into one."""
    is_lossy = balls.restitution < 1
    crowd = balls.pressed & is_lossy
    a, b = near.contacts.first, near.contacts.second
    for _ in range(tolerances.CROWD_SPREAD):
        frontier = where_true(crowd[a] != crowd[b])
        crowd[a[frontier]] = crowd[b[frontier]] = True
        crowd &= is_lossy
    return crowd


def between_balls(
    balls: Balls, near: Approaches, was_loaded: Mask, crowd: Mask, gravity: complex, dt: float
) -> Mask:
    """Which approaches are contacts. The others are left to be impacts."""
    pair = near.contacts
    a, b = pair.first, pair.second
    is_overlapping = pair.gap < -tolerances.TOUCH
    pull = np.where(was_loaded, abs(gravity), np.abs(dot(pair.normal, gravity)))
    is_slow = (
        pair.closing_speed < tolerances.LANDING_SHARE * pull * dt + tolerances.LEAST_IMPACT_SPEED
    )
    is_resting = is_slow & (was_loaded | is_overlapping | ~near.is_elastic)
    is_touching = pair.gap < tolerances.SLOP * pair.radius
    is_jammed = (balls.jammed[a] | balls.jammed[b]) & (is_touching | ~near.is_elastic)
    is_buried = pair.gap < -tolerances.DEEP_OVERLAP * pair.radius
    is_contact = (near.is_closing_in & (is_resting | is_jammed)) | is_buried | (crowd[a] & crowd[b])
    return is_contact & ~(balls.asleep[a] | balls.asleep[b])


def with_surfaces(balls: Balls, rows: Indices, crowd: Mask, arena: Arena, dt: float) -> Contacts:
    """The contacts of these balls with walls, pegs and edges."""
    surfaces, fall = arena.surfaces, abs(arena.gravity) * dt
    travel = (np.abs(balls.velocity[rows]) + fall) * dt + tolerances.MAX_PUSH * balls.radius[rows]
    which, surface = arena.index.near(balls.position[rows], balls.radius[rows] + travel)
    ball = rows[which]
    normal, distance = surfaces.facing(surface, balls.position[ball])
    radius, closing_speed = balls.radius[ball], -dot(balls.velocity[ball], normal)
    gap = distance - radius
    is_slow = closing_speed < tolerances.LANDING_SHARE * fall + tolerances.LEAST_IMPACT_SPEED
    is_jammed = balls.jammed[ball] & (gap < tolerances.SLOP * radius)
    kept = where_true((gap < travel[which]) & (is_slow | is_jammed | crowd[ball]))

    ball, surface = ball[kept], surface[kept]
    contacts = Contacts(
        ball,
        np.full(len(ball), NONE),
        pair_keys(balls.id[ball], surface + SURFACE_KEYS),
        normal[kept],
        gap[kept],
        closing_speed[kept],
        radius[kept],
        np.minimum(balls.friction[ball], surfaces.friction[surface]) * ~balls.discrete[ball],
    )
    return contacts.select(~_is_hidden(contacts, distance[kept]))


def _is_hidden(contacts: Contacts, distance: Floats) -> Mask:
    """Whether each contact point lies behind the tangent at its ball's nearest one.

    On a floor of many segments the next one's end does, and would otherwise be felt as a bump.
    """
    is_hidden = np.zeros(len(distance), bool)
    ball = contacts.first
    if (ball[1:] == ball[:-1]).any():
        order = np.lexsort((distance, ball))
        nearest = order[ball.searchsorted(ball)]
        depth = distance * dot(contacts.normal, contacts.normal[nearest]) - distance[nearest]
        is_hidden = (depth > -tolerances.TOUCH) & (nearest != np.arange(len(ball)))
        is_hidden &= dot(contacts.normal, contacts.normal[nearest]) > 0
    return is_hidden
