"""The sandbox: each key of the app is a method here."""

import time

import numpy as np
from msgspec.structs import replace

from termbounce.physics.records import Event
from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.sandbox import commands, impacts, spawning, viewing
from termbounce.sandbox.clock import Clock
from termbounce.sandbox.history import History
from termbounce.sandbox.series import TRACKED_BALLS, Series
from termbounce.sandbox.state import FrictionLaw, State
from termbounce.sandbox.tracks import Plan, Track
from termbounce.scene.limits import MAX_ATTRACTING, MAX_BALLS
from termbounce.scene.schema import Drive, Scene, Side, View
from termbounce.scene.stretching import stretched

BALLS_PER_RECORD = 5_000  # for each so many balls, the plots' records are a step further apart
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
        self.scene, self.view = Scene(), View()
        self.selected: int | None = None  # a ball's id
        self.trails: Track | None = None
        self.ghosts: Track | None = None
        self.load(scene, aspect)

    def load(self, scene: Scene, aspect: float | None = None) -> None:
        """Start a scene on a canvas of this shape. If it raises, the old scene is untouched."""
        self._start(scene, aspect)
        self.view = viewing.opening_view(self.view, self.scene.view, scene.view)
        self.scene = scene
        self.controls = _controls_of(scene)
        self.clock.set_speed(self.view.speed)
        self.selected = self._ball_named(scene.view.select)
        self._keeps_a_selection = scene.view.select != ""
        self._note_change()

    def restart(self, aspect: float | None = None) -> None:
        """The world starts again, and the view of it stays."""
        self._start(self.scene, aspect)
        if self.selected_row is None and self._keeps_a_selection:
            self.selected = self._ball_named(self.scene.view.select)
        self._note_change()

    def _start(self, scene: Scene, aspect: float | None) -> None:
        state = State.start(scene if aspect is None else stretched(scene, aspect))
        self.aspect = aspect
        self.history = History(state)
        self.series = Series()
        self.trails = self.ghosts = None
        self.is_touched = False  # whether the user has changed the world since it started
        self._reset_clock()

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

    @property
    def repeats_at(self) -> float | None:
        """The time when the scene starts again. A world that the user has changed is theirs."""
        return None if self.is_touched else self.view.repeat

    @property
    def seconds_to_repeat(self) -> float | None:
        """On the wall clock, and not above 0 once it is due. None if it is not coming."""
        if self.repeats_at is None or self.is_stopped:
            return None
        self.catch_up()
        return (self.repeats_at - self.simulation.time) / self.clock.speed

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
        self.view = replace(self.view, speed=self.clock.speed)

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
        self._note_change()
        if steps < 0 and was_at_start and history.now > 0:
            raise RefusalError("The recorded past ends here.")

    def rewind_to_impact(self) -> None:
        """Go to the step of the last impact or gate crossing; from there, to the one before."""
        self.catch_up()
        sighting = self._last_sighting(self.history.now - 1, ("impact", "tunnel", "gate"))
        self.travel(sighting.step - self.history.now)

    def last_impact(self) -> tuple[Simulation, Event]:
        """Pause, and give the last impact with a copy of the world at its instant."""
        self.catch_up()
        sighting = self._last_sighting(self.history.now, ("impact", "tunnel"))
        self.travel(0)
        return impacts.stand_at(self.history, sighting)

    def _last_sighting(self, end: int, kinds: tuple[str, ...]) -> impacts.Sighting:
        """Of the selected ball or else of any, which is then selected."""
        sighting = impacts.last_sighting(self.history, end, self.selected, kinds)
        if sighting is None:
            subject = "There is" if self.selected is None else "The selected ball has"
            raise RefusalError(f"{subject} no earlier impact in the recorded past.")
        if self.selected is None:
            self.selected = sighting.event.ball
        return sighting

    def _reset_clock(self) -> None:
        self.clock.stop()
        self.catch_up()  # in a rest, no tick would come to start it again

    # The player's keys

    def press(self, side: Side) -> None:
        if side not in self.controls:
            raise RefusalError("Nothing in this scene moves with that key.")
        self._do(commands.Press(side))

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

    @property
    def most_balls(self) -> int:
        return MAX_ATTRACTING if self.scene.world.attraction else MAX_BALLS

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

    def select(self, ball_id: int | None) -> None:
        self.selected, self._keeps_a_selection = ball_id, ball_id is not None
        self._note_change()

    def select_next(self, places: int = 1) -> None:
        ids, row = self.simulation.balls.id, self.selected_row
        if len(ids):
            row = min(places, 0) if row is None else row + places
            self.select(int(ids[row % len(ids)]))

    def select_if_none(self) -> None:
        """For a view of the selected ball, which would otherwise open empty."""
        if self.selected_row is None:
            self.select_next()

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

    def _ball_named(self, name: str | None) -> int | None:
        """The first ball of that name or, without a name, the first of all."""
        if not name:
            return 0 if name is None else None
        labels, balls = self.simulation.labels, self.simulation.balls
        numbers = [number for number, label in enumerate(labels) if label.name == name]
        ids = balls.id[np.isin(balls.label, numbers)]
        return int(ids[0]) if len(ids) else None

    # The view

    def look(self, view: View) -> None:
        self.view = view
        self._update_tracks()

    def toggle(self, flag: str) -> None:
        """Turn one of the view's switches on or off."""
        self.look(replace(self.view, **{flag: not getattr(self.view, flag)}))

    def toggle_forces(self) -> None:
        are_shown = self.view.forces and self.selected_row is not None
        self.select_if_none()
        self.look(replace(self.view, forces=not are_shown))

    def toggle_trails(self) -> None:
        self.look(viewing.with_trails_toggled(self.view, self.scene.view))

    def _update_tracks(self) -> None:
        self.trails = self._updated(self.trails, viewing.trail_plan(self.view, self.selected))
        self.ghosts = self._updated(self.ghosts, viewing.ghost_plan(self.view))

    def _updated(self, track: Track | None, plan: Plan | None) -> Track | None:
        if plan is None:
            return None
        if track is None or track.plan != plan:
            track = Track(plan, self.history)
        track.update(self.shown_step)
        return track

    # Changes

    def _spawn(self, command: commands.Spawn) -> None:
        before = len(self.simulation.balls)
        if before + command.count > self.most_balls:
            raise RefusalError(f"This scene holds at most {self.most_balls:,} balls.")
        self._do(command)
        added = len(self.simulation.balls) - before
        if added < command.count:
            raise RefusalError("There is no room for more balls.")
        if added == 1:
            self.select(int(self.simulation.balls.id[-1]))

    def _do(self, command: commands.Command) -> None:
        self.catch_up()
        self.history.do(command)
        self.is_touched = True
        self._note_change()

    def _advance(self) -> None:
        self.history.advance()
        state = self.state
        if state.active_steps % (1 + len(state.simulation.balls) // BALLS_PER_RECORD):
            self.series.skip(state)
            self._update_tracks()
            self.revision += 1
        else:
            self._note_change()

    def _note_change(self) -> None:
        if self._keeps_a_selection and self.selected_row is None:
            ids = self.simulation.balls.id
            self.selected = int(ids[-1]) if len(ids) else None  # the newest is likely to last
        self.series.record(self.state, self.rows_near_selected(TRACKED_BALLS))
        self._update_tracks()
        self.revision += 1


def _controls_of(scene: Scene) -> dict[Side, Drive]:
    """The player's keys that move something in the scene, and how."""
    controls: dict[Side, Drive] = {}
    for motion in (surface.motion for surface in scene.surfaces if surface.motion):
        if motion.drive == "flip":
            controls[motion.key] = "flip"
        elif motion.drive == "steer":
            controls["left"] = controls["right"] = "steer"
    return controls
