"""The terminal device: its modes, and reading and writing that never block the app."""

import os
import select
import termios
import time
import tty
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from termbounce.terminal.profile import STDIN, STDOUT

READ_SIZE = 4096  # bytes
DRAIN_TIME = 1.0  # s for the last bytes to be written, when the terminal has stopped reading
DEFAULT_SIZE = (80, 24)  # for a terminal that does not state one, such as a serial line


def terminal_size() -> tuple[int, int]:
    with suppress(OSError):
        columns, rows = os.get_terminal_size(STDOUT)
        if columns and rows:
            return columns, rows
    return DEFAULT_SIZE


def is_foreground() -> bool:
    try:
        return os.tcgetpgrp(STDIN) == os.getpgrp()
    except OSError:  # not our controlling terminal, so job control does not apply
        return True


class Port:
    """Raw mode and two threads, from construction until `close`.

    Input is stamped as it arrives, so that a long physics step does not pass for a slow link.
    An empty chunk in `incoming` means that the terminal has gone.
    """

    def __init__(self, on_input: Callable[[], object]) -> None:
        self.incoming: SimpleQueue[tuple[bytes, float]] = SimpleQueue()
        self._on_input = on_input
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._modes = termios.tcgetattr(STDIN)
        self.make_raw()
        self._stop_signal, self._stop_sender = os.pipe()
        self._reader = Thread(target=self._read, name="terminal input", daemon=True)
        self._writer = Thread(target=self._write, name="terminal output", daemon=True)
        self._reader.start()
        self._writer.start()

    @property
    def is_backed_up(self) -> bool:
        return not self._outgoing.empty()

    def make_raw(self) -> None:
        with suppress(termios.error):  # the reader reports a terminal that has gone
            tty.setraw(STDIN, termios.TCSANOW)

    def write(self, data: bytes) -> None:
        if data:
            self._outgoing.put(data)

    def close(self) -> None:
        os.close(self._stop_sender)
        self._reader.join()
        os.close(self._stop_signal)
        self._outgoing.put(b"")
        self._writer.join(DRAIN_TIME)
        with suppress(termios.error):
            termios.tcsetattr(STDIN, termios.TCSANOW, self._modes)

    def _read(self) -> None:
        with suppress(OSError):
            while True:
                if self._stop_signal in select.select([STDIN, self._stop_signal], [], [])[0]:
                    return
                if not (data := os.read(STDIN, READ_SIZE)):
                    break
                self._report(data)
        self._report(b"")

    def _write(self) -> None:
        try:
            while data := self._outgoing.get():
                while data:
                    select.select([], [STDOUT], [])  # another program may have set O_NONBLOCK
                    with suppress(BlockingIOError):
                        data = data[os.write(STDOUT, data) :]
        except OSError:
            self._report(b"")

    def _report(self, data: bytes) -> None:
        self.incoming.put((data, time.monotonic()))
        self._on_input()
