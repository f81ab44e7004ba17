"""One immutable version of a scene under edit."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Self, get_args

from msgspec import Struct
from msgspec.structs import fields, replace

from termbounce.scene.schema import Scene

Kind = Literal["ball", "wall", "peg", "swarm", "emitter", "drain"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# A table as tomllib reads it: only the keys that the author wrote, and lists for points.
Values = dict[str, Any]
# New values for some keys of a table. None takes a key out, so that its default counts.
Changes = Mapping[str, Any]


class Ref(NamedTuple):
    """Names one thing of a scene."""

    kind: Kind
    row: int

    def __str__(self) -> str:
        return f"{self.kind} {self.row + 1}"


class Entry(Struct, frozen=True):
    values: Values
    origin: int | None = None  # its row in the source text; None if the editor added it


class Draft(Struct, frozen=True):
    """The values of a scene, and the text that they started from.

    An edit gives a new draft that shares all it did not change, so undo is cheap. The text stays
    as it was read until a save writes the differences into it.
    """

    source: str
    heading: Values  # format, title, description
    world: Values
    things: dict[Kind, tuple[Entry, ...]]

    @classmethod
    def from_data(cls, source: str, data: Values) -> Self:
        """`data` is what `source` holds, and is a valid scene."""
        heading = {key: value for key, value in data.items() if key not in (*KINDS, "world")}
        things = {
            kind: tuple(Entry(values, row) for row, values in enumerate(data.get(kind, ())))
            for kind in KINDS
        }
        return cls(source, heading, data.get("world", {}), things)

    @classmethod
    def from_scene(cls, scene: Scene) -> Self:
        """A draft with no source text, in which everything is new."""
        read = cls.from_data("", _stated(scene))
        things = {kind: tuple(Entry(old.values) for old in read.things[kind]) for kind in KINDS}
        return replace(read, things=things)

    def to_data(self) -> Values:
        tables: Values = {kind: [entry.values for entry in self.things[kind]] for kind in KINDS}
        return {**self.heading, "world": self.world, **tables}

    def values(self, ref: Ref) -> Values:
        return self.things[ref.kind][ref.row].values

    def last(self, kind: Kind) -> Ref:
        return Ref(kind, len(self.things[kind]) - 1)

    def adding(self, kind: Kind, values: Values) -> Self:
        return self._holding(kind, (*self.things[kind], Entry(values)))

    def changing(self, ref: Ref, changes: Changes) -> Self:
        entries = list(self.things[ref.kind])
        entries[ref.row] = replace(entries[ref.row], values=_changed(self.values(ref), changes))
        return self._holding(ref.kind, tuple(entries))

    def removing(self, ref: Ref) -> Self:
        entries = self.things[ref.kind]
        return self._holding(ref.kind, entries[: ref.row] + entries[ref.row + 1 :])

    def changing_heading(self, changes: Changes) -> Self:
        return replace(self, heading=_changed(self.heading, changes))

    def changing_world(self, changes: Changes) -> Self:
        return replace(self, world=_changed(self.world, changes))

    def _holding(self, kind: Kind, entries: tuple[Entry, ...]) -> Self:
        return replace(self, things={**self.things, kind: entries})


def _changed(values: Values, changes: Changes) -> Values:
    return {key: value for key, value in {**values, **changes}.items() if value is not None}


def _stated(value: Any) -> Any:
    """A scene's value as a file would state it: with lists, and without defaults."""
    if isinstance(value, Struct):
        pairs = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: _stated(inner) for field, inner in pairs if inner != field.default}
    return [_stated(inner) for inner in value] if isinstance(value, tuple) else value
