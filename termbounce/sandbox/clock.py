"""Turns wall-clock time into fixed physics steps."""

import time
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable

from termbounce.physics.simulation import STEP

SPEEDS = (0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)  # simulated seconds a second
LONGEST_BURST = 0.025  # s of stepping without a break, so that keys are answered promptly
LONGEST_LAG = 0.25  # s: a hiccup this short is made up for; time beyond it is given up
PACE_WINDOW = 1.0  # s over which the pace is measured
SLOW_PACE = 0.97  # a share of the wanted speed; a smaller shortfall is only jitter
HEAD_START = STEP / 2  # s: with this, timer jitter does not move a step to another frame


class Clock:
    """Keeps the simulation in step with real time, or as near as the machine allows."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.speed = 1.0
        self._now = now
        self._owed = HEAD_START  # simulated seconds
        self._last_run: float | None = None
        self._runs: deque[tuple[float, float, float]] = deque()  # when, seconds due, given up

    @property
    def is_behind(self) -> bool:
        """Whether steps are already due."""
        return self._owed >= STEP

    @property
    def pace(self) -> float:
        """The share of the wanted speed reached lately: 1 unless the machine cannot keep up."""
        due = sum(run[1] for run in self._runs)
        given_up = sum(run[2] for run in self._runs)
        return max(1.0 - given_up / due, 0.0) if due else 1.0

    @property
    def is_slowed(self) -> bool:
        return self.pace < SLOW_PACE

    def change_speed(self, notches: int) -> None:
        """Go up or down the SPEEDS. A scene may have set one that lies between two of them."""
        below = bisect_right(SPEEDS, self.speed) - 1
        above = bisect_left(SPEEDS, self.speed)
        index = (below if notches > 0 else above) + notches
        self.set_speed(SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._owed = min(self._owed, HEAD_START)
        self._runs.clear()

    def stop(self) -> None:
        """Let the time until the next run pass without being owed."""
        self._last_run = None
        self._owed = HEAD_START
        self._runs.clear()

    def run(self, step: Callable[[], bool]) -> int:
        """Take the steps that are due, for a short while at most. Returns how many.

        `step` says whether it got to the end of one.
        """
        started = self._now()
        due = self._owe_until(started)
        given_up = max(self._owed - STEP - LONGEST_LAG * self.speed, 0.0)
        self._owed -= given_up
        self._runs.append((started, due, given_up))
        while self._runs[0][0] < started - PACE_WINDOW:
            self._runs.popleft()
        steps = 0
        while self.is_behind and (not steps or self._now() - started < LONGEST_BURST):
            if not step():
                break
            self._owed -= STEP
            steps += 1
        return steps

    def skip(self) -> int:
        """Count off all the steps that are due, however many, for a world with nothing to do."""
        self._owe_until(self._now())
        self._runs.clear()
        steps, self._owed = divmod(max(self._owed, 0.0), STEP)
        return int(steps)

    def _owe_until(self, now: float) -> float:
        """Returns the simulated seconds that have come due since the last call."""
        due = 0.0 if self._last_run is None else (now - self._last_run) * self.speed
        self._last_run = now
        self._owed += due
        return due
