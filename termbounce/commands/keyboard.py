"""Single keys and signals, for a command that fills the screen without Textual."""

import os
import select
import signal
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import Enum, auto
from typing import Any


class Request(Enum):
    QUIT = auto()
    SUSPEND = auto()
    REDRAW = auto()


KEYS = {b"q": Request.QUIT, b"Q": Request.QUIT, b"\x0c": Request.REDRAW}
SIGNALS: dict[int, Request] = {
    signal.SIGINT: Request.QUIT,
    signal.SIGTERM: Request.QUIT,
    signal.SIGHUP: Request.QUIT,
    signal.SIGTSTP: Request.SUSPEND,
}


class Keyboard:
    """What the user has asked for, by key or by signal."""

    def __init__(self) -> None:
        self._signalled: list[Request] = []
        self._input = sys.stdin.fileno() if sys.stdin and sys.stdin.isatty() else None

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Keys arrive at once and unechoed, and signals wait their turn."""
        with ExitStack() as undo:
            for number in SIGNALS:
                before = signal.signal(number, lambda got, _: self._signalled.append(SIGNALS[got]))
                undo.callback(signal.signal, number, before)
            if self._input is not None:
                undo.callback(_restore, self._input, termios.tcgetattr(self._input))
                tty.setcbreak(self._input)
            yield

    def wait(self, seconds: float) -> Request | None:
        """The next request, or None after at most `seconds`."""
        if self._signalled:
            return self._signalled.pop()
        if self._input is None:
            time.sleep(seconds)
        elif select.select([self._input], [], [], seconds)[0]:
            with suppress(OSError):
                if key := os.read(self._input, 1):
                    return KEYS.get(key)
            return Request.QUIT  # the terminal has gone
        return None


def _restore(descriptor: int, settings: list[Any]) -> None:
    with suppress(termios.error):  # the terminal has gone
        termios.tcsetattr(descriptor, termios.TCSAFLUSH, settings)
