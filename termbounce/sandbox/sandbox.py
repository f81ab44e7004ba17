"""A running world: its scene, its history and its clock. Any number of viewers may watch it."""

import time
from typing import Protocol

from msgspec.structs import replace

from termbounce.moment import scene_at
from termbounce.physics.arrays import Vectors
from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.render.overlays import Pointer
from termbounce.sandbox.calls import Retune
from termbounce.sandbox.clock import Clock
from termbounce.sandbox.commands import Command, Gesture, LetGo, Move, RefusalError
from termbounce.sandbox.history import History
from termbounce.sandbox.previews import PREVIEW_BUDGET, path_of_throw
from termbounce.sandbox.referee import begin_game
from termbounce.sandbox.script import Script
from termbounce.sandbox.sliders import Slider, sliders_of
from termbounce.sandbox.state import State
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import with_points
from termbounce.scene.overrides import moves_the_start, with_param
from termbounce.scene.schema import REPEATED_TABLES, Point, Scene
from termbounce.scene.stretching import stretched

LONGEST_SKIP = 1.0  # CPU seconds that a jump may spend on time not simulated before
SLICE = 0.02  # s: a slower step is taken in parts, so that keys are answered in between
SLICES_UNSEEN = 20  # of one step, between pictures of it
MOST_SEARCHED_SLICES = 20  # of one step; a search through slower ones would only run out of time


class Watcher(Protocol):
    """Hears of every change: a `Viewer`, or the broadcast to guests."""

    def on_start(self, is_new_scene: bool) -> None:
        """The world has started afresh, with a new history."""

    def on_step(self) -> None: ...

    def on_change(self) -> None:
        """A command has been done, or time has jumped."""


class Sandbox:
    """Every change to the world is a command, given to `do` and kept by the history."""

    def __init__(self, scene: Scene, aspect: float | None = None, paused: bool = False) -> None:
        self.paused = paused
        self.clock = Clock()
        self.revision = 0  # rises with every change, so that observers can skip their work
        self.watchers: list[Watcher] = []
        self.pointers: dict[int, Pointer] = {}  # by hand
        self.guests: int | None = None  # how many have joined, if it is shared
        self.scene = Scene()
        self.script: Script | None = None
        self._is_held = False
        self.load(scene, aspect)

    def load(self, scene: Scene, aspect: float | None = None) -> None:
        """Start a scene on a canvas of this shape. If it raises, the old scene is untouched."""
        state = State.start(scene, aspect)
        if not scene.view.speed == self.scene.view.speed == 1:  # else the user's choice stays
            self.clock.set_speed(scene.view.speed)
        self.end_script()
        self.repeat = scene.view.repeat
        self._start(state, aspect, is_new_scene=True)

    def follow(self, script: Script) -> None:
        """Play a program's world in place of the scene's own, until another scene is loaded."""
        self.script, self.repeat = script, None
        self.restart()
        script.attach(self)

    def end_script(self) -> None:
        """The program gets its world back, as it is now."""
        if self.script:
            self.catch_up()
            self._settle()
            self._let_go()
            self.script.attach(None)
            self.script = None

    def restart(self, aspect: float | None = None) -> None:
        """With the params as the sliders have them."""
        state = self.script.start() if self.script else State.start(self.state.scene, aspect)
        self._start(state, aspect, is_new_scene=False)

    def reshape(self, aspect: float) -> None:
        """Fit a stretched scene to another canvas. Play is kept, but its past is not."""
        if self.script or not self.scene.world.stretch or aspect == self.aspect:
            return
        if not self.is_touched and not (self.paused and self.history.latest):
            self.restart(aspect)
            return
        if self.state.game:  # its serves are in the scene that it started from
            return
        self._settle()
        old, size = self.state, stretched(self.state.scene, aspect).world.size
        state = State.start(_resized(scene_at(old.simulation), size))
        state.scene, state.gravity = old.scene, old.gravity
        state.traits = old.traits
        self._start(state, aspect, is_new_scene=False, is_touched=self.is_touched)

    def _start(
        self, state: State, aspect: float | None, is_new_scene: bool, is_touched: bool = False
    ) -> None:
        begin_game(state)
        self.scene, self.aspect = state.scene, aspect
        self.history = History(state)
        self.is_touched = is_touched  # whether anyone has changed the world since it started
        self._failure: str | None = None  # why the last step could not be taken
        self._moves: dict[int, Move] = {}  # by hand: the latest of those that wait for a step's end
        self._slices = self._last_slices = 0  # of the step under way, and of the one before
        self._reset_clock()
        self.revision += 1
        for watcher in self.watchers:
            watcher.on_start(is_new_scene)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def simulation(self) -> Simulation:
        return self.history.state.simulation

    @property
    def trouble(self) -> str | None:
        """A sentence on what has no solution, or why time has stopped."""
        return self._failure or self.simulation.trouble

    @property
    def sliders(self) -> list[Slider]:
        return sliders_of(self.state.scene)

    # Changes

    def do(self, command: Command, hand: int | None = 0) -> int | None:
        """Carry out the command of a person or, with no hand, one that does not count as play.

        Returns what its `apply` returns, and raises what its `check` raises.
        """
        if isinstance(command, Gesture):
            command = replace(command, hand=hand)
            if isinstance(command, Move | LetGo) and not self.is_down(command.hand):
                return None
            if isinstance(command, Move) and self.simulation.is_mid_step:
                self._moves[command.hand] = command  # a stream of them must not hold up time
                return None
        self.catch_up()
        if command.is_idle(self.state):
            return None
        self._settle()
        command.check(self.state)
        self._failure = None
        if self.history.now < self.history.latest:
            self._let_go()  # the recorded release is in the future that this command replaces
        result = self.history.do(command)
        self.is_touched |= hand is not None
        self._note_change()
        return result

    def set_param(self, name: str, value: float) -> None:
        """In the running world if it can take the change, and else by a restart."""
        before = self.state.scene
        if any(param.name == name and param.value == value for param in before.params):
            return
        scene = with_param(before, name, value)
        is_reshaped = before.world.stretch != self.simulation.scene.world.stretch
        if not moves_the_start(before, scene) and not is_reshaped:
            self.do(Retune(scene, self.aspect), hand=None)
        elif self.script:
            raise RefusalError("That would restart the program's world.")
        else:
            self._start(State.start(scene, self.aspect), self.aspect, is_new_scene=False)
        self.repeat = self.repeat and scene.view.repeat

    def preview(self, start: complex, body: int | None, velocity: complex) -> Vectors:
        """The path of a throw."""
        return path_of_throw(self.state, start, body, velocity, PREVIEW_BUDGET)

    def is_down(self, hand: int) -> bool:
        """Whether a hand pours or holds now. Those of the past are only a recording."""
        return self.history.now == self.history.latest and hand in self.state.hands_down

    def _let_go(self) -> None:
        for hand in self.state.hands_down:
            self.history.do(LetGo(hand=hand))

    def point(self, hand: int, pointer: Pointer | None) -> None:
        """Show everyone where a person points. It changes nothing, and is not recorded."""
        if pointer != self.pointers.pop(hand, None):
            self.revision += 1
        if pointer:
            self.pointers[hand] = pointer

    def leave(self, hand: int) -> None:
        """A person has gone."""
        self.do(LetGo(), hand)
        self.point(hand, None)

    def _note_change(self) -> None:
        self.revision += 1
        for watcher in self.watchers:
            watcher.on_change()

    # Time

    @property
    def seconds_rewound(self) -> float:
        return (self.history.latest - self.history.now) * self.state.dt

    @property
    def is_stopped(self) -> bool:
        """Whether time stands still: paused, or held."""
        return self.paused or self._is_held

    @property
    def is_running(self) -> bool:
        """Whether the world needs `run_due`: time passes, and something can move."""
        return self.simulation.is_mid_step or not (self.is_stopped or self.history.is_at_rest)

    @property
    def is_resting(self) -> bool:
        """Whether time passes with nothing to show for it. It is counted by `catch_up`."""
        return not self.paused and self.history.is_at_rest

    @property
    def shown_step(self) -> int:
        """The present step or, in a rest, its first: the screen does not change during one."""
        return self.state.last_active_step if self.is_resting else self.history.now

    @property
    def repeats_at(self) -> float | None:
        """The time when the scene starts again. None once someone has changed the world."""
        return None if self.is_touched else self.repeat

    @property
    def seconds_to_repeat(self) -> float | None:
        """On the wall clock, and not above 0 once it is due. None if it is not coming."""
        if self.repeats_at is None or self.is_stopped:
            return None
        self.catch_up()
        return (self.repeats_at - self.simulation.time) / (self.clock.speed * self.state.time_scale)

    def check_searchable(self) -> None:
        """Raises RefusalError if a search for an impact would hold up the keys for nothing."""
        if max(self._slices, self._last_slices) > MOST_SEARCHED_SLICES:
            raise RefusalError("These steps are too slow to be searched for an impact.")

    def run_due(self) -> None:
        """Take the steps that the wall clock asks for."""
        if self.is_stopped and self.simulation.is_mid_step:
            self._advance()  # the step that `travel` has begun
        elif self.is_running:
            self.clock.run(self._advance)
        self.catch_up()

    def catch_up(self) -> None:
        """In a rest, bring the time up to the present."""
        if self.is_resting and not self._is_held and (steps := self.clock.skip()):
            self.history.rest(steps)

    def toggle_pause(self) -> None:
        self.catch_up()
        self._settle()
        self.paused = not self.paused
        self._reset_clock()
        self.revision += 1

    def pause(self) -> None:
        if not self.paused:
            self.toggle_pause()

    def hold(self, is_held: bool) -> None:
        """Make time wait without a pause, as for an aim, or let it go on."""
        if is_held != self._is_held:
            self.catch_up()
            self._settle()
            self._is_held = is_held
            self._reset_clock()
            if not self.paused:
                self.revision += 1

    def change_speed(self, notches: int) -> None:
        self.catch_up()
        self.clock.change_speed(notches)

    def skip(self, steps: int) -> None:
        """`travel` for a key. Seconds back count from a game's ending, however long ago that is."""
        if steps <= -STEP_RATE and (ended_at := self.state.game_ended_at) is not None:
            self.catch_up()
            steps -= self.history.now - ended_at
        self.travel(steps)

    def travel(self, steps: int) -> None:
        """Pause, and move by a number of steps: back through the past, or forward."""
        self.pause()
        history = self.history
        if steps <= 0:
            self._settle()
        if steps < 0 and history.now == history.latest:
            self._let_go()
        target = history.now + steps
        was_at_start = history.now == history.earliest
        history.go_to(target)
        if steps < 0:
            self._slices = self._last_slices = 0
        self._note_change()
        deadline = time.thread_time() + LONGEST_SKIP
        while history.now < target and time.thread_time() < deadline and self._advance_if_quick():
            pass
        self._note_change()
        if steps < 0 and was_at_start and history.now > 0:
            raise RefusalError("The recorded past ends here.")

    def _advance(self) -> bool:
        """Take a step, or a slice of a slow one. Returns whether it is done."""
        history = self.history
        is_new = history.now == history.latest
        try:
            is_done = history.advance(time.monotonic() + SLICE)
        except SceneError as failure:
            history.back_out()
            self._failure, self.paused = str(failure), True
            self._note_change()
            return False
        self._slices += 1
        if is_done:
            self._slices, self._last_slices = 0, self._slices
        self.revision += self._slices % SLICES_UNSEEN == 0
        if is_done:
            self._failure = None
            for watcher in self.watchers:
                watcher.on_step()
            self._move_hands()
            if self.script and is_new:
                self.script.after_step(self.simulation.events)
        return is_done

    def _advance_if_quick(self) -> bool:
        """A slow step is left under way, for `run_due` to finish."""
        deadline = time.thread_time() + LONGEST_SKIP / 40
        while not self._advance():
            if self._failure or time.thread_time() > deadline:
                return False
        return True

    def _settle(self) -> None:
        """Stand between steps: finish the one under way if that is quick, or else give it up."""
        if self.simulation.is_mid_step and not self._advance() and self.simulation.is_mid_step:
            self.history.back_out()
            self._note_change()
            self._move_hands()

    def _move_hands(self) -> None:
        while self._moves:
            hand, move = self._moves.popitem()
            self.do(move, hand)

    def _reset_clock(self) -> None:
        self.clock.stop()
        self.catch_up()  # in a rest, nothing else would start it again


def _resized(scene: Scene, size: Point) -> Scene:
    """With all its places moved in proportion."""
    width, height = scene.world.size

    def moved(point: Point) -> Point:
        return point[0] * size[0] / width, point[1] * size[1] / height

    tables = {
        kind: tuple(with_points(table, moved) for table in getattr(scene, kind))
        for kind in REPEATED_TABLES
    }
    return replace(scene, world=replace(scene.world, size=size), **tables)
