"""The app's `--stats` file, written so that no fault of the file can reach the app."""

import errno
import fcntl
import os
import stat
import time
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Lock, Thread

import numpy as np
from msgspec import UNSET, DecodeError, json

from termbounce.options import UsageError
from termbounce.physics.simulation import Simulation
from termbounce.samples import Sample, json_line, sample
from termbounce.text import path_text

MOST_LISTED = 20  # balls in a line
LONGEST_BACKLOG = 100  # lines: past it the target counts as stuck
HEARTBEAT = 0.5  # s without a line, after which the file is touched to show that the app lives
LAST_LINES_WAIT = 0.2  # s that quitting waits for a slow target
LONGEST_LINE = 100_000_000  # bytes: a sample of the most balls
NO_READER = "nothing is reading it"
UNREADABLE = DecodeError, UnicodeError, RecursionError  # what decoding a foreign line raises


def holds_samples(path: Path) -> bool:
    """Whether a file starts with a sample, or with one that a crash cut short."""
    with path.open("rb") as file:
        line = file.readline(LONGEST_LINE).removeprefix(BOM_UTF8).strip()
    try:
        json.decode(line, type=Sample)
    except UNREADABLE:
        return line.startswith(b'{"t":') and not line.endswith(b"}")
    return True


def stats_sample(
    simulation: Simulation, *, paused: bool, selected: int | None, with_balls: bool = True
) -> Sample:
    """A sample that lists the first balls, the selected one (an id) among them."""
    rows = np.arange(min(simulation.count, MOST_LISTED))
    selected_row = None if selected is None else simulation.balls.row_of(selected)
    if selected_row is not None:
        rows[-1] = max(rows[-1], selected_row)
    state = sample(simulation, rows if with_balls else None)
    state.paused = paused
    state.selected = UNSET if selected is None or selected_row is None else int(selected)
    return state


class StatsWriter:
    """Appends whole lines to a file or a FIFO from a thread of its own.

    No method blocks or raises. Lines that cannot be written are dropped, but for the newest, and
    writing resumes when it can. The first fault goes to `on_fault` as plain text, from either
    thread. Only the constructor raises: `UsageError`, if the file is not ours to write.
    """

    def __init__(
        self, path: Path, on_fault: Callable[[str], object], *, with_balls: bool = True
    ) -> None:
        self._path = path
        self._target = _Target(path)
        try:
            self._target.open()
        except _NotOursError as error:
            cure = "Name another file for --stats."
            raise UsageError(f"{path_text(path)}: {error.strerror}. {cure}") from None
        except OSError:
            pass  # it may mend; if not, the first line meets it again and reports it
        self._on_fault = on_fault
        self._with_balls = with_balls
        self._has_reported = Lock()  # taken once and kept: a flag that two threads can race for
        self._lines: Queue[bytes | None] = Queue()
        self._last: Sample | None = None
        self._thread = Thread(target=self._write_lines, name="stats", daemon=True)
        self._thread.start()

    def write(
        self, simulation: Simulation, scene: str, *, paused: bool, selected: int | None = None
    ) -> None:
        self._last = stats_sample(
            simulation, paused=paused, selected=selected, with_balls=self._with_balls
        )
        self._last.scene = scene
        self._queue(self._last)

    def repeat(self, simulation: Simulation) -> None:
        """The last sample again at a later time, which is cheaper for a world at rest."""
        if self._last is not None:
            self._last.t = simulation.time
            self._last.impulses = simulation.impulses()  # resting loads go on adding up
            self._queue(self._last)

    def close(self, wait: float = LAST_LINES_WAIT) -> None:
        """Let the last lines out, but never wait long for them."""
        self._lines.put(None)
        self._thread.join(wait)

    def _queue(self, state: Sample) -> None:
        if self._lines.qsize() >= LONGEST_BACKLOG:
            self._report("it is not taking any more")
            with suppress(Empty):
                self._lines.get_nowait()
        state.timestamp = round(time.time(), 3)
        self._lines.put(json_line(state))

    def _write_lines(self) -> None:
        target = self._target
        line = self._lines.get()
        while line:
            try:
                target.append(line)
            except OSError as error:
                target.close()
                unread = error.errno in (errno.ENXIO, errno.EPIPE)
                self._report(NO_READER if unread else str(error.strerror).lower())
            line = self._next_line(line)
        target.close()

    def _next_line(self, last: bytes) -> bytes | None:
        """A new line, or the last one again if the file that now has the name lacks it."""
        while True:
            with suppress(Empty):
                return self._lines.get(timeout=HEARTBEAT)
            if not self._target.is_open():
                return last
            self._target.touch()

    def _report(self, reason: str) -> None:
        if self._has_reported.acquire(blocking=False):
            self._on_fault(f"Stats are not reaching {path_text(self._path)}: {reason}.")


class _NotOursError(OSError):
    """The file could be written, but that would spoil it."""


class _Target:
    """Whichever file has the name, opened when a line needs it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None
        self._lead = b""  # what must come before the next line

    def is_open(self) -> bool:
        """False too once the file has been rotated, replaced or deleted."""
        with suppress(OSError):
            if self._descriptor is not None:
                return os.path.samestat(os.fstat(self._descriptor), self._path.stat())
        return False

    def open(self) -> int:
        self.close()
        # Opening a FIFO that has no reader then fails at once, where it would wait.
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK | os.O_NOCTTY
        descriptor = os.open(self._path, flags, 0o666)
        try:
            self._claim(descriptor)
        except OSError:
            os.close(descriptor)
            raise
        os.set_blocking(descriptor, True)
        self._descriptor = descriptor
        return descriptor

    def append(self, line: bytes) -> None:
        if self._descriptor is None or not self.is_open():
            self._descriptor = self.open()
        line, self._lead, written = self._lead + line, b"", 0
        try:
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
        except OSError:
            if written:  # a disk filled up in mid-line: take that part back
                with suppress(OSError):
                    os.ftruncate(self._descriptor, os.fstat(self._descriptor).st_size - written)
            raise

    def touch(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):
                os.utime(self._descriptor)

    def close(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):
                os.close(self._descriptor)
            self._descriptor = None

    def _claim(self, descriptor: int) -> None:
        """Make sure that the file is for samples, and keep other apps off it while it is open."""
        status, self._lead = os.fstat(descriptor), b""
        if stat.S_ISCHR(status.st_mode):  # a terminal or /dev/null is anybody's
            return
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _NotOursError(None, "another termbounce is writing to it") from None
        except OSError:
            pass  # a file system that has no locks
        if stat.S_ISREG(status.st_mode) and status.st_size:
            if not holds_samples(self._path):
                raise _NotOursError(None, "it holds something other than samples")
            with self._path.open("rb") as file:
                file.seek(-1, os.SEEK_END)
                self._lead = b"" if file.read(1) == b"\n" else b"\n"
