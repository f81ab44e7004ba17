"""Borrowing the terminal from the shell, and giving it back however the program ends or pauses.

The app, `watch` and the progress bar all hold the terminal this way.
"""

import os
import signal
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Protocol, Self

from termbounce.terminal.profile import STDOUT

# By name, because Windows has only some, and the progress bar runs there too.
ENDING_SIGNALS = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM")
SIGNAL_WAIT = 0.05  # s for a signal that woke us, as `kill %1` does, to reach its handler

Job = Callable[[], object]


def is_foreground(descriptor: int = STDOUT) -> bool:
    try:
        return not hasattr(os, "tcgetpgrp") or os.tcgetpgrp(descriptor) == os.getpgrp()
    except OSError:  # not our controlling terminal, so job control does not apply
        return True


class Tenant(Protocol):
    def open(self) -> None:
        """Start to use the terminal."""

    def close(self) -> None:
        """Leave the terminal as it was found. Does nothing if that is so already."""


class Tenancy:
    """Keeps a tenant open for a `with` block. It is closed before a signal has its usual effect."""

    SIGNALS: ClassVar[tuple[str, ...]] = (*ENDING_SIGNALS, "SIGTSTP")

    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._usual_handlers: dict[int, Any] = {}
        self._is_held = self._is_closing = False

    def __enter__(self) -> Self:
        for name in self.SIGNALS:
            if number := getattr(signal, name, None):
                self._usual_handlers[number] = signal.signal(number, self._catch) or signal.SIG_DFL
        self._is_held = True
        self._open()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.give_back()
        finally:
            while self._usual_handlers:
                signal.signal(*self._usual_handlers.popitem())

    def give_back(self) -> None:
        """Close the tenant for good. Signals are still caught until the block ends."""
        self._is_held = False
        self._close()

    def _catch(self, number: int, _: object) -> None:
        if not self._is_closing:  # or an impatient second ctrl+c would cut that short
            self._step_aside(number, signal.raise_signal)

    def _step_aside(self, number: int, send: Callable[[int], None]) -> None:
        """Let a signal act, with the terminal restored, and carry on if we live."""
        self._close()
        signal.signal(number, self._usual_handlers[number])
        try:
            send(number)
        finally:
            signal.signal(number, self._catch)
        self._open()

    def _open(self) -> None:
        if self._is_held:
            self._tenant.open()

    def _close(self) -> None:
        self._is_closing = True
        try:
            self._tenant.close()
        finally:
            self._is_closing = False


class ScreenTenant(Tenant, Protocol):
    def redraw(self) -> None:
        """Assume nothing about the terminal's modes or what it shows."""


class ScreenTenancy(Tenancy):
    """For a tenant that takes the whole screen and the keys, and ends in its own way."""

    SIGNALS = (*Tenancy.SIGNALS, "SIGCONT")

    def __init__(
        self,
        tenant: ScreenTenant,
        on_ending: Callable[[int], None],
        defer: Callable[[Job], object],
        on_suspension: Callable[[bool], None] = lambda _: None,
    ) -> None:
        """`defer` is called in a signal handler, and hands a job to the program's main loop."""
        super().__init__(tenant)
        self._redraw, self._on_ending, self._defer = tenant.redraw, on_ending, defer
        self._on_suspension = on_suspension

    def suspend(self) -> None:
        """For ctrl+z, which is only a key in raw mode."""
        # The whole job must stop, or a shell would go on waiting for the `make` that started us.
        self._step_aside(signal.SIGTSTP, partial(os.killpg, os.getpgrp()))

    def _step_aside(self, number: int, send: Callable[[int], None]) -> None:
        self._on_suspension(True)
        super()._step_aside(number, send)
        self._on_suspension(False)

    def _catch(self, number: int, _: object) -> None:
        if number not in (signal.SIGTSTP, signal.SIGCONT):
            self._is_held = False
        self._defer(partial(self._act_on, number))

    def _act_on(self, number: int) -> None:
        if number not in (signal.SIGTSTP, signal.SIGCONT):
            self._on_ending(number)
        elif self._is_held and number == signal.SIGTSTP:
            self._step_aside(number, signal.raise_signal)
        elif self._is_held and is_foreground():
            self._redraw()  # after a SIGSTOP, which cannot be caught, the shell has had the screen

    def _open(self) -> None:
        while self._is_held and not is_foreground():  # after `bg`: stop again, until `fg`
            time.sleep(SIGNAL_WAIT)
            if self._is_held and not is_foreground():
                os.killpg(os.getpgrp(), signal.SIGTTOU)
        super()._open()
