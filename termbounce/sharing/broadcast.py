"""When the host reads its world out, and which guests get each frame."""

import asyncio
import time
from collections.abc import Callable

from termbounce.sandbox.sandbox import Sandbox
from termbounce.sharing.connection import Connection
from termbounce.sharing.readings import Reader

FRAME_GAP = 0.025  # s at least between frames; the runner makes steps for one every 0.033 s
URGENT_GAP = 0.05  # s at least between those that are sent early, to answer a key
SENDING_SHARE = 0.25  # of the host's time at most; a huge world has fewer frames
# Guests draw on the host's machine. Those of a crowd take turns, so many at each frame.
GUESTS_A_FRAME, MOST_TURNS = 15, 3
# A frame also has steps since the last, for trails, plots and the strobe: one in each turn while
# an instant is small, and then those of the usual strobe.
SMALL_INSTANT, LARGE_INSTANT = 8_000, 1_000_000  # bytes
STROBE = 6  # steps


class Broadcast:
    """A watcher of the sandbox. `before_frame` may change the world one last time."""

    def __init__(
        self,
        sandbox: Sandbox,
        guests: list[Connection],
        scene_name: Callable[[], str],
        before_frame: Callable[[], None],
    ) -> None:
        self.is_drag = False  # whether the change under way is one of many, and can wait
        self._sandbox, self._guests, self._before_frame = sandbox, guests, before_frame
        self._reader = Reader(sandbox, scene_name)
        self._keys = self._frames = self._instant_size = 0
        self._is_read = False  # whether the guests' last step will do for the present
        self._sent_headline: object = None
        self._timer: asyncio.TimerHandle | None = None
        self._next_frame = self._next_urgent = 0.0

    def on_start(self, is_new_scene: bool) -> None:
        self._reader.starts += 1
        self._reader.scenes += is_new_scene
        self._keys += 1
        self.note_change()

    def on_step(self) -> None:
        if not self._guests:
            return
        self._send_by(self._next_frame)
        size, step = self._instant_size, self._sandbox.history.now
        if size < LARGE_INSTANT and step % (self._turns if size < SMALL_INSTANT else STROBE) == 0:
            self._read()
        elif size >= SMALL_INSTANT or not self._sandbox.is_running:
            self._is_read = False

    def on_change(self) -> None:
        self._keys += not (self.is_drag or self._sandbox.is_down(0))
        self.note_change()

    def note_change(self) -> None:
        """For what a sandbox tells no watcher of, such as a pause."""
        if not self._guests:
            return
        self._is_read = False
        if self._headline != self._sent_headline:
            self._send_by(self._next_urgent)
        else:  # it can go with the next step
            self._send_by(self._next_frame + FRAME_GAP * self._sandbox.is_running)

    @property
    def _headline(self) -> object:
        """It changes when somebody has pressed a key, and waits to see the result."""
        sandbox = self._sandbox
        return self._keys, sandbox.is_stopped, sandbox.paused, sandbox.clock.speed, sandbox.guests

    @property
    def _turns(self) -> int:
        return min(1 + max(len(self._guests) - 1, 0) // GUESTS_A_FRAME, MOST_TURNS)

    def _read(self) -> None:
        if readers := [guest for guest in self._guests if guest.is_reading]:
            parts = self._reader.read()
            self._instant_size, self._is_read = len(parts[-1]), True
            for guest in readers:
                guest.steps.append(parts)

    def _send_by(self, due: float) -> None:
        if not self._timer or due < self._timer.when():
            self._cancel()
            self._timer = asyncio.get_running_loop().call_at(due, self.send_frame)

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def send_frame(self) -> None:
        self._before_frame()
        self._cancel()  # that may have asked for another frame
        started = time.monotonic()
        if is_urgent := self._headline != self._sent_headline:
            self._sent_headline, self._next_urgent = self._headline, started + URGENT_GAP
            self._reader.changes += 1
        if is_urgent or not self._is_read:
            self._read()
        self._send_steps(1 if is_urgent or not self._sandbox.is_running else self._turns)
        rested = started + (time.monotonic() - started) / SENDING_SHARE
        self._next_urgent = max(self._next_urgent, rested)
        self._next_frame = max(started + FRAME_GAP, rested)
        if any(guest.steps for guest in self._guests):
            self._send_by(self._next_frame + FRAME_GAP)

    def _send_steps(self, turns: int) -> None:
        self._frames += 1
        forces: dict[int | None, bytes] = {None: b""}
        for guest in self._guests[self._frames % turns :: turns]:
            if guest.steps:
                if (body := guest.inspected) is not None and body not in forces:
                    forces[body] = self._reader.forces(body)
                guest.send_frame(forces[body])
