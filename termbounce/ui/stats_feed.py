"""When the app writes a line to its `--stats` file."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from termbounce.options import AppOptions
from termbounce.sandbox.viewer import Viewer
from termbounce.stats import StatsWriter


class StatsFeed:
    """One sample an interval; while time stands still, one for each change instead."""

    def __init__(
        self,
        options: AppOptions,
        viewer: Viewer,
        scene_name: Callable[[], str],
        on_fault: Callable[[str], object],
    ) -> None:
        assert options.stats is not None
        self._writer = StatsWriter(options.stats, on_fault, with_balls=options.with_balls)
        self._interval = options.stats_every
        self._viewer, self._sandbox = viewer, viewer.sandbox
        self._scene_name = scene_name
        self._written: int | None = None  # the sandbox's revision
        self._changed, self._stopped = asyncio.Event(), asyncio.Event()

    async def run(self) -> None:
        while True:
            await self._changed.wait()
            due = monotonic()
            while not self._sandbox.is_stopped:
                self._write()
                due = max(due + self._interval, monotonic())
                self._stopped.clear()
                # A stop cuts the wait short, so that the end of a pause is told at once.
                with suppress(TimeoutError):
                    async with asyncio.timeout(due - monotonic()):
                        await self._stopped.wait()
                    due = monotonic()
            self._changed.clear()

    def on_change(self) -> None:
        if self._sandbox.is_stopped:
            self._stopped.set()
            if self._sandbox.revision != self._written:
                self._write()
        self._changed.set()

    def close(self) -> None:
        self._writer.close()

    def _write(self) -> None:
        sandbox = self._sandbox
        sandbox.catch_up()
        if sandbox.revision == self._written:  # so that a rest costs the same with any ball count
            self._writer.repeat(sandbox.simulation)
            return
        self._written = sandbox.revision
        scene, selected = sandbox.scene.title or self._scene_name(), self._viewer.selected
        self._writer.write(sandbox.simulation, scene, paused=sandbox.is_stopped, selected=selected)
