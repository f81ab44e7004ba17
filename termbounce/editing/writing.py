"""Write a draft's changes into its source text, leaving every other byte alone."""

import tomllib
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from typing import Any

import tomlkit
from tomlkit.items import Array

from termbounce.editing.draft import KINDS, Draft, Entry, Kind, Values
from termbounce.editing.sections import Section, split
from termbounce.scene.loading import BYTE_ORDER_MARK

POINTS_ON_ONE_LINE = 6  # more than these would pass 100 columns


def text_of(draft: Draft) -> str:
    source = draft.source.removeprefix(BYTE_ORDER_MARK)
    file = _SceneFile(source)
    file.write_heading(draft.heading)
    file.write_world(draft.world)
    for kind in KINDS:
        file.write_things(kind, draft.things[kind])
    return (BYTE_ORDER_MARK if draft.source.startswith(BYTE_ORDER_MARK) else "") + file.text()


class _SceneFile:
    def __init__(self, source: str) -> None:
        self._data = tomllib.loads(source)
        self._written = Draft.from_data(source, self._data)
        self._newline = "\r\n" if "\r\n" in source else "\n"
        self._sections = split(source)
        self._top = self._sections[0]
        self._new_tables: list[str] = []

    def text(self) -> str:
        pieces = [self._top.body + self._top.gap]
        for section in self._sections[1:]:
            piece = section.body + section.gap
            if not section.body and pieces[-1].endswith(self._newline * 2):
                piece = piece.lstrip("\r\n")  # One blank line is enough where a table was.
            if piece:
                pieces.append(piece)
        text = "".join(pieces)
        if not self._new_tables:
            return text
        above = [text.rstrip() + self._newline] if text.strip() else []
        return self._newline.join(above + self._new_tables)

    def write_heading(self, heading: Values) -> None:
        if heading != self._written.heading:
            with self._editing(self._top) as top:
                _patch_table(top, self._written.heading, heading)

    def write_world(self, world: Values) -> None:
        if world == self._written.world:
            return
        if "world" not in self._data:
            self._new_tables.append(self._table_text("[world]", world))
            return
        # Without a header of its own, it is an inline table or dotted keys on top.
        (section,) = self._named("world") or [self._top]
        with self._editing(section) as document:
            _patch_table(document["world"], self._written.world, world)

    def write_things(self, kind: Kind, entries: tuple[Entry, ...]) -> None:
        if entries == self._written.things[kind]:
            return
        sections = self._named(kind)
        before = [entry.values for entry in self._written.things[kind]]
        kept = {entry.origin: entry.values for entry in entries if entry.origin is not None}
        added = [entry.values for entry in entries if entry.origin is None]
        if kind in self._data and not sections:
            with self._editing(self._top) as top:
                _patch_inline_tables(top[kind], before, kept, added)
            return
        for row, section in enumerate(sections):
            if row not in kept:
                section.body = ""  # The comments round it may be about its neighbours too.
            elif kept[row] != before[row]:
                with self._editing(section) as document:
                    _patch_table(document[kind][0], before[row], kept[row])
        self._new_tables += [self._table_text(f"[[{kind}]]", values) for values in added]

    def _named(self, name: str) -> list[Section]:
        return [section for section in self._sections if section.name == name]

    @contextmanager
    def _editing(self, section: Section) -> Iterator[Any]:
        document = tomlkit.parse(section.body.replace("\r\n", "\n"))
        yield document
        section.body = document.as_string().replace("\n", self._newline)

    def _table_text(self, header: str, values: Values) -> str:
        keys = tomlkit.dumps({key: _item(value) for key, value in values.items()})
        return f"{header}\n{keys}".replace("\n", self._newline)


def _patch_inline_tables(
    array: Array, before: list[Values], kept: dict[int, Values], added: list[Values]
) -> None:
    for row in reversed(range(len(before))):
        if row in kept:
            _patch_table(array[row], before[row], kept[row])
        else:
            del array[row]
    for values in added:
        table = tomlkit.inline_table()
        table.update(values)
        _insert(array, len(array), table)


def _patch_table(table: MutableMapping[str, Any], old: Values, new: Values) -> None:
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(old.get(key), list):
            _patch_array(table[key], old[key], value)
        else:
            table[key] = _item(value)
    for key in old.keys() - new.keys():
        del table[key]


def _patch_array(array: Array, old: list[Any], new: list[Any]) -> None:
    """Change single elements, so that the layout and the comments between them stay."""
    shared = min(len(old), len(new))
    start = next((index for index in range(shared) if old[index] != new[index]), shared)
    surplus = len(old) - len(new)
    for _ in range(surplus):
        del array[start]
    gained = new[start : start + max(-surplus, 0)]
    for index, value in enumerate(gained, start):
        _insert(array, index, value)
    present = old[:start] + gained + old[start + max(surplus, 0) :]
    for index, (was, value) in enumerate(zip(present, new, strict=True)):
        if was == value:
            continue
        if isinstance(value, list):
            _patch_array(array[index], was, value)
        else:
            array[index] = value


def _insert(array: Array, index: int, value: Any) -> None:
    """tomlkit can append an element into a comment that ends the array, so start a line then."""
    text = array.as_string()
    last_line = text.removesuffix("]").rstrip().rpartition("\n")[2]
    if index == len(array) and "#" in last_line and "\n" in text:
        indent = last_line.removesuffix(last_line.lstrip())
        array.add_line(value, indent=indent or "    ")
    else:
        array.insert(index, value)


def _item(value: Any) -> Any:
    item = tomlkit.item(value)
    if isinstance(item, Array) and len(item) > POINTS_ON_ONE_LINE:
        item.multiline(True)
    return item
