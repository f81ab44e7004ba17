"""The host's end of one guest's socket. It never waits for the guest.

A guest that does not read misses frames. One that sends too much is made to wait, and is then
sent away.
"""

import asyncio
import time
from itertools import zip_longest
from typing import Protocol, cast

from termbounce.sharing.messages import (
    LONGEST_REQUEST,
    UNREADABLE,
    Goodbye,
    Hello,
    Inbox,
    Message,
    Request,
    encoded,
)
from termbounce.sharing.readings import Parts

HELLO_WAIT = 5.0  # s
MOST_REQUESTS = 200  # a second, from one guest
REQUEST_SHARE = 0.1  # of the host's time, for all guests that send more than they should
BURST = 0.25  # s of a guest's allowance that it may use at once
LONGEST_WAIT = 1.0  # s that one request may cost its guest
LONGEST_BACKLOG = 32_000  # bytes of requests, or of answers, that wait their turn
NONSENSE = "the host could not read a request."


class Host(Protocol):
    """What a connection needs of the server."""

    guests: list["Connection"]

    def arrive(self, connection: "Connection") -> None: ...

    def greet(self, connection: "Connection", hello: Hello) -> None: ...

    def carry_out(self, guest: "Connection", request: Request) -> None: ...

    def note_change(self) -> None: ...

    def leave(self, connection: "Connection") -> None: ...


class Connection(asyncio.Protocol):
    def __init__(self, host: Host, hand: int) -> None:
        self.hand = hand
        self.name = f"guest {hand}"
        self.inspected: int | None = None  # the body whose forces it wants
        self.steps: list[Parts] = []  # for its next frame
        self.is_reading = True  # false while it has not taken all that was sent
        self.unanswered = 0  # frames for which its hand has been down since it was last heard
        self._host = host
        self._loop = asyncio.get_running_loop()
        self._inbox = Inbox(Request, LONGEST_REQUEST)
        self._has_said_hello = self._is_held_back = False
        self._busy_until = 0.0  # when its requests so far will have been paid for
        self._last_parts: Parts = ()
        self._last_forces, self._last_size = b"", 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(0)
        self._timeout = self._loop.call_later(HELLO_WAIT, self.send_away, "no hello came.")
        self._host.arrive(self)

    def connection_lost(self, error: Exception | None) -> None:
        self._timeout.cancel()
        self._host.leave(self)

    def send_away(self, reason: str) -> None:
        self.send(Goodbye(reason))
        self._transport.abort()

    # To the guest

    def pause_writing(self) -> None:
        self.is_reading = False

    def resume_writing(self) -> None:
        self.is_reading = True
        self._host.note_change()  # it may have missed the last frame

    def send(self, message: Message) -> None:
        """An answer. A guest that asks on and reads nothing goes without."""
        if self._transport.get_write_buffer_size() < self._last_size + LONGEST_BACKLOG:
            self._write(encoded(message))

    def send_frame(self, forces: bytes) -> None:
        """Its steps, less the parts that it has already."""
        news: list[bytes] = []
        for parts in self.steps:
            if parts != self._last_parts:
                news += (new for new, old in zip_longest(parts, self._last_parts) if new is not old)
                self._last_parts = parts
        if forces != self._last_forces:
            news.append(forces)
        frame = b"".join(news)
        self.steps, self._last_forces, self._last_size = [], forces, len(frame)
        self._write(frame)

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    # From the guest

    def data_received(self, data: bytes) -> None:
        self.unanswered = 0
        self._inbox.unread += data
        if len(self._inbox.unread) > LONGEST_BACKLOG:
            self.send_away(f"a guest may send at most {MOST_REQUESTS} requests a second.")
        elif not self._is_held_back:
            self._take_requests()

    def _take_requests(self) -> None:
        """Each costs its guest a wait, which is longer if it has cost the host more."""
        self._is_held_back = False
        while not self._transport.is_closing():
            if (wait := self._busy_until - BURST - self._loop.time()) > 0:
                self._is_held_back = True
                self._loop.call_later(wait, self._take_requests)
                return
            try:
                request = self._inbox.take()
            except UNREADABLE:
                self.send_away(NONSENSE)
                return
            if request is None:
                return
            started = time.thread_time()
            self._take(request)
            sharers = 1 + sum(guest._is_held_back for guest in self._host.guests)
            price = max((time.thread_time() - started) * sharers / REQUEST_SHARE, 1 / MOST_REQUESTS)
            self._busy_until = max(self._busy_until, self._loop.time()) + min(price, LONGEST_WAIT)

    def _take(self, request: Request) -> None:
        if isinstance(request, Hello) and not self._has_said_hello:
            self._has_said_hello = True
            self._timeout.cancel()
            self._busy_until = self._loop.time() + BURST  # or rejoining would renew the allowance
            self._host.greet(self, request)
        elif self._has_said_hello and not isinstance(request, Hello):
            self._host.carry_out(self, request)
        else:
            self.send_away(NONSENSE)
