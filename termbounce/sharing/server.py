"""The host's side of a shared world: it lets guests in, and carries out what they may ask."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple, cast

from termbounce.render.overlays import Pointer
from termbounce.sandbox.commands import Command, LetGo, Move, RefusalError, RubOut
from termbounce.sandbox.previews import path_of_throw
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Role
from termbounce.scene.errors import SceneError
from termbounce.sharing import messages
from termbounce.sharing.broadcast import Broadcast
from termbounce.sharing.connection import Connection
from termbounce.sharing.messages import Hello, Request
from termbounce.sharing.rules import Rules
from termbounce.sharing.sockets import Listener
from termbounce.text import printable

MOST_GUESTS = 100
ACCEPT_GAP = 0.02  # s between newcomers, each of whom is sent the whole world
PREVIEW_BUDGET = 0.004  # CPU seconds
LARGEST_PREVIEWED = 4 * 2**20  # bytes of a world; a copy of more would hold everybody up


class Invitation(NamedTuple):
    listener: Listener
    role: Role  # of every guest
    version: str  # of termbounce, which they must have too


class Server:
    """`on_change` is called, once a frame at most, when guests have come, gone or acted."""

    def __init__(
        self,
        sandbox: Sandbox,
        invitation: Invitation,
        scene_name: Callable[[], str],
        on_change: Callable[[], None],
    ) -> None:
        self.sandbox = sandbox
        self.guests: list[Connection] = []
        self._connections: set[Connection] = set()  # with those that have yet to say hello
        self._listener, self._role, self._version = invitation
        self._rules = Rules(sandbox, self._role)
        self._on_change = on_change
        self._has_news = False  # for `on_change`
        self._broadcast = Broadcast(sandbox, self.guests, scene_name, self._before_frame)
        sandbox.guests = 0
        sandbox.watchers.append(self._broadcast)

    async def run(self) -> None:
        """Let guests in until cancelled."""
        loop = asyncio.get_running_loop()
        self._listener.setblocking(False)
        try:
            for hand in count(1):
                with suppress(OSError):  # it has gone already, or there are no descriptors to spare
                    socket, _ = await loop.sock_accept(self._listener)
                    await loop.connect_accepted_socket(partial(Connection, self, hand), socket)
                await asyncio.sleep(ACCEPT_GAP)
        finally:
            self.guests.clear()
            self._has_news = False
            for connection in list(self._connections):
                connection.send_away("the host has stopped sharing.")

    def note_change(self) -> None:
        """Call it after whatever the host does."""
        self._broadcast.note_change()

    def send_now(self) -> None:
        """For a change after which the host cannot wait for the next frame."""
        self._broadcast.send_frame()

    # Coming and going

    def arrive(self, connection: Connection) -> None:
        self._connections.add(connection)
        if len(self._connections) > MOST_GUESTS:
            connection.send_away(f"the world is full, with {MOST_GUESTS} guests.")

    def greet(self, connection: Connection, hello: Hello) -> None:
        if hello.version != self._version:
            theirs = printable(hello.version)
            connection.send_away(f"the host runs termbounce {self._version}, and this is {theirs}.")
            return
        connection.name = printable(hello.name) or connection.name
        connection.send(messages.Welcome(connection.hand, self._role))
        self.guests.append(connection)
        self._note_news()

    def leave(self, connection: Connection) -> None:
        self._connections.discard(connection)
        if connection in self.guests:
            self.guests.remove(connection)
            self.sandbox.leave(connection.hand)
            self._note_news()

    def _note_news(self) -> None:
        self.sandbox.guests, self._has_news = len(self.guests), True
        if self.guests:
            self.note_change()
        else:  # no frame will come
            self._before_frame()

    def _before_frame(self) -> None:
        for guest in self.guests:
            guest.unanswered += self.sandbox.is_running and self.sandbox.is_down(guest.hand)
            if self._rules.must_let_go(guest.hand, guest.unanswered):
                self.sandbox.do(LetGo(), guest.hand)
        if self._has_news:
            self._has_news = False
            self._on_change()

    # Requests

    def carry_out(self, guest: Connection, request: Request) -> None:
        try:
            match request:
                case messages.Do(command):
                    self._do(command, guest.hand)
                case messages.Point():
                    self._point(request, guest)
                case messages.Inspect(body):
                    guest.inspected = body
                    self.note_change()
                case messages.Preview():
                    guest.send(messages.Trajectory(self._preview(request)))
                case messages.Present():
                    pass
                case _:
                    self._lead(request)
        except (RefusalError, SceneError) as refusal:
            guest.send(messages.Refusal(str(refusal)))

    def _do(self, command: Command, hand: int) -> None:
        self._rules.check(command)
        self._broadcast.is_drag = isinstance(command, Move | RubOut)
        try:
            self.sandbox.do(command, hand)
        finally:
            self._broadcast.is_drag = False
        self._note_news()

    def _point(self, request: messages.Point, guest: Connection) -> None:
        if self._role != "watch":
            reach = min(request.reach, self.sandbox.state.length)
            pointer = request.at and Pointer(complex(*request.at), request.tool, reach, guest.name)
            self.sandbox.point(guest.hand, pointer)
            self._note_news()

    def _preview(self, request: messages.Preview) -> list[complex]:
        state, velocity = self.sandbox.state, complex(*request.velocity)
        is_too_large = state.simulation.nbytes > LARGEST_PREVIEWED
        if self._role == "watch" or is_too_large or self._rules.is_too_fast(velocity):
            return []
        path = path_of_throw(state, complex(*request.start), request.body, velocity, PREVIEW_BUDGET)
        return cast(list[complex], path.tolist())

    def _lead(self, request: Request) -> None:
        self._rules.check_lead()
        sandbox = self.sandbox
        try:
            match request:
                case messages.Pause(paused) if paused != sandbox.paused:
                    sandbox.toggle_pause()
                case messages.Travel(steps):
                    sandbox.skip(steps)
                case messages.ChangeSpeed(notches):
                    sandbox.change_speed(notches)
                case messages.Restart():
                    sandbox.restart(sandbox.aspect)
                case messages.Slide(name, value):
                    for slider in (each for each in sandbox.sliders if each.name == name):
                        sandbox.set_param(name, min(max(value, slider.low), slider.high))
        finally:  # a rewind that meets the end of the past has still paused
            self._note_news()
