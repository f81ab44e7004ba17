"""The terminal device as a whole screen, with reading and writing that never block the program."""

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

ENTER_SCREEN = b"\x1b[?1049h"  # once only: it saves the place of the shell's cursor
DRAWING_MODES = b"\x1b[?25l\x1b[?7l"  # no cursor and no line wrap
# mosh and GNU screen have no alternate screen to leave, so the picture is wiped first.
LEAVE_SCREEN = b"\x1b[0m\x1b[H\x1b[J\x1b[?7h\x1b[?1049l\x1b[?25h"

READ_SIZE = 4096  # bytes
DRAIN_TIME = 1.0  # s for the last bytes to be written, when the terminal has stopped reading
DEFAULT_SIZE = (80, 24)  # for a terminal that does not state one, such as a serial line


def terminal_size() -> tuple[int, int]:
    with suppress(OSError):
        columns, rows = os.get_terminal_size(STDOUT)
        if columns and rows:
            return columns, rows
    return DEFAULT_SIZE


class Port:
    """Raw mode, the alternate screen and two threads, from construction until `close`.

    Input is stamped as it arrives, so that a long physics step does not pass for a slow link.
    An empty chunk in `incoming` means that the terminal has gone. Standard input that is not a
    terminal is left alone.
    """

    def __init__(self, on_input: Callable[[bytes], object]) -> None:
        """`on_input` is called, in another thread, with each chunk that is put in `incoming`."""
        self.incoming: SimpleQueue[tuple[bytes, float]] = SimpleQueue()
        self._on_input = on_input
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._modes = termios.tcgetattr(STDIN) if os.isatty(STDIN) else None
        self.write(ENTER_SCREEN)
        self.set_modes()
        self._stop_signal, self._stop_sender = os.pipe()
        self._reader = Thread(target=self._read, name="terminal input", daemon=True)
        self._writer = Thread(target=self._write, name="terminal output", daemon=True)
        self._reader.start()
        self._writer.start()

    @property
    def is_backed_up(self) -> bool:
        return not self._outgoing.empty()

    def set_modes(self) -> None:
        """Make the terminal ready for drawing, whatever another program has done to it."""
        with suppress(termios.error):  # the reader reports a terminal that has gone
            tty.setraw(STDIN, termios.TCSANOW)
        self.write(DRAWING_MODES)

    def write(self, data: bytes) -> None:
        if data:
            self._outgoing.put(data)

    def close(self, take_last_input: Callable[[], None] = lambda: None) -> None:
        """Give the screen back at once, and the keys after `take_last_input`."""
        self.write(LEAVE_SCREEN)
        take_last_input()
        os.close(self._stop_sender)
        self._reader.join()
        os.close(self._stop_signal)
        self._outgoing.put(b"")
        self._writer.join(DRAIN_TIME)
        if self._modes is not None:
            with suppress(termios.error):
                termios.tcsetattr(STDIN, termios.TCSANOW, self._modes)

    def _read(self) -> None:
        if self._modes is None:
            return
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
                    try:
                        data = data[os.write(STDOUT, data) :]
                    except BlockingIOError:  # another program has set O_NONBLOCK
                        select.select([], [STDOUT], [])
        except OSError:
            self._report(b"")

    def _report(self, data: bytes) -> None:
        self.incoming.put((data, time.monotonic()))
        self._on_input(data)
