"""Following a stats file that comes, goes, shrinks and is written in pieces."""

import os
import stat
import time
from pathlib import Path
from typing import BinaryIO

import msgspec

from termbounce.samples import Sample

FIRST_TAIL = 64_000  # bytes: a dozen of the app's lines
LONGEST_TAIL = 64_000_000  # bytes: a line of `termbounce run` with the most balls
LINES_TRIED = 100  # from the end, before a file counts as something else
DECODER = msgspec.json.Decoder(Sample)


class Follower:
    """Knows the newest whole sample in a file or a FIFO.

    Only that one is shown, so a file is simply read from its end whenever it changes. Truncation,
    replacement and a restart of the app then need no care of their own.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.latest: Sample | None = None
        self.trouble = ""  # why there is nothing new, if that is known
        self.touched_at = 0.0  # the app touches its file while it has no line to write
        self._seen: tuple[int, int, int] | None = None
        self._pipe: BinaryIO | None = None
        self._piped_at = 0.0  # not every system notes the time of a write to a pipe
        self._half_line = b""

    def poll(self) -> None:
        """Look again. Never waits, and never raises."""
        try:
            status = self.path.stat()
            self.touched_at = max(status.st_mtime, self._piped_at)
            if stat.S_ISFIFO(status.st_mode):
                self._read_pipe(status)
            elif stat.S_ISREG(status.st_mode):
                self._read_file(status)
            else:
                self.trouble = "it is not a file"
        except OSError as error:
            is_absent = isinstance(error, FileNotFoundError)
            self.trouble = "it does not exist yet" if is_absent else str(error.strerror).lower()
            self._seen = None

    def close(self) -> None:
        if self._pipe:
            self._pipe.close()
            self._pipe = None

    def _read_file(self, status: os.stat_result) -> None:
        version = status.st_ino, status.st_size, status.st_mtime_ns
        if version == self._seen:
            return
        with self.path.open("rb") as file:
            tail, length = b"", FIRST_TAIL
            while tail.count(b"\n") < 2 and length <= LONGEST_TAIL:  # a whole line has two ends
                start = file.seek(max(0, status.st_size - length))
                tail = file.read(length)
                length *= 10
                if start == 0:
                    break
        self._seen = version
        self._take(tail)

    def _read_pipe(self, status: os.stat_result) -> None:
        if self._pipe and os.fstat(self._pipe.fileno()).st_ino != status.st_ino:
            self.close()
        if not self._pipe:
            self._pipe = os.fdopen(os.open(self.path, os.O_RDONLY | os.O_NONBLOCK), "rb", 0)
            self.trouble = ""
        if fresh := self._pipe.read(LONGEST_TAIL):
            text = (self._half_line + fresh)[-LONGEST_TAIL:]
            self._half_line = text.rpartition(b"\n")[2]
            self.touched_at = self._piped_at = time.time()
            self._take(text)

    def _take(self, text: bytes) -> None:
        whole_lines = text.rsplit(b"\n", LINES_TRIED)[:-1]
        self.trouble = ""
        for line in reversed(whole_lines):
            try:
                self.latest = DECODER.decode(line)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                continue
            return
        if whole_lines:
            self.trouble = "its lines are not termbounce samples"
