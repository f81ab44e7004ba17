"""Moving the balls through one step, from event to event."""

from collections.abc import Iterator

import numpy as np

from termbounce.physics import forecast, impacts, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Indices, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.drag import hold_by_deceleration
from termbounce.physics.forecast import Events
from termbounce.physics.holding import Holding
from termbounce.physics.legs import Causes, Launch, Legs, coasting
from termbounce.physics.neighbours import Neighbours
from termbounce.physics.support import rest_on_supports


def fly(
    balls: Balls, arena: Arena, neighbours: Neighbours, holding: Holding, dt: float, rounds: int
) -> Legs:
    """Work out every ball's path. Of the balls themselves, only `jammed` changes."""
    return _Flight(balls, arena, neighbours, holding, dt).run(rounds)


class _Flight:
    """Events are carried out in rounds: each round takes those that come first for their balls.

    That is a guess, since an earlier event elsewhere may yet send a ball this way. When one does,
    the events that came too soon are undone. The result is that of taking all events in order.
    """

    def __init__(
        self, balls: Balls, arena: Arena, neighbours: Neighbours, holding: Holding, dt: float
    ) -> None:
        self._balls, self._arena, self._neighbours = balls, arena, neighbours
        self._holding, self._dt = holding, dt
        self._has_discrete = np.count_nonzero(balls.discrete) > 0
        self._legs = Legs(balls, arena.gravity, dt)
        self._soonest = np.empty(len(balls), np.intp)
        self._ball_impacts = self._forecasts = 0

    def run(self, rounds: int) -> Legs:
        legs, events = self._legs, self._set_off()
        budget = tolerances.FORECASTS_PER_ROUND * rounds
        budget += tolerances.FORECASTS_PER_BALL * len(self._balls)
        for number in range(rounds):
            if not self._can_afford_inelastic(number):
                events = self._without_inelastic(events)
            if not len(events.time):
                return legs
            if self._forecasts > budget:
                break
            launch, new = self._play_round(self._first_for_their_balls(events))
            events = self._still_possible(forecast.merged(events, *self._forecast(launch, new)))
        self._wait_for(events)
        return legs

    def _wait_for(self, events: Events) -> None:
        """Stop balls short of the events that there was no time for."""
        legs = self._legs
        if self._arena.ball_collisions and len(events.time) > tolerances.FEW_WAITING:
            legs.stop_all(float(events.time.min()))
            return
        for side in events.first, events.second:
            is_current = legs.is_current(side)
            np.minimum.at(legs.end, side[is_current], events.time[is_current])

    def _set_off(self) -> Events:
        """Settle every ball's first leg, and forecast from those."""
        balls, arena, legs, launch = self._balls, self._arena, self._legs, self._legs.first
        launch.support[balls.asleep] = NONE
        rest_on_supports(launch, balls, arena, self._dt)
        hold_by_deceleration(launch, balls)
        if self._has_discrete:
            launch.velocity[balls.discrete] += launch.acceleration[balls.discrete] * self._dt
            launch.acceleration[balls.discrete] = 0
        self._holding.steer(launch, balls)

        travel, steered = launch.travel(self._dt), self._holding.steered
        if arena.ball_collisions and len(steered):
            self._neighbours.cover(steered, launch.position[steered], travel[steered])
        pairs = self._holding.unsolved(*self._neighbours.within(travel), balls)
        travel[where_true(balls.asleep | balls.discrete)] = -np.inf
        return forecast.merged(
            forecast.surface_impacts(launch, launch.ball, travel, balls, arena, self._dt),
            forecast.support_ends(launch, launch.ball, self._dt),
            forecast.ball_impacts(legs, *pairs, balls, arena),
        )

    def _forecast(self, launch: Launch, new: Indices) -> Iterator[Events]:
        balls, arena, legs, travel = self._balls, self._arena, self._legs, launch.travel(self._dt)
        self._forecasts += tolerances.FORECASTS_PER_LEG * len(new)
        if arena.ball_collisions:
            self._neighbours.cover(launch.ball, launch.position, travel)
            own, other = self._neighbours.of(launch.ball)
            pairs = forecast.with_earlier_legs(legs, legs.current[own], legs.current[other])
            self._forecasts += len(pairs[0])
            yield forecast.ball_impacts(legs, *pairs, balls, arena)
        if self._has_discrete:
            travel[balls.discrete[launch.ball]] = -np.inf
        yield forecast.surface_impacts(launch, new, travel, balls, arena, self._dt)
        yield forecast.support_ends(launch, new, self._dt)

    def _still_possible(self, events: Events) -> Events:
        """Those that come before both their legs end."""
        end = np.minimum(self._legs.end[events.first], self._legs.end[events.second])
        return events.select(where_true(events.time < end))

    def _play_round(self, due: Events) -> tuple[Launch, Indices]:
        """Carry out these events. Returns the legs that need a forecast."""
        legs = self._legs
        involved = np.concatenate((due.first, due.second))
        overtaken = involved[~legs.is_current(involved)]
        if not len(overtaken):
            return self._carry_out(due)
        resumed = legs.undo_after(overtaken)
        _, new = self._carry_out(self._still_possible(due))
        new = np.concatenate((new, resumed[legs.is_current(resumed)]))
        return legs.launch_of(new), new

    def _first_for_their_balls(self, events: Events) -> Events:
        if len(events.time) == 1:
            return events
        order = events.time.argsort(kind="stable")
        a, b = self._legs.ball[events.first[order]], self._legs.ball[events.second[order]]
        both, rank, soonest = np.concatenate((a, b)), np.arange(len(order)), self._soonest
        soonest[both] = len(order)
        np.minimum.at(soonest, both, np.concatenate((rank, rank)))
        return events.select(order[(soonest[a] == rank) & (soonest[b] == rank)])

    def _carry_out(self, due: Events) -> tuple[Launch, Indices]:
        """End the legs of these events and start new ones."""
        legs, balls, arena = self._legs, self._balls, self._arena
        is_pair = due.first != due.second
        paired, solo = where_true(is_pair), where_true(~is_pair)
        pairs = len(paired)
        event = np.concatenate((paired, paired, solo))
        ended, time = due.first[event], due.time[event]
        ended[pairs : 2 * pairs] = due.second[paired]
        partner = np.arange(len(event))
        partner[:pairs] += pairs
        partner[pairs : 2 * pairs] -= pairs

        position, velocity, pull = legs.motion_at(ended, time)
        spin, support = legs.spin_at(ended, time), legs.support[ended]
        launch = coasting(legs.ball[ended], time, position, velocity, spin, support, arena.gravity)
        headway = np.abs(velocity) * (time - legs.start[ended])
        is_stalled = np.maximum(headway, headway[partner]) < tolerances.STALL_DISTANCE
        stalls = (legs.stalls[ended] + 1) * is_stalled
        causes = Causes(ended, partner, np.zeros(len(event)), np.full(len(event), np.nan), stalls)
        self._holding.release(launch, causes, balls, arena.gravity, self._dt)

        if pairs:
            self._ball_impacts += pairs
            impacts.bounce_balls(launch, causes, pairs, balls, arena)
        has_landed = np.zeros(len(event), bool)
        surface = due.surface[event]
        if len(hit := where_true(surface != NONE)):
            has_landed[hit] = impacts.bounce_off_surfaces(
                launch, causes, hit, surface[hit], pull[hit], balls, arena, self._dt
            )
        forgets_support = ~(has_landed | np.isnan(causes.speed_in))
        forgets_support[rest_on_supports(launch, balls, arena, self._dt, has_landed)] = False
        launch.support[forgets_support] = NONE
        if self._has_discrete:
            launch.acceleration[balls.discrete[launch.ball]] = 0

        new = legs.add(launch, causes)
        is_stuck = stalls > tolerances.STALL_LIMIT
        if np.count_nonzero(is_stuck):
            is_stuck |= is_stuck[partner]
            legs.end[new[is_stuck]] = time[is_stuck]
            balls.jammed[launch.ball[is_stuck]] = True
        return launch, new

    def _can_afford_inelastic(self, number: int) -> bool:
        least, most = tolerances.INELASTIC_ROUNDS
        is_cheap = self._ball_impacts < tolerances.INELASTIC_IMPACTS
        return number < least or (number < most and is_cheap)

    def _without_inelastic(self, events: Events) -> Events:
        """Leave inelastic impacts between balls, which can go on for ever, to the solver."""
        a, b = self._legs.ball[events.first], self._legs.ball[events.second]
        restitution = self._balls.restitution
        is_dropped = (a != b) & (np.minimum(restitution[a], restitution[b]) < 1)
        if not is_dropped.any():
            return events
        self._balls.jammed[a[is_dropped]] = self._balls.jammed[b[is_dropped]] = True
        return events.select(~is_dropped)
