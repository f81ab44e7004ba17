"""The recent past of a world, kept as occasional copies and the commands given between them.

Physics is deterministic, so any step can be reached again, bit for bit, by taking the copy before
it and playing forward. "The state at a step" always means after the commands given at that step.

Keyframes are the copies that span the whole past. Waypoints are closer ones, just behind the
present, which make a step back quick.
"""

import math
import time
from bisect import bisect_right, insort
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from termbounce.physics.simulation import STEP_RATE
from termbounce.sandbox.commands import Command
from termbounce.sandbox.state import State

PAST_STEPS = 90 * STEP_RATE  # active steps that the past reaches back, memory allowing
MEMORY_CAP = 128 * 2**20  # bytes, for all copies together
KEYFRAME_SHARE = 0.8  # of the cap; the rest is for waypoints
CLOSEST_KEYFRAMES = 60  # active steps: closer ones would cost memory and not feel any quicker
LONGEST_REPLAY = 0.4  # CPU seconds between keyframes, which bounds the wait for a jump back
QUICK_REPLAY = 0.008  # CPU seconds between waypoints: with the drawing, it fits in a frame
COPYING_SHARE = 0.1  # of the work, at most, goes into waypoints; a huge world has them far apart
LONGEST_CHORE = 0.05  # CPU seconds that `prepare` may keep a key waiting
QUICK_STEPS = 30  # behind the present, for which `prepare` lays waypoints
TRAILING_WAYPOINTS = 2  # kept while time runs on; they cover the first step back


@dataclass(slots=True)
class Copy:
    state: State
    quick_until: int  # the last step that is known to be a quick replay away from this copy

    @property
    def step(self) -> int:
        return self.state.simulation.steps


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
        self._keyframes: list[Copy] = []  # in order of step
        self._waypoints: list[Copy] = []  # likewise, and none after the present
        self._since_keyframe = 0.0  # CPU seconds of work
        self._since_copy = 0.0  # CPU seconds of work
        self._quick_replay = QUICK_REPLAY

    @property
    def now(self) -> int:
        return self.state.simulation.steps

    @property
    def previous(self) -> int:
        """The last step before the present that a replay can give."""
        return self.now - 1

    @property
    def earliest(self) -> int:
        return self._keyframes[0].step if self._keyframes else self.now

    @property
    def nbytes(self) -> int:
        return _size_of(self._keyframes) + _size_of(self._waypoints)

    @property
    def is_at_rest(self) -> bool:
        """Whether nothing moves, and no recorded command lies ahead to change that."""
        return self.state.is_still and not self.has_commands_ahead

    @property
    def has_commands_ahead(self) -> bool:
        return self.now < self.latest and self._command_step_after(self.now) is not None

    def do(self, command: Command) -> int | None:
        """Carry out a command now. In the past, that starts a new future."""
        has_copy = any(copy.step == self.now for copy in self._keyframes[-1:] + self._waypoints)
        if self.now < self.latest or has_copy:
            self._forget_future()
        started = self._cpu_time()
        result = _apply(command, self.state)
        self._commands.setdefault(self.now, []).append(command)
        self._count_work(started)
        return result

    def advance(self, deadline: float | None = None) -> bool:
        """Take one step: along the recorded future if there is one, else into new time.

        Returns whether it was done by the deadline. If not, the next call goes on with it.
        """
        now = self.now
        if not self.state.simulation.is_mid_step:
            self._keep_copy_if_due()
        started = self._cpu_time()
        self._play(self.state, now + 1, deadline)
        self._count_work(started)
        self.latest = max(self.latest, self.now)
        return self.now > now

    def back_out(self) -> None:
        """Give up the step that is under way, and stand at its start again."""
        now, state = self.now, self._copy_of(self._copy_before(self.now).state)
        while state.simulation.steps < now:
            self._play(state, now)
        self.state = state

    def rest(self, steps: int) -> None:
        """Let steps pass at the cost of one. Only while `is_at_rest`."""
        if self.now < self.latest:
            self._forget_future()  # which holds nothing but more of this rest
        if not self._keyframes:
            self._keep_keyframe()
        self.state.wait(steps)
        self.latest = self.now

    def go_to(self, step: int) -> None:
        """Move to a recorded step, or as near to it as the record reaches."""
        step = min(max(step, self.earliest), self.latest)
        if step == self.now:
            return
        oldest = self._keyframe_before(max(step - QUICK_STEPS, self.earliest)).step
        self._waypoints = [copy for copy in self._waypoints if oldest < copy.step <= step]
        start = self._copy_before(step)
        if start.step <= self.now < step:
            start, state = Copy(self.state, self.now), self.state
        else:
            state = self._copy_of(start.state)
        while not self._play_quickly(state, step, start):
            start = self._keep_waypoint(self._copy_of(state))
        self.state, self._since_copy = state, self._quick_replay

    def prepare(self) -> bool:
        """Do a little toward making the next steps back quick. Returns whether to call again."""
        step, first = self.now - 1, max(self.now - QUICK_STEPS, self.earliest)
        while step >= first and (start := self._copy_before(step)).quick_until >= step:
            step = start.step - 1
        if step < first or self._quick_replay > LONGEST_CHORE:
            return False
        state = self._copy_of(start.state)
        if self._play_quickly(state, step, start):
            return True
        has_room = self.nbytes + state.simulation.nbytes <= self._memory_cap
        if has_room:
            self._keep_waypoint(state)
        return has_room

    def replay(self, end: int, patience: float = math.inf) -> Iterator[State]:
        """A stretch of the past, from the last copy before the step `end`, if any, up to it.

        One throw-away state is given again and again: as it starts, and after each step or rest.
        It ends early at a step that takes more seconds than `patience`.
        """
        start = max(end - 1, self.earliest)
        state = (self._copy_before(start).state if self._keyframes else self.state).copy()
        yield state
        while state.simulation.steps < end:
            self._play(state, end, time.monotonic() + patience)
            if state.simulation.is_mid_step:
                return
            yield state

    def _play(self, state: State, limit: int, deadline: float | None = None) -> None:
        """One step or, in a rest, all of those up to the next command or the limit."""
        simulation = state.simulation
        if state.is_still:
            now = simulation.steps
            state.wait(min(self._command_step_after(now) or limit, limit) - now)
        else:
            state.step(deadline)
            if simulation.is_mid_step:
                return
        for command in self._commands.get(simulation.steps, ()):
            _apply(command, state)

    def _play_quickly(self, state: State, step: int, start: Copy) -> bool:
        """Play a copy of `start` toward a step for a short while. Returns whether it got there."""
        deadline = self._cpu_time() + self._quick_replay
        while state.simulation.steps < step:
            self._play(state, step)
            if self._cpu_time() >= deadline:
                break
        start.quick_until = max(start.quick_until, state.simulation.steps)
        return state.simulation.steps == step

    def _command_step_after(self, step: int) -> int | None:
        return min((later for later in self._commands if later > step), default=None)

    def _count_work(self, started: float) -> None:
        work = self._cpu_time() - started
        self._since_keyframe += work
        self._since_copy += work

    def _forget_future(self) -> None:
        now = self.latest = self.now
        self._commands = {step: given for step, given in self._commands.items() if step <= now}
        # A copy of this very step goes too: it lacks the command that is about to be given.
        self._keyframes = [copy for copy in self._keyframes if copy.step < now]
        self._waypoints = [copy for copy in self._waypoints if copy.step < now]
        self._since_keyframe = math.inf

    # The copies

    def _copy_before(self, step: int) -> Copy:
        """The latest one that is not after the step."""
        waypoints = (copy for copy in self._waypoints if copy.step <= step)
        return max((self._keyframe_before(step), *waypoints), key=_step_of)

    def _keyframe_before(self, step: int) -> Copy:
        return self._keyframes[bisect_right(self._keyframes, step, key=_step_of) - 1]

    def _copy_of(self, state: State) -> State:
        started = self._cpu_time()
        copy = state.copy()
        self._quick_replay = max(QUICK_REPLAY, (self._cpu_time() - started) / COPYING_SHARE)
        return copy

    def _keep_copy_if_due(self) -> None:
        if self.now == self.latest and self._is_keyframe_due():
            self._keep_keyframe()
        elif self._since_copy >= self._quick_replay:
            del self._waypoints[: 1 - TRAILING_WAYPOINTS]
            self._keep_waypoint(self._copy_of(self.state))
            self._since_copy = 0.0

    def _is_keyframe_due(self) -> bool:
        if not self._keyframes or self._since_keyframe >= max(LONGEST_REPLAY, self._quick_replay):
            return True
        steps = self.state.active_steps - self._keyframes[-1].state.active_steps
        if steps < CLOSEST_KEYFRAMES:
            return False
        affordable = KEYFRAME_SHARE * self._memory_cap / self.state.simulation.nbytes
        return steps >= PAST_STEPS / affordable

    def _keep_keyframe(self) -> None:
        keyframes = self._keyframes
        room = KEYFRAME_SHARE * self._memory_cap - self.state.simulation.nbytes
        excess = _size_of(keyframes) - room
        while keyframes and excess > 0:
            excess -= keyframes.pop(0).state.simulation.nbytes
        keyframes.append(Copy(self._copy_of(self.state), self.now))
        horizon = self.state.active_steps - PAST_STEPS
        while len(keyframes) > 1 and keyframes[1].state.active_steps <= horizon:
            del keyframes[0]
        earliest = self.earliest
        self._commands = {step: given for step, given in self._commands.items() if step > earliest}
        self._waypoints = [copy for copy in self._waypoints if copy.step > earliest]
        self._since_keyframe = self._since_copy = 0.0
        self._trim_waypoints()

    def _keep_waypoint(self, state: State) -> Copy:
        waypoint = Copy(state, state.simulation.steps)
        insort(self._waypoints, waypoint, key=_step_of)
        self._trim_waypoints()
        return waypoint

    def _trim_waypoints(self) -> None:
        while self._waypoints and self.nbytes > self._memory_cap:
            del self._waypoints[0]


def _apply(command: Command, state: State) -> int | None:
    state.mark_active()
    return command.apply(state)


def _step_of(copy: Copy) -> int:
    return copy.step


def _size_of(copies: list[Copy]) -> int:
    return sum(copy.state.simulation.nbytes for copy in copies)
