"""When the app writes a line to its `--stats` file."""

from collections.abc import Callable
from pathlib import Path

from termbounce.sandbox.sandbox import Sandbox
from termbounce.stats import StatsWriter

SAMPLE_INTERVAL = 0.1  # wall-clock seconds


class StatsFeed:
    """One sample an interval; while paused, one for each change instead."""

    def __init__(self, path: Path, sandbox: Sandbox, on_fault: Callable[[str], object]) -> None:
        self._writer = StatsWriter(path, on_fault)
        self._sandbox = sandbox
        self._written: int | None = None  # the sandbox's revision

    def on_interval(self) -> None:
        if not self._sandbox.paused:
            self._write()

    def on_change(self) -> None:
        is_first = self._written is None
        if is_first or (self._sandbox.paused and self._sandbox.revision != self._written):
            self._write()

    def close(self) -> None:
        self._writer.close()

    def _write(self) -> None:
        sandbox = self._sandbox
        self._written = sandbox.revision
        self._writer.write(sandbox.simulation, paused=sandbox.paused, selected=sandbox.selected)
