"""How a run goes through time: its steps, its samples and its end."""

import math
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, NamedTuple, Self

from termbounce.experiments.stopping import REST, Stop
from termbounce.physics.records import Event
from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.scene import limits
from termbounce.scene.errors import SceneError, span
from termbounce.scene.explanations import shown

# In seconds of play, which a scene's time_scale turns into simulated ones.
USUAL_SECONDS = 10.0
USUAL_EVERY = 0.1
SHORTEST_STEP = 1 / limits.MAX_STEP_RATE
RANGES = {
    "seconds": (0.0, limits.MAX_DURATION),
    "every": (SHORTEST_STEP, limits.MAX_DURATION),
    "dt": (SHORTEST_STEP, 1 / limits.MIN_STEP_RATE),
    "rate": (limits.MIN_STEP_RATE, limits.MAX_STEP_RATE),
}
ROUNDING_ERROR = 1e-9


def checked(name: str, value: Any, time_scale: float, prefix: str = "") -> float:
    """One of `RANGES`, which go with the time scale. An error calls it `prefix + name`."""
    scale, unit = (1 / time_scale, "steps a second") if name == "rate" else (time_scale, "s")
    lowest, highest = (end * scale for end in RANGES[name])
    is_number = isinstance(value, (float, Real)) and not isinstance(value, bool)  # float is quicker
    if is_number and lowest * (1 - ROUNDING_ERROR) <= value <= highest * (1 + ROUNDING_ERROR):
        return float(value)
    cure = f"Give a number {span(lowest, highest, unit)}."
    if is_number and 0 < value < math.inf:
        cure += " That range goes with [world] time_scale."
    raise SceneError(f"{shown(value)} will not do", place=prefix + name, cure=cure)


class Schedule(NamedTuple):
    dt: float  # s
    steps: int
    steps_between: int  # samples

    @classmethod
    def asked(
        cls, time_scale: float, seconds: Any, every: Any, rate: Any, prefix: str = ""
    ) -> Self:
        """None is the default. Both times are rounded to whole steps, but never to none."""

        def given(name: str, value: Any, usual: float) -> float:
            return usual * time_scale if value is None else checked(name, value, time_scale, prefix)

        seconds, every = (
            given("seconds", seconds, USUAL_SECONDS),
            given("every", every, USUAL_EVERY),
        )
        if rate is None:
            dt, rate = time_scale / STEP_RATE, STEP_RATE / time_scale
        else:
            dt = 1 / (rate := checked("rate", rate, time_scale, prefix))
        steps = max(round(seconds * rate), 1) if seconds else 0
        return cls(dt, steps, max(round(every * rate), 1))

    @classmethod
    def evenly(cls, time_scale: float, seconds: float, every: float) -> Self:
        """Steps shortened from the usual to keep `every` exact, and whole intervals only."""
        steps_between = math.ceil(every / time_scale * STEP_RATE - ROUNDING_ERROR)
        intervals = math.floor(seconds / every + ROUNDING_ERROR)
        return cls(every / steps_between, intervals * steps_between, steps_between)

    @property
    def seconds(self) -> float:
        return self.steps * self.dt

    @property
    def every(self) -> float:
        return self.steps_between * self.dt

    @property
    def samples(self) -> int:
        return math.ceil(self.steps / self.steps_between) + 1

    def rounding_of(self, every: float | None) -> str:
        """Words on what became of the interval that was asked for, if that changes the samples."""
        if every is None or every >= self.seconds:
            return ""
        if math.isclose(every, self.every, rel_tol=1e-5):  # the six digits shown might be the same
            return ""
        step = f"1/{1 / self.dt:g}" if 1e-6 < self.dt < 1 else f"{self.dt:g}"
        return f"{every:g} is rounded to {self.every:.6g} s, since a step is {step} s"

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
        dt, end = self.dt, simulation.time + self.seconds
        yield True
        is_sampled = True
        for step in range(1, self.steps + 1):
            rest = stop.rest_before(simulation.time + dt, dt, end) if stop else None
            if stop and rest is not None:
                stop.is_reached = True
                if is_later := rest > simulation.time:
                    simulation.step(rest - simulation.time, watcher)
                else:
                    simulation.events = []  # the last step's have been given out
                simulation.sleep()
                if is_sampled and not is_later:
                    return
                yield True
                return
            if simulation.step(dt, watcher) and stop:
                stop.is_reached = True
                yield True
                return
            is_sampled = step % self.steps_between == 0 or step == self.steps
            yield is_sampled
