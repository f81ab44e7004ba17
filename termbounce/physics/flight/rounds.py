"""Moving the balls through one step, from event to event.

Events are carried out in rounds: each round takes those that come first for their balls. That is
a guess, since an earlier event elsewhere may yet send a ball this way. When one does, the events
that came too soon are undone. The result is that of taking all events in order.
"""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices, lowest_linked
from termbounce.physics.balls import Balls
from termbounce.physics.flight.events import Events, merged
from termbounce.physics.flight.forecast import Forecaster
from termbounce.physics.flight.launching import carry_out, first_legs
from termbounce.physics.flight.legs import Launch, Legs
from termbounce.physics.flight.rationing import Ration
from termbounce.physics.geometry.neighbours import Neighbours
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick


def fly(tick: Tick, neighbours: Neighbours, holding: Holding) -> Legs:
    """Work out every ball's path. Of the balls themselves, only `jammed` changes."""
    legs = first_legs(tick, holding)
    forecaster = Forecaster(tick, legs, neighbours, holding)
    events = forecaster.from_the_start()
    ration = Ration(tick, legs)
    for _ in range(tick.rounds):
        events = ration.affordable(events)
        if not len(events.time) or forecaster.is_exhausted:
            break
        due = events.first_for_their_balls(legs)
        ration.spend(due)
        launch, new = _play_round(tick, due, legs, holding)
        events = merged(events, *forecaster.after(launch, new)).still_possible(legs)

    if len(events.time):
        legs.wait(np.append(events.first, events.second), np.tile(events.time, 2))
    if legs.has_waiting:
        _wait_together(tick.balls, legs, neighbours, holding, events)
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


def _wait_together(
    balls: Balls, legs: Legs, neighbours: Neighbours, holding: Holding, unfinished: Events
) -> None:
    """Nothing is forecast against a waiting ball, so those that could reach it wait as well.

    A large pile, or one that was already jammed, would never move that way. It goes on, and the
    solver parts its balls afterwards, unless the step has run out of time.
    """
    count = len(balls)
    group = lowest_linked(count, neighbours.first, neighbours.second)
    until = np.full(count, legs.dt)
    np.minimum.at(until, group, legs.end[legs.current])
    until[np.bincount(group, minlength=count) > tolerances.WAITING_GROUP] = legs.dt
    until[group[holding.were_jammed]] = legs.dt
    balls.jammed |= (until[group] < legs.dt) & (balls.restitution < 1) & ~balls.asleep
    np.minimum.at(until, group[legs.ball[unfinished.first]], unfinished.time)
    legs.stop_at(until[group])
