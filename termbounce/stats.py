"""The app's `--stats` file, written so that no fault of the file can reach the app."""

import errno
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Lock, Thread

import numpy as np
from msgspec import UNSET

from termbounce.physics.simulation import Simulation
from termbounce.samples import Sample, json_line, sample
from termbounce.text import path_text

MOST_BALLS_LISTED = 20
LONGEST_BACKLOG = 30  # lines, three seconds' worth: past it the target counts as stuck
LAST_LINES_WAIT = 0.2  # s that quitting waits for a slow target
NO_READER = "nothing is reading it"


def stats_sample(simulation: Simulation, *, paused: bool, selected: int | None) -> Sample:
    """A sample that lists the first balls, the selected one (an id) among them."""
    rows = np.arange(min(len(simulation.balls), MOST_BALLS_LISTED))
    selected_row = None if selected is None else simulation.balls.row_of(selected)
    if selected_row is not None:
        rows[-1] = max(rows[-1], selected_row)
    state = sample(simulation, rows)
    state.paused = paused
    state.selected = UNSET if selected is None or selected_row is None else int(selected)
    return state


class StatsWriter:
    """Appends whole lines to a file or a FIFO from a thread of its own.

    No method blocks or raises. Lines that cannot be written are dropped, and writing resumes when
    it can. The first fault goes to `on_fault` as plain text, from either thread.
    """

    def __init__(self, path: Path, on_fault: Callable[[str], object]) -> None:
        self._path = path
        self._on_fault = on_fault
        self._has_reported = Lock()  # taken once and kept: a flag that two threads can race for
        self._lines: Queue[bytes | None] = Queue()
        self._last: Sample | None = None
        self._thread = Thread(target=self._write_lines, name="stats", daemon=True)
        self._thread.start()

    def write(self, simulation: Simulation, *, paused: bool, selected: int | None = None) -> None:
        self._last = stats_sample(simulation, paused=paused, selected=selected)
        self._queue(json_line(self._last))

    def repeat(self, t: float) -> None:
        """The last sample again at a later time, which is cheaper for a world at rest."""
        if self._last is not None:
            self._last.t = t
            self._queue(json_line(self._last))

    def close(self, wait: float = LAST_LINES_WAIT) -> None:
        """Let the last lines out, but never wait long for them."""
        self._lines.put(None)
        self._thread.join(wait)

    def _queue(self, line: bytes) -> None:
        if self._lines.qsize() >= LONGEST_BACKLOG:
            self._report("it is not taking any more")
            with suppress(Empty):
                self._lines.get_nowait()
        self._lines.put(line)

    def _write_lines(self) -> None:
        target = _Target(self._path)
        while line := self._lines.get():
            try:
                target.append(line)
            except OSError as error:
                target.close()
                unread = error.errno in (errno.ENXIO, errno.EPIPE)
                self._report(NO_READER if unread else str(error.strerror).lower())
        target.close()

    def _report(self, reason: str) -> None:
        if self._has_reported.acquire(blocking=False):
            self._on_fault(f"Stats are not reaching {path_text(self._path)}: {reason}.")


class _Target:
    """The file itself, opened when a line needs it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def append(self, line: bytes) -> None:
        if self._descriptor is None:
            # Opening a FIFO that has no reader then fails at once, where it would wait.
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK | os.O_NOCTTY
            self._descriptor = os.open(self._path, flags, 0o666)
            os.set_blocking(self._descriptor, True)
            if self._ends_in_half_a_line():
                line = b"\n" + line
        written = 0
        try:
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
        except OSError:
            if written:  # a disk filled up in mid-line: take that part back
                with suppress(OSError):
                    os.ftruncate(self._descriptor, os.fstat(self._descriptor).st_size - written)
            raise

    def _ends_in_half_a_line(self) -> bool:
        with suppress(OSError):
            status = self._path.stat()
            if stat.S_ISREG(status.st_mode) and status.st_size:
                with self._path.open("rb") as file:
                    file.seek(-1, os.SEEK_END)
                    return file.read(1) != b"\n"
        return False

    def close(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):
                os.close(self._descriptor)
            self._descriptor = None
