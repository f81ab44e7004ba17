"""Starting legs: at the beginning of the step, and at events."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE, Floats, Indices, Vectors, where_true
from termbounce.physics.drag import hold_by_deceleration
from termbounce.physics.flight import impacts
from termbounce.physics.flight.events import Events
from termbounce.physics.flight.legs import Causes, Launch, Legs, free_fall
from termbounce.physics.flight.support import rest_on_supports
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick


def first_legs(tick: Tick, holding: Holding) -> Legs:
    balls = tick.balls
    legs = Legs(balls, tick.arena.gravity, tick.dt)
    launch = legs.first
    launch.support[balls.asleep] = NONE
    rest_on_supports(tick, launch)
    hold_by_deceleration(launch, balls)
    if len(discrete := where_true(balls.discrete)):  # all of gravity first, then a straight line
        launch.velocity[discrete] += launch.acceleration[discrete] * tick.dt
        launch.acceleration[discrete] = 0
    holding.steer(launch, balls)
    return legs


def carry_out(tick: Tick, due: Events, legs: Legs, holding: Holding) -> tuple[Launch, Indices]:
    """End the legs of these events, no two of which share a ball, and start new ones."""
    is_pair = due.first != due.second
    paired, solo = where_true(is_pair), where_true(~is_pair)
    pairs = len(paired)
    event = np.concatenate((paired, paired, solo))  # of each ball, in the launch's order
    ended, partner = due.first[event], np.arange(len(event))
    ended[pairs : 2 * pairs] = due.second[paired]
    partner[:pairs] += pairs
    partner[pairs : 2 * pairs] -= pairs

    launch, causes, pull = _interrupt(tick, legs, ended, partner, due.time[event])
    holding.release(tick, launch, causes)
    if pairs:
        impacts.bounce_balls(tick, launch, causes, pairs)
    has_landed, surface = np.zeros(len(event), bool), due.surface[event]
    if len(hit := where_true(surface != NONE)):
        has_landed[hit] = impacts.bounce_off(tick, launch, causes, hit, surface[hit], pull[hit])
    if np.count_nonzero(launch.support != NONE):
        is_knocked_off = ~(has_landed | np.isnan(causes.speed_in))
        is_knocked_off[rest_on_supports(tick, launch, has_landed)] = False
        launch.support[is_knocked_off] = NONE
    launch.acceleration[tick.balls.discrete[launch.ball]] = 0
    holding.keep_still(launch, tick.balls)

    new = legs.add(launch, causes)
    if np.count_nonzero(is_stuck := causes.stalls > tolerances.STALL_LIMIT):
        is_stuck |= is_stuck[partner]
        legs.wait(new[is_stuck], launch.time[is_stuck])
        tick.balls.jammed[launch.ball[is_stuck]] = True
    return launch, new


def _interrupt(
    tick: Tick, legs: Legs, ended: Indices, partner: Indices, time: Floats
) -> tuple[Launch, Causes, Vectors]:
    """A launch into free fall from these legs, as yet with no impact, and their accelerations."""
    position, velocity, pull = legs.motion_at(ended, time)
    spin, support = legs.spin_at(ended, time), legs.support[ended]
    launch = free_fall(
        legs.ball[ended], time, position, velocity, spin, support, tick.arena.gravity
    )
    headway = np.abs(velocity) * (time - legs.start[ended])
    is_stalled = np.maximum(headway, headway[partner]) < tolerances.STALL_DISTANCE
    stalls = (legs.stalls[ended] + 1) * is_stalled
    causes = Causes(ended, partner, np.zeros(len(ended)), np.full(len(ended), np.nan), stalls)
    return launch, causes, pull
