"""When the app writes a line to its `--stats` file."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from termbounce.sandbox.sandbox import Sandbox
from termbounce.stats import StatsWriter

SAMPLE_INTERVAL = 0.1  # wall-clock seconds


class StatsFeed:
    """One sample an interval; while time stands still, one for each change instead."""

    def __init__(self, path: Path, sandbox: Sandbox, on_fault: Callable[[str], object]) -> None:
        self._writer = StatsWriter(path, on_fault)
        self._sandbox = sandbox
        self._written: int | None = None  # the sandbox's revision
        self._changed = asyncio.Event()

    async def run(self) -> None:
        while True:
            await self._changed.wait()
            due = monotonic()
            while not self._sandbox.is_stopped:
                self._write()
                due = max(due + SAMPLE_INTERVAL, monotonic())
                await asyncio.sleep(due - monotonic())
            self._changed.clear()

    def on_change(self) -> None:
        if self._sandbox.is_stopped and self._sandbox.revision != self._written:
            self._write()
        self._changed.set()

    def close(self) -> None:
        self._writer.close()

    def _write(self) -> None:
        sandbox = self._sandbox
        sandbox.catch_up()
        if sandbox.revision == self._written:  # so that a rest costs the same with any ball count
            self._writer.repeat(sandbox.simulation.time)
            return
        self._written = sandbox.revision
        self._writer.write(sandbox.simulation, paused=sandbox.is_stopped, selected=sandbox.selected)
