"""Taking the balls to the ends of their paths, and booking what happened on the way."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices, dot, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.flight.legs import Legs
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick


def arrive(tick: Tick, legs: Legs, holding: Holding) -> None:
    balls, ledger, gravity = tick.balls, tick.ledger, tick.arena.gravity
    first, later = slice(len(balls)), legs.later()
    ledger.lost += _work_against_contacts(balls, legs, holding, gravity)
    position, velocity, _ = legs.motion_at(first, legs.dt)
    spin = legs.spin_at(first, legs.dt)
    np.copyto(balls.support, legs.support[first], where=~balls.asleep)

    if len(rows := where_true(legs.end[first] < legs.dt)):
        last = legs.current[rows]
        end = legs.end[last]
        position[rows], velocity[rows], _ = legs.motion_at(last, end)
        spin[rows], balls.support[rows] = legs.spin_at(last, end), legs.support[last]
        _book_events(tick, legs, later)
    holding.remove_drift(tick, velocity, legs)

    balls.angle += (balls.spin + spin) * (legs.dt / 2)
    # Friction that stops a ball leaves rounding behind.
    velocity[where_true(np.abs(velocity) < tolerances.CREEP_SPEED)] = 0
    spin[where_true(np.abs(spin) < tolerances.CREEP_SPEED)] = 0
    balls.position, balls.velocity, balls.spin = position, velocity, spin


def _book_events(tick: Tick, legs: Legs, later: Indices) -> None:
    tick.ledger.lost += float(legs.lost[later].sum())
    hit = later[~np.isnan(legs.speed_in[later])]
    tick.ledger.collisions += int(np.count_nonzero(legs.partner[hit] >= hit))  # a pair's once
    time = legs.start[hit]
    speed_out = np.abs(legs.velocity[hit] + legs.acceleration[hit] * time)
    tick.balls.note_impacts(legs.ball[hit], tick.start + time, legs.speed_in[hit], speed_out)


def _work_against_contacts(balls: Balls, legs: Legs, holding: Holding, gravity: complex) -> float:
    """Force times distance and torque times angle, for every force on a leg but gravity."""
    used = slice(legs.count)
    is_forced = (legs.acceleration[used] != gravity) & (legs.end[used] > legs.start[used])
    is_forced[: len(balls)] &= ~balls.asleep
    if np.count_nonzero(balls.discrete):  # the method's own error is left to show
        is_forced &= ~balls.discrete[legs.ball[used]]
        is_forced[holding.held] = True
    forced = where_true(is_forced)
    if not len(forced):
        return 0.0
    rows, start, end = legs.ball[forced], legs.start[forced], legs.end[forced]
    middle, acceleration = (start + end) / 2, legs.acceleration[forced]
    power = dot(acceleration - gravity, legs.velocity[forced] + acceleration * middle)
    power += balls.radius[rows] ** 2 / 2 * legs.spin_rate[forced] * legs.spin_at(forced, middle)
    return -float((balls.mass[rows] * power * (end - start)).sum())
