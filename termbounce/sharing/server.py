"""The host's side: it reads the world out to every guest, and takes their requests.

Nothing here waits for a guest. One that does not read misses moments, and one that sends too much
is made to wait, and then sent away.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count, zip_longest
from typing import NamedTuple, cast

from termbounce.render.overlays import Pointer
from termbounce.sandbox.commands import LetGo, Move, RefusalError, RubOut
from termbounce.sandbox.previews import path_of_throw
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Role
from termbounce.scene.errors import SceneError
from termbounce.sharing import messages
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
from termbounce.sharing.readings import Reader
from termbounce.sharing.rules import Rules
from termbounce.sharing.sockets import Listener
from termbounce.text import printable

MOST_GUESTS = 100
HELLO_WAIT = 5.0  # s
ACCEPT_GAP = 0.02  # s between newcomers, each of whom is sent the whole world

FRAME_GAP = 0.025  # s at least between frames; the runner makes steps for one every 0.033 s
# Guests draw on the host's machine. Those of a crowd take turns, so many at each frame.
GUESTS_A_FRAME, MOST_TURNS = 15, 3
URGENT_GAP = 0.05  # s at least between those that are sent early, to answer a key
SENDING_SHARE = 0.25  # of the host's time at most; a huge world has fewer frames
# A frame also has steps since the last, for trails, plots and the strobe: one in each turn while
# a moment is small, and then those of the usual strobe.
SMALL_MOMENT, LARGE_MOMENT = 8_000, 1_000_000  # bytes
STROBE = 6  # steps

MOST_REQUESTS = 200  # a second, from one guest
REQUEST_SHARE = 0.1  # of the host's time, for all guests that send more than they should
BURST = 0.25  # s of a guest's allowance that it may use at once
LONGEST_WAIT = 1.0  # s that one request may cost its guest
LONGEST_BACKLOG = 32_000  # bytes of requests that wait their turn
PREVIEW_BUDGET = 0.004  # CPU seconds
LARGEST_PREVIEWED = 4 * 2**20  # bytes of a world; a copy of more would hold everybody up

Parts = tuple[bytes, ...]


class Invitation(NamedTuple):
    listener: Listener
    role: Role  # of every guest
    version: str  # of termbounce, which they must have too


class Server:
    """`on_change` is called when guests have come, gone or changed something."""

    def __init__(
        self,
        sandbox: Sandbox,
        invitation: Invitation,
        scene_name: Callable[[], str],
        on_change: Callable[[], None],
    ) -> None:
        self.sandbox = sandbox
        self._listener, self.role, self.version = invitation
        self.guests: list[Guest] = []
        self.connections: set[Guest] = set()  # with those that have yet to say hello
        self.rules = Rules(sandbox, self.role)
        self._on_change = on_change
        self._reader = Reader(sandbox, scene_name)
        self._frames = self._moment_size = 0
        self._is_read = False  # whether the guests' last step is the present
        self._has_guests_change = False
        self._headline: object = None
        self._keys, self._is_drag = 0, False  # the changes so far, but for those of drags
        self._frame: asyncio.TimerHandle | None = None
        self._next_frame = self._next_urgent = 0.0
        sandbox.guests = 0
        sandbox.watchers.append(self)

    async def run(self) -> None:
        """Let guests in until cancelled."""
        loop, listener = asyncio.get_running_loop(), self._listener
        listener.setblocking(False)
        try:
            for hand in count(1):
                with suppress(OSError):  # it has gone already, or there are no descriptors to spare
                    connection, _ = await loop.sock_accept(listener)
                    await loop.connect_accepted_socket(partial(Guest, self, hand), connection)
                await asyncio.sleep(ACCEPT_GAP)
        finally:
            self.guests, self._has_guests_change = [], False
            for guest in list(self.connections):
                guest.send_away("the host has stopped sharing.")

    # The sandbox tells of its changes

    def on_start(self, is_new_scene: bool) -> None:
        self._reader.starts += 1
        self._reader.scenes += is_new_scene
        self._keys += 1
        self.note_change()

    def on_step(self) -> None:
        if self.guests:
            self._send_by(self._next_frame)
            size, step = self._moment_size, self.sandbox.history.now
            if size < LARGE_MOMENT and step % (self._turns if size < SMALL_MOMENT else STROBE) == 0:
                self._read()
            elif size >= SMALL_MOMENT or not self.sandbox.is_running:
                self._is_read = False

    def on_change(self) -> None:
        self._keys += not (self._is_drag or self.sandbox.is_down(0))
        self.note_change()

    def note_change(self) -> None:
        """For what a sandbox tells no watcher of, such as a pause."""
        if not (self.guests or self._has_guests_change):
            return
        self._is_read = False
        if self._headline != self._read_headline():
            self._send_by(self._next_urgent)
        else:  # it can go with the next step
            self._send_by(self._next_frame + FRAME_GAP * self.sandbox.is_running)

    def note_guests_change(self) -> None:
        self._has_guests_change = True
        self.sandbox.guests = len(self.guests)
        self.note_change()

    # Frames

    def _read(self) -> None:
        if readers := [guest for guest in self.guests if guest.is_reading]:
            parts = self._reader.read()
            self._moment_size, self._is_read = len(parts[-1]), True
            for guest in readers:
                guest.steps.append(parts)

    def _read_headline(self) -> object:
        """What a key changes at once, and somebody then waits to see."""
        sandbox = self.sandbox
        return self._keys, sandbox.is_stopped, sandbox.paused, sandbox.clock.speed, sandbox.guests

    def _send_by(self, due: float) -> None:
        if self._frame and self._frame.when() <= due:
            return
        if self._frame:
            self._frame.cancel()
        self._frame = asyncio.get_running_loop().call_at(due, self._send_frame)

    def _send_frame(self) -> None:
        if self._has_guests_change:
            self._has_guests_change = False
            self._on_change()
        if self._frame:  # `on_change` may have asked for another
            self._frame.cancel()
            self._frame = None
        started, headline = time.monotonic(), self._read_headline()
        if is_urgent := headline != self._headline:
            self._headline, self._next_urgent, self._is_read = headline, started + URGENT_GAP, False
            self._reader.changes += 1
        if not self._is_read:
            self._read()
        self._send_steps(to_all=is_urgent or not self.sandbox.is_running)
        rested = started + (time.monotonic() - started) / SENDING_SHARE
        self._next_urgent = max(self._next_urgent, rested)
        self._next_frame = max(started + FRAME_GAP, rested)
        if any(guest.steps for guest in self.guests):
            self._send_by(self._next_frame + FRAME_GAP)
        for guest in self.guests:
            if self.rules.must_stop_pouring(guest.hand):
                self.sandbox.do(LetGo(), guest.hand)

    @property
    def _turns(self) -> int:
        return min(1 + max(len(self.guests) - 1, 0) // GUESTS_A_FRAME, MOST_TURNS)

    def _send_steps(self, to_all: bool) -> None:
        turns = 1 if to_all else self._turns
        self._frames += 1
        forces: dict[int | None, bytes] = {None: b""}
        for guest in self.guests[self._frames % turns :: turns]:
            if guest.steps:
                if (body := guest.inspected) is not None and body not in forces:
                    forces[body] = self._reader.forces(body)
                guest.send_frame(forces[body])

    # Requests

    def carry_out(self, guest: "Guest", request: Request) -> None:
        """Raises RefusalError or SceneError."""
        sandbox = self.sandbox
        match request:
            case messages.Do(command):
                self.rules.check(command)
                self._is_drag = isinstance(command, Move | RubOut)
                try:
                    sandbox.do(command, guest.hand)
                finally:
                    self._is_drag = False
                self.note_guests_change()
            case messages.Point(at, tool, reach):
                if self.role != "watch":
                    reach = min(reach, sandbox.state.length)
                    sandbox.point(guest.hand, at and Pointer(complex(*at), tool, reach, guest.name))
                    self.note_guests_change()
            case messages.Inspect(body):
                guest.inspected = body
                self.note_change()
            case messages.Preview():
                guest.send(messages.Trajectory(self._preview(request)))
            case _:
                self.rules.check_lead()
                try:
                    _lead(sandbox, request)
                finally:  # a rewind that meets the end of the past has still paused
                    self.note_guests_change()

    def _preview(self, request: messages.Preview) -> list[complex]:
        state, velocity = self.sandbox.state, complex(*request.velocity)
        is_too_large = state.simulation.nbytes > LARGEST_PREVIEWED
        if self.role == "watch" or is_too_large or self.rules.is_too_fast(velocity):
            return []
        path = path_of_throw(state, complex(*request.start), request.body, velocity, PREVIEW_BUDGET)
        return cast(list[complex], path.tolist())


def _lead(sandbox: Sandbox, request: Request) -> None:
    match request:
        case messages.Pause(paused) if paused != sandbox.paused:
            sandbox.toggle_pause()
        case messages.Travel(steps):
            sandbox.travel(steps)
        case messages.ChangeSpeed(notches):
            sandbox.change_speed(notches)
        case messages.Restart():
            sandbox.restart(sandbox.aspect)
        case messages.Slide(name, value):
            for slider in sandbox.sliders:
                if slider.name == name:
                    sandbox.set_param(name, min(max(value, slider.low), slider.high))


class Guest(asyncio.Protocol):
    """One connection."""

    def __init__(self, server: Server, hand: int) -> None:
        self.hand = hand
        self.name = f"guest {hand}"
        self.inspected: int | None = None
        self.steps: list[Parts] = []  # since its last frame
        self.is_reading = True  # false while it has not taken all that was sent
        self.is_held_back = False
        self._server = server
        self._inbox = Inbox(Request, LONGEST_REQUEST)
        self._has: Parts = ()  # the parts that it was last sent
        self._forces, self._frame_size = b"", 0
        self._busy_until = 0.0  # when its requests so far will have been paid for
        self._loop = asyncio.get_running_loop()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(0)
        self._server.connections.add(self)
        self._timeout = self._loop.call_later(HELLO_WAIT, self.send_away, "no hello came.")
        if len(self._server.connections) > MOST_GUESTS:
            self.send_away(f"the world is full, with {MOST_GUESTS} guests.")

    def connection_lost(self, error: Exception | None) -> None:
        server = self._server
        self._timeout.cancel()
        server.connections.discard(self)
        if self in server.guests:
            server.guests.remove(self)
            server.sandbox.leave(self.hand)
            server.note_guests_change()

    def send_away(self, reason: str) -> None:
        self.send(Goodbye(reason))
        self._transport.abort()

    # To the guest

    def pause_writing(self) -> None:
        self.is_reading = False

    def resume_writing(self) -> None:
        self.is_reading = True
        self._server.note_change()  # it may have missed the last frame

    def send(self, message: Message) -> None:
        """An answer. A guest that asks on and reads nothing goes without."""
        if self._transport.get_write_buffer_size() < self._frame_size + LONGEST_BACKLOG:
            self._write(encoded(message))

    def send_frame(self, forces: bytes) -> None:
        news: list[bytes] = []
        steps, self.steps = self.steps, []
        for parts in steps:
            if parts != self._has:
                news += (part for part, had in zip_longest(parts, self._has) if part is not had)
                self._has = parts
        if forces != self._forces:
            news.append(forces)
            self._forces = forces
        frame = b"".join(news)
        self._frame_size = len(frame)
        self._write(frame)

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    # From the guest

    def data_received(self, data: bytes) -> None:
        self._inbox.unread += data
        if len(self._inbox.unread) > LONGEST_BACKLOG:
            self.send_away(f"a guest may send at most {MOST_REQUESTS} requests a second.")
        elif not self.is_held_back:
            self._take_requests()

    def _take_requests(self) -> None:
        self.is_held_back = False
        while not self._transport.is_closing():
            if (wait := self._busy_until - BURST - self._loop.time()) > 0:
                self.is_held_back = True
                self._loop.call_later(wait, self._take_requests)
                return
            try:
                request = self._inbox.take()
            except UNREADABLE:
                self.send_away("the host could not read a request.")
                return
            if request is None:
                return
            started = time.thread_time()
            self._take(request)
            sharers = 1 + sum(guest.is_held_back for guest in self._server.guests)
            price = max((time.thread_time() - started) * sharers / REQUEST_SHARE, 1 / MOST_REQUESTS)
            self._busy_until = max(self._busy_until, self._loop.time()) + min(price, LONGEST_WAIT)

    def _take(self, request: Request) -> None:
        server = self._server
        if isinstance(request, Hello) == (self in server.guests):
            self.send_away("the host could not read a request.")
        elif not isinstance(request, Hello):
            try:
                server.carry_out(self, request)
            except (RefusalError, SceneError) as refusal:
                self.send(messages.Refusal(str(refusal)))
        elif request.version != server.version:
            theirs = printable(request.version)
            self.send_away(f"the host runs termbounce {server.version}, and this is {theirs}.")
        else:
            self._timeout.cancel()
            self._busy_until = self._loop.time() + BURST  # or rejoining would renew the allowance
            self.name = printable(request.name) or self.name
            self.send(messages.Welcome(self.hand, server.role))
            server.guests.append(self)
            server.note_guests_change()
