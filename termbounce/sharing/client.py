"""A guest's end of the socket."""

import asyncio
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from termbounce import __version__
from termbounce.sandbox.commands import Move, RefusalError
from termbounce.sharing.messages import (
    LONGEST_NEWS,
    UNREADABLE,
    Do,
    Goodbye,
    Hello,
    Inbox,
    Inspect,
    Point,
    Present,
    Preview,
    Refusal,
    Request,
    Slide,
    Welcome,
    encoded,
)
from termbounce.sharing.mirror import Mirror, Reading
from termbounce.sharing.sockets import reason
from termbounce.text import path_text, printable

PATIENCE = 10.0  # s for the host to answer a newcomer
READ_SIZE = 65_536  # bytes; a larger buffer would cost a system call of its own
SENDING_GAP = 1 / 60  # s; of a mouse's moves within it, only the last is sent
PRESENCE_GAP = 0.25  # s between signs of life while a hand is down
MOST_UNSENT = 200  # requests
HOST_GONE = "the host has gone."
FOREIGN = "what answers there is not this version of termbounce."


class DisconnectedError(Exception):
    """Why the guest is not, or no longer, in the world, as one line."""

    def __init__(self, path: Path, why: str) -> None:
        super().__init__(f"{path_text(path)}: {printable(why)}")


class Client:
    """Joins, and waits for the first instant. Raises DisconnectedError."""

    def __init__(self, path: Path, name: str = "") -> None:
        self.on_refusal: Callable[[str], None] = lambda _: None
        self.is_attended: Callable[[], bool] = lambda: True  # whether the person can be heard
        self._path = path
        self._present_at = 0.0
        self._socket = socket.socket(socket.AF_UNIX)
        self._inbox = Inbox(Welcome | Goodbye | Refusal | Reading, LONGEST_NEWS)
        self._requests: list[Request] = []
        self._unsent = b""
        self._timer: asyncio.TimerHandle | None = None
        self._welcome: Welcome | None = None
        try:
            self._join(name)
        except DisconnectedError:
            self._socket.close()
            raise
        self._socket.setblocking(False)

    def _join(self, name: str) -> None:
        self._socket.settimeout(PATIENCE)
        try:
            self._socket.connect(os.fspath(self._path))
        except (FileNotFoundError, ConnectionRefusedError):
            raise DisconnectedError(self._path, "no world is shared there.") from None
        except PermissionError:
            why = "permission denied. The host can let a group in with --group."
            raise DisconnectedError(self._path, why) from None
        except OSError as error:
            raise DisconnectedError(self._path, f"{reason(error)}.") from None
        with suppress(OSError):  # a host that is full has said so, and hung up
            self._socket.sendall(encoded(Hello(__version__, name)))
        while not (self._welcome and self.mirror.has_world):
            self.receive()

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._socket.close()

    def receive(self) -> None:
        """Read once, and pass what has come to the mirror. Raises DisconnectedError."""
        try:
            data = self._socket.recv(READ_SIZE)
        except BlockingIOError:
            return
        except TimeoutError:
            raise DisconnectedError(self._path, "the host does not answer.") from None
        except OSError:
            data = b""
        if not data:
            raise DisconnectedError(self._path, HOST_GONE)
        self._inbox.unread += data
        while message := self._next_message():
            match message:
                case Goodbye():
                    raise DisconnectedError(self._path, message.reason)
                case Welcome():
                    self._welcome, self.hand, self.role = message, message.hand, message.role
                    self.mirror = Mirror(message.hand, self.send)
                case _ if not self._welcome:
                    raise DisconnectedError(self._path, FOREIGN)
                case Refusal():
                    self.on_refusal(printable(message.reason))
                case _:
                    self.mirror.take(message)
        if self._welcome and self.mirror.is_down(self.hand) and self.is_attended():
            self._show_presence()

    def _show_presence(self) -> None:
        if (now := time.monotonic()) >= self._present_at + PRESENCE_GAP:
            self._present_at = now
            self.send(Present())

    def _next_message(self) -> Welcome | Goodbye | Refusal | Reading | None:
        try:
            message: Welcome | Goodbye | Refusal | Reading | None = self._inbox.take()
        except UNREADABLE:
            raise DisconnectedError(self._path, FOREIGN) from None
        return message

    def send(self, request: Request) -> None:
        """At once, or with others a moment later. Raises RefusalError if the host reads nothing."""
        if isinstance(request, Point) and self.role == "watch":
            return
        requests = self._requests
        if _is_superseded(request):
            for earlier in reversed(requests):
                if not _is_superseded(earlier):
                    break
                if type(earlier) is type(request):
                    requests.remove(earlier)
                    break
        elif len(requests) >= MOST_UNSENT:
            raise RefusalError("The host is not keeping up.")
        requests.append(request)
        if not self._timer:
            self._flush()

    def _flush(self) -> None:
        self._timer = None
        if not self._unsent:
            self._unsent = b"".join(map(encoded, self._requests))
            self._requests.clear()
        if self._unsent:
            with suppress(OSError):  # `receive` finds out if the host has gone
                self._unsent = self._unsent[self._socket.send(self._unsent) :]
            self._timer = asyncio.get_running_loop().call_later(SENDING_GAP, self._flush)


def _is_superseded(request: Request) -> bool:
    """Whether the next of its kind makes it needless."""
    if isinstance(request, Do):
        return isinstance(request.command, Move)
    return isinstance(request, Point | Inspect | Preview | Present | Slide)
