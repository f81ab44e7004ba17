"""The sandbox: each key of the app is a method here."""

import math
import time

import numpy as np

from termbounce.physics.simulation import Simulation
from termbounce.sandbox import commands, spawning
from termbounce.sandbox.clock import Clock
from termbounce.sandbox.history import History
from termbounce.sandbox.series import TRACKED_BALLS, Series
from termbounce.sandbox.state import STEP_RATE, FrictionLaw, State
from termbounce.scene.limits import MAX_BALLS
from termbounce.scene.schema import Scene
from termbounce.scene.stretching import stretched

LONGEST_SKIP = 1.0  # CPU seconds that a jump may spend on time not simulated before
NEXT_FRICTION_LAW: dict[str, FrictionLaw] = {
    "none": "constant",
    "constant": "proportional",
    "proportional": "none",
    "mixed": "none",
}


class RefusalError(Exception):
    """Why a key could not do its job, in words for the user."""


class Sandbox:
    """A scene being played with. Every change to its world goes through the history."""

    def __init__(self, scene: Scene, aspect: float | None = None, paused: bool = False) -> None:
        self.paused = paused
        self.clock = Clock()
        self._is_held = False
        self.revision = 0  # rises with every change, so that observers can skip their work
        self.load(scene, aspect)

    def load(self, scene: Scene, aspect: float | None = None) -> None:
        """Start a scene on a canvas of this shape. If it raises, the old scene is untouched."""
        state = State.start(scene if aspect is None else stretched(scene, aspect))
        self.scene, self.aspect = scene, aspect
        self.history = History(state)
        self.series = Series()
        self.selected: int | None = 0
        self._reset_clock()
        self._note_change()

    def restart(self, aspect: float | None = None) -> None:
        self.load(self.scene, aspect)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def simulation(self) -> Simulation:
        return self.history.state.simulation

    # Time

    @property
    def seconds_rewound(self) -> float:
        return (self.history.latest - self.history.now) / STEP_RATE

    @property
    def is_stopped(self) -> bool:
        """Whether time stands still: paused, or held."""
        return self.paused or self._is_held

    @property
    def is_running(self) -> bool:
        """Whether the world needs ticks: time passes, and something can move."""
        return not self.is_stopped and not self.history.is_at_rest

    @property
    def is_resting(self) -> bool:
        """Whether time passes with nothing to show for it. It is counted by `catch_up`."""
        return not self.paused and self.history.is_at_rest

    @property
    def shown_step(self) -> int:
        """The present; in a rest, when that began, since the screen does not change during one."""
        return self.state.last_active_step if self.is_resting else self.history.now

    def tick(self) -> None:
        """Take the steps that the wall clock asks for."""
        if self.is_running:
            self.clock.run(self._advance)
        self.catch_up()

    def catch_up(self) -> None:
        """In a rest, bring the time up to the present."""
        if self.is_resting and not self._is_held and (steps := self.clock.skip()):
            self.history.rest(steps)

    def toggle_pause(self) -> None:
        self.catch_up()
        self.paused = not self.paused
        self._reset_clock()
        self.revision += 1

    def hold(self, is_held: bool) -> None:
        """Make time wait without a pause, as for a drag, or let it go on."""
        if is_held != self._is_held:
            self.catch_up()
            self._is_held = is_held
            self._reset_clock()
            if not self.paused:
                self.revision += 1

    def change_speed(self, notches: int) -> None:
        self.catch_up()
        self.clock.change_speed(notches)

    def travel(self, steps: int) -> None:
        """Pause, and move by a number of steps: back through the past, or forward."""
        if not self.paused:
            self.toggle_pause()
        history = self.history
        target = history.now + steps
        was_at_start = history.now == history.earliest
        history.go_to(target)
        self._note_change()
        deadline = time.thread_time() + LONGEST_SKIP
        while history.now < target and time.thread_time() < deadline:
            self._advance()
        if steps < 0 and was_at_start and history.now > 0:
            raise RefusalError("The recorded past ends here.")

    def rewind_to_impact(self) -> None:
        """Go to the step of the selected ball's last impact; from there, to the one before."""
        self.catch_up()
        if self._steps_since_impact() == 0:
            self.travel(-1)
        steps = self._steps_since_impact()
        if steps is None:
            raise RefusalError("The selected ball has no earlier impact.")
        if self.history.now - steps < self.history.earliest:
            raise RefusalError("Its last impact is further back than the recorded past.")
        self.travel(-steps)

    def _reset_clock(self) -> None:
        self.clock.stop()
        self.catch_up()  # in a rest, no tick would come to start it again

    def _steps_since_impact(self) -> int | None:
        row = self.selected_row
        if row is None or math.isnan(when := self.simulation.balls.impact_time[row]):
            return None
        return max(self.history.now - math.ceil(when * STEP_RATE), 0)

    # Gravity and materials

    def tilt_gravity(self, degrees: float) -> None:
        self._do(commands.SetGravity(self.state.gravity.tilted(degrees)))

    def strengthen_gravity(self, change: float) -> None:
        self._do(commands.SetGravity(self.state.gravity.strengthened(change)))

    def next_gravity(self) -> None:
        self._do(commands.SetGravity(self.state.gravity.next_preset()))

    def next_friction_law(self) -> None:
        self._do(commands.SetFrictionLaw(NEXT_FRICTION_LAW[self.state.friction_law]))

    def shift_bounce(self, change: float) -> None:
        self._do(commands.ShiftBounce(change))

    def switch_method(self) -> None:
        is_continuous = self.state.method == "continuous"
        self._do(commands.SetMethod("discrete" if is_continuous else "continuous"))

    # Balls

    def spawn(self, count: int = 1) -> None:
        self._spawn(spawning.anywhere(self.state, count))

    def spawn_at(self, point: complex, velocity: complex = 0j) -> None:
        self._spawn(spawning.near(self.state, point, velocity))

    def throw(self, ball_id: int, velocity: complex) -> None:
        if self.simulation.balls.row_of(ball_id) is not None:
            self._do(commands.Throw(ball_id, velocity))

    def remove_selected(self) -> None:
        if self.selected is not None:
            self._do(commands.Remove(self.selected))

    def clear(self) -> None:
        self._do(commands.Clear())

    # Selection

    @property
    def selected_row(self) -> int | None:
        return None if self.selected is None else self.simulation.balls.row_of(self.selected)

    def select(self, ball_id: int) -> None:
        self.selected = ball_id
        self._note_change()

    def select_next(self, places: int = 1) -> None:
        ids, row = self.simulation.balls.id, self.selected_row
        if row is not None:
            self.select(int(ids[(row + places) % len(ids)]))

    def ball_at(self, point: complex, margin: float) -> int | None:
        """The id of the ball nearest to a point, if its rim is within the margin."""
        balls = self.simulation.balls
        if not len(balls):
            return None
        gap = np.abs(balls.position - point) - balls.radius
        nearest = gap.argmin()
        return int(balls.id[nearest]) if gap[nearest] <= margin else None

    def rows_near_selected(self, count: int) -> slice:
        """At most `count` rows of the balls' arrays, with the selected ball in the middle."""
        total = len(self.simulation.balls)
        first = max(min((self.selected_row or 0) - count // 2, total - count), 0)
        return slice(first, min(first + count, total))

    def _spawn(self, command: commands.Spawn) -> None:
        before = len(self.simulation.balls)
        if before + command.count > MAX_BALLS:
            raise RefusalError(f"A scene holds at most {MAX_BALLS:,} balls.")
        self._do(command)
        added = len(self.simulation.balls) - before
        if added < command.count:
            raise RefusalError("There is no room for more balls.")
        if added == 1:
            self.select(int(self.simulation.balls.id[-1]))

    def _do(self, command: commands.Command) -> None:
        self.catch_up()
        self.history.do(command)
        self._note_change()

    def _advance(self) -> None:
        self.history.advance()
        self._note_change()

    def _note_change(self) -> None:
        if self.selected_row is None:
            ids = self.simulation.balls.id
            self.selected = int(ids[-1]) if len(ids) else None  # the newest is likely to last
        self.series.record(self.state, self.rows_near_selected(TRACKED_BALLS))
        self.revision += 1
