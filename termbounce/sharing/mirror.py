"""A guest's copy of the host's sandbox. It runs no physics, and passes every change to the host."""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np

from termbounce.physics.arrays import Vectors
from termbounce.render.overlays import Pointer
from termbounce.samples import pair
from termbounce.sandbox import commands
from termbounce.sandbox.clock import Clock
from termbounce.sandbox.commands import Command
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.state import State
from termbounce.scene.schema import Scene
from termbounce.sharing import messages
from termbounce.sharing.messages import LONGEST_TRAVEL, Request, Trajectory
from termbounce.sharing.readings import (
    Forces,
    Instant,
    Roster,
    Scenery,
    Setting,
    Ties,
)
from termbounce.sharing.reflection import Lasting, Reflection

MOST_REMEMBERED = 600  # instants, from which a trail that is turned on gets its past
MEMORY_CAP = 8 * 2**20  # bytes, for those

Reading = Setting | Scenery | Ties | Roster | Instant | Forces | Trajectory


class Memory:
    """Stands in for the `History`: the last instants that were received."""

    def __init__(self) -> None:
        self.latest = 0
        self.is_at_rest = False
        self._states: dict[int, State] = {}  # by step, in order

    def add(self, state: State) -> None:
        states, self.state, self.now = self._states, state, state.simulation.steps
        while states and next(reversed(states)) >= self.now:  # after a rewind
            states.popitem()
        self.previous = next(reversed(states), self.now - 1)
        states[self.now] = state
        room = min(MOST_REMEMBERED, MEMORY_CAP // (state.simulation.nbytes + 1))
        while len(states) > max(room, 2):
            del states[self.earliest]

    @property
    def earliest(self) -> int:
        return next(iter(self._states))

    def replay(self, end: int, patience: float = 0.0) -> Iterator[State]:
        if end in self._states:
            yield self._states[end]


class HostsClock(Clock):
    pace = 1.0


class Mirror(Sandbox):
    """It shows an empty world until `take` has had an instant."""

    def __init__(self, hand: int, send: Callable[[Request], None]) -> None:
        super().__init__(Scene())
        self.clock: HostsClock = HostsClock()
        self.scene_name = ""
        self.scenes = 0  # that the host has opened
        self.changes = 0  # rises when the numbers on the screen should not wait their turn
        self._hand, self._send = hand, send
        self._lasting = Lasting(self._forces_on)
        self._memory = Memory()
        self._started: Setting | None = None
        self._instant: Instant | None = None
        self._forces = Forces(-1, {}, [])
        self._is_down = False
        self._path: Vectors = np.zeros(0, complex)
        self._previewed: object = None
        self._awaits_path = False

    # From the host

    @property
    def has_world(self) -> bool:
        return self._instant is not None

    def take(self, reading: Reading) -> None:
        match reading:
            case Instant():
                self._take_instant(reading)
            case Forces():
                if reading.body == self._forces.body:
                    self.changes += not self._forces.by_kind and bool(reading.by_kind)
                    self._forces = reading
            case Trajectory():
                self._path, self._awaits_path = np.array(reading.points, complex), False
            case _:
                self._lasting.take(reading)
        self.revision += 1

    def _take_instant(self, instant: Instant) -> None:
        setting, started, before = self._lasting.setting, self._started, self._instant
        is_restarted = not started or setting.starts != started.starts
        if is_restarted:
            self._memory = Memory()
            self.history = cast(Any, self._memory)
        self._started, self._instant = setting, instant
        self._memory.add(self._state_at(instant))
        self._memory.latest, self._memory.is_at_rest = instant.latest, instant.is_at_rest
        self.scene, self.scene_name, self.guests = setting.scene, setting.name, instant.guests
        self.scenes = setting.scenes
        self.paused, self._is_held = instant.paused, instant.is_stopped
        self.clock.speed, self.clock.pace = instant.speed, instant.pace
        self.repeat, self.is_touched = instant.repeats_at, instant.is_touched
        own = self.pointers.get(self._hand)  # the host's idea of it is a round trip old
        self.pointers = {hand: at for hand, at in instant.pointers.items() if hand != self._hand}
        self.pointers |= {self._hand: own} if own else {}
        self.changes += not before or instant.changes != before.changes
        if is_restarted or (before and instant.steps < before.steps):
            self._is_down = False  # the host has let go of every hand
        for watcher in self.watchers:
            if is_restarted:
                watcher.on_start(is_new_scene=not started or setting.scenes != started.scenes)
            elif before and instant.steps > before.steps:
                watcher.on_step()
            else:
                watcher.on_change()

    def _state_at(self, instant: Instant) -> State:
        return State(
            scene=self._lasting.setting.scene,
            simulation=cast(Any, Reflection(self._lasting, instant)),
            builder=cast(Any, None),
            gravity=instant.strength_and_tilt,
            traits=self._lasting.roster.traits,
            game=instant.game,
            effects={("ring", number): ring for number, ring in enumerate(instant.rings)},
            active_steps=instant.active_steps,
            last_active_step=instant.last_active_step,
            thrown_at=instant.thrown_at,
        )

    def catch_up(self) -> None:
        """The host keeps the time."""

    # To the host

    def do(self, command: Command, hand: int | None = 0) -> None:
        """What it does comes with a later instant, and a refusal as a message."""
        if isinstance(command, commands.Pour | commands.Grab | commands.LetGo):
            self._is_down = not isinstance(command, commands.LetGo)
        self._send(messages.Do(cast(commands.Play, command)))

    def is_down(self, hand: int) -> bool:
        return self._is_down

    def point(self, hand: int, pointer: Pointer | None) -> None:
        if pointer != self.pointers.get(hand):
            super().point(hand, pointer)
            if pointer:
                self._send(messages.Point(pair(pointer.at), cast(Any, pointer.tool), pointer.reach))
            else:
                self._send(messages.Point(None))

    def preview(self, start: complex, body: int | None, velocity: complex) -> Vectors:
        """The last path that the host gave. One request at a time keeps it up to date."""
        request = messages.Preview(pair(start), body, pair(velocity))
        if not self._awaits_path and self._previewed != (request, self.state.active_steps):
            self._previewed, self._awaits_path = (request, self.state.active_steps), True
            self._send(request)
        return self._path

    def _forces_on(self, body: int) -> Forces:
        if body != self._forces.body:
            self._forces = Forces(body, {}, [])
            self._send(messages.Inspect(body))
        return self._forces

    def toggle_pause(self) -> None:
        self._send(messages.Pause(not self.paused))

    def travel(self, steps: int) -> None:
        self._send(messages.Travel(min(max(steps, -LONGEST_TRAVEL), LONGEST_TRAVEL)))

    def change_speed(self, notches: int) -> None:
        self._send(messages.ChangeSpeed(1 if notches > 0 else -1))

    def restart(self, aspect: float | None = None) -> None:
        self._send(messages.Restart())

    def set_param(self, name: str, value: float) -> None:
        self._send(messages.Slide(name, value))
