"""One immutable version of a scene under edit."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from termbounce.scene.schema import REPEATED_TABLES, Scene
from termbounce.scene.tables import stated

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
        things = {kind: [entry.values for entry in self.things[kind]] for kind in KINDS}
        return self.settings | without_empty(things)

    @property
    def settings(self) -> Values:
        """Its data without the things."""
        singles = {name: values for name, values in self.singles.items() if name != HEADING}
        return self.values(HEADING) | singles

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


def _changed(values: Values, changes: Changes) -> Values:
    changed = dict(values)
    for key, change in changes.items():
        inner = values[key] if isinstance(values.get(key), dict) else {}
        changed[key] = _changed(inner, change) if isinstance(change, Mapping) else change
    return {key: value for key, value in changed.items() if value is not None}
