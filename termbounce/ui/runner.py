"""The loop that keeps time: it steps the sandbox and says when to draw."""

import asyncio
import itertools
import math
import time
from collections.abc import Callable

from termbounce.sandbox.sandbox import Sandbox

SLOWEST_TICK_RATE = 30  # 1/s: the physics keeps up however low --fps is
READOUT_RATE = 10  # 1/s, for numbers and plots: nobody reads faster
BREATH = 0.004  # s left to keys and drawing between ticks, however busy the physics is


class Runner:
    """Sleeps without any timer while nothing moves. Call `wake` when something may again."""

    def __init__(
        self,
        sandbox: Sandbox,
        fps: float,
        *,
        is_held: Callable[[], bool],
        show_picture: Callable[[], None],
        show_readouts: Callable[[], None],
    ) -> None:
        self._sandbox = sandbox
        self._is_held = is_held
        self._show_picture = show_picture
        self._show_readouts = show_readouts
        self._ticks_per_frame = math.ceil(SLOWEST_TICK_RATE / fps)
        self._tick = 1 / (fps * self._ticks_per_frame)
        self._awake = asyncio.Event()

    def wake(self) -> None:
        self._awake.set()

    async def run(self) -> None:
        while True:
            await self._run_until_still()
            self._sandbox.clock.stop()
            self._show_picture()
            self._show_readouts()
            self._awake.clear()
            await self._awake.wait()

    async def _run_until_still(self) -> None:
        sandbox = self._sandbox
        shown = sandbox.revision
        next_tick = next_readout = time.monotonic()
        for ticks in itertools.count():
            if not sandbox.is_running or self._is_held():
                return
            sandbox.tick()
            now = time.monotonic()
            if ticks % self._ticks_per_frame == 0 and sandbox.revision != shown:
                shown = sandbox.revision
                self._show_picture()
                if now + self._tick / 2 >= next_readout:
                    next_readout = now + 1 / READOUT_RATE
                    self._show_readouts()
            next_tick = max(next_tick + self._tick, now + BREATH)
            await asyncio.sleep(next_tick - now)
