"""One immutable version of a scene under edit."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from termbounce.scene.kinds import keys_of
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES, Scene, Table

KINDS = tuple(REPEATED_TABLES)

# A table as tomllib reads it: only the keys that the author wrote, and lists for points.
Values = dict[str, Any]
# New values for some keys of a table. None takes a key out, so that its default counts, and a
# mapping holds the changes to a table inside it.
Changes = Mapping[str, Any]


class Ref(NamedTuple):
    """Names one thing of a scene."""

    kind: str
    row: int

    def __str__(self) -> str:
        return f"{self.kind} {self.row + 1}"


class Entry(Struct, frozen=True):
    values: Values
    origin: int | None = None  # its row in the source text; None if the editor added it


class Draft(Struct, frozen=True):
    """The values of a scene, and the text that they started from.

    An edit gives a new draft that shares all it did not change, so undo is cheap. The text stays
    as it was read until a save writes the differences into it. Unsaved edits are stored as these
    fields, so a new one needs a default.

    A table is addressed by a `Ref`, or else by its name: "heading", "world" or "view".
    """

    source: str
    heading: Values  # format, title, description
    world: Values
    things: dict[str, tuple[Entry, ...]]
    view: Values = {}

    @classmethod
    def from_data(cls, source: str, data: Values) -> Self:
        """`data` is what `source` holds, and is a valid scene."""
        heading = {key: data[key] for key in data if key not in (*KINDS, *SINGLE_TABLES)}
        things = {
            kind: tuple(Entry(values, row) for row, values in enumerate(data.get(kind, ())))
            for kind in KINDS
        }
        singles = {name: data.get(name, {}) for name in SINGLE_TABLES}
        return cls(source=source, heading=heading, things=things, **singles)

    @classmethod
    def from_scene(cls, scene: Scene) -> Self:
        """A draft with no source text, in which everything is new."""
        read = cls.from_data("", stated(scene))
        things = {kind: tuple(Entry(old.values) for old in read.things[kind]) for kind in KINDS}
        return replace(read, things=things)

    def to_data(self) -> Values:
        singles: Values = {name: self.values(name) for name in SINGLE_TABLES}
        tables = {kind: [entry.values for entry in self.things[kind]] for kind in KINDS}
        return self.heading | singles | tables

    def values(self, table: Ref | str) -> Values:
        if isinstance(table, Ref):
            return self.things[table.kind][table.row].values
        values: Values = getattr(self, table)
        return values

    def last(self, kind: str) -> Ref:
        return Ref(kind, len(self.things[kind]) - 1)

    def adding(self, kind: str, values: Values) -> Self:
        return self.holding(kind, (*self.things[kind], Entry(values)))

    def changing(self, table: Ref | str, changes: Changes) -> Self:
        if not changes:
            return self
        values = _changed(self.values(table), changes)
        if not isinstance(table, Ref):
            return replace(self, **{table: values})
        entries = list(self.things[table.kind])
        entries[table.row] = replace(entries[table.row], values=values)
        return self.holding(table.kind, tuple(entries))

    def removing(self, ref: Ref) -> Self:
        entries = self.things[ref.kind]
        return self.holding(ref.kind, entries[: ref.row] + entries[ref.row + 1 :])

    def holding(self, kind: str, entries: tuple[Entry, ...]) -> Self:
        return replace(self, things={**self.things, kind: entries})


def stated(value: Any) -> Any:
    """A scene's value as a file would state it: with lists, required keys first, no defaults."""
    if isinstance(value, Table):
        keys = sorted(keys_of(type(value)).values(), key=lambda key: not key.required)
        pairs = ((key, getattr(value, key.name)) for key in keys)
        return {key.name: stated(its) for key, its in pairs if key.required or its != key.default}
    return [stated(inner) for inner in value] if isinstance(value, tuple) else value


def changes_between(old: Table, new: Table) -> Values:
    """What turns the values of `old` into those of `new`, and touches no other key."""
    changes: Values = {}
    for key in keys_of(type(old)).values():
        was, now = getattr(old, key.name), getattr(new, key.name)
        if was == now:
            continue
        if isinstance(was, Table) and isinstance(now, Table):
            changes[key.name] = changes_between(was, now)
        else:
            changes[key.name] = None if now == () else stated(now)
    return changes


def _changed(values: Values, changes: Changes) -> Values:
    changed = dict(values)
    for key, change in changes.items():
        is_table = isinstance(change, Mapping)
        changed[key] = _changed(values.get(key, {}), change) if is_table else change
    return {key: value for key, value in changed.items() if value is not None}
