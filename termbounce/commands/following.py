"""Following a file of samples or events that comes, goes, shrinks and is written in pieces."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from msgspec import json

from termbounce.experiments.events import EventSample
from termbounce.samples import Sample
from termbounce.stats import LONGEST_LINE, UNREADABLE

FIRST_TAIL = 64_000  # bytes: a dozen of the app's lines, or 200 events
LINES_TRIED = 200  # from the end, before a file counts as something else; as many events are kept
QUIET_AFTER = 2.0  # s without a change to the file before its writer counts as gone

Line = TypeVar("Line", Sample, EventSample)


class Follower:
    """Knows the newest whole sample in a file or a FIFO, or else its newest events.

    Only those are shown, so a file is simply read from its end whenever it changes. Truncation,
    replacement and a restart of the app then need no care of their own.
    """

    def __init__(self, path: Path, now: Callable[[], float] = time.monotonic) -> None:
        self.path = path
        self.latest: Sample | list[EventSample] | None = None  # events are newest first
        self.trouble = ""  # why there is nothing new, if that is known
        self._now = now
        self._started_at = now()
        self._changed_at: float | None = None
        self._seen: tuple[int, int, int] | None = None
        self._pipe: BinaryIO | None = None
        self._half_line = b""

    @property
    def is_alive(self) -> bool | None:
        """Whether something still writes or touches the file. None until that can be told."""
        if self._changed_at is None:
            return None if self._now() - self._started_at <= QUIET_AFTER else False
        return not self.trouble and self._now() - self._changed_at <= QUIET_AFTER

    def poll(self) -> None:
        """Look again. Never waits, and never raises."""
        try:
            status = self.path.stat()
            if stat.S_ISFIFO(status.st_mode):
                self._read_pipe(status)
            elif stat.S_ISREG(status.st_mode):
                with self.path.open("rb") as file:  # which makes NFS drop its cached status
                    self._read_file(file)
            else:
                self.trouble = "it is not a file"
        except OSError as error:
            is_absent = isinstance(error, FileNotFoundError)
            self.trouble = "it does not exist yet" if is_absent else str(error.strerror).lower()
            self._seen = 0, 0, 0

    def close(self) -> None:
        if self._pipe:
            self._pipe.close()
            self._pipe = None

    def _read_file(self, file: BinaryIO) -> None:
        status = os.fstat(file.fileno())
        version = status.st_ino, status.st_size, status.st_mtime_ns
        if version == self._seen:
            return
        # Changes are timed here, for a file server has a clock of its own. At the first look a
        # fresh date will do as a sign of life, and any other proves nothing.
        if self._seen or abs(time.time() - status.st_mtime) <= QUIET_AFTER:
            self._changed_at = self._now()
        tail, length = b"", FIRST_TAIL
        while tail.count(b"\n") < 2 and length <= LONGEST_LINE:  # a whole line has two ends
            start = file.seek(max(0, status.st_size - length))
            tail = file.read(length)
            length *= 10
            if start == 0:
                break
        self._seen = version
        self._take(tail, earlier=[])

    def _read_pipe(self, status: os.stat_result) -> None:
        if self._pipe and os.fstat(self._pipe.fileno()).st_ino != status.st_ino:
            self.close()
        if not self._pipe:
            self._pipe = os.fdopen(os.open(self.path, os.O_RDONLY | os.O_NONBLOCK), "rb", 0)
            self.trouble = ""
        if fresh := self._pipe.read(LONGEST_LINE):
            text = (self._half_line + fresh)[-LONGEST_LINE:]
            self._half_line = text.rpartition(b"\n")[2]
            self._take(text, earlier=self.latest if isinstance(self.latest, list) else [])
        version = status.st_ino, 0, status.st_mtime_ns  # a paused app only touches its pipe
        if fresh or (self._seen and version != self._seen):
            self._changed_at = self._now()
        self._seen = version

    def _take(self, text: bytes, earlier: list[EventSample]) -> None:
        lines = text.rsplit(b"\n", LINES_TRIED)[-2::-1]  # the whole ones, newest first
        self.trouble = ""
        if state := next(_decoded(lines, Sample), None):
            self.latest = state
        elif events := list(_decoded(lines, EventSample)):
            self.latest = (events + earlier)[:LINES_TRIED]
        elif lines:
            self.trouble = "its lines are not termbounce samples or events"


def _decoded(lines: Iterable[bytes], kind: type[Line]) -> Iterator[Line]:
    for line in lines:
        with suppress(*UNREADABLE):
            yield json.decode(line, type=kind)
