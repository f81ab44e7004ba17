"""Moving the balls through one step, from event to event."""

import numpy as np

from termbounce.physics import forecast, impacts, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Indices, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.forecast import Events
from termbounce.physics.holding import Holding
from termbounce.physics.legs import Causes, Launch, Legs, coasting
from termbounce.physics.neighbours import Neighbours
from termbounce.physics.support import rest_on_supports


def fly(balls: Balls, arena: Arena, neighbours: Neighbours, holding: Holding, dt: float) -> Legs:
    """Work out every ball's path. Of the balls themselves, only `jammed` changes."""
    return _Flight(balls, arena, neighbours, holding, dt).run()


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
        self._has_discrete = bool(balls.discrete.any())
        self._legs = Legs(self._first_launch(), dt)
        self._soonest = np.empty(len(balls), np.intp)
        self._ball_impacts = 0

    def run(self) -> Legs:
        legs, events = self._legs, self._first_forecast()
        for number in range(tolerances.MAX_ROUNDS):
            if not self._can_afford_inelastic(number):
                events = self._without_inelastic(events)
            if not len(events.time) or legs.count > 4 * len(self._balls) + tolerances.SPARE_LEGS:
                break
            due = self._first_for_their_balls(events)
            involved = np.concatenate((due.first, due.second))
            overtaken = involved[legs.current[legs.ball[involved]] != involved]
            if len(overtaken):
                resumed = legs.undo_after(overtaken)
                events = forecast.merged(events, self._forecast(resumed))
            else:
                events = forecast.merged(events, self._forecast(self._carry_out(due)))
            events = self._still_possible(events)
        # Out of budget, a ball waits at its next event. That keeps it clear of walls.
        for side in events.first, events.second:
            np.minimum.at(legs.end, side, np.where(legs.end[side] == self._dt, events.time, np.inf))
        return legs

    def _first_launch(self) -> Launch:
        balls, gravity, count = self._balls, self._arena.gravity, len(self._balls)
        launch = coasting(
            np.arange(count),
            np.zeros(count),
            balls.position,
            balls.velocity.copy(),
            balls.spin,
            np.where(balls.asleep, NONE, balls.support),
            gravity,
        )
        rest_on_supports(launch, balls, self._arena, self._dt)
        if balls.deceleration.any():
            is_stuck = (launch.velocity == 0) & (np.abs(launch.acceleration) <= balls.deceleration)
            launch.acceleration[is_stuck] = launch.spin_rate[is_stuck] = 0
            launch.expiry[is_stuck] = np.inf
        if self._has_discrete:
            launch.velocity[balls.discrete] += launch.acceleration[balls.discrete] * self._dt
            launch.acceleration[balls.discrete] = 0
        self._holding.steer(launch, balls)
        return launch

    def _first_forecast(self) -> Events:
        legs, balls, neighbours = self._legs, self._balls, self._neighbours
        if self._arena.ball_collisions:
            self._cover(self._holding.rows)
        first, second = self._holding.unsolved(neighbours.first, neighbours.second)
        events = forecast.merged(
            self._solo_forecast(where_true(~balls.asleep)),
            forecast.ball_impacts(legs, first, second, balls, self._arena),
        )
        return self._still_possible(events)

    def _forecast(self, new: Indices) -> Events:
        events, legs = self._solo_forecast(new), self._legs
        if not self._arena.ball_collisions:
            return events
        self._cover(new)
        own, other = self._neighbours.of(legs.ball[new])
        pairs = forecast.with_earlier_legs(legs, legs.current[own], legs.current[other])
        return forecast.merged(
            events, forecast.ball_impacts(legs, *pairs, self._balls, self._arena)
        )

    def _solo_forecast(self, new: Indices) -> Events:
        if self._has_discrete:
            new = new[~self._balls.discrete[self._legs.ball[new]]]
        return forecast.merged(
            forecast.surface_impacts(self._legs, new, self._balls, self._arena),
            forecast.support_ends(self._legs, new),
        )

    def _cover(self, new: Indices) -> None:
        legs = self._legs
        bulge = np.abs(legs.acceleration[new]) * (self._dt**2 / 8)
        self._neighbours.cover(legs.ball[new], legs.position_at(new, legs.end[new]), bulge)

    def _still_possible(self, events: Events) -> Events:
        """Those that come before both their legs end. The end of the step is not too late."""
        end = np.minimum(self._legs.end[events.first], self._legs.end[events.second])
        return events.select(where_true((events.time < end) & (events.time < self._dt)))

    def _first_for_their_balls(self, events: Events) -> Events:
        order = events.time.argsort(kind="stable")
        a, b = self._legs.ball[events.first[order]], self._legs.ball[events.second[order]]
        both, rank, soonest = np.concatenate((a, b)), np.arange(len(order)), self._soonest
        soonest[both] = len(order)
        np.minimum.at(soonest, both, np.concatenate((rank, rank)))
        return events.select(order[(soonest[a] == rank) & (soonest[b] == rank)])

    def _carry_out(self, due: Events) -> Indices:
        """End the legs of these events and start new ones. Returns those that get under way."""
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
        self._holding.release(launch, causes, balls, arena.gravity)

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
        if is_stuck.any():
            is_stuck |= is_stuck[partner]
            legs.end[new[is_stuck]] = time[is_stuck]
            balls.jammed[launch.ball[is_stuck]] = True
            return new[~is_stuck]
        return new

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
