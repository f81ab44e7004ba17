"""The one way out to the terminal: every cell on screen goes through here, under one budget."""

import asyncio
import contextvars
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty
from typing import Protocol

from termbounce.render.escapes import Encoder
from termbounce.terminal.flow import PATIENCE, Flow
from termbounce.terminal.meter import BYTES_PER_KILOBIT, LinkStatus, Meter
from termbounce.terminal.port import Port, terminal_size
from termbounce.terminal.profile import Profile
from termbounce.terminal.replies import (
    PROBE_ROW,
    Answer,
    EscapeKey,
    InputSorter,
    Token,
    is_answer,
    probe,
)
from termbounce.terminal.sender import Sender, Wanted

# Bracketed paste; mouse buttons, motion only while one is down, in the SGR form.
START_REPORTS = b"\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1006h"
STOP_REPORTS = b"\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?2004l"
# Terminals that know these show what lies between them all at once.
BEGIN_UPDATE, END_UPDATE = b"\x1b[?2026h", b"\x1b[?2026l"
MIN_SYNCHRONISED = 2_000  # bytes; a smaller frame arrives in one piece anyway

PROBE_NUMBERS = range(4, 100)  # a window too narrow for 4 is not probed; 2 digits are plenty
FAREWELL_TIME = 3.0  # s to wait for outstanding answers before leaving
BACKED_UP_WAIT = 0.02  # s between looks at a terminal that is not reading
KEY_LEAD = 0.002  # s that a due frame waits for a key to be handled, so as to show its result
LONGEST_WAIT = 1.0  # s that a frame waits for a link which is only slow
STATUS_PERIOD = 1.0  # s


class Host(Protocol):
    """What the link needs of the app."""

    def wanted(self, width: int, height: int) -> tuple[Wanted, bool] | None:
        """The screen and whether its picture is new, or None if there is none of this size."""

    def report(self, status: LinkStatus) -> None: ...

    def receive(self, typed: str | EscapeKey) -> None: ...

    def lose_terminal(self) -> None: ...

    def fail(self, error: Exception) -> None: ...


class Link:
    def __init__(self, host: Host, profile: Profile, bandwidth: float | None) -> None:
        """`bandwidth` is a cap in kbit/s."""
        cap = None if bandwidth is None else bandwidth * BYTES_PER_KILOBIT
        self.size = (0, 0)
        self._host, self._profile = host, profile
        self._flow = Flow(cap, profile.is_remote, profile.is_multiplexed)
        self._encoder = Encoder(
            profile.depth, profile.glyphs, profile.has_unicode, profile.erases_in_color
        )
        self._sender = Sender()
        self._sorter = InputSorter()
        self._meter = Meter(time.monotonic())
        self._waiting_since: float | None = None
        self._port: Port | None = None
        self._timers: dict[Callable[[], None], asyncio.Handle] = {}
        self._is_behind = self._is_picture_behind = self._is_lost = self._was_answer = False

    @property
    def is_open(self) -> bool:
        return self._port is not None

    @property
    def is_stalled(self) -> bool:
        """Whether the terminal has stopped reading or answering."""
        since = self._waiting_since
        return since is not None and time.monotonic() - since > LONGEST_WAIT

    def open(self) -> None:
        """Take over the terminal."""
        self._loop, self._context = asyncio.get_running_loop(), contextvars.copy_context()
        self._port = Port(self._on_input)
        self.redraw()
        self._write(b"", time.monotonic())  # a probe by itself finds the shortest round trip

    def close(self) -> None:
        """Hand the terminal back as it was, with no answer left to land on the shell's prompt."""
        if (port := self._port) is None:
            return
        while self._timers:
            self._timers.popitem()[1].cancel()
        self._take_answers_only(port, deadline=0)
        now = time.monotonic()
        self._write(STOP_REPORTS, now)
        patience = FAREWELL_TIME if self._flow.is_answered else PATIENCE
        deadline = now if self._flow.is_blind(now) else now + patience
        self._port = None
        port.close(partial(self._take_answers_only, port, deadline))

    def request_frame(self) -> None:
        """Note that the wanted screen has changed."""
        if not self._is_behind:  # or else a frame is on its way already
            self._send_soon()

    def redraw(self) -> None:
        """Assume nothing about the terminal: its size, its modes or what it shows."""
        if self._port is None:
            return
        self._port.set_modes()
        self._port.write(START_REPORTS)
        width, height = self.size = terminal_size()
        can_probe = height >= PROBE_ROW and width >= PROBE_NUMBERS[0]
        is_probed = can_probe and not self._profile.is_recorded
        self._flow.probe_numbers = min(width, PROBE_NUMBERS[-1]) if is_probed else 0
        self._sender.forget()
        self._send_soon()

    def restyle(self, glyphs: str, base_background: int) -> None:
        encoder = replace(self._encoder, glyphs=glyphs, base_background=base_background)
        if encoder != self._encoder:
            self._encoder = encoder
            self._sender.forget()
            self.request_frame()

    def lift_cap(self) -> None:
        self._flow.lift_cap()
        self._send_soon()

    def write_control(self, code: str) -> None:
        """Send a code that draws nothing, such as the bell."""
        if self._port is not None:
            self._port.write(code.encode(errors="replace"))

    def _send_soon(self) -> None:
        self._is_behind = True
        self._schedule(self._send, 0)

    def _send(self) -> None:
        if self._port is None or not self._is_behind:
            return
        if self._take_input():
            return  # it was a key, and the frame follows its result
        now = time.monotonic()
        if wait := BACKED_UP_WAIT if self._port.is_backed_up else self._flow.wait(now):
            if (number := self._flow.overdue_probe(now)) is not None:
                self._port.write(probe(number))
            self._schedule(self._send, wait)
            self._waiting_since = self._waiting_since or now
            return
        self._meter.waited += now - (self._waiting_since or now)
        self._waiting_since = None
        self._is_behind = False
        if (screen := self._host.wanted(*self.size)) is None:
            return
        wanted, is_new_picture = screen
        if self._report not in self._timers:  # the first frame after a rest
            self._meter = Meter(now)
            self._schedule(self._report, STATUS_PERIOD)
        frame = self._sender.next_frame(wanted, self._encoder, self._flow.budget(now))
        if is_new_picture or self._is_picture_behind:
            self._meter.pictures += frame.picture_share
            self._is_picture_behind = frame.picture_share < 1
        if len(frame.data) >= MIN_SYNCHRONISED:
            self._write(BEGIN_UPDATE + frame.data + END_UPDATE, time.monotonic())
        elif frame.data:
            self._write(frame.data, time.monotonic())
        if not frame.is_complete:
            self.request_frame()

    def _write(self, data: bytes, now: float) -> None:
        assert self._port is not None
        number = self._flow.sent(len(data) + len(probe(PROBE_NUMBERS[-1])), now)
        data += b"" if number is None else probe(number)
        self._meter.bytes += len(data)
        self._port.write(data)

    def _report(self) -> None:
        self._take_input()
        now = time.monotonic()
        status = self._meter.read(now, self._flow.cap(now))
        self._host.report(status)
        if status.pictures_per_second:
            self._schedule(self._report, STATUS_PERIOD)

    def _on_input(self, data: bytes) -> None:
        """In the reader's thread. An answer that nothing waits for keeps until the next frame."""
        follows_answer, self._was_answer = self._was_answer, is_answer(data)
        # After any other input, part of a sequence may be held, which this one would settle.
        if self._is_behind or not (follows_answer and self._was_answer):
            self._loop.call_soon_threadsafe(self._run, self._wake, context=self._context)

    def _wake(self) -> None:
        if not self._take_input() and self._is_behind:
            self._schedule(self._send, 0)

    def _take_input(self) -> bool:
        """Pass on all that has arrived. Returns whether the user typed any of it."""
        has_typed = False
        while self._port is not None and not self._port.incoming.empty():
            data, arrived_at = self._port.incoming.get()
            has_typed |= self._dispatch(self._sorter.feed(data, arrived_at), arrived_at)
            if not data:
                self._is_lost = True
                self._host.lose_terminal()
        now = time.monotonic()
        awaits_answer = self._flow.awaits_answer and not self._flow.is_blind(now)
        if (deadline := self._sorter.deadline(awaits_answer)) is not None:
            if now >= deadline:
                has_typed |= self._dispatch(self._sorter.release(), now)
            else:
                self._schedule(self._wake, deadline - now)
        if has_typed and self._is_behind:
            self._schedule(self._send, KEY_LEAD)
        return has_typed

    def _dispatch(self, tokens: list[Token], arrived_at: float) -> bool:
        has_typed = False
        for token in tokens:
            if isinstance(token, Answer):
                self._flow.answered(token.number, arrived_at)
            else:
                self._host.receive(token)
                has_typed = True
        return has_typed

    def _take_answers_only(self, port: Port, deadline: float) -> None:
        with suppress(Empty):
            while self._flow.awaits_answer and not self._is_lost:
                data, arrived_at = port.incoming.get(timeout=max(deadline - time.monotonic(), 0))
                self._is_lost = not data
                tokens = self._sorter.feed(data, arrived_at)
                self._dispatch([token for token in tokens if isinstance(token, Answer)], arrived_at)

    def _schedule(self, job: Callable[[], None], delay: float) -> None:
        """Run a job after a delay, in place of any run of it that is still to come."""
        if self._port is None:
            return
        if job in self._timers:
            self._timers[job].cancel()
        loop, run = self._loop, partial(self._run, job)
        self._timers[job] = loop.call_later(delay, run) if delay else loop.call_soon(run)

    def _run(self, job: Callable[[], None]) -> None:
        if timer := self._timers.pop(job, None):
            timer.cancel()
        try:
            job()
        except Exception as error:  # asyncio would only log it, and the screen would freeze
            self._host.fail(error)
