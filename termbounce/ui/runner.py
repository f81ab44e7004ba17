"""The loop that keeps time: it steps the sandbox and says when to draw."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from termbounce.sandbox.sandbox import Sandbox

LONGEST_NAP = 0.05  # s: the physics keeps up however low --fps is
READOUT_TIME = 0.1  # s between updates of numbers and plots: nobody reads faster
BREATH = 0.004  # s left to keys between bursts of steps, however busy the physics is
KEY_BREATH = 0.05  # s left to the answer to a key in a slow step: a dialog takes many turns
BREATH_SHARE = 0.1  # of a long burst: a key that misses the breath waits out the next one


class Runner:
    """Sleeps while nothing moves, until the scene repeats. Call `wake` after every change."""

    def __init__(
        self,
        sandbox: Sandbox,
        fps: float,
        *,
        show_picture: Callable[[], None],
        show_readouts: Callable[[], None],
        repeat: Callable[[], None],
    ) -> None:
        self._sandbox = sandbox
        self._show_picture = show_picture
        self._show_readouts = show_readouts
        self._repeat = repeat
        self._frame_time = 1 / fps
        self._awake = asyncio.Event()

    def wake(self) -> None:
        self._awake.set()

    async def run(self) -> None:
        sandbox = self._sandbox
        while True:
            if sandbox.is_running:
                await self._run_until_still()
                self._show_picture()
                self._show_readouts()
            self._awake.clear()
            await self._wait()

    async def _wait(self) -> None:
        """Until woken. A pause is used to get ready for steps back, once the picture is out."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._sandbox.seconds_to_repeat):
                while self._sandbox.paused and not self._awake.is_set():
                    await asyncio.sleep(BREATH)
                    if not self._sandbox.history.prepare():
                        break
                await self._awake.wait()
        self._repeat_if_due()

    def _repeat_if_due(self) -> None:
        if (seconds := self._sandbox.seconds_to_repeat) is not None and seconds <= 0:
            self._repeat()

    async def _run_until_still(self) -> None:
        sandbox = self._sandbox
        shown = sandbox.revision
        next_frame = next_readout = monotonic()
        while sandbox.is_running:
            started = monotonic()
            sandbox.run_due()
            self._repeat_if_due()
            if (now := monotonic()) >= next_frame:
                next_frame = max(next_frame + self._frame_time, now)
                if sandbox.revision != shown:
                    shown = sandbox.revision
                    self._show_picture()
                    # Readouts go out with the nearest frame, so that they share its packet.
                    if now + self._frame_time / 2 >= next_readout:
                        next_readout = now + READOUT_TIME
                        self._show_readouts()
                    await asyncio.sleep(0)  # the frame is drawn now, and not during the breath
            nap = 0 if sandbox.clock.is_behind else min(next_frame - monotonic(), LONGEST_NAP)
            await asyncio.sleep(max(nap, BREATH, BREATH_SHARE * (now - started)))
            if self._awake.is_set() and sandbox.simulation.is_mid_step:
                await asyncio.sleep(KEY_BREATH)
            self._awake.clear()
