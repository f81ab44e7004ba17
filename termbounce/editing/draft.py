"""One immutable version of a scene under edit."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from termbounce.scene.kinds import keys_of
from termbounce.scene.schema import REPEATED_TABLES, Scene, Table

KINDS = tuple(REPEATED_TABLES)
HEADING = "heading"  # stands for the keys above the first table, such as the title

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

    def changing(self, changes: Changes) -> Self:
        return replace(self, values=_changed(self.values, changes)) if changes else self


class Draft(Struct, frozen=True):
    """The values of a scene, and the text that they started from.

    An edit gives a new draft that shares all it did not change, so undo is cheap. The text stays
    as it was read until a save writes the differences into it.

    A table is addressed by a `Ref`, or else by its name, such as "world" or `HEADING`.
    """

    source: str
    singles: dict[str, Values]  # the tables that a scene has one of, but for empty ones
    things: dict[str, tuple[Entry, ...]]

    @classmethod
    def from_data(cls, data: Values, source: str = "") -> Self:
        """`data` is a valid scene, and what `source` holds if there is one."""
        rest = {key: data[key] for key in data if key not in KINDS}
        singles = {key: value for key, value in rest.items() if isinstance(value, dict)}
        heading = {key: value for key, value in rest.items() if key not in singles}
        things = {
            kind: tuple(
                Entry(values, row if source else None)
                for row, values in enumerate(data.get(kind, ()))
            )
            for kind in KINDS
        }
        return cls(source, without_empty({HEADING: heading, **singles}), things)

    @classmethod
    def from_scene(cls, scene: Scene) -> Self:
        return cls.from_data(stated(scene))

    def to_data(self) -> Values:
        singles = {name: values for name, values in self.singles.items() if name != HEADING}
        things = {kind: [entry.values for entry in self.things[kind]] for kind in KINDS}
        return self.values(HEADING) | singles | without_empty(things)

    def values(self, table: Ref | str) -> Values:
        if isinstance(table, Ref):
            return self.things[table.kind][table.row].values
        return self.singles.get(table, {})

    def last(self, kind: str) -> Ref:
        return Ref(kind, len(self.things[kind]) - 1)

    def adding(self, kind: str, values: Values) -> Self:
        return self.holding(kind, (*self.things[kind], Entry(values)))

    def changing(self, table: Ref | str, changes: Changes) -> Self:
        if not changes:
            return self
        if not isinstance(table, Ref):
            values = _changed(self.values(table), changes)
            return replace(self, singles=without_empty({**self.singles, table: values}))
        entries = list(self.things[table.kind])
        entries[table.row] = entries[table.row].changing(changes)
        return self.holding(table.kind, tuple(entries))

    def removing(self, ref: Ref) -> Self:
        entries = self.things[ref.kind]
        return self.holding(ref.kind, entries[: ref.row] + entries[ref.row + 1 :])

    def holding(self, kind: str, entries: tuple[Entry, ...]) -> Self:
        return replace(self, things={**self.things, kind: entries})


def without_empty(tables: Values) -> Values:
    return {name: values for name, values in tables.items() if values}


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
