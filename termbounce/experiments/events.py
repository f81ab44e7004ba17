"""Events as they are written out."""

from collections.abc import Iterable

from msgspec import Struct

from termbounce.physics.records import Event
from termbounce.samples import Pair, pair, pair_if_any

KINDS = ("impact", "gate", "drain", "break")  # the core also records tunnelling, for the explainer


class EventSample(Struct, gc=False, rename={"against": "with"}):
    """Field names are the keys of the JSON line."""

    t: float
    kind: str
    ball: int
    other: int | None
    against: str | None
    position: Pair
    normal: Pair | None
    impulse: float | None
    velocity_in: Pair
    velocity_out: Pair
    other_velocity_in: Pair | None
    other_velocity_out: Pair | None


def event_samples(events: Iterable[Event]) -> list[EventSample]:
    return [
        EventSample(
            event.t,
            event.kind,
            event.ball,
            event.other,
            event.against,
            pair(event.position),
            pair_if_any(event.normal),
            event.impulse,
            pair(event.velocity_in),
            pair(event.velocity_out),
            pair_if_any(event.other_velocity_in),
            pair_if_any(event.other_velocity_out),
        )
        for event in events
        if event.kind in KINDS
    ]
