"""The recent past of a world, kept as occasional copies and the commands given between them.

Physics is deterministic, so any step can be reached again, bit for bit, by taking the copy before
it and playing forward. "The state at a step" always means after the commands given at that step.
"""

import time
from bisect import bisect_right
from collections.abc import Callable

from termbounce.sandbox.commands import Command
from termbounce.sandbox.state import STEP_RATE, State

PAST_STEPS = 90 * STEP_RATE  # active steps that the past reaches back, memory allowing
MEMORY_CAP = 128 * 2**20  # bytes, for all copies together
KEYFRAME_SHARE = 0.8  # of the cap; the rest is for waypoints
CLOSEST_KEYFRAMES = 60  # active steps: closer ones would cost memory and not feel any quicker
LONGEST_REPLAY = 0.4  # CPU seconds between keyframes, which bounds the wait for a step back


class History:
    """A world's present state, and the means to move it through time."""

    def __init__(
        self,
        state: State,
        memory_cap: int = MEMORY_CAP,
        cpu_time: Callable[[], float] = time.thread_time,
    ) -> None:
        self.state = state
        self.latest = self.now  # the furthest step reached in this future
        self._memory_cap = memory_cap
        self._cpu_time = cpu_time
        self._commands: dict[int, list[Command]] = {}
        self._keyframes: list[State] = []  # in order of step
        self._waypoints: list[State] = []  # extra copies just behind the present, while rewinding
        self._replay_cost = 0.0  # CPU seconds of work since the last keyframe

    @property
    def now(self) -> int:
        return _step_of(self.state)

    @property
    def earliest(self) -> int:
        return _step_of(self._keyframes[0]) if self._keyframes else self.now

    @property
    def nbytes(self) -> int:
        return _size_of(self._keyframes) + _size_of(self._waypoints)

    @property
    def is_at_rest(self) -> bool:
        """Whether nothing moves, and no recorded command lies ahead to change that."""
        return self.state.simulation.is_still and self._next_command_step() is None

    def do(self, command: Command) -> None:
        """Carry out a command now. In the past, that starts a new future."""
        if self.now < self.latest:
            self._forget_future()
        started = self._cpu_time()
        self._apply(command)
        self._commands.setdefault(self.now, []).append(command)
        self._replay_cost += self._cpu_time() - started

    def advance(self) -> None:
        """Take one step: along the recorded future if there is one, else into new time."""
        if self.now < self.latest:
            self._play_to(self.now + 1)
            return
        self._waypoints.clear()
        if self._is_keyframe_due():
            self._keep_keyframe()
        started = self._cpu_time()
        self.state.step()
        self._replay_cost += self._cpu_time() - started
        self.latest = self.now

    def rest(self, steps: int) -> None:
        """Let steps pass at the cost of one. Only while `is_at_rest`."""
        if self.now < self.latest:
            self._forget_future()  # which holds nothing but more of this rest
        if not self._keyframes:
            self._keep_keyframe()
        self.state.simulation.wait(steps)
        self.latest = self.now

    def go_to(self, step: int) -> None:
        """Move to a recorded step, or as near to it as the record reaches."""
        step = min(max(step, self.earliest), self.latest)
        if step == self.now:
            return
        self._waypoints = [copy for copy in self._waypoints if _step_of(copy) <= step]
        keyframe = self._keyframes[bisect_right(self._keyframes, step, key=_step_of) - 1]
        nearest = max([keyframe, *self._waypoints], key=_step_of)
        if not _step_of(nearest) <= self.now < step:
            self.state = nearest.copy()
            self._waypoints = [w for w in self._waypoints if _step_of(w) > _step_of(keyframe)]
        # Copies left at halving distances make a run of steps back cost a few steps each.
        while self.now < step:
            self._play_to((self.now + step + 1) // 2)
            if self.now < step and self._has_room_for_waypoint():
                self._waypoints.append(self.state.copy())

    def _play_to(self, step: int) -> None:
        while self.now < step:
            if self.state.simulation.is_still:
                self.state.simulation.wait(min(self._next_command_step() or step, step) - self.now)
            else:
                self.state.step()
            for command in self._commands.get(self.now, ()):
                self._apply(command)

    def _next_command_step(self) -> int | None:
        now = self.now
        return min((step for step in self._commands if step > now), default=None)

    def _apply(self, command: Command) -> None:
        command.apply(self.state)
        self.state.mark_active()

    def _forget_future(self) -> None:
        now = self.latest = self.now
        self._commands = {step: given for step, given in self._commands.items() if step <= now}
        # A copy of this very step goes too: it lacks the command that is about to be given.
        self._keyframes = [copy for copy in self._keyframes if _step_of(copy) < now]
        self._waypoints.clear()
        self._replay_cost = LONGEST_REPLAY

    def _is_keyframe_due(self) -> bool:
        if not self._keyframes or self._replay_cost >= LONGEST_REPLAY:
            return True
        affordable = KEYFRAME_SHARE * self._memory_cap / self.state.simulation.nbytes
        spacing = max(CLOSEST_KEYFRAMES, PAST_STEPS / affordable)
        return self.state.active_steps - self._keyframes[-1].active_steps >= spacing

    def _keep_keyframe(self) -> None:
        keyframes = self._keyframes
        room = KEYFRAME_SHARE * self._memory_cap - self.state.simulation.nbytes
        excess = _size_of(keyframes) - room
        while keyframes and excess > 0:
            excess -= keyframes.pop(0).simulation.nbytes
        keyframes.append(self.state.copy())
        horizon = self.state.active_steps - PAST_STEPS
        while len(keyframes) > 1 and keyframes[1].active_steps <= horizon:
            del keyframes[0]
        earliest = self.earliest
        self._commands = {step: given for step, given in self._commands.items() if step > earliest}
        self._replay_cost = 0.0

    def _has_room_for_waypoint(self) -> bool:
        return self.nbytes + self.state.simulation.nbytes <= self._memory_cap


def _step_of(state: State) -> int:
    return state.simulation.steps


def _size_of(states: list[State]) -> int:
    return sum(state.simulation.nbytes for state in states)
