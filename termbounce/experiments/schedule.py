"""How a run goes through time: its steps, its samples and its end."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from termbounce.experiments.stopping import REST, Stop
from termbounce.physics.records import Event
from termbounce.physics.simulation import STEP_RATE, Simulation


class Schedule(NamedTuple):
    rate: float  # steps/s
    steps: int
    steps_between: int  # samples

    @classmethod
    def at_rate(cls, seconds: float, every: float, rate: float) -> Self:
        """Both times are rounded to whole steps, but never to none."""
        steps = max(round(seconds * rate), 1) if seconds else 0
        return cls(rate, steps, max(round(every * rate), 1))

    @classmethod
    def evenly(cls, seconds: float, every: float) -> Self:
        """Steps shortened from the usual to keep `every` exact, and whole intervals only."""
        steps_between = math.ceil(every * STEP_RATE - 1e-9)
        intervals = math.floor(seconds / every + 1e-9)
        return cls(steps_between / every, intervals * steps_between, steps_between)

    @property
    def seconds(self) -> float:
        return self.steps / self.rate

    @property
    def every(self) -> float:
        return self.steps_between / self.rate

    @property
    def samples(self) -> int:
        return math.ceil(self.steps / self.steps_between) + 1

    def rounding_of(self, every: float) -> str:
        """Words on what became of the interval that was asked for, if that changes the samples."""
        if math.isclose(every, self.every, rel_tol=1e-6) or every >= self.seconds:
            return ""
        return f"{every:g} is rounded to {self.every:.6g} s, since a step is 1/{self.rate:g} s"

    def run(
        self,
        simulation: Simulation,
        stop: Stop | None = None,
        on_event: Callable[[], None] | None = None,
    ) -> Iterator[bool]:
        """Take the steps. Before the first and after each, yields whether a sample is due.

        `on_event` is called in mid-step, once the event is in `simulation.events`.
        """

        def is_last(event: Event) -> bool:
            if on_event:
                on_event()
            return stop is not None and stop.awaits(event)

        watcher = is_last if on_event or (stop and stop.what != REST) else None
        dt = 1 / self.rate
        yield True
        is_sampled = True
        for step in range(1, self.steps + 1):
            rest = stop.rest_before(simulation.time + dt, dt) if stop else None
            if stop and rest is not None:
                stop.is_reached = True
                if rest > simulation.time:
                    simulation.step(rest - simulation.time, watcher)
                elif is_sampled:
                    return
                else:
                    simulation.events = []  # the last step's have been given out
                yield True
                return
            if simulation.step(dt, watcher) and stop:
                stop.is_reached = True
                yield True
                return
            is_sampled = step % self.steps_between == 0 or step == self.steps
            yield is_sampled
