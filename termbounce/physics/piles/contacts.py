"""Finding the contacts that last: those of balls that lean on each other or are wedged."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, dot, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.geometry.neighbours import Neighbours
from termbounce.physics.piles.loads import SURFACE_KEYS, pair_keys
from termbounce.physics.tick import Tick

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
        columns: Iterable[NDArray[Any]] = self
        return type(self)(*(column[which] for column in columns))

    def overlapping_by(self, radii: float) -> Indices:
        """The rows of the balls that are further than this into another."""
        deep = where_true((self.gap < -radii * self.radius) & (self.second != NONE))
        return np.concatenate((self.first[deep], self.second[deep]))


class Approaches(NamedTuple):
    """Neighbours that could touch within the step."""

    contacts: Contacts
    is_closing_in: Mask  # they will if they keep their velocities, or nearly
    is_elastic: Mask


def approaches(tick: Tick, neighbours: Neighbours) -> Approaches | None:
    """None where there is plainly no lasting contact, as in an elastic gas."""
    balls, arena, dt = tick.balls, tick.arena, tick.dt
    if not len(neighbours.gap):
        return None
    is_gas = balls.restitution.min() == 1 and not np.count_nonzero(balls.pressed | balls.asleep)
    if is_gas and neighbours.gap.min() > tolerances.TOUCH:
        return None

    slack = tolerances.CONTACT_MARGIN * balls.radius + abs(arena.gravity) * dt * dt
    a, b = neighbours.within(_likely_speed(balls) * dt + slack / 2)
    offset = arena.shortest(balls.position[a] - balls.position[b])
    distance = np.abs(offset)
    gap = distance - balls.radius[a] - balls.radius[b]
    if len(gap) > (most := tolerances.MAX_CONTACTS * len(balls)):
        kept = gap.argsort(kind="stable")[:most]
        a, b, offset, distance, gap = a[kept], b[kept], offset[kept], distance[kept], gap[kept]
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


def crowd_around(core: Mask, balls: Balls, near: Approaches) -> Mask:
    """The inelastic balls that are among these, or about to run into them."""
    is_lossy = balls.restitution < 1
    crowd: Mask = core & is_lossy
    if not np.count_nonzero(crowd):
        return crowd
    a, b = near.contacts.first, near.contacts.second
    for _ in range(tolerances.CROWD_SPREAD):
        frontier = where_true(crowd[a] != crowd[b])
        crowd[a[frontier]] = crowd[b[frontier]] = True
        crowd &= is_lossy
    return crowd


def between_balls(tick: Tick, near: Approaches, was_loaded: Mask, crowd: Mask) -> Contacts:
    """The approaches that are lasting contacts. The others are left to be impacts."""
    balls, arena, dt = tick.balls, tick.arena, tick.dt
    pair, is_lossy = near.contacts, ~near.is_elastic
    a, b = pair.first, pair.second
    # An elastic bounce counts however slow it is, unless the balls are already in a pile.
    may_land = is_lossy | (balls.pressed[a] & balls.pressed[b])
    pull = np.where(was_loaded, abs(arena.gravity), np.abs(dot(pair.normal, arena.gravity)))
    landing_speed = tolerances.LANDING_SHARE * dt * pull * may_land
    is_slow = pair.closing_speed < landing_speed + tolerances.LEAST_IMPACT_SPEED
    is_touching = pair.gap < tolerances.TOUCH
    is_resting = is_slow & (is_lossy | is_touching | balls.pressed[a] | balls.pressed[b])
    has_settled = is_lossy & (pair.gap < -tolerances.TOUCH)
    is_jammed = (balls.jammed[a] | balls.jammed[b]) & (is_touching | is_lossy)

    is_contact = near.is_closing_in & (is_resting | has_settled | is_jammed)
    is_contact |= crowd[a] & crowd[b]
    return pair.select(where_true(is_contact & ~(balls.asleep[a] | balls.asleep[b])))


def with_surfaces(tick: Tick, rows: Indices, crowd: Mask) -> Contacts:
    """The contacts of these balls with walls, pegs and edges."""
    balls, arena, dt = tick.balls, tick.arena, tick.dt
    surfaces, fall = arena.surfaces, abs(arena.gravity) * dt
    travel = (_likely_speed(balls)[rows] + fall) * dt + tolerances.MAX_PUSH * balls.radius[rows]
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


def _likely_speed(balls: Balls) -> Floats:
    """In a small jam, any ball may be pushed along as fast as the fastest."""
    speed: Floats = np.abs(balls.velocity)
    if 0 < np.count_nonzero(balls.jammed) <= tolerances.WAITING_GROUP:
        speed[balls.jammed] = speed[balls.jammed].max()
    return speed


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
