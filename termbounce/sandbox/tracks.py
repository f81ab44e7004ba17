"""Where balls have been, for trails and the strobe's ghosts."""

import math
import time
from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.render.overlays import Snapshot
from termbounce.sandbox.history import History

SNAPSHOT_POINTS = 12  # an empty snapshot takes as much memory as this many of its points
NOISE = 1e-6  # of a step: times that differ by less are the same
SPARE_STEPS = 2 * STEP_RATE  # kept beyond what shows, so that a step back seldom needs a replay
REFILL_SHARE = 0.75  # of the points; likewise, a track that is this full is left as it is
LONGEST_REFILL = 0.15  # CPU seconds after which no more of the past is replayed

_time_of = attrgetter("time")


class Plan(NamedTuple):
    """What a track keeps."""

    seconds: float
    every: int  # steps
    most_balls: int  # the newest ones
    most_points: int  # in all; a crowd therefore has a shorter track
    only: int | None = None  # the id of the one ball to keep


class Track:
    """Snapshots up to the present. Whatever it was not there to see, it gets by replay."""

    def __init__(self, plan: Plan, history: History) -> None:
        self.plan = plan
        self._history = history
        self._dt = history.state.dt
        self._snapshots: list[Snapshot] = []
        self._points = 0
        self._first, self._last = 0, -1  # the steps that are covered

    def shown(self) -> list[Snapshot]:
        start = (self._last - NOISE) * self._dt - self.plan.seconds
        return self._snapshots[bisect_left(self._snapshots, start, key=_time_of) :]

    def update(self, now: int) -> None:
        """Call it after every change to the history, with the step that is shown."""
        if now == self._last:
            return
        if self._last == self._history.previous and now == self._history.now:
            taken = self._take(self._history.state.simulation)
            self._snapshots += taken
            self._points += _points_of(taken)
        else:
            self._refill(now)
        self._last = now
        self._drop_oldest()

    def _refill(self, now: int) -> None:
        kept, kept_first, kept_last = self._snapshots, self._first, self._last
        wanted = max(now - round(self.plan.seconds / self._dt, 6), self._history.earliest)
        deadline = time.thread_time() + LONGEST_REFILL
        enough = REFILL_SHARE * self.plan.most_points
        snapshots: list[Snapshot] = []
        first, points = now + 1, 0
        while first > wanted and points < enough and time.thread_time() < deadline:
            if kept_first < first <= kept_last + 1:
                earlier = kept[: bisect_left(kept, (first - 1 + NOISE) * self._dt, key=_time_of)]
                first = kept_first
            elif stretch := self._replay_until(first - 1):
                first, earlier = stretch
            else:
                break
            snapshots[:0] = earlier
            points += _points_of(earlier)
        self._first, self._snapshots, self._points = first, snapshots, points

    def _replay_until(self, end: int) -> tuple[int, list[Snapshot]] | None:
        """The first step of a stretch of the past, and its snapshots. None if it is too slow."""
        first, last, snapshots = end, -1, []
        for state in self._history.replay(end, LONGEST_REFILL / 2):
            first, last = min(first, state.simulation.steps), state.simulation.steps
            snapshots += self._take(state.simulation)
        return (first, snapshots) if last == end else None

    def _take(self, simulation: Simulation) -> list[Snapshot]:
        plan = self.plan
        if simulation.steps % plan.every:
            return []
        if plan.only is None:
            return [Snapshot.of(simulation, slice(-plan.most_balls, None))]
        row = simulation.balls.row_of(plan.only)
        return [] if row is None else [Snapshot.of(simulation, slice(row, row + 1))]

    def _drop_oldest(self) -> None:
        snapshots, plan = self._snapshots, self.plan
        start = (self._last - SPARE_STEPS) * self._dt - plan.seconds
        count = 0
        while count < len(snapshots) and (
            self._points > plan.most_points or snapshots[count].time < start
        ):
            self._points -= _points_of(snapshots[count : count + 1])
            self._first = math.ceil(snapshots[count].time / self._dt - NOISE) + 1
            count += 1
        del snapshots[:count]


def _points_of(snapshots: list[Snapshot]) -> int:
    return sum(len(snapshot.id) + SNAPSHOT_POINTS for snapshot in snapshots)
