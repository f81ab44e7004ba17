"""Textual's driver for the link: input events, signals, and suspending to the shell."""

import asyncio
import signal
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any, Protocol, cast

from textual import constants, events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from termbounce.terminal.internals import XTermParser
from termbounce.terminal.link import Link
from termbounce.terminal.replies import EscapeKey
from termbounce.terminal.tenancy import ScreenTenancy
from termbounce.terminal.type_ahead import TypeAhead

PARSER_WAIT = 1.5 * constants.ESCAPE_DELAY  # s; by then Textual has given up on a sequence


class DriverHost(Protocol):
    """What the driver needs of the app."""

    link: Link

    def connect(self, driver: "LinkDriver") -> None: ...

    def is_working(self) -> bool: ...

    def note_suspension(self, is_suspended: bool) -> None: ...

    def end_by_signal(self, number: int) -> None: ...


class LinkDriver(Driver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        host = cast(DriverHost, app)
        host.connect(self)
        self._link = host.link
        self._type_ahead = TypeAhead(app, host.is_working)
        self._parser = XTermParser()
        self._parser_timer: asyncio.TimerHandle | None = None
        window = _Window(self._link, self.process_message)
        self.redraw = window.redraw
        self.tenancy = ScreenTenancy(
            window, host.end_by_signal, self._loop.call_soon_threadsafe, host.note_suspension
        )
        self._undo = ExitStack()

    def start_application_mode(self) -> None:
        # With a handler of the loop's own, every signal wakes it, whichever thread is signalled.
        self._loop.add_signal_handler(signal.SIGWINCH, self.redraw)
        self._undo.enter_context(self.tenancy)

    def stop_application_mode(self) -> None:
        self.tenancy.give_back()

    def close(self) -> None:
        self._undo.close()

    def disable_input(self) -> None:
        """Nothing to do: input stops when the link closes."""

    def write(self, data: str) -> None:
        self._link.write_control(data)

    def send_message(self, message: Message) -> None:
        """Post at once. Textual's way, from a thread, lets slow physics get in ahead of a key."""
        if isinstance(message, events.InputEvent | events.Paste):
            self._type_ahead.put(message)
        else:
            self._app.post_message(message)

    def receive(self, typed: str | EscapeKey) -> None:
        if isinstance(typed, EscapeKey):
            self.process_message(events.Key("escape", "\x1b"))
            return
        self._process(self._parser.feed(typed))
        if self._parser_timer is not None:
            self._parser_timer.cancel()
        self._parser_timer = self._loop.call_later(
            PARSER_WAIT, lambda: self._process(self._parser.tick())
        )

    def _process(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.process_message(message)


class _Window:
    """The link as a tenant, which tells Textual the terminal's size whenever that may be new."""

    def __init__(self, link: Link, post: Callable[[Message], None]) -> None:
        self._link, self._post = link, post

    def open(self) -> None:
        self._link.open()
        self._post_size()

    def close(self) -> None:
        self._link.close()

    def redraw(self) -> None:
        if self._link.is_open:
            self._link.redraw()
            self._post_size()

    def _post_size(self) -> None:
        size = Size(*self._link.size)
        self._post(events.Resize(size, size))
