"""An island sleeps when it has been calm for a while, and is not growing less so.

A balance that is unstable moves ever faster, however slowly it starts, and so stays awake.
"""

import math
from typing import Final

from termbounce.physics.core.state.bodies import ASLEEP, Body, Island
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.tolerances import CALM_SPEED, FLUSH, ROUNDING, SLEEP_DELAY, STILL
from termbounce.physics.core.vectors import add_scaled, dot, length, zero

SETTLING: Final = 16.0  # times the square of a calm speed


def is_ready_to_sleep(space: Space, island: Island) -> bool:
    """Call at each tick. The calm is watched in spells of half the delay."""
    now, stir = space.now, _stir(island)
    island.is_settling = stir <= SETTLING
    if stir > 1.0 or island.calm_until == math.inf:
        island.calm_since, island.stir, island.last_stir = now, stir, -1.0
        island.calm_until = math.inf if stir > 1.0 else now + 0.5 * SLEEP_DELAY * space.step
        return False
    island.stir = max(island.stir, stir)
    if now < island.calm_until:
        return False
    is_fading = island.stir <= island.last_stir or (
        island.last_stir >= 0.0 and island.stir * STILL * STILL <= ROUNDING * ROUNDING
    )
    island.stir, island.last_stir = stir, island.stir
    island.calm_until = now + 0.5 * SLEEP_DELAY * space.step
    return is_fading and not island.is_overlapping and not _is_driven(space, island)


def _stir(island: Island) -> float:
    """The square of its greatest speed, as a share of what counts as calm for that body."""
    stir, mass, momentum, glide = 0.0, 0.0, zero(), 0.0
    for body in island.bodies:
        rim = body.spin * body.radius
        square = dot(body.velocity, body.velocity) + rim * rim
        limit = STILL * STILL * body.top_speed * body.top_speed
        if island.is_pile and not body.joints:  # a pile is solved coarsely, and never quite stops
            limit = max(limit, CALM_SPEED * CALM_SPEED * length(body.field) * body.outline.size)
        elif not island.joints and island.held:  # and friction is solved to a few digits
            limit = FLUSH * FLUSH * body.top_speed * body.top_speed
        if square > SETTLING * limit:
            return math.inf
        if square > 0.0:
            stir = max(stir, square / limit)
        mass, momentum = mass + body.mass, add_scaled(momentum, body.velocity, body.mass)
        glide = max(glide, limit)
    # A pile whose bodies all creep the same way is going somewhere.
    is_gliding = island.is_pile and dot(momentum, momentum) > CALM_SPEED * glide * mass * mass
    return max(stir, SETTLING) if is_gliding else stir


def _is_driven(space: Space, island: Island) -> bool:
    """Whether the forces on it may change with the time alone."""
    for contact in island.contacts:
        if contact.is_held and contact.piece is not None and space.is_moving(contact.piece):
            return True
    for joint in island.joints:
        if joint.last.piece is not None and space.is_moving(joint.last.piece):
            return True
    for body in island.bodies:
        for law in body.drive.laws:
            if law is not None and law.is_timed:
                return True
    return any(space.is_moving(planet) for planet, _ in space.planets)


def put_to_sleep(space: Space, body: Body, calm_since: float) -> None:
    space.advance(body)
    space.lost += body.kinetic_at(space.now)
    space.rested_since = max(space.rested_since, calm_since)
    space.set_mode(body, ASLEEP)
    body.velocity = body.acceleration = zero()
    body.spin, body.spin_rate, body.path_end = 0.0, 0.0, math.inf
    space.disturb(body)


def put_island_to_sleep(space: Space, island: Island) -> None:
    """Its contacts keep their forces, so that its surfaces still read their loads."""
    island.is_asleep, island.is_predictable = True, False
    space.queue.schedule(island, math.inf)
    for body in island.bodies:
        put_to_sleep(space, body, island.calm_since)
