"""Textual's driver for the link: input events, signals, and suspending to the shell."""

import asyncio
import os
import signal
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from textual import constants, events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from termbounce.terminal.internals import XTermParser
from termbounce.terminal.port import is_foreground
from termbounce.terminal.replies import EscapeKey
from termbounce.terminal.type_ahead import TypeAhead

if TYPE_CHECKING:
    from termbounce.terminal.app import LinkedApp

ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
BACKGROUND_GRACE = 0.5  # s to run after `bg` or `kill %1`, so that a pending signal is acted on
PARSER_WAIT = 1.5 * constants.ESCAPE_DELAY  # s; by then Textual has given up on a sequence


class LinkDriver(Driver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._host = cast("LinkedApp", app)
        self._host.connect(self)
        self._link = self._host.link
        self._type_ahead = TypeAhead(app, self._host.is_working)
        self._parser = XTermParser()
        self._parser_timer: asyncio.TimerHandle | None = None
        self._is_started = False

    @property
    def can_suspend(self) -> bool:
        return True

    def start_application_mode(self) -> None:
        loop = asyncio.get_running_loop()
        for number in ENDING_SIGNALS:
            loop.add_signal_handler(number, self._host.end_by_signal, number)
        loop.add_signal_handler(signal.SIGTSTP, self._suspend)
        loop.add_signal_handler(signal.SIGCONT, self._continue)
        loop.add_signal_handler(signal.SIGWINCH, self.redraw)
        self._is_started = True
        self._open()

    def stop_application_mode(self) -> None:
        self._is_started = False
        self._link.close()

    def disable_input(self) -> None:
        """Nothing to do: input stops when the link closes."""

    def write(self, data: str) -> None:
        self._link.write_control(data)

    def send_message(self, message: Message) -> None:
        """Post at once. Textual's way, from a thread, lets slow physics get in ahead of a key."""
        if isinstance(message, events.InputEvent | events.Paste):
            self._type_ahead.put(message)
        else:
            self._host.post_message(message)

    def redraw(self) -> None:
        if self._link.is_open:
            self._link.redraw()
            self._post_size()

    def receive(self, typed: str | EscapeKey) -> None:
        if isinstance(typed, EscapeKey):
            self.process_message(events.Key("escape", "\x1b"))
            return
        self._process(self._parser.feed(typed))
        if self._parser_timer is not None:
            self._parser_timer.cancel()
        self._parser_timer = asyncio.get_running_loop().call_later(
            PARSER_WAIT, lambda: self._process(self._parser.tick())
        )

    def _process(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.process_message(message)

    def _open(self) -> None:
        if self._is_started and not self._link.is_open:
            self._link.open()
            self._post_size()

    def _post_size(self) -> None:
        size = Size(*self._link.size)
        self.process_message(events.Resize(size, size))

    def _suspend(self) -> None:
        loop = asyncio.get_running_loop()
        self._link.close()
        loop.remove_signal_handler(signal.SIGTSTP)
        # The whole job must stop, or a shell would go on waiting for the `make` that started us.
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        loop.add_signal_handler(signal.SIGTSTP, self._suspend)
        if is_foreground():
            self._open()
            self.process_message(self.SignalResume())
        else:
            loop.call_later(BACKGROUND_GRACE, self._open)  # which stops us again, until `fg`

    def _continue(self) -> None:
        """After a SIGSTOP, which cannot be caught, the shell has had the terminal."""
        if is_foreground():
            self.redraw()
