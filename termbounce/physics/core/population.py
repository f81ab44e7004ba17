"""What comes into a world and goes out of it: balls, links and surfaces."""

import math
from typing import Final

from termbounce.physics.core.approach import time_to_gate
from termbounce.physics.core.bodies import FLYING, GONE, NO_LINKS, Ball, Link
from termbounce.physics.core.contacts import detach
from termbounce.physics.core.copying import copy_ball
from termbounce.physics.core.forces import energy_of, planets_depth, spring_energy
from termbounce.physics.core.islands import free, loosen
from termbounce.physics.core.recording import Record
from termbounce.physics.core.sliding import take_support
from termbounce.physics.core.space import Emitter, Space, next_tick
from termbounce.physics.core.surfaces import ARC, FIXED, GATE, Piece, box_around
from termbounce.physics.core.tolerances import INSTANT, TYPED_ANGLE, TYPED_GAP
from termbounce.physics.core.vectors import Vec, add_scaled, dot, length, rotate, sub

SPARE_ROWS: Final = 32  # balls that have gone stay in the list until they outnumber the rest


def free_all(space: Space) -> None:
    for ball in space.balls:
        if ball.mode != GONE:
            free(space, ball)


def add_ball(space: Space, model: Ball, position: Vec, velocity: Vec) -> None:
    if space.attraction > 0.0:
        free_all(space)
    ball, now = copy_ball(model), space.now
    ball.id, ball.position, ball.velocity = space.next_id, position, velocity
    ball.since, ball.touched, ball.gate_time, ball.calm_since = now, now, now, now
    ball.is_fresh = True
    space.next_id += 1
    space.roster += 1
    space.has_discrete |= ball.is_discrete
    space.field_time = math.nan
    space.balls.append(ball)
    space.grid.add(ball, position, 0.0)
    space.set_mode(ball, FLYING)
    space.disturb(ball)
    space.added += energy_of(space, ball)


def find_support(space: Space, ball: Ball) -> None:
    """Note the surface that a new ball lies on and moves along, as nearly as a person types it."""
    ball.is_fresh = False
    nearest, field = ball.radius * (1.0 + TYPED_GAP), space.gravity
    for n in range(space.find_pieces(box_around(ball.position, nearest))):
        piece = space.nearby[n]
        if space.is_solid(piece) and piece.mover == FIXED:
            distance, normal, is_between = piece.locate(ball.position)
            is_along = abs(dot(ball.velocity, normal)) <= TYPED_ANGLE * length(ball.velocity)
            is_pressed = piece.shape == ARC or piece.bend != 0.0 or dot(field, normal) < 0.0
            if is_between and is_along and is_pressed and 0.0 < distance < nearest:
                nearest = distance
                take_support(ball, piece, normal)


def remove_ball(space: Space, ball: Ball) -> None:
    if space.attraction > 0.0:
        free_all(space)
    loosen(space, ball)
    while ball.links:
        remove_link(space, ball.links[-1])
    while ball.contacts:
        detach(ball.contacts[-1])
    space.added -= energy_of(space, ball)
    space.queue.cancel(ball)
    space.grid.remove(ball)
    space.set_mode(ball, GONE)
    ball.island, ball.partner, ball.calm_since = None, None, space.now
    space.roster += 1
    space.field_time = math.nan
    if len(space.balls) > 2 * space.count + SPARE_ROWS:
        space.balls = [each for each in space.balls if each.mode != GONE]


def add_link(space: Space, link: Link) -> None:
    for ball in (link.first, link.last):
        if ball is not space.ground:
            free(space, ball)
            if ball.links is NO_LINKS:
                ball.links = []
            ball.links.append(link)
    space.links[link.id] = link
    space.added += spring_energy(link, space.now)


def remove_link(space: Space, link: Link) -> None:
    for ball in (link.first, link.last):
        if ball is not space.ground:
            free(space, ball)
            ball.links.remove(link)
    del space.links[link.id]
    space.added -= spring_energy(link, space.now)


def set_planets(space: Space, planets: list[tuple[Piece, float]]) -> None:
    free_all(space)
    for sign in (1.0, -1.0):
        for ball in space.balls:
            if ball.mode != GONE:
                space.added += sign * ball.mass * planets_depth(space, ball)
        space.planets = planets


def remove_surface(space: Space, owner: int) -> None:
    """Its pieces stay in the tree, and are no longer solid."""
    planets = [planet for planet in space.planets if planet[0].owner != owner]
    if len(planets) < len(space.planets):
        set_planets(space, planets)
    space.hits_left[owner] = 0
    space.broken += 1
    for mover in space.movers:
        if mover.owner == owner:
            mover.stalled_until = math.inf
            space.queue.schedule(mover, space.now)
    for ball in space.balls:
        if ball.mode != GONE and _leans_on(ball, owner):
            free(space, ball)
            for contact in [each for each in ball.contacts if _belongs(each.piece, owner)]:
                detach(contact)


def _leans_on(ball: Ball, owner: int) -> bool:
    if _belongs(ball.support, owner):
        return True
    return any(_belongs(contact.piece, owner) for contact in ball.contacts)


def _belongs(piece: Piece | None, owner: int) -> bool:
    return piece is not None and piece.owner == owner


def emit(space: Space, emitter: Emitter) -> None:
    """Let out a ball if there is room for it. One that must wait builds no backlog."""
    model, now = emitter.model, space.now
    if space.count >= space.max_balls or _is_blocked(space, model):
        retry = min(now + 1.0 / emitter.rate, next_tick(now, 1.0) + INSTANT)
        emitter.since, emitter.made = retry - INSTANT, 0.0
        space.queue.schedule(emitter, retry)
        return
    angle = emitter.spread * (space.draw() - 0.5)
    velocity = rotate(model.velocity, (math.cos(angle), math.sin(angle)))
    # It is an instant late, so that a step which ends as a ball falls due does not yet show it.
    position = add_scaled(model.position, velocity, INSTANT)
    add_ball(space, model, position, add_scaled(velocity, space.gravity, INSTANT))
    emitter.left -= 1.0
    emitter.made += 1.0
    due = emitter.since + emitter.made / emitter.rate + INSTANT
    space.queue.schedule(emitter, due if emitter.left > 0.0 else math.inf)


def _is_blocked(space: Space, model: Ball) -> bool:
    for n in range(space.grid.search(box_around(model.position, model.radius))):
        other = space.grid.found[n]
        offset = space.shortest(sub(model.position, other.position_at(space.now)))
        if length(offset) < model.radius + other.radius:
            return True
    return False


def drain(space: Space, ball: Ball, piece: Piece) -> None:
    if space.is_recording:
        space.records.append(Record("drain", space.now, ball, piece.owner))
    space.drained[piece.owner] += 1
    remove_ball(space, ball)


def cross_gates(space: Space, ball: Ball) -> None:
    """Note each gate that its centre is crossing, once even where two segments join."""
    now, crossed = space.now, list[int]()
    for n in range(space.find_pieces(box_around(ball.position_at(now), ball.radius))):
        gate = space.nearby[n]
        is_crossing = gate.shape == GATE and time_to_gate(ball, gate, now) <= INSTANT
        if is_crossing and gate.owner not in crossed:
            crossed.append(gate.owner)
    ball.gate_time = now
    for owner in sorted(crossed):
        space.crossings[owner] = now, length(ball.velocity_at(now))
        if space.is_recording:
            space.records.append(Record("gate", now, ball, owner))
