"""Moving the balls through one step, from event to event.

Events are carried out in rounds: each round takes those that come first for their balls. That is
a guess, since an earlier event elsewhere may yet send a ball this way. When one does, the events
that came too soon are undone. The result is that of taking all events in order.
"""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices
from termbounce.physics.balls import Balls
from termbounce.physics.flight.events import Events, merged
from termbounce.physics.flight.forecast import Forecaster
from termbounce.physics.flight.launching import carry_out, first_legs
from termbounce.physics.flight.legs import Launch, Legs
from termbounce.physics.geometry.neighbours import Neighbours
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick


def fly(tick: Tick, neighbours: Neighbours, holding: Holding) -> Legs:
    """Work out every ball's path. Of the balls themselves, only `jammed` changes."""
    legs = first_legs(tick, holding)
    forecaster = Forecaster(tick, legs, neighbours)
    events = forecaster.from_the_start(holding)
    ball_impacts = 0
    for number in range(tick.rounds):
        if not _can_afford_inelastic(number, ball_impacts):
            events = _without_inelastic(events, legs, tick.balls)
        if not len(events.time):
            return legs
        if forecaster.is_exhausted:
            break
        due = events.first_for_their_balls(legs)
        ball_impacts += int(np.count_nonzero(due.first != due.second))
        launch, new = _play_round(tick, due, legs, holding)
        events = merged(events, *forecaster.after(launch, new)).still_possible(legs)
    _wait_for(events, legs, tick.arena.ball_collisions)
    return legs


def _play_round(tick: Tick, due: Events, legs: Legs, holding: Holding) -> tuple[Launch, Indices]:
    """Carry out these events. Returns the legs that need a forecast."""
    involved = np.concatenate((due.first, due.second))
    overtaken = involved[~legs.is_current(involved)]
    if not len(overtaken):
        return carry_out(tick, due, legs, holding)
    resumed = legs.undo_after(overtaken)
    _, new = carry_out(tick, due.still_possible(legs), legs, holding)
    new = np.concatenate((new, resumed[legs.is_current(resumed)]))
    return legs.launch_of(new), new


def _can_afford_inelastic(rounds: int, ball_impacts: int) -> bool:
    least, most = tolerances.INELASTIC_ROUNDS
    return rounds < least or (rounds < most and ball_impacts < tolerances.INELASTIC_IMPACTS)


def _without_inelastic(events: Events, legs: Legs, balls: Balls) -> Events:
    """Leave inelastic impacts between balls, which can go on for ever, to the contact solver."""
    a, b = legs.ball[events.first], legs.ball[events.second]
    is_dropped = (a != b) & (np.minimum(balls.restitution[a], balls.restitution[b]) < 1)
    balls.jammed[a[is_dropped]] = balls.jammed[b[is_dropped]] = True
    return events.select(~is_dropped)


def _wait_for(events: Events, legs: Legs, ball_collisions: bool) -> None:
    """Stop balls short of the events that there was no time for."""
    if ball_collisions and len(events.time) > tolerances.FEW_WAITING:
        legs.stop_all(float(events.time.min()))
        return
    for side in events.first, events.second:
        is_current = legs.is_current(side)
        np.minimum.at(legs.end, side[is_current], events.time[is_current])
