"""What a host and a guest say to each other, but for the readings.

Each message is MessagePack, after four bytes that give its length. Decoding checks every type and
bound, and builds nothing but these classes.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, msgpack

from termbounce.options import LONGEST_NAME
from termbounce.sandbox.commands import Play
from termbounce.sandbox.viewer import Role
from termbounce.scene import schema
from termbounce.scene.schema import Velocity, WholeNumber

HEADER = 4  # bytes
LONGEST_REQUEST = 4_096  # bytes; a drawn wall, the longest, has under half of that
LONGEST_NEWS = 2**28  # bytes; the scene with the most bodies has under half of that
LONGEST_TRAVEL = 600  # steps


class Message(Struct, tag=True, array_like=True, gc=False):
    pass


# From a guest


class Hello(Message):
    """The first. It and `Goodbye` keep their form, so that any two versions can tell each other."""

    version: Annotated[str, Meta(max_length=40)]
    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""


class Do(Message):
    command: Play


class Point(Message):
    at: schema.Point | None
    tool: Literal["hand", "pour", "wall", "rub", "burst"] = "hand"
    reach: Annotated[float, Meta(ge=0)] = 0.0


class Inspect(Message):
    """From now on, send the forces on this body."""

    body: WholeNumber


class Preview(Message):
    """Send the path that this throw would take."""

    start: schema.Point
    body: WholeNumber | None
    velocity: tuple[Velocity, Velocity]


class Present(Message):
    """Sent now and then while a hand is down, or the host would let go of it."""


class Pause(Message):
    paused: bool


class Travel(Message):
    steps: Annotated[int, Meta(ge=-LONGEST_TRAVEL, le=LONGEST_TRAVEL)]


class ChangeSpeed(Message):
    notches: Literal[-1, 1]


class Restart(Message):
    pass


class Slide(Message):
    param: schema.Name
    value: schema.Number


Lead = Pause | Travel | ChangeSpeed | Restart | Slide
Request = Hello | Do | Point | Inspect | Preview | Present | Lead


# From the host


class Welcome(Message):
    hand: int
    role: Role


class Goodbye(Message):
    reason: str


class Refusal(Message):
    reason: str


class Trajectory(Message):
    """The answer to a `Preview`."""

    points: list[complex]


class TooLongError(ValueError):
    pass


class Inbox:
    """Cuts a stream of bytes into messages of some types."""

    def __init__(self, kinds: Any, longest: int) -> None:
        self.unread = bytearray()
        self._decode = msgpack.Decoder(kinds, dec_hook=_complex_from).decode
        self._longest = longest

    def take(self) -> Any:
        """The next message, or None until it is whole. Raises one of `UNREADABLE`."""
        unread = self.unread
        if len(unread) < HEADER:
            return None
        end = HEADER + int.from_bytes(unread[:HEADER])
        if end > HEADER + self._longest:
            raise TooLongError
        if len(unread) < end:
            return None
        message = self._decode(unread[HEADER:end])
        del unread[:end]
        return message


def _pair_from(vector: Any) -> object:
    """NumPy's scalars come here too."""
    if isinstance(vector, complex):
        return float(vector.real), float(vector.imag)
    return vector.item()


def _complex_from(_: type, pair: tuple[float, float]) -> complex:
    return complex(*pair)


ENCODER = msgpack.Encoder(enc_hook=_pair_from)
UNREADABLE = ValueError, RecursionError  # msgspec's errors are ValueErrors


def encoded(message: Message) -> bytes:
    body = ENCODER.encode(message)
    return len(body).to_bytes(HEADER) + body
